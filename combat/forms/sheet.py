"""The form of the sheet editor, whose fields come from a ruleset's layout."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec
from django import forms

from combat.models import RulebookEntry
from combat.services.core.dice import MINUS_SIGNS
from combat.services.core.errors import Malformed
from combat.services.core.names import name_key
from combat.services.core.scene_file import check_unique, clean_text
from combat.sheets.layout import Fields, Input, Section
from combat.sheets.text import SheetText, encode_condition

from .fields import CleanTextField

_PLAIN_WORDS = {
    "this field is missing": "this is needed",
    "needs this field": "needs this",
    "text of length <=": "a length of at most",
    "a list of length <=": "a count of at most",
    ">=": "of at least",
    "<=": "of at most",
}


def as_sentence(error: Malformed) -> str:
    problem = error.problem
    for jargon, words in _PLAIN_WORDS.items():
        problem = problem.replace(jargon, words)
    return f"{problem[0].upper()}{problem[1:]}."


class _NumberField(forms.Field):
    """A whole number as players write it, such as “+4” or “−2”."""

    def to_python(self, value: Any) -> int | None:
        if not (text := clean_text(value or "")):
            return None
        if not (number := re.fullmatch(r"([+-]?)\s*([0-9]{1,12})", text.translate(MINUS_SIGNS))):
            raise forms.ValidationError(f"“{text[:40]}” isn't a whole number.")
        return int(number[1] + number[2])


class _ConditionField(forms.Field):
    """A condition of the rulebook, or the copy that the sheet holds already."""

    def __init__(self, rulebook: Sequence[RulebookEntry], chosen: str) -> None:
        options = {encode_condition(each.data): each.name for each in rulebook if each.kind == "condition"}
        if chosen and chosen not in options:
            with suppress(forms.ValidationError):
                options[chosen] = f"{(self.to_python(chosen) or {}).get('name')} (its own copy)"
        super().__init__(widget=forms.Select(choices=[("", "Nothing"), *options.items()]))

    def to_python(self, value: Any) -> Fields | None:
        if not (text := clean_text(value or "")):
            return None
        try:
            condition = msgspec.json.decode(text, type=dict[str, str | int | bool | None])
        except msgspec.DecodeError:
            raise forms.ValidationError("Choose a condition from the list.") from None
        return {name: clean_text(each) if isinstance(each, str) else each for name, each in condition.items()}


class SheetForm(forms.Form):
    """Without `validate`, it only shows the text. Once it is valid, `sheet` has the checked fields."""

    def __init__(self, text: SheetText, rulebook: Sequence[RulebookEntry], validate: bool = False) -> None:
        self.text, self.layout, self.rulebook = text, text.layout, rulebook
        groups = [
            (section, *group) for section in self.layout.sections for group in text.groups(section).items()
        ]
        values = {prefix + path: each for _, prefix, texts in groups for path, each in texts.items()}
        super().__init__(values if validate else None, initial=values, auto_id="in-%s")
        for name, section in self.layout.lists.items():
            # It has no input, and carries the errors of the list as a whole.
            self.fields[name] = forms.Field(label=section.title, required=False)
        for section, prefix, _ in groups:
            for spec in section.inputs:
                self._add_field(prefix + spec.path, spec)

    def _add_field(self, name: str, spec: Input) -> None:
        field: forms.Field
        match spec.kind:
            case "flag":
                field = forms.BooleanField()
            case "choice":
                field = forms.ChoiceField(choices=list(spec.options.items()))
            case "condition":
                field = _ConditionField(self.rulebook, self.initial.get(name, ""))
            case "textarea" | "names":
                field = CleanTextField(widget=forms.Textarea({"rows": 3}))
                for index, option in enumerate(spec.options):
                    box = forms.CheckboxInput({"id": f"in-{name}-{index}"})
                    self.fields[f"{name}:{option}"] = forms.BooleanField(
                        label=option, required=False, widget=box
                    )
            case _:
                field = CleanTextField() if spec.kind == "text" else _NumberField()
                # A phone's number pad has no minus sign.
                keyboard = "numeric" if spec.kind == "count" else "text"
                field.widget.attrs.update(placeholder=spec.placeholder, inputmode=keyboard)
        field.label, field.required = spec.label, False
        self.fields[name] = field

    def _read_group(self, inputs: Sequence[Input], prefix: str = "") -> Fields:
        """Return the inputs as scene fields, leaving out the empty ones. Raises `ValidationError`."""
        fields: Fields = {}
        for spec in inputs:
            name = prefix + spec.path
            value = self.fields[name].clean(self[name].value())
            if spec.kind == "names":
                ticked = [option for option in spec.options if self[f"{name}:{option}"].value()]
                typed = [line.strip() for line in value.splitlines() if line.strip()]
                value = list(dict.fromkeys(ticked + typed))
            group, _, key = spec.path.rpartition(".")
            into = fields.setdefault(group, {}) if group else fields
            if value is not False and value not in (None, ""):
                into[key] = value
        return fields

    def _read_sheet(self) -> Fields:
        return self._read_group(self.layout.single_inputs) | {
            name: [self._read_group(section.inputs, prefix) for prefix in self.text.groups(section)]
            for name, section in self.layout.lists.items()
        }

    def clean(self) -> None:
        if self.errors:
            return
        try:
            self.sheet = self.layout.checked(self._read_sheet())
            for rows, section in self.layout.lists.items():
                if section.unique_names:
                    check_unique((row["name"] for row in self.sheet.get(rows, ())), rows, name_key)
        except Malformed as error:
            name = re.sub(r"\[(\d+)]", r".\1", error.path).removeprefix("sheet.")
            while name and name not in self.fields:
                name = name.rpartition(".")[0]
            self.add_error(name or None, as_sentence(error))

    def working(self) -> dict[str, str]:
        """Return the sums behind the sheet's derived numbers, or nothing while it is invalid."""
        try:
            sheet = self._read_sheet()
            # No sum depends on a name, so none need wait for one.
            rows = [row for name in self.layout.lists for row in sheet[name]]
            for index, each in enumerate([sheet, *rows]):
                each["name"] = str(index)
            return self.layout.working(self.layout.read(sheet))
        except (forms.ValidationError, Malformed):
            return {}

    def copyable_entries(self, section: Section) -> list[RulebookEntry]:
        """Return the rulebook's entries for this section that it has no row for."""
        taken = {name_key(row.get("name", "")) for row in self.text.rows[section.rows]}
        entries = [each for each in self.rulebook if each.kind == section.rulebook_kind]
        return [each for each in entries if name_key(each.name) not in taken]

    def row_has_errors(self, prefix: str) -> bool:
        return any(name.startswith(prefix) for name in self.errors)

    def full_label(self, name: str) -> str:
        """Return a field's label, after the name of its row if it is in one."""
        label = self.fields[name].label
        for section in self.layout.lists.values():
            for number, (prefix, row) in enumerate(self.text.groups(section).items(), 1):
                if name.startswith(prefix):
                    title = row.get("name") or f"{section.noun.capitalize()} {number}"
                    return f"{title}, {label}"
        return str(label)
