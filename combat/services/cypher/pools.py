"""Points leaving and entering Pools, and the damage track that follows them (Y18, Y19)."""

from msgspec.structs import astuple

from .events import PoolChange
from .fight import DEAD, HALE, Pc
from .sheet import STATS, Pools, Stat


def set_pools(pc: Pc, pools: Pools) -> PoolChange:
    before, track = pc.pools, pc.track
    steps = astuple(pools).count(0) - astuple(before).count(0)
    pc.pools = pools
    if track != DEAD:
        pc.track = min(DEAD, max(HALE, track + steps))
    return PoolChange(before, pools, track, pc.track)


def with_points_added(pc: Pc, pools: Pools, stat: Stat, points: int) -> Pools:
    return pools.with_points(stat, min(pc.sheet.pools[stat], pools[stat] + points))


def take_damage(pc: Pc, damage: int, first: Stat) -> PoolChange:
    pools = pc.pools
    for stat in (first, *STATS):
        taken = min(damage, pools[stat])
        pools, damage = pools.with_points(stat, pools[stat] - taken), damage - taken
    return set_pools(pc, pools)
