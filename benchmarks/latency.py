"""From a command to its last viewer, alternately with an echo through the same server."""

import asyncio
from statistics import fmean, median
from time import perf_counter

from benchmarks.clients import SocketClient, TableClient, collect_garbage, hosting, percentile

from .seeding import seed_fights

# The first table of each ruleset compiles the templates, and isn't counted.
WARM_UP, TABLES, MOVES = 2, 20, 20
# Both are timed on a server that has just been idle, as it is in play.
REST = 0.01


async def _echo(viewers):
    await asyncio.sleep(REST)
    pushes, start = [viewer.next_push() for viewer in viewers], perf_counter()
    await viewers[0].socket.send("{}")
    return 1000 * (max([await push for push in pushes]) - start)


async def _play(site, tables):
    echoing, times, floors = [await SocketClient.at(site, "/floor/") for _ in range(6)], [], []
    for table in tables:
        clients = await TableClient.at([site], table)
        for move in table["moves"]:
            times.append(await clients.make(move, rest=REST))
            floors.append(await _echo(echoing))
        collected = await collect_garbage(site) if table is tables[-1] else None
        await clients.leave()
    return times[WARM_UP * MOVES :], floors[WARM_UP * MOVES :], collected


def measure():
    with hosting(DJANGO_SETTINGS_MODULE="benchmarks.settings") as host:
        tables = seed_fights(host.variables, WARM_UP + TABLES, MOVES)
        times, floors, collected = asyncio.run(_play(host.sites[0], tables))
    return {
        "commands": len(times),
        "p50_ms": round(median(times), 2),
        "p99_ms": round(percentile(times, 0.99), 2),
        "gc_ms": round(collected, 1),
        "mean_ms": round(fmean(times) + collected / len(times), 2),
        "floor_p50_ms": round(median(floors), 2),
        "ratio": round(median(times) / median(floors), 2),
    }
