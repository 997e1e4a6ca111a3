"""Scene files, forgiving what a hand may type: other letter case, and numbers as text."""

import json
import re
from typing import Any

from combat.services.errors import Malformed
from combat.services.rulesets import read_scene
from combat.services.scene import read_document

from .result import Imported
from .sheets import in_full
from .words import SIGNS

_CHOICES = {"ruleset", "kind", "effect", "weight", "stat", "skill", "rating", "mode", "track"}
_VERBATIM = {"name", "side", "title", "dice", "harms", "heals", "text", "notes", "feats", "picture"}
_VERBATIM |= {"house_rules", "script"}


def _strictly(data: bytes) -> Imported:
    file, document = read_scene(data), read_document(data)
    scene: Any = file.scene
    apart = ("combatants", "map", "script")
    return Imported(
        "scene",
        file.ruleset.name,
        document["combatants"],
        list(scene.combatants),
        [role.npc for role in scene.roles],
        in_full(scene.map),
        setting={
            name: document[name] for name in scene.__struct_fields__ if name in document and name not in apart
        },
        left_out=file.warnings + ["The script, which only `replay` plays."] * bool(scene.script),
    )


def _tidied(value: Any, field: str = "") -> Any:
    if field in _VERBATIM:
        return value
    if isinstance(value, dict):
        fields = {name.lower(): _tidied(each, name.lower()) for name, each in value.items()}
        return fields if len(fields) == len(value) else value
    if isinstance(value, list):
        return [_tidied(each) for each in value]
    if isinstance(value, str) and re.fullmatch(r"[-+]?[0-9]{1,9}", number := value.translate(SIGNS).strip()):
        return int(number)
    return value.lower() if isinstance(value, str) and field in _CHOICES else value


def read(data: bytes, document: Any) -> Imported:
    try:
        return _strictly(data)
    except Malformed as error:
        # Without a path, the fault is the whole file's: its size, its depth or a repeated field.
        if not error.path:
            raise
    return _strictly(json.dumps(_tidied(document)).encode())
