"""The bases of every ruleset's events. A class's name is its stored tag."""

from functools import reduce
from operator import or_
from typing import Any

from msgspec import Struct

from .commands import Adjustment


class EventPart(Struct, frozen=True, omit_defaults=True):
    pass


class BaseEvent(EventPart, frozen=True, tag=True):
    pass


class Adjusted(BaseEvent, frozen=True):
    command: Adjustment


def union_of_subclasses(base: type[BaseEvent]) -> Any:
    return reduce(or_, base.__subclasses__())
