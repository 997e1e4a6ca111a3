"""What is drawn over the map before it happens: paths, lines of attack, areas and walls."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from combat.services.cerberus import reach
from combat.services.cerberus.combatant_view import CombatantView
from combat.services.cerberus.fight import Fight
from combat.services.cerberus.lost_targets import followed_path
from combat.services.cerberus.plan import Plan
from combat.services.core.grid.geometry import FEET, Corner, Path, Square, Wall
from combat.services.core.grid.paths import Pathfinder

from .prompts import Prompts

# Past this, an area is shaded only near its centre: it covers all that a screen shows.
_WIDEST_SHADED = 30


# A square, and how many in a row it starts.
Run = tuple[int, int, int]


class PlanShapes(Struct):
    own: bool
    path: Path = ()
    shots: list[tuple[Square, Square]] = []
    heals: list[tuple[Square, Square]] = []
    centres: list[Square] = []
    area: list[Run] = []
    walls: list[Wall] = []


class Overlay(Struct):
    drawings: list[PlanShapes] = []
    reachable: list[Run] = []
    corner: Corner | None = None


def _to_runs(squares: Iterable[Square]) -> list[Run]:
    runs: list[Run] = []
    for y, x in sorted((y, x) for x, y in squares):
        if runs and runs[-1][1] == y and runs[-1][0] + runs[-1][2] == x:
            runs[-1] = runs[-1][0], y, runs[-1][2] + 1
        else:
            runs.append((x, y, 1))
    return runs


@lru_cache(1024)
def _reachable(pathfinder: Pathfinder, feet: int) -> list[Run]:
    return _to_runs([pathfinder.at, *(path[-1] for path in pathfinder.reachable_paths(feet))])


def _squares_in_area(fight: Fight, centre: Square, radius: int) -> list[Square]:
    terrain, squares = fight.terrain.value, min(radius // FEET + 1, _WIDEST_SHADED)
    span = range(-squares, squares + 1)
    near = ((centre[0] + dx, centre[1] + dy) for dy in span for dx in span)
    return [at for at in near if terrain.contains(at) and not reach.to_square(fight, centre, at, radius)]


def _plan_shapes(fight: Fight, plan: Plan, own: bool, knows_spells: bool) -> PlanShapes:
    shapes = PlanShapes(own, (plan.start, *plan.path) if plan.path else ())
    for planned in plan.steps:
        action = planned.action
        targets = (fight.combatants[who].at for who in planned.aimed_at if who in fight.combatants)
        lines = shapes.heals if planned.effect == "heal" else shapes.shots
        lines += [(plan.stand, at) for at in targets if (plan.stand, at) not in lines]
        if action.wall:
            shapes.walls.append(action.wall)
        if action.at and planned.spell:
            shapes.centres.append(action.at)
            if knows_spells:
                shapes.area += _to_runs(_squares_in_area(fight, action.at, planned.spell.radius or 0))
    return shapes


def build_overlay(fight: Fight, views: list[CombatantView], prompts: Prompts) -> Overlay:
    if fight.ended:
        return Overlay()
    if fight.open:
        prompt = fight.open.prompt
        if not prompts.is_asked or prompt.other not in fight.combatants:
            return Overlay()
        who, other = fight.combatants[prompt.who].at, fight.combatants[prompt.other].at
        if prompt.kind != "retarget":
            shot = (other, who) if prompt.kind == "defence" else (who, other)
            return Overlay([PlanShapes(True, shots=[shot])])
        paths = filter(None, map(followed_path, prompt.options))
        return Overlay([PlanShapes(True, (who, *path)) for path in paths])
    drafter, overlay = prompts.drafter, Overlay()
    for each in views:
        if each.declaration and not (drafter and drafter.who.id == each.id):
            plan = Plan(fight, fight.combatants[each.id], each.declaration)
            overlay.drawings.append(_plan_shapes(fight, plan, own=False, knows_spells=bool(each.facts)))
    if drafter:
        overlay.drawings.append(_plan_shapes(fight, drafter.plan, True, True))
        overlay.corner = prompts.drafts.corner
        if prompts.drafts.aimed_index(drafter) is None:
            overlay.reachable = _reachable(drafter.pathfinder, drafter.plan.speed)
    return overlay
