"""Hidden combatants and masked names."""

import pytest

from combat.services.cerberus import commands
from combat.services.cerberus.combatant_view import combatant_views
from combat.services.core.errors import Refused
from combat.services.core.interfaces import GM
from tests.support.cerberus.scenes import attack, does, dummy, fighter, guard

from .driver import Table, player

ANN = player("Ann")


@pytest.fixture
def table():
    table = Table([fighter("Ann", 0, 0), guard("Bob", 1, 0), dummy("Cy", 9, 9)])
    table.give(commands.Hide("Bob", True))
    return table


def seen(table):
    return repr([combatant_views(table.fight, ANN), table.text(ANN)])


def test_the_hidden_are_neither_awaited_nor_targets_and_move_unseen(table):
    assert [each.who for each in table.ruleset.awaited(table.fight)] == ["Ann", "Cy"]
    with pytest.raises(Refused, match="That target isn't in this fight"):
        table.declare(does("Ann", attack("Bob")), ANN)
    table.resolve(does("Bob", before="2,0"))
    assert (table["Bob"].at, "Bob" in seen(table)) == ((2, 0), False)
    table.give(commands.Hide("Bob", False))
    assert "The GM reveals Bob." in seen(table)
    assert "Bob moves" not in seen(table)


def test_acting_reveals(table):
    assert "Bob comes out of hiding." in table.resolve(does("Bob", attack("Ann"))).text(ANN)


@pytest.mark.parametrize(("choice", "revealed", "hp"), [("pass", False, 100), ("strike", True, 95)])
def test_a_question_for_the_hidden_names_nobody(table, choice, revealed, hp):
    table.resolve(does("Ann", before="0,1 0,2"))
    view = table.fight.as_seen(ANN)
    assert table.prompt.who == "Bob"
    assert "Bob" not in repr([view.open.prompt, table.ruleset.awaited(view), seen(table)])
    table.answer(choice)
    if table.prompt:
        table.answer("take")
    assert ("Bob" in seen(table), table["Ann"].hp) == (revealed, hp)


def test_walking_into_the_hidden_finds_them(table):
    table.give(commands.Place("Bob", (3, 0)))
    table.resolve(does("Ann", before="1,0 2,0 3,0 4,0"))
    assert (table["Ann"].at, table["Bob"].hidden) == ((2, 0), False)


def test_a_mask_covers_old_lines_too_but_not_the_gms(table):
    table.give(commands.SetHP("Cy", 50))
    table.give(commands.Mask("Cy", "A shadow"))
    assert table.text(ANN) == "The GM sets A shadow's HP from 100 to 50."
    assert [each.name for each in combatant_views(table.fight, ANN)] == ["Ann", "A shadow"]
    assert [each.name for each in combatant_views(table.fight, GM)] == ["Ann", "Bob", "Cy"]
