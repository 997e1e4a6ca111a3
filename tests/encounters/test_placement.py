from itertools import pairwise
from random import Random

import msgspec
import pytest

from combat.encounters.participants import Participant
from combat.encounters.placement import assign_squares
from combat.services.core.errors import Refused
from combat.services.core.grid.ground import Ground
from combat.services.core.grid.terrain import Terrain
from tests.support.counting import count_calls
from tests.support.large_inputs import crossing_walls, large_map


def room(left, top, right, bottom):
    return list(pairwise([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]))


def cast(party, foes, **squares):
    sides = {f"p{nth}": "party" for nth in range(party)} | {f"f{nth}": "foes" for nth in range(foes)}
    return [
        Participant({"sheet": {"name": name}, "side": side, "at": squares.get(name)})
        for name, side in sides.items()
    ]


def reach(drawn, start):
    ground, found, edge = Ground(msgspec.convert(drawn, Terrain)), {start}, [start]
    while edge:
        new = {step for step, _ in ground.steps_from(edge.pop())[0]} - found
        found |= new
        edge += new
    return found


def test_everyone_starts_inside_a_corridor_with_no_foe_between_them_and_their_side():
    squares = assign_squares(cast(2, 3), {"width": 12, "height": 7, "walls": room(1, 3, 11, 4)})
    assert set(squares) <= {(column, 3) for column in range(1, 11)}
    assert max(squares[:2]) < min(squares[2:])


def test_a_side_gathers_around_whoever_is_placed_and_on_their_side_of_a_shut_door():
    walls = [((2, 0), (2, 1)), ((2, 2), (2, 3))]
    drawn = {"width": 9, "height": 3, "walls": walls, "doors": [{"line": ((2, 1), (2, 2))}]}
    assert {column for column, _ in assign_squares(cast(6, 1, p0=[1, 1]), drawn)[:6]} == {0, 1}


def test_nobody_starts_inside_a_pillar_or_in_the_rock_around_a_dungeon():
    assert (5, 5) not in assign_squares(cast(3, 3), {"width": 11, "height": 11, "walls": room(5, 5, 6, 6)})
    doors = [{"line": ((2, 2), (2, 3))}]
    dungeon = {"width": 30, "height": 30, "walls": room(0, 0, 5, 5), "doors": doors}
    assert max(map(max, assign_squares(cast(3, 3), dungeon))) < 5


def test_a_side_with_no_room_is_named():
    with pytest.raises(Refused, match="within reach of p1's side"):
        assign_squares(cast(2, 1, p0=[1, 1]), {"width": 9, "height": 9, "walls": room(1, 1, 2, 2)})


def test_on_any_map_the_unplaced_can_all_reach_each_other():
    chance = Random(5)
    for _ in range(25):
        corners = [(chance.randrange(9), chance.randrange(6)) for _ in range(5)]
        lines = [
            each
            for x, y in corners
            for each in room(x, y, x + chance.randint(1, 5), y + chance.randint(1, 4))
        ]
        drawn = {"width": 14, "height": 10, "walls": lines[::2], "windows": lines[1::2]}
        squares = assign_squares(cast(3, 4), drawn)
        assert len(set(squares) & reach(drawn, squares[0])) == 7


@pytest.mark.parametrize("lair", [[1, 1], None])
@pytest.mark.parametrize("side", ["foes", "beasts"])
def test_those_in_sight_start_where_they_would_if_nobody_were_hidden(lair, side):
    drawn = {"width": 12, "height": 9, "walls": room(0, 0, 3, 3)[:2]}
    ambusher = Participant({"sheet": {"name": "Ambusher"}, "side": side, "at": lair, "hidden": True})
    first, *rest = assign_squares([ambusher, *cast(2, 3)], drawn)
    assert rest == assign_squares(cast(2, 3), drawn)
    assert first == (1, 1) if lair else first not in rest


def test_on_a_map_with_no_room_anywhere_the_search_gives_up_early(monkeypatch):
    searched = count_calls(monkeypatch, Ground, "steps_from")
    with pytest.raises(Refused, match="No free square is within reach"):
        assign_squares(cast(50, 50), large_map(crossing_walls()))
    assert len(searched) < 5000
