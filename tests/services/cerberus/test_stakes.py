"""C11: each stake, and its near miss. A sword's worst case is 20, a bow's 18, and a spell's 12."""

import pytest

from combat.services.cerberus import events
from tests.support.cerberus.scenes import (
    SWORD,
    archer,
    attack,
    cast,
    does,
    dummy,
    fighter,
    general,
    mage,
    quick,
    release,
)

from .driver import Table

SHOT = does("Ann", attack("Bob"))
MIDWAY = [[3, 0], [3, 3]]


def stakes(roster, *declarations, earlier=(), **options):
    """The contested pairs, each as "stake A B". Checks that exactly their members roll."""
    table = Table(roster, **options).resolve(*earlier)
    table.events.clear()
    emitted = table.resolve(*declarations).events_of(events.Priority)
    contests = [contest for event in emitted for contest in event.contests]
    rolled = sorted(who for event in emitted for who, _ in event.rolls)
    assert rolled == sorted({who for contest in contests for who in (contest.a, contest.b)})
    return sorted({f"{contest.stake} {contest.a} {contest.b}" for contest in contests})


def only_if(condition, *pairs):
    return list(pairs) if condition else []


@pytest.mark.parametrize(
    ("sheet", "hurt", "contested"),
    [
        ({"hp": 71}, False, True),
        ({"hp": 72}, False, False),
        ({"hp": 71, "dr": 1}, False, False),
        ({"hp": 95}, True, True),
        ({"hp": 96}, True, False),
    ],
)
def test_break_needs_more_than_a_quarter_with_the_damage_so_far(sheet, hurt, contested):
    roster = [archer("Ann", 0, 0), mage("Bob", 5, 0, **sheet)]
    earlier = [does("Bob", cast("Hold")), *[SHOT] * hurt]
    found = stakes(roster, SHOT, does("Bob", release("Hold")), earlier=earlier)
    assert found == only_if(contested, "break Ann Bob")


@pytest.mark.parametrize(
    ("earlier", "actions"),
    [([], [cast("Hold")]), ([], [quick("Hold")]), ([cast("Storm")], []), ([cast("Hold")], [])],
)
def test_break_needs_an_unquickened_release(earlier, actions):
    roster = [archer("Ann", 0, 0), mage("Bob", 5, 0, hp=40)]
    assert stakes(roster, SHOT, does("Bob", *actions), earlier=[does("Bob", *earlier)]) == []


@pytest.mark.parametrize(("hp", "contested"), [(32, True), (33, False)])
def test_the_worst_case_sums_every_threat_after_dr(hp, contested):
    roster = [archer("Ann", 0, 0), fighter("Amy", 4, 0), dummy("Bob", 5, 0, hp=hp, dr=3)]
    found = stakes(roster, SHOT, does("Amy", attack("Bob")), does("Bob", general()))
    assert found == only_if(contested, "drop Amy Bob", "drop Ann Bob")


@pytest.mark.parametrize(("hp", "contested"), [(1, True), (2, False)])
def test_a_threat_that_dr_swallows_adds_nothing_but_still_pairs(hp, contested):
    roster = [archer("Ann", 0, 0), fighter("Amy", 4, 0), dummy("Bob", 5, 0, hp=hp, dr=19)]
    found = stakes(roster, SHOT, does("Amy", attack("Bob")), does("Bob", general()))
    assert found == only_if(contested, "drop Amy Bob", "drop Ann Bob")


@pytest.mark.parametrize(
    ("declared", "contested"),
    [
        (does("Bob", general()), True),
        (does("Bob", quick("Hold")), True),
        (does("Bob"), False),
        (does("Bob", cast("Hold")), False),
        (does("Bob", before="6,0"), False),
    ],
)
def test_drop_needs_something_to_lose(declared, contested):
    roster = [archer("Ann", 0, 0), mage("Bob", 5, 0, current_hp=18)]
    assert stakes(roster, SHOT, declared) == only_if(contested, "drop Ann Bob")


