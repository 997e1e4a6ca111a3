"""Odds as each seat is shown them."""

import re

import pytest
from icepool import d

from combat.services.cerberus import odds
from tests.support.tables import Game, ford, play_to_dodge_prompt, scene_file, text_of, warehouse

pytestmark = pytest.mark.django_db

SECRETS = {"dexterity": 1, "dr": 9, "hp": 12, "strength": 9, "reserves": {"attacks": 3}}


def prompts(seat_client):
    """Without the keys that differ from game to game."""
    html = seat_client.html
    for name, key in seat_client.game.ids.items():
        html = html.replace(key, name)
    html = re.sub(r'(question-|data-prompt="|name="token" value=")[\w-]+', r"\1", html)
    return re.findall(r'<form[^>]* id="(?:draft|picker|question)-.*?</form>', html, re.S)


def test_seras_first_arrow_beats_the_dodge_309_times_in_400():
    game = warehouse()
    play_to_dodge_prompt(game)
    found = odds.opposed_roll(game.state, game["Séra"], game["Maelis"], cover=True)
    assert (found.beats, found.ties) == (309, 13)
    assert "Dodge 2 dodges left hit 77% 6–26 damage loses Fireball 3%" in game.gm.text
    assert "Take it costs nothing hit 80% 6–26 damage loses Fireball 2%" in game.gm.text


def test_the_board_and_the_picker_show_odds_and_what_they_assume():
    game = warehouse()
    game.sera.tap("Séra", 13, 2)
    assert "→ Maelis 66% for 6–26" in game.sera.text
    assert "Maelis can't fall to this. Speaking first: hits 84%." in game.sera.text
    assert "If you act first, and Maelis stays put and dodges while able." in game.sera.text
    game.sera.tap("Séra", 13, 2)
    game.sera.do("panel", who="Séra", picking=1)
    assert re.search(r"Maelis \d+ ft 100% for 6–26", game.sera.text)


def twin(secret, who="", **changes):
    scene = scene_file(script=[])
    for each in scene["combatants"]:
        each.update(changes if each["name"] == who else {})
    game = Game(scene, secret)
    game.sera = game.player("Séra")
    return game


def all_that_sera_decides(game):
    game.sera.tap("Séra", 10, 2)
    shown = prompts(game.sera)
    game.sera.do("panel", who="Séra", picking=1)
    shown += prompts(game.sera)
    game.gm.do("force", who="Brant", on=1)
    game.gm.do("add", who="Brant", do="attack", target="Séra")
    game.gm.do("declare", who="Brant")
    game.gm.do("resolve")
    shown += prompts(game.sera)
    assert len(shown) == 3
    return shown


@pytest.mark.parametrize("secret", [True, False])
def test_a_foes_numbers_change_the_odds_only_if_they_are_open(secret):
    one, other = (all_that_sera_decides(twin(secret, "Brant", **each)) for each in ({}, SECRETS))
    assert [a == b for a, b in zip(one, other, strict=True)] == [secret] * 3
    assert ("10–30 before DR" in one[0]) == secret
    assert all(("until the GM opens the numbers of Brant" in each) == secret for each in one[::2])


def test_a_sealed_declaration_changes_no_odds_even_for_the_gm():
    game = twin(False, "Brant", at=[2, 2])
    game.osseur = game.player("Osseur")
    game.gm.do("add", who="Brant", do="attack", target="Osseur")
    game.gm.do("add", who="Brant", do="attack", target="Osseur")
    game.gm.do("focus", who="Brant")
    before = prompts(game.gm)
    assert "dodges, then parries" in before[0]
    for _ in range(2):
        game.osseur.do("add", who="Osseur", do="general", text="Shout")
    game.osseur.do("declare", who="Osseur")
    assert prompts(game.gm) == before


def test_an_area_gives_no_hidden_combatant_away():
    shown = []
    for at in ([10, 2], [19, 13]):
        scene = scene_file(script=[])
        sera, _, maelis, brant = scene["combatants"]
        sera.update({key: maelis[key] for key in ("feats", "caster_level", "spell_slots", "spells")})
        brant.update(at=at, hp=5)
        game = Game(scene)
        player = game.player("Séra")
        game.gm.do("hide", who="Brant", on=1)
        player.do("add", who="Séra", do="cast", spell="Fireball", quickened=1)
        player.tap("Séra", 12, 2)
        shown += prompts(player)
    assert shown[0] == shown[1]
    assert "Maelis falls <1%" in text_of(shown[0])


def test_each_level_of_effort_shows_its_chance_and_cost():
    game = ford(secret=True)
    game.ysolde.do("attack", who="Ysolde", target="Reaver")
    game.gm.do("rule", card=game.card, stat="might")
    chances = [d(20).probability(">=", target) * 100 for target in (12, 9, 6)]
    assert "0 {}% 0 pts 1 {}% 2 pts 2 {}% 4 pts".format(*chances) in game.ysolde.text
    game.ysolde.do("weigh", card=game.card, damage_effort=1)
    assert "0 45% 2 pts 1 60% 4 pts 2 can't 6 pts" in game.ysolde.text


def test_a_natural_1_keeps_a_check_from_being_certain():
    game = ford()
    game.ysolde.do("attack", who="Ysolde", target="Raider 1")
    game.gm.do("rule", card=game.card, stat="might")
    game.ysolde.do("weigh", card=game.card, bonus=2)
    assert "0 85% 0 pts 1 95% 2 pts 2 100% 4 pts" in game.ysolde.text


def test_a_house_rule_turns_odds_off():
    game = Game(scene_file(house_rules={"odds": "off"}))
    game.sera, game.osseur = game.player("Séra"), game.player("Osseur")
    game.sera.tap("Séra", 13, 2)
    assert "%" not in text_of(prompts(game.sera)[0])
    game.sera.do("remove", who="Séra", action=0)
    play_to_dodge_prompt(game)
    assert "Dodge 2 dodges left Take it hits 4 in 5" in game.gm.text
    game = ford(house_rules={"odds": "off"})
    game.ysolde.do("attack", who="Ysolde", target="Reaver")
    game.gm.do("rule", card=game.card, stat="might")
    assert "Effort to ease 0 1 2 Effort for damage" in game.ysolde.text
    assert "45%" not in game.ysolde.text
