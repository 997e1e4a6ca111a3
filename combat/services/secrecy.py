"""How much of an NPC the players may know."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct

from .scene import LONGEST_NAME

BANDS = 4

Shown = Literal["exact", "band", "none"]
# How much of its numbers a foe shows: all of them, or only its health, as `Shown` has it.
Shows = Literal["open", "exact", "band", "none"]
MaskName = Annotated[str, Meta(max_length=LONGEST_NAME)]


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


def numbers_kept(shows: Shows | None, secret: bool, usual: Shown) -> tuple[bool, Shown]:
    """Whether a foe's numbers are secret, and what shows of its health. None goes by `secret`."""
    if shows is None:
        return secret, usual
    return (False, usual) if shows == "open" else (True, shows)


def masks_for(arriving: Mapping[str, str], masked: Mapping[str, str]) -> dict[str, str]:
    """By id. More of a masked kind wear its mask, with their own number, or they would give it away."""
    by_kind = {name.rstrip("0123456789 "): mask for name, mask in masked.items() if mask}
    kinds = {who: name.rstrip("0123456789 ") for who, name in arriving.items()}
    return {
        who: (by_kind[kind].rstrip("0123456789 ") + arriving[who].removeprefix(kind))[:LONGEST_NAME]
        for who, kind in kinds.items()
        if kind in by_kind
    }
