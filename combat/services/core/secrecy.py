"""How much of an NPC the players may know."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Literal, Protocol, get_args

from msgspec import Meta, Struct
from msgspec.structs import replace

from .names import name_key
from .scene_file import LONGEST_NAME

BANDS = 4

HealthDisplay = Literal["exact", "band", "none"]
# How much of its numbers a foe shows: all of them, or only its health, as `Shown` has it.
Disclosure = Literal["open", "exact", "band", "none"]
MaskName = Annotated[str, Meta(max_length=LONGEST_NAME)]

# `clean_text` takes these control characters out of all that people type, so no name passes for a reference.
_REFERENCE = re.compile(r"\x02([\w-]*)\x03?")


def _strictest(shows: Iterable[Disclosure]) -> Disclosure:
    return max(shows, key=get_args(Disclosure).index)


class Secrecy(Struct, frozen=True, omit_defaults=True):
    """A combatant's true name, and what is kept from the players about them."""

    name: str
    npc: bool = False
    mask: str = ""
    hidden: bool = False
    shows: Disclosure = "open"
    # The mask in lines that players have already. While the NPC is hidden, it lags behind `mask`.
    known_mask: str = ""

    def at_least(self, hidden: bool, shows: Disclosure) -> "Secrecy":
        """This secrecy, made stricter wherever the given one is."""
        return replace(self, hidden=self.hidden or hidden, shows=_strictest([self.shows, shows]))

    def gives_away(self, before: "Secrecy") -> bool:
        """Whether players get anything that was kept from them before."""
        return self.at_least(before.hidden, before.shows) != self or bool(before.mask and not self.mask)


# Of everyone who has been in a fight, by id.
Secrets = Mapping[str, Secrecy]


class Concealable(Protocol):
    mask: str
    hidden: bool
    secret: bool
    shows: HealthDisplay


def mask_problem(mask: str, unmasked: Iterable[str]) -> str:
    """Why players couldn't tell this mask from someone who goes by their own name. NPCs may share a mask."""
    taken = next((name for name in unmasked if name_key(name) == name_key(mask)), "")
    return taken and f"Another combatant is called “{taken}”. Choose another mask."


def conceal(npc: Concealable, secrecy: Secrecy) -> None:
    npc.mask, npc.hidden = secrecy.mask, secrecy.hidden
    npc.secret, npc.shows = split_disclosure(secrecy.shows, npc.secret, npc.shows)


def reference(who: str) -> str:
    """What stands for an NPC in stored text, so that each reader gets the name that they may know."""
    return f"\x02{who}\x03"


def as_references(secrets: Secrets) -> Secrets:
    """The secrets with a reference for each NPC's name and mask."""
    return {
        who: replace(each, name=reference(who), mask=reference(who)) if each.npc else each
        for who, each in secrets.items()
    }


def unmasked(secrets: Secrets) -> Secrets:
    return {who: replace(each, mask="") for who, each in secrets.items()}


def references_in(text: str) -> list[str]:
    return _REFERENCE.findall(text)


def resolve_references(text: str, name_of: Callable[[str], str]) -> str:
    return _REFERENCE.sub(lambda found: name_of(found[1]), text)


class Meter(Struct, frozen=True):
    """Exact, or in quarters rounded up, or only whether anything is left."""

    value: int
    most: int
    shown: HealthDisplay = "exact"


def build_meter(value: int, most: int, shown: HealthDisplay) -> Meter:
    if shown == "exact":
        return Meter(value, most)
    steps = BANDS if shown == "band" else 1
    return Meter(min(steps, -(-value * steps // max(1, most))), steps, shown)


def split_disclosure(
    shows: Disclosure | None, secret: bool, usual: HealthDisplay
) -> tuple[bool, HealthDisplay]:
    """Whether a foe's numbers are secret, and what shows of its health. None goes by `secret`."""
    if shows is None:
        return secret, usual
    return (False, usual) if shows == "open" else (True, shows)


def _kind(name: str) -> str:
    return name.rstrip("0123456789 ")


def same_kind(name: str, other: str) -> bool:
    return name_key(_kind(name)) == name_key(_kind(other))


def numbered_mask(name: str, mask: str) -> str:
    """Another's mask for one more of its kind: “Guard” gives “Guard 2” for “Brant 2”."""
    return (_kind(mask) + name.removeprefix(_kind(name)))[:LONGEST_NAME]


def conceal_like_its_kind(npc: Concealable, name: str, others: Secrets) -> None:
    """A new NPC wears the mask of its kind and shows as little as they do, or it would give them away."""
    kin = [each for each in others.values() if each.npc and same_kind(each.name, name)]
    if not npc.hidden:
        kin = [each for each in kin if not each.hidden] or kin
    npc.mask = next((numbered_mask(name, each.mask) for each in reversed(kin) if each.mask), "")
    if npc.secret and (closed := [each.shows for each in kin if each.shows != "open"]):
        npc.secret, npc.shows = split_disclosure(_strictest(closed), npc.secret, npc.shows)
