"""A sheet as the text of the editor's inputs, which need not be valid yet."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from combat.models import RulebookEntry

from .layout import Fields, Input, Layout, Section

# By the path of each input.
Texts = dict[str, str]


def encode_condition(condition: Fields) -> str:
    """Return the value of a condition's option. It is the whole condition, which thus outlives its entry."""
    return json.dumps(condition, sort_keys=True)


def _to_texts(inputs: Iterable[Input], fields: Fields) -> Texts:
    texts: Texts = {}
    for spec in inputs:
        value = spec.value_in(fields)
        if value is None or value is False:
            continue
        if spec.kind == "names":
            known = {option.casefold(): option for option in spec.options}
            texts |= {f"{spec.path}:{known[key]}": "on" for key in map(str.casefold, value) if key in known}
            texts[spec.path] = "\n".join(each for each in value if each.casefold() not in known)
        else:
            texts[spec.path] = encode_condition(value) if spec.kind == "condition" else str(value)
    return texts


@dataclass
class SheetText:
    """A row's inputs are named as in `weapons.0.dice`. Its extra input `open` keeps it unfolded."""

    layout: Layout
    singles: Texts
    rows: dict[str, list[Texts]]

    @classmethod
    def from_sheet(cls, layout: Layout, sheet: Fields) -> Self:
        rows = {
            name: [_to_texts(section.inputs, row) for row in sheet.get(name, ())]
            for name, section in layout.lists.items()
        }
        return cls(layout, _to_texts(layout.single_inputs, sheet), rows)

    @classmethod
    def from_post(cls, layout: Layout, post: Mapping[str, Any]) -> Self:
        singles = {}
        numbered: dict[str, dict[int, Texts]] = {name: {} for name in layout.lists}
        for name, text in post.items():
            if (cell := re.fullmatch(r"(\w+)\.([0-9]{1,3})\.(.+)", name)) and cell[1] in numbered:
                numbered[cell[1]].setdefault(int(cell[2]), {})[cell[3]] = text
            else:
                singles[name] = text
        return cls(
            layout, singles, {name: [rows[at] for at in sorted(rows)] for name, rows in numbered.items()}
        )

    def groups(self, section: Section) -> dict[str, Texts]:
        """Return the texts of each row of a section, by the prefix of its inputs' names."""
        if not section.rows:
            return {"": self.singles}
        return {f"{section.rows}.{index}.": row for index, row in enumerate(self.rows[section.rows])}

    def change_rows(self, action: str, rulebook: Iterable[RulebookEntry]) -> str:
        """Do `add:weapons`, `remove:weapons:0` or `copy:weapons:<entry>`. Return the input to focus."""
        verb, name, which = (*action.split(":"), "", "")[:3]
        if name not in self.rows:
            return ""
        section, rows = self.layout.lists[name], self.rows[name]
        if verb == "remove":
            self.rows[name] = [row for index, row in enumerate(rows) if str(index) != which]
            return name
        if not rows:
            for path, text in section.needs.items():
                if self.singles.get(path, "").strip() in ("", "0"):
                    self.singles[path] = text
        if verb == "add":
            rows.append({**_to_texts(section.inputs, section.initial), "open": "1"})
            return f"{name}.{len(rows) - 1}.name"
        rows += [_to_texts(section.inputs, each.data) for each in rulebook if str(each.pk) == which]
        return name
