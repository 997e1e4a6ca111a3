"""Finding things by name, and telling apart those that share one."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Generic, TypeVar

from combat.services.core.names import name_key
from combat.services.core.scene_file import LONGEST_NAME

from .parsed_file import Fields

T = TypeVar("T")


class NameIndex(Generic[T]):
    """Finds a value by name, ignoring case. Among namesakes, an exact spelling wins, or else the first."""

    def __init__(self, named: Iterable[tuple[str, T]] = ()) -> None:
        last_first = list(named)[::-1]
        self._exact, self._alike = dict(last_first), {name_key(name): value for name, value in last_first}

    def get(self, name: str) -> T | None:
        return self._exact.get(name, self._alike.get(name_key(name)))


def make_unique(names: Sequence[str]) -> list[str]:
    """Return the names, with a number after each that repeats an earlier one."""
    taken, found = set(map(name_key, names)), []
    numbers: dict[str, count[int]] = {}
    for name in names:
        key = name_key(name)
        if key in numbers:
            stem = name[: LONGEST_NAME - 5].rstrip()
            name = next(each for n in numbers[key] if name_key(each := f"{stem} {n}") not in taken)
            taken.add(name_key(name))
        numbers.setdefault(key, count(2))
        found.append(name)
    return found


def rename_duplicates(combatants: Sequence[Fields]) -> list[str]:
    """Rename each who has an earlier one's name. Return a remark for each."""
    remarks = []
    for combatant, name in zip(combatants, make_unique([each["name"] for each in combatants]), strict=True):
        if name != combatant["name"]:
            remarks.append(f"Another “{combatant['name']}” is called “{name}”, to tell them apart.")
            combatant["name"] = name
    return remarks
