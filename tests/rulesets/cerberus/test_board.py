"""What the board offers, and what each seat is and isn't sent."""

import re

import pytest

from combat.screens.map_labels import initials
from tests.support.tables import Game, play_to_dodge_prompt, scene_file, text_of, warehouse


def test_tapping_a_foe_charges_and_warns(game):
    play_to_dodge_prompt(game)
    game.gm.answer("dodge", "dodge")
    board = text_of(game.osseur.tap("Osseur", 13, 4).html)
    assert "Move 25 of 30 ft to M4" in board
    assert "This path provokes an attack from Brant." in board
    assert "provokes" not in text_of(game.osseur.do("safe", who="Osseur").html)


def test_a_foe_too_far_to_charge_is_closed_with(game):
    receipt = game.osseur.tap("Osseur", 13, 2)
    assert receipt.notice == "Maelis is too far to attack this tick, so Osseur closes in."
    assert "Move 30 of 30 ft to H3" in text_of(receipt.html)


def test_a_far_square_is_walked_towards(game):
    assert game.osseur.tap("Osseur", 9, 2).notice == "J3 is 40 ft away. This is as far as 30 ft goes."


def test_typed_squares_make_a_winding_path(game):
    assert "Move 20 of 30 ft to D5" in text_of(game.osseur.do("typed", who="Osseur", squares="b5, d5").html)
    assert "isn't a square" in game.osseur.refusal("typed", who="Osseur", squares="north")


def test_the_picker_says_why_an_option_is_not_legal(game):
    assert "Maelis is 60 ft away, beyond 5 ft." in text_of(
        game.osseur.do("panel", who="Osseur", picking=1).html
    )
    for _ in range(3):
        game.sera.tap("Séra", 13, 2)
    assert (
        game.sera.refusal("tap", who="Séra", x=1350, y=250) == "Séra's board has 3 slots, and this takes 4."
    )


def test_a_due_release_is_filled_in_and_previewed(game):
    play_to_dodge_prompt(game)
    game.gm.answer("dodge", "dodge")
    assert "Aim Fireball" in game.gm.text
    assert "16 of 20" in game.spectator.text
    assert "Fireball would catch Maelis (your side) and Brant (your side)." in text_of(
        game.gm.tap("Maelis", 12, 2).html
    )


def test_a_draft_gone_stale_is_kept_and_flagged(game):
    game.sera.tap("Séra", 13, 2)
    game.gm.do("hp", who="Maelis", hp="0")
    assert "Shortbow → Maelis" in game.sera.text
    assert "Maelis is down." in game.sera.text


def test_resolving_plays_the_gms_own_drafts(game):
    game.gm.tap("Brant", 9, 2)
    game.gm.do("resolve")
    assert game["Brant"].at == (9, 2)


def test_an_illegal_aim_is_refused_and_aiming_goes_on(game):
    game.gm.do("add", who="Maelis", do="cast", spell="Wall of Stone", quickened=1)
    assert "55 ft long" in game.gm.refusal("typed", who="Maelis", squares="M1 to M12")
    assert "M1 to M6" in text_of(game.gm.do("typed", who="Maelis", squares="M1 to M6").html)


def test_every_token_has_a_label_of_its_own():
    names = ("Goblin Archer", "Goblin Assassin", "Gob", "Guard 12", "Goblin 12", "🐺", "🐺")
    assert initials(names) == ["GA", "Go", "Gb", "G12", "G1", "🐺", "🐺2"]


def test_only_the_gm_can_force(game):
    for seat_client in (game.osseur, game.gm):
        seat_client.do("force", who="Osseur", on=1)
    assert "beyond 5 ft" in game.osseur.refusal("add", who="Osseur", do="attack", target="Maelis")
    game.gm.do("add", who="Osseur", do="attack", target="Maelis")
    game.gm.do("declare", who="Osseur")
    game.gm.do("resolve")
    assert "Osseur attacks Maelis" in game.gm.text


