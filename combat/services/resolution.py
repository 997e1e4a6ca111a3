"""Dice and questions for rules that are written as straight-line code.

A rule calls `roll` or `ask`. Each tries the record, then the source. A question that neither answers
suspends the rule; its answer is later put on the record, and the rule runs again from its start.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from random import Random

from msgspec import Struct

from .errors import Refused
from .working import Die


class Throw(Struct, frozen=True):
    """A die that the rules want. `key` says what it is for, never where it falls in a sequence."""

    key: str
    who: str
    purpose: str
    sides: int
    # The stretch of play that is resolved in one run, such as a tick, and how many dice of this
    # purpose the roller has thrown in it before. Only a script needs them.
    step: int
    nth: int


class Prompt(Struct, frozen=True, omit_defaults=True):
    """A question for whoever plays `who`, or for the GM alone."""

    key: str
    kind: str
    who: str
    options: tuple[str, ...]
    other: str = ""
    what: str = ""
    why: str = ""
    for_gm: bool = False


class Reply(Struct, frozen=True, omit_defaults=True):
    choice: str
    note: str = ""


class Record(Struct):
    dice: dict[str, int] = {}
    replies: dict[str, Reply] = {}

    def copy(self) -> "Record":
        return Record(dict(self.dice), dict(self.replies))


class Source:
    """Where new dice and answers come from. This one rolls with a generator and leaves questions open."""

    def __init__(self, generator: Random) -> None:
        self.generator = generator

    def face(self, throw: Throw) -> int:
        return self.generator.randint(1, throw.sides)

    def reply(self, prompt: Prompt) -> Reply | None:
        return None


class Answering(Source):
    """Gives one question its answer, and leaves all else to another source."""

    def __init__(self, key: str, answer: Reply, rest: Source) -> None:
        super().__init__(rest.generator)
        self._key, self._answer, self._rest = key, answer, rest

    def face(self, throw: Throw) -> int:
        return self._rest.face(throw)

    def reply(self, prompt: Prompt) -> Reply | None:
        return self._answer if prompt.key == self._key else self._rest.reply(prompt)


class Suspended(Exception):
    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt


class Resolution:
    """One run of the rules against a record, which it adds to."""

    def __init__(self, step: int, record: Record, source: Source) -> None:
        self.step = step
        self.record = record
        self.source = source
        self._thrown: Counter[tuple[str, str]] = Counter()

    def roll(self, key: str, who: str, purpose: str, sides: int) -> Die:
        """Roll one die; negative `sides` make it one that is subtracted."""
        size = abs(sides)
        key = f"{key}/{who}/{purpose}/d{size}"
        if key not in self.record.dice:
            throw = Throw(key, who, purpose, size, self.step, self._thrown[who, purpose])
            self.record.dice[key] = self.source.face(throw)
        self._thrown[who, purpose] += 1
        return Die(key, size, self.record.dice[key], sides < 0)

    def ask(self, prompt: Prompt, check: Callable[[str], None] | None = None) -> Reply:
        """`check` judges a choice that isn't one of the prompt's options, and raises if it won't do."""
        if recorded := self.record.replies.get(prompt.key):
            # An answer stands only while it is still a choice.
            with suppress(Refused):
                return _checked(recorded, prompt, check)
        reply = self.source.reply(prompt)
        if reply is None:
            raise Suspended(prompt)
        self.record.replies[prompt.key] = _checked(reply, prompt, check)
        return reply


def _checked(reply: Reply, prompt: Prompt, check: Callable[[str], None] | None) -> Reply:
    if reply.choice not in prompt.options:
        if check is None:
            raise Refused(f"“{reply.choice}” isn't one of the choices.")
        check(reply.choice)
    return reply
