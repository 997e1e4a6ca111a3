"""Where a bot stands, and how it gets to those who are out of its reach."""

from functools import lru_cache

from msgspec.structs import replace

from combat.services.cerberus import reach
from combat.services.cerberus.fight import Combatant
from combat.services.core.grid.geometry import FEET, Path, Square
from combat.services.core.grid.ground import get_ground, wall_crosses_path
from combat.services.core.grid.paths import Pathfinder
from combat.services.core.rolls import total

from .estimates import best_attack, expected_damage
from .side_plan import SidePlan

_MOST_FOES_FEARED = 4
# What is left of a foe's harm behind light cover, and behind a wall that they must first walk round.
_IN_COVER, _OUT_OF_SIGHT = 0.8, 0.5
# So that nobody walks for next to nothing.
_A_STEP = 0.05
# Squares are compared only so far away. The very fast go further by the shortest way.
_MOST_FEET_WEIGHED = 60


@lru_cache(maxsize=64)
def _ways(pathfinder: Pathfinder, feet: int, avoid: frozenset[Square]) -> list[Path]:
    """The fights of one test pass through the same positions again and again."""
    return pathfinder.reachable_paths(feet, avoid)


def half(speed: int) -> int:
    return speed // (2 * FEET) * FEET


class Positioning:
    def __init__(self, side: SidePlan, who: Combatant) -> None:
        self.side, self.who, self.ground = side, who, side.ground
        self.speed = who.speed if side.fight.mapped and not who.kept_from_moving else 0
        self.nearest = sorted(side.foes, key=lambda each: self.ground.distance(who.at, each.at))
        dr = total(who.dr)
        self._feared = [
            (each.at, max(0, own.blow - dr), own, each.speed)
            for each in self.nearest[:_MOST_FOES_FEARED]
            if (own := best_attack(each)).blow and not each.kept_from_acting
        ]
        self._guards = [
            (each.at, weapon.reach, expected_damage(each, weapon, who))
            for each in self.nearest
            if not who.hidden
            and (weapon := reach.opportunity_weapon(each))
            and self.ground.distance(who.at, each.at) <= self.speed + weapon.reach
        ]

    def danger(self, square: Square, by_weapons: bool = False) -> float:
        """The harm that the nearest foes could do there this tick, if all of them went for this bot."""
        ground, harm = self.ground, 0.0
        for at, blow, own, speed in self._feared:
            short = ground.distance(at, square) - own.feet
            if short > speed or (by_weapons and own.spell):
                continue
            dealt = blow * (own.blows_a_tick if short <= half(speed) else min(1, own.blows_a_tick))
            if ground.wall_between(at, square):
                dealt *= _OUT_OF_SIGHT
            elif not own.melee and ground.light_cover(at, square):
                dealt *= _IN_COVER
            harm += dealt
        return harm

    def toll(self, path: Path) -> float:
        """The attacks of opportunity along a path."""
        left = (self.who.at, *path)[:-1]
        return sum(blow for at, feet, blow in self._guards if any(self.side.sees(at, x, feet) for x in left))

    def _paths(self, feet: int) -> list[Path]:
        """With guards about, the ways that keep out of their reach come too."""
        if not (feet := min(feet, _MOST_FEET_WEIGHED)):
            return []
        pathfinder = self.side.fight.pathfinder(self.who)
        paths = _ways(pathfinder, feet, frozenset())
        if not self._guards:
            return paths
        squares = (self.who.at, *(path[-1] for path in paths), *pathfinder.others)
        avoid = frozenset(
            x for x in squares if any(self.side.sees(at, x, far) for at, far, _ in self._guards)
        )
        return paths + _ways(pathfinder, feet, avoid)

    def spot(self, target: Combatant, within: int, feet: int) -> Path | None:
        """The safest move of so many feet, or none, from whose end the target is in reach."""
        side, who = self.side, self.who
        if self.ground.distance(who.at, target.at) > within + feet + FEET:
            return None
        best: Path | None = None
        least = float("inf")
        if side.reaches(who, who.at, target, within):
            best, least = (), self.danger(who.at)
        for path in self._paths(feet) if least else ():
            end = path[-1]
            if side.reaches(who, end, target, within) and side.is_free(end):
                cost = self.danger(end) + _A_STEP * len(path)
                # A blow that is sure to come counts double.
                if cost < least and (cost := cost + 2 * self.toll(path)) < least:
                    best, least = path, cost
        return best

    def way_to(self, goals: list[tuple[Combatant, int]]) -> Path:
        """Into reach of the nearest goal, or failing that of any. It may lead through shut doors."""
        fight, who, ground = self.side.fight, self.who, self.ground
        goals = [goal for goal in goals if goal[0].cover != "total"]
        if not (goals and self.speed):
            return ()
        if who.reserves.general:
            shut = tuple(index for index, door in enumerate(ground.terrain.doors) if not door.open)
            ground = get_ground(fight.terrain, tuple(wall.line for wall in fight.walls), shut)
        pathfinder = replace(fight.pathfinder(who), ground=ground)

        def near(at: Square, target: Combatant, feet: int) -> bool:
            return ground.distance(at, target.at) <= feet and not ground.wall_between(at, target.at)

        goals.sort(key=lambda goal: (ground.distance(who.at, goal[0].at), -goal[1]))
        way = pathfinder.shortest_path(lambda at: near(at, *goals[0]), toward=goals[0][0].at)
        if way is None and len(goals) > 1:
            way = pathfinder.shortest_path(lambda at: any(near(at, *goal) for goal in goals))
        if way is None:
            return ()
        end = way[-1] if way else who.at
        target = next(goal[0] for goal in goals if near(end, *goal))
        if not self.ground.wall_between(end, target.at):
            return way
        # Only a shut door is in the way of the blow, so the way goes on through it.
        return (
            *(pathfinder.shortest_path(lambda at: near(at, target, FEET), via=way, toward=target.at) or way),
            target.at,
        )

    def along(self, way: Path, feet: int) -> Path:
        """As far along a way as can be walked, or to the same square by a safer one."""
        pathfinder = self.side.fight.pathfinder(self.who)
        path = pathfinder.cut_back(way, feet)
        while path and not self.side.is_free(path[-1]):
            path = pathfinder.cut_back(path[:-1])
        if not (path and self.toll(path)):
            return path
        return min((each for each in self._paths(feet) if each[-1] == path[-1]), key=self.toll, default=path)

    def door_on(self, way: Path, stand: Square) -> int | None:
        """A shut door across the way that can be opened from there."""
        fight, who = self.side.fight, self.who
        for index, door in enumerate(self.ground.terrain.doors):
            if fight.is_open(index) or index in self.side.doors or not reach.at_door(fight, stand, index):
                continue
            # If two sides pulled at once it would shut again, so they take turns.
            rivals = sorted({who.side, *(x.side for x in self.nearest if reach.at_door(fight, x.at, index))})
            if wall_crosses_path(door.line, who.at, *way) and rivals[fight.tick % len(rivals)] == who.side:
                return index
        return None
