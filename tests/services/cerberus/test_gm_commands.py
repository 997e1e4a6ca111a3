"""What the GM may do: force, pick rollers, pin cover, rule, edit at a question, and free a stuck tick."""

import pytest
from msgspec.structs import replace

from combat.services.cerberus import attack as attack_rules
from combat.services.cerberus import commands, events
from combat.services.core.errors import Forbidden, Refused
from tests.support.cerberus.scenes import (
    archer,
    attack,
    cast,
    does,
    dummy,
    fighter,
    general,
    guard,
    mage,
    quick,
)

from .driver import Table, declaration, player

SWING = does("Ann", attack("Bob"))


def forced(roster, written, *others, **options):
    table = Table(roster, **options)
    table.declare(written, force=True)
    return table.resolve(*others)


def at_a_defence(**options):
    """Ann's first arrow has cost Bob 6 HP, and he is asked about the second."""
    table = Table([archer("Ann", 0, 0), dummy("Bob", 5, 0, dodges=1)], **options)
    table.resolve(does("Ann", attack("Bob"), attack("Bob"))).answer("take", player("Bob"))
    return table


def test_a_forced_attack_ignores_reach_and_so_cannot_be_denied():
    table = forced([fighter("Ann", 0, 0), dummy("Bob", 5, 0)], SWING, does("Bob", before="6,0"))
    assert (table["Bob"].hp, table.events_of(events.Priority)[0].contests) == (95, ())
    assert "The GM allows Ann's" in table.text()


def test_forced_overspending_stops_at_zero():
    table = forced([fighter("Ann", 0, 0, attacks=1), dummy("Bob", 1, 0)], does("Ann", *[attack("Bob")] * 3))
    assert (table["Bob"].hp, table["Ann"].left.attacks) == (85, 0)


def test_a_forced_move_passes_walls_and_speed():
    table = forced([dummy("Ann", 0, 0, speed=5)], does("Ann", before="1,0 2,0"), walls=[[[1, 0], [1, 1]]])
    assert table["Ann"].at == (2, 0)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (does("Ann", attack("Bob", weapon="Spoon")), "no weapon"),
        (does("Ann", attack("Nobody")), "isn't in this fight"),
        (does("Ann", before="5,5"), "jumps"),
        (does("Ann", before="-1,0"), "leaves the map"),
    ],
)
def test_what_has_no_meaning_cannot_be_forced(written, cause):
    with pytest.raises(Refused, match=cause):
        forced([fighter("Ann", 0, 0), dummy("Bob", 1, 0)], written)


def test_a_player_cannot_mark_their_own_action_as_forced():
    table = Table([fighter("Ann", 0, 0), dummy("Bob", 1, 0)])
    table.declare(does("Ann", attack("Bob", forced=True)), player("Ann"))
    assert table.fight.declarations["Ann"].actions[0].forced is False


def test_the_gm_adds_and_removes_rollers_for_one_tick():
    table = Table([dummy("Ann", 0, 0), dummy("Bob", 1, 0), dummy("Bea", 5, 5, reflex=9)])
    boards = does("Ann", general(hinders="Bob")), does("Bob", general()), does("Bea", general())
    table.give(commands.SetRoller("Ann", False))
    table.give(commands.SetRoller("Bea", True))
    first, second = table.resolve(*boards).resolve(*boards).events_of(events.Priority)
    assert ([who for who, _ in first.rolls], first.order) == (["Bea", "Bob"], ("Bea", "Bob", "Ann"))
    assert [who for who, _ in second.rolls] == ["Ann", "Bob"]


@pytest.mark.parametrize(
    ("pin", "obstacles", "covered"), [("light", [], True), ("none", [[4, 0]], False), (None, [[4, 0]], True)]
)
def test_pinned_cover_overrides_the_map(pin, obstacles, covered):
    table = Table([archer("Ann", 0, 0), dummy("Bob", 5, 0)], obstacles=obstacles)
    table.give(commands.PinCover("Bob", pin))
    assert table.resolve(SWING).events_of(events.Blow)[0].light_cover is covered


def test_pinned_total_cover_stops_attacks_areas_and_opportunities():
    table = Table([guard("Ann", 0, 0), dummy("Bob", 1, 0), mage("Amy", 5, 5)])
    table.give(commands.PinCover("Bob", "total"))
    with pytest.raises(Refused, match="total cover"):
        table.declare(SWING)
    table.resolve(does("Amy", quick("Blast", at=[2, 0])), does("Bob", before="2,0"))
    assert (table.fight.tick, table["Bob"].hp, table.events_of(events.AreaReleased)[0].sheltered) == (
        2,
        100,
        ("Bob",),
    )


def test_a_wall_stays_until_the_gm_removes_it():
    table = Table([archer("Ann", 0, 0), mage("Bob", 5, 0)])
    table.resolve(does("Bob", quick("Wall", wall=[[3, 0], [3, 2]])))
    table.give(commands.RemoveWall(table.fight.walls[0].key))
    assert table.resolve(SWING)["Bob"].hp == 94


