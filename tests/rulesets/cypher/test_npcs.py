"""The GM has bots play the NPCs, in one tap."""

import pytest

from tests.support.tables import ford

pytestmark = pytest.mark.django_db

BUTTON = "Bots play all NPCs"


def attackers(game):
    return [game.state.npcs[card.npcs[0]].name for card in game.state.cards.values()]


def test_one_tap_has_each_npc_attack_and_one_undo_takes_it_back():
    game = ford()
    assert BUTTON in game.gm.text
    game.gm.do("npcs_attack", round=1)
    assert attackers(game) == ["Raider 1", "Raider 2", "Reaver"]
    assert BUTTON not in game.gm.text
    assert game.gm.refusal("npcs_attack", round=1) == "Every NPC in sight has acted this round."
    # Ysolde's Armor stops all that a raider deals.
    first = next(iter(game.state.cards.values()))
    assert first.who == game.ids["Tam"]
    game.tam.do("roll", card=first.id)
    game.gm.undo()
    game.gm.undo()
    assert not game.state.cards


def test_the_hidden_and_those_who_have_acted_are_left_alone():
    game = ford()
    game.gm.do("hide", who="Reaver", on=1)
    game.gm.do("npcs_act", round=1, npc="Raider 1")
    game.gm.do("npcs_attack", round=1)
    assert attackers(game) == ["Raider 2"]
    assert "Reaver" not in game.tam.text


def test_it_is_the_gms_alone_and_only_for_this_round():
    game = ford()
    assert BUTTON not in game.tam.text
    assert "GM" in game.tam.refusal("npcs_attack", round=1)
    game.gm.do("next_round", round=1)
    assert game.gm.refusal("npcs_attack", round=1) == "That round is over."


def test_one_of_its_cards_can_be_struck_out_alone():
    game = ford()
    game.gm.do("npcs_attack", round=1)
    changes = game.gm.open_line("Raider 2")
    game.gm.change("Raider 2", next(label for label in changes if label.startswith("the card")))
    assert attackers(game) == ["Raider 1", "Reaver"]


def test_each_of_the_gms_panels_opens(db):
    gm = ford().gm
    assert 'name="initiative" checked' in gm.do("panel", panel="scene").html
    for panel, words in (("call", "Call for it"), ("hazard", "Have them defend"), ("intrude", "On Tam")):
        assert words in gm.do("panel", panel=panel).html
