"""Finding a roster's headings, whichever way up it is, and parting it into records."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from combat.services.core.errors import Malformed
from combat.transfer.formats.importer import roster_formats
from combat.transfer.formats.parsed_file import ParsedFile

from .cell_text import normalize, quote
from .record import Record
from .spreadsheets import Cell, Grid

_SEARCHED_LINES = 40
_CORNERS = ("", "stat", "stats", "attribute", "field")


@lru_cache(maxsize=4096)
def match_heading(label: str, ruleset: str) -> tuple[str, ...]:
    """Return a heading's fields: none if it is unknown, and several for `Strength / Dexterity`."""
    roster = roster_formats()[ruleset]
    if len(label) > 80:
        return ()
    for words in (normalize(label), normalize(re.sub(r"\(.*\)", "", label))):
        if words in roster.columns:
            return (roster.columns[words],)
        numbers = re.findall(r"\b[1-9][0-9]?\b", words)
        name = roster.columns.get(" ".join(word for word in words.split() if word not in numbers))
        if len(numbers) == 1 and name in (*roster.weapon_columns, "more"):
            return (f"{name} {numbers[0]}".removesuffix(" 1"),)
    parts = [roster.columns.get(normalize(part), "") for part in re.split(r"[/·]", label)]
    return tuple(parts) if all(parts) else ()


def _count_headings(line: list[Cell]) -> int:
    return max(
        len({match_heading(cell.text, name) for cell in line if cell.text} - {()})
        for name in roster_formats()
    )


def _best_line(grid: Grid) -> tuple[int, int]:
    """Return the number of headings in the line that has most, and its index."""
    scores = [_count_headings(line[:400]) for line in grid[:_SEARCHED_LINES]] or [0]
    return max(scores), scores.index(max(scores))


def _transpose(grid: Grid) -> Grid:
    return [list(line) for line in zip(*grid, strict=True)]


def heading_score(grid: Grid) -> int:
    """Return how many headings the best row or column has."""
    return max(_best_line(grid)[0], _best_line(_transpose(grid))[0])


