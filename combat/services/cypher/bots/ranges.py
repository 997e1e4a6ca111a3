"""How bots use a map. No rule limits an attack by range, so it only guides their aim."""

from collections.abc import Mapping

from combat.services.cypher.combatant_view import RANGES, range_band
from combat.services.cypher.fight import Fight, Npc, Pc

# How many foes an area catches where no map says.
AREA_TARGETS = 3
_BANDS = {f"{name} range": rank for rank, name in enumerate(RANGES)}


def bands_apart(fight: Fight, one: Pc | Npc, other: Pc | Npc) -> int:
    """Return the range band's index: 0 for immediate or off the map, and highest behind a wall."""
    band = range_band(fight, one.at, other.at)
    return _BANDS.get(band, len(_BANDS)) if band else 0


def area_targets(fight: Fight, gains: Mapping[str, float]) -> tuple[str, ...]:
    """Return the best targets for an area, given the gain on each foe. Effects fall on the first."""
    ranked = sorted(gains, key=gains.__getitem__, reverse=True)
    if not (fight.terrain and all(fight.npcs[who].at for who in ranked)):
        return tuple(ranked[:AREA_TARGETS])
    friends = [pc for pc in fight.pcs.values() if pc.standing and pc.at]
    areas = [
        tuple(who for who in ranked if not bands_apart(fight, centre, fight.npcs[who]))
        for centre in map(fight.npcs.__getitem__, ranked)
        if all(bands_apart(fight, centre, pc) for pc in friends)
    ]
    # In a melee it is aimed to one side, and catches a single foe.
    return max([(ranked[0],), *areas], key=lambda area: sum(gains[who] for who in area))
