"""What holds for the GM's adjustments in every ruleset."""

from collections.abc import Callable, Sized
from typing import TypeVar

from .errors import Refused

MOST_IN_A_FIGHT = 200
MOST_CONDITIONS = 30

T = TypeVar("T")


def find_selected(who: tuple[str, ...], find: Callable[[str], T]) -> list[T]:
    """Each of those whom the GM has ticked, once."""
    if not who:
        raise Refused("Tick at least one combatant.")
    return [find(each) for each in dict.fromkeys(who)]


def check_room_in_fight(present: Sized, arriving: Sized) -> None:
    if len(present) + len(arriving) > MOST_IN_A_FIGHT:
        raise Refused(f"A fight holds {MOST_IN_A_FIGHT} combatants at most.")


def check_room_for_condition(conditions: Sized) -> None:
    if len(conditions) >= MOST_CONDITIONS:
        raise Refused(f"A combatant can have {MOST_CONDITIONS} conditions at most.")