def _is_heading(line: list[Cell]) -> bool:
    filled = [cell for cell in line if cell.text]
    if any(re.match(r"[-+−]?\d", cell.text) for cell in filled):
        return False
    return _count_headings(filled) >= max(2, len(filled) // 3)


def _is_remark(line: list[Cell]) -> bool:
    """Whether a line is a lone sentence or a sum. A lone name is a combatant who lacks their numbers."""
    texts = [cell.text for cell in line if cell.text]
    if {"PC", "NPC"} & set(texts[1:]):
        return False
    sentence = len(texts[0].split()) > 3 or texts[0].endswith((".", ":"))
    summed = normalize(texts[0]) in ("total", "totals", "sum", "average", "subtotal", "grand total")
    return (len(texts) == 1 and sentence) or summed or bool(re.match(r"# |//", texts[0]))


def _add_name_row(grid: Grid, column: int) -> Grid:
    """Return the rows from the names down, headed `Name`, when each column is a combatant."""
    labelled = [
        index
        for index, row in enumerate(grid)
        if any(match_heading(row[column].text, each) for each in roster_formats())
    ]
    first = labelled[0]
    if first == 0 or any(
        match_heading(row[column].text, each) == ("name",) for row in grid for each in roster_formats()
    ):
        return grid[first:]
    last = max(cell.column for index in labelled for cell in grid[index] if cell.text)
    # Rows with unknown headings, such as Class, may lie between the names and the first known one.
    while (
        first > 1 and grid[first - 1][last].text and normalize(grid[first - 1][column].text) not in _CORNERS
    ):
        if sum(bool(cell.text) for cell in grid[first - 2]) < max(2, last - column):
            break
        first -= 1
    names = grid[first - 1]
    # As pasted from a page, the empty corner is often lost.
    if names[column].text and not names[last].text:
        names = [names[0], *names[:-1]]
    names = [replace(cell, text="Name") if index == column else cell for index, cell in enumerate(names)]
    return [names, *grid[first:]]


def _skip_remark(line: list[Cell], parsed: ParsedFile) -> None:
    text = next(cell.text for cell in line if cell.text)
    parsed.left_out.append(f"Row {line[0].row + 1}, {quote(text)}, is taken for a remark.")


def find_tables(grid: Grid, parsed: ParsedFile) -> Iterator[Grid]:
    """Yield each table in a grid: a line of headings, then a line for each combatant."""
    (across, row), (down, column) = _best_line(grid), _best_line(_transpose(grid))
    if down > across:
        rows = []
        for line in _add_name_row(grid, column):
            if _is_remark(line) and not _count_headings(line):
                _skip_remark(line, parsed)
            else:
                rows.append(line)
        yield [line for line in _transpose(rows)[column:] if any(cell.text for cell in line)]
        return
    start = next((index for index, line in enumerate(grid[:row]) if _is_heading(line)), row)
    for line in grid[:start]:
        # Skipping a title loses no data, but skipping a line with several cells may.
        if sum(bool(cell.text) for cell in line) > 2:
            _skip_remark(line, parsed)
    table = [grid[start]]
    for line, following in zip(grid[start + 1 :], [*grid[start + 2 :], []], strict=False):
        texts = [cell.text for cell in line if cell.text]
        if _is_heading(line):
            yield table
            table = [line]
        elif _is_remark(line) or (len(texts) == 1 and _is_heading(following)):
            _skip_remark(line, parsed)
        else:
            table.append(line)
    yield table


def _qualify_repeats(line: list[Cell], ruleset: str, parsed: ParsedFile) -> dict[int, tuple[str, ...]]:
    """Return by index the fields of headings that go by a neighbour, as in Might, Edge, Speed, Edge."""
    places = defaultdict(list)
    for index, cell in enumerate(line):
        if match_heading(cell.text, ruleset):
            places[normalize(cell.text)].append(index)

    def beside(indexes: list[int], step: int) -> dict[int, tuple[str, ...]]:
        pairs = {
            at: f"{line[at + step].text} {line[at].text}" for at in indexes if 0 <= at + step < len(line)
        }
        own = match_heading(line[indexes[0]].text, ruleset)
        return {
            at: names
            for at, pair in pairs.items()
            if (names := match_heading(pair, ruleset)) not in ((), own)
        }

    found: dict[int, tuple[str, ...]] = {}
    for indexes in (each for each in places.values() if len(each) > 1):
        before, after = beside(indexes, -1), beside(indexes, 1)
        found |= after if len(after) > len(before) else before
        if len(before) == len(after) > 0:
            label = quote(line[indexes[0]].text)
            parsed.guessed.append(f"Each {label} is taken to belong to the heading before it.")
    return found


def _read_headings(table: Grid, ruleset: str, parsed: ParsedFile) -> list[tuple[str, ...]]:
    roster = roster_formats()[ruleset]
    qualified = _qualify_repeats(table[0], ruleset, parsed)
    found: list[tuple[str, ...]] = []
    seen: dict[str, Cell] = {}
    for index, cell in enumerate(table[0]):
        names = qualified.get(index) or match_heading(cell.text, ruleset)
        if (
            len(names) == 1
            and names[0] in seen
            and names[0] in roster.weapon_columns
            and "weapon 2" in (*seen, f"{names[0]} 2")
        ):
            names = (next(f"{names[0]} {n}" for n in range(2, 10**4) if f"{names[0]} {n}" not in seen),)
        for name in names:
            if seen.setdefault(name, cell) is not cell:
                raise Malformed(
                    f"{quote(cell.text)} means the same as {quote(seen[name].text)} in {seen[name].where}; "
                    "remove or rename one",
                    cell.where,
                )
        found.append(names)
    if "name" not in seen:
        first = next(index for index in range(len(found)) if any(line[index].text for line in table))
        if found[first] or not any(re.search(r"[^\d\W]", line[first].text) for line in table[1:]):
            raise Malformed("the table needs a heading “Name”", table[0][first].where)
        found[first] = ("name",)
        parsed.guessed.append(f"The names are taken to begin at {table[1][first].where}.")
    parsed.left_out += [
        f"{quote(cell.text)} isn't a heading that Ticktable reads."
        for cell, names in zip(table[0], found, strict=True)
        if cell.text and not names
    ]
    return found


def read_records(table: Grid, ruleset: str, parsed: ParsedFile) -> Iterator[Record]:
    headings = _read_headings(table, ruleset, parsed)
    first = next(index for index, cell in enumerate(table[0]) if cell.text)
    for line in table[1:]:
        record = Record(parsed)
        for index, (label, names, cell) in enumerate(zip(table[0], headings, line, strict=True)):
            if cell.text and not label.text and not names and index > first:
                raise Malformed(
                    f"{quote(cell.text)} has no heading; add one, or quote a cell that holds a separator",
                    cell.where,
                )
            if len(names) > 1:
                record.cells.update(dict.fromkeys(names, replace(cell, text="")), several=cell)
                record.split_into("several", names)
            elif names:
                record.cells[names[0]] = cell
        if not record.name:
            raise record.error("name", "this combatant has no name")
        yield record
