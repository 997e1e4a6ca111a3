"""The order of play within a tick (C10, C12, C13)."""

import pytest

from combat.services.cerberus import events
from tests.support.cerberus.scenes import (
    BOW,
    archer,
    attack,
    cast,
    does,
    dummy,
    fighter,
    general,
    guard,
    mage,
    play,
    quick,
    release,
    tick,
)

from .driver import Table

BOLT = quick("Bolt", target="Bob")
SHOT = attack("Bob")


def sequence(*declarations, earlier=(), **options):
    """Each step that four archer-mages take against Bob, by its maker: "Ann>" moves, "Ann*" is a spell."""
    names = ("Ann", "Amy", "Abe", "Ada")
    roster = [mage(name, 0, 2 * row, weapons=[BOW], attacks=9) for row, name in enumerate(names)]
    table = Table([*roster, dummy("Bob", 6, 3, hp=1000)], **options).resolve(*earlier).resolve(*declarations)
    steps = []
    for event in table.events_of(events.Moved | events.Blow):
        moved = isinstance(event, events.Moved)
        steps.append(f"{event.who}>" if moved else event.attacker + "*" * (event.kind == "spell"))
    return " ".join(steps)


def test_spells_begin_before_any_blow():
    step = tick(does("Ann", SHOT), does("Bob", cast("Hold")), dice="Ann damage 4 critical 1")
    assert play([archer("Ann", 0, 0), mage("Bob", 5, 0)], step).of("Bob", "casting") == [["Hold", 7]]


def test_spells_begin_before_a_quiet_move_provokes():
    step = tick(does("Bob", cast("Hold"), before="2,0"), dice="Ann damage 4 critical 1", answers="Ann strike")
    assert play([guard("Ann", 0, 0), mage("Bob", 1, 0)], step).of("Bob", "casting") == [["Hold", 6]]


def test_quiet_moves_come_first_in_declaration_order_even_a_yielders():
    quiet = does("Abe", after="1,4", yields=True), does("Amy", cast("Hold"), after="1,2")
    assert sequence(does("Ann", SHOT), *quiet, does("Ada", general(), before="1,6")) == "Abe> Amy> Ann Ada>"


@pytest.mark.parametrize(
    ("actions", "dice", "damage"), [([], "chance 5", []), ([general()], "damage 1 critical 1", [4])]
)
def test_only_a_quiet_move_reaches_cover_in_time(actions, dice, damage):
    step = tick(does("Ann", SHOT), does("Bob", *actions, before="5,0"), dice=f"Ann {dice}")
    assert play([archer("Ann", 0, 0), dummy("Bob", 5, 1)], step, obstacles=[[4, 0]]).damage == damage


@pytest.mark.parametrize(("ann", "bob", "end"), [(9, 1, [3, 0]), (1, 9, [1, 0])])
def test_a_move_that_an_enemy_would_cut_waits_for_priority(ann, bob, end):
    step = tick(
        does("Ann", before="1,0 2,0 3,0"),
        does("Bob", before="2,0"),
        dice=f"Ann priority {ann}; Bob priority {bob}",
    )
    assert play([dummy("Ann", 0, 0), dummy("Bob", 2, 1)], step).of("Ann", "at") == end


def test_a_yielder_whose_path_a_wall_would_cut_is_not_quiet():
    step = tick(
        does("Ann", before="1,0 2,0 3,0", yields=True), does("Bob", quick("Wall", wall=[[2, 0], [2, 2]]))
    )
    assert play([dummy("Ann", 0, 0), mage("Bob", 5, 0)], step).of("Ann", "at") == [1, 0]


def test_a_yielders_denying_move_is_not_quiet():
    step = tick(does("Bob", before="2,0", yields=True), does("Ann", SHOT), dice="Ann damage 1 critical 1")
    result = play([fighter("Ann", 0, 0), dummy("Bob", 1, 0)], step)
    assert (result.priority, result.damage, result.of("Bob", "at")) == ([], [3], [2, 0])


def test_rollers_then_the_rest_then_those_who_yield():
    roster = [archer(name, 0, row) for row, name in enumerate(("Ann", "Amy", "Abe", "Ada", "Art"))]
    roster += [archer("Bob", 5, 0, current_hp=18), dummy("Bea", 5, 1)]
    blow = "damage 1 critical 1"
    step = tick(
        does("Art", attack("Bea"), yields=True),
        does("Ada", attack("Bea")),
        does("Ann", SHOT),
        does("Amy", attack("Bea"), yields=True),
        does("Abe", attack("Bea")),
        does("Bob", attack("Ann")),
        dice=f"Ann priority 1 {blow}; Bob priority 2 {blow}; Amy {blow}; Abe {blow}; Ada {blow}; Art {blow}",
    )
    result = play(roster, step)
    assert (result.priority, result.strikers) == ([("Bob", 7), ("Ann", 6)], "Bob Ann Ada Abe Art Amy")


@pytest.mark.parametrize("ties", ["defender", "attacker"])
@pytest.mark.parametrize(("reflex", "face", "first"), [(6, 9, "Ann"), (5, 10, "Bob"), (4, 11, "Bob")])
def test_a_priority_tie_goes_to_reflex_then_the_earlier_declaration(reflex, face, first, ties):
    step = tick(
        does("Bob", general()),
        does("Ann", general(hinders="Bob")),
        dice=f"Ann priority {face}; Bob priority 10",
    )
    roster = [dummy("Ann", 0, 0, reflex=reflex), dummy("Bob", 1, 0)]
    assert play(roster, step, rules={"ties": ties}).priority[0] == (first, 15)


