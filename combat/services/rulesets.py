"""The installed rulesets' engines by name. `combat.rulesets.registry` fills the table at start-up."""

import json

from msgspec import Struct

from .core.errors import Malformed
from .core.interfaces import Scene
from .core.ruleset import AnyRuleset
from .core.scene_file import read_document

RULESETS: dict[str, AnyRuleset] = {}


class SceneFile(Struct):
    ruleset: AnyRuleset
    scene: Scene
    warnings: list[str]


def read_scene(data: bytes) -> SceneFile:
    """Read a scene file with the ruleset that it names, or raise `Malformed`."""
    document = read_document(data)
    name = document.get("ruleset")
    if not isinstance(name, str) or name not in RULESETS:
        known = " or ".join(map(json.dumps, RULESETS))
        raise Malformed(f"expected {known}, got {json.dumps(name)}", "ruleset")
    warnings: list[str] = []
    return SceneFile(RULESETS[name], RULESETS[name].read_scene(document, warnings), warnings)
