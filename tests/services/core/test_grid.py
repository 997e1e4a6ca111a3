"""Distances, lines, walls and paths on the grid."""

from fractions import Fraction
from itertools import product
from math import floor, hypot
from random import Random

import pytest

from combat.services.core import storage
from combat.services.core.errors import Malformed
from combat.services.core.grid.geometry import (
    centre,
    crosses_centre,
    intersects,
    neighbours,
    nudge_off_centres,
    passes_inside,
    point,
    sqrt_to_five_feet,
)
from combat.services.core.grid.ground import Ground
from combat.services.core.grid.paths import Pathfinder
from combat.services.core.grid.terrain import Platform, Terrain, parse_squares, square_name

SQUARES = list(product(range(5), repeat=2))


def pathfinder(enemies=(), allies=(), **terrain):
    return Pathfinder(
        Ground(Terrain(5, 5, **terrain)), (0, 0), frozenset(enemies), frozenset((*enemies, *allies))
    )


def test_distance_agrees_with_floating_point():
    for x, y, feet in product(range(12), range(12), (0, 3, 15)):
        ground = Ground(Terrain(20, 20, platforms=(Platform(feet, ((x + 1, y),)),)))
        assert ground.distance((0, 0), (x + 1, y)) == 5 * floor(hypot(x + 1, y, feet / 5) + 0.5)


def test_a_half_rounds_up():
    assert [sqrt_to_five_feet(tenths**2, 10) for tenths in (24, 25, 74, 75)] == [0, 5, 5, 10]


@pytest.mark.parametrize(
    ("other", "touches"),
    [
        (((0, 4), (4, 0)), True),
        (((2, 2), (3, 0)), True),
        (((4, 4), (6, 6)), True),
        (((1, 1), (2, 2)), True),
        (((5, 5), (6, 6)), False),
        (((0, 1), (3, 4)), False),
        (((3, 2), (4, 0)), False),
    ],
)
def test_touching(other, touches):
    line = (0, 0), (4, 4)
    assert intersects(line, other) == intersects(other, line) == touches


def test_passing_inside_agrees_with_walking_the_line():
    for end in SQUARES:
        if end == (1, 2):
            continue
        points = [
            [a + Fraction(1, 2) + (b - a) * Fraction(step, 96) for a, b in zip((1, 2), end, strict=True)]
            for step in range(97)
        ]
        crossed = {(floor(x), floor(y)) for x, y in points if x % 1 and y % 1}
        assert {square for square in SQUARES if passes_inside((1, 2), end, square)} == crossed


@pytest.mark.parametrize(
    "wall", [((0, 0), (5, 5)), ((2.5, 0), (2.5, 5)), ((0, 2.5), (5, 2.5)), ((0, 5), (5, 0))]
)
def test_a_wall_through_centres_is_nudged_and_still_parts_the_map_in_two(wall):
    segment = point(wall[0]), point(wall[1])
    assert crosses_centre(segment)
    assert not any(map(crosses_centre, nudge_off_centres(segment)))
    ground = Ground(Terrain(5, 5, walls=(wall,)))
    rooms = {
        frozenset(
            [
                start,
                *(
                    path[-1]
                    for path in Pathfinder(ground, start, frozenset(), frozenset()).reachable_paths(100)
                ),
            ]
        )
        for start in SQUARES
    }
    assert sorted(map(len, rooms)) == [10, 15]


def test_a_long_wall_blocks_along_its_whole_length():
    ground = Ground(Terrain(40, 40, walls=(((20, 0), (20, 39)),)))
    assert [row for row in range(40) if not ground.wall_between((0, row), (39, row))] == [39]


