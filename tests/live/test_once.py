"""What someone did once happens once, and to the thing that they saw."""

from random import Random

import pytest

from combat.models import Notes, Writing
from tests.support.tables import SeatClient, ford, scene_file

from .buttons import offered


def buttons(seat_client, name):
    """As the seat's page offers them now."""
    return offered(seat_client.game.table, seat_client.seat, Random(0))[name]


def press(seat_client, fields, **more):
    return seat_client.send("", **fields | more)


def seal_button(seat_client):
    return next(each for each in buttons(seat_client, "declare") if each["op"] == "declare")


def two_shots(game):
    game.sera.tap("Séra", 13, 2)
    game.sera.tap("Séra", 10, 2)


def maelis_speaks(game):
    game.gm.do("add", who="Maelis", do="cast", spell="Fireball")
    game.gm.do("declare", who="Maelis", open=1)


@pytest.mark.parametrize("text", ["Steel rings.", "/roll d20"])
def test_a_post_that_is_resent_after_many_later_orders_happens_once(game, text):
    game.sera.do("post", id="the-first", text=text)
    for number in range(60):
        game.sera.do("yields", who="Séra", on=number % 2)
    game.sera.do("post", id="the-first", text=text)
    assert Writing.objects.count() == 1


def test_a_repeat_gets_its_first_result_in_the_next_fight_too(game):
    fight = game.table.current.encounter.key
    first = game.sera.do("declare", id="the-first", who="Séra", open=1).notice
    game.play(scene_file())
    assert game.sera.do("declare", id="the-first", who="Séra", open=1, fight=fight).notice == first != ""
    assert game.state.declarations == {}


def test_a_late_copy_of_a_refused_order_is_refused_too(game):
    game.gm.do("pause", on=1)
    game.sera.refusal("declare", id="the-first", who="Séra")
    game.gm.do("pause")
    assert game.sera.refusal("declare", id="the-first", who="Séra") == "The GM has paused the game."


def test_a_double_click_on_a_slot_takes_one_action_off(game):
    two_shots(game)
    first, _ = buttons(game.sera, "remove")
    assert press(game.sera, first).ok
    assert press(game.sera, first).notice == "That action is off the board already."
    assert "Shortbow → Brant" in game.sera.text


def test_taking_both_actions_off_and_sealing_unanswered_is_a_hold(game):
    two_shots(game)
    (first, second), seal = buttons(game.sera, "remove"), seal_button(game.sera)
    press(game.sera, first, id="order-one")
    press(game.sera, second, id="order-two", after="order-one")
    assert press(game.sera, seal, after="order-one,order-two").ok
    assert game.state.declarations[game.ids["Séra"]].holds


def test_a_press_that_said_hold_holds_whatever_was_on_its_way(game):
    [tap], button = buttons(game.sera, "tap"), seal_button(game.sera)
    assert press(game.sera, tap, id="order-one", x="1350", y="250").ok
    assert press(game.sera, button, hold="1", after="order-one").ok
    assert game.state.declarations[game.ids["Séra"]].holds


def test_nothing_is_sealed_if_a_change_to_the_board_before_it_was_refused(game):
    seal = seal_button(game.sera)
    game.sera.refusal("tap", id="order-one", who="Séra", x=-100, y=-100)
    assert "Nothing is sealed" in press(game.sera, seal, after="order-one").notice
    assert game.state.declarations == {}


def test_a_board_that_was_changed_on_another_screen_is_not_sealed_unseen(game):
    seal = seal_button(game.sera)
    two_shots(game)
    assert "changed on another screen" in press(game.sera, seal).notice
    assert press(game.sera, seal_button(game.sera)).ok


def test_a_tap_on_a_foe_who_has_moved_since_is_no_move_to_their_square(game):
    [tap] = buttons(game.sera, "tap")
    game.gm.do("place", who="Brant", squares="A1")
    assert "Someone has moved" in press(game.sera, tap, x="1050", y="250").notice


def test_whoever_sealed_before_seeing_the_first_speaker_gets_to_confirm(game):
    unheard = seal_button(game.sera)
    maelis_speaks(game)
    assert press(game.sera, unheard).ok
    assert press(game.osseur, seal_button(game.osseur)).ok
    assert game.state.unconfirmed == (game.ids["Séra"],)
    assert "Confirm or change." in game.sera.text
    assert press(game.sera, seal_button(game.sera)).ok
    assert game.state.unconfirmed == ()


