"""What is kept from players reaches none of them, by any route."""

import re
from random import Random

import pytest

from combat.live import journal
from combat.models import Awaiting, Entry
from combat.services.cerberus import commands
from combat.services.core.errors import Refused
from tests.support.cerberus.random_bot import random_declaration
from tests.support.cypher.random_commands import random_command
from tests.support.tables import ford, play_to_dodge_prompt, warehouse


def all_that_reaches(seat_client):
    return (
        "".join(seat_client.client.get(url).content.decode() for url in (seat_client.game.url, "/"))
        + seat_client.html
    )


def test_an_ambusher_changes_nothing_that_players_are_sent(game):
    game.osseur.do("panel", who="Osseur", picking=1)
    everyone = (game.osseur, game.sera, game.spectator, game.gm)

    def sent():
        return [re.sub(r'"now": \d+', "", each.html) for each in everyone][:3]

    sent()
    before = sent()
    game.gm.do("reinforce", model="Brant", squares="D3", hidden=1, reason="An ambush")
    game.gm.do("call", ticked="Séra", what="noticing", secret=1)
    game.gm.do("notes", text="They come from the left.")
    game.gm.do("post", text="/secret d20")
    game.gm.do("declare", who="Brant 2")
    assert sent() == before
    assert "isn't in this fight" in game.osseur.refusal("add", who="Osseur", do="attack", target="Brant 2")
    game.osseur.tap("Osseur", 7, 2)
    game.osseur.do("declare", who="Osseur")
    game.gm.do("resolve")
    assert game["Osseur"].at == (2, 2)
    assert "Brant 2 comes out of hiding." in game.sera.text


def test_a_mask_and_unseen_health_hold_everywhere(game):
    game.gm.do("mask", who="Maelis", mask="The stranger")
    game.gm.do("secrecy", who="Maelis", shows="none")
    play_to_dodge_prompt(game)
    game.gm.answer("dodge", "dodge")
    game.gm.change("Maelis takes 9", "Maelis's d20 for duel", 13)
    game.gm.undo()
    for seat_client in (game.sera, game.spectator):
        sent = all_that_reaches(seat_client)
        assert "The stranger takes 9" in sent
        assert not re.search(r"Maelis|/80|to 13|badly hurt|strong(?!>)", sent)


def test_the_shared_screen_has_no_secret_even_in_the_gms_browser(game):
    game.gm.do("reinforce", model="Brant", hidden=1)
    game.gm.do("mask", who="Maelis", mask="The stranger")
    game.gm.do("post", text="Psst.", to=game.sera.seat.pk)
    game.gm.do("add", who="Brant", do="general", text="Bar the door")
    game.gm.do("seal_all")
    for path in ("screen/", "screen/poll"):
        sent = game.gm.client.get(game.url + path).content.decode()
        assert "The stranger" in sent
        assert not re.search(f"Maelis|Brant 2|Psst|Bar the door|{game.campaign.invitation}", sent)


def test_reinforcements_wear_the_mask_of_their_kind(game):
    game.gm.do("mask", who="Brant", mask="Guard")
    game.gm.do("reinforce", model="Brant", count=2)
    assert "brings in Guard 2 and Guard 3" in game.sera.text
    assert "Brant" not in all_that_reaches(game.sera)


def test_review_holds_a_result_until_the_gm_accepts_it(game):
    game.gm.do("review", on=1)
    play_to_dodge_prompt(game)
    game.gm.answer("dodge")
    assert "Players haven't seen this yet" in game.gm.text
    assert "The GM is reviewing" in game.sera.text
    assert [each.task for each in Awaiting.objects.all()] == ["review"]
    game.gm.change("Maelis takes 9", "the damage to Maelis", 3)
    assert not re.search(r"takes [39]|<b>7[17]</b>", all_that_reaches(game.sera))
    assert "reviewing" in game.sera.refusal("orders", who="Séra", melee="dodge")
    game.gm.do("publish", head=game.table.current.head.key)
    assert "Maelis takes 3" in game.sera.text
    assert "from 9" not in game.sera.text
    game.gm.answer("dodge")


