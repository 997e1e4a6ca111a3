"""How much of an NPC the players may know."""

from typing import Literal

from msgspec import Struct

BANDS = 4

Shown = Literal["exact", "band", "none"]


class Meter(Struct, frozen=True):
    """Exact, or in quarters rounded up, or only whether anything is left."""

    value: int
    most: int
    shown: Shown = "exact"


def meter(value: int, most: int, shown: Shown) -> Meter:
    if shown == "exact":
        return Meter(value, most)
    steps = BANDS if shown == "band" else 1
    return Meter(min(steps, -(-value * steps // max(1, most))), steps, shown)
