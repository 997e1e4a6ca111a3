"""The bases of every ruleset's events. A class's name is its stored tag."""

from msgspec import Struct

from .commands import Adjustment


class EventPart(Struct, frozen=True, omit_defaults=True):
    pass


class BaseEvent(EventPart, frozen=True, tag=True):
    pass


class Adjusted(BaseEvent, frozen=True):
    command: Adjustment
