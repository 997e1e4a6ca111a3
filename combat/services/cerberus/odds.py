"""The exact chances of a blow and of a whole board, from what one seat may know.

A defender is taken to stay put, to dodge while they can and then to parry, and to act after the attacker.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from combat.services.core.dice import Dice, parse_dice
from combat.services.core.interfaces import Viewer
from combat.services.core.probability import (
    MOST_WORK,
    Distribution,
    TooMuchWork,
    dice_distribution,
    lowest_total,
)
from combat.services.core.resolution import Prompt
from combat.services.core.rolls import total

from . import reach
from .attack import CHANCE_DIE, CHANCE_TO_HIT, COVER_BONUS, parry_against, pay_attack, possible_defences
from .conditions import add, remove
from .declaration import HOLD
from .drafting import due_releases
from .effects import Condition
from .fight import Casting, Combatant, Fight
from .plan import Plan, PlannedAction
from .sheet import Reserves, Spell, Weapon
from .tick_run import speakers_bonus

# In a spread of damage. A hit that DR stops is 0, and can still bestow a condition.
MISS = -1
_FACES = range(1, 21)
_PAIRS = len(_FACES) ** 2
# What it costs to follow one more state of a defender, in the units of MOST_WORK.
_WORK_A_STATE = 300

NoOdds = Literal["secret", "too many dice"]
# All that a blow can change in a defender, HP apart.
_Guard = tuple[tuple[Condition, ...], Reserves, int]


class OpposedRoll(Struct, frozen=True):
    """Of the 400 pairs of faces."""

    beats: int
    ties: int
    # Won by the attacker under the house rule for ties, and how many of those on a natural 20.
    won: int
    critical: int


class HitOdds(Struct, frozen=True):
    hits: Fraction
    # The part of `hits` that a parry halves.
    halved: Fraction
    # The damage of a hit, after DR and with criticals.
    least: int
    most: int


class FallOdds(Struct, frozen=True):
    falls: Fraction
    # Each spell under way, with the chance that it breaks or falls with its caster.
    breaks: tuple[tuple[str, Fraction], ...]


class TargetOdds(Struct, frozen=True):
    """What is in store for one combatant."""

    # By the action's place on the board.
    risks: dict[int, HitOdds]
    fate: FallOdds
    defences: tuple[str, ...]


class _Step(Struct):
    index: int
    # As they will be by then.
    attacker: Combatant
    means: Weapon | Spell
    cover: bool = False

    @property
    def effect(self) -> str:
        return "target" if isinstance(self.means, Weapon) else self.means.effect


def _totals(reflex: int, bonus: str) -> list[int]:
    return [face + reflex + speakers_bonus(bonus, face + reflex) for face in _FACES]


@lru_cache(maxsize=1024)
def _count_opposed_roll(
    attack: tuple[int, str], defence: tuple[int, str], cover: bool, wins_ties: bool
) -> OpposedRoll:
    attacks, defences = _totals(*attack), [each + COVER_BONUS * cover for each in _totals(*defence)]
    beats = [sum(mine > theirs for theirs in defences) for mine in attacks]
    ties = [defences.count(mine) for mine in attacks]
    return OpposedRoll(
        sum(beats), sum(ties), sum(beats) + sum(ties) * wins_ties, beats[-1] + ties[-1] * wins_ties
    )


def opposed_roll(fight: Fight, attacker: Combatant, target: Combatant, cover: bool) -> OpposedRoll:
    attack, defence = (
        (total(each.reflex), fight.rules.declaration_bonus if each.id == fight.speaker else "none")
        for each in (attacker, target)
    )
    return _count_opposed_roll(attack, defence, cover, fight.rules.ties == "attacker")


def _dice(attacker: Combatant, means: Weapon | Spell) -> tuple[Dice, int]:
    """With the multiplier of a critical."""
    if isinstance(means, Spell):
        return attacker.sheet.spell_dice(means), 1
    dice = parse_dice(means.dice)
    return replace(dice, flat=dice.flat + total(attacker.damage_bonus(means))), means.critical


@lru_cache(maxsize=1024)
def _damage(dice: Dice, multiplier: int, dr: int, whole: int, critical: int, halved: int) -> Distribution:
    rolls = dice_distribution(dice).ways
    if len(rolls) > MOST_WORK // 20:
        raise TooMuchWork
    kinds = ((whole - critical, 1, 1), (critical, multiplier, 1), (halved, 1, 2))
    hits = [
        (max(0, max(0, roll) * times // share - dr), count * ways)
        for ways, times, share in kinds
        for roll, count in rolls
    ]
    return Distribution.of([(MISS, (_PAIRS - whole - halved) * sum(count for _, count in rolls)), *hits])


def _blow(fight: Fight, step: _Step, target: Combatant, defence: str) -> tuple[Distribution, Fraction]:
    """The damage taken, out of the same number of ways whatever the defence; and the chance of a halving."""
    halved = 0
    if defence == "take":
        whole = _PAIRS * CHANCE_TO_HIT // CHANCE_DIE if step.cover else _PAIRS
        critical = whole // len(_FACES)
    else:
        fought = opposed_roll(fight, step.attacker, target, step.cover)
        whole, critical = fought.won, fought.critical
        if defence == "parry" and parry_against(target, step.means) == "halves":
            halved = _PAIRS - whole
    damage = _damage(*_dice(step.attacker, step.means), total(target.dr), whole, critical, halved)
    return damage, Fraction(halved, _PAIRS)


@lru_cache(maxsize=1024)
def _piled(before: Distribution, blow: Distribution, most: int) -> Distribution:
    return Distribution.of(
        (had if taken == MISS else min(most, max(0, had) + taken), ways * count)
        for had, ways in before.ways
        for taken, count in blow.ways
    )


def _risk(blows: Sequence[tuple[int, Distribution, Fraction]]) -> HitOdds:
    """Each is a blow against one state of the defender, with the number of ways to that state."""
    ways = sum(count for count, _, _ in blows)
    taken = [value for _, blow, _ in blows for value, _ in blow.ways if value != MISS]
    return HitOdds(
        sum((count * blow.at_least(0) for count, blow, _ in blows), Fraction()) / ways,
        sum((count * halved for count, _, halved in blows), Fraction()) / ways,
        min(taken, default=0),
        max(taken, default=0),
    )


def _fate(target: Combatant, taken: Distribution) -> FallOdds:
    limit = target.sheet.spell_limit
    return FallOdds(
        taken.at_least(target.hp),
        tuple(
            (each.spell, taken.at_least(min(target.hp, max(0, limit - each.damage + 1))))
            for each in target.casting
        ),
    )


def _guard(who: Combatant) -> _Guard:
    return who.conditions, who.left, who.free_slots


def _defend(fight: Fight, target: Combatant, step: _Step) -> str:
    defences = possible_defences(fight, target, step.means) if step.effect == "target" else []
    if "dodge" in defences:
        target.left = target.left.less(dodges=1)
    elif defences:
        pay_attack(target)
    return defences[0] if defences else "take"


def _branches(
    fight: Fight, target: Combatant, means: Weapon | Spell, blow: Distribution
) -> Iterator[tuple[_Guard, Distribution]]:
    """A blow that can bestow a condition leaves the defender in one of two states."""
    effect, needed = (means.grants, 0) if isinstance(means, Spell) else (means.inflicts, 1)
    if not effect:
        yield _guard(target), blow
        return
    yield _guard(target), Distribution(tuple(each for each in blow.ways if each[0] < needed))
    add(fight, target, effect, mid_tick=True)
    yield _guard(target), Distribution(tuple(each for each in blow.ways if each[0] >= needed))


def _forecast(fight: Fight, target: Combatant, steps: Sequence[_Step]) -> TargetOdds:
    states = {_guard(target): Distribution(((MISS, 1),))}
    risks, defences, work = {}, [], 0
    for step in steps:
        harms = step.effect in ("target", "area")
        after: defaultdict[_Guard, list[tuple[int, int]]] = defaultdict(list)
        blows = []
        for guard, before in states.items():
            who = copy(target)
            who.conditions, who.left, who.free_slots = guard
            defences.append(_defend(fight, who, step))
            blow, halved = (
                _blow(fight, step, who, defences[-1]) if harms else (Distribution(((0, 1),)), Fraction())
            )
            work += _WORK_A_STATE + len(before.ways) * len(blow.ways)
            if work > MOST_WORK:
                raise TooMuchWork
            blows.append((sum(count for _, count in before.ways), blow, halved))
            for state, part in _branches(fight, who, step.means, blow):
                after[state] += (_piled(before, part, target.hp) if harms else before).ways * bool(part.ways)
        states = {guard: Distribution.of(ways) for guard, ways in after.items() if ways}
        if harms:
            risks[step.index] = _risk(blows)
    taken = Distribution.of(each for spread in states.values() for each in spread.ways)
    return TargetOdds(
        risks, _fate(target, taken), tuple(each for each in ("dodge", "parry") if each in defences)
    )


def _is_secret(who: Combatant, viewer: Viewer) -> bool:
    return who.secret and not viewer.may_act_for(who.id)


class BoardOdds:
    """`fight` is as the seat sees it. Of all declarations, only the first speaker's is read."""

    def __init__(self, fight: Fight, plan: Plan, viewer: Viewer, speaking: bool = False) -> None:
        self._fight, self._viewer = fight.copy(), viewer
        self._fight.speaker = plan.who.id if speaking else fight.speaker
        self._plan = plan
        self._steps: dict[str, list[_Step]] = {}
        # The damage of each harmful action before DR, which is the attacker's own to know.
        self.raw: dict[int, tuple[int, int]] = {}
        self._fight.combatants[plan.who.id].at = plan.stand
        attacker = replace(plan.who, at=plan.stand)
        for planned in plan.steps:
            if not attacker.kept_from_acting or plan.declaration.forced:
                attacker = self._follow(planned, attacker)

    def _reached(self, planned: PlannedAction, attacker: Combatant) -> list[Combatant]:
        fight, action = self._fight, planned.action
        if planned.effect == "area" and planned.spell and action.at:
            if reach.to_square(fight, attacker.at, action.at, planned.reach) and not action.forced:
                return []
            near = (each for each in fight.present if action.may_catch(each.id))
            return [each for each in near if reach.catches(fight, action.at, planned.spell, each, each.at)]
        target = fight.combatants.get(planned.target or attacker.id * (planned.effect == "narrated"))
        if not (target and target.standing):
            return []
        blocked = planned.aimed_at and reach.to_hit(fight, attacker.at, target, planned.reach)
        return [] if blocked and target.id != attacker.id and not action.forced else [target]

    def _follow(self, planned: PlannedAction, attacker: Combatant) -> Combatant:
        """Gives the attacker as the deed leaves them."""
        fight, means, after = self._fight, planned.weapon or planned.spell, copy(attacker)
        if planned.trait and attacker.has_on(planned.trait):
            remove(after, planned.trait.name)
        elif planned.trait:
            add(fight, after, planned.trait.effect, mid_tick=True)
        harms = planned.effect in ("attack", "target", "area")
        grants = planned.spell and planned.spell.grants
        for target in self._reached(planned, attacker) if harms or grants else ():
            if grants and target.id == attacker.id:
                add(fight, after, grants, mid_tick=True)
            if not means:
                continue
            direct = planned.effect in ("attack", "target") and not (planned.weapon and planned.weapon.melee)
            cover = direct and reach.in_light_cover(fight, attacker, target)
            self._steps.setdefault(target.id, []).append(_Step(planned.index, attacker, means, cover))
            if harms:
                dice, multiplier = _dice(attacker, means)
                self.raw[planned.index] = max(0, lowest_total(dice)), max(0, dice.highest) * multiplier
        return after

    @property
    def targets(self) -> list[str]:
        return [who for who, steps in self._steps.items() if any(each.index in self.raw for each in steps)]

    def _ready(self, target: Combatant) -> Combatant:
        """Once they have paid for their own board, as far as it is known."""
        fight, who = self._fight, copy(target)
        spoken = fight.declarations.get(who.id) if who.id == fight.speaker else None
        own = who.id == self._plan.who.id
        plan = self._plan if own else Plan(fight, who, spoken or due_releases(fight, who))
        who.left = who.left.less(attacks=plan.tokens.attacks, dodges=plan.tokens.dodges)
        who.free_slots = max(0, who.board_width - plan.board_slots)
        begun = (Casting("", planned.means, 0) for planned in plan.actions if planned.effect == "begin")
        # Who is caught in their own spell has released it by then.
        kept = plan.continuing if own else (each for each in who.casting if each not in plan.lapsing)
        who.casting = (*kept, *begun)
        return who

    def against(self, who: str) -> TargetOdds | NoOdds:
        target = self._fight.combatants[who]
        if _is_secret(target, self._viewer):
            return "secret"
        try:
            return _forecast(self._fight, self._ready(target), self._steps[who])
        except TooMuchWork:
            return "too many dice"


