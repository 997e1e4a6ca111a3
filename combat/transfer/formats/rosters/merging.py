"""A roster's cells laid over a sheet that exists. What has no cell stays as it is."""

from collections.abc import Sequence

from combat.services.core.names import name_key
from combat.transfer.formats.name_index import NameIndex
from combat.transfer.formats.parsed_file import Fields, given


def patched(old: Fields, new: Fields) -> Fields:
    """A None in `new` puts that field back to its default."""
    return given(**(old | new))


def patched_list(old: Sequence[Fields], new: Sequence[Fields]) -> list[Fields]:
    """The new list, in which each item keeps what its cell doesn't say, such as an ability's text."""
    left, merged = list(old), []
    for item in new:
        same = next((each for each in left if name_key(each["name"]) == name_key(item["name"])), None)
        if same:
            left.remove(same)
        merged.append((same or {}) | item)
    return merged


class Slots:
    """A sheet's weapons, as Weapon, Weapon 2 and so on change them. Slots are counted from 0."""

    def __init__(self, old: Sequence[Fields]) -> None:
        self._old = old
        self._positions = NameIndex((each["name"], index) for index, each in enumerate(old))
        self._new: list[tuple[int, Fields]] = []
        self._replaced: set[int] = set()

    def old(self, slot: int, name: str) -> Fields:
        """The weapon of that name, or with no name the one in that slot. It is empty for a new weapon."""
        position = self._positions.get(name) if name else slot
        return self._old[position] if position is not None and position < len(self._old) else {}

    def put(self, slot: int, weapon: Fields) -> None:
        """A weapon that the sheet lacks takes the place of the one in its slot."""
        position = self._positions.get(weapon["name"])
        self._replaced.add(slot if position is None else position)
        self._new.append((slot, weapon))

    def clear(self, slot: int) -> None:
        self._replaced.add(slot)

    def weapons(self) -> list[Fields]:
        weapons = [each for index, each in enumerate(self._old) if index not in self._replaced]
        for slot, weapon in self._new:
            weapons.insert(slot, weapon)
        return weapons
