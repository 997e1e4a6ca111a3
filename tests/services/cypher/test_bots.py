"""What tactical bots do, on the roster of `scenes`."""

import pytest

from combat.services.cypher import commands
from combat.services.cypher.bots.bot_fight import Bots
from combat.services.cypher.bots.npc_bot import plan_attacks
from combat.services.cypher.card import Check
from combat.services.cypher.house_rules import BY_THE_BOOK
from tests.support.cypher.scenes import ATTACKS, left
from tests.support.engine_journal import Journal

from .driver import Table

MAP = {"width": 40, "height": 3}


def armed(*names, **sheet):
    return {"attacks": [each for each in ATTACKS if each["name"] in names], **sheet}


class BotTable(Table):
    def __init__(self, **options):
        super().__init__(**options)
        self.bots = Bots()

    @property
    def choice(self):
        return self.bots.command(self.fight)

    def attack(self):
        """Ann's attack as the bots declare it, and the check that they bring to it."""
        declared = self.choice
        self.give(declared).give(self.choice)
        return declared, self.choice.check

    def npc_targets(self):
        return [attack.targets[0] for attack in plan_attacks(self.fight, "o", 1).attacks]


def test_they_focus_the_wounded():
    assert BotTable(ann=armed("Sword")).set("Imp", health=12).choice.targets == ("Imp",)


def test_they_focus_the_dangerous():
    assert BotTable(ann=armed("Sword"), imp={"damage": 9}).choice.targets == ("Imp",)


@pytest.mark.parametrize(("armor", "best"), [(0, "Maul"), (5, "Ray")])
def test_they_pick_the_best_attack(armor, best):
    table = BotTable(ann=armed("Knife", "Maul", "Ray", effort=0), orc={"armor": armor}).fell("Imp")
    assert table.choice.mode == best


def duel(damage, **ann):
    """Ann's check, as she alone fights an orc."""
    table = BotTable(ann=armed("Sword", **ann), bo=armed(), orc={"damage": damage, "health": 20})
    return table.fell("Imp").attack()[1]


@pytest.mark.parametrize(("damage", "spends"), [(2, False), (15, True)])
def test_they_spend_effort_where_it_is_worth_its_cost(damage, spends):
    check = duel(damage)
    assert bool(check.effort + check.damage_effort) == spends


def test_they_always_take_effort_that_edge_pays_for():
    check = duel(0, edge={"might": 3})
    assert check.effort + check.damage_effort == 1


def test_they_use_effort_to_get_through_armor():
    _, check = BotTable(ann=armed("Sword"), orc={"armor": 9}).fell("Imp").attack()
    assert 4 + 3 * check.damage_effort > 9


@pytest.mark.parametrize(("might", "levels"), [(18, 0), (19, 1)])
def test_effort_leaves_more_than_the_next_blow(might, levels):
    check = duel(15, **left(might, 20, 20))
    assert check.effort + check.damage_effort == levels


@pytest.mark.parametrize(("intellect", "command"), [(3, commands.Help), (4, commands.Attack)])
def test_they_help_a_friend_rather_than_empty_a_pool(intellect, command):
    assert isinstance(BotTable(ann=armed("Bolt", **left(20, 20, intellect))).choice, command)


@pytest.mark.parametrize(("damage", "speed", "effort"), [(2, 20, 0), (25, 20, 3), (25, 4, 1), (25, 3, 0)])
def test_they_defend_as_hard_as_the_blow_deserves(damage, speed, effort):
    table = BotTable(ann=left(20, speed, 20), orc={"damage": damage}).npc_attack()
    assert table.choice.check == Check(effort=effort)


def test_they_defend_with_the_skill_on_the_sheet():
    assert BotTable(ann={"skills": [{"name": "Speed defense"}]}).npc_attack().choice.check.skill == "trained"


