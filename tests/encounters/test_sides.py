"""Naming and choosing an encounter's sides."""

import pytest

from combat.live import journal
from combat.models import Preparation
from combat.services.cerberus.commands import SetHP
from tests.support.preparation import NewCampaign, page_text
from tests.support.sheets import Editor

pytestmark = pytest.mark.django_db


def sides(game):
    return {each.name: each.side for each in game.state.combatants.values()}


def test_newcomers_join_their_side_under_its_new_name():
    game = NewCampaign()
    game.add()
    game.rename_side("The party", "Heroes")
    game.rename_side("The foes", "The Watch")
    Editor(game.gm, "characters/new/").save({"name": "Wren"})
    game.add()
    game.press("start")
    watch = dict.fromkeys(("Guard", "Guard 2"), "The Watch")
    assert sides(game) == dict.fromkeys(("Séra", "Osseur", "Wren"), "Heroes") | watch


def test_a_side_is_chosen_and_cannot_take_anothers_name():
    game = NewCampaign()
    game.add(count=2)
    assert "Another side is called “the PARTY”" in page_text(game.rename_side("The foes", "the PARTY"))
    assert "That side is gone" in page_text(game.press("save", {"Guard 1": {"side": "heroes"}}))
    game.press("start", {"Guard 1": {"side": "the party"}})
    assert sides(game) == {"Séra": "party", "Osseur": "party", "Guard 1": "party", "Guard 2": "foes"}
    assert ">foes" not in game.gm.html.replace(" ", "").replace("\n", "")
    assert "The foes" in game.gm.text


def test_two_spellings_of_a_side_in_a_stored_encounter_are_one_side():
    game = NewCampaign()
    game.add()
    cast = game.prepared.cast
    cast[0]["side"], cast[1]["side"] = "Heroes", "heroes"
    Preparation.objects.update(cast=cast)
    game.press("start")
    assert not game["Séra"].opposes(game["Osseur"])


def test_the_chronicle_names_the_side_that_is_left():
    game = NewCampaign()
    game.add()
    game.press("start")
    table = game.table
    journal.submit(table, journal.Author.at(table, game.gm.seat), SetHP(game.ids["Guard"], 0))
    assert "One side is left standing: The party." in game.spectator.text