def test_undoing_a_held_result_lets_play_go_on(game):
    game.gm.do("review", on=1)
    play_to_dodge_prompt(game)
    game.gm.answer("dodge")
    game.gm.undo()
    assert "reviewing" not in game.sera.text
    assert "Séra attacks Maelis" in game.gm.text


def test_whispers_and_secret_rolls_reach_only_their_own(game):
    game.sera.do("post", text="Cover me.", to=game.osseur.seat.pk)
    game.sera.do("post", text="/secret 2+3 # a hunch")
    game.sera.do("post", text="/roll 2d1+3")
    seats = {"sera": game.sera, "osseur": game.osseur, "gm": game.gm, "spectator": game.spectator}
    assert [name for name, each in seats.items() if "Cover me." in each.text] == ["sera", "osseur"]
    assert [name for name, each in seats.items() if "a hunch: 5" in each.text] == ["sera", "gm"]
    assert all("1 + 1 (2d1) + 3 (flat) = 5" in each.text for each in seats.values())
    assert "limit of 1000 dice" in game.sera.refusal("post", text="/roll 100000000d20")


def test_a_flood_of_whispers_leaves_no_gap_for_others(game):
    game.gm.do("post", text="For all.")
    for _ in range(45):
        game.sera.do("post", text="Psst.", to=game.osseur.seat.pk)
    assert "For all." in game.spectator.text


def cerberus_command(fight, generator):
    if fight.open:
        return commands.Answer(fight.open.prompt.key, generator.choice(fight.open.prompt.options))
    if not fight.undeclared or generator.random() < 0.15:
        who = generator.choice([each for each in fight.present if not each.hidden])
        return commands.SetHP(who.id, generator.randint(1, who.sheet.hp))
    who = generator.choice(fight.undeclared)
    return commands.Declare(fight.tick, who.id, random_declaration(fight, who, generator))


def cypher_command(fight, generator):
    """Bots may do anything but give the planted secrets away."""
    planted = [who for who, npc in fight.npcs.items() if npc.hidden]
    while True:
        command = random_command(fight, generator)
        tells = type(command).__name__ in ("Mask", "Hide", "End", "Reinforce") or any(
            who in repr(command) for who in planted
        )
        if not tells:
            return command


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("start", "bot", "npc"), [(warehouse, cerberus_command, "Brant"), (ford, cypher_command, "Reaver")]
)
def test_random_fights_with_overrides_undo_exactly_and_keep_secrets(db, monkeypatch, start, bot, npc, seed):
    game, generator = start(secret=True), Random(seed)
    monkeypatch.setattr("combat.live.dice.SystemRandom", lambda: generator)
    game.gm.do("reinforce", model=npc, hidden=1, squares="T14")
    game.gm.do("mask", who=npc, mask="Someone")
    for turn in range(45):
        before, table = game.state, game.table
        try:
            journal.submit(table, journal.Author.at(table, game.gm.seat), bot(before, generator))
        except Refused:
            continue
        if turn % 4 == 0 and game.table.current.head.kind == Entry.Kind.COMMAND:
            after = game.state
            game.gm.undo()
            assert game.state == before
            game.gm.redo()
            assert game.state == after
        if turn % 9 == 8 and (offered := game.gm.open_line(".")):
            before = game.state
            label, fields = generator.choice(sorted(offered.items()))
            if game.gm.send("revise", **fields, value=1).ok:
                game.gm.do("make_change", head=game.table.current.head.key)
                game.gm.undo()
                assert game.state == before, label
                game.gm.redo()
        if turn % 3 == 0:
            sent = game.spectator.html
            assert npc not in sent
            assert game.ids[f"{npc} 2"] not in sent
