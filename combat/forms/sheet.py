"""A sheet as it is being typed: text by input name, until it reads as scene fields."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec

from combat.models import RulebookEntry
from combat.services.core.dice import MINUS_SIGNS
from combat.services.core.errors import Malformed
from combat.services.core.names import name_key
from combat.services.core.scene_file import check_new_names, clean_text
from combat.sheets.layout import Fields, Input, Layout, Section

_PLAIN_WORDS = {
    "this field is missing": "this is needed",
    "needs this field": "needs this",
    "text of length <=": "a length of at most",
    "a list of length <=": "a count of at most",
    ">=": "of at least",
    "<=": "of at most",
}

Typed = dict[str, str]


def _as_text(boxes: Sequence[Input], fields: Fields) -> Typed:
    typed: Typed = {}
    for box in boxes:
        value = box.value_in(fields)
        if value is None or value is False:
            continue
        if box.kind == "names":
            ticked = {option.casefold(): option for option in box.options}
            typed |= {f"{box.path}:{ticked[key]}": "on" for key in map(str.casefold, value) if key in ticked}
            typed[box.path] = "\n".join(each for each in value if each.casefold() not in ticked)
        else:
            typed[box.path] = _condition_text(value) if box.kind == "condition" else str(value)
    return typed


def _condition_text(effect: Fields) -> str:
    """The whole condition is its option's value, so a copy outlives its rulebook entry."""
    return json.dumps(effect, sort_keys=True)


def _read_condition(text: str) -> Fields:
    try:
        effect = msgspec.json.decode(text.encode(), type=dict[str, str | int | bool | None])
    except msgspec.DecodeError:
        raise Malformed("choose a condition from the list") from None
    return {name: clean_text(value) if isinstance(value, str) else value for name, value in effect.items()}


def _value(box: Input, typed: Typed) -> Any:
    """None leaves the field out."""
    text = clean_text(typed.get(box.path, ""))
    if box.kind == "names":
        ticked = [option for option in box.options if typed.get(f"{box.path}:{option}")]
        return list(dict.fromkeys(ticked + [line.strip() for line in text.splitlines() if line.strip()]))
    if not text:
        return None
    if box.kind in ("count", "signed"):
        if not (number := re.fullmatch(r"([+-]?)\s*([0-9]{1,12})", text.translate(MINUS_SIGNS))):
            raise Malformed(f"“{text[:40]}” isn't a whole number")
        return int(number[1] + number[2])
    if box.kind == "condition":
        return _read_condition(text)
    return True if box.kind == "flag" else text


