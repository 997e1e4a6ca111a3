"""The errors for bad input. Each message can be shown to whoever gave the input."""

from collections.abc import Iterator
from contextlib import contextmanager


class Refused(Exception):
    """A well-formed request that the rules, or the state of the fight, don't allow."""


class Forbidden(Refused):
    """A request that isn't this seat's to make."""


class Malformed(ValueError):
    """Input that can't be read. `path` names the field, as in `combatants[2].hp`."""

    def __init__(self, problem: str, path: str = "") -> None:
        super().__init__(f"{path}: {problem}" if path else problem)
        self.problem = problem
        self.path = path


@contextmanager
def in_field(path: str) -> Iterator[None]:
    """Name this field in any `Malformed` that the block raises."""
    try:
        yield
    except Malformed as error:
        raise Malformed(error.problem, path) from None
