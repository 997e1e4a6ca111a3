"""The child process in which bots fight. It reads one `Task`, and writes a `Report` a line. No Django."""

import os
import signal
import sys
import time
import traceback
from pkgutil import resolve_name
from threading import Thread
from typing import Any

import msgspec

from combat.services.core.errors import Malformed, Refused
from combat.services.core.simulation import SimulationError, Tally, run_fights
from combat.services.rulesets import RULESETS, read_scene

_REPORT_SECONDS = 0.25


class Task(msgspec.Struct):
    scene: str
    house_rules: dict[str, Any]
    runs: int
    seed: int


class Report(msgspec.Struct):
    tally: Tally | None = None
    failure: str = ""


def _exit_with_server() -> None:
    """Exit when stdin closes, which it does however the server ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _send(report: Report) -> None:
    try:
        sys.stdout.buffer.write(msgspec.json.encode(report) + b"\n")
        sys.stdout.buffer.flush()
    except OSError:
        os._exit(1)


def main() -> None:
    # Ctrl+C reaches the whole console, and is the server's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(19)
    line = sys.stdin.buffer.readline()
    if not line.endswith(b"\n"):
        return
    Thread(target=_exit_with_server, daemon=True).start()
    task, due, tally = msgspec.json.decode(line, type=Task), 0.0, None
    # The arguments name the engines' classes, because the registry needs Django.
    RULESETS.update({engine.name: engine() for engine in map(resolve_name, sys.argv[1:])})
    try:
        for tally in run_fights(read_scene(task.scene.encode()), task.house_rules, task.runs, task.seed):
            if time.monotonic() >= due or tally.runs == task.runs:
                _send(Report(tally))
                due = time.monotonic() + _REPORT_SECONDS
    except (Malformed, Refused) as error:
        _send(Report(failure=f"The encounter can't be played: {error}"))
    except SimulationError as fault:
        traceback.print_exc()
        _send(Report(tally, str(fault)))


if __name__ == "__main__":
    main()