@pytest.mark.parametrize(("might", "command"), [(3, commands.Reroll), (4, commands.Accept)])
def test_they_spend_xp_only_to_stay_up_the_track(might, command):
    assert isinstance(BotTable(ann=left(might, 20, 20)).npc_attack().roll("d-Ann", 2).choice, command)


def test_they_recover_when_hurt_and_refill_each_empty_pool():
    table = BotTable(ann=left(0, 0, 20))
    table.give(table.choice, 4).give(table.choice)
    assert (table.pools(), table["Ann"].track) == ((4, 1, 20), 0)


def test_they_take_no_recovery_that_is_longer_than_an_action():
    assert isinstance(BotTable(ann=left(0, 20, 20, recoveries=1)).choice, commands.Attack)


@pytest.mark.parametrize(
    ("face", "health", "effect"), [(20, 50, "impair"), (20, 12, "stun"), (19, 50, "distract"), (20, 8, "")]
)
def test_they_pick_the_effect_that_spares_most(face, health, effect):
    table = BotTable().set("Orc", health=health).aim().roll("Ann", face)
    assert table.choice.choices.effect == effect


def test_they_keep_the_damage_that_finishes_a_foe():
    choices = BotTable(rules=BY_THE_BOOK | {"initiative": "scene"}).set("Orc", health=8).aim().roll("Ann", 20)
    assert (choices.choice.choices.effect, choices.choice.choices.finish) == ("", "incapacitate")


@pytest.mark.parametrize(("imp", "bo", "caught"), [(21, 0, 2), (30, 0, 1), (21, 19, 1)])
def test_an_area_catches_those_close_together_and_keeps_clear_of_friends(imp, bo, caught):
    places = {"bo": {"at": [bo, 0]}, "orc": {"at": [20, 0]}, "imp": {"at": [imp, 0]}}
    assert len(BotTable(ann=armed("Blast", at=[0, 1]), map=MAP, **places).choice.targets) == caught


def test_npcs_gang_up_on_the_wounded():
    assert BotTable(bo=left(5, 20, 20)).npc_targets() == ["Bo", "Bo"]


def test_npcs_go_for_the_dangerous():
    assert BotTable(ann=armed("Knife"), bo=armed("Maul")).npc_targets() == ["Bo", "Bo"]


def test_npcs_leave_the_debilitated_and_those_whom_they_cannot_hurt():
    assert BotTable(ann=left(0, 0, 1)).npc_targets() == ["Bo", "Bo"]
    assert BotTable(ann=left(1, 1, 1, armor=3)).npc_targets() == ["Bo", "Bo"]


def test_npcs_do_not_fell_anyone_twice_over():
    assert BotTable(bo=left(0, 1, 20)).npc_targets() == ["Bo", "Ann"]


def test_npcs_go_for_the_nearest_on_a_map():
    places = {"ann": {"at": [0, 0]}, "orc": {"at": [1, 0]}, "imp": {"at": [31, 0]}}
    assert BotTable(bo=left(5, 20, 20, at=[30, 0]), map=MAP, **places).npc_targets() == ["Ann", "Bo"]


def test_defences_by_a_standing_order_keep_their_own_dice_through_a_change():
    table = BotTable(bo=left(9, 20, 20)).give(commands.SetStandingOrders("Bo", Check(), alone=True))
    table.dice.faces = [2, 15]
    journal = Journal(table.ruleset, table.fight, table.dice)
    journal.give(plan_attacks(table.fight, "o", 1))
    assert journal.fight.pcs["Bo"].pools.might == 6
    run = journal.change("Bo's d20", 12)
    assert (journal.fight.pcs["Bo"].pools.might, run.source.fresh_dice) == (9, 0)


def test_an_npc_keeps_its_action_if_its_target_dies_first():
    table = (
        BotTable(ann=left(0, 0, 1))
        .set("Bo", track=3)
        .give(commands.SetStandingOrders("Ann", Check(), alone=True))
    )
    table.give(plan_attacks(table.fight, "o", 1), 2)
    assert (table["Ann"].standing, table["Imp"].acted) == (False, False)