@pytest.mark.parametrize(
    ("choice", "at", "hp"), [("go on", (1, 1), 94), ("stop move", (1, 0), 94), ("stop board", (1, 0), 100)]
)
def test_a_general_action_pauses_for_a_ruling(choice, at, hp):
    table = Table([dummy("Ann", 0, 0), archer("Bob", 1, 0)], pauses=True)
    table.resolve(does("Ann", general(hinders="Bob")), does("Bob", attack("Ann"), before="1,1"))
    assert (table.prompt.kind, table.prompt.options) == ("ruling", ("go on", "stop move", "stop board"))
    with pytest.raises(Forbidden):
        table.answer("go on", player("Ann"))
    table.answer(choice, note="He staggers.")
    assert (table["Bob"].at, table["Ann"].hp, table.fight.tick) == (at, hp, 2)
    assert "He staggers." in table.text()


def test_waiving_pauses_at_a_pause_lets_the_tick_run_on():
    table = Table([mage("Ann", 0, 0)], pauses=True).resolve(does("Ann", quick("Hold"), general()))
    assert (table.prompt.what, table.prompt.options) == ("Hold", ("go on",))
    table.give(commands.SetPace(waive_pauses=True, wait_for_gm=True))
    assert (table.fight.tick, len(table.events_of(events.Narrated))) == (2, 2)


def test_an_answer_throws_no_die_twice_and_emits_nothing_twice():
    table = at_a_defence()
    table.answer("dodge")
    assert [request.purpose for request in table.dice.requests] == ["damage", "critical", "duel", "duel"]
    assert [bool(blow.harm) for blow in table.events_of(events.Blow)] == [True, False]


def test_what_a_question_refuses():
    table = at_a_defence()
    for command, actor, cause in [
        (commands.Answer(table.prompt.key, "take"), player("Ann"), "isn't yours"),
        (commands.Answer(table.prompt.key, "parry"), player("Bob"), "isn't one of the choices"),
        (commands.Answer("an old key", "take"), player("Bob"), "answered already"),
        (commands.Declare(1, "Bob", declaration(does("Bob"))), player("Bob"), "resolving already"),
    ]:
        with pytest.raises(Refused, match=cause):
            table.give(command, actor)


def test_an_edit_at_a_question_lands_between_the_blows():
    table = at_a_defence()
    table.give(commands.SetHP("Bob", 50))
    table.give(commands.PinCover("Bob", "light"))
    table.answer("take")
    assert [(blow.harm.after, blow.light_cover) for blow in table.events_of(events.Blow)] == [
        (94, False),
        (44, True),
    ]


@pytest.mark.parametrize("who", ["Ann", "Bob"])
def test_felling_either_party_withdraws_the_question(who):
    table = at_a_defence()
    table.give(commands.SetHP(who, 0))
    assert (table.fight.tick, len(table.events_of(events.Blow)), table.fight.decided) == (2, 1, True)


def test_a_house_rule_changed_at_a_question_counts_at_once():
    table = at_a_defence()
    table.give(table.ruleset.house_rules_command({"ties": "attacker"}))
    table.answer("dodge")
    assert table["Bob"].hp == 88


@pytest.mark.parametrize(
    "edit", [commands.SetMaxHP("Bob", 0), commands.Place("Bob", (-1, 0)), commands.RemoveWall("x")]
)
def test_a_refused_edit_leaves_the_question_as_it_was(edit):
    table = at_a_defence()
    with pytest.raises(Refused):
        table.give(edit)
    table.answer("take")
    assert table["Bob"].hp == 88


def test_felling_someone_between_ticks_ends_their_spells_and_declaration():
    table = Table([mage("Ann", 0, 0), dummy("Bob", 1, 0)]).resolve(does("Ann", cast("Storm")))
    table.declare(does("Ann", general(), speaks=True))
    table.give(commands.SetHP("Ann", 0))
    assert (table["Ann"].casting, table.fight.declarations, table.fight.speaker) == ((), {}, "")


@pytest.mark.parametrize(("rerun", "hp"), [(True, 86), (False, 94)])
def test_a_tick_that_no_longer_replays_alike_waits_for_the_gm(monkeypatch, rerun, hp):
    table, take_damage = at_a_defence(), attack_rules.take_damage
    monkeypatch.setattr(
        attack_rules, "take_damage", lambda *arguments: take_damage(*arguments[:-1], arguments[-1] + 1)
    )
    before = table.fight
    assert table.answer("take").events == []
    assert table.fight == replace(before, open=replace(before.open, stuck=True))
    assert [each.task for each in table.ruleset.awaited(table.fight)] == ["unstick"]
    with pytest.raises(Refused, match="GM must first"):
        table.answer("take")
    table.give(commands.Unstick(1, rerun))
    if rerun:
        table.answer("take")
    assert (table.fight.tick, table["Bob"].hp) == (2, hp)
