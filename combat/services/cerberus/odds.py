"""The exact chances of a blow and of a whole board, from what one seat may know.

A defender is taken to stay put, to dodge while they can and then to parry, and to act after the attacker.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from fractions import Fraction
from functools import lru_cache
from operator import add
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from combat.services.core.budget import Budget
from combat.services.core.dice import Dice, parse_dice
from combat.services.core.interfaces import Viewer
from combat.services.core.probability import MOST_WORK, Distribution, TooMuchWork, dice_distribution
from combat.services.core.resolution import Prompt
from combat.services.core.rolls import total

from . import conditions, reach
from .attack import CHANCE_DIE, CHANCE_TO_HIT, COVER_BONUS, parry_against, pay_attack, possible_defences
from .declaration import HOLD
from .drafting import due_releases
from .effects import Condition, Effect
from .fight import Casting, Combatant, Fight
from .plan import Plan, PlannedAction
from .sheet import Reserves, Spell, Weapon
from .tick_run import speakers_bonus

# A value in a distribution of damage. A hit that DR stops is 0, and can still bring a condition.
MISS = -1
# How much work, in the units of MOST_WORK, all the odds in one view may take.
MOST_WORK_A_VIEW = 500_000
# What it costs to follow one state of a defender, one total of some dice, and one action on a board.
_WORK_A_STATE, _WORK_A_TOTAL, _WORK_AN_ACTION = 300, 15, 100
_FACES = range(1, 21)
_PAIRS = len(_FACES) ** 2

NoOdds = Literal["secret", "too many dice"]
# All that a blow can change in a defender, HP apart.
_DefenderState = tuple[tuple[Condition, ...], Reserves, int]


class OpposedRoll(Struct, frozen=True):
    """Counts out of the 400 pairs of faces."""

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
    """What a whole board may do to one combatant."""

    # By the action's place on the board.
    hit_odds: dict[int, HitOdds]
    fall_odds: FallOdds
    defences: tuple[str, ...]


class _Step(Struct):
    """One action on a board, against one combatant."""

    index: int
    # As they will be by then.
    attacker: Combatant
    means: Weapon | Spell
    cover: bool = False

    @property
    def effect(self) -> str:
        return "target" if isinstance(self.means, Weapon) else self.means.effect

    @property
    def condition(self) -> Effect | None:
        return self.means.inflicts if isinstance(self.means, Weapon) else self.means.grants


class _Blow(Struct, frozen=True):
    """One blow against one defence."""

    dice: Dice
    dr: int
    # For each kind of hit: in how many of the 400 pairs of faces it comes, its multiplier and its divisor.
    kinds: tuple[tuple[int, int, int], ...]

    def after_dr(self, roll: int, multiplier: int, divisor: int) -> int:
        return max(0, max(0, roll) * multiplier // divisor - self.dr)

    def damage(self, budget: Budget) -> Distribution:
        """Return the damage taken, out of the same number of ways whatever the defence."""
        if budget.left < 0:
            raise TooMuchWork
        rolls = dice_distribution(self.dice)
        budget.spend(_WORK_A_TOTAL * len(rolls.ways))
        misses = _PAIRS - sum(pairs for pairs, _, _ in self.kinds)
        hits = [
            (self.after_dr(roll, multiplier, divisor), count * pairs)
            for pairs, multiplier, divisor in self.kinds
            for roll, count in rolls.ways
        ]
        return Distribution.of([(MISS, misses * rolls.total_ways), *hits])


def _roll_totals(reflex: int, bonus: str) -> list[int]:
    return [face + reflex + speakers_bonus(bonus, face + reflex) for face in _FACES]


@lru_cache(maxsize=1024)
def _count_opposed_roll(
    attack: tuple[int, str], defence: tuple[int, str], cover: bool, wins_ties: bool
) -> OpposedRoll:
    attacks = _roll_totals(*attack)
    defences = [each + (COVER_BONUS if cover else 0) for each in _roll_totals(*defence)]
    beats = [sum(mine > theirs for theirs in defences) for mine in attacks]
    ties = [defences.count(mine) for mine in attacks]
    won = list(map(add, beats, ties)) if wins_ties else beats
    return OpposedRoll(sum(beats), sum(ties), sum(won), won[-1])


def opposed_roll(fight: Fight, attacker: Combatant, target: Combatant, cover: bool) -> OpposedRoll:
    attack, defence = (
        (total(each.reflex), fight.rules.declaration_bonus if each.id == fight.speaker else "none")
        for each in (attacker, target)
    )
    return _count_opposed_roll(attack, defence, cover, fight.rules.ties == "attacker")


def _damage_dice(attacker: Combatant, means: Weapon | Spell) -> tuple[Dice, int]:
    """Return the dice, and the multiplier of a critical."""
    if isinstance(means, Spell):
        return attacker.sheet.spell_dice(means), 1
    dice = parse_dice(means.dice)
    return replace(dice, flat=dice.flat + total(attacker.damage_bonus(means))), means.critical


def _build_blow(fight: Fight, step: _Step, target: Combatant, defence: str) -> _Blow:
    halved = 0
    if defence == "take":
        whole = _PAIRS * CHANCE_TO_HIT // CHANCE_DIE if step.cover else _PAIRS
        critical = whole // len(_FACES)
    else:
        roll = opposed_roll(fight, step.attacker, target, step.cover)
        whole, critical = roll.won, roll.critical
        if defence == "parry" and parry_against(target, step.means) == "halves":
            halved = _PAIRS - whole
    dice, multiplier = _damage_dice(step.attacker, step.means)
    kinds = (whole - critical, 1, 1), (critical, multiplier, 1), (halved, 1, 2)
    return _Blow(dice, total(target.dr), tuple(kind for kind in kinds if kind[0]))


def _add_damage(before: Distribution, blow: Distribution, most: int) -> Distribution:
    totals: defaultdict[int, int] = defaultdict(int)
    for had, ways in before.ways:
        so_far = max(0, had)
        for taken, count in blow.ways:
            totals[had if taken == MISS else so_far + taken] += ways * count
    return Distribution.of((min(most, total), count) for total, count in totals.items())


def _hit_odds(blows: Sequence[tuple[int, _Blow]]) -> HitOdds:
    """Combine the blows against each state of a defender, each with the number of ways to that state."""
    hits = halved = 0
    extremes = []
    for ways, blow in blows:
        rolls = blow.dice.lowest, blow.dice.highest
        for pairs, multiplier, divisor in blow.kinds:
            hits += ways * pairs
            halved += ways * pairs if divisor > 1 else 0
            extremes += [blow.after_dr(roll, multiplier, divisor) for roll in rolls]
    all_ways = _PAIRS * sum(ways for ways, _ in blows)
    least, most = min(extremes, default=0), max(extremes, default=0)
    return HitOdds(Fraction(hits, all_ways), Fraction(halved, all_ways), least, most)


def _fall_odds(target: Combatant, taken: Distribution) -> FallOdds:
    limit = target.sheet.spell_limit
    breaks = tuple(
        (each.spell, taken.at_least(min(target.hp, max(0, limit - each.damage + 1))))
        for each in target.casting
    )
    return FallOdds(taken.at_least(target.hp), breaks)


def _defender_state(who: Combatant) -> _DefenderState:
    return who.conditions, who.left, who.free_slots


def _defend(fight: Fight, target: Combatant, step: _Step) -> str:
    """Choose the target's defence, and pay for it."""
    defences = possible_defences(fight, target, step.means) if step.effect == "target" else []
    if "dodge" in defences:
        target.left = target.left.less(dodges=1)
    elif defences:
        pay_attack(target)
    return defences[0] if defences else "take"