class SheetForm:
    """An input is named by its path, as in `weapons.0.dice`. A row's `open` keeps it unfolded."""

    def __init__(self, layout: Layout, fields: Fields, lore: Sequence[RulebookEntry] = ()) -> None:
        self.layout, self.lore = layout, lore
        self.lists = {section.rows: section for section in layout.sections if section.rows}
        self.boxes = [box for section in layout.sections if not section.rows for box in section.inputs]
        self.typed: Typed = {}
        self.errors: dict[str, str] = {}
        self.focus = ""
        self.show(fields)

    def show(self, fields: Fields) -> None:
        """Put these fields in the sheet's inputs. Any other inputs of the page keep their text."""
        paths = {box.path for box in self.boxes}
        others = {name: text for name, text in self.typed.items() if name.partition(":")[0] not in paths}
        self.typed = others | _as_text(self.boxes, fields)
        self.rows = {
            name: [_as_text(section.inputs, row) for row in fields.get(name, ())]
            for name, section in self.lists.items()
        }

    def take(self, posted: Mapping[str, Any]) -> None:
        self.typed = {}
        numbered: dict[str, dict[int, Typed]] = {name: {} for name in self.lists}
        for name, text in posted.items():
            if (cell := re.fullmatch(r"(\w+)\.([0-9]{1,3})\.(.+)", name)) and cell[1] in numbered:
                numbered[cell[1]].setdefault(int(cell[2]), {})[cell[3]] = text
            else:
                self.typed[name] = text
        self.rows = {name: [rows[index] for index in sorted(rows)] for name, rows in numbered.items()}

    def rearrange(self, action: str) -> None:
        """Carry out `add:weapons`, `remove:weapons:0` or `copy:weapons:<rulebook entry>`."""
        verb, name, which = (*action.split(":"), "", "")[:3]
        if name not in self.lists:
            return
        section, rows = self.lists[name], self.rows[name]
        if not rows and verb != "remove":
            for path, text in section.needs.items():
                if self.typed.get(path, "").strip() in ("", "0"):
                    self.typed[path] = text
        if verb == "remove":
            self.rows[name] = [row for index, row in enumerate(rows) if str(index) != which]
        elif len(rows) >= section.max_rows:
            self.errors[name] = f"A sheet holds {section.max_rows} of these at most."
        elif verb == "add":
            self.focus = f"{name}.{len(rows)}.name"
            rows.append({**_as_text(section.inputs, section.initial), "open": "1"})
        else:
            rows += [
                _as_text(section.inputs, each.data) for each in self.offers(section) if str(each.pk) == which
            ]

    def offers(self, section: Section) -> list[RulebookEntry]:
        held = {name_key(row.get("name", "")) for row in self.rows[section.rows]}
        return [
            each
            for each in self.lore
            if each.kind == section.rulebook_kind and name_key(each.name) not in held
        ]

    def conditions(self, chosen: str) -> dict[str, str]:
        options = {_condition_text(each.data): each.name for each in self.lore if each.kind == "condition"}
        if chosen and chosen not in options:
            try:
                options[chosen] = f"{_read_condition(chosen).get('name')} (its own copy)"
            except Malformed:
                return {"": "Nothing", **options}
        return {"": "Nothing", **options}

    def _inputs(self) -> Iterator[tuple[str, str]]:
        yield from ((box.path, box.label) for box in self.boxes)
        for name, section in self.lists.items():
            yield name, section.title
            for index, row in enumerate(self.rows[name]):
                title = row.get("name") or f"{section.noun.capitalize()} {index + 1}"
                yield from ((f"{name}.{index}.{box.path}", f"{title}, {box.label}") for box in section.inputs)

    def is_faulty(self, row: str) -> bool:
        return any(name.startswith(f"{row}.") for name in self.errors)

    @property
    def problems(self) -> list[tuple[str, str]]:
        """Each faulty input's name, with a sentence that stands alone."""
        labels = dict(self._inputs())
        return [
            (name, f"{labels[name]}: {words}" if name in labels else words)
            for name, words in self.errors.items()
        ]

    def _fields(self, errors: dict[str, str]) -> Fields:
        def gather(boxes: Sequence[Input], typed: Typed, prefix: str = "") -> Fields:
            fields: Fields = {}
            for box in boxes:
                group, _, name = box.path.rpartition(".")
                into = fields.setdefault(group, {}) if group else fields
                try:
                    if (value := _value(box, typed)) is not None:
                        into[name] = value
                except Malformed as error:
                    errors[prefix + box.path] = sentence(error.problem)
            return fields

        return gather(self.boxes, self.typed) | {
            name: [gather(self.lists[name].inputs, row, f"{name}.{index}.") for index, row in enumerate(rows)]
            for name, rows in self.rows.items()
        }

    def read(self) -> Fields | None:
        """The checked scene fields, or None with the reasons in `errors`."""
        fields = self._fields(self.errors)
        if self.errors:
            return None
        try:
            checked = self.layout.checked(fields)
            check_new_names({name: checked.get(name, ()) for name in self.lists})
        except Malformed as error:
            path, inputs = (
                re.sub(r"\[(\d+)]", r".\1", error.path).removeprefix("sheet."),
                dict(self._inputs()),
            )
            while path and path not in inputs:
                path = path.rpartition(".")[0]
            self.errors[path] = sentence(error.problem)
            return None
        return checked

    def working(self) -> dict[str, str]:
        """No sum depends on a name, so none waits for one."""
        errors: dict[str, str] = {}
        fields = self._fields(errors)
        for index, each in enumerate([fields, *(row for name in self.lists for row in fields[name])]):
            each["name"] = str(index)
        try:
            return {} if errors else self.layout.working(self.layout.read(fields))
        except Malformed:
            return {}


def sentence(problem: str) -> str:
    for jargon, words in _PLAIN_WORDS.items():
        problem = problem.replace(jargon, words)
    return f"{problem[0].upper()}{problem[1:]}."
