"""Cells of text from CSV, a pasted table or a workbook."""

import csv
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO, StringIO
from itertools import chain
from typing import Any

from combat.services.core.errors import Malformed
from combat.services.core.grid.terrain import column_name
from combat.services.core.scene_file import clean_text

from .cell_text import DATE, FORMULA_ERROR

MOST_ROWS = 2000
LARGEST_ROSTER = 5 * 2**20
LARGEST_UNPACKED = 20 * 2**20
TOO_MANY_ROWS = f"a roster may have {MOST_ROWS:,} rows of combatants at most"
DELIMITERS = ("\t", ";", ",", "|", "  ")
# Room for titles, headers and notes.
_MOST_LINES = MOST_ROWS + 200
MOST_CELLS = 1_000_000
_UNCALCULATED, _END = "\0", "\ud800"
_INVISIBLE = " \u200b\ufeff"


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    row: int
    column: int
    sheet: str = ""
    # It had an apostrophe in front, so it is no date, error or mark for nothing.
    verbatim: bool = False

    @property
    def where(self) -> str:
        sheet = f"sheet “{self.sheet}”, " if self.sheet else ""
        return f"{sheet}row {self.row + 1}, column {self.column + 1} ({column_name(self.column)})"


# Rows of equal length, none of them empty.
Grid = list[list[Cell]]


def _needs_escaping(text: str) -> bool:
    """Whether a spreadsheet would take it for a formula, a date or an error."""
    bare = text.lstrip("'")
    return bare.startswith(tuple("=+-@\t\r")) or bool(DATE.fullmatch(bare) or FORMULA_ERROR.fullmatch(bare))


def escape_cell(text: str) -> str:
    """Make a spreadsheet show this as text. Reading takes the apostrophe off again."""
    return f"'{text}" if _needs_escaping(text) else text


def _build_cell(text: str, row: int, column: int, sheet: str) -> Cell:
    verbatim = text.startswith("'") and _needs_escaping(text)
    return Cell(text[1:] if verbatim else text, row, column, sheet, verbatim)


def _build_grid(rows: Iterable[Sequence[str]], sheet: str = "") -> Grid:
    kept: dict[int, list[str]] = {}
    seen = width = 0
    for number, row in enumerate(rows):
        seen += len(row) + 1
        if max(seen, len(kept) * width) > MOST_CELLS:
            raise Malformed(f"a roster may have {MOST_CELLS:,} cells at most, empty ones included")
        if _UNCALCULATED in row:
            where = Cell("", number, row.index(_UNCALCULATED), sheet).where
            raise Malformed("this formula has no saved result; open the workbook and save it again", where)
        texts = [clean_text(each).strip(_INVISIBLE) if each else "" for each in row]
        while texts and not texts[-1]:
            texts.pop()
        if texts and not all(re.fullmatch(r":?[-=+]{3,}:?|:-+:?|", each) for each in texts):
            kept[number], width = texts, max(width, len(texts))
        if len(kept) > _MOST_LINES:
            raise Malformed(TOO_MANY_ROWS)
    return [
        [
            _build_cell(text, number, column, sheet)
            for column, text in enumerate(texts + [""] * (width - len(texts)))
        ]
        for number, texts in kept.items()
    ]


def _split_rows(text: str, delimiter: str, strict: bool) -> Iterator[list[str]]:
    lines = StringIO(text.replace("\0", ""), newline=None)
    if delimiter == "  ":
        yield from (re.split(r" {2,}", line.strip()) for line in lines)
    elif delimiter == "|" and re.search(r"^ *\|.*\| *\r?$", text, re.MULTILINE):
        for line in lines:
            cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
            yield [re.sub(r"^\*\*(.+)\*\*$", r"\1", cell.strip()).replace("\\|", "|") for cell in cells]
    else:
        yield from _read_csv_rows(lines, delimiter, strict)


def _read_csv_rows(lines: Iterable[str], delimiter: str, strict: bool) -> Iterator[list[str]]:
    number = 0
    try:
        # An open quotation mark swallows the end mark.
        for row in csv.reader(chain(lines, ["\n", _END]), delimiter=delimiter, skipinitialspace=True):
            if row and row[-1].endswith(_END):
                if row == [_END]:
                    return
                break
            number += 1
            yield row
    except csv.Error:
        pass
    if strict:
        raise Malformed("a quotation mark isn't closed, or a cell is far too long", f"row {number + 1}")


def read_text_grid(text: str, delimiter: str, strict: bool = True) -> Grid:
    return _build_grid(_split_rows(text, delimiter, strict))


def _displayed_text(stored: Any, written: Any) -> str:
    """Return a cell's text, given the cell as it was last worked out and as it was typed."""
    value = stored.value
    if value is None:
        # A formula whose result is empty text is stored with the type of text.
        return _UNCALCULATED if written.data_type == "f" and stored.data_type != "str" else ""
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _read_sheets(data: bytes, left_out: list[str]) -> Iterator[Grid]:
    # Imported late, because it is slow and most starts never need it.
    from openpyxl import load_workbook

    values, formulas = (
        load_workbook(BytesIO(data), read_only=True, data_only=each) for each in (True, False)
    )
    for pair in zip(values.worksheets, formulas.worksheets, strict=True):
        sheet: Any = pair[0]
        written: Any = pair[1]
        if sheet.sheet_state == "visible":
            # The size that a sheet states is often wrong.
            sheet.reset_dimensions()
            written.reset_dimensions()
            rows = zip(sheet.iter_rows(), written.iter_rows(), strict=True)
            title = sheet.title if len(values.worksheets) > 1 else ""
            yield _build_grid((list(map(_displayed_text, *each)) for each in rows), title)
        else:
            left_out.append(f"The hidden sheet “{sheet.title}”.")


def read_workbook_grids(data: bytes, left_out: list[str]) -> list[Grid]:
    """Read a workbook's visible sheets. Its stated sizes are checked before it is unpacked."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            parts = archive.infolist()
        if sum(part.file_size for part in parts) > LARGEST_UNPACKED or len(parts) > 500:
            raise Malformed(f"a workbook may unpack to {LARGEST_UNPACKED // 2**20} MB and 500 parts at most")
        if not any(part.filename.startswith("xl/") for part in parts):
            raise Malformed(
                "this archive isn't an XLSX workbook; unpack it, or save the roster as XLSX or CSV"
            )
        grids: list[Grid] = []
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for grid in _read_sheets(data, left_out):
                grids.append(grid)
                if sum(len(each) * len(each[0]) for each in grids if each) > MOST_CELLS:
                    raise Malformed(f"a workbook may have {MOST_CELLS:,} cells at most")
        return grids
    except Malformed:
        raise
    except Exception:  # A damaged workbook raises whatever its zip, XML or cells happen to.
        raise Malformed("this workbook is damaged; save it again as XLSX or CSV") from None
