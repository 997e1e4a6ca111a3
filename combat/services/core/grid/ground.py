"""The ground of a fight: all that the rules may ask about distance, cover and steps (G1 to G4)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise, product
from math import floor, sqrt

from combat.services.core.storage import Shared

from . import geometry
from .geometry import FEET, UNIT, Corner, Path, Segment, Square, centre
from .terrain import DrawnWall, Terrain

Wall = tuple[Corner, Corner]
_Filed = dict[tuple[int, int], list[Segment]]

_BUCKET = 2 * UNIT
_MOST_REMEMBERED_LINES = 50_000
_MOST_REMEMBERED_SQUARES = 10_000


def round_feet(feet: float) -> int:
    return floor(feet / FEET + 0.5) * FEET


def wall_crosses_path(wall: DrawnWall, *squares: Square) -> bool:
    """Whether a wall, built or only planned, touches the line through these squares' centres."""
    segment = geometry.point(wall[0]), geometry.point(wall[1])
    return any(geometry.intersects(segment, (centre(a), centre(b))) for a, b in pairwise(squares))


def _buckets(segment: Segment) -> Iterator[tuple[int, int]]:
    """Every bucket that holds a point of the segment, and few others."""
    (ax, ay), (bx, by) = sorted(segment)
    for column in range(ax // _BUCKET, bx // _BUCKET + 1):
        ends = ay, by
        if ax != bx:
            left, right = max(ax, column * _BUCKET), min(bx, (column + 1) * _BUCKET)
            ends = ay + (by - ay) * (left - ax) // (bx - ax), ay + (by - ay) * (right - ax) // (bx - ax)
        for row in range(min(ends) // _BUCKET, max(ends) // _BUCKET + 1):
            yield column, row


def _filed(lines: Iterable[DrawnWall]) -> _Filed:
    """The lines, nudged off the centres of squares, under each bucket that they pass through."""
    filed: _Filed = defaultdict(list)
    for a, b in lines:
        for segment in geometry.nudge_off_centres((geometry.point(a), geometry.point(b))):
            for bucket in _buckets(segment):
                filed[bucket].append(segment)
    return filed


def _cut(filed: _Filed, a: Square, b: Square) -> bool:
    """Whether any of the filed lines touches the line between two centres."""
    line = centre(a), centre(b)
    return any(geometry.intersects(line, each) for bucket in _buckets(line) for each in filed.get(bucket, ()))


class Ground:
    def __init__(self, terrain: Terrain, raised: tuple[DrawnWall, ...] = ()) -> None:
        self.terrain = terrain
        self._obstacles = frozenset(terrain.obstacles)
        self._heights = {square: each.feet for each in terrain.platforms for square in each.squares}
        self._walls = _filed((*terrain.walls, *raised))
        self._windows = _filed(terrain.windows)
        self._lines: dict[tuple[Square, Square], bool] = {}
        self._moves: dict[Square, list[tuple[Square, float]]] = {}

    def height(self, square: Square) -> int:
        return self._heights.get(square, 0)

    def distance(self, a: Square, b: Square) -> int:
        heights = self._heights
        return geometry.distance_feet(a[0] - b[0], a[1] - b[1], heights.get(a, 0) - heights.get(b, 0))

    def wall_between(self, a: Square, b: Square) -> bool:
        """Total cover: the line between the centres touches a wall."""
        if not self._walls:
            return False
        known = self._lines.get((a, b))
        if known is None:
            if len(self._lines) > _MOST_REMEMBERED_LINES:
                self._lines.clear()
            known = self._lines[a, b] = _cut(self._walls, a, b)
        return known

    def window_between(self, a: Square, b: Square) -> bool:
        return bool(self._windows) and _cut(self._windows, a, b)

    def light_cover(self, attacker: Square, target: Square) -> bool:
        return any(
            square in self._obstacles and geometry.passes_inside(attacker, target, square)
            for square in geometry.neighbours(target)
        )

    def steps_from(self, square: Square) -> list[Square]:
        return [near for near, _ in self.moves_from(square)]

    def moves_from(self, square: Square) -> list[tuple[Square, float]]:
        """Each step that can be taken, with its cost. Every search for a path asks, so it is remembered."""
        moves = self._moves.get(square)
        if moves is None:
            if len(self._moves) > _MOST_REMEMBERED_SQUARES:
                self._moves.clear()
            x, y = start = centre(square)
            columns, rows = ({(axis - UNIT) // _BUCKET, (axis + UNIT) // _BUCKET} for axis in (x, y))
            near = product((self._walls, self._windows), product(columns, rows))
            walls = {wall for filed, bucket in near for wall in filed.get(bucket, ())}
            steps = list(filter(self.terrain.contains, geometry.neighbours(square)))
            for wall in walls:
                if geometry.box_contains(wall, start, UNIT):
                    steps = [step for step in steps if not geometry.intersects((start, centre(step)), wall)]
            moves = self._moves[square] = [(step, self.step_cost(square, step)) for step in steps]
        return moves

    def step_cost(self, a: Square, b: Square) -> float:
        flat = FEET * sqrt(2) if a[0] != b[0] and a[1] != b[1] else FEET
        climb = abs(self._heights.get(a, 0) - self._heights.get(b, 0))
        return flat * (2 if b in self._obstacles else 1) + climb

    def exact_cost(self, start: Square, path: Path) -> float:
        return sum(self.step_cost(a, b) for a, b in pairwise((start, *path)))

    def path_cost(self, start: Square, path: Path) -> int:
        return round_feet(self.exact_cost(start, path))

    def wall_length(self, wall: Wall) -> int:
        return geometry.flat_feet(geometry.point(wall[0]), geometry.point(wall[1]))

    def wall_range(self, square: Square, wall: Wall) -> int:
        """The flat distance to the wall's farther end."""
        return max(geometry.flat_feet(centre(square), geometry.point(end)) for end in wall)

    def is_beside(self, square: Square, line: DrawnWall) -> bool:
        """Whether someone here can lay a hand on a door."""
        (ax, ay), (bx, by) = line
        points = ((ax + (bx - ax) * part / 8, ay + (by - ay) * part / 8) for part in range(9))
        return any(max(abs(x - square[0] - 0.5), abs(y - square[1] - 0.5)) <= 1 for x, y in points)

    def wall_crosses_centre(self, wall: Wall) -> bool:
        return geometry.crosses_centre((geometry.point(wall[0]), geometry.point(wall[1])))


@lru_cache(maxsize=64)
def get_ground(
    terrain: Shared[Terrain], raised: tuple[DrawnWall, ...], swung: tuple[int, ...] = ()
) -> Ground:
    """`swung` are the doors that are not as the map has them."""
    shut = (door.line for index, door in enumerate(terrain.value.doors) if door.open == (index in swung))
    return Ground(terrain.value, (*shut, *raised))
