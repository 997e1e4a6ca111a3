"""Where order can change the result (C11), and so which moves are quiet (C10)."""

from collections import defaultdict
from collections.abc import Iterator

from combat.services.core.dice import parse_dice
from combat.services.core.grid.geometry import Wall
from combat.services.core.grid.ground import wall_crosses_path
from combat.services.core.rolls import total

from . import reach
from .events import Contest
from .fight import Combatant, Fight
from .plan import Plan, PlannedAction


def worst_case(attacker: Combatant, planned: PlannedAction, target: Combatant) -> int:
    if weapon := planned.weapon:
        most = (parse_dice(weapon.dice).highest + total(attacker.damage_bonus(weapon))) * weapon.critical
    else:
        most = attacker.sheet.spell_dice(planned.spell).highest if planned.spell else 0
    return max(0, most - total(target.dr))


class Stakes:
    """The contested pairs of a tick, judged once from the plans and the state at its start."""

    def __init__(self, fight: Fight, plans: dict[str, Plan]) -> None:
        self._fight = fight
        self._plans = plans
        self._walls = [
            (who, planned.action.wall)
            for who, plan in plans.items()
            for planned in plan.steps
            if planned.effect == "wall" and planned.action.wall
        ]
        # For each one threatened: the worst that each of the others could do to them.
        self._threats: dict[str, dict[str, int]] = defaultdict(dict)
        self._not_quiet = {who for who, plan in plans.items() if plan.steps}
        for who, plan in plans.items():
            for planned in plan.steps:
                for target in self._threatened(plan, planned):
                    threats = self._threats[target.id]
                    threats[who] = threats.get(who, 0) + worst_case(plan.who, planned, target)
        # These come first: they add to `_not_quiet`, which the test for a drop reads.
        denials = [*self._denials(), *self._hindrances()]
        self.contests = list(dict.fromkeys([*self._breaks_and_drops(), *denials, *self._saves()]))

    def quiet(self, who: str) -> bool:
        return bool(self._plans[who].path) and who not in self._not_quiet

    def _caught(self, planned: PlannedAction, plan: Plan) -> tuple[bool, bool]:
        """Return whether an area catches someone where they start, and where their move ends."""
        centre, spell = planned.action.at, planned.spell
        if planned.effect != "area" or not centre or not spell or not planned.action.may_catch(plan.who.id):
            return False, False
        start = reach.catches(self._fight, centre, spell, plan.who, plan.start)
        return start, reach.catches(self._fight, centre, spell, plan.who, plan.end) if plan.path else start

    def _threatened(self, plan: Plan, planned: PlannedAction) -> list[Combatant]:
        if planned.effect in ("attack", "target"):
            return [self._plans[planned.target].who] if planned.target in self._plans else []
        if planned.effect == "area":
            others = (each for each in self._plans.values() if each is not plan)
            return [each.who for each in others if any(self._caught(planned, each))]
        return []

    def _breaks_and_drops(self) -> Iterator[Contest]:
        for b, threats in self._threats.items():
            plan, worst = self._plans[b], sum(threats.values())
            for casting in (planned.casting for planned in plan.steps if planned.casting):
                bearable = plan.who.sheet.spell_limit - casting.damage
                if worst > bearable:
                    yield from (Contest("break", a, b, casting.spell, b, worst, bearable) for a in threats)
            if worst >= plan.who.hp and (plan.steps or (plan.path and b in self._not_quiet)):
                yield from (Contest("drop", a, b, "", b, worst, plan.who.hp) for a in threats)

    def _saves(self) -> Iterator[Contest]:
        for b, plan in self._plans.items():
            for planned in plan.steps:
                threats = self._threats.get(planned.target) if planned.effect == "heal" else None
                if threats and (worst := sum(threats.values())) >= (hp := self._plans[planned.target].who.hp):
                    attackers = (a for a in threats if a != b)
                    yield from (Contest("save", a, b, "", planned.target, worst, hp) for a in attackers)

    def _hindrances(self) -> Iterator[Contest]:
        for a, plan in self._plans.items():
            for b in (planned.hinders for planned in plan.steps if planned.hinders in self._plans):
                if b != a and (self._plans[b].path or self._plans[b].steps):
                    self._not_quiet.add(b)
                    yield Contest("hinder", a, b)

    def _denials(self) -> Iterator[Contest]:
        movers = {who: plan for who, plan in self._plans.items() if plan.path}
        for a, plan in self._plans.items():
            for b, how in self._denied_by_moves(plan, movers):
                if b != a:
                    self._not_quiet.update((a, b) if how == "path" else (b,))
                    yield Contest("deny", a, b, how)
            for b, wall in self._walls:
                cuts_path = wall_crosses_path(wall, plan.start, *plan.path)
                if cuts_path:
                    self._not_quiet.add(a)
                spoils = (self._wall_spoils(wall, plan, planned) for planned in plan.steps)
                if b != a and (cuts_path or any(spoils)):
                    yield Contest("deny", a, b, "wall")

    def _denied_by_moves(self, plan: Plan, movers: dict[str, Plan]) -> Iterator[tuple[str, str]]:
        for planned in plan.steps:
            # A forced action lands wherever its target goes.
            for b in () if planned.action.forced else planned.aimed_at:
                if b in movers and reach.to_square(self._fight, plan.stand, movers[b].end, planned.reach):
                    yield b, "reach"
            if planned.effect == "area":
                for b, mover in movers.items():
                    at_start, at_end = self._caught(planned, mover)
                    if at_start != at_end:
                        yield b, "out of area" if at_start else "into area"
        for b, mover in movers.items():
            if mover.who.opposes(plan.who) and mover.end in plan.path:
                yield b, "path"

    def _wall_spoils(self, wall: Wall, plan: Plan, planned: PlannedAction) -> bool:
        targets = (self._fight.combatants[who] for who in planned.aimed_at if who != plan.who.id)
        if any(wall_crosses_path(wall, plan.stand, target.at) for target in targets):
            return True
        centre = planned.action.at
        if planned.effect != "area" or not centre:
            return False
        return wall_crosses_path(wall, plan.stand, centre) or any(
            caught and wall_crosses_path(wall, centre, square)
            for each in self._plans.values()
            for caught, square in zip(self._caught(planned, each), (each.start, each.end), strict=True)
        )
