"""Dice and questions for rules that are written as straight-line code.

A rule calls `roll_die`, `ask` or `ruling`. Each tries the record, then the source. A question that neither
answers suspends the rule. Its answer is later put on the record, and the rule runs again from its start.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random

from msgspec import Struct

from .dice import Dice
from .errors import Refused
from .rolls import Die, Modifier, Modifiers, Roll, add_up


class DieRequest(Struct, frozen=True):
    """A die that the rules ask for. `key` says what it is for, never where it falls in a sequence."""

    key: str
    who: str
    purpose: str
    sides: int
    # For scripts: the number of the tick or round, and how many dice `who` has rolled in it for this purpose.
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


class Record(Struct, omit_defaults=True):
    dice: dict[str, int] = {}
    replies: dict[str, Reply] = {}
    rulings: dict[str, int] = {}

    def copy(self) -> "Record":
        return Record(dict(self.dice), dict(self.replies), dict(self.rulings))


class Source:
    """Where new dice and answers come from. This one rolls with a generator and leaves questions open."""

    def __init__(self, generator: Random) -> None:
        self.generator = generator

    def face(self, request: DieRequest) -> int:
        return self.generator.randint(1, request.sides)

    def reply(self, prompt: Prompt) -> Reply | None:
        return None

    def earlier_reply(self, key: str) -> Reply | None:
        """Return the answer given before the GM's change. It is dropped if it is no longer legal."""
        return None

    def ruling(self, key: str) -> int | None:
        """Return the value with which the GM has replaced this die or outcome."""
        return None


class SourceWithAnswer(Source):
    """Answers one question, and passes everything else to another source."""

    def __init__(self, key: str, answer: Reply, rest: Source) -> None:
        super().__init__(rest.generator)
        self._key, self._answer, self._rest = key, answer, rest

    def face(self, request: DieRequest) -> int:
        return self._rest.face(request)

    def reply(self, prompt: Prompt) -> Reply | None:
        return self._answer if prompt.key == self._key else self._rest.reply(prompt)

    def earlier_reply(self, key: str) -> Reply | None:
        return self._rest.earlier_reply(key)

    def ruling(self, key: str) -> int | None:
        return self._rest.ruling(key)


class Suspended(Exception):
    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt


class Resolution:
    """One run of a rule. New dice, answers and rulings are added to its record."""

    def __init__(self, step: int, record: Record, source: Source) -> None:
        self.step = step
        self.record = record
        self.source = source
        self._rolled: Counter[tuple[str, str]] = Counter()

    def ruling(self, key: str) -> int | None:
        if key not in self.record.rulings and (ruled := self.source.ruling(key)) is not None:
            self.record.rulings[key] = ruled
        return self.record.rulings.get(key)

    def roll_die(self, key: str, who: str, purpose: str, sides: int, typed: int | None = None) -> Die:
        """Return one die, rolled or showing the `typed` face. One with negative `sides` is subtracted."""
        size = abs(sides)
        key = f"{key}/{who}/{purpose}/d{size}"
        if typed is not None:
            return Die(key, size, self.ruling(key) or typed, sides < 0, typed=True)
        if key not in self.record.dice:
            request = DieRequest(key, who, purpose, size, self.step, self._rolled[who, purpose])
            self.record.dice[key] = self.source.face(request)
        self._rolled[who, purpose] += 1
        return Die(key, size, self.record.dice[key], sides < 0)

    def roll_dice(
        self, key: str, who: str, purpose: str, dice: Dice, bonus: Modifiers = (), typed: Sequence[int] = ()
    ) -> Roll:
        faces = [
            self.roll_die(f"{key}/{nth}", who, purpose, sides, typed[nth] if typed else None)
            for nth, sides in enumerate(dice.sides)
        ]
        return add_up(faces, (Modifier("flat", dice.flat), *bonus))

    def ask(self, prompt: Prompt, check: Callable[[str], object] | None = None, standing: str = "") -> Reply:
        """Return the answer, or raise `Suspended`. `check` validates a choice that isn't an option."""
        reply = None
        if earlier := self.record.replies.get(prompt.key) or self.source.earlier_reply(prompt.key):
            with suppress(Refused):
                reply = _checked(earlier, prompt, check)
        reply = reply or self.source.reply(prompt) or (Reply(standing) if standing else None)
        if reply is None:
            raise Suspended(prompt)
        self.record.replies[prompt.key] = _checked(reply, prompt, check)
        return reply


def _checked(reply: Reply, prompt: Prompt, check: Callable[[str], object] | None) -> Reply:
    if reply.choice not in prompt.options:
        if check is None:
            raise Refused(f"“{reply.choice}” isn't one of the choices.")
        check(reply.choice)
    return reply
