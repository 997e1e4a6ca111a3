"""A roll that the GM calls for at a Cerberus table, from someone who rolls real dice."""

import re

import pytest

from tests.support.tables import play_to_dodge_prompt, warehouse


@pytest.fixture
def game(db):
    game = warehouse()
    game.gm.do("real_dice", who="Séra", on=1)
    return game


def call(game, *names, **fields):
    ticked = ",".join(game.ids[name] for name in names)
    game.gm.do("call", ticked=ticked, what="a Save", dice="d20+1", against=12, **fields)


def tokens(game):
    return [each.token for each in game.table.current.awaiting if each.task == "dice"]


@pytest.mark.parametrize("mid_tick", [False, True])
def test_the_face_is_asked_for_and_the_rest_roll_at_once(game, mid_tick):
    if mid_tick:
        game.gm.do("real_dice", who="Séra")
        play_to_dodge_prompt(game)
        game.gm.do("real_dice", who="Séra", on=1)
    question = game.state.open and game.state.open.prompt
    call(game, "Séra", "Osseur")
    (token,) = tokens(game)
    assert "Séra rolls 1d20 for a Save" in game.sera.text
    assert "Your real die" in game.sera.text
    assert "Your real die" not in game.osseur.text
    assert "Osseur rolls" in game.osseur.text
    assert "Only the GM" in game.osseur.refusal("answer", token=token, choice=20)
    assert "A d20 shows 1 to 20" in game.sera.refusal("answer", token=token, choice=21)
    game.sera.do("answer", token=token, choice=11)
    assert "Séra rolls 12 for a Save, and succeeds." in game.osseur.text
    assert "answered already" in game.sera.refusal("answer", token=token, choice=3)
    assert (game.state.open and game.state.open.prompt) == question


def test_the_gm_can_answer_or_let_the_time_run_out(game):
    call(game, "Séra")
    call(game, "Séra")
    first, second = tokens(game)
    assert "This is for Player of Sé to answer" in game.gm.do("awaited", token=first).html
    game.gm.do("answer", token=first, choice=1)
    game.gm.do("awaited", token=second, run_out=1)
    assert tokens(game) == []
    assert game.gm.text.count("for a Save, and") >= 2


def test_the_typed_face_can_be_changed(game):
    call(game, "Séra")
    game.sera.do("answer", token=tokens(game)[0], choice=11)
    game.gm.change("Séra rolls 12", "Séra's d20 for called", 2)
    assert "Séra rolls 3 for a Save, and fails." in game.sera.text


def test_a_secret_roll_and_a_hidden_foes_ask_nobody(game):
    call(game, "Séra", secret=1)
    game.gm.do("real_dice", who="Brant", on=1)
    game.gm.do("hide", who="Brant", on=1)
    call(game, "Brant")
    assert tokens(game) == []
    assert "a Save" not in game.sera.text
    assert "Brant rolls" in game.gm.text


def test_someone_who_has_left_is_no_longer_awaited(game):
    call(game, "Séra")
    game.gm.do("dismiss", who="Séra")
    assert tokens(game) == []


def test_a_phone_shows_the_result_beside_the_map(game):
    call(game, "Osseur")
    latest = re.search(r'<a id="latest".*?</a>', game.osseur.html, re.DOTALL).group()
    assert "Osseur rolls" in latest


def test_only_a_single_die_is_typed_on_a_number_pad(game):
    call(game, "Séra")
    assert 'name="choice" inputmode="numeric"' in game.sera.html
    game.sera.do("answer", token=tokens(game)[0], choice=11)
    game.gm.do("call", ticked=game.ids["Séra"], what="a fall", dice="2d6")
    assert "Your real dice" in game.sera.text
    assert 'name="choice" inputmode' not in game.sera.html
