"""What a tactical bot declares and answers. Every rolled die shows 3."""

import pytest
from msgspec.structs import replace

from combat.services.cerberus import commands
from combat.services.cerberus.bots.answers import choose_answer
from combat.services.cerberus.bots.tactical_bot import TacticalBot, drafting_order
from combat.services.cerberus.declaration import HOLD
from combat.services.cerberus.legality import validate_declaration
from tests.support.cerberus.random_fights import HOLDING, TRAITS
from tests.support.cerberus.scenes import (
    BOW,
    SPELLS,
    SWORD,
    archer,
    attack,
    cast,
    does,
    dummy,
    fighter,
    guard,
    mage,
)

from .driver import Table

BLAST, BOLT, _, CURE, *_ = SPELLS
MAUL = {**SWORD, "name": "Maul", "dice": "6d10"}
WALL_WITH_DOOR = {"walls": [[[5, 0], [5, 8]], [[5, 9], [5, 10]]], "doors": [{"line": [[5, 8], [5, 9]]}]}


def caster(name, x, y, *spells, **sheet):
    return mage(name, x, y, **{"spells": spells, "feats": [], **sheet})


def drafts(table, *names):
    tactician = TacticalBot(table.fight)
    made = {who.id: tactician.draft(who) for who in drafting_order(table[name] for name in names)}
    return [validate_declaration(table.fight, table[name], made[name], force=False) for name in names]


def draft(table, name="Bob"):
    return drafts(table, name)[0]


def play(table, *names):
    boards = dict(zip(names, drafts(table, *names), strict=True))
    table.give(commands.Resolve(table.fight.tick, boards))


def actions_of(board):
    return [(each.do, each.target or each.spell or each.trait) for each in board.actions]


def test_it_closes_in_charges_and_then_stands_to_fight():
    table = Table([dummy("Ann", 0, 0), fighter("Bob", 13, 0)])
    steps = []
    for _ in range(3):
        steps.append(len(draft(table).actions))
        play(table, "Bob")
        steps.append(table["Bob"].at[0])
    assert steps == [0, 7, 1, 1, 2, 1]


def test_with_nothing_to_fight_with_it_holds():
    assert draft(Table([fighter("Ann", 0, 0), dummy("Bob", 5, 0)])) == HOLD


@pytest.mark.parametrize("kind", [fighter, archer])
def test_two_friends_open_a_door_once_and_go_through(kind):
    table = Table([dummy("Ann", 0, 0), kind("Bob", 6, 1), kind("Cy", 7, 1)], **WALL_WITH_DOOR)
    for _ in range(6):
        play(table, "Bob", "Cy")
    assert table.fight.is_open(0)
    assert table["Ann"].hp < 100


def test_an_archer_steps_behind_a_crate_and_still_shoots():
    table = Table([archer("Ann", 0, 5), archer("Bob", 10, 3)], obstacles=[[9, 5]])
    board = draft(table)
    assert table.fight.ground.light_cover((0, 5), board.path[-1])
    assert actions_of(board) == [("attack", "Ann")] * 2


def test_it_goes_for_the_wounded_though_another_is_nearer():
    table = Table([dummy("Ann", 5, 0), dummy("Al", 0, 9, current_hp=30), archer("Bob", 8, 0)])
    assert actions_of(draft(table)) == [("attack", "Al")] * 2


def test_it_turns_from_the_wounded_to_break_a_spell():
    table = Table([archer("Al", 0, 9, current_hp=40), caster("Ann", 0, 0, BOLT), archer("Bob", 8, 4)])
    assert actions_of(draft(table))[0] == ("attack", "Al")
    table.resolve(does("Ann", cast("Bolt")))
    assert actions_of(draft(table)) == [("attack", "Ann")] * 2


def test_it_picks_the_weapon_that_gets_through_armour():
    table = Table([dummy("Ann", 0, 0, dr=30), fighter("Bob", 1, 0, weapons=[SWORD, BOW, MAUL])])
    assert {each.weapon for each in draft(table).actions} == {"Maul"}


@pytest.mark.parametrize(("kind", "stays"), [(guard, True), (fighter, False)])
def test_an_archer_backs_off_unless_that_would_provoke(kind, stays):
    board = draft(Table([kind("Ann", 5, 5, speed=10), archer("Bob", 6, 5)]))
    assert (not board.path) == stays


def test_it_walks_round_a_guard_to_get_at_the_wounded():
    table = Table([guard("Al", 4, 5), archer("Ann", 2, 4, current_hp=5), fighter("Bob", 6, 4, speed=40)])
    board = draft(table)
    assert actions_of(board)[0] == ("attack", "Ann")
    assert all(table.fight.ground.distance((4, 5), square) > 5 for square in board.path[:-1])


