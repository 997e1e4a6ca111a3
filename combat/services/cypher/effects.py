"""Effects, the conditions that they leave (Y12, Y15), and the usual modifiers of a ruling."""

from typing import Literal

from msgspec import Struct

from combat.services.core.scene_file import Name

from .sheet import Signed, Small

MINOR = ("distract", "knock back", "move past", "body part", "held object")
MAJOR = ("disarm", "impair", "knock down", "stun")
# Over the foe's level.
PRICES = {
    "distract": 1,
    "body part": 2,
    "knock back": 3,
    "move past": 3,
    "held object": 3,
    "knock down": 4,
    "disarm": 7,
    "impair": 7,
    "stun": 8,
}
MEANINGS = {
    "distract": "its next action is hindered",
    "impair": "hindered for the fight",
    "knock down": "prone until it acts",
    "stun": "loses its next action",
}
PRONE, STUNNED = "prone", "stunned"


class Condition(Struct, frozen=True, omit_defaults=True):
    name: Name
    # Its bearer's next action or check, the end of the round (after `rounds` more), the end of the fight.
    until: Literal["action", "check", "round", "fight", "removed"] = "action"
    rounds: Small = 0
    # On a PC it hinders every check. On an NPC it eases attacks on them and defences against them.
    hinders: Signed = 0
    assets: Small = 0


CONDITIONS = {
    "distract": Condition("distracted", hinders=1),
    "knock back": Condition("knocked back"),
    "move past": Condition("moved past"),
    "body part": Condition("struck in a body part"),
    "held object": Condition("held object struck"),
    "disarm": Condition("disarmed", "fight"),
    "impair": Condition("impaired", "fight", hinders=1),
    "knock down": Condition(PRONE),
    "stun": Condition(STUNNED),
}


def effect_named(text: str) -> str:
    """Return the listed effect that the text names, in any spelling, or else the text itself."""
    squeezed = "".join(filter(str.isalpha, text)).casefold()
    for effect, condition in CONDITIONS.items():
        if squeezed in (effect.replace(" ", ""), condition.name.replace(" ", "")):
            return effect
    return text


def condition_of(effect: str) -> Condition:
    return CONDITIONS.get(effect) or Condition(effect)


class Chip(Struct, frozen=True, array_like=True):
    """A modifier of a ruling. Positive steps hinder."""

    name: Name
    steps: Signed = 0
    assets: Small = 0


_FOR_ANY_CHECK = (
    Chip("dim light", 1),
    Chip("darkness", 4),
    Chip("dazed", 1),
    Chip("a helper", assets=1),
    Chip("a trained helper", assets=2),
)


def usual_chips(kind: str, ranged: bool = False) -> tuple[Chip, ...]:
    if kind != "attack":
        return (*([Chip("shield", assets=1)] if kind == "defence" else []), *_FOR_ANY_CHECK)
    return (
        Chip("higher ground", -1),
        Chip("target unaware", -2),
        Chip("prone target", 1 if ranged else -1),
        *([Chip("point-blank", -1), Chip("limit of range", 1)] if ranged else []),
        Chip("partial cover", 1),
        Chip("moving fast", 1),
        Chip("unseen target", 4),
        *_FOR_ANY_CHECK,
    )