def _outcomes(
    fight: Fight, target: Combatant, step: _Step, damage: Distribution
) -> Iterator[tuple[_DefenderState, Distribution]]:
    """Yield each state that a blow can leave the defender in, with the damage that leads to it."""
    if not step.condition:
        yield _defender_state(target), damage
        return
    needed = 1 if isinstance(step.means, Weapon) else 0
    yield _defender_state(target), Distribution(tuple(each for each in damage.ways if each[0] < needed))
    conditions.add(fight, target, step.condition, mid_tick=True)
    yield _defender_state(target), Distribution(tuple(each for each in damage.ways if each[0] >= needed))


def _play_out(
    fight: Fight, target: Combatant, steps: Sequence[_Step], budget: Budget, hits_only: bool
) -> TargetOdds:
    """Follow the steps through every state of the defender. With `hits_only`, the fall odds mean nothing."""
    states = {_defender_state(target): Distribution(((MISS, 1),))}
    hit_odds, defences, own_budget = {}, [], Budget(MOST_WORK)
    for step in steps:
        harms = step.effect in ("target", "area")
        # A later hit depends on this damage only if that can bring a condition.
        counts = harms and (not hits_only or (step.condition and step is not steps[-1]))
        after: defaultdict[_DefenderState, list[tuple[int, int]]] = defaultdict(list)
        blows = []
        for state, before in states.items():
            who, damage = copy(target), Distribution(((0, 1),))
            who.conditions, who.left, who.free_slots = state
            defences.append(_defend(fight, who, step))
            if harms:
                blow = _build_blow(fight, step, who, defences[-1])
                blows.append((before.total_ways, blow))
                damage = blow.damage(budget) if counts else damage
            work = _WORK_A_STATE + len(before.ways) * len(damage.ways)
            if not (own_budget.spend(work) and budget.spend(work)):
                raise TooMuchWork
            for outcome, part in _outcomes(fight, who, step, damage):
                if part.ways:
                    taken = _add_damage(before, part, 1 if hits_only else target.hp) if counts else before
                    after[outcome] += taken.ways
        states = {state: Distribution.of(ways) for state, ways in after.items()}
        if harms:
            hit_odds[step.index] = _hit_odds(blows)
    taken = Distribution.of(each for damage in states.values() for each in damage.ways)
    used = tuple(each for each in ("dodge", "parry") if each in defences)
    return TargetOdds(hit_odds, _fall_odds(target, taken), used)


