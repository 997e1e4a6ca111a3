"""A fight stored under the first edition of the rules keeps its results, and plays on."""

from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from combat.services.core.resolution import Source
from combat.services.cypher import commands
from combat.services.cypher.card import Check, Choices
from combat.services.cypher.fight import EDITION, FIRST_EDITION
from tests.support.cypher.random_fights import CYPHER
from tests.support.engine_journal import Journal

from .driver import MIGHT, SPEED, Table

WALLED = {"width": 6, "height": 2, "walls": [[[3, 0], [3, 2]]]}


class Twos(Source):
    def face(self, request):
        return 2


@pytest.fixture
def journal():
    """It begins with a check that nothing depends on."""
    ann = {"skills": [{"name": "Speed defence"}], "at": [0, 0]}
    table = Table(map=WALLED, ann=ann, orc={"at": [5, 0]}, imp={"level": 1})
    journal = Journal(CYPHER, replace(table.fight, edition=FIRST_EDITION), Twos(Random(0)))
    journal.give(commands.AllowRealDice("Bo", True))
    journal.give(commands.CallForCheck("notice", ("Bo",), "Notice", SPEED))
    journal.give(commands.Roll("notice-Bo"))
    journal.give(commands.Accept("notice-Bo"))
    return journal


def strike(journal, card, face, effect="", edition=FIRST_EDITION):
    journal.give(commands.NextRound(journal.fight.round))
    journal.give(commands.Attack(card, "Bo", "Sword", ("Orc",), edition=edition))
    journal.give(commands.Rule(card, MIGHT, edition=edition))
    journal.give(commands.Roll(card, face=face, edition=edition))
    journal.give(commands.Accept(card, Choices(effect), edition=edition))


def check_that_a_change_moves_nothing_else(journal):
    before = journal.fight
    assert journal.change("Bo's d20", 15).refused == []
    assert journal.fight == before


def test_a_stored_command_is_of_the_first_edition():
    assert msgspec.json.decode(b'{"type":"Roll","card":"a"}', type=commands.Command).edition == FIRST_EDITION


def test_an_old_miss_stays_a_miss_and_the_same_roll_now_hits(journal):
    strike(journal, "impair", 20, "impair")
    strike(journal, "old", 7)
    assert journal.fight.npcs["Orc"].health == 42
    strike(journal, "new", 7, edition=EDITION)
    assert journal.fight.npcs["Orc"].health == 38
    check_that_a_change_moves_nothing_else(journal)


def test_old_moves_and_attacks_through_a_wall_stand(journal):
    journal.give(commands.NpcAttack("d", "Orc", ("Ann",), SPEED))
    journal.give(commands.Place("Ann", (4, 0)))
    check_that_a_change_moves_nothing_else(journal)
    assert journal.fight.pcs["Ann"].at == (4, 0)


def test_an_old_standing_order_keeps_its_difficulty(journal):
    journal.give(commands.SetStandingOrders("Ann", Check(), True))
    journal.give(commands.NpcAttack("old", "Imp", ("Ann",), SPEED))
    assert journal.fight.pcs["Ann"].pools.might == 19
    journal.give(commands.NpcAttack("new", "Imp", ("Ann",), SPEED, edition=EDITION))
    assert journal.fight.pcs["Ann"].pools.might == 19
    check_that_a_change_moves_nothing_else(journal)


def test_a_roll_that_was_accepted_after_its_pc_had_left_keeps_its_effect(journal):
    journal.give(commands.Attack("a", "Bo", "Sword", ("Orc",)))
    journal.give(commands.Rule("a", MIGHT))
    journal.give(commands.Roll("a", face=20))
    journal.give(commands.Remove("Bo"))
    journal.give(commands.Accept("a", Choices("stun")))
    check_that_a_change_moves_nothing_else(journal)
    assert journal.fight.npcs["Orc"].has("stunned")
