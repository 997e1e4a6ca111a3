"""Merging a typed sheet with what was saved while it was open, box by box and row by row."""

from collections import Counter
from typing import Any

from accounts.form_merging import merge
from combat.services.core.names import name_key

from .layout import Fields, Input, Layout

# A box's path; or a list's name, a row's name, and how many rows above it have that name.
Key = tuple[str, str, int]


def _by_key(layout: Layout, fields: Fields) -> dict[Key, Any]:
    parts: dict[Key, Any] = {}
    for section in layout.sections:
        if section.rows:
            seen = Counter[str]()
            for row in fields.get(section.rows, ()):
                name = name_key(row["name"])
                parts[section.rows, name, seen[name]] = row
                seen[name] += 1
        else:
            parts |= {(box.path, "", 0): box.value_in(fields) for box in section.inputs}
    return parts


def _as_fields(parts: dict[Key, Any]) -> Fields:
    fields: Fields = {}
    for (path, row_name, _), value in parts.items():
        group, _, name = path.rpartition(".")
        if row_name:
            fields.setdefault(path, []).append(value)
        else:
            (fields.setdefault(group, {}) if group else fields)[name] = value
    return fields


def _change(box: Input, value: Any) -> str:
    if value in (None, "", []):
        return "emptied this"
    if box.kind == "flag":
        return "ticked this" if value else "unticked this"
    if box.kind == "condition":
        value = value["name"]
    shown = ", ".join(value) if box.kind == "names" else box.options.get(str(value), value)
    return f"changed this to “{shown}”"


def _row_change(boxes: tuple[Input, ...], mine: Fields, theirs: Fields) -> str:
    differing = [box for box in boxes if box.value_in(mine) != box.value_in(theirs)]
    return "; ".join(_change(box, box.value_in(theirs)).replace("this", box.label, 1) for box in differing)


def merge_sheets(
    layout: Layout, base: Fields, typed: Fields, stored: Fields
) -> tuple[Fields, dict[str, str]]:
    """The merged fields, and an error for each input that both changed. It takes checked fields."""
    was, mine, theirs = (_by_key(layout, each) for each in (base, typed, stored))
    merged, conflicting = merge(was, mine, theirs)
    boxes = {box.path: box for section in layout.sections if not section.rows for box in section.inputs}
    row_boxes = {section.rows: section.inputs for section in layout.sections}
    conflicts: dict[str, list[str]] = {}
    for key in conflicting:
        path = key[0]
        if path in boxes:
            words = _change(boxes[path], theirs.get(key))
        elif key not in theirs:
            words = f"removed {mine[key]['name']}"
        elif key not in mine:
            words = f"changed {theirs[key]['name']}, which you removed,"
        else:
            words = f"edited {mine[key]['name']} ({_row_change(row_boxes[path], mine[key], theirs[key])})"
        conflicts.setdefault(path, []).append(words)
    return _as_fields(merged), {
        path: f"Someone else {' and '.join(words)} while you had the sheet open. Save again to keep yours."
        for path, words in conflicts.items()
    }
