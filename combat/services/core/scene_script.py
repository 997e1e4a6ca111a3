"""What every ruleset's scene scripts share: their dice, undo, and the check against `expect`."""

import json
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, TypeVar

from .errors import Refused
from .interfaces import Line, Step
from .resolution import DieRequest, Source
from .wording import counted

T = TypeVar("T")


class ScriptError(Exception):
    """A step lacks a die or answer that the rules ask for, or has one that they never do."""


class ExampleStep(NamedTuple):
    """One step of an animated example: its events, and the state after them."""

    state: Any
    events: Sequence[Any]


def take_back(history: list[T], steps: int) -> T:
    """Drop the last steps from the states before each step, and return the state to go on from."""
    if not 1 <= steps <= len(history):
        raise Refused(f"{counted(steps, 'step')} can't be taken back: there are {len(history)}.")
    before = history[-steps]
    del history[-steps:]
    return before


def undone_step(steps: int, standings: Any, expect: dict[str, Any]) -> Step:
    line = Line(f"The GM takes back {counted(steps, 'step')}.", "gm")
    return Step({"refused": False, "combatants": standings}, expect, [line])


class StepDice(Source):
    """One step's dice, by the roller's id and then purpose, each handed out once."""

    def __init__(self, faces: Mapping[tuple[str, str], Sequence[int]], names: Mapping[str, str]) -> None:
        super().__init__(Random(0))
        self._faces = {key: deque(each) for key, each in faces.items()}
        self._names = names

    def face(self, request: DieRequest) -> int:
        name = self._names[request.who]
        faces = self._faces.get((request.who, request.purpose))
        if not faces:
            raise ScriptError(f"{name} needs a d{request.sides} for {request.purpose}, which the step lacks")
        if not 1 <= faces[0] <= request.sides:
            raise ScriptError(
                f"{name}'s die for {request.purpose} is a d{request.sides}: it can't show {faces[0]}"
            )
        return faces.popleft()

    def check_used(self) -> None:
        for (who, purpose), faces in self._faces.items():
            if faces:
                raise ScriptError(f"{self._names[who]} never rolls {list(faces)} for {purpose}")


def mismatches(expected: Any, actual: Any, path: str = "expect") -> Iterator[str]:
    """Yield a message for each difference. Objects are compared only on the keys of `expected`."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key, value in expected.items():
            if key in actual:
                yield from mismatches(value, actual[key], f"{path}.{key}")
            else:
                yield f"{path}.{key}: the result has no such field"
    elif (wanted := _written(expected)) != (got := _written(actual)):
        yield f"{path}: expected {wanted}, got {got}"


def _written(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)
