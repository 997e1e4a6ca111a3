import pytest

from combat.live import journal
from combat.models import Preparation
from combat.services.cerberus.commands import SetHP
from tests.encounters.pages import Home, words
from tests.support.sheets import Editor

pytestmark = pytest.mark.django_db


def sides(home):
    return {each.name: each.side for each in home.state.combatants.values()}


def test_newcomers_join_their_side_under_its_new_name():
    home = Home()
    home.add()
    home.rename_side("The party", "Heroes")
    home.rename_side("The foes", "The Watch")
    Editor(home.gm, "characters/new/").save({"name": "Wren"})
    home.add()
    home.press("start")
    watch = dict.fromkeys(("Guard", "Guard 2"), "The Watch")
    assert sides(home) == dict.fromkeys(("Séra", "Osseur", "Wren"), "Heroes") | watch


def test_a_side_is_chosen_and_cannot_take_anothers_name():
    home = Home()
    home.add(count=2)
    assert "Another side is called “the PARTY”" in words(home.rename_side("The foes", "the PARTY"))
    assert "That side is gone" in words(home.press("save", {"Guard 1": {"side": "heroes"}}))
    home.press("start", {"Guard 1": {"side": "the party"}})
    assert sides(home) == {"Séra": "party", "Osseur": "party", "Guard 1": "party", "Guard 2": "foes"}
    assert ">foes" not in home.gm.html.replace(" ", "").replace("\n", "")
    assert "The foes" in home.gm.text


def test_two_spellings_of_a_side_in_a_stored_encounter_are_one_side():
    home = Home()
    home.add()
    cast = home.prepared.cast
    cast[0]["side"], cast[1]["side"] = "Heroes", "heroes"
    Preparation.objects.update(cast=cast)
    home.press("start")
    assert not home["Séra"].opposes(home["Osseur"])


def test_the_chronicle_names_the_side_that_is_left():
    home = Home()
    home.add()
    home.press("start")
    table = home.table
    journal.submit(table, journal.Author.at(table, home.gm.seat), SetHP(home.ids["Guard"], 0))
    assert "One side is left standing: The party." in home.spectator.text