def _means_of(fight: Fight, prompt: Prompt) -> Weapon | Spell | None:
    """A board keeps the weapons that it began the tick with, even if the GM has since changed the sheet."""
    start = fight.open.start if fight.open else fight
    if attacker := start.combatants.get(prompt.other):
        for planned in Plan(start, attacker, start.declarations.get(attacker.id, HOLD)).actions:
            if prompt.key == f"t{fight.tick}/{attacker.id}/{planned.index}>{prompt.who}":
                return planned.weapon or planned.spell
    return fight.combatants[prompt.other].sheet.weapon(prompt.what)


def defence_odds(
    fight: Fight, prompt: Prompt, viewer: Viewer
) -> dict[str, tuple[HitOdds, FallOdds]] | NoOdds:
    """What each answer to a defence prompt risks, from this blow alone."""
    attacker, target = fight.combatants[prompt.other], fight.combatants[prompt.who]
    if _is_secret(attacker, viewer) or _is_secret(target, viewer):
        return "secret"
    means = _means_of(fight, prompt)
    if not means:
        return {}
    step = _Step(0, attacker, means, "cover" in prompt.why.split())
    try:
        blows = {each: _blow(fight, step, target, each) for each in prompt.options}
    except TooMuchWork:
        return "too many dice"
    return {each: (_risk([(1, *blow)]), _fate(target, blow[0])) for each, blow in blows.items()}
