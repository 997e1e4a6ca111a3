"""Merging a typed sheet with what was saved while it was open, input by input and row by row."""

from collections import Counter
from typing import Any

from accounts.form_merging import merge
from combat.services.core.names import name_key

from .layout import Fields, Input, Layout

# An input's path; or a list's name, a row's name, and how many rows above it have that name.
Key = tuple[str, str, int]


def _by_key(layout: Layout, fields: Fields) -> dict[Key, Any]:
    parts = {(each.path, "", 0): each.value_in(fields) for each in layout.single_inputs}
    for list_name in layout.lists:
        seen = Counter[str]()
        for row in fields.get(list_name, ()):
            name = name_key(row["name"])
            parts[list_name, name, seen[name]] = row
            seen[name] += 1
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


def _describe_change(spec: Input, value: Any) -> str:
    if value in (None, "", []):
        return "emptied this"
    if spec.kind == "flag":
        return "ticked this" if value else "unticked this"
    if spec.kind == "condition":
        value = value["name"]
    shown = ", ".join(value) if spec.kind == "names" else spec.options.get(str(value), value)
    return f"changed this to “{shown}”"


def _describe_row_change(inputs: tuple[Input, ...], mine: Fields, theirs: Fields) -> str:
    differing = [spec for spec in inputs if spec.value_in(mine) != spec.value_in(theirs)]
    return "; ".join(
        _describe_change(spec, spec.value_in(theirs)).replace("this", spec.label, 1) for spec in differing
    )


def merge_sheets(
    layout: Layout, base: Fields, typed: Fields, stored: Fields
) -> tuple[Fields, dict[str, str]]:
    """Return the merged fields, and an error for each input that both changed. All three must be checked."""
    was, mine, theirs = (_by_key(layout, each) for each in (base, typed, stored))
    merged, conflicting = merge(was, mine, theirs)
    inputs = {each.path: each for each in layout.single_inputs}
    conflicts: dict[str, list[str]] = {}
    for key in conflicting:
        path = key[0]
        if path in inputs:
            words = _describe_change(inputs[path], theirs.get(key))
        elif key not in theirs:
            words = f"removed {mine[key]['name']}"
        elif key not in mine:
            words = f"changed {theirs[key]['name']}, which you removed,"
        else:
            changes = _describe_row_change(layout.lists[path].inputs, mine[key], theirs[key])
            words = f"edited {mine[key]['name']} ({changes})"
        conflicts.setdefault(path, []).append(words)
    return _as_fields(merged), {
        path: f"Someone else {' and '.join(words)} while you had the sheet open. Save again to keep yours."
        for path, words in conflicts.items()
    }
