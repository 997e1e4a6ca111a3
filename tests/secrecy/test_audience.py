"""A seat knows what it could see when it happened, and no more."""

import re

import pytest

from accounts import membership
from combat.screens.fight_history import FightHistory
from combat.screens.summary import build_summary
from tests.support.tables import Game, ford, play_to_dodge_prompt, scene_file, text_of

from .reading import everything_sent, of_fight, relived

pytestmark = pytest.mark.django_db


@pytest.fixture
def cypher(settings):
    settings.SCRIPTED_DICE = True
    return ford()


def strike(game, target="Raider 1", **fields):
    """Ysolde's attack, which the script has hit for 4. Gives its card."""
    game.ysolde.do("attack", who="Ysolde", target=target)
    card = game.card
    game.gm.do("rule", card=card, stat="might")
    game.ysolde.do("roll", card=card)
    game.ysolde.do("accept", card=card, **fields)
    return card


def narrate(seat_client, card, text):
    entry = re.search(rf"narrate\?entry=([\w-]+)&amp;card={card}", seat_client.html)[1]
    seat_client.do("narrate", entry=entry, card=card, text=text)


def damage(seat_client):
    table = seat_client.game.table
    summary = build_summary(FightHistory.for_seat(table, table.current.encounter, seat_client.seat))
    return tuple(
        {bar.label: bar.value for bar in bars if bar.value} for bars in (summary.dealt, summary.taken)
    )


@pytest.mark.parametrize("seated", ["later", "already"])
def test_what_is_concealed_before_play_is_concealed_from_the_start(seated):
    game = Game(scene_file())
    sera = game.player("Séra") if seated == "already" else game.spectator.seat.delete()
    if seated == "already":
        sera.do("orders", who="Séra", melee="dodge")
    game.gm.do("mask", who="Maelis", mask="The stranger")
    game.gm.do("secrecy", who="Maelis", shows="none")
    game.gm.do("hide", who="Brant", on=1)
    sera = sera if seated == "already" else game.player("Séra")
    assert "The stranger" in relived(sera)[0]
    assert not re.search("Maelis|/80|Brant", everything_sent(sera))
    assert "Brant" in relived(game.gm)[0]


def test_an_embellishment_names_a_foe_as_each_reader_knows_it(cypher):
    cypher.gm.do("mask", who="Raider 1", mask="A shape")
    narrate(cypher.gm, strike(cypher), "He reels.")
    assert "Raider 1" not in everything_sent(cypher.tam)
    assert re.search(r"The GM on “Ysolde attacks A shape[^.]* He reels", cypher.tam.text)
    assert re.search(r"The GM on “Ysolde attacks Raider 1[^.]* He reels", cypher.gm.text)


def test_a_later_mask_covers_the_gms_remarks_and_the_foes_own_words(game):
    game.gm.do("post", voice="Maelis", text="Leave now.")
    play_to_dodge_prompt(game)
    game.gm.answer("dodge", "dodge")
    game.gm.change("Dodged, 30 against 22", "Maelis's d20 for duel", 8)
    game.gm.do("mask", who="Maelis", mask="The stranger")
    assert "The GM changes The stranger's d20" in game.sera.text
    assert "Maelis" not in everything_sent(game.sera)
    game.gm.do("mask", who="Maelis", mask="")
    assert "Maelis Leave now." in game.sera.text


def test_a_voice_from_hiding_has_no_name(game):
    game.gm.do("hide", who="Brant", on=1)
    game.gm.do("post", voice="Brant", text="Who goes there?")
    game.gm.do("hide", who="Brant", on=0)
    assert "Someone Who goes there?" in game.sera.text
    assert "Brant, as “Someone” Who goes there?" in game.gm.text


def test_a_post_keeps_its_voice_when_the_speakers_arrival_is_undone(game):
    game.gm.do("mask", who="Brant", mask="Guard")
    game.gm.do("reinforce", model="Brant")
    game.gm.do("post", voice="Brant 2", text="Halt.")
    game.gm.undo()
    assert "Guard 2 Halt." in game.sera.text


