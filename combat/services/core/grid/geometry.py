"""Plane geometry in whole numbers, so that a line which just touches a corner is judged exactly."""

from functools import lru_cache
from math import gcd, isqrt

# A square is (column, row). Corner (x, y) is the top left one of square (x, y).
Square = tuple[int, int]
Corner = tuple[int, int]
Wall = tuple[Corner, Corner]
Path = tuple[Square, ...]
# Points and segments are in thousandths of a square.
Point = tuple[int, int]
Segment = tuple[Point, Point]

FEET = 5
UNIT = 1000
_NUDGE, LARGEST_NUDGE = 20, UNIT // 4


def centre(square: Square) -> Point:
    return square[0] * UNIT + UNIT // 2, square[1] * UNIT + UNIT // 2


def point(corner: tuple[float, float]) -> Point:
    return round(corner[0] * UNIT), round(corner[1] * UNIT)


def sqrt_to_five_feet(square_feet: int, divisor: int = 1) -> int:
    """√square_feet ÷ divisor, to the nearest 5 ft with halves up (G1)."""
    return (isqrt(4 * square_feet) // divisor + FEET) // (2 * FEET) * FEET


@lru_cache(maxsize=2**15)
def distance_feet(columns: int, rows: int, rise: int) -> int:
    return sqrt_to_five_feet(FEET**2 * (columns**2 + rows**2) + rise**2)


def flat_feet(a: Point, b: Point) -> int:
    """The distance between two points, ignoring height."""
    return sqrt_to_five_feet(FEET**2 * ((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2), UNIT)


def adjacent(a: Square, b: Square) -> bool:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1


def neighbours(square: Square) -> list[Square]:
    x, y = square
    return [(x + dx, y + dy) for dy in (0, -1, 1) for dx in (0, -1, 1) if dx or dy]


def _side(a: Point, b: Point, p: Point) -> int:
    """Positive on one side of the line from a to b, negative on the other, and 0 on it."""
    return (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])


def intersects(one: Segment, other: Segment) -> bool:
    """Whether two segments share a point. Touching counts."""
    (a, b), (c, d) = one, other
    if _side(a, b, c) * _side(a, b, d) > 0 or _side(c, d, a) * _side(c, d, b) > 0:
        return False
    return all(
        max(a[axis], b[axis]) >= min(c[axis], d[axis]) and max(c[axis], d[axis]) >= min(a[axis], b[axis])
        for axis in (0, 1)
    )


def passes_inside(start: Square, end: Square, square: Square) -> bool:
    """Whether the line between two centres goes through the inside of a square, not just its corner."""
    if any(not min(start[axis], end[axis]) <= square[axis] <= max(start[axis], end[axis]) for axis in (0, 1)):
        return False
    x, y = square
    sides = [_side(centre(start), centre(end), point((x + dx, y + dy))) for dx in (0, 1) for dy in (0, 1)]
    return min(sides) < 0 < max(sides)


def _is_centre(p: Point) -> bool:
    return p[0] % UNIT == p[1] % UNIT == UNIT // 2


def crosses_centre(segment: Segment) -> bool:
    """Whether a segment passes exactly through the centre of any square."""
    (ax, ay), (bx, by) = segment
    steps = gcd(bx - ax, by - ay) or 1
    dx, dy = (bx - ax) // steps, (by - ay) // steps
    # Its whole-number points repeat their place within a square after UNIT steps.
    # With u·dx + v·dy = 1, only one step of those can be at a centre.
    u = pow(dx, -1, dy) if dy else dx
    v = (1 - u * dx) // dy if dy else 0
    step = (u * (UNIT // 2 - ax) + v * (UNIT // 2 - ay)) % UNIT
    return step <= steps and _is_centre((ax + dx * step, ay + dy * step))


def nudge_off_centres(segment: Segment) -> list[Segment]:
    """Bend a wall just enough to miss every centre (G2). Its ends stay, so no gap opens at a joint."""
    if not crosses_centre(segment):
        return [segment]
    a, b = ((x + _NUDGE, y + _NUDGE // 2) if _is_centre((x, y)) else (x, y) for x, y in segment)
    x, y = (a[0] + b[0]) // 2, (a[1] + b[1]) // 2
    steep = abs(b[1] - a[1]) >= abs(b[0] - a[0])
    for offset in range(_NUDGE, LARGEST_NUDGE):
        middle = (x + offset, y) if steep else (x, y + offset)
        if not crosses_centre((a, middle)) and not crosses_centre((middle, b)):
            break
    return [(a, middle), (middle, b)]