def test_the_declaration_bonus_is_no_part_of_reflex_in_a_tie():
    step = tick(
        does("Ann", general(hinders="Bob"), speaks=True),
        does("Bob", general()),
        dice="Ann priority 6; Bob priority 10",
    )
    assert play([dummy("Ann", 0, 0), dummy("Bob", 1, 0, reflex=6)], step).priority == [
        ("Bob", 16),
        ("Ann", 16),
    ]


def test_cover_adds_nothing_to_priority():
    step = tick(does("Ann", SHOT), does("Bob", general()), dice="Ann priority 10 chance 5; Bob priority 9")
    result = play([archer("Ann", 0, 0), dummy("Bob", 5, 0, hp=18)], step, obstacles=[[4, 0]])
    assert result.priority == [("Ann", 15), ("Bob", 14)]


def test_priority_is_rolled_before_the_opening_fells_a_roller():
    roster = [archer("Ann", 0, 0), guard("Amy", 4, 0), dummy("Bob", 5, 0, hp=3), mage("Bea", 8, 0)]
    step = tick(
        does("Ann", SHOT),
        does("Bob", before="6,0"),
        does("Bea", quick("Cure", target="Bob")),
        dice="Ann priority 1 damage 1 critical 1; Bea priority 2 damage 8; Amy damage 1 critical 1",
        answers="Amy strike",
    )
    result = play(roster, step)
    assert (result.priority, result.strikers) == ([("Bea", 7), ("Ann", 6)], "Amy Ann")


WHOLE = {
    "Ann Ann Ann> Amy> Amy Amy": [
        does("Ann", SHOT, SHOT, after="1,0"),
        does("Amy", SHOT, SHOT, before="1,2"),
    ],
    "Ann* Ann Ann Amy": [does("Ann", SHOT, SHOT, BOLT), does("Amy", SHOT)],
    "Ann Amy* Ann Amy Abe Abe": [does("Ann", SHOT, SHOT), does("Amy", SHOT, BOLT), does("Abe", SHOT, SHOT)],
    "Ann Amy* Amy* Ann Amy": [does("Ann", SHOT, SHOT), does("Amy", BOLT, SHOT, BOLT)],
    "Ann* Amy Abe* Ann Amy Ada": [
        does("Ann", SHOT, BOLT),
        does("Amy", SHOT, SHOT),
        does("Abe", BOLT),
        does("Ada", SHOT),
    ],
    "Ann> Ann Amy> Amy* Ann": [does("Ann", SHOT, SHOT, before="1,0"), does("Amy", BOLT, before="1,2")],
    "Ann Amy* Ann> Amy>": [does("Ann", SHOT, after="1,0"), does("Amy", BOLT, after="1,2")],
    "Amy Ann* Amy": [does("Ann", BOLT, yields=True), does("Amy", SHOT, SHOT)],
    "Ann Amy* Ann": [does("Ann", cast("Hold"), SHOT, SHOT), does("Amy", BOLT)],
}
SLOT = {
    "Ann Amy Ann Amy Ann": [does("Ann", SHOT, SHOT, SHOT), does("Amy", SHOT, SHOT)],
    "Ann Amy> Amy Ann> Amy": [does("Ann", SHOT, after="1,0"), does("Amy", SHOT, SHOT, before="1,2")],
    "Ann* Amy Ann* Amy Ann": [does("Ann", SHOT, BOLT, BOLT), does("Amy", SHOT, SHOT)],
    "Ann Amy Amy": [does("Ann", cast("Hold"), SHOT), does("Amy", SHOT, SHOT)],
    "Amy Ann Amy Ann": [does("Ann", SHOT, SHOT, yields=True), does("Amy", SHOT, SHOT)],
}


@pytest.mark.parametrize("expected", WHOLE)
def test_whole_boards_and_cutting_in(expected):
    assert sequence(*WHOLE[expected]) == expected


@pytest.mark.parametrize("expected", SLOT)
def test_slot_by_slot(expected):
    assert sequence(*SLOT[expected], rules={"board_order": "slot"}) == expected


def test_a_release_keeps_its_declared_place():
    declared = does("Ann", SHOT, release("Bolt", target="Bob"), SHOT), does("Amy", SHOT)
    assert sequence(*declared, earlier=[does("Ann", cast("Bolt"))]) == "Ann Ann* Ann Amy"


@pytest.mark.parametrize("board_order", ["whole", "slot"])
def test_a_lone_move_is_a_first_action_even_if_declared_after(board_order):
    step = tick(
        does("Ann", after="1,0 2,0 3,0"),
        does("Bob", quick("Wall", wall=[[2, 0], [2, 2]])),
        dice="Ann priority 9; Bob priority 1",
    )
    result = play([dummy("Ann", 0, 0), mage("Bob", 5, 0)], step, rules={"board_order": board_order})
    assert result.of("Ann", "at") == [3, 0]


def test_a_broken_release_still_takes_its_step():
    roster = [archer("Ann", 0, 0), mage("Bob", 5, 0, hp=32, weapons=[BOW])]
    step = tick(
        does("Ann", SHOT, SHOT),
        does("Bob", release("Hold"), attack("Ann")),
        dice="Ann priority 9 damage 6 1 critical 1 1; Bob priority 1 damage 1 critical 1",
    )
    result = play(roster, tick(does("Bob", cast("Hold"))), step, rules={"board_order": "slot"})
    assert result.strikers == "Ann Ann Bob"
