"""Saving what a file was read as. The caller holds the table's lock, so that it is all or nothing."""

from dataclasses import dataclass
from typing import Any

import msgspec

from accounts.models import Seat
from combat.bestiary import beasts_of
from combat.forms.casting import casting_of
from combat.importers.dialect import DIALECTS
from combat.importers.result import Fields, Imported
from combat.importers.sheets import written_out
from combat.live import characters, gate
from combat.models import Beast, Picture, Preparation
from combat.models.table import Table
from combat.scene_import import prepare_from
from combat.services.errors import Refused
from combat.services.scene import FORMAT

PC, BESTIARY, CAST, SKIP = "pc", "bestiary", "cast", "skip"
LABELS = {PC: "A PC", BESTIARY: "Into the bestiary", CAST: "In this encounter only", SKIP: "Skip"}
# Parts of a weapon, ability or cypher that a roster has no cell for.
_BEYOND_ROSTERS = ("inflicts", "text")


@dataclass(frozen=True)
class Offer:
    """One combatant of the preview."""

    name: str
    lines: list[str]
    options: list[str]
    usual: str
    warnings: list[str]


def is_encounter(imported: Imported) -> bool:
    """A scene that holds no more than a character's export isn't one."""
    alone = len(imported.combatants) == 1 and not imported.map and not imported.setting.get("title")
    return imported.kind == "scene" and not alone


def offers(table: Table, seat: Seat, imported: Imported) -> list[Offer]:
    dialect, found = DIALECTS[table.ruleset.name], []
    pcs = {each.name for each in table.characters if not each.npc}
    fighting = {each.name for each in table.cast if not each.npc}
    beasts = Beast.objects.filter(owner=seat.user_id, ruleset=table.ruleset.name)
    beast_names = set(beasts.values_list("name", flat=True))
    for sheet, npc in zip(written_out(imported), imported.npcs, strict=True):
        name, options, warnings = sheet["name"], [], []
        if dialect.cast_as(sheet, False):
            options.append(PC)
            keeps = " Their damage and spent points stay as they are." * (name in fighting)
            warnings += [f"As a PC, this updates the campaign's {name}.{keeps}"] * (name in pcs)
        if dialect.cast_as(sheet, True):
            options += [BESTIARY] + [CAST] * is_encounter(imported)
            warnings += [f"In the bestiary, this updates your {name}."] * (name in beast_names)
        found.append(
            Offer(name, dialect.summary(sheet), [*options, SKIP], options[-1] if npc else PC, warnings)
        )
    return found


def _over(old: Fields, new: Fields) -> Fields:
    """A roster changes only what it has cells for."""
    merged = old | new
    for column in old.keys() & new.keys():
        if isinstance(new[column], list) and all(isinstance(each, dict) for each in new[column]):
            kept = {
                each["name"]: {part: each[part] for part in _BEYOND_ROSTERS if part in each}
                for each in old[column]
            }
            merged[column] = [kept.get(each["name"], {}) | each for each in new[column]]
    return merged


def _sheet(table: Table, imported: Imported, fields: Fields, old: Fields | None) -> Fields:
    fields = _over(old, fields) if old and imported.kind == "roster" else fields
    # Read as a scene's combatant, since a bare sheet would take `side` and the like for mistakes.
    document = {"format": FORMAT, "ruleset": table.ruleset.name, "combatants": [fields]}
    role = table.ruleset.read_scene(document, []).roles[0]
    sheet: Fields = msgspec.json.decode(msgspec.json.encode(role.sheet))
    return sheet


def _save_pcs(table: Table, seat: Seat, imported: Imported, pcs: list[Fields]) -> None:
    known = {each.name: each for each in table.campaign.characters.filter(npc=False)}
    for fields in pcs:
        character = known.get(fields["name"])
        sheet = _sheet(table, imported, fields, character.sheet if character else None)
        spent = casting_of(table.ruleset.name).CARRIED
        carried = {name: fields[name] for name in spent if fields.get(name) is not None}
        if character is None:
            table.campaign.characters.create(name=sheet["name"], npc=False, sheet=sheet, carried=carried)
            continue
        character.carried = character.carried | carried if imported.kind == "roster" else carried
        if character.sheet == sheet:
            character.save(update_fields=["carried"])
        else:
            characters.save_sheet(table, gate.Author.at(table, seat), character, sheet)


def _save_beasts(table: Table, seat: Seat, imported: Imported, npcs: list[Fields]) -> None:
    known = {each.name: each for each in beasts_of(seat.user, table.ruleset.name)} if npcs else {}
    for fields in npcs:
        name = fields["name"]
        beast = known.get(name) or Beast(owner=seat.user, ruleset=table.ruleset.name, name=name)
        beast.sheet = _sheet(table, imported, fields, beast.sheet)
        beast.save()


def save_combatants(table: Table, seat: Seat, imported: Imported, choices: list[str]) -> Preparation | None:
    """`choices` has an offered option for each combatant. Gives the encounter, if the file is one."""
    dialect = DIALECTS[table.ruleset.name]
    chosen: list[tuple[Any, str]] = [
        (dialect.cast_as(fields, choice != PC), choice)
        for fields, choice in zip(imported.combatants, choices, strict=True)
        if choice != SKIP
    ]
    if not chosen:
        raise Refused("Everyone is skipped, so there is nothing to import.")
    _save_beasts(table, seat, imported, [fields for fields, choice in chosen if choice == BESTIARY])
    if is_encounter(imported):
        cast = [fields for fields, _ in chosen]
        return prepare_from(table.campaign, {**imported.setting, "map": imported.map, "combatants": cast})
    _save_pcs(table, seat, imported, [fields for fields, choice in chosen if choice == PC])
    return None


def save_map(table: Table, imported: Imported, title: str, into: Preparation | None) -> Preparation:
    preparation = into or Preparation(campaign=table.campaign, title=title)
    preparation.map = dict(imported.map or {})
    if imported.picture:
        preparation.map["picture"] = Picture.objects.create(
            campaign=table.campaign, **vars(imported.picture)
        ).key
    preparation.save()
    return preparation
