"""How a ruleset describes its sheets and its rulebook to the editor."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec

Fields = dict[str, Any]


@dataclass(frozen=True)
class Input:
    """One input of the editor. `path` is its scene field, as in `reserves.attacks`."""

    path: str
    label: str
    kind: Literal["count", "signed", "text", "textarea", "choice", "flag", "names", "condition"] = "count"
    # What it means to leave it empty.
    placeholder: str = ""
    hint: str = ""
    # Values and their labels. A choice starts from the first.
    options: Mapping[str, str] = field(default_factory=dict)
    # It matters only while the first choice of its section has one of these values.
    only_for: tuple[str, ...] = ()

    def value_in(self, fields: Fields) -> Any:
        group, _, name = self.path.rpartition(".")
        return (fields.get(group, {}) if group else fields).get(name)


NAME = Input("name", "Name", "text")
NOTES = Input("notes", "Notes", "textarea")


def choice(path: str, label: str, *values: str, hint: str = "") -> Input:
    return Input(path, label, "choice", hint=hint, options={each: each.capitalize() for each in values})


@dataclass(frozen=True)
class Section:
    """With `rows`, the name of a list, its inputs repeat for each item, and a new item is `initial`."""

    title: str
    inputs: tuple[Input, ...]
    rows: str = ""
    noun: str = ""
    max_rows: int = 50
    # Whether the rules find a row by its name, so that no two may share one.
    unique_names: bool = False
    initial: Fields = field(default_factory=dict)
    # The kind of rulebook entry that can be copied into it.
    rulebook_kind: str = ""
    hint: str = ""
    # Inputs without which its rows are useless. The first row fills those that are empty or 0.
    needs: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Layout:
    sections: tuple[Section, ...]
    initial: Fields
    # Returns the checked struct, or raises `Malformed`.
    read: Callable[[Fields], Any]
    # The sums behind that struct's derived numbers, by the path of an input or a row, or a section's title.
    working: Callable[[Any], dict[str, str]]
    summary: Callable[[Any], str]

    @property
    def lists(self) -> dict[str, Section]:
        """The sections that have rows, by their list's name."""
        return {section.rows: section for section in self.sections if section.rows}

    @property
    def single_inputs(self) -> list[Input]:
        """The inputs that are in no row."""
        return [each for section in self.sections if not section.rows for each in section.inputs]

    def checked(self, fields: Fields) -> Fields:
        """Return the fields as they are stored. Raises `Malformed`."""
        stored: Fields = msgspec.json.decode(msgspec.json.encode(self.read(fields)))
        return stored

    def describe(self, fields: Fields) -> str:
        return self.summary(self.read(fields))


@dataclass(frozen=True)
class SheetLayouts:
    pc: Layout
    npc: Layout
    # Says what a PC has left, given their struct and what they carry.
    describe_carried: Callable[[Any, Fields], list[str]]
    # What is carried once the old struct gives way to the new.
    carried_over: Callable[[Fields, Any, Any], Fields]
    rulebook: Mapping[str, Layout] = field(default_factory=dict)
    # Rulebook entries to start from, each with its kind.
    examples: tuple[tuple[str, Fields], ...] = ()
