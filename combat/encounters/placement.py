"""Finding squares for the combatants whom the GM has not placed."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import chain, cycle, islice, product

import msgspec

from combat.services.core.budget import Budget
from combat.services.core.errors import Refused
from combat.services.core.grid.geometry import Square
from combat.services.core.grid.ground import Ground
from combat.services.core.grid.terrain import Terrain
from combat.sheets.layout import Fields

from .participants import Participant
from .sides import party_side

# How many squares from the middle of the map each side gathers, and in which direction.
_APART = 3
_DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1))
# How many squares are searched for the one nearest to where a side would gather.
_MOST_SEARCHED = 2000
# How many are searched for good squares in all. After that, any square in reach will do.
_MOST_SEARCHED_IN_ALL = 15_000


def _distance(a: Square, b: Square) -> int:
    """Return a weighted distance, so that a side spreads along its column sooner than towards the other."""
    return 3 * abs(a[0] - b[0]) + abs(a[1] - b[1])


def _flood(
    ground: Ground,
    start: Square,
    goal: Square,
    budget: Budget,
    passable: Callable[[Square], bool] = lambda square: True,
) -> Iterator[Square]:
    """Yield each square that can be walked to from `start`, heading for `goal` first."""
    found, frontier = {start}, [(0, start)]
    while frontier:
        square = heappop(frontier)[1]
        yield square
        steps, work = ground.steps_from(square)
        if not budget.spend(work):
            return
        for step, _ in steps:
            if step not in found and passable(step):
                found.add(step)
                heappush(frontier, (_distance(step, goal), step))


class _Placement:
    def __init__(self, participants: list[Participant], terrain: Terrain) -> None:
        self._participants, self._terrain = participants, terrain
        self._middle = terrain.width // 2, terrain.height // 2
        self._obstacles = frozenset(terrain.obstacles)
        self._doors_open = Ground(terrain)
        self._doors_shut = Ground(terrain, tuple(door.line for door in terrain.doors if not door.open))
        self._budget = Budget(_MOST_SEARCHED_IN_ALL)
        # Each taken square, with the index of its participant.
        self.taken: dict[Square, int] = {}
        for index, each in enumerate(participants):
            if each.at and terrain.contains(each.at):
                self.taken.setdefault(each.at, index)

    def _starts(self) -> Iterator[Square]:
        """Yield squares to look for room from. Someone's square or a door's is surely no solid rock."""
        yield from self.taken
        ends = ((int(x), int(y)) for door in self._terrain.doors for x, y in door.line)
        everywhere = product(range(self._terrain.width), range(self._terrain.height))
        for squares in (filter(self._terrain.contains, ends), everywhere):
            yield from sorted(squares, key=lambda square: _distance(square, self._middle))

    def _roomy_square(self) -> Square:
        """Return a square from which there are enough squares in reach for everyone."""
        tried: set[Square] = set()
        needed = len(self._participants)
        for start in self._starts():
            if self._budget.left < 0:
                break
            if start not in tried:
                room = set(islice(_flood(self._doors_open, start, start, self._budget), needed))
                if len(room) == needed:
                    return start
                tried |= room
        return self._middle

    def _gathering_point(self, side: str, direction: Square, hidden: bool) -> Square:
        for square, index in self.taken.items():
            if self._participants[index].side == side and (hidden or not self._participants[index].hidden):
                return square
        goal = self._middle[0] + direction[0] * _APART, self._middle[1] + direction[1] * _APART
        searched, squares = [], _flood(self._doors_open, self._roomy_square(), goal, self._budget)
        for square in islice(squares, _MOST_SEARCHED):
            searched.append(square)
            if square == goal and square not in self.taken:
                break
        return min(searched, key=lambda square: (square in self.taken, _distance(square, goal)))

    def _free_squares(self, side: str, start: Square) -> Iterator[Square]:
        """Yield first those with no shut door or foe between, then those beyond, and last any obstacles."""

        def no_foe_on(square: Square) -> bool:
            return square not in self.taken or self._participants[self.taken[square]].side == side

        near = _flood(self._doors_shut, start, start, self._budget, no_foe_on)
        beyond = _flood(self._doors_open, start, start, self._budget)
        anywhere = _flood(self._doors_open, start, start, Budget(_MOST_SEARCHED))
        clear = (square for square in chain(near, beyond) if square not in self._obstacles)
        return (square for square in chain(clear, anywhere) if square not in self.taken)

    def place(self, side: str, direction: Square, hidden: bool) -> None:
        """Place either those of a side who are hidden, or those who aren't."""
        placed = set(self.taken.values())
        waiting = [
            index
            for index, each in enumerate(self._participants)
            if each.side == side and each.hidden == hidden and index not in placed
        ]
        if not waiting:
            return
        free = self._free_squares(side, self._gathering_point(side, direction, hidden))
        for index in waiting:
            if (square := next(free, None)) is None:
                name = self._participants[index].name
                raise Refused(f"No free square is within reach of {name}'s side. Give {name} a square.")
            self.taken[square] = index


def assign_squares(participants: list[Participant], drawn: Fields) -> list[Square]:
    """Return each one's square. If it is missing, taken or off the map, they get one near their side."""
    terrain = msgspec.convert(drawn, Terrain)
    if len(participants) > terrain.width * terrain.height:
        size = f"{terrain.width} × {terrain.height}"
        raise Refused(f"A map of {size} squares has no room for {len(participants)} combatants.")
    placement = _Placement(participants, terrain)
    # The hidden come last, so that the squares of those in sight don't give them away.
    in_order = sorted(participants, key=lambda each: each.hidden)
    sides = dict.fromkeys([party_side(participants), *(each.side for each in in_order)])
    for hidden in (False, True):
        for side, direction in zip(sides, cycle(_DIRECTIONS)):
            placement.place(side, direction, hidden)
    return sorted(placement.taken, key=placement.taken.__getitem__)