@pytest.mark.parametrize(
    ("who", "path"),
    [
        (pathfinder(), ((1, 0), (2, 0))),
        (pathfinder(allies=[(1, 0)]), ((1, 0), (2, 0))),
        (pathfinder(enemies=[(1, 0)]), ((1, 1), (2, 0))),
        (pathfinder(obstacles=((1, 0),)), ((1, 1), (2, 0))),
        (pathfinder(walls=(((2, 0), (2, 1)),)), ((1, 1), (2, 1), (2, 0))),
        (pathfinder(walls=(((2, 0), (2, 5)),)), None),
        (pathfinder(allies=[(2, 0)]), None),
    ],
)
def test_the_shortest_way(who, path):
    assert who.shortest_path(lambda square: square == (2, 0)) == path


def test_what_is_reachable_is_legal_and_nothing_else_is():
    who = pathfinder(enemies=[(1, 0)], allies=[(0, 1)])
    assert {path[-1] for path in who.reachable_paths(10)} == {(1, 1), (0, 2), (2, 1), (1, 2)}
    assert [who.find_problem(path, 10) for path in who.reachable_paths(10)] == [None] * 4


@pytest.mark.parametrize(
    ("square", "name"), [((0, 0), "A1"), ((25, 9), "Z10"), ((26, 0), "AA1"), ((199, 199), "GR200")]
)
def test_square_names(square, name):
    assert (square_name(square), parse_squares(name.lower())) == (name, [square])


def test_several_squares_in_words():
    assert parse_squares("N3 to N9") == parse_squares(" n3, N9") == [(13, 2), (13, 8)]
    with pytest.raises(Malformed, match="“3N” isn't a square"):
        parse_squares("3N")


def test_a_window_stops_people_but_gives_no_cover():
    indoors = pathfinder(walls=(((1, 1), (1, 5)),), windows=(((1, 0), (1, 1)),))
    assert not indoors.ground.wall_between((0, 0), (3, 0))
    assert indoors.find_problem(((1, 0),), 30) == "A window blocks the step from A1 to B1."
    assert indoors.cut_back(((1, 0), (2, 0))) == ()
    assert {path[-1] for path in indoors.reachable_paths(100)} == {(0, row) for row in range(1, 5)}


def test_a_window_must_be_on_the_map():
    with pytest.raises(Malformed, match="a window needs two different points on the map"):
        Terrain(5, 5, windows=(((1, 0), (1, 6)),)).check("map")


def test_a_map_stored_without_windows_keeps_its_digest():
    data = b'{"width":2,"height":2,"obstacles":[],"walls":[],"platforms":[],"doors":[],"picture":""}'
    key = storage.digest(data)
    shared = storage.load(f'"{key}"'.encode(), storage.Shared[Terrain], {key: data}.__getitem__)
    assert shared.value.windows == ()
    assert storage.dump(shared)[1] == {key: data}


def test_crossing_a_centre_agrees_with_trying_every_centre():
    random, centres = Random(1), list(map(centre, SQUARES))
    for _ in range(2000):
        a, b = ((random.randrange(21) * 250, random.randrange(21) * 250) for _ in range(2))
        assert crosses_centre((a, b)) == any(intersects((a, b), (each, each)) for each in centres)


def test_the_wall_index_agrees_with_trying_every_wall():
    random = Random(2)
    starts = [(random.randrange(140) / 4, random.randrange(140) / 4) for _ in range(30)]
    walls = [((x, y), (x + random.randrange(1, 20) / 4, random.randrange(160) / 4)) for x, y in starts]
    segments = [each for a, b in walls for each in nudge_off_centres((point(a), point(b)))]
    ground = Ground(Terrain(40, 40, walls=tuple(walls)))

    def blocked(a, b):
        return any(intersects((centre(a), centre(b)), each) for each in segments)

    for _ in range(300):
        a, b = ((random.randrange(1, 39), random.randrange(1, 39)) for _ in range(2))
        assert ground.wall_between(a, b) == blocked(a, b)
        assert [step for step, _ in ground.steps_from(a)[0]] == [
            x for x in neighbours(a) if not blocked(a, x)
        ]
