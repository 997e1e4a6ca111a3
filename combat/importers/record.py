"""One combatant's cells in a roster, by field."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from combat.services.errors import Malformed

from .grids import Cell
from .result import Imported
from .words import plain, quoted, synonyms, whole_number

T = TypeVar("T")

COMMON_COLUMNS = synonyms(
    name="character,character name,combatant,creature,monster,who,npc name,pc name,foe,nom",
    role="pc/npc,pc or npc",
    npc="is npc",
    level="lvl,lv,lev,niveau",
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
_BLANK = re.compile(r"[-−–—]*|n/a|none", re.IGNORECASE)
_UNITS = re.compile(r"^[x×*] ?(?=\d)|(?<=\d) ?(?:[x×'′]|ft\.?|feet|hp)$", re.IGNORECASE)


@dataclass
class Record:
    """A second weapon's fields are `weapon 2`, `damage 2` and so on."""

    imported: Imported
    cells: dict[str, Cell] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.cells["name"].text

    def where(self, name: str) -> str:
        return self.cells.get(name, self.cells["name"]).where

    def error(self, name: str, problem: str) -> Malformed:
        return Malformed(problem, self.where(name))

    def guess(self, text: str) -> None:
        self.imported.guessed.append(f"{self.name}: {text}")

    def leave_out(self, text: str) -> None:
        self.imported.left_out.append(f"{self.name}: {text}")

    def text(self, name: str) -> str:
        cell = self.cells.get(name)
        return "" if cell is None or _BLANK.fullmatch(cell.text) else cell.text

    def put(self, name: str, text: str, source: str) -> None:
        """Take part of the `source` cell as a field, unless that has a cell of its own."""
        if name == source or not self.text(name):
            self.cells[name] = replace(self.cells[source], text=text.strip())

    def spread(self, source: str, names: tuple[str, ...]) -> None:
        """For a cell such as `9 · 3 · 2 · 4`."""
        if text := self.text(source):
            parts = re.split(r" ?[/·•∙⋅|;,] ?|(?<=\d)-(?=\d)|(?<=\d) +(?=[-+−\d])", " ".join(text.split()))
            if len(parts) != len(names):
                wanted = " / ".join(names).replace("_", " ")
                raise self.error(source, f"{quoted(text)} should be {len(names)} numbers: {wanted}")
            for name, part in zip(names, parts, strict=True):
                self.put(name, part, source)

    def split_current(self, name: str) -> None:
        """For a cell such as `8/10`."""
        if self.text(name).count("/") == 1:
            self.spread(name, (f"current_{name}", f"{name}_at_most"))
            self.put(name, self.text(f"{name}_at_most"), name)

    def number(self, name: str) -> int | None:
        text = self.text(name)
        return whole_number(_UNITS.sub("", text), self.where(name)) if text else None

    def needed(self, name: str) -> int:
        number = self.number(name)
        if number is None:
            lack = "this cell is empty" if name in self.cells else "the table has no such heading"
            raise self.error(name, f"{self.name} needs a number for “{name}”, and {lack}")
        return number

    def armor(self, name: str) -> int | None:
        """A number, alone or beside the armor's name: `Level 1 robe, 4` or `2 (leather)`."""
        parts = [part.strip() for part in re.split(r"[():]|,(?!\d)|(?<!\d),", self.text(name))]
        found = [re.fullmatch(r"(?:dr |armou?r )?(\+?\d+)", part, re.IGNORECASE) for part in parts]
        numbers = [each[1] for each in found if each]
        if len(numbers) == 1:
            self.put(name, numbers[0], name)
        return self.number(name)

    def choice(self, name: str, options: Mapping[str, T]) -> T | None:
        text = self.text(name)
        if text and plain(text) not in options:
            firsts = {value: word for word, value in reversed(list(options.items()))}
            raise self.error(name, f"{quoted(text)} isn't one of: {', '.join(sorted(firsts.values()))}")
        return options[plain(text)] if text else None

    def is_npc(self) -> bool | None:
        said = self.choice("npc", YES | IS_NPC)
        if said is not None or not self.text("role"):
            return said
        if plain(self.text("role")) not in IS_NPC:
            self.leave_out(f"{quoted(self.text('role'))} says neither PC nor NPC.")
        return IS_NPC.get(plain(self.text("role")))

    def forbid_sharing(self, names: list[str]) -> None:
        """For the cells beside one that lists several weapons."""
        for name in filter(self.text, names):
            raise self.error(name, "which weapon is this for? Give each its own headings, such as Weapon 2")

    def slots(self) -> list[str]:
        """The endings of each weapon's fields."""
        numbers = {int(name.partition(" ")[2] or 1) for name in self.cells}
        return [f" {number}" if number > 1 else "" for number in sorted(numbers)]
