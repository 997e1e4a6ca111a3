"""One combatant's cells in a roster, by field."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from combat.services.core.errors import Malformed
from combat.transfer.formats.parsed_file import Fields, ParsedFile

from .cell_text import DATE, FORMULA_ERROR, index_spellings, is_blank, normalize, parse_integer, quote
from .spreadsheets import Cell

T = TypeVar("T")

COMMON_COLUMNS = index_spellings(
    name="character,character name,combatant,creature,monster,who,npc name,pc name,foe,nom",
    role="pc/npc,pc or npc",
    npc="is npc",
    level="lvl,lv,lev,niveau",
    more="",
    notes="note,description,comments,comment",
    weapon="weapons,weapon name,attack name,main weapon,arme",
    damage="dmg,dam,weapon damage,attack damage,damage inflicted,dégâts",
)
IS_NPC = {
    **dict.fromkeys(("pc", "player", "player character", "party", "hero"), False),
    **dict.fromkeys(("npc", "foe", "foes", "enemy", "monster", "creature"), True),
}
YES = {
    **dict.fromkeys(("yes", "y", "true", "1", "x"), True),
    **dict.fromkeys(("no", "n", "false", "0"), False),
}
_UNITS = re.compile(r"^[x×*] ?(?=\d)|(?<=\d) ?(?:[x×'′]|ft\.?|feet|hp)$", re.IGNORECASE)


@dataclass
class Record:
    """One combatant's cells. A second weapon's fields are `weapon 2`, `damage 2` and so on."""

    parsed: ParsedFile
    cells: dict[str, Cell] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.cells["name"].text.replace("\n", " ")

    def where(self, name: str) -> str:
        return self.cells.get(name, self.cells["name"]).where

    def error(self, name: str, problem: str) -> Malformed:
        return Malformed(problem, self.where(name))

    def guess(self, text: str) -> None:
        self.parsed.guessed.append(f"{self.name}: {text}")

    def leave_out(self, text: str) -> None:
        self.parsed.left_out.append(f"{self.name}: {text}")

    def raw(self, name: str) -> str:
        """Return the cell as it stands. An empty one leaves a sheet's field as it is."""
        return self.cells[name].text if name in self.cells else ""

    def text(self, name: str) -> str:
        """Return a cell's text, or nothing if it says that there is nothing, as a dash does."""
        text = self.raw(name)
        if text and self.cells[name].verbatim:
            return text
        if DATE.fullmatch(text):
            advice = "format the column as text, and type it again"
            raise self.error(name, f"{quote(text)} is a date, as a spreadsheet makes of 8/12; {advice}")
        if FORMULA_ERROR.fullmatch(text):
            raise self.error(name, f"this formula gives the error {text}; mend it, or type the value")
        return "" if is_blank(text) else text

    def leave_cells_out(self, names: Iterable[str], reason: str) -> None:
        for name in names:
            if not is_blank(self.raw(name)):
                self.leave_out(f"{quote(self.raw(name))} in {self.where(name)}, {reason}.")

    def put(self, name: str, text: str, source: str) -> None:
        """Take part of the `source` cell as a field, unless that has a cell of its own."""
        if name == source or not self.text(name):
            self.cells[name] = replace(self.cells[source], text=text.strip())

    def split_into(self, source: str, names: tuple[str, ...]) -> None:
        """Split a cell such as `9 · 3 · 2 · 4` into these fields."""
        if text := self.text(source):
            parts = re.split(r" ?[/·•∙⋅|;,] ?|(?<=\d)-(?=\d)|(?<=\d) +(?=[-+−\d])", " ".join(text.split()))
            if len(parts) != len(names):
                wanted = " / ".join(names).replace("_", " ")
                raise self.error(source, f"{quote(text)} should be {len(names)} numbers: {wanted}")
            for name, part in zip(names, parts, strict=True):
                self.put(name, part, source)

    def split_current(self, name: str) -> None:
        """Split a cell such as `8/10` into the current value and the maximum."""
        if self.text(name).count("/") == 1:
            self.split_into(name, (f"current_{name}", f"{name}_at_most"))
            self.put(name, self.text(f"{name}_at_most"), name)

    def number(self, name: str) -> int | None:
        text = self.text(name)
        if not text and self.raw(name):
            cell = f"{quote(self.raw(name))} in {self.where(name)}"
            self.guess(f"{cell} isn't a number, so “{name.replace('_', ' ')}” has its usual value.")
        return parse_integer(_UNITS.sub("", text), self.where(name)) if text else None

    def numbers(self, *names: str) -> Fields:
        """Return the numbers in those of these cells that aren't empty. None is the usual value."""
        return {name: self.number(name) for name in names if self.raw(name)}

    def required_number(self, name: str, old: int | None = None) -> int:
        number = self.number(name) if self.raw(name) else old
        if number is not None:
            return number
        if self.raw(name):
            lack = f"this cell says {quote(self.raw(name))}"
        else:
            lack = "this cell is empty" if name in self.cells else "the table has no such heading"
        raise self.error(name, f"{self.name} needs a number for “{name}”, and {lack}")

    def extract_armor(self, name: str, source: str) -> None:
        """Take the number from beside an armor's name: `Level 1 robe, 4` or `2 (leather)`."""
        parts = [part.strip() for part in re.split(r"[():]|,(?!\d)|(?<!\d),", self.text(source))]
        found = [re.fullmatch(r"(?:dr |armou?r )?(\+?\d+)", part, re.IGNORECASE) for part in parts]
        numbers = [each[1] for each in found if each]
        if self.raw(source):
            self.put(name, numbers[0] if len(numbers) == 1 else self.raw(source), source)

    def choice(self, name: str, options: Mapping[str, T]) -> T | None:
        text = self.text(name)
        if text and normalize(text) not in options:
            firsts = {value: word for word, value in reversed(list(options.items()))}
            raise self.error(name, f"{quote(text)} isn't one of: {', '.join(sorted(firsts.values()))}")
        return options[normalize(text)] if text else None

    def is_npc(self) -> bool | None:
        said = self.choice("npc", YES | IS_NPC)
        if said is not None or not self.text("role"):
            return said
        if normalize(self.text("role")) not in IS_NPC:
            self.leave_out(f"{quote(self.text('role'))} says neither PC nor NPC.")
        return IS_NPC.get(normalize(self.text("role")))

    def weapon_suffixes(self) -> dict[int, str]:
        """Return the endings of each weapon's fields, by its place from 0."""
        numbers = {int(name.partition(" ")[2] or 1) for name in self.cells}
        return {number - 1: f" {number}" if number > 1 else "" for number in sorted(numbers)}
