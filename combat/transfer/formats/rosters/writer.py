"""Writing rosters and scenes, in files that `files.read` takes again."""

import csv
import json
from collections.abc import Iterator
from io import StringIO
from typing import Any

import msgspec

from combat.services.core.scene_file import LARGEST_FILE
from combat.services.rulesets import read_scene
from combat.transfer.formats.combatants import in_full, read_combatant
from combat.transfer.formats.importer import DIALECTS
from combat.transfer.formats.name_index import distinct
from combat.transfer.formats.parsed_file import Fields

from .spreadsheets import LARGEST_ROSTER, MOST_CELLS, MOST_ROWS, harmless

_CAPITALS = {"hp", "dr", "xp"}
# Excel cuts a cell at 32,767 characters.
_LONGEST_CELL = 30_000


def _compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _more_cells(fields: Fields) -> Iterator[str]:
    """The fields as JSON objects, each short enough for a cell."""
    text = _compact(fields)
    if len(text) <= _LONGEST_CELL:
        yield text
    elif len(fields) > 1:
        for name, value in fields.items():
            yield from _more_cells({name: value})
    else:
        [(name, items)] = fields.items()
        for half in (items[: len(items) // 2], items[len(items) // 2 :]):
            yield from _more_cells({name: half})


def _row(ruleset: str, combatant: Fields) -> tuple[Fields, list[str]]:
    entrant = read_combatant(ruleset, combatant)
    cells, rest = DIALECTS[ruleset].to_row(in_full(entrant))
    # As they are stored, without their defaults.
    stored = msgspec.to_builtins(entrant)
    rest = {name: stored[name] for name in rest if name in stored}
    return cells, list(_more_cells(rest)) if rest else []


def _heading(column: str) -> str:
    return " ".join(word.upper() if word in _CAPITALS else word.title() for word in column.split("_"))


def _files(rows: list[tuple[Fields, list[str]]]) -> Iterator[bytes]:
    columns = list(dict.fromkeys(name for cells, _ in rows for name in cells)) or ["name", "level"]
    more_columns = [
        "more",
        *(f"more {n}" for n in range(2, 1 + max((len(more) for _, more in rows), default=0))),
    ]
    text = StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_heading, columns + more_columns))
    for cells, more in rows:
        row = [*map(cells.get, columns), *more]
        writer.writerow(harmless(cell) if isinstance(cell, str) else cell for cell in row)
    # The mark is how Excel knows UTF-8.
    data = text.getvalue().encode("utf-8-sig")
    area = (len(rows) + 2) * (len(columns) + len(more_columns) + 1)
    if len(rows) > 1 and (len(rows) > MOST_ROWS or len(data) > LARGEST_ROSTER or area > MOST_CELLS):
        yield from _files(rows[: len(rows) // 2])
        yield from _files(rows[len(rows) // 2 :])
    else:
        yield data


def roster_files(ruleset: str, combatants: list[Fields]) -> list[bytes]:
    """CSV: one file, or several if one would pass a roster's limits. Those who share a name are numbered."""
    names = distinct([each["name"] for each in combatants])
    named = (each | {"name": name} for each, name in zip(combatants, names, strict=True))
    return list(_files([_row(ruleset, each) for each in named]))


def scene_file(scene: Fields) -> bytes:
    """Raises `Malformed` for a scene that couldn't be read again."""
    data = json.dumps(scene, ensure_ascii=False, indent=1).encode()
    if len(data) > LARGEST_FILE:
        data = _compact(scene).encode()
    read_scene(data)
    return data
