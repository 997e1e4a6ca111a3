"""What an import would save, and the saving of it. The preview and the save come from the same `Plan`."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from accounts.models import Seat
from combat.encounters import prepared_map
from combat.encounters.bestiary import bestiary_entries
from combat.encounters.participants import FOES, PARTY
from combat.live import characters, journal
from combat.models import BestiaryEntry, Character, Picture, Preparation, RulebookEntry
from combat.models.table import Table
from combat.services.core.errors import Malformed, Refused
from combat.services.core.storage import digest
from combat.services.rulesets import RULESETS

from .formats.combatants import read_combatant, read_sheet, with_derived
from .formats.importer import get_importer
from .formats.name_index import NameIndex
from .formats.parsed_file import Fields, ParsedFile, without_none
from .formats.rosters import reader
from .scene_import import as_stored, import_encounter

PC, KEEP, BESTIARY, CAST, SKIP = "pc", "keep", "bestiary", "cast", "skip"


@dataclass(frozen=True)
class Option:
    """One thing that can become of a combatant."""

    label: str
    # The sheet that will be saved or kept, in words, and the lines that it will no longer have.
    lines: list[str]
    replaced: list[str]
    # As a scene's combatant.
    fields: Fields
    row: Character | BestiaryEntry | None = None
    update: characters.Update | None = None

    @property
    def mark(self) -> str:
        """A digest of what would be saved, to tell whether a preview still holds."""
        return digest(msgspec.json.encode([self.label, self.update and self.update.sheet, self.lines]))


@dataclass(frozen=True)
class Offer:
    name: str
    options: dict[str, Option]
    usual: str
    # Why the usual option is missing.
    problem: str = ""


@dataclass(frozen=True)
class ConditionOffer:
    """A scene's condition that the rulebook lacks, or has in another form."""

    data: Fields
    row: RulebookEntry | None


def existing(seat: Seat) -> reader.ExistingSheets:
    ruleset, pcs = seat.campaign.ruleset, seat.campaign.characters.filter(npc=False)
    return reader.ExistingSheets(
        ruleset,
        NameIndex(pcs.values_list("name", "sheet")),
        NameIndex(bestiary_entries(seat.user, ruleset).values_list("name", "sheet")),
    )


def is_encounter(imported: ParsedFile) -> bool:
    """A scene that holds no more than a character's export isn't one."""
    alone = len(imported.combatants) == 1 and not imported.map and not imported.scene_fields.get("title")
    return imported.kind == "scene" and not alone