def test_an_opponent_who_sealed_is_asked_to_confirm(game):
    game.gm.do("seal_all")
    game.osseur.do("declare", who="Osseur")
    game.sera.tap("Séra", 10, 2)
    game.sera.do("declare", who="Séra", open=1)
    assert "Confirm or change." in game.gm.text
    assert "Waiting for the GM" in game.osseur.text
    game.gm.do("seal_all")
    assert "Séra attacks Brant" in game.gm.text


def test_what_was_sealed_changes_nothing_that_others_are_sent(game):
    others = (game.osseur, game.spectator, game.gm)
    game.sera.do("declare", who="Séra")
    [each.html for each in (game.sera, *others)]
    holding = [re.sub(r"undo\?step=[\w-]+", "", each.html.partition("\n")[2]) for each in others]
    game.sera.do("change", who="Séra")
    game.sera.tap("Séra", 13, 2)
    game.sera.tap("Séra", 3, 12)
    game.sera.do("yields", who="Séra", on=1)
    game.sera.do("declare", who="Séra")
    assert [re.sub(r"undo\?step=[\w-]+", "", each.html.partition("\n")[2]) for each in others] == holding


def test_the_gm_sees_a_sealed_declaration_only_while_looking(game):
    game.sera.do("add", who="Séra", do="general", text="Cut the rope")
    game.sera.do("declare", who="Séra")
    assert "Cut the rope" not in game.gm.do("focus", who="Séra").html
    assert "Cut the rope" in game.gm.do("look", on=1).html
    assert "Only the GM" in game.osseur.refusal("look", on=1)
    game.gm.do("look")
    assert "Cut the rope" not in game.gm.do("change", who="Séra").html


def test_a_secret_npcs_numbers_reach_no_player(db, settings):
    settings.SCRIPTED_DICE = True
    game = warehouse(secret=True)
    play_to_dodge_prompt(game)
    game.gm.answer("dodge", "dodge")
    secrets = [
        "64/80",
        "16 of 20",
        "(DR)",
        "DR 4",
        "10 (Reflex)",
        "26 against 30",
        "Wall of Stone",
        "9/10",
        "= 13",
    ]
    assert [each for each in secrets if each not in game.gm.text] == []
    for seat_client in (game.sera, game.spectator):
        assert [each for each in secrets if each in seat_client.text] == []
        assert "The dodge fails. Maelis takes 9." in seat_client.text
    assert "may provoke Brant" in text_of(game.osseur.tap("Osseur", 13, 4).html)
    game.gm.do("secret", who="Maelis")
    # Her numbers are open from now on. The sums of earlier lines were secret when they were told.
    assert [each for each in secrets if each not in game.sera.text] == [
        "(DR)",
        "10 (Reflex)",
        "26 against 30",
        "= 13",
    ]


@pytest.mark.parametrize("name", ["<b>x</b>", "Šakal 🐺", "=1+1", '"><!--part:prompts-->', "a&b?c=d"])
def test_names_stay_text(db, name):
    scene = scene_file(script=[])
    scene["combatants"][0]["weapons"][0]["name"] = name
    scene["combatants"][2]["name"] = name
    game = Game(scene)
    game.gm.tap("Séra", 13, 2)
    assert f"{name} → {name}" in game.gm.text
    assert "<b>x" not in game.gm.do("declare", who="Séra", open=1).html


def test_a_player_is_told_that_the_wait_is_for_them(game):
    assert "Waiting for you, Séra and the GM" in game.osseur.text
    assert "Waiting for Séra, Osseur and the GM" in game.spectator.text


def test_a_pause_is_on_every_dock_and_the_gm_can_end_it_there(game):
    game.gm.do("pause", on=1)
    assert re.search("The game is paused ?Play on", game.gm.text)
    assert "The game is paused" in game.sera.text
    assert "Play on" not in game.sera.text
    game.gm.do("pause")
    assert "The game is paused" not in game.sera.text