def test_it_begins_a_spell_and_releases_it_on_foes_but_not_on_the_friend_among_them():
    table = Table(
        [dummy("Ann", 6, 4), dummy("Al", 6, 5), caster("Bob", 0, 0, BLAST, tokens=1), dummy("Cy", 5, 4)]
    )
    assert actions_of(draft(table)) == [("cast", "Blast")]
    play(table, "Bob")
    play(table, "Bob")
    assert [table[name].hp for name in ("Ann", "Al", "Bob", "Cy")] == [94, 94, 100, 100]


def test_an_area_allows_for_where_a_friend_is_going():
    table = Table([dummy("Ann", 8, 4), caster("Bob", 0, 0, BLAST, tokens=1), fighter("Cy", 4, 4)])
    play(table, "Bob")
    blast, charge = drafts(table, "Bob", "Cy")
    assert table.fight.ground.distance(blast.actions[0].at, charge.path[-1]) > BLAST["radius"]


@pytest.mark.parametrize(("weapon", "quickens"), [(BOW, False), ({**BOW, "dice": "5d6"}, True)])
def test_it_quickens_only_a_spell_that_would_break(weapon, quickens):
    roster = [archer("Ann", 0, 0, weapons=[weapon]), mage("Bob", 3, 0, spells=[BOLT], spell_slots=10)]
    assert draft(Table(roster)).actions[0].quickened == quickens


def test_it_heals_a_fallen_friend_but_not_a_scratch():
    def table(hp):
        return Table([dummy("Ann", 19, 9), caster("Bob", 0, 0, CURE), dummy("Cy", 9, 0, current_hp=hp)])

    assert draft(table(90)) == HOLD
    fallen = table(0)
    play(fallen, "Bob")
    play(fallen, "Bob")
    assert fallen["Cy"].hp == 3


def test_it_binds_the_most_dangerous_foe():
    table = Table([fighter("Ann", 0, 0), fighter("Al", 0, 2, weapons=[MAUL]), caster("Bob", 4, 0, HOLDING)])
    play(table, "Bob")
    assert actions_of(draft(table))[0] == ("release", "Al")


def test_it_switches_a_good_feat_on_and_leaves_it_on():
    curse = {"name": "Curse", "mode": "switchable", "harms": "1d6"}
    table = Table([dummy("Ann", 0, 0), fighter("Bob", 1, 0, traits=[curse, TRAITS[0]])])
    assert actions_of(draft(table)) == [("use", "Rage"), ("attack", "Ann")]
    play(table, "Bob")
    assert actions_of(draft(table)) == [("attack", "Ann")] * 2


def test_it_knows_nothing_sealed_and_nobody_hidden():
    roster = [archer("Ann", 0, 0), archer("Bob", 9, 0), caster("Cy", 9, 5, BLAST)]
    blind = drafts(Table(roster), "Bob", "Cy")
    table = Table([*roster, guard("Al", 8, 0, current_hp=1)])
    table.fight.combatants["Al"] = replace(table["Al"], hidden=True)
    table.declare(does("Ann", attack("Cy"), after="0,1 0,2"))
    assert drafts(table, "Bob", "Cy") == blind


def defence(*others, **bob):
    table = Table([fighter("Ann", 0, 0), dummy("Bob", 1, 0, **bob), *others])
    table.resolve(does("Ann", attack("Bob")))
    return choose_answer(table.fight, table.prompt)


def test_it_keeps_its_last_dodge_for_a_heavy_blow_unless_this_one_would_fell_it():
    giant = fighter("Al", 4, 0, weapons=[MAUL])
    assert defence(dodges=1) == "dodge"
    assert defence(giant, dodges=1) == "take"
    assert defence(giant, dodges=2) == "dodge"
    assert defence(giant, dodges=1, current_hp=3) == "dodge"
    assert defence(dodges=2, dr=50) == "take"


def test_it_parries_only_with_an_attack_that_it_can_spare():
    assert defence(weapons=[MAUL], dodges=1) == "parry"
    assert defence(weapons=[MAUL], attacks=2) == "take"


def test_it_turns_a_lost_attack_on_the_wounded():
    foes = [dummy("Ann", 0, 0, current_hp=1), dummy("Al", 0, 1), dummy("Abe", 0, 2, current_hp=50)]
    table = Table([*foes, archer("Bob", 5, 0)]).resolve(does("Bob", attack("Ann"), attack("Ann")))
    assert choose_answer(table.fight, table.prompt) == "target Abe"


def test_the_very_fast_charge_from_afar():
    board = draft(Table([dummy("Ann", 0, 0), fighter("Bob", 150, 0, speed=1000)], width=200, height=200))
    assert (board.path[-1], actions_of(board)) == ((1, 0), [("attack", "Ann")])


def test_on_a_large_map_bots_find_the_door_though_it_is_out_of_their_way():
    ground = {"walls": [[[5, 0], [5, 20]], [[5, 21], [5, 100]]], "doors": [{"line": [[5, 20], [5, 21]]}]}
    table = Table(
        [dummy("Ann", 0, 0), fighter("Bob", 6, 0), fighter("Cy", 7, 0)], width=99, height=100, **ground
    )
    for _ in range(10):
        play(table, "Bob", "Cy")
    assert table["Ann"].hp < 100