def test_drop_counts_a_move_that_denies_someone_else():
    roster = [archer("Ann", 0, 0), fighter("Amy", 4, 0), dummy("Bob", 5, 0, hp=38)]
    found = stakes(roster, SHOT, does("Amy", attack("Bob")), does("Bob", before="6,0"))
    assert found == ["deny Amy Bob", "drop Amy Bob", "drop Ann Bob"]


@pytest.mark.parametrize("spell", [quick("Bolt", target="Bob"), quick("Blast", at=[5, 1])])
@pytest.mark.parametrize(("hp", "contested"), [(12, True), (13, False)])
def test_a_spell_threatens_without_a_critical(spell, hp, contested):
    roster = [mage("Ann", 0, 0), dummy("Bob", 5, 0, hp=hp)]
    assert stakes(roster, does("Ann", spell), does("Bob", general())) == only_if(contested, "drop Ann Bob")


def test_ones_own_area_is_no_threat():
    roster = [mage("Ann", 0, 0, hp=19), archer("Bob", 5, 0)]
    assert stakes(roster, does("Ann", quick("Blast", at=[0, 0])), does("Bob", attack("Ann"))) == []


def test_an_area_threatens_where_a_move_ends():
    roster = [mage("Ann", 0, 0), dummy("Bob", 5, 0, hp=12)]
    found = stakes(roster, does("Ann", quick("Blast", at=[5, 2])), does("Bob", before="5,1"))
    assert found == ["deny Ann Bob", "drop Ann Bob"]


@pytest.mark.parametrize(
    ("ann", "start", "path", "contested"),
    [
        (does("Ann", attack("Bob")), 1, "2,0", True),
        (does("Ann", attack("Bob")), 1, "1,1", False),
        (does("Ann", attack("Bob")), 1, "2,0 1,0", False),
        (does("Ann", attack("Bob"), before="1,0"), 2, "2,1", False),
        (does("Ann", attack("Bob"), after="1,1"), 1, "2,0", True),
        (does("Ann", quick("Bolt", target="Bob")), 12, "13,0", True),
        (does("Ann", quick("Bolt", target="Bob")), 11, "12,0", False),
        (does("Ann", quick("Cure", target="Bob")), 6, "7,0", True),
        (does("Ann", quick("Blast", at=[5, 0])), 6, "7,0", True),
        (does("Ann", quick("Blast", at=[5, 0])), 7, "6,0", True),
        (does("Ann", quick("Blast", at=[5, 0])), 6, "6,1", False),
        (does("Ann", quick("Blast", at=[5, 0])), 7, "6,0 5,0 4,0 3,0", False),
        (does("Ann", before="1,0 2,0 3,0"), 4, "3,1 2,0", True),
        (does("Ann", before="1,0 2,0 3,0"), 4, "3,0", True),
        (does("Ann", before="1,0 2,0 3,0"), 4, "3,0 2,1", False),
    ],
)
def test_a_move_denies_by_where_it_ends(ann, start, path, contested):
    roster = [mage("Ann", 0, 0, weapons=[SWORD]), dummy("Bob", start, 0)]
    found = stakes(roster, ann, does("Bob", before=path))
    assert [each for each in found if each != "deny Bob Ann"] == only_if(contested, "deny Ann Bob")


def test_total_cover_denies_and_light_cover_does_not():
    roster, step = [archer("Ann", 0, 0), dummy("Bob", 5, 0)], does("Bob", before="5,1 5,2")
    assert stakes(roster, SHOT, step, walls=[[[4, 1], [4, 4]]]) == ["deny Ann Bob"]
    assert stakes(roster, SHOT, step, obstacles=[[4, 2]]) == []


def test_ending_on_an_allys_path_denies_nothing():
    roster = [dummy("Ann", 0, 0), dummy("Amy", 1, 1)]
    assert stakes(roster, does("Ann", before="1,0 2,0"), does("Amy", before="1,0")) == []


