"""Filling in a board: what is on offer, why the rest is not, and what a tap on the map means."""

from collections.abc import Callable
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from combat.services.core.errors import Refused
from combat.services.core.grid.geometry import FEET, Path, Square
from combat.services.core.grid.terrain import square_name
from combat.services.core.interfaces import Viewer

from . import reach
from .declaration import LONGEST_PATH, MOST_ACTIONS, Action, Declaration, Move
from .fight import Combatant, Fight
from .legality import action_problem, cost_problems, find_problems
from .plan import Plan
from .sheet import QUICKEN, Weapon


class Candidate(Struct, frozen=True):
    action: Action
    why_not: str = ""
    # The move that an attack needs first, if the drafted one won't do.
    charge: Path | None = None


def due_releases(fight: Fight, who: Combatant) -> Declaration:
    """Where a draft starts from."""
    return Declaration(
        tuple(Action("release", spell=each.spell) for each in who.casting if each.due <= fight.tick)
    )


class Drafter:
    """One combatant's draft. Each change gives a new declaration, or is refused unless `force` is on."""

    def __init__(self, fight: Fight, who: Combatant, draft: Declaration, force: bool = False) -> None:
        self.fight, self.who, self.draft, self.force = fight, who, draft, force
        self.plan = Plan(fight, who, draft)
        self.pathfinder = fight.pathfinder(who)

    def _with(self, action: Action) -> Declaration:
        return replace(self.draft, actions=(*self.draft.actions, action))

    def _plan(self, declaration: Declaration) -> Plan:
        return Plan(self.fight, self.who, declaration)

    @cached_property
    def reachable(self) -> list[Path]:
        return self.pathfinder.reachable_paths(self.plan.speed)

    def first_unaimed(self) -> int | None:
        """The first action that has still to be aimed."""
        for planned in self.plan.actions:
            aims = {
                "area": planned.action.at,
                "wall": planned.action.wall,
                "target": planned.target,
                "heal": planned.target,
                "condition": planned.target,
            }
            if not aims.get(planned.effect, True):
                return planned.index
        return None

    def assess(self, action: Action) -> Candidate:
        """A spell is aimed once it is on the board, so only its cost is judged here."""
        plan = self._plan(self._with(action))
        if cost := next(cost_problems(plan), None):
            return Candidate(action, cost)
        planned = plan.actions[-1]
        problem = None if planned.spell else action_problem(self.fight, plan, planned)
        if action.quickened and not self.who.sheet.has(QUICKEN):
            return Candidate(action, f"{self.who.name} lacks the {QUICKEN} feat.")
        if problem and problem.forceable and planned.weapon and (way := self._charge(plan)) is not None:
            return Candidate(action, charge=way)
        return Candidate(action, problem.text if problem else "")

    def _charge(self, plan: Plan) -> Path | None:
        """The shortest move from whose end the newest attack, and all else on the board, can be made."""
        fight, planned = self.fight, plan.actions[-1]
        target = fight.combatants[planned.target]
        faulty = {problem.part for problem in find_problems(fight, self.plan)}
        for path in ((), *self.reachable):
            if fight.ground.path_cost(self.who.at, path) > plan.speed:
                break
            if not reach.to_hit(fight, path[-1] if path else self.who.at, target, planned.reach):
                moved = self._plan(replace(plan.declaration, move=Move(path) if path else None))
                if all(problem.part in faulty for problem in find_problems(fight, moved)):
                    return path
        return None

    def attack_candidates(self, weapon: Weapon) -> list[Candidate]:
        ground, who = self.fight.ground, self.who
        targets = [each for each in self.fight.standing if each.id != who.id]
        targets.sort(key=lambda each: (not each.opposes(who), ground.distance(self.plan.stand, each.at)))
        return [self.assess(Action("attack", each.id, weapon.name)) for each in targets]

    def spell_candidates(self) -> list[Candidate]:
        sheet = self.who.sheet
        actions = [
            Action("release", spell=name) for name in dict.fromkeys(due.spell for due in self.plan.lapsing)
        ]
        for spell in sheet.spells:
            actions.append(Action("cast", spell=spell.name))
            if sheet.has(QUICKEN) or self.force:
                actions.append(Action("cast", spell=spell.name, quickened=True))
        return [self.assess(action) for action in actions]

    def other_candidates(self) -> list[Candidate]:
        """Feats that can be used, and doors within reach of where they will stand."""
        fight, doors = self.fight, range(len(self.fight.terrain.value.doors))
        actions = [
            Action("use", trait=each.name) for each in self.who.sheet.traits if each.mode != "permanent"
        ]
        actions += [
            Action("general", door=door) for door in doors if reach.at_door(fight, self.plan.stand, door)
        ]
        return [self.assess(action) for action in actions]

    def add(self, candidate: Candidate) -> Declaration:
        if candidate.why_not and not self.force:
            raise Refused(candidate.why_not)
        if len(self.draft.actions) >= MOST_ACTIONS:
            raise Refused(f"A declaration holds {MOST_ACTIONS} actions at most.")
        declaration = self._with(candidate.action)
        if candidate.charge is None:
            return declaration
        return replace(declaration, move=Move(candidate.charge) if candidate.charge else None)

    def attack_or_approach(self, target: Combatant) -> tuple[Declaration, str]:
        """Attack, charging if need be; failing that, close in. Also gives what the player should be told."""
        fight, weapons = self.fight, self.who.sheet.weapons
        if not weapons:
            raise Refused(f"{self.who.name} has no weapon. Tap an empty slot for a spell or another action.")
        in_hand = [action.weapon for action in self.draft.actions if action.do == "attack"][-1:]
        candidates = [
            self.assess(Action("attack", target.id, name)) for name in (*in_hand, *(w.name for w in weapons))
        ]
        best = min(candidates, key=lambda candidate: (bool(candidate.why_not), candidate.charge is not None))
        if (
            best.why_not
            and not self.force
            and not self.draft.actions
            and not any(cost_problems(self._plan(self._with(best.action))))
        ):
            ground, feet = fight.ground, weapons[0].reach
            # The search asks of thousands of squares, and distance alone rules out most.
            way = self.pathfinder.shortest_path(
                lambda at: (
                    ground.distance(at, target.at) <= feet and not reach.to_hit(fight, at, target, feet)
                )
            )
            if way and (path := self.pathfinder.cut_back(way, self.plan.speed)):
                emitted = f"{target.name} is too far to attack this tick, so {self.who.name} closes in."
                return replace(self.draft, move=Move(path)), emitted
        return self.add(best), ""

    def _moving(self, path: Path) -> Declaration:
        """The move comes first, unless only coming last keeps the board legal."""
        if not path:
            return replace(self.draft, move=None)
        moves = [Move(path), Move(path, "after")]
        if self.draft.move and self.draft.move.when == "after":
            moves.reverse()
        drafts = [replace(self.draft, move=move) for move in moves]
        return min(drafts, key=lambda draft: len(find_problems(self.fight, self._plan(draft))))

    def walk_to(self, square: Square, extend: bool = False) -> tuple[Declaration, str]:
        via = self.plan.path if extend else ()
        if not self.fight.terrain.value.contains(square):
            raise Refused(f"{square_name(square)} is off the map.")
        if not self.pathfinder.can_stop(square):
            raise Refused(f"Someone stands at {square_name(square)}.")
        way = self.pathfinder.shortest_path(lambda end: end == square, via=via)
        if way is None:
            raise Refused(f"There is no way through to {square_name(square)}.")
        path = way[:LONGEST_PATH] if self.force else self.pathfinder.cut_back(way, self.plan.speed)
        if path != way and self.draft.actions:
            # More likely a missed tap on a foe than a wish to walk.
            raise Refused(f"{square_name(square)} is beyond this tick's {self.plan.speed} ft.")
        if path == way:
            return self._moving(path), ""
        far = f"{square_name(square)} is {self.fight.ground.path_cost(self.who.at, way)} ft away"
        return self._moving(path), f"{far}. This is as far as {self.plan.speed} ft goes."

    def _watchers(self, viewer: Viewer) -> list[tuple[Combatant, Callable[[Square], bool]]]:
        """Of a secret NPC, the viewer may know only that anyone can reach the squares next to them."""

        def threatens(enemy: Combatant, feet: int) -> Callable[[Square], bool]:
            return lambda square: not reach.to_square(self.fight, enemy.at, square, feet)

        watchers = []
        for enemy in (each for each in self.fight.standing if each.opposes(self.who)):
            if enemy.secret and not viewer.may_act_for(enemy.id):
                watchers.append((enemy, threatens(enemy, FEET)))
            elif weapon := reach.opportunity_weapon(enemy):
                watchers.append((enemy, threatens(enemy, weapon.reach)))
        return watchers

    def provoked_enemies(self, viewer: Viewer) -> list[Combatant]:
        left = (self.who.at, *self.plan.path)[:-1]
        return [enemy for enemy, threatens in self._watchers(viewer) if any(map(threatens, left))]

    def safe_path(self, viewer: Viewer) -> Path | None:
        """A way to the same square, within speed, that provokes nobody."""
        squares = [self.who.at, *(path[-1] for path in self.reachable), *self.pathfinder.others]
        avoid = frozenset(
            each for _, threatens in self._watchers(viewer) for each in filter(threatens, squares)
        )
        return (
            self.pathfinder.shortest_path(lambda end: end == self.plan.end, self.plan.speed, avoid=avoid)
            or None
        )

    def repeat_attacks(self) -> Declaration | None:
        """Last tick's attacks, as many of them as can still be made."""
        last = self.fight.previous.get(self.who.id)
        drafter = Drafter(self.fight, self.who, due_releases(self.fight, self.who))
        for action in last.actions if last else ():
            if (
                action.do == "attack"
                and not (candidate := drafter.assess(replace(action, forced=False))).why_not
            ):
                drafter = Drafter(self.fight, self.who, drafter.add(candidate))
        return drafter.draft if any(action.do == "attack" for action in drafter.draft.actions) else None
