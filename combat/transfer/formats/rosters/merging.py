"""A roster's cells laid over a sheet that exists. What has no cell stays as it is."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from combat.services.core.names import name_key
from combat.transfer.formats.name_index import NameIndex
from combat.transfer.formats.parsed_file import Fields, without_none

from .record import Record


def merge_fields(old: Fields, new: Fields) -> Fields:
    """Lay `new` over `old`. A None in `new` puts that field back to its default."""
    return without_none(**(old | new))


def merge_list(old: Sequence[Fields], new: Sequence[Fields]) -> list[Fields]:
    """Return the new list, in which each item keeps what its cell doesn't say, such as its text."""
    left, merged = list(old), []
    for item in new:
        same = next((each for each in left if name_key(each["name"]) == name_key(item["name"])), None)
        if same:
            left.remove(same)
        merged.append((same or {}) | item)
    return merged


class WeaponSlots:
    """A sheet's weapons, as Weapon, Weapon 2 and so on change them. Slots are counted from 0."""

    def __init__(self, old: Sequence[Fields]) -> None:
        self._old = old
        self._positions = NameIndex((each["name"], index) for index, each in enumerate(old))
        self._new: list[tuple[int, Fields]] = []
        self._replaced: set[int] = set()

    def old(self, slot: int, name: str) -> Fields:
        """Return the weapon of that name, or with no name the one in that slot. A new one is empty."""
        position = self._positions.get(name) if name else slot
        return self._old[position] if position is not None and position < len(self._old) else {}

    def put(self, slot: int, weapon: Fields) -> None:
        """Set a weapon. One that the sheet lacks takes the place of the one in its slot."""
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


def merge_weapons(
    record: Record,
    old: Sequence[Fields],
    columns: tuple[str, ...],
    split_cell: Callable[[Record, str], list[str]],
    read_weapon: Callable[[Record, str, int, WeaponSlots], None],
) -> list[Fields]:
    """Return a sheet's weapons as the record changes them. `split_cell` gives those that one cell lists."""
    slots, shift = WeaponSlots(old), 0
    for place, suffix in record.weapon_suffixes().items():
        source, several = "weapon" + suffix, split_cell(record, suffix)
        if len(several) > 1:
            for name in filter(record.text, (name + suffix for name in columns[1:])):
                raise record.error(
                    name, "which weapon is this for? Give each its own headings, such as Weapon 2"
                )
            for nth, text in enumerate(several):
                cells = {"name": record.cells["name"], source: replace(record.cells[source], text=text)}
                read_weapon(replace(record, cells=cells), suffix, place + shift + nth, slots)
            shift += len(several) - 1
        elif any(record.text(name + suffix) for name in columns):
            read_weapon(record, suffix, place + shift, slots)
        elif record.raw(source):
            slots.clear(place + shift)
    return slots.weapons()
