"""The choices that the rules leave to the GM."""

from typing import Literal

from msgspec import Struct

from combat.services.core.interfaces import HouseRule
from combat.services.core.probability import ODDS_RULE


class HouseRules(Struct, frozen=True):
    first_speaker: Literal["race", "gm"] = "race"
    declaration_bonus: Literal["+5", "+25%", "none"] = "+5"
    board_order: Literal["whole", "slot"] = "whole"
    ties: Literal["defender", "attacker"] = "defender"
    opportunity_cost: Literal["attack", "free"] = "attack"
    odds: Literal["on", "off"] = "on"


HOUSE_RULES = (
    HouseRule(
        "first_speaker",
        "Who speaks first",
        "A race suits a table that types; the GM's word suits one that talks.",
        (("race", "The first to tap “Speak first”"), ("gm", "Whoever the GM names")),
    ),
    HouseRule(
        "declaration_bonus",
        "Declaration bonus",
        "What the first speaker adds to every Reflex duel of the tick.",
        (("+5", "+5"), ("+25%", "+25% of d20 + Reflex"), ("none", "Nothing")),
    ),
    HouseRule(
        "board_order",
        "Playing the boards",
        "How actions interleave once the order is known.",
        (("whole", "Each plays their whole board"), ("slot", "One action each, pass after pass")),
    ),
    HouseRule(
        "ties",
        "A tied duel",
        "Who wins when a dodge or parry exactly meets the attack.",
        (("defender", "Goes to the defender"), ("attacker", "Goes to the attacker")),
    ),
    HouseRule(
        "opportunity_cost",
        "Attack of opportunity",
        "What it costs to strike at someone who passes.",
        (("attack", "An attack and a free board slot"), ("free", "Nothing")),
    ),
    ODDS_RULE,
)
