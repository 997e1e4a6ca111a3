"""A fight driven one command at a time, as the live table drives it."""

from random import Random

import pytest
from msgspec.structs import astuple

from combat.services.core.errors import Refused
from combat.services.core.interfaces import GM, Viewer
from combat.services.core.knowledge import build_knowledge
from combat.services.core.resolution import Source
from combat.services.cypher import commands
from combat.services.cypher.card import Check, Choices, Ruling
from tests.support.cypher.scenes import document, read

MIGHT, SPEED = Ruling("might", tells_health=True), Ruling("speed")


def player(*names):
    return Viewer(plays=frozenset(names))


class QueuedDice(Source):
    """Shows the faces that a test has put in."""

    def __init__(self):
        super().__init__(Random(0))
        self.faces = []

    def face(self, request):
        return self.faces.pop(0)


class Table:
    """The roster of `scenes`. Names serve as ids, and a PC's attack is on the card of their name."""

    def __init__(self, secret=False, **options):
        file = read(document(**options))
        self.ruleset, self.dice = file.ruleset, QueuedDice()
        begun = file.ruleset.begin(file.scene, [role.name for role in file.scene.roles], {}, secret)
        self.fight, self.events = begun.state, begun.events

    def __getitem__(self, name):
        return self.fight.find(name)

    def give(self, command, *faces, actor=GM):
        self.dice.faces = list(faces)
        outcome = self.ruleset.decide(self.fight, command, actor, self.dice)
        assert not self.dice.faces
        self.fight = outcome.state
        self.events += outcome.events
        return self

    def refuses(self, command, why, actor=GM):
        with pytest.raises(Refused, match=why):
            self.give(command, actor=actor)
        return self

    def declare(self, who="Ann", mode="Sword", at=("Orc",), claims=()):
        return self.give(commands.Attack(who, who, mode, at, claims))

    def aim(self, who="Ann", ruling=MIGHT, **attack):
        """Declare an attack, and rule on it."""
        return self.declare(who, **attack).give(commands.Rule(who, ruling))

    def npc_attack(self, *targets, by="Orc", ruling=SPEED):
        """Each target's card is `d-` and their name."""
        return self.give(commands.NpcAttack("d", by, targets or ("Ann",), ruling))

    def roll(self, card, *faces, **check):
        return self.give(commands.Roll(card, Check(**check)), *faces)

    def accept(self, card, **choices):
        return self.give(commands.Accept(card, Choices(**choices)))

    def set(self, who, **numbers):
        for number, value in numbers.items():
            self.give(commands.SetNumber(who, number, value))
        return self

    def fell(self, who="Orc"):
        return self.give(commands.SetFate(who, "dead"))

    def next_round(self):
        return self.give(commands.NextRound(self.fight.round))

    def pools(self, who="Ann"):
        return astuple(self[who].pools)

    def conditions(self, who):
        return [each.name for each in self[who].conditions]

    def difficulties(self, card):
        return [each.difficulty for each in self.fight.cards[card].attempt.against]

    @property
    def awaited(self):
        return [(each.who, each.task) for each in self.ruleset.awaited(self.fight)]

    def text(self, viewer=GM):
        lines = self.ruleset.narrate(self.events, build_knowledge(self.fight.secrets, viewer))
        return "\n".join(part for line in lines for part in (line.text, *line.working))
