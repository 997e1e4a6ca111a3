"""From a command to its last viewer, turn about with an echo through the same server."""

import asyncio
from statistics import median
from time import perf_counter

from . import warehouse
from .crowd import Party, Viewer, hosting, percentile
from .seeding import seed

ROUNDS = 20
# Both are timed on a server that has just been idle, as it is in play.
REST = 0.01


async def _echo(viewers):
    await asyncio.sleep(REST)
    pushes, start = [viewer.next_push() for viewer in viewers], perf_counter()
    await viewers[0].socket.send("{}")
    return 1000 * (max([await push for push in pushes]) - start)


async def _play(site, tables):
    echoing, times, floors = [await Viewer.at(site, "/floor/") for _ in range(6)], [], []
    for table in tables:
        party = await Party.at([site], table)
        for *taps, command in warehouse.MOVES:
            for tap in taps:
                await party.play(*tap)
            await asyncio.sleep(REST)
            times.append(await party.play(*command))
            floors.append(await _echo(echoing))
        await party.leave()
    # The first round compiles the templates.
    return times[len(warehouse.MOVES) :], floors[len(warehouse.MOVES) :]


def measure():
    with hosting(DJANGO_SETTINGS_MODULE="benchmarks.floor_settings") as host:
        tables = seed(host.variables, [warehouse.SCENE] * (ROUNDS + 1))
        times, floors = asyncio.run(_play(host.sites[0], tables))
    return {
        "commands": len(times),
        "p50_ms": round(median(times), 2),
        "p99_ms": round(percentile(times, 0.99), 2),
        "floor_p50_ms": round(median(floors), 2),
        "ratio": round(median(times) / median(floors), 2),
    }