@pytest.mark.parametrize(
    ("ann", "wall", "contested"),
    [
        (does("Ann", before="1,1 2,1 3,1"), MIDWAY, True),
        (does("Ann", before="1,1 2,1"), MIDWAY, False),
        (does("Ann", quick("Bolt", target="Bea")), MIDWAY, True),
        (does("Ann", quick("Bolt", target="Bea")), [[3, 2], [3, 5]], False),
        (does("Ann", quick("Bolt", target="Bea"), before="0,2 0,3 0,4"), [[3, 0], [3, 2]], False),
        (does("Ann", quick("Bolt", target="Bea"), after="0,2 0,3 0,4"), [[3, 0], [3, 2]], True),
        (does("Ann", quick("Cure", target="Bea")), MIDWAY, True),
        (does("Ann", quick("Blast", at=[8, 1])), MIDWAY, True),
        (does("Ann", quick("Blast", at=[4, 1])), [[5, 0], [5, 3]], True),
        (does("Ann", quick("Blast", at=[3, 1])), [[5, 0], [5, 3]], False),
    ],
)
def test_a_wall_denies_paths_and_lines(ann, wall, contested):
    roster = [mage("Ann", 0, 1), mage("Bob", 9, 5), dummy("Bea", 5, 1)]
    assert stakes(roster, ann, does("Bob", quick("Wall", wall=wall))) == only_if(contested, "deny Ann Bob")


def test_a_wall_denies_an_area_someone_who_is_walking_into_it():
    roster = [mage("Ann", 0, 1), mage("Bob", 9, 5), dummy("Bea", 6, 1)]
    wall = does("Bob", quick("Wall", wall=[[5, 0], [5, 3]]))
    found = stakes(roster, does("Ann", quick("Blast", at=[4, 1])), wall, does("Bea", before="5,1"))
    assert found == ["deny Ann Bea", "deny Ann Bob"]


def test_a_wall_denies_an_ally_but_not_its_maker():
    roster = [mage("Ann", 2, 0), dummy("Amy", 2, 1)]
    found = stakes(roster, does("Ann", quick("Wall", wall=MIDWAY), after="3,0"), does("Amy", before="3,1"))
    assert found == ["deny Amy Ann"]


@pytest.mark.parametrize(("hp", "contested"), [(18, True), (19, False)])
def test_save_pairs_the_attacker_with_the_healer(hp, contested):
    roster = [archer("Ann", 0, 0), dummy("Bob", 5, 0, current_hp=hp), mage("Bea", 6, 0)]
    assert stakes(roster, SHOT, does("Bea", quick("Cure", target="Bob"))) == only_if(
        contested, "save Ann Bea"
    )


def test_an_area_does_not_threaten_the_fallen():
    roster = [mage("Ann", 0, 0), dummy("Bob", 5, 0, current_hp=0), mage("Bea", 9, 0)]
    assert (
        stakes(roster, does("Ann", quick("Blast", at=[5, 0])), does("Bea", quick("Cure", target="Bob"))) == []
    )


@pytest.mark.parametrize("hindrance", [general(hinders="Bob"), quick("Hold", hinders="Bob")])
@pytest.mark.parametrize(
    ("declared", "contested"),
    [
        (does("Bob", general()), True),
        (does("Bob", before="1,1"), True),
        (does("Bob", quick("Hold")), True),
        (does("Bob", cast("Hold")), False),
        (does("Bob"), False),
    ],
)
def test_hinder_needs_a_move_or_a_step(hindrance, declared, contested):
    roster = [mage("Ann", 0, 0), mage("Bob", 1, 0)]
    assert stakes(roster, does("Ann", hindrance), declared) == only_if(contested, "hinder Ann Bob")


def test_a_hindered_move_is_not_quiet_and_so_can_be_dropped():
    roster = [archer("Ann", 0, 0), dummy("Amy", 4, 0), dummy("Bob", 5, 0, hp=18)]
    found = stakes(roster, SHOT, does("Amy", general(hinders="Bob")), does("Bob", before="5,1"))
    assert found == ["drop Ann Bob", "hinder Amy Bob"]


def test_a_yielders_threat_still_counts_against_the_others():
    roster = [archer("Ann", 0, 0), archer("Amy", 0, 1), dummy("Bob", 5, 0, hp=36)]
    found = stakes(roster, SHOT, does("Amy", attack("Bob"), yields=True), does("Bob", general()))
    assert found == ["drop Ann Bob"]