def test_players_learn_a_hidden_foes_new_name_only_at_the_reveal(cypher):
    cypher.gm.do("mask", who="Raider 1", mask="A shape")
    strike(cypher)
    cypher.gm.do("hide", who="Raider 1", on=1)
    mark = re.search(r'"mark": "([^"]+)', cypher.ysolde.html)[1]
    for mask in ("The chief", ""):
        cypher.gm.do("mask", who="Raider 1", mask=mask)
        assert not re.search("Raider 1|The chief", everything_sent(cypher.ysolde))
    cypher.gm.do("hide", who="Raider 1", on=0)
    assert "Ysolde hits Raider 1" in text_of(cypher.ysolde.client.get(f"{cypher.url}poll?mark={mark}").text)


def test_a_reinforcement_in_sight_takes_nothing_from_the_hidden(game):
    game.gm.do("hide", who="Maelis", on=1)
    game.gm.do("reinforce", model="Brant", hidden=1, squares="T14")
    game.gm.do("mask", who="Brant 2", mask="King in disguise")
    game.gm.do("reinforce", model="Brant")
    assert "King" not in game.sera.text
    assert max(abs(a - b) for a, b in zip(game["Brant 3"].at, game["Brant"].at, strict=True)) == 1


def test_a_result_that_is_undone_and_redone_under_review_is_held_again(game):
    game.gm.do("review", on=1)
    play_to_dodge_prompt(game)
    game.gm.answer("dodge")
    game.gm.undo()
    game.gm.redo()
    assert "takes 9" not in everything_sent(game.sera)
    assert re.search("Players haven't seen this yet.*Maelis takes 9.*Accept, and show", game.gm.text)
    game.gm.do("publish", head=game.table.current.head.key)
    assert "Maelis takes 9" in game.sera.text


def test_a_name_that_looks_like_a_reference_stays_text(game):
    game.gm.do("mask", who="Brant", mask=f"\x02{game.ids['Maelis']}\x03")
    game.gm.do("post", voice="Brant", text="Halt.")
    assert f"{game.ids['Maelis']} Halt." in game.sera.text


def test_blows_that_were_seen_stay_when_the_foe_is_hidden(cypher):
    strike(cypher)
    cypher.gm.do("hide", who="Raider 1", on=1)
    for text in (cypher.ysolde.text, of_fight(cypher.ysolde, "export"), " ".join(relived(cypher.ysolde))):
        assert "Ysolde attacks Raider 1" in text
    assert damage(cypher.ysolde) == ({"Ysolde": 4}, {"Raider 1": 4})


def test_what_is_done_in_hiding_stays_untold_after_the_reveal(game):
    game.gm.do("hide", who="Brant", on=1)
    game.gm.do("hp", who="Brant", hp=77, reason="A poisoned flask")
    game.gm.do("hide", who="Brant", on=0)
    assert "The GM reveals Brant." in game.sera.text
    assert not re.search("poisoned|to 77|hides", everything_sent(game.sera))


def test_secrets_stand_through_undo_redo_and_change(game):
    play_to_dodge_prompt(game)
    game.gm.answer("dodge", "dodge")
    game.gm.do("hide", who="Brant", on=1)
    game.gm.do("mask", who="Maelis", mask="The stranger")
    game.gm.do("secrecy", who="Maelis", shows="none")

    def secrets():
        return game["Brant"].hidden, game["Maelis"].mask, game["Maelis"].secret, game["Maelis"].shows

    kept = secrets()
    game.gm.change("Dodged, 30 against 22", "Maelis's d20 for duel", 8)
    assert (game["Maelis"].hp, secrets()) == (57, kept)
    game.gm.undo()
    assert (game["Maelis"].hp, secrets()) == (64, kept)
    first = game.table.current.encounter.entries.get(number=2)
    game.gm.do("undo_from", entry=first.key)
    assert (game.state.tick, game["Maelis"].hp, secrets()) == (1, 80, kept)
    assert "Brant" not in game.sera.text
    game.gm.do("mask", who="Maelis", mask="The mage")
    game.gm.redo()
    assert (game["Maelis"].hp, game["Maelis"].mask, game["Brant"].hidden) == (64, "The mage", True)


def test_an_undo_that_would_show_a_hidden_foe_is_refused(cypher):
    strike(cypher)
    cypher.gm.do("hide", who="Raider 1", on=1)
    step = re.search(r"undo\?step=([\w-]+)", cypher.gm.html)[1]
    assert "Raider 1 can't be concealed" in cypher.gm.refusal("undo", step=step)
    cypher.gm.do("hide", who="Raider 1", on=0)
    cypher.gm.do("undo_from", entry=step)
    assert cypher["Raider 1"].health == 6


