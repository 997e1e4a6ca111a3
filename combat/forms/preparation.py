"""The one form of a prepared encounter. Every button sends all of it, so nothing typed is lost."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms

from accounts.form_merging import MergingForm
from combat.encounters.participants import Participant, check_names, numbered, strip_number
from combat.encounters.sides import foes_side, list_sides, side_key, unused_side
from combat.models import Preparation
from combat.services.core.errors import Malformed, Refused
from combat.services.core.grid.geometry import Square
from combat.services.core.grid.terrain import LARGEST_SIDE, parse_squares, square_name
from combat.services.core.names import side_name
from combat.services.core.scene_file import LONGEST_NAME, LONGEST_TITLE, MOST_COMBATANTS, clean_text
from combat.services.core.secrecy import mask_problem, numbered_mask, same_kind
from combat.services.core.storage import digest
from combat.services.rulesets import RULESETS
from combat.sheets.layout import Fields

_HIGHEST_LEVEL = 100
# No side has this key, because keys have no capitals.
_NEW_SIDE = "NEW"
_ORPHANED = (
    "While you had the page open, someone else renamed or removed what you changed to {}. "
    "Save again to keep your other changes."
)
_SHOWS = (
    ("", "As for the rest"),
    ("open", "Every number"),
    ("exact", "Exact health only"),
    ("band", "A band of health"),
    ("none", "Nothing"),
)


class _Text(forms.CharField):
    def to_python(self, value: Any) -> str:
        return clean_text(super().to_python(value) or "")


def whole_number(label: str, low: int, high: int, initial: int) -> forms.IntegerField:
    message = f"{label} must be a whole number from {low} to {high:,}."
    errors = dict.fromkeys(("invalid", "min_value", "max_value"), message)
    return forms.IntegerField(
        label=label, min_value=low, max_value=high, initial=initial, required=False, error_messages=errors
    )


@dataclass
class Row:
    id: str
    member: Participant
    fields: dict[str, forms.BoundField]


class PreparationForm(MergingForm):
    title = _Text(label="Title", max_length=LONGEST_TITLE)
    open_numbers = forms.BooleanField(label="Let players see the NPCs' numbers", required=False)
    search = _Text(label="Search your bestiary", max_length=200, required=False)
    count = whole_number("How many", 1, MOST_COMBATANTS, 1)
    name = _Text(label="Name", max_length=LONGEST_NAME, required=False)
    level = whole_number("Level", 0, _HIGHEST_LEVEL, 3)
    width = whole_number("Width", 1, LARGEST_SIDE, 20)
    height = whole_number("Height", 1, LARGEST_SIDE, 15)

    def __init__(
        self,
        data: Mapping[str, Any] | None,
        preparation: Preparation,
        members: list[Participant],
        search: str,
    ) -> None:
        initial = {"title": preparation.title, "open_numbers": preparation.open_numbers, "search": search}
        super().__init__(data, initial=initial)
        self._preparation, self._members = preparation, members
        self.ruleset = RULESETS[preparation.campaign.ruleset]
        self._sides = {side_key(each): each for each in list_sides(members)} if self.ruleset.has_sides else {}
        self.side_names = {each: self._side_name(each) for each in self._sides.values()}
        self.rows = [self._row(each) for each in members if each.character or each.present]
        inputs = [*self.side_names.values(), *(each for row in self.rows for each in row.fields.values())]
        self._orphaned = self.merge_fields(["title", "open_numbers", *(each.name for each in inputs)])

    def _side_name(self, side: str) -> forms.BoundField:
        name = f"side_name-{digest(side_key(side).encode())[:12]}"
        label = f"Side {list(self._sides).index(side_key(side)) + 1}"
        self.fields[name] = _Text(label=label, initial=side_name(side), max_length=LONGEST_NAME)
        return self[name]

    def _row(self, member: Participant) -> Row:
        row = member.character.key if member.character else digest(member.name.encode())[:12]
        square = square_name(member.at) if member.at else ""
        parts: dict[str, forms.Field] = {}
        if member.character:
            parts["present"] = forms.BooleanField(initial=member.present)
        else:
            parts["name"] = _Text(label="Name", initial=member.name, max_length=LONGEST_NAME)
            parts["hidden"] = forms.BooleanField(initial=bool(member.entry.get("hidden")))
            parts["mask"] = _Text(
                label="Masked as", initial=member.entry.get("mask", ""), max_length=LONGEST_NAME
            )
            parts["mask"].widget.attrs["placeholder"] = "No mask"
            parts["shows"] = forms.ChoiceField(
                label="Players see", initial=member.entry.get("shows") or "", choices=_SHOWS
            )
        if member.present and self.ruleset.has_sides:
            parts["side"] = forms.ChoiceField(
                label="Side",
                initial=side_key(member.side),
                choices=[
                    *((key, side_name(each)) for key, each in self._sides.items()),
                    (_NEW_SIDE, "A new side"),
                ],
                error_messages={"invalid_choice": "That side is gone. Choose another."},
            )
        if member.present and self._preparation.map:
            parts["at"] = _Text(label="Square", initial=square, max_length=10)
            parts["at"].widget.attrs["placeholder"] = "any"
        for part, field in parts.items():
            field.required = False
            self.fields[f"{part}-{row}"] = field
        return Row(row, member, {part: self[f"{part}-{row}"] for part in parts})

    def _square(self, text: str, terrain: Fields) -> Square:
        square, *more = parse_squares(text)
        last = terrain["width"] - 1, terrain["height"] - 1
        if more or not (0 <= square[0] <= last[0] and 0 <= square[1] <= last[1]):
            raise Malformed(f"Give one square from A1 to {square_name(last)}, not “{text}”.")
        return square

    def _read(self, row: Row) -> None:
        given = {part: self.cleaned_data[field.name] for part, field in row.fields.items()}
        entry, terrain = row.member.entry, self._preparation.map
        if side := given.get("side"):
            entry["side"] = self._sides.get(side) or unused_side(self._sides.values())
        if row.member.character:
            entry["absent"] = not given["present"]
        else:
            entry["hidden"] = given["hidden"]
            for secret in ("mask", "shows"):
                entry.pop(secret, None)
                if given[secret]:
                    entry[secret] = given[secret]
            if given["name"] not in ("", row.member.name):
                self._retire(row.member.name)
                entry["sheet"] = {**entry["sheet"], "name": given["name"]}
        if terrain and "at" in given and given["at"] != row.fields["at"].initial:
            try:
                entry["at"] = list(self._square(given["at"], terrain)) if given["at"] else None
            except Malformed as error:
                self.add_error(row.fields["at"].name, str(error))

    def _rename_sides(self) -> None:
        names = {side: self.cleaned_data[field.name] for side, field in self.side_names.items()}
        renamed = {side: name for side, name in names.items() if name != side_name(side)}
        taken = Counter(
            side_key(renamed.get(side, side))
            for side in {*names, *(each.side for each in self._members if each.present)}
        )
        for side, name in renamed.items():
            if taken[side_key(name)] > 1:
                self.add_error(self.side_names[side].name, f"Another side is called “{name}”.")
        for member in self._members:
            if member.side in renamed and (member.present or member.character):
                member.entry["side"] = renamed[member.side]

    def _check_squares(self) -> None:
        taken: dict[Square, str] = {}
        for row in self.rows:
            at, name = row.member.at, row.member.name
            if at and row.member.present and "at" in row.fields and taken.setdefault(at, name) != name:
                self.add_error(row.fields["at"].name, f"{taken[at]} stands on {square_name(at)} already.")

    def _check_masks(self) -> None:
        unmasked = [each.name for each in self._members if each.present and not each.entry.get("mask")]
        for row in self.rows:
            if "mask" in row.fields and (problem := mask_problem(row.member.entry.get("mask", ""), unmasked)):
                self.add_error(row.fields["mask"].name, problem)

    def apply(self) -> bool:
        """Put what was typed into the unsaved preparation. Gives whether all of it was sound."""
        if self.is_bound and self._orphaned:
            changes = ", ".join(f"“{typed}”" for typed in self._orphaned)
            self.add_error(None, _ORPHANED.format(changes))
        if not self.is_valid():
            return False
        self._preparation.title = self.cleaned_data["title"]
        self._preparation.open_numbers = self.cleaned_data["open_numbers"]
        for row in self.rows:
            self._read(row)
        self._rename_sides()
        self._check_squares()
        self._check_masks()
        return not self.errors

    def check(self) -> None:
        check_names([each.name for each in self._members if each.present])

    def _append(self, entries: Iterable[Fields]) -> None:
        for entry in entries:
            self._preparation.cast.append(entry)
            self._members.append(Participant(entry))

    def _retire(self, name: str) -> None:
        if strip_number(name) != name:
            self._append([{"sheet": {"name": name}, "absent": True}])

    def add(self, sheet: Fields) -> list[str]:
        names = numbered(
            sheet["name"], self.cleaned_data["count"] or 1, (each.name for each in self._members)
        )
        start = {"side": foes_side(self._members), "at": None, "hidden": False}
        self._append([{"sheet": {**sheet, "name": name}, **start, **self._disguise(name)} for name in names])
        return names

    def _disguise(self, name: str) -> Fields:
        """The mask and `shows` that others of its kind have, which a plain newcomer would give away."""
        disguise = {}
        for each in self._members:
            if not each.character and same_kind(each.name, name):
                if each.entry.get("mask"):
                    disguise["mask"] = numbered_mask(name, each.entry["mask"])
                if each.entry.get("shows"):
                    disguise["shows"] = each.entry["shows"]
        return disguise

    def add_by_level(self) -> list[str]:
        name, level = self.cleaned_data["name"], self.cleaned_data["level"]
        if self.ruleset.quick_npc is None:
            raise Refused("These rules need a whole sheet. Make it in the bestiary.")
        if not name or level is None:
            raise Refused("Give the NPC a name and a level.")
        return self.add({**self.ruleset.quick_npc, "name": name, "level": level})

    def remove(self, row_id: str) -> None:
        for member in (row.member for row in self.rows if row.id == row_id and not row.member.character):
            self._members.remove(member)
            self._preparation.cast.remove(member.entry)
            self._retire(member.name)

    def set_map(self, blank: bool) -> None:
        size = {side: self.cleaned_data[side] for side in ("width", "height")}
        if blank and self._preparation.map:
            raise Refused("This encounter has a map already.")
        if blank and not all(size.values()):
            raise Refused("Give the map a width and a height, in squares.")
        self._preparation.map = size if blank else None
        for member in self._members:
            member.entry["at"] = None
