"""Paths among other people (G4): what blocks one, and the shortest one."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from math import dist

from msgspec import Struct

from .geometry import FEET, Path, Square, adjacent
from .ground import Ground, round_feet
from .terrain import square_name

_UNREACHED = 2**62


def _path_to(square: Square, came_from: dict[Square, Square]) -> Path:
    path = []
    while square in came_from:
        path.append(square)
        square = came_from[square]
    return tuple(reversed(path))


class Pathfinder(Struct, frozen=True):
    """Someone about to move. Enemies' squares can't be entered; nobody else's can be stopped on."""

    ground: Ground
    at: Square
    enemies: frozenset[Square]
    others: frozenset[Square]

    def can_stop(self, square: Square) -> bool:
        return square == self.at or square not in self.others

    def can_step_away(self) -> bool:
        return any(square not in self.others for square in self.ground.steps_from(self.at))

    def _step_problem(self, a: Square, b: Square) -> str | None:
        if not self.ground.terrain.contains(b):
            return "The path leaves the map."
        if not adjacent(a, b):
            return f"The path jumps from {square_name(a)} to {square_name(b)}."
        if self.ground.wall_between(a, b):
            return f"A wall blocks the step from {square_name(a)} to {square_name(b)}."
        if self.ground.window_between(a, b):
            return f"A window blocks the step from {square_name(a)} to {square_name(b)}."
        if b in self.enemies:
            return f"An enemy stands in the way at {square_name(b)}."
        return None

    def find_problem(self, path: Path, feet: int) -> str | None:
        for a, b in zip((self.at, *path), path, strict=False):
            if problem := self._step_problem(a, b):
                return problem
        if path and not self.can_stop(path[-1]):
            return f"The path ends on someone, at {square_name(path[-1])}."
        cost = self.ground.path_cost(self.at, path)
        return f"The path is {cost} ft, and speed allows {feet} ft." if cost > feet else None

    def cut_back(self, path: Path, feet: int | None = None) -> Path:
        """As much of the path as can be walked now, ending on a free square."""
        length, cost = 0, 0.0
        for index, (a, b) in enumerate(zip((self.at, *path), path, strict=False)):
            cost += self.ground.step_cost(a, b)
            if self._step_problem(a, b) or (feet is not None and round_feet(cost) > feet):
                break
            if self.can_stop(b):
                length = index + 1
        return path[:length]

    def _outward(
        self,
        start: Square,
        feet: int | None,
        avoid: frozenset[Square],
        came_from: dict[Square, Square],
        toward: Square | None = None,
    ) -> Iterator[Square]:
        """Each square that can be stopped on, nearest first. It notes the cheapest ways in `came_from`."""
        moves_from = self.ground.moves_from
        # Costs are compared in micro-feet, so that equal paths tie whatever order their steps are in.
        queue = [(0, 0, 0, 0.0, start)]
        # Nothing is cheaper than a square that is closed, or done with.
        best = dict.fromkeys(self.enemies, -1) | {start: 0}
        pushed = 0
        while queue:
            _, _, rank, cost, square = heappop(queue)
            if rank > best[square]:
                continue
            best[square] = -1
            if self.can_stop(square):
                yield square
            if square in avoid:
                continue
            for step, price in moves_from(square):
                known = best.get(step, _UNREACHED)
                if known < 0:
                    continue
                further = cost + price
                rank = round(further * 1e6)
                if rank < known and (feet is None or round_feet(further) <= feet):
                    pushed += 1
                    best[step], came_from[step] = rank, square
                    to_go = round(dist(step, toward) * FEET * 1e6) if toward else 0
                    heappush(queue, (rank + to_go, pushed, rank, further, step))

    def reachable_paths(self, feet: int, avoid: frozenset[Square] = frozenset()) -> list[Path]:
        came_from: dict[Square, Square] = {}
        ends = self._outward(self.at, feet, avoid, came_from)
        return [_path_to(end, came_from) for end in ends if end != self.at]

    def shortest_path(
        self,
        goal: Callable[[Square], bool],
        feet: int | None = None,
        *,
        via: Path = (),
        avoid: frozenset[Square] = frozenset(),
        toward: Square | None = None,
    ) -> Path | None:
        """The cheapest path that begins with `via`, never leaves a shunned square, and ends at a goal.

        Heading `toward` a square is much quicker, and finds the first goal on the way there.
        """
        came_from: dict[Square, Square] = {}
        ends = self._outward(via[-1] if via else self.at, feet, avoid, came_from, toward)
        end = next(filter(goal, ends), None)
        return None if end is None else via + _path_to(end, came_from)
