"""Making a prepared encounter from a scene file."""

import json
from typing import Any

import msgspec
from django.db import transaction

from accounts.models import Campaign
from combat.encounters.participants import FOES, PARTY, SECRETS
from combat.models import Preparation
from combat.models.table import Table
from combat.services.core.errors import Malformed
from combat.services.core.scene_file import read_document
from combat.services.rulesets import read_scene

from .formats.name_index import NameIndex


def as_stored(value: Any) -> Any:
    """As it will come back from the database."""
    return json.loads(msgspec.json.encode(value))


@transaction.atomic
def import_encounter(campaign: Campaign, scene_document: dict[str, Any]) -> Preparation:
    """Adds the PCs whom the campaign lacks, and changes none. Raises `Malformed`, and then saves nothing."""
    data = json.dumps(scene_document).encode()
    read, document = read_scene(data), read_document(data)
    table = Table.load(campaign.pk, lock=True)
    if read.ruleset is not table.ruleset:
        raise Malformed(f"that scene is for {read.ruleset.title}, not {table.ruleset.title}", "ruleset")
    checked = as_stored(read.scene)
    pcs = NameIndex((each.name, each) for each in table.characters if not each.npc)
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
        wanted = table.ruleset.starting_fields if role.npc else table.ruleset.carried_fields
        state = {name: fields[name] for name in wanted if name in given and name in fields}
        if role.npc:
            cast.append({**entry, "sheet": as_stored(role.sheet), "starting": state})
        else:
            pc = pcs.get(role.name) or campaign.characters.create(
                name=role.name, npc=False, sheet=as_stored(role.sheet), carried=state
            )
            cast.append({**entry, "character": pc.key})
    named = {each.get("character") for each in cast}
    others = (each for each in table.characters if not each.npc and each.key not in named)
    cast += [{"character": each.key, "absent": True} for each in others]
    return campaign.preparations.create(
        title=read.scene.title or "A fight", map=terrain, cast=cast, house_rules=checked["house_rules"]
    )
