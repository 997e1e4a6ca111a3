"""The rulesets by name."""

import json

from msgspec import Struct

from .cerberus.ruleset import Cerberus
from .core.errors import Malformed
from .core.interfaces import AnyRuleset, Scene
from .core.scene_file import read_document
from .cypher.ruleset import Cypher

__all__ = ["RULESETS", "AnyRuleset", "SceneFile", "read_scene"]

_ALL: tuple[AnyRuleset, ...] = (Cerberus(), Cypher())
RULESETS = {ruleset.name: ruleset for ruleset in _ALL}


class SceneFile(Struct):
    ruleset: AnyRuleset
    scene: Scene
    warnings: list[str]


def read_scene(data: bytes) -> SceneFile:
    """Raises `Malformed`."""
    document = read_document(data)
    name = document.get("ruleset")
    if not isinstance(name, str) or name not in RULESETS:
        raise Malformed(
            f"expected {' or '.join(map(json.dumps, RULESETS))}, got {json.dumps(name)}", "ruleset"
        )
    warnings: list[str] = []
    return SceneFile(RULESETS[name], RULESETS[name].read_scene(document, warnings), warnings)
