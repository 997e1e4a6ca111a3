"""Many tables at once: on one process with SQLite, and on two with PostgreSQL and Redis."""

import asyncio
import gc
import re
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

from . import warehouse
from .crowd import Party, hosting, percentile
from .seeding import seed

TABLES, EVERY, SECONDS, HEARTBEAT = 200, 5, 60, 20
GOAL_MS = 100
# The intervals at which fresh tables play next, depending on whether the goal was met.
HURRIED, EASED = (4, 3.3, 2.5), (7, 10, 16)
FURTHER_MOVES = 3
ROUNDS = 2


def _megabytes(site):
    """Its peak resident memory, as Linux reports it."""
    return round(
        int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{site.process.pid}/status").read_text())[1]) / 1024
    )


def _processor_time():
    """All of it so far, and what a virtual machine's host took for others."""
    ticks = [int(each) for each in Path("/proc/stat").read_text().split()[1:9]]
    return sum(ticks), ticks[-1]


async def _beat(viewer, first):
    await asyncio.sleep(first)
    while True:
        await viewer.socket.send('{"op": "heartbeat"}')
        await asyncio.sleep(HEARTBEAT)


async def _play(party, count, every, first, times):
    """A table that is late doesn't skip its turns, so a slow server gets no less to do."""
    due = perf_counter() + first
    for move in islice(party.moves, count):
        await asyncio.sleep(due - perf_counter())
        due += every
        try:
            times.append(await warehouse.make(party, move))
        except TimeoutError:
            return


async def _stretch(parties, count, every, random):
    times, start = [], perf_counter()
    await asyncio.gather(*(_play(party, count, every, random.uniform(0, every), times) for party in parties))
    return {
        "commands_per_s": round(len(times) / max(every * count, perf_counter() - start), 1),
        "p50_ms": round(median(times), 1),
        "p99_ms": round(percentile(times, 0.99), 1),
        "lost": len(parties) * count - len(times),
    }


class _Crowd:
    def __init__(self, sites, random):
        self.sites, self.random, self.parties, self.beats = sites, random, [], []

    async def sit(self, tables, to_play):
        """They start at different points of the round, so that not all play its costliest command at once."""
        for beat in self.beats:
            beat.cancel()
        leaving, self.parties = self.parties, []
        for number, table in enumerate(tables):
            if leaving:
                await leaving.pop().leave()
            # As behind a proxy, no process gets all the GMs.
            party = await Party.at(self.sites[::-1] if number % 2 else self.sites, table)
            party.moves = iter(warehouse.MOVES)
            for move in islice(party.moves, number % (len(warehouse.MOVES) - to_play + 1)):
                await warehouse.make(party, move)
            self.parties.append(party)
        viewers = [viewer for party in self.parties for viewer in party.viewers.values()]
        self.beats = [asyncio.create_task(_beat(each, self.random.uniform(0, HEARTBEAT))) for each in viewers]
        # A pause of this process's own would count against the server.
        gc.collect()
        gc.freeze()


def _holds(figures):
    return figures["p99_ms"] <= GOAL_MS and not figures["lost"]


async def _run(sites, tables):
    random, count = Random(1), SECONDS // EVERY
    crowd = _Crowd(sites, random)
    await crowd.sit(tables[:TABLES], count)
    before = _processor_time()
    figures = await _stretch(crowd.parties, count, EVERY, random)
    spent, stolen = (now - then for now, then in zip(_processor_time(), before, strict=True))
    figures["stolen_percent"] = round(100 * stolen / spent, 1)
    figures["lost"] += sum([await party.untrue() for party in crowd.parties])
    figures |= {"sockets": len(crowd.beats), "mb": max(map(_megabytes, sites))}
    await crowd.sit(tables[TABLES:], count)
    tried = [figures]
    for every in HURRIED if _holds(figures) else EASED:
        tried.append(await _stretch(crowd.parties, FURTHER_MOVES, every, random))
        if _holds(tried[-1]) != _holds(figures):
            break
    flat_out = await _stretch(crowd.parties, FURTHER_MOVES, 0, random)
    return figures | {
        "p99_ms_by_rate": {each["commands_per_s"]: each["p99_ms"] for each in tried[1:]},
        "holds_per_s": max((each["commands_per_s"] for each in tried if _holds(each)), default=None),
        "saturates_per_s": flat_out["commands_per_s"],
    }


def measure():
    figures = {}
    for name, processes in (("sqlite", 1), ("postgresql", 2)):
        with hosting(processes) as host:
            tables = seed(host.variables, [warehouse.SCENE] * TABLES * ROUNDS)
            figures[name] = asyncio.run(_run(host.sites, tables))
    return figures
