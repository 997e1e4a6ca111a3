"""Finding squares for the combatants whom the GM has not placed."""

from collections.abc import Iterator
from itertools import product

from combat.forms.casting import PARTY, Member
from combat.forms.sheet_layout import Fields
from combat.services.errors import Refused
from combat.services.ground.geometry import Square

# How many squares from the middle of the map each side gathers.
_APART = 3


def _nearest_first(middle: Square, width: int, height: int) -> Iterator[Square]:
    """A side spreads along its column sooner than towards the other."""
    squares = product(range(width), range(height))
    return iter(sorted(squares, key=lambda at: 3 * abs(at[0] - middle[0]) + abs(at[1] - middle[1])))


def squares_of(members: list[Member], terrain: Fields) -> list[Square]:
    """Each member's own square, or a free one near their side if that is missing, taken or off the map."""
    width, height = terrain["width"], terrain["height"]
    if len(members) > width * height:
        raise Refused(f"A map of {width} × {height} squares has no room for {len(members)} combatants.")
    placed: dict[Square, int] = {}
    middles: dict[str, Square] = {}
    for index, each in enumerate(members):
        if each.at and 0 <= each.at[0] < width and 0 <= each.at[1] < height:
            placed.setdefault(each.at, index)
            middles.setdefault(each.side, each.at)
    obstacles = {(column, row) for column, row in terrain.get("obstacles", ())}
    sides = list(dict.fromkeys([PARTY, *(each.side for each in members)]))
    nearby: dict[Square, Iterator[Square]] = {}
    for index in sorted(set(range(len(members))) - set(placed.values())):
        side = members[index].side
        across, down = ((-1, 0), (1, 0), (0, -1), (0, 1))[sides.index(side) % 4]
        middle = middles.get(side, (width // 2 + across * _APART, height // 2 + down * _APART))
        if middle not in nearby:
            nearby[middle] = _nearest_first(middle, width, height)
        clear = next((at for at in nearby[middle] if at not in placed and at not in obstacles), None)
        placed[clear or next(at for at in _nearest_first(middle, width, height) if at not in placed)] = index
    return sorted(placed, key=placed.__getitem__)
