"""Fields that several Cypher forms share."""

from combat.forms.orders import Order, Sitting
from combat.models import Writing
from combat.models.writing import LONGEST_WRITING
from combat.services.cypher.card import Ruling
from combat.services.cypher.effects import Chip
from combat.services.cypher.sheet import MOST_POINTS, STATS

STAT_CHOICES = {str(stat): stat for stat in STATS}


def chips_of(order: Order, name: str, offered: tuple[Chip, ...]) -> tuple[Chip, ...]:
    """Those ticked, which the form gives by their place in `offered`."""
    ticked = order.several(name)
    return tuple(chip for index, chip in enumerate(offered) if str(index) in ticked)


def ruling_of(order: Order, chips: tuple[Chip, ...]) -> Ruling:
    return Ruling(
        order.choice("stat", STAT_CHOICES),
        order.optional_number("difficulty", 0, 100),
        order.number("hindrances", -100, 100, default=0),
        tuple(dict.fromkeys(chips)),
        damage=order.optional_number("damage", 0, MOST_POINTS),
        pool=order.choice("pool", {"": "might", **STAT_CHOICES}),
        ambient=order.flag("ambient"),
    )


def narration(order: Order, sitting: Sitting, voice: str, card: str, about: str = "") -> Writing | None:
    text = order.text("text", LONGEST_WRITING)
    return sitting.write(Writing.Kind.NARRATION, text, voice, card, about) if text else None
