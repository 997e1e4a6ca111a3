"""A roster: a table with a row or a column for each combatant."""

import csv
import re
from io import StringIO

from combat.services.errors import Malformed

from . import layout, sheets
from .dialect import DIALECTS
from .grids import DELIMITERS, MOST_ROWS, TOO_MANY, Grid, harmless, text_grid
from .record import Record
from .result import Fields, Imported

_SAMPLE = 20_000
# The one ruleset in which a name and a level make a sheet.
_PLAINEST = "cypher"
_UNKNOWN = (
    "this isn't a roster, a Foundry actor, a scene or a Universal VTT map. "
    "A roster needs headings such as Name and Level, along its top or down its side"
)
_CAPITALS = {"hp", "dr", "xp"}
_COLUMN_OF = {"dice": "damage", "name": "weapon", "level": "weapon_level"}


def read_text(text: str, expected: str | None) -> Imported:
    """The separator is the one that brings out most headings."""
    sample = "\n".join(line[:1000] for line in text.splitlines()[:400] if line.strip())[:_SAMPLE]
    delimiter = max(DELIMITERS, key=lambda each: layout.score(text_grid(sample, each, strict=False)))
    return read_grids([text_grid(text, delimiter)], expected)


def _ruleset(tables: list[Grid], expected: str | None) -> str:
    def telltales(name: str) -> int:
        fields = {
            field for table in tables for cell in table[0] for field in layout.fields_of(cell.text, name)
        }
        return len(fields & set(DIALECTS[name].TELLTALES))

    return max(DIALECTS, key=lambda name: (telltales(name), name == (expected or _PLAINEST)))


def _cell_of(record: Record, path: str) -> str:
    """The place of a sheet's field, such as `weapons[1].range`."""
    if found := re.match(r"(?:weapons|attacks)\[(\d+)\]\.(\w+)", path):
        slots = [
            each for each in record.slots() if record.text("weapon" + each) or record.text("damage" + each)
        ]
        slot = slots[min(int(found[1]), len(slots) - 1)]
        names = [_COLUMN_OF.get(found[2], found[2]) + slot, "weapon" + slot]
    else:
        group, _, part = re.sub(r"\[.*", "", path).partition(".")
        names = [f"{group}_{part}", f"{part}_{group}", part, group]
    return record.where(next((name for name in names if name in record.cells), "name"))


def read_grids(grids: list[Grid], expected: str | None) -> Imported:
    imported = Imported("roster")
    tables: list[Grid] = []
    for grid in filter(None, grids):
        if layout.score(grid) >= 2:
            tables += layout.tables(grid, imported)
        else:
            imported.left_out.append(f"The sheet “{grid[0][0].sheet}” holds no roster.")
    if not tables:
        raise Malformed(_UNKNOWN)
    tables = [table for table in tables if len(table) > 1]
    if not tables:
        raise Malformed("this roster has headings, but no combatants")
    if sum(len(table) - 1 for table in tables) > MOST_ROWS:
        raise Malformed(TOO_MANY)
    imported.ruleset = ruleset = _ruleset(tables, expected)
    records = [record for table in tables for record in layout.records(table, ruleset, imported)]
    imported.combatants = [DIALECTS[ruleset].from_record(record) for record in records]
    sheets.check(imported, lambda index, path: _cell_of(records[index], path))
    imported.left_out = list(dict.fromkeys([DIALECTS[ruleset].LACKS, *imported.left_out]))
    return imported


def write(ruleset: str, combatants: list[Fields]) -> bytes:
    """CSV, with the mark by which Excel knows UTF-8."""
    rows = [DIALECTS[ruleset].to_row(each) for each in combatants]
    columns = list(dict.fromkeys(name for row in rows for name in row)) or ["name", "level"]
    text = StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(
        " ".join(word.upper() if word in _CAPITALS else word.title() for word in name.split("_"))
        for name in columns
    )
    for row in rows:
        writer.writerow(harmless(cell) if isinstance(cell, str) else cell for cell in map(row.get, columns))
    return text.getvalue().encode("utf-8-sig")
