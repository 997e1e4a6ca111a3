"""Many tables at once: on one process with SQLite, and on two with PostgreSQL and Redis."""

import asyncio
import gc
import os
import re
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

from benchmarks.clients import TableClient, collect_garbage, hosting, percentile

from .seeding import seed_fights

TABLES, EVERY, SECONDS, HEARTBEAT = 200, 5, 60, 20
GOAL_MS = 100
# The intervals at which the tables play next, depending on whether the goal was met.
HURRIED, EASED = (4, 3.3, 2.5), (7, 10, 16)
FURTHER_MOVES = 3
MOVES = SECONDS // EVERY + FURTHER_MOVES * (len(HURRIED) + 1)


def _megabytes(site):
    """Its peak resident memory, as Linux reports it."""
    return round(
        int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{site.process.pid}/status").read_text())[1]) / 1024
    )


def _processor_time():
    """All of it so far, and what a virtual machine's host took for others."""
    ticks = [int(each) for each in Path("/proc/stat").read_text().split()[1:9]]
    return sum(ticks), ticks[-1]


def _cpu_seconds(sites):
    """The processor time that the servers have used."""
    stats = [Path(f"/proc/{site.process.pid}/stat").read_text().rpartition(")")[2].split() for site in sites]
    return sum(int(each[11]) + int(each[12]) for each in stats) / os.sysconf("SC_CLK_TCK")


async def _send_heartbeats(viewer, first):
    await asyncio.sleep(first)
    while True:
        await viewer.socket.send('{"op": "heartbeat"}')
        await asyncio.sleep(HEARTBEAT)


async def _play(clients, count, every, first, times):
    """A table that is late doesn't skip its turns, so a slow server gets no less to do."""
    due = perf_counter() + first
    for move in islice(clients.moves, count):
        await asyncio.sleep(due - perf_counter())
        due += every
        try:
            times.append(await clients.make(move))
        except TimeoutError:
            return


async def _play_at_rate(groups, count, every, random):
    times, start = [], perf_counter()
    await asyncio.gather(
        *(_play(clients, count, every, random.uniform(0, every), times) for clients in groups)
    )
    return {
        "commands_per_s": round(len(times) / max(every * count, perf_counter() - start), 1),
        "p50_ms": round(median(times), 1),
        "p99_ms": round(percentile(times, 0.99), 1),
        "lost": len(groups) * count - len(times),
    }


async def _join(sites, tables):
    groups = []
    for number, table in enumerate(tables):
        # As behind a proxy, no process gets all the GMs of either ruleset.
        groups.append(await TableClient.at(sites[::-1] if number // 2 % 2 else sites, table))
        groups[-1].moves = iter(table["moves"])
    # A pause of this process's own would count against the server.
    gc.collect()
    gc.freeze()
    return groups


async def _collect_midway(sites):
    await asyncio.sleep(SECONDS / 2)
    return max([await collect_garbage(site) for site in sites])


def _meets_goal(figures):
    return figures["p99_ms"] <= GOAL_MS and not figures["lost"]


async def _run(sites, tables):
    random, count, groups = Random(1), SECONDS // EVERY, await _join(sites, tables)
    viewers = [viewer for clients in groups for viewer in clients.viewers.values()]
    heartbeats = [
        asyncio.create_task(_send_heartbeats(each, random.uniform(0, HEARTBEAT))) for each in viewers
    ]
    before, cpu_before = _processor_time(), _cpu_seconds(sites)
    figures, collected = await asyncio.gather(
        _play_at_rate(groups, count, EVERY, random), _collect_midway(sites)
    )
    spent, stolen = (now - then for now, then in zip(_processor_time(), before, strict=True))
    figures["cpu_ms"] = round(1000 * (_cpu_seconds(sites) - cpu_before) / (len(groups) * count), 1)
    figures |= {"gc_ms": round(collected), "stolen_percent": round(100 * stolen / spent, 1)}
    figures |= {"sockets": len(heartbeats), "mb": max(map(_megabytes, sites))}
    figures["lost"] += sum([await clients.untrue() for clients in groups])
    tried = [figures]
    for every in HURRIED if _meets_goal(figures) else EASED:
        tried.append(await _play_at_rate(groups, FURTHER_MOVES, every, random))
        if _meets_goal(tried[-1]) != _meets_goal(figures):
            break
    flat_out = await _play_at_rate(groups, FURTHER_MOVES, 0, random)
    return figures | {
        "p99_ms_by_rate": {each["commands_per_s"]: each["p99_ms"] for each in tried[1:]},
        "holds_per_s": max((each["commands_per_s"] for each in tried if _meets_goal(each)), default=None),
        "saturates_per_s": flat_out["commands_per_s"],
    }


def measure():
    figures = {}
    for name, processes in (("sqlite", 1), ("postgresql", 2)):
        with hosting(processes, DJANGO_SETTINGS_MODULE="benchmarks.settings") as host:
            tables = seed_fights(host.variables, TABLES, MOVES)
            figures[name] = asyncio.run(_run(host.sites, tables))
    return figures
