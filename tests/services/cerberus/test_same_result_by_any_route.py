"""A tick gives the same numbers by hand, by standing order, by timer, by bot and with real dice."""

from random import Random
from typing import get_args

import pytest
from msgspec.structs import replace

from combat.services.cerberus import commands, events
from combat.services.cerberus.standing_orders import Defence, StandingOrders
from combat.services.cerberus.tick import play_tick
from combat.services.cerberus.tick_run import TickRun
from combat.services.core.dice import parse_dice
from combat.services.core.interfaces import GM
from combat.services.core.resolution import Record, Reply, Resolution, Source
from tests.support.cerberus.random_bot import random_declaration
from tests.support.cerberus.random_fights import CERBERUS, random_start

SEEDS = range(30)
TICKS = 3


class SameFaceBySize(Source):
    """All dice of one size show the same face, whoever throws them and however."""

    def __init__(self, seed):
        super().__init__(Random(seed))
        self.seed = seed

    def face_of(self, who, sides):
        return Random(f"{self.seed} {who} {sides}").randint(1, sides)

    def face(self, request):
        return self.face_of(request.who, request.sides)


def random_orders(generator):
    defences = [each for each in get_args(Defence) if each != "ask"]
    pick = generator.choice
    return StandingOrders(
        pick(defences), pick(defences), pick(["strike", "pass"]), pick(["press on", "let go"])
    )


def numbers(fight, emitted):
    harms = [
        (event.attacker, event.target, event.harm and event.harm.taken)
        + ((event.duel.attack.total, event.duel.against.total) if event.duel else ())
        for event in emitted
        if isinstance(event, events.Blow)
    ]
    return harms, [(each.hp, each.at, each.left, each.casting) for each in fight.combatants.values()]


class Tick:
    """One declared tick, and the answers that each combatant wants."""

    def __init__(self, declared, orders, dice):
        self.declared, self.orders, self.dice = declared, orders, dice
        self.asked = set()

    def choice(self, prompt):
        self.asked.add(prompt.kind)
        if prompt.kind == "dice":
            sides = parse_dice(prompt.what).sides
            return " ".join(str(self.dice.face_of(prompt.who, abs(each))) for each in sides)
        return self.orders[prompt.who].choice(prompt)

    def resolved(self, fight, answer):
        outcome = CERBERUS.decide(fight, commands.Resolve(fight.tick), GM, self.dice)
        emitted = outcome.events
        while outcome.state.open:
            outcome = CERBERUS.decide(outcome.state, answer(outcome.state), GM, self.dice)
            emitted += outcome.events
        return outcome.state, emitted

    def with_orders(self, ask_first):
        fight = self.declared.copy()
        for who, each in fight.combatants.items():
            each.orders = replace(self.orders[who], ask_first=ask_first)
        return fight

    def by_hand(self, real_dice=False):
        fight = self.declared.copy()
        for each in fight.combatants.values():
            each.real_dice = real_dice
        return self.resolved(
            fight, lambda now: commands.Answer(now.open.prompt.key, self.choice(now.open.prompt))
        )

    def by_standing_order(self):
        return self.resolved(self.with_orders(False), lambda now: pytest.fail("someone was asked"))

    def by_timer(self):
        def run_out(now):
            (awaited,) = CERBERUS.awaited(now)
            return CERBERUS.timeout_command(now, awaited.key, awaited.who)

        return self.resolved(self.with_orders(True), run_out)

    def by_bot(self):
        """As in a test fight: in one run, with a source that answers."""
        source = SameFaceBySize(self.dice.seed)
        source.reply = lambda prompt: Reply(self.choice(prompt))
        run = TickRun(self.declared.copy(), Resolution(self.declared.tick, Record(), source))
        play_tick(run)
        return run.fight, run.events


def declared(fight, generator, dice):
    for who in fight.undeclared:
        board = random_declaration(fight, who, generator)
        fight = CERBERUS.decide(fight, commands.Declare(fight.tick, who.id, board), GM, dice).state
    return fight


def test_every_path_gives_the_same_tick():
    asked = set()
    for seed in SEEDS:
        generator, dice = Random(seed), SameFaceBySize(seed)
        fight = replace(random_start(generator), waive_pauses=True, wait_for_gm=True)
        orders = {who: random_orders(generator) for who in fight.combatants}
        for _ in range(TICKS):
            tick = Tick(declared(fight, generator, dice), orders, dice)
            fight, emitted = tick.by_hand()
            paths = tick.by_standing_order(), tick.by_timer(), tick.by_bot(), tick.by_hand(real_dice=True)
            assert [numbers(*each) for each in paths] == [numbers(fight, emitted)] * len(paths), seed
            asked |= tick.asked
    assert asked == {"defence", "opportunity", "retarget", "dice"}