class Plan:
    """A file's combatants and conditions, set against the campaign as it stands."""

    def __init__(self, table: Table, seat: Seat, imported: ParsedFile) -> None:
        self._table, self._seat, self._imported = table, seat, imported
        self._ruleset = name = table.ruleset.name
        self._importer, self._engine = get_importer(name), RULESETS[name]
        self._pcs = NameIndex((each.name, each) for each in table.campaign.characters.filter(npc=False))
        self._beasts = NameIndex((each.name, each) for each in bestiary_entries(seat.user, name))
        self.conditions = self._conditions()

    @cached_property
    def offers(self) -> list[Offer]:
        return [self._offer(index) for index in range(len(self._imported.combatants))]

    def _lines(self, sheet: Fields, carried: Fields, npc: bool) -> list[str]:
        fields = self._engine.scene_combatant(sheet, carried, FOES if npc else PARTY, npc)
        lines = self._importer.summarize(with_derived(self._ruleset, read_combatant(self._ruleset, fields)))
        notes = " ".join(sheet.get("notes", "").split())
        return [*lines, f"Notes: {notes[:160]}{'…' if notes[160:] else ''}"] if notes else lines

    def _read(self, index: int, row: Character | BestiaryEntry | None, npc: bool) -> tuple[Fields, Fields]:
        """As a scene's combatant and as a sheet. A roster changes a `row`, and other files replace it."""
        fields = self._imported.combatants[index]
        if self._imported.records:
            record, old = self._imported.records[index], row.sheet if row else None
            fields = reader.read_record(self._ruleset, record, old, npc, ParsedFile("roster"))
        fields = self._importer.as_role(fields, npc) or fields
        fields = fields | {"name": row.name} if row else fields
        return fields, as_stored(read_sheet(self._ruleset, fields))

    def _as_pc(self, index: int, pc: Character | None) -> Option:
        fields, sheet = self._read(index, pc, npc=False)
        numbers = without_none(**{name: fields.get(name) for name in self._engine.carried_fields})
        row = pc or Character(campaign=self._table.campaign, npc=False, sheet=sheet)
        update = characters.plan_update(self._table, row, sheet, numbers)
        lines, before = self._lines(sheet, update.carried, npc=False), self._lines_now(pc)
        label = "Update the campaign's PC" if pc else "A new PC"
        return Option(label, lines, [each for each in before if each not in lines], fields, row, update)

    def _as_beast(self, index: int, beast: BestiaryEntry | None) -> Option:
        fields, sheet = self._read(index, beast, npc=True)
        row = beast or BestiaryEntry(owner=self._seat.user, ruleset=self._ruleset, name=sheet["name"])
        lines, before = self._lines(sheet, {}, npc=True), self._lines_now(beast)
        label = "Update your bestiary's entry" if beast else "Into the bestiary"
        replaced = [each for each in before if each not in lines]
        return Option(label, lines, replaced, fields, row, characters.Update(sheet, {}, []))

    def _lines_now(self, row: Character | BestiaryEntry | None) -> list[str]:
        if isinstance(row, Character):
            return self._lines(row.sheet, characters.carried(self._table, row), npc=False)
        return self._lines(row.sheet, {}, npc=True) if row else []

    def option(self, index: int, choice: str) -> Option:
        """For a choice that this combatant was offered. Raises `Malformed` or `Refused`."""
        if choice == SKIP:
            return Option("Skip", [], [], {})
        name = self._imported.combatants[index]["name"]
        if choice == PC:
            return self._as_pc(index, self._pcs.get(name))
        if choice == BESTIARY:
            return self._as_beast(index, self._beasts.get(name))
        if choice == KEEP:
            fields, _ = self._read(index, None, npc=False)
            return Option("The campaign's PC, unchanged", self._lines_now(self._pcs.get(name)), [], fields)
        fields, sheet = self._read(index, None, npc=True)
        starting = without_none(**{name: fields.get(name) for name in self._engine.starting_fields})
        return Option("In this encounter only", self._lines(sheet, starting, npc=True), [], fields)

    def _choices(self, fields: Fields, npc: bool) -> list[str]:
        """The usual one comes first."""
        encounter, as_pc, as_npc = is_encounter(self._imported), [], []
        if self._importer.as_role(fields, False):
            as_pc = [KEEP, PC] if encounter and self._pcs.get(fields["name"]) else [PC]
        if self._importer.as_role(fields, True):
            as_npc = [CAST, BESTIARY] if encounter else [BESTIARY]
        return as_npc + as_pc if npc else as_pc + as_npc

    def _offer(self, index: int) -> Offer:
        fields, options, problem = self._imported.combatants[index], {}, ""
        usual, *others = self._choices(fields, self._imported.npcs[index])
        for choice in (usual, *others, SKIP):
            try:
                options[choice] = self.option(index, choice)
            except (Malformed, Refused) as error:
                problem = str(error) if choice == usual else problem
        return Offer(fields["name"], options, SKIP if problem else usual, problem)

    def _conditions(self) -> list[ConditionOffer]:
        lore = self._table.campaign.rulebook.filter(kind=RulebookEntry.Kind.CONDITION)
        known = NameIndex((each.name, each) for each in lore)
        return [
            ConditionOffer(data, row)
            for data in map(as_stored, self._imported.conditions)
            if (row := known.get(data["name"])) is None or row.data != data | {"name": row.name}
        ]

    def _save_condition(self, offer: ConditionOffer) -> None:
        name = offer.row.name if offer.row else offer.data["name"]
        values: dict[str, Any] = {"data": offer.data | {"name": name}}
        self._table.campaign.rulebook.update_or_create(
            kind=RulebookEntry.Kind.CONDITION, name=name, defaults=values
        )

    def save(self, chosen: list[Option], conditions: Collection[str]) -> Preparation | None:
        """Needs a locked table, and an option of each offer. Gives the encounter, if the file is one."""
        cast = [option.fields for option in chosen if option.fields]
        if not cast:
            raise Refused("Everyone is skipped, so there is nothing to import.")
        author = journal.Author.at(self._table, self._seat)
        for option in chosen:
            if isinstance(option.row, Character) and option.update:
                characters.save_update(self._table, author, option.row, option.update)
            elif option.row and option.update:
                option.row.sheet = option.update.sheet
                option.row.save()
        for offer in self.conditions:
            if offer.data["name"] in conditions:
                self._save_condition(offer)
        imported = self._imported
        if not is_encounter(imported):
            return None
        return import_encounter(
            self._table.campaign, imported.scene_fields | {"map": imported.map, "combatants": cast}
        )


def save_map(preparation: Preparation, drawn: Fields, imported: ParsedFile) -> None:
    picture = imported.picture
    key = Picture.objects.create(campaign=preparation.campaign, **vars(picture)).key if picture else ""
    prepared_map.replace_map(preparation, drawn, key)
    preparation.save()