def test_going_back_past_a_reveal_shows_no_earlier_place_or_numbers(game):
    game.gm.do("hide", who="Brant", on=1)
    game.gm.do("hp", who="Brant", hp=77)
    edit = game.table.current.head.key
    game.gm.do("hide", who="Brant", on=0)
    game.gm.do("undo_from", entry=edit)
    assert (game["Brant"].hp, game["Brant"].hidden) == (120, True)


def test_undoing_an_unmasking_redraws_the_lines_that_pages_have(game):
    game.gm.do("mask", who="Maelis", mask="The stranger")
    game.gm.do("post", voice="Maelis", text="Leave now.")
    for step, name in ((lambda: game.gm.do("mask", who="Maelis"), "Maelis"), (game.gm.undo, "The stranger")):
        mark = re.search(r'"mark": "([^"]+)', game.sera.html)[1]
        step()
        assert f"{name} Leave now." in text_of(game.sera.client.get(f"{game.url}poll?mark={mark}").text)


@pytest.mark.parametrize("review", [0, 1])
@pytest.mark.parametrize(
    ("press", "fields", "line"),
    [
        ("call", {"ticked": "Séra", "what": "noticing", "secret": 1}, "noticing"),
        ("deal", {"ticked": "Brant", "amount": "1d6"}, "The GM deals"),
        ("number", {"who": "Maelis", "number": "spell_slots", "value": 3, "private": 1}, ""),
    ],
    ids=["secret roll", "hidden foe", "private edit"],
)
def test_players_hear_nothing_of_rewriting_what_they_never_knew(game, press, fields, line, review):
    game.gm.do("hide", who="Brant", on=1)
    game.gm.do("secrecy", who="Maelis", shows="none")
    game.gm.do("review", on=review)
    # A seat's first poll makes it present, which others see.
    *_, before = game.gm.html, game.sera.html, game.sera.html
    game.gm.do(press, **fields)
    assert game.sera.html == before
    if line:
        game.gm.change(line, next(label for label in game.gm.open_line(line) if "'s d" in label), 1)
        assert "Players weren't told." in game.gm.text
    for rewrite in (game.gm.undo, game.gm.redo):
        assert game.sera.html == before
        rewrite()
    assert game.sera.html == before


@pytest.mark.parametrize("shows", ["none", "exact"])
def test_reinforcements_show_as_much_as_their_kind(game, cypher, shows):
    for table, foe, copy in ((game, "Brant", "Brant 2"), (cypher, "Raider 1", "Raider 3")):
        table.gm.do("secrecy", who=foe, shows=shows)
        table.gm.do("reinforce", model=foe)
        assert (table[copy].secret, table[copy].shows) == (True, shows)


def test_the_gms_view_of_a_won_fight_counts_the_ambusher(game):
    game.gm.do("hide", who="Brant", on=1)
    game.gm.do("hp", who="Maelis", hp=0)
    assert game.gm.text.count("Players think that the fight is won. Still hidden: Brant.") >= 2
    assert "won the field" not in game.gm.text
    assert "left standing" not in game.gm.text
    assert "left standing" in game.sera.text


def test_the_summary_counts_no_more_damage_than_a_foe_had_health(game, cypher):
    game.gm.do("deal", ticked="Maelis", amount="104")
    assert damage(game.sera)[1] == {"Maelis": 80}
    cypher.gm.do("deal", ticked="Raider 1", amount="50", pool="might")
    cypher.gm.do("deal", ticked="Tam", amount="500", pool="might")
    cypher.gm.do("number", who="Raider 2", number="health", value="1")
    strike(cypher, "Raider 2", finish="kill")
    assert damage(cypher.ysolde) == ({"Ysolde": 1}, {"Raider 1": 6, "Raider 2": 1, "Tam": 33})


def test_the_summary_doesnt_show_how_much_a_secret_foe_had(game):
    game.gm.do("secrecy", who="Maelis", shows="none")
    game.gm.do("deal", ticked="Maelis", amount="104")
    told = int(re.search(r"deals (\d+) to Maelis", game.sera.text)[1])
    assert (damage(game.sera)[1], damage(game.gm)[1]) == ({"Maelis": told}, {"Maelis": 80})
    assert told > 80


