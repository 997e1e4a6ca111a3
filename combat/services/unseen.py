"""Keeping hidden combatants out of a seat's chronicle.

A seat's names lack them, so a line that speaks of one gets a mark in place of the name, and is dropped.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from .ruleset import Line

_MARK = "\0"


def marking(names: Mapping[str, str]) -> dict[str, str]:
    return defaultdict(lambda: _MARK, names)


def is_seen(name: str) -> bool:
    return name != _MARK


def without_unseen(lines: Iterable[Line]) -> list[Line]:
    return [
        replace(line, working=tuple(each for each in line.working if _MARK not in each))
        for line in lines
        if _MARK not in line.text and not (line.subject and _MARK in line.subject.title)
    ]
