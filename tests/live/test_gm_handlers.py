"""Change, undo, redo and adjust, through the real routes."""

import re

import pytest

from combat.live.gm_handlers import numbered
from tests.support.tables import Game, ford, play_to_dodge_prompt, scene_file, text_of

SECOND_ARROW = "Dodged, 30 against 22"


@pytest.fixture
def dodged(game):
    play_to_dodge_prompt(game)
    game.gm.answer("dodge", "dodge")
    return game


def test_changing_the_second_dodge_breaks_the_fireball(dodged):
    game, entries = dodged, dodged.table.current.encounter.entries.count()
    offered = game.gm.open_line(SECOND_ARROW)
    preview = text_of(game.gm.do("revise", **offered["Maelis's d20 for duel"], value=8).html)
    for words in ("Maelis takes 6–11", "Maelis, HP: 64 → 53–58", "casting: Fireball → nothing", "1 new die"):
        assert words in preview
    assert (game["Maelis"].hp, game.table.current.encounter.entries.count()) == (64, entries)
    game.gm.do("make_change", head=game.table.current.head.key, reason="The die was cocked")
    assert (game["Maelis"].casting, game["Maelis"].left.dodges, game.state.tick) == ((), 0, 2)
    for words in ("Maelis takes 9", "20 against 22", "Maelis takes 7", "from 18 to 8", "The die was cocked"):
        assert words in game.sera.text
    assert SECOND_ARROW not in game.sera.text
    entry = game.table.current.head
    assert (entry.author, entry.reason) == ("Gil", "The die was cocked")


def test_a_change_is_one_step_to_undo_and_redo(dodged):
    before = dodged.state
    dodged.gm.change(SECOND_ARROW, "whether it hits", 1)
    after = dodged.state
    dodged.gm.undo()
    assert dodged.state == before != after
    dodged.gm.redo()
    assert dodged.state == after


def test_a_second_change_keeps_the_first(dodged):
    dodged.gm.change("Maelis takes 9", "the damage to Maelis", 30, private=1)
    dodged.gm.change("Maelis takes 30", "whether Fireball holds", 1, private=1)
    assert (dodged["Maelis"].hp, dodged["Maelis"].casting[0].damage) == (43, 7)
    assert "The GM" not in dodged.sera.text.replace("the GM", "")
    assert "from 9 to 30" in dodged.gm.text


def test_a_changed_answer_asks_what_is_newly_open(dodged):
    dodged.gm.change("The dodge fails", "Maelis's answer", "take")
    assert dodged["Maelis"].left.dodges == 1
    assert SECOND_ARROW in dodged.gm.text
    assert "Séra attacks Maelis" in dodged.gm.text


def test_a_later_declaration_that_no_longer_fits_returns_as_a_draft(dodged):
    game = dodged
    game.gm.tap("Maelis", 1, 12)
    game.gm.do("declare", who="Maelis")
    game.osseur.tap("Osseur", 8, 2)
    game.osseur.do("declare", who="Osseur")
    assert "return as drafts" in game.gm.change(SECOND_ARROW, "Maelis's d20 for duel", 8)
    assert list(game.state.declarations) == [game.ids["Osseur"]]
    assert "Maelis has no Fireball to release." in game.gm.text


def test_a_stale_preview_is_not_applied(dodged):
    dodged.gm.do("revise", **dodged.gm.open_line(SECOND_ARROW)["whether it hits"], value=1)
    head = dodged.table.current.head.key
    dodged.sera.do("declare", who="Séra")
    assert "moved on" in dodged.gm.refusal("make_change", head=head)


def test_a_face_that_the_die_lacks_is_refused(dodged):
    offered = dodged.gm.open_line(SECOND_ARROW)["Maelis's d20 for duel"]
    assert "from 1 to 20" in dodged.gm.refusal("revise", **offered, value=21)


