"""Authored effects, doors and play with no map, through the real routes."""

import pytest

from combat.live import characters, journal
from combat.models import RulebookEntry
from tests.support.tables import Game, SeatClient, ford, scene_file, text_of

POISON = {"name": "Poison", "harms": "3", "ticks": 2}
RAGE = {"name": "Rage", "mode": "switchable", "damage": 5, "dr": 1, "cost": {"general": 2}}
HASTE = {"name": "Haste", "speed": 30, "attacks": 3, "ticks": 2}
HOLD = {"name": "Held", "forbids_acting": True, "forbids_moving": True, "ticks": 1}


def granting(effect):
    return {"name": f"Bestow {effect['name']}", "effect": "condition", "range": 200, "grants": effect}


def start(mapped=True, **changes):
    """The warehouse, where every weapon's die shows 1 and never makes a critical."""
    scene = scene_file(script=[])
    for each in scene["combatants"]:
        each |= changes.get(each["name"], {})
        each["weapons"] = [{**weapon, "dice": "1", "critical": 1} for weapon in each.get("weapons", [])]
    scene["map"] = {**scene["map"], **changes.get("map", {})} if mapped else None
    return Game(scene)


def quicken(game, spell, target):
    game.gm.do("add", who="Maelis", do="cast", spell=spell, quickened=1)
    game.gm.do("target", who="Maelis", action=0, target=target)


def test_a_poisoned_arrow_harms_for_its_ticks(db):
    bow = {"name": "Bow", "kind": "ranged", "range": 120, "inflicts": POISON}
    game = start(Séra={"weapons": [bow]})
    game.gm.tap("Séra", 13, 2)
    game.gm.do("resolve")
    game.gm.answer("take")
    seen = [game["Maelis"].hp]
    for _ in range(3):
        game.gm.do("resolve")
        seen.append(game["Maelis"].hp)
    assert seen == [74, 71, 68, 68]
    assert "Maelis takes 3 from Poison." in game.spectator.text


def test_rage_costs_its_tokens_once_and_shows_in_the_working(db):
    game = start(Osseur={"traits": [RAGE], "at": [12, 2]})
    assert "Use Rage" in text_of(game.gm.do("panel", who="Osseur", picking=1).html)
    game.gm.do("add", who="Osseur", do="use", trait="Rage")
    game.gm.tap("Osseur", 13, 2)
    game.gm.do("resolve")
    game.gm.answer("take")
    assert (game["Maelis"].hp, game["Osseur"].left.general) == (59, 1)
    assert "+ 5 (Rage) = 25" in game.spectator.text
    game.gm.do("add", who="Osseur", do="use", trait="Rage")
    game.gm.do("resolve")
    assert (game["Osseur"].conditions, game["Osseur"].left.general) == ((), 1)


def test_haste_widens_the_board_and_a_permanent_feat_always_counts(db):
    game = start(Maelis={"spells": [granting(HASTE)]}, Brant={"traits": [{"name": "Nimble", "reflex": 2}]})
    quicken(game, "Bestow Haste", "Brant")
    game.gm.do("resolve")
    brant = game["Brant"]
    assert (brant.speed, brant.left.attacks, brant.board_width) == (60, 9, 3)
    assert "Reflex +11" in game.gm.text


def test_a_sheet_can_give_its_own_board_width_and_spell_limit(db):
    game = start(Séra={"board": 1}, Maelis={"breaks_over": 5})
    game.gm.tap("Séra", 13, 2)
    assert "board has 1 slot" in game.gm.refusal("tap", who="Séra", x=1350, y=250)
    game.gm.do("add", who="Maelis", do="cast", spell="Fireball")
    game.gm.do("resolve")
    game.gm.answer("take")
    assert "breaks: 6 damage is more than 5" in game.gm.text


def test_a_holding_spell_is_a_stake_and_stops_its_target(db):
    game = start(Maelis={"spells": [granting(HOLD)], "reflex": 99})
    quicken(game, "Bestow Held", "Osseur")
    game.gm.tap("Osseur", 3, 2)
    game.gm.do("resolve")
    assert "Maelis means to hinder Osseur" in game.spectator.text
    assert game["Osseur"].at == (1, 2)
    assert "can't act: Held" in game.gm.refusal("add", who="Osseur", do="general", text="Struggle")


def test_the_gm_hands_out_a_condition_from_the_rulebook(db):
    game = start()
    RulebookEntry.objects.create(campaign=game.campaign, kind="condition", name="Poison", data=POISON)
    assert "Add “Poison”" in text_of(game.gm.do("dashboard", on=1, who="Brant").html)
    game.gm.do("known_condition", who="Brant", name="Poison")
    for _ in range(3):
        game.gm.do("resolve")
    assert game["Brant"].hp == 114


