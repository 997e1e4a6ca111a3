"""A fight driven one command at a time, as the live table drives it."""

from random import Random

import msgspec

from combat.services.cerberus import commands
from combat.services.cerberus.declaration import Declaration
from combat.services.core.interfaces import GM, Viewer
from combat.services.core.knowledge import build_knowledge
from combat.services.core.resolution import Source
from tests.support.cerberus.scenes import document, read


def player(*names):
    return Viewer(plays=frozenset(names))


def declaration(written):
    fields = {"actions": written["actions"], "move": written.get("move"), "yields": written["yield"]}
    return msgspec.convert(fields, Declaration)


class AlwaysThree(Source):
    """Every die shows 3, so that ties fall to the rules' own order."""

    def __init__(self):
        super().__init__(Random(0))
        self.requests = []

    def face(self, request):
        self.requests.append(request)
        return 3


class Table:
    """Names serve as ids. Ticks wait for the GM's `Resolve`, unless `wait` is off."""

    def __init__(self, roster, *, wait=True, pauses=False, secret=False, **options):
        file = read(document(roster, **options))
        self.ruleset, self.dice, self.events = file.ruleset, AlwaysThree(), []
        self.fight = file.ruleset.begin(file.scene, [each["name"] for each in roster], {}, secret).state
        self.give(commands.SetPace(waive_pauses=not pauses, wait_for_gm=wait))

    def __getitem__(self, name):
        return self.fight.combatants[name]

    @property
    def prompt(self):
        return self.fight.open.prompt if self.fight.open else None

    def give(self, command, actor=GM):
        outcome = self.ruleset.decide(self.fight, command, actor, self.dice)
        self.fight = outcome.state
        self.events += outcome.events
        return outcome

    def declare(self, written, actor=GM, force=False):
        who, speaks = written["who"], written["open"]
        return self.give(commands.Declare(self.fight.tick, who, declaration(written), speaks, force), actor)

    def resolve(self, *declarations):
        for written in declarations:
            self.declare(written)
        self.give(commands.Resolve(self.fight.tick))
        return self

    def answer(self, choice, actor=GM, note=""):
        return self.give(commands.Answer(self.prompt.key, choice, note), actor)

    def events_of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def text(self, viewer=GM):
        lines = self.ruleset.narrate(self.events, build_knowledge(self.fight.secrets, viewer))
        return "\n".join(part for line in lines for part in (line.text, *line.working))