def test_undo_and_redo_go_across_rounds_and_back_to_any_line(dodged):
    game, states = dodged, [dodged.state]
    for _ in range(3):
        game.gm.do("hp", who="Maelis", hp="0" if game.state.tick == 2 else "6")
        states.append(game.state)
        game.gm.do("resolve")
        states.append(game.state)
    for state in reversed(states[:-1]):
        game.gm.undo()
        assert game.state == state
    for state in states[1:]:
        game.gm.redo()
        assert game.state == state
    game.gm.open_line("sets Maelis's HP from 64")
    game.gm.do("undo_from", entry=game.table.current.drafts[game.gm.seat.pk].panels["entry"])
    assert game.state == states[0]


def test_undoing_a_killing_blow_gives_back_the_whole_state(game):
    game.gm.do("hp", who="Maelis", hp="6")
    before = game.state
    game.gm.do("deal", ticked="Maelis", amount="27")
    assert not game["Maelis"].standing
    game.gm.undo()
    assert game.state == before


def test_everything_can_be_adjusted_while_a_question_is_open(game):
    play_to_dodge_prompt(game)
    gm = game.gm
    gm.do("dashboard", on=1, who="Maelis")
    gm.do("number", who="Maelis", number="dodges", value="+1")
    gm.do("condition", who="Maelis", name="Blurred", reflex=10, ticks=1)
    gm.do("place", who="Brant", squares="A1")
    gm.do("casting", who="Maelis", spell="Wall of Stone", ticks=1)
    gm.do("wall", squares="C1 to C4")
    gm.do("order", who="Brant", ahead_of=game.state.order[0])
    gm.do("call", ticked=f"{game.ids['Séra']},{game.ids['Brant']}", dice="7", add="dexterity", against=15)
    gm.do("reinforce", model="Brant", count=2, squares="T1")
    gm.do("dismiss", who="Brant 2")
    gm.answer("dodge", "dodge", "take")
    assert (game["Maelis"].hp, game["Maelis"].left.dodges, len(game["Maelis"].casting)) == (71, 1, 2)
    assert (game["Brant"].at, len(game.state.walls), game["Brant 3"].hp) == ((0, 0), 1, 120)
    for words in (
        "10 (Blurred)",
        "Séra rolls 16 for a Save, and succeeds",
        "Brant rolls 12 for a Save, and fails",
    ):
        assert words in game.sera.text


def test_an_undo_says_what_it_takes_back_and_leaves_the_lines_of_what_stands(game):
    game.gm.do("hp", who="Brant", hp="50")
    game.gm.do("timers", declaring=2, declaring_unit="days", answering_unit="days")
    assert "HP? The GM sets Brant's HP from 120 to 50." in game.gm.text
    game.gm.undo()
    assert "Time limits: 2 days for declaring" in game.sera.text
    game.gm.redo()
    assert game["Brant"].hp == 50


def test_an_undo_quotes_what_happened_and_no_heading(dodged):
    quoted = text_of(re.search(r'<details id="undo".*?</details>', dodged.gm.html, re.S)[0])
    assert "Maelis takes 7." in quoted
    assert "Round 1 · Tick" not in quoted


def test_numbers_are_never_used_twice():
    assert numbered("Guard", 4, []) == ["Guard 1", "Guard 2", "Guard 3", "Guard 4"]
    assert numbered("Guard 1", 1, ["Guard 1", "Guard 2", "Guard 3", "Guard 4", "Guardian 9"]) == ["Guard 5"]


def test_a_pause_stops_players_and_a_hand_over_moves_a_character(game):
    game.gm.do("pause", on=1)
    assert game.sera.refusal("declare", who="Séra") == "The GM has paused the game."
    game.gm.do("pause")
    game.gm.do("hand_over", who="Séra", seat=game.osseur.seat.pk)
    game.osseur.do("declare", who="Séra")
    assert "isn't your character" in game.sera.refusal("change", who="Séra")


