"""Making a prepared encounter from a scene file."""

import json
from typing import Any

import msgspec
from django.db import transaction

from accounts.models import Campaign
from combat.forms.casting import FOES, PARTY, SECRETS, casting_of
from combat.forms.sheet_layout import Fields
from combat.live import broadcast, characters, gate
from combat.models import Character, Lore, Preparation
from combat.models.table import Table
from combat.services.errors import Malformed
from combat.services.ruleset import GM
from combat.services.rulesets import read_scene
from combat.services.scene import read_document


def _plain(value: Any) -> Any:
    """As it will come back from the database."""
    return json.loads(msgspec.json.encode(value))


def _enlist(table: Table, sheet: Fields, carried: Fields) -> Character:
    character = table.campaign.characters.filter(name=sheet["name"], npc=False).last()
    if character is None:
        return table.campaign.characters.create(name=sheet["name"], npc=False, sheet=sheet, carried=carried)
    character.carried = {**character.carried, **carried}
    if character.sheet == sheet:
        character.save(update_fields=["carried"])
    else:
        characters.save_sheet(table, gate.Author("The GM", GM), character, sheet)
        broadcast.announce(table.campaign.pk)
    return character


@transaction.atomic
def prepare_from(campaign: Campaign, scene_document: dict[str, Any]) -> Preparation:
    """PCs are made or updated by name. Raises `Malformed` or `Refused`, and then saves nothing."""
    data = json.dumps(scene_document).encode()
    read, document = read_scene(data), read_document(data)
    table, casting = Table.load(campaign.pk, lock=True), casting_of(campaign.ruleset)
    if read.ruleset is not table.ruleset:
        raise Malformed(f"that scene is for {read.ruleset.title}, not {table.ruleset.title}", "ruleset")
    checked = _plain(read.scene)
    terrain, cast = checked.get("map"), []
    if terrain and not campaign.pictures.filter(key=terrain.get("picture", "")).exists():
        terrain.pop("picture", None)
    for role, given, fields in zip(
        read.scene.roles, document["combatants"], checked["combatants"], strict=True
    ):
        entry = {
            "side": fields.get("side") or (FOES if role.npc else PARTY),
            "at": fields.get("at") if terrain else None,
            "hidden": False,
            **{name: fields[name] for name in SECRETS if fields.get(name)},
        }
        wanted = casting.STARTING if role.npc else casting.CARRIED
        state = {name: fields[name] for name in wanted if name in given and name in fields}
        if role.npc:
            cast.append({**entry, "sheet": _plain(role.sheet), "starting": state})
        else:
            cast.append({**entry, "character": _enlist(table, _plain(role.sheet), state).key})
    named = {each.get("character") for each in cast}
    others = (each for each in table.characters if not each.npc and each.key not in named)
    cast += [{"character": each.key, "absent": True} for each in others]
    for condition in checked.get("conditions", ()):
        campaign.lore.update_or_create(
            kind=Lore.Kind.CONDITION, name=condition["name"], defaults={"data": condition}
        )
    return campaign.preparations.create(
        title=read.scene.title or "A fight", map=terrain, cast=cast, house_rules=checked["house_rules"]
    )
