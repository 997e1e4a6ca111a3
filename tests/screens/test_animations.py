"""What pages are given to act out, which is never more than the chronicle's words."""

import json
import re

from tests.support.tables import ford, play_to_dodge_prompt, warehouse


def animations(seat_client):
    return [
        beat
        for found in re.findall(r"data-animations='([^']*)'", seat_client.html)
        for beat in json.loads(found)
    ]


def of_kind(seat_client, kind):
    return [beat for beat in animations(seat_client) if beat["kind"] == kind]


def test_a_secret_npcs_die_is_shown_to_the_gm_alone(db, settings):
    settings.SCRIPTED_DICE = True
    game = warehouse(secret=True)
    play_to_dodge_prompt(game)
    game.gm.answer("dodge")
    sera, maelis = game.ids["Séra"], game.ids["Maelis"]
    assert of_kind(game.gm, "roll")[-1]["faces"] == [[sera, 11], [maelis, 14]]
    for seat_client in (game.sera, game.spectator):
        assert [beat["faces"] for beat in of_kind(seat_client, "roll")] == [[[sera, 11]]]


def test_a_spell_breaks_before_its_caster_falls(game):
    play_to_dodge_prompt(game)
    game.gm.answer("dodge", "dodge")
    told = len(animations(game.sera))
    game.gm.do("deal", ticked="Maelis", amount="27")
    game.gm.do("deal", ticked="Maelis", amount="99")
    assert [(beat["kind"], beat.get("word")) for beat in animations(game.sera)[told:]] == [
        ("hurt", None),
        ("break", "Fireball"),
        ("hurt", None),
        ("fall", None),
    ]


def test_the_hidden_and_secret_rolls_have_no_animations_for_players(db):
    for game, npc, pc, roll in (
        (warehouse(), "Brant", "Séra", "call"),
        (ford(), "Reaver", "Tam", "secret_roll"),
    ):
        game.gm.do("reinforce", model=npc, hidden=1, squares="D3")
        game.gm.do("deal", ticked=f"{npc} 2", amount="9", pool="might")
        game.gm.do(roll, ticked=pc, what="noticing", secret=1)
        assert [beat["who"] for beat in of_kind(game.gm, "hurt")] == [game.ids[f"{npc} 2"]]
        assert animations(game.spectator) == []
