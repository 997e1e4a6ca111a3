"""From a prepared encounter to a scene, and back.

A PC whom a cast doesn't mention takes part. A member marked `absent` doesn't: that is a PC who is left out,
or the name of a removed NPC, which is kept so that its number isn't given again.
"""

import json
import re
from collections.abc import Iterator
from itertools import product
from typing import Any

import msgspec
from django.db import transaction

from accounts.models import Campaign, Seat
from combat.forms.casting import FOES, PARTY, Member, casting_of, check_names
from combat.forms.sheet_layout import Fields
from combat.live import broadcast, characters, gate
from combat.models import Character, Lore, Preparation
from combat.models.table import Table
from combat.services.errors import Malformed, Refused
from combat.services.ground.geometry import Square
from combat.services.ruleset import GM
from combat.services.rulesets import read_scene
from combat.services.scene import FORMAT, MOST_COMBATANTS, read_document

# How many squares from the middle of the map each side gathers.
_APART = 3


def members_of(preparation: Preparation) -> list[Member]:
    """Everyone, the absent too. It brings the unsaved cast up to date with the campaign's PCs."""
    pcs = {each.key: each for each in Character.objects.filter(campaign=preparation.campaign_id, npc=False)}
    kept = [each for each in preparation.cast if each.get("sheet") or each.get("character") in pcs]
    named = {each.get("character") for each in kept}
    # Of a roster too long for one fight, the GM picks who comes.
    start = {"side": PARTY, "at": None, "hidden": False, "absent": len(pcs) > MOST_COMBATANTS}
    new: list[Fields] = [{"character": key, **start} for key in pcs if key not in named]
    preparation.cast = new + kept
    return [Member(each, pcs.get(each.get("character", ""))) for each in preparation.cast]


def _nearest_first(middle: Square, width: int, height: int) -> Iterator[Square]:
    """A side spreads along its column sooner than towards the other."""
    squares = product(range(width), range(height))
    return iter(sorted(squares, key=lambda at: 3 * abs(at[0] - middle[0]) + abs(at[1] - middle[1])))


def squares_of(members: list[Member], terrain: Fields) -> list[Square]:
    """Each member's own square, or a free one near their side if that is missing, taken or off the map."""
    width, height = terrain["width"], terrain["height"]
    if len(members) > width * height:
        raise Refused(f"A map of {width} × {height} squares has no room for {len(members)} combatants.")
    placed: dict[Square, int] = {}
    middles: dict[str, Square] = {}
    for index, each in enumerate(members):
        if each.at and 0 <= each.at[0] < width and 0 <= each.at[1] < height:
            placed.setdefault(each.at, index)
            middles.setdefault(each.side, each.at)
    obstacles = {(column, row) for column, row in terrain.get("obstacles", ())}
    sides = list(dict.fromkeys([PARTY, *(each.side for each in members)]))
    nearby: dict[Square, Iterator[Square]] = {}
    for index in sorted(set(range(len(members))) - set(placed.values())):
        side = members[index].side
        across, down = ((-1, 0), (1, 0), (0, -1), (0, 1))[sides.index(side) % 4]
        middle = middles.get(side, (width // 2 + across * _APART, height // 2 + down * _APART))
        if middle not in nearby:
            nearby[middle] = _nearest_first(middle, width, height)
        clear = next((at for at in nearby[middle] if at not in placed and at not in obstacles), None)
        placed[clear or next(at for at in _nearest_first(middle, width, height) if at not in placed)] = index
    return sorted(placed, key=placed.__getitem__)


def scene_of(table: Table, preparation: Preparation) -> dict[str, Any]:
    """The scene that would start now. Raises `Refused` if the map is too small for its cast."""
    casting = casting_of(table.ruleset.name)
    members = [each for each in members_of(preparation) if each.present]
    combatants = []
    for each in members:
        pc = each.character
        carried = characters.carried(table, pc) if pc else each.entry.get("starting", {})
        fields = casting.entrant({**each.sheet, "name": each.name}, carried, each.side, npc=not pc)
        combatants.append({**fields, "hidden": True} if each.entry.get("hidden") and not pc else fields)
    scene = {"format": FORMAT, "ruleset": table.ruleset.name, "title": preparation.title}
    scene |= {"house_rules": preparation.house_rules, "combatants": combatants}
    if preparation.map:
        scene["map"] = preparation.map
        for fields, square in zip(combatants, squares_of(members, preparation.map), strict=True):
            fields["at"] = list(square)
    if casting.CONDITIONS:
        scene["conditions"] = [each.data for each in table.campaign.lore.filter(kind=Lore.Kind.CONDITION)]
    return scene


def end(table: Table, seat: Seat) -> None:
    gate.submit(table, gate.Author.at(table, seat), casting_of(table.ruleset.name).END)


def start(table: Table, seat: Seat, preparation: Preparation, replaces: str) -> None:
    """Needs a locked table. `replaces` is the key of the running fight that the GM was warned of."""
    if (fight := table.open_fight) and fight.encounter.key != replaces:
        raise Refused(f"“{fight.encounter.title}” is being played. Start again to replace it.")
    casting = casting_of(table.ruleset.name)
    members = [each for each in members_of(preparation) if each.present]
    check_names([each.name for each in members])
    peaceful = all(each.character for each in members) and len({each.side for each in members}) < 2
    if not members or (peaceful and not casting.BETWEEN_FIGHTS):
        raise Refused("There is nobody to fight. Add an NPC first." if members else "Add a character first.")
    scene = json.dumps(scene_of(table, preparation), ensure_ascii=False).encode()
    try:
        gate.begin(table, seat, scene, secret=not preparation.open_numbers)
    except Malformed as error:
        index = re.match(r"combatants\[(\d+)]", error.path)
        whose = f"{members[int(index[1])].name}'s sheet" if index else "The encounter"
        raise Refused(f"{whose} can't be played: {error}") from None
    if peaceful:
        end(table, seat)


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
            "hidden": bool(fields.get("hidden")),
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