def test_twelve_npcs_take_three_taps(db):
    scene = scene_file(script=[])
    guard = scene["combatants"].pop()
    scene["combatants"][2:] = [{**guard, "name": f"Guard {n}", "at": [3 + n % 3, n // 3]} for n in range(12)]
    game = Game(scene)
    sera, osseur = game.player("Séra"), game.player("Osseur")
    osseur.do("orders", who="Osseur", melee="take")
    sera.tap("Séra", 3, 3)
    for seat_client, who in ((sera, "Séra"), (osseur, "Osseur")):
        seat_client.do("declare", who=who)
    game.gm.do("npc_orders", on=1)
    game.gm.do("fill")
    game.gm.do("seal_all")
    assert (game.state.tick, len(game.state.previous)) == (2, 14)
    assert game.gm.text.count("strikes at Osseur") >= 8
    assert "cut short" not in game.gm.text


def test_real_dice_are_asked_for_and_marked(game):
    game.gm.do("real_dice", who="Séra", on=1)
    play_to_dodge_prompt(game)
    game.gm.answer("dodge")
    assert "Séra rolls 1d20 for the duel" in game.sera.text
    assert "A d20 shows 1 to 20, not “21”." in game.sera.refusal("answer", token=game.token, choice="21")
    game.sera.answer("20", "6")
    assert game["Maelis"].hp == 54
    assert "20 (d20, typed)" in game.spectator.text


@pytest.fixture
def fought(db, settings):
    """Ysolde hits the Reaver with a 9 and Effort, and then Tam hits it with an 11."""
    settings.SCRIPTED_DICE = True
    game = ford()
    for seat_client, who, stat, effort in (
        (game.ysolde, "Ysolde", "might", 1),
        (game.tam, "Tam", "speed", 0),
    ):
        seat_client.do("attack", who=who, target="Reaver", text=f"{who} lunges.")
        card = game.card
        game.gm.do("rule", card=card, stat=stat)
        seat_client.do("roll", card=card, effort=effort)
        seat_client.do("accept", card=card)
    assert (game["Reaver"].health, game["Ysolde"].pools.might) == (16, 12)
    return game


def test_a_cypher_ruling_is_amended_on_the_same_roll(fought):
    assert "Reaver, Health: 16 → 19" in fought.gm.change("Ysolde hits", "the hindrances", 1)
    assert "rolls 9: difficulty 4, target 12" in fought.tam.text
    assert (fought["Reaver"].health, fought["Ysolde"].pools.might) == (19, 12)


def test_one_old_card_is_struck_out_alone(fought):
    fought.gm.change("Ysolde hits", "the card “Ysolde attacks Reaver with Sword”")
    assert (fought["Reaver"].health, fought["Ysolde"].pools.might, fought["Ysolde"].acted) == (19, 14, False)
    assert "Tam rolls 11" in fought.tam.text
    assert "Ysolde lunges." in fought.tam.text


def test_undo_returns_pools_track_and_xp(fought):
    game, before = fought, fought.state
    game.gm.do("assail", who="Reaver", target="Tam", stat="speed", difficulty=6, damage=10)
    card = game.card
    game.tam.do("roll", card=card, effort=1)
    game.tam.do("reroll", card=card, payer="Tam", seen=1)
    game.gm.change("Tam pays 1 XP", "Tam's d20", 2)
    game.tam.do("accept", card=card)
    assert (game["Tam"].pools.might, game["Tam"].pools.speed, game["Tam"].xp) == (0, 8, 0)
    for _ in range(5):
        game.gm.undo()
    assert game.state == before


def test_a_usual_defence_is_rolled_unasked(fought):
    fought.ysolde.do("orders", who="Ysolde", assets=1, effort=1, alone=1)
    fought.gm.do("dashboard", on=1, who="Ysolde")
    fought.gm.do("assail", who="Reaver", target="Ysolde", stat="speed")
    assert not fought.state.cards
    assert "Ysolde pays 5 Speed and rolls 4: difficulty 2, target 6" in fought.gm.text


@pytest.mark.parametrize("private", ["", 1])
def test_a_redo_names_what_it_puts_back_and_is_as_private_as_its_undo(game, private):
    game.sera.do("declare", who="Séra")
    game.gm.undo(private=private)
    game.gm.redo()
    assert "The GM puts back Séra's declaration." in game.gm.text
    assert ("The GM puts back" in game.osseur.text) == (not private)