class BoardOdds:
    """The odds of one board, in a fight as the seat sees it. Only the speaker's declaration is read."""

    def __init__(
        self, fight: Fight, plan: Plan, viewer: Viewer, budget: Budget | None = None, speaking: bool = False
    ) -> None:
        self._fight, self._viewer = fight.copy(), viewer
        self._fight.speaker = plan.who.id if speaking else fight.speaker
        self._plan, self._budget = plan, budget or Budget(MOST_WORK_A_VIEW)
        self._steps: dict[str, list[_Step]] = {}
        # The damage of each harmful action before DR, which is the attacker's own to know.
        self.before_dr: dict[int, tuple[int, int]] = {}
        self._fight.combatants[plan.who.id].at = plan.stand
        attacker = replace(plan.who, at=plan.stand)
        for planned in plan.steps:
            if not attacker.kept_from_acting or plan.declaration.forced:
                attacker = self._add_steps(planned, attacker)

    def _reached(self, planned: PlannedAction, attacker: Combatant) -> list[Combatant]:
        fight, action = self._fight, planned.action
        if planned.effect == "area" and planned.spell and action.at:
            if reach.to_square(fight, attacker.at, action.at, planned.reach) and not action.forced:
                return []
            near = (each for each in fight.present if action.may_catch(each.id))
            return [each for each in near if reach.catches(fight, action.at, planned.spell, each, each.at)]
        target = fight.combatants.get(planned.target or (attacker.id if planned.effect == "narrated" else ""))
        if not (target and target.standing):
            return []
        blocked = planned.aimed_at and reach.to_hit(fight, attacker.at, target, planned.reach)
        return [] if blocked and target.id != attacker.id and not action.forced else [target]

    def _add_steps(self, planned: PlannedAction, attacker: Combatant) -> Combatant:
        """Note whom an action would reach, and return the attacker as it leaves them."""
        fight, means, after = self._fight, planned.weapon or planned.spell, copy(attacker)
        if planned.trait and attacker.has_on(planned.trait):
            conditions.remove(after, planned.trait.name)
        elif planned.trait:
            conditions.add(fight, after, planned.trait.effect, mid_tick=True)
        harms = planned.effect in ("attack", "target", "area")
        grants = planned.spell and planned.spell.grants
        for target in self._reached(planned, attacker) if harms or grants else ():
            if grants and target.id == attacker.id:
                conditions.add(fight, after, grants, mid_tick=True)
            if not means:
                continue
            self._budget.spend(_WORK_AN_ACTION)
            direct = planned.effect in ("attack", "target") and not (planned.weapon and planned.weapon.melee)
            cover = direct and reach.in_light_cover(fight, attacker, target)
            self._steps.setdefault(target.id, []).append(_Step(planned.index, attacker, means, cover))
            if harms:
                dice, multiplier = _damage_dice(attacker, means)
                self.before_dr[planned.index] = max(0, dice.lowest), max(0, dice.highest) * multiplier
        return after

    @property
    def targets(self) -> list[str]:
        return [
            who for who, steps in self._steps.items() if any(each.index in self.before_dr for each in steps)
        ]

    def _after_paying(self, target: Combatant) -> Combatant:
        """Return the target once they have paid for their own board, as far as it is known."""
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

    def against(self, who: str, hits_only: bool = False) -> TargetOdds | NoOdds:
        """Return the odds against one of the `targets`. Those of hits alone take next to no work."""
        target = self._fight.combatants[who]
        if not target.is_known_to(self._viewer):
            return "secret"
        try:
            return _play_out(
                self._fight, self._after_paying(target), self._steps[who], self._budget, hits_only
            )
        except TooMuchWork:
            return "too many dice"


def _find_means(fight: Fight, prompt: Prompt) -> Weapon | Spell | None:
    """Return the weapon or spell as it was when the tick began, even if the sheet has changed since."""
    start = fight.open.start if fight.open else fight
    if attacker := start.combatants.get(prompt.other):
        for planned in Plan(start, attacker, start.declarations.get(attacker.id, HOLD)).actions:
            if prompt.key == f"t{fight.tick}/{attacker.id}/{planned.index}>{prompt.who}":
                return planned.weapon or planned.spell
    return fight.combatants[prompt.other].sheet.weapon(prompt.what)


def defence_odds(
    fight: Fight, prompt: Prompt, viewer: Viewer
) -> dict[str, tuple[HitOdds, FallOdds]] | NoOdds:
    """Return what each answer to a defence prompt risks, from this blow alone."""
    attacker, target = fight.combatants[prompt.other], fight.combatants[prompt.who]
    if not (attacker.is_known_to(viewer) and target.is_known_to(viewer)):
        return "secret"
    means = _find_means(fight, prompt)
    if not means:
        return {}
    step = _Step(0, attacker, means, "cover" in prompt.why.split())
    blows = {each: _build_blow(fight, step, target, each) for each in prompt.options}
    try:
        return {
            each: (_hit_odds([(1, blow)]), _fall_odds(target, blow.damage(Budget(MOST_WORK))))
            for each, blow in blows.items()
        }
    except TooMuchWork:
        return "too many dice"