def test_resolve_is_refused_if_someone_whom_the_gm_saw_sealed_would_hold(game):
    two_shots(game)
    game.sera.do("declare", who="Séra")
    [resolve] = buttons(game.gm, "resolve")
    game.sera.do("change", who="Séra")
    assert press(game.gm, resolve).notice.startswith("Séra took a declaration back")
    assert press(game.gm, *buttons(game.gm, "resolve")).ok


@pytest.mark.parametrize("name", ["order", "roller", "speaker"])
def test_a_ruling_on_one_tick_never_lands_on_the_next(game, name):
    game.gm.do("dashboard", on=1, who="Brant")
    ruling = buttons(game.gm, name)[0]
    game.gm.do("resolve")
    assert press(game.gm, ruling).notice == "Too late: that tick has been resolved."


def test_altering_a_spell_that_is_over_does_not_start_it_again(game):
    game.gm.do("casting", who="Maelis", spell="Fireball")
    [spell] = game["Maelis"].casting
    game.gm.do("casting", who="Maelis", key=spell.key, end=1)
    assert "over already" in game.gm.refusal("casting", who="Maelis", key=spell.key, spell="Fireball")


def test_after_change_the_board_says_that_nothing_is_sealed(game):
    warning = "Not sealed yet. If the tick resolves now, Séra holds."
    two_shots(game)
    game.sera.do("declare", who="Séra")
    assert warning not in game.sera.text
    game.sera.do("change", who="Séra")
    assert warning in game.sera.text
    game.sera.do("panel", who="Séra", picking=1)
    assert warning in game.sera.text


def test_an_edit_after_someone_spoke_first_says_that_the_sealed_board_counts(game):
    game.sera.tap("Séra", 13, 2)
    game.sera.do("declare", who="Séra")
    maelis_speaks(game)
    game.sera.tap("Séra", 10, 2)
    assert "Until you seal this, what you sealed counts: Shortbow → Maelis." in game.sera.text


def test_a_double_tap_on_reroll_costs_one_xp(db):
    game = ford()
    game.gm.do("number", who="Ysolde", number="xp", value=3)
    game.ysolde.do("attack", who="Ysolde", target="Reaver")
    game.gm.do("rule", card=game.card, stat="might")
    game.ysolde.do("roll", card=game.card)
    reroll = buttons(game.ysolde, "reroll")[0]
    assert press(game.ysolde, reroll, id="order-one").ok
    assert press(game.ysolde, reroll, after="order-one").ok
    assert not press(game.ysolde, reroll).ok
    assert game["Ysolde"].xp == 2


def test_two_gms_who_edit_the_notes_at_once_lose_nothing(game):
    other = SeatClient(game, "Cora", "gm")
    game.gm.do("notes", id="the-first", text="Brant lies.")
    game.gm.do("notes", version="the-first", text="Brant lies.\nThe key is in the crate.")
    receipt = other.do("notes", version="the-first", text="Brant lies.\nMaelis flees at 20 HP.")
    assert "changed while you wrote" in receipt.notice
    assert Notes.objects.get().text.splitlines() == [
        "Brant lies.",
        "The key is in the crate.",
        "",
        "--- Written at the same time by Cora ---",
        "Maelis flees at 20 HP.",
    ]


def test_a_gms_own_unanswered_save_of_the_notes_is_no_conflict(game):
    game.gm.do("notes", id="the-first", text="Brant lies.")
    assert game.gm.do("notes", after="the-first", text="Brant is honest.").notice == ""
    assert Notes.objects.get().text == "Brant is honest."


def test_a_stale_edit_of_the_notes_keeps_a_line_that_stands_elsewhere_too(game):
    game.gm.do("notes", text="Goblin A\nHP 10\nTrap at door")
    game.gm.do("notes", version="stale", text="Goblin A\nHP 10\nGoblin B\nHP 10")
    assert Notes.objects.get().text.endswith("---\nGoblin B\nHP 10")
    assert "nothing is deleted" in game.gm.do("notes", version="stale", text="Goblin A").notice
    assert "Trap at door" in Notes.objects.get().text