def test_whispers_stay_with_their_sender_when_their_reader_leaves(game):
    game.sera.do("post", text="Cover me.", to=game.osseur.seat.pk)
    game.osseur.do("post", text="Gladly.", to=game.sera.seat.pk)
    membership.remove(game.osseur.seat)
    assert re.search("Cover me.*Gladly", game.sera.text)
    assert not re.search("Cover me|Gladly", everything_sent(game.gm))


def test_an_edited_whisper_reaches_its_readers_open_page_alone(game):
    game.sera.do("post", text="Cover me.", to=game.osseur.seat.pk)

    def mark(seat_client):
        return re.search(r'"mark": "\w+\.(\w+)', seat_client.html)[1]

    before = [mark(each) for each in (game.osseur, game.gm, game.spectator)]
    game.sera.do("edit", writing=game.table.current.encounter.writings.get().key, text="Run.")
    after = [mark(each) for each in (game.osseur, game.gm, game.spectator)]
    assert [one != other for one, other in zip(before, after, strict=True)] == [True, False, False]


@pytest.mark.parametrize("when", ["with the roll", "afterwards"])
def test_a_rounds_last_narration_is_filed_under_that_round(cypher, when):
    cypher.gm.do("scene", text="Mist.")
    for card in list(cypher.state.cards):
        cypher.gm.do("withdraw", card=card)
    cypher.gm.do("npcs_act", round=cypher.state.round, ticked=",".join(cypher.state.npcs))
    cypher.tam.do("pass", who="Tam", round=cypher.state.round)
    begun = cypher.state.round
    card = strike(cypher, text="I cut deep." if when == "with the roll" else "")
    if when == "afterwards":
        narrate(cypher.ysolde, card, "I cut deep.")
    assert cypher.state.round == begun + 1
    in_order = rf"Ysolde attacks Raider 1.*I cut deep\..*Round {begun + 1}"
    for text in (cypher.tam.text, of_fight(cypher.tam, "export"), relived(cypher.tam)[-1]):
        assert re.search(in_order, text, re.DOTALL)
        assert not re.search(
            rf"Round {begun + 1}.*I cut deep", text[text.rindex("Ysolde attacks Raider 1") :], re.DOTALL
        )


def test_a_change_to_a_held_result_tells_players_only_the_new_one(game):
    game.gm.do("review", on=1)
    play_to_dodge_prompt(game)
    game.gm.answer("dodge")
    game.gm.change("Maelis takes 9", "the damage to Maelis", 3)
    game.gm.do("publish", head=game.table.current.head.key)
    assert "Maelis takes 3" in game.sera.text
    assert "The GM changes" not in everything_sent(game.sera)


def test_the_gms_desk_offers_a_hidden_npc_only_when_asked(cypher):
    cypher.gm.do("hide", who="Raider 1", on=1)
    hidden = f"assail-{cypher.ids['Raider 1']}"
    assert hidden not in cypher.gm.html
    assert f"assail-{cypher.ids['Raider 2']}" in cypher.gm.html
    cypher.gm.do("panel", who="Raider 1")
    assert hidden in cypher.gm.html
    assert "It is hidden. An attack reveals it." in cypher.gm.text


def test_the_gms_desk_calls_a_masked_foe_by_its_true_name(game):
    game.gm.do("mask", who="Maelis", mask="The stranger")
    game.gm.do("dashboard", on=1)
    assert "Declare for Maelis" in game.gm.text
    assert not re.search("Declare for The stranger|as The stranger", game.gm.text)
    assert "The stranger" not in text_of(game.gm.html.partition('id="board"')[2].partition('id="pace"')[0])


def test_an_undone_npc_attack_is_named_unless_it_came_from_hiding(cypher):
    cypher.gm.do("hide", who="Reaver", on=1)
    for who in ("Raider 1", "Reaver"):
        cypher.gm.do("assail", who=who, target="Tam", stat="speed", pool="might")
        cypher.gm.undo()
    assert re.findall(r"takes back ([^.]+)", cypher.tam.text)[-2:] == ["Raider 1's attack", "a step"]
    assert "Reaver" not in everything_sent(cypher.tam)
