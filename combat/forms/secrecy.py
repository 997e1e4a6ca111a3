"""Fields of the GM's forms that mean the same in every ruleset."""

from combat.services.secrecy import Shown

from .orders import Order

_SECRECY: dict[str, tuple[bool, Shown]] = {
    "open": (False, "band"),
    "exact": (True, "exact"),
    "band": (True, "band"),
    "none": (True, "none"),
}


def secrecy(order: Order) -> tuple[bool, Shown]:
    """Whether an NPC's numbers are secret, and what players see of its health if they are."""
    return order.choice("shows", _SECRECY)
