"""The job that takes simulations from the queue, and runs each in a worker process."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from threading import Event, Thread

import msgspec
from django.db.models import F, Q
from django.utils import timezone

from combat.models import Simulation
from combat.services.rulesets import RULESETS

from . import worker
from .worker import Report, Task

LONGEST_SECONDS = 180
# A server that has been silent about its simulation for this long is taken for dead.
HEARTBEAT_TIMEOUT = timedelta(seconds=30)
MOST_ATTEMPTS = 3
_HEARTBEAT_SECONDS = 1
_GIVEN_UP = f"The test was cut off {MOST_ATTEMPTS} times. The server may be restarting, or short of memory."


class WorkerMonitor(Thread):
    """Gives a worker its task, and keeps its latest report. It ends when the worker does."""

    def __init__(self, process: subprocess.Popen[bytes], task: Task) -> None:
        super().__init__(name="simulation monitor", daemon=True)
        self.process, self._task, self.report = process, task, Report()

    def run(self) -> None:
        tasks, reports = self.process.stdin, self.process.stdout
        assert tasks
        assert reports
        # A worker that is killed breaks its pipe, perhaps in the middle of a line.
        with suppress(OSError, msgspec.DecodeError):
            tasks.write(msgspec.json.encode(self._task) + b"\n")
            tasks.flush()
            for line in reports:
                self.report = msgspec.json.decode(line, type=Report)


@contextmanager
def start_worker(task: Task) -> Iterator[WorkerMonitor]:
    engines = [f"{type(each).__module__}:{type(each).__name__}" for each in RULESETS.values()]
    process = subprocess.Popen(
        [sys.executable, "-m", worker.__name__, *engines],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # The folder that holds this very package, be it a checkout or an installed wheel.
        cwd=Path(__file__).parents[2],
        # For Windows. Elsewhere the worker lowers its own priority.
        creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
    )
    monitor = WorkerMonitor(process, task)
    monitor.start()
    try:
        yield monitor
    finally:
        process.kill()
        monitor.join()
        with suppress(OSError):
            process.communicate()


def claim() -> Simulation | None:
    """Take the oldest simulation that nobody is running. Of several servers, only one gets it."""
    now = timezone.now()
    abandoned = Q(status=Simulation.Status.RUNNING, last_heartbeat__lt=now - HEARTBEAT_TIMEOUT)
    free = Simulation.objects.filter(Q(status=Simulation.Status.QUEUED) | abandoned)
    for simulation in free.order_by("pk")[:1]:
        same = free.filter(pk=simulation.pk, attempts=simulation.attempts)
        if simulation.attempts >= MOST_ATTEMPTS:
            same.update(status=Simulation.Status.FAILED, failure=_GIVEN_UP)
        elif same.update(
            status=Simulation.Status.RUNNING, attempts=F("attempts") + 1, last_heartbeat=now, tally=""
        ):
            simulation.attempts += 1
            return simulation
    return None


def _status(simulation: Simulation, report: Report, cut_off: bool, late: bool) -> Simulation.Status:
    if report.failure:
        return Simulation.Status.FAILED
    if report.tally and report.tally.runs == simulation.runs:
        return Simulation.Status.DONE
    if cut_off:
        return Simulation.Status.QUEUED
    return Simulation.Status.OUT_OF_TIME if late else Simulation.Status.RUNNING


def run_next(stopping: Event) -> None:
    simulation = claim()
    if simulation is None:
        return
    # It matches nothing once the simulation is cancelled, deleted or taken over.
    own = Simulation.objects.filter(
        pk=simulation.pk, attempts=simulation.attempts, status=Simulation.Status.RUNNING
    )
    task = Task(simulation.scene, simulation.house_rules, simulation.runs, simulation.seed)
    began = time.monotonic()
    with start_worker(task) as monitor:
        while True:
            monitor.join(_HEARTBEAT_SECONDS)
            # In this order, so that the last report of a worker that has ended isn't missed.
            cut_off, report = stopping.is_set() or not monitor.is_alive(), monitor.report
            status = _status(simulation, report, cut_off, late=time.monotonic() - began > LONGEST_SECONDS)
            tally = msgspec.json.encode(report.tally).decode() if report.tally else ""
            held = own.update(
                status=status, tally=tally, failure=report.failure, last_heartbeat=timezone.now()
            )
            if not held or status != Simulation.Status.RUNNING:
                return
