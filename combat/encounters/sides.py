"""The sides of a prepared encounter. A side exists as long as someone is on it."""

from collections import Counter
from collections.abc import Iterable
from itertools import count

from combat.services.core.names import name_key, side_name

from .participants import FOES, PARTY, Participant


def side_key(side: str) -> str:
    """Return a key that is equal for two spellings of one side, such as `party` and “the Party”."""
    return name_key(side_name(side))


def unify_spellings(participants: Iterable[Participant]) -> None:
    """Give everyone on a side its first spelling, because the rules compare sides letter by letter."""
    spellings: dict[str, str] = {}
    for each in participants:
        if "side" in each.entry:
            each.entry["side"] = spellings.setdefault(side_key(each.side), each.side)


def _most_common(sides: Iterable[str], otherwise: str) -> str:
    counts = Counter(sides)
    return max(counts, key=counts.__getitem__, default=otherwise)


def party_side(participants: Iterable[Participant]) -> str:
    """Return the side that a new PC joins: that of most PCs."""
    return _most_common(
        (each.side for each in participants if each.character and "side" in each.entry), PARTY
    )


def foes_side(participants: list[Participant]) -> str:
    """Return the side that a new NPC joins: that of most who oppose the party."""
    party = party_side(participants)
    opposing = (each.side for each in participants if each.present and each.side != party)
    return _most_common(opposing, PARTY if side_key(party) == side_key(FOES) else FOES)


def list_sides(participants: list[Participant]) -> list[str]:
    """Return the sides to choose from. The party's and the foes' come first, even with nobody on them."""
    taken = (each.side for each in participants if each.present)
    return list(dict.fromkeys([party_side(participants), foes_side(participants), *taken]))


def unused_side(sides: Iterable[str]) -> str:
    taken = set(map(side_key, sides))
    return next(name for number in count(3) if side_key(name := f"Side {number}") not in taken)
