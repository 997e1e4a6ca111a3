"""C7 at a live table: who may declare, what stays sealed, and who must confirm."""

import pytest

from combat.services.cerberus import combatant_view, commands, events
from combat.services.core.errors import Forbidden, Refused
from combat.services.core.interfaces import GM, SPECTATOR
from tests.support.cerberus.scenes import archer, attack, does, general

from .driver import Table, declaration, player

ROSTER = [archer("Ann", 0, 0), archer("Amy", 0, 1), archer("Bob", 5, 0)]
SPEECH = does("Ann", attack("Bob"), speaks=True)
BY_GM = {"first_speaker": "gm"}


def awaited(table):
    return {each.who: each.task for each in table.ruleset.awaited(table.fight)}


def seen(table, viewer, looking=False):
    return [
        each.name for each in combatant_view.combatant_views(table.fight, viewer, looking) if each.declaration
    ]


def test_the_last_declaration_resolves_the_tick():
    table = Table(ROSTER, wait=False)
    table.declare(does("Ann", attack("Bob")), player("Ann"))
    table.declare(does("Amy"), player("Amy"))
    assert (awaited(table), table["Bob"].hp, table["Ann"].left.attacks) == ({"Bob": "declare"}, 100, 6)
    table.declare(does("Bob"))
    assert (table.fight.tick, table["Bob"].hp, table["Ann"].left.attacks) == (2, 94, 5)


def test_a_table_may_wait_for_the_gm():
    table = Table(ROSTER)
    table.give(commands.DeclareAll(1, {each["name"]: declaration(does("")) for each in ROSTER}))
    assert (table.fight.tick, awaited(table)) == (1, {"": "resolve"})


def test_a_sealed_declaration_is_seen_only_by_its_maker_and_a_gm_who_looks():
    table = Table(ROSTER)
    assert table.declare(does("Ann", attack("Bob")), player("Ann")).events == []
    table.declare(does("Bob", general()))
    assert [seen(table, each) for each in (player("Ann"), player("Amy"), SPECTATOR, GM)] == [
        ["Ann"],
        [],
        [],
        ["Bob"],
    ]
    assert seen(table, GM, looking=True) == ["Ann", "Bob"]


def test_changing_a_declaration_loses_its_place_and_repeating_it_does_not():
    table = Table(ROSTER)
    for written in (does("Ann"), does("Amy"), does("Bob"), does("Ann", general()), does("Amy")):
        table.declare(written)
    assert list(table.fight.declarations) == ["Amy", "Bob", "Ann"]
    table.give(commands.Withdraw(1, "Amy"), player("Amy"))
    assert awaited(table) == {"Amy": "declare"}


def test_the_first_speaker_is_shown_to_all_and_bound():
    table = Table(ROSTER)
    table.declare(SPEECH, player("Ann"))
    assert seen(table, SPECTATOR) == ["Ann"]
    assert "Ann speaks first (+5): Bow → Bob." in table.text(SPECTATOR)
    for command in (commands.Withdraw(1, "Ann"), commands.Declare(1, "Ann", declaration(does("Ann")))):
        with pytest.raises(Refused, match="can't change"):
            table.give(command, player("Ann"))


def test_only_opponents_who_had_sealed_must_confirm():
    table = Table(ROSTER, wait=False)
    for written in (does("Bob", general()), does("Amy"), SPEECH):
        table.declare(written)
    assert (table.fight.tick, awaited(table)) == (1, {"Bob": "confirm"})
    table.declare(does("Bob", general()))
    assert table.events_of(events.Priority)[0].order == ("Bob", "Ann")


@pytest.mark.parametrize(
    ("earlier", "rules", "written", "notice"),
    [
        ([does("Amy", general(), speaks=True)], {}, SPEECH, "Amy spoke first"),
        ([], {}, does("Ann", before="1,0", speaks=True), "at least one action"),
        ([], BY_GM, SPEECH, "the GM names"),
    ],
)
def test_an_open_declaration_that_earns_nothing_stays_sealed(earlier, rules, written, notice):
    table = Table(ROSTER, rules=rules)
    for each in earlier:
        table.declare(each)
    assert notice in table.declare(written, player("Ann")).notice
    assert "Ann" not in seen(table, SPECTATOR)
    assert "Ann" in table.fight.declarations


@pytest.mark.parametrize("named_first", [True, False])
def test_the_gm_names_the_speaker_before_or_after_they_declare(named_first):
    table = Table(ROSTER, rules=BY_GM)
    table.declare(does("Bob"))
    steps = [
        (commands.NameSpeaker("Ann"), GM),
        (commands.Declare(1, "Ann", declaration(SPEECH)), player("Ann")),
    ]
    for command, actor in steps if named_first else reversed(steps):
        table.give(command, actor)
    assert (seen(table, SPECTATOR), awaited(table)) == (["Ann"], {"Amy": "declare", "Bob": "confirm"})


def test_one_who_holds_cannot_be_named():
    table = Table(ROSTER, rules=BY_GM)
    table.declare(does("Ann"))
    with pytest.raises(Refused, match="at least one action"):
        table.give(commands.NameSpeaker("Ann"))


def test_several_declarations_are_taken_together_or_not_at_all():
    table = Table(ROSTER)
    boards = {"Ann": declaration(SPEECH), "Bob": declaration(does("Bob", attack("Bob")))}
    with pytest.raises(Refused, match="themselves"):
        table.give(commands.DeclareAll(1, boards))
    assert table.fight.declarations == {}


@pytest.mark.parametrize(
    "command",
    [
        commands.Declare(1, "Bob", declaration(does("Bob"))),
        commands.Declare(1, "Ann", declaration(SPEECH), force=True),
        commands.Withdraw(1, "Bob"),
        commands.Resolve(1),
        commands.SetHP("Ann", 1),
        commands.NameSpeaker("Ann"),
        commands.Unstick(1, rerun=True),
        commands.End(),
    ],
)
def test_a_player_acts_only_for_their_own(command):
    with pytest.raises(Forbidden):
        Table(ROSTER).give(command, player("Ann"))


def test_a_late_command_is_refused():
    table = Table(ROSTER).resolve()
    with pytest.raises(Refused, match="another tick"):
        table.give(commands.Resolve(1))
    table.give(commands.End())
    with pytest.raises(Refused, match="over"):
        table.declare(does("Ann"))
