"""A roster: a table with a row or a column for each combatant."""

import json
import re
from dataclasses import dataclass, field, replace

from combat.services.core.decoding import reading_json
from combat.services.core.errors import Malformed
from combat.services.core.names import name_key
from combat.services.core.scene_file import clean_json
from combat.services.rulesets import RULESETS
from combat.transfer.formats import combatants
from combat.transfer.formats.importer import DIALECTS
from combat.transfer.formats.name_index import NameIndex
from combat.transfer.formats.parsed_file import Fields, ParsedFile

from . import layout
from .record import Record
from .spreadsheets import DELIMITERS, MOST_ROWS, TOO_MANY, Grid, text_grid, workbook_grids

_SAMPLE = 20_000
# The one ruleset in which a name and a level make a sheet.
_PLAINEST = "cypher"
_UNKNOWN = (
    "this isn't a roster, a Foundry actor, a scene or a Universal VTT map. "
    "A roster needs headings such as Name and Level, along its top or down its side"
)
_COLUMN_OF = {"dice": "damage", "name": "weapon", "level": "weapon_level"}


@dataclass(frozen=True)
class Existing:
    """The campaign that a roster is read for: its ruleset, and the sheets that a row may update."""

    ruleset: str | None = None
    pcs: NameIndex[Fields] = field(default_factory=NameIndex)
    beasts: NameIndex[Fields] = field(default_factory=NameIndex)


def read_workbook(data: bytes, existing: Existing) -> ParsedFile:
    imported = ParsedFile("roster")
    return _read(workbook_grids(data, imported.left_out), existing, imported)


def read_text(text: str, existing: Existing) -> ParsedFile:
    """The separator is the one that brings out most headings."""
    sample = "\n".join(line[:1000] for line in text.splitlines()[:400] if line.strip())[:_SAMPLE]
    delimiter = max(DELIMITERS, key=lambda each: layout.score(text_grid(sample, each, strict=False)))
    return _read([text_grid(text, delimiter)], existing, ParsedFile("roster"))


def _telltales(tables: list[Grid], name: str) -> int:
    """How many of the headings only this ruleset has."""
    fields = {field for table in tables for cell in table[0] for field in layout.fields_of(cell.text, name)}
    return len(fields & set(DIALECTS[name].TELLTALES))


def _ruleset(tables: list[Grid], expected: str | None) -> str:
    return max(DIALECTS, key=lambda name: (_telltales(tables, name), name == (expected or _PLAINEST)))


def _cell_of(record: Record, path: str) -> str:
    """The place of a sheet's field, such as `weapons[1].range`."""
    if found := re.match(r"(?:weapons|attacks)\[(\d+)\]\.(\w+)", path):
        slots = [
            each
            for each in record.slots().values()
            if record.written("weapon" + each) or record.written("damage" + each)
        ] or [""]
        slot = slots[min(int(found[1]), len(slots) - 1)]
        names = [_COLUMN_OF.get(found[2], found[2]) + slot, "weapon" + slot]
    else:
        group, _, part = re.sub(r"\[.*", "", path).partition(".")
        names = [f"{group}_{part}", f"{part}_{group}", part, group]
    return record.where(next((name for name in names if name in record.cells), "name"))


def _more(record: Record, ruleset: str) -> Fields:
    """The fields under More, More 2 and so on, where an export puts as JSON what other cells can't hold."""
    dialect = DIALECTS[ruleset]
    fields: Fields = {}
    for name in (name for slot in record.slots().values() if record.text(name := "more" + slot)):
        if not record.text(name).startswith("{"):
            record.leave_cells_out([name], "because only an export's More is read")
            continue
        try:
            with reading_json():
                part = clean_json(json.loads(record.text(name)))
            if unknown := part.keys() - set(dialect.BEYOND_CELLS):
                raise Malformed(f"“{min(unknown)[:80]}” has no place here")
            RULESETS[ruleset].read_sheet(dialect.BARE_SHEET | part, [])
        except Malformed as error:
            raise record.error(name, str(error)) from None
        for key, value in part.items():
            fields[key] = [*fields.get(key, ()), *value] if isinstance(value, list) else value
    return fields


def combatant(
    ruleset: str, record: Record, old: Fields | None, npc: bool | None, remarks: ParsedFile
) -> Fields:
    """A row as a scene's combatant, laid over the `old` sheet if there is one. Raises `Malformed`."""
    record = replace(record, imported=remarks, cells=dict(record.cells))
    return DIALECTS[ruleset].from_record(record, (old or {}) | _more(record, ruleset), npc)


def _likeliest(ruleset: str, record: Record, existing: Existing, imported: ParsedFile) -> Fields:
    """A row that doesn't say whether it is a PC's goes by whose name it has."""
    dialect, pc, beast = DIALECTS[ruleset], existing.pcs.get(record.name), existing.beasts.get(record.name)
    npc = dialect.is_npc(record)
    if npc is None and (pc or beast):
        npc = not pc
    old = beast if npc else pc
    fields = combatant(ruleset, record, old, npc, imported)
    if not old and "more" not in record.cells and dialect.cast_as(fields, False):
        imported.left_out.insert(0, dialect.LACKS)
    return fields


def _check_names(records: list[Record]) -> None:
    seen: dict[str, Record] = {}
    for record in records:
        if (first := seen.setdefault(name_key(record.name), record)) is not record:
            problem = f"“{record.name}” is the name of an earlier one too, in {first.where('name')}"
            raise record.error("name", f"{problem}; number or rename them")


def _read(grids: list[Grid], existing: Existing, imported: ParsedFile) -> ParsedFile:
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
    try:
        return _read_rows(tables, _ruleset(tables, existing.ruleset), existing, imported)
    except Malformed as error:
        likeliest, own = _ruleset(tables, None), existing.ruleset
        if own is None or likeliest == own or _telltales(tables, likeliest) == _telltales(tables, own) > 0:
            raise
        titles = f"{RULESETS[likeliest].title}, and the campaign plays {RULESETS[own].title}"
        raise Malformed(f"this looks like a roster for {titles} ({error})") from None


def _read_rows(tables: list[Grid], ruleset: str, existing: Existing, imported: ParsedFile) -> ParsedFile:
    imported.ruleset = ruleset
    records = [record for table in tables for record in layout.records(table, ruleset, imported)]
    _check_names(records)
    if ruleset != existing.ruleset:
        existing = Existing()
    imported.records = records
    imported.combatants = [_likeliest(ruleset, record, existing, imported) for record in records]
    imported.guessed += combatants.unify_sides(imported.combatants)
    combatants.check(imported, lambda index, path: _cell_of(records[index], path))
    if any(record.written("side") for record in records):
        imported.left_out.append(
            "Sides, which are chosen in each encounter. Here they only tell PCs from NPCs."
        )
    imported.left_out = list(dict.fromkeys(imported.left_out))
    return imported
