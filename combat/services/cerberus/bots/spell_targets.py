"""How a bot chooses a spell's target, or an area's centre."""

from collections.abc import Iterator
from itertools import combinations

from combat.services.cerberus.declaration import Action
from combat.services.cerberus.fight import Combatant
from combat.services.cerberus.sheet import Spell
from combat.services.core.grid.geometry import FEET, Square

from .estimates import HARMFUL, effect_value, expected_damage, mean
from .side_plan import SidePlan

ScoredAction = tuple[float, Action]

_MOST_FOES_AIMED_AT = 5
# With no map, an area catches one foe, and another for each of these in its radius.
FEET_FOR_ANOTHER_FOE = 10
_REVIVAL = 3


def _healing(who: Combatant, spell: Spell, friend: Combatant, due: bool) -> float:
    """Return the value of healing a friend. Only a spell that is due is used on anyone above half HP."""
    if not due and friend.hp * 2 > friend.sheet.hp:
        return 0
    healed = min(mean(who.sheet.spell_dice(spell)), friend.sheet.hp - friend.hp)
    return healed * (1 + _REVIVAL * (1 - friend.hp / friend.sheet.hp))


def useful_targets(side: SidePlan, who: Combatant, spell: Spell, due: bool) -> list[tuple[float, Combatant]]:
    """Return each combatant on whom the spell has a value, in range or not, with that value."""
    friends = [each for each in side.friends if each.in_play or each is who]
    found = []
    if spell.effect in HARMFUL:
        found = [(expected_damage(who, spell, each) * side.weights[each.id], each) for each in side.foes]
    elif spell.effect == "heal":
        found = [(_healing(who, spell, each, due), each) for each in friends]
    elif spell.effect == "condition":
        found = [(-effect_value(spell.grants, each), each) for each in side.foes]
        found += [(effect_value(spell.grants, each), each) for each in friends if each.standing and side.foes]
    return [(value, each) for value, each in found if value > 0]


def _around(foes: list[Combatant], radius: int) -> Iterator[Square]:
    """Yield centres that put a foe at the area's edge, and so may miss a friend beside them."""
    straight = radius // FEET
    slant = round(straight * 0.7)
    for x, y in (each.at for each in foes):
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)):
            far = slant if dx and dy else straight
            yield x + dx * far, y + dy * far


def _area(side: SidePlan, who: Combatant, stand: Square, spell: Spell) -> ScoredAction | None:
    radius, ground = spell.radius or 0, side.ground
    foes = [
        (value, each)
        for value, each in useful_targets(side, who, spell, True)
        if each.cover != "total" and ground.distance(stand, each.at) <= spell.reach + radius
    ]
    foes.sort(key=lambda pair: -pair[0])
    if not side.fight.mapped:
        foes = foes[: 1 + radius // FEET_FOR_ANOTHER_FOE]
        action = Action("release", spell=spell.name, at=who.at, caught=tuple(each.id for _, each in foes))
        return (sum(value for value, _ in foes), action) if foes else None
    # A friend may be at either end of their move when it falls.
    spared = [stand, *side.ends.values()]
    spared += [each.at for each in side.friends if each.standing and each is not who]
    chief = [each for _, each in foes[:_MOST_FOES_AIMED_AT]]
    between = [((a.at[0] + b.at[0]) // 2, (a.at[1] + b.at[1]) // 2) for a, b in combinations(chief, 2)]
    best, everyone = None, sum(value for value, _ in foes)
    for centre in (*(each.at for each in chief), *between, *_around(chief, radius)):
        if not ground.terrain.contains(centre) or any(
            ground.in_sight(centre, each, radius) for each in spared
        ):
            continue
        caught = sum(value for value, each in foes if ground.in_sight(centre, each.at, radius))
        if caught > (best[0] if best else 0) and ground.in_sight(stand, centre, spell.reach):
            best = caught, Action("release", spell=spell.name, at=centre)
            if caught == everyone:
                break
    return best


def best_release(
    side: SidePlan, who: Combatant, stand: Square, spell: Spell, due: bool
) -> ScoredAction | None:
    """Return the most valuable release from `stand`, or None if none has a value."""
    if spell.effect == "area":
        return _area(side, who, stand, spell)
    useful = useful_targets(side, who, spell, due)
    within = [(value, each) for value, each in useful if side.reaches(who, stand, each, spell.reach)]
    if not within:
        return None
    value, target = max(within, key=lambda pair: pair[0])
    return value, Action("release", target.id, spell=spell.name)
