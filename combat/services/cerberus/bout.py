"""A whole fight between bots, on the rules that a live table runs."""

from collections.abc import Container
from random import Random

from ..bout import MOST_ROUNDS, Bout
from ..resolution import Prompt, Record, Reply, Resolution, Source
from . import events
from .bots import random_declaration
from .declaration import HOLD
from .drafting import Drafter
from .fight import Fight, round_and_tick
from .legality import accepted
from .orders import FIGHT_ON, Orders
from .play import Play
from .sheet import TICKS_A_ROUND
from .tick import play_tick

TACTICS = ("They attack the nearest foe, and dodge or parry whenever they can.",)
_TOKENS = {"attacks": "Attacks", "spells": "Spell tokens", "dodges": "Dodges", "general": "General actions"}
_BLOWS = (events.Blow, events.Blast, events.Suffered)


def sides(fight: Fight) -> dict[str, str]:
    return {each.id: each.side for each in sorted(fight.present, key=lambda each: each.npc)}


def beyond_bots(fight: Fight) -> list[str]:
    return [
        f"{each.sheet.name}: {spell.name}"
        for each in fight.present
        for spell in each.sheet.spells
        if spell.effect == "narrated" or (spell.effect == "wall" and not fight.mapped)
    ]


class _Bots(Source):
    """Answers each question as it comes, so that a tick runs once."""

    def __init__(self, fight: Fight, generator: Random, at_random: Container[str]) -> None:
        super().__init__(generator)
        self._fight, self._at_random = fight, at_random

    def reply(self, prompt: Prompt) -> Reply:
        if self._fight.combatants[prompt.who].side in self._at_random:
            return Reply(self.generator.choice(prompt.options))
        return Reply(FIGHT_ON.when_time_runs_out(prompt))

    def declare(self) -> None:
        fight = self._fight
        for who in (each for each in fight.present if each.standing):
            if who.side in self._at_random:
                draft = random_declaration(fight, who, self.generator)
            else:
                draft = Drafter(fight, who, HOLD).sensible()
            fight.declarations[who.id] = accepted(fight, who, draft, force=False)


def _left_standing(fight: Fight) -> list[str]:
    return list(dict.fromkeys(each.side for each in fight.combatants.values() if each.standing))


def bout(start: Fight, generator: Random, at_random: Container[str] = ()) -> Bout:
    fight = start.copy()
    fight.waive_pauses = True
    for each in fight.present:
        each.real_dice, each.orders = False, Orders()
    bots = _Bots(fight, generator, at_random)
    fallen = {each.id for each in fight.present if not each.standing}
    spent = {each.id: dict.fromkeys(_TOKENS.values(), 0) for each in fight.present}
    lulls: set[object] = set()
    while len(_left_standing(fight)) > 1 and fight.tick <= MOST_ROUNDS * TICKS_A_ROUND:
        if round_and_tick(fight.tick)[1] == 1:
            lull = fight.swung, *((each.at, each.hp, each.spell_slots) for each in fight.present)
            if lull in lulls:
                break
            lulls.add(lull)
        before = {each.id: each.left for each in fight.present}
        bots.declare()
        play = Play(fight, Resolution(fight.tick, Record(), bots))
        play_tick(play)
        after = {each.id: each.left for each in fight.present}
        for event in play.events:
            if isinstance(event, _BLOWS):
                lulls.clear()
            elif isinstance(event, events.TickBegan):
                after |= event.before_refill
        fallen.update(each.id for each in fight.present if not each.standing)
        for who, used in spent.items():
            for field, name in _TOKENS.items():
                used[name] += max(0, getattr(before[who], field) - getattr(after[who], field))
    for each in fight.present:
        spent[each.id]["Spell slots"] = start.combatants[each.id].spell_slots - each.spell_slots
    standing = _left_standing(fight)
    rounds = round_and_tick(max(1, fight.tick - 1))[0]
    return Bout(standing[0] if len(standing) == 1 else "", rounds, frozenset(fallen), spent)