def test_a_door_is_a_wall_until_it_is_opened(db):
    game = start(map={"walls": [[[2, 0], [2, 2]], [[2, 3], [2, 14]]], "doors": [{"line": [[2, 2], [2, 3]]}]})
    assert "no way through" in game.gm.refusal("tap", who="Osseur", x=450, y=250)
    assert "out of reach" in game.gm.refusal("add", who="Séra", do="door", door=0)
    game.gm.do("add", who="Osseur", do="door", door=0)
    game.gm.do("resolve")
    game.gm.tap("Osseur", 4, 2)
    game.gm.do("door", door=0)
    assert "A wall blocks the step" in game.gm.text


def test_with_no_map_range_is_on_trust_and_cover_is_set_by_hand(db):
    game = start(mapped=False)
    osseur = game.player("Osseur")
    assert 'id="map"' not in osseur.html
    assert "Attack Maelis" in osseur.text
    game.gm.do("cover", who="Maelis", cover="total")
    assert "total cover" in osseur.refusal("add", who="Osseur", do="attack", target="Maelis")
    osseur.do("add", who="Osseur", do="attack", target="Brant")
    osseur.do("declare", who="Osseur")
    game.gm.do("resolve")
    assert game.state.open.prompt.options == ("dodge", "parry", "take")


def test_with_no_map_the_caster_ticks_an_area_and_the_gm_offers_an_opportunity(db):
    blast = {"name": "Blast", "effect": "area", "dice": "12", "radius": 20, "range": 60}
    game = start(mapped=False, Maelis={"spells": [blast]})
    game.gm.do("add", who="Maelis", do="cast", spell="Blast", quickened=1)
    assert "Tick everyone who is in it." in game.gm.text
    game.gm.do("catch", who="Maelis", action=0, caught="Séra")
    assert "Opportunity on Osseur" in game.gm.text
    game.gm.do("provoke", who="Brant", mover="Osseur")
    game.gm.do("resolve")
    game.gm.answer("strike", "take")
    assert [game[name].hp for name in ("Séra", "Osseur", "Maelis", "Brant")] == [150, 195, 80, 120]
    assert game["Brant"].left.attacks == 5


@pytest.mark.parametrize("ended", [False, True])
def test_a_saved_sheet_keeps_the_damage_and_a_rest_heals_it(db, ended):
    game = start()
    game.gm.do("hp", who="Séra", hp="-50")
    if ended:
        game.gm.do("end")
    table = game.table
    sera, author = table.characters[0], journal.Author.at(table, game.gm.seat)
    characters.save_sheet(table, author, sera, {**sera.sheet, "name": "Séraphine", "hp": 170})
    assert game["Séraphine"].hp == 120
    characters.rest(table, author, sera)
    assert characters.carried(table, sera)["current_hp"] == 170


def test_a_pc_who_left_keeps_what_they_had_and_can_rest(db):
    game = ford()
    game.gm.do("number", who="Tam", number="might", value="3")
    game.gm.do("dismiss", who="Tam")
    game.gm.do("reinforce", model="Tam")
    assert (game["Tam"].pools.might, game["Tam"].xp) == (3, 1)
    game.gm.do("dismiss", who="Tam")
    table = game.table
    characters.rest(table, journal.Author.at(table, game.gm.seat), table.characters[1])
    assert characters.carried(table, table.characters[1])["current"]["might"] == 8


def test_a_character_made_during_a_fight_is_told_so_and_brought_in_with_a_tap(db):
    game = ford()
    late = SeatClient(game, "Ana", "player")
    sheet = {"kind": "pc", "name": "Kit", "pools": {"might": 9, "speed": 9, "intellect": 9}}
    game.campaign.characters.create(name="Kit", npc=False, sheet=sheet, seat=late.seat)
    assert "Kit isn't in this fight." in late.text
    assert "Bring in Kit" in game.gm.text
    game.gm.do("reinforce", model="Kit")
    late.do("pass", who="Kit", round=1)


def test_a_cypher_card_starts_from_the_skill_on_the_sheet(db):
    combatants = scene_file("ford")["combatants"]
    combatants[1]["skills"] = [{"name": "Speed Defense", "rating": "specialized"}]
    game = ford(combatants=combatants)
    game.gm.do("assail", who="Reaver", target="Tam", stat="speed")
    assert "Difficulty 2, target 6" in game.tam.text
