"""Finding the defences that a Foundry creature's notes state."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_AS_LEVEL = re.compile(r"\bas (?:if |a )?level (\d{1,2})\b", re.IGNORECASE)
_DEFENCE = re.compile(r"\bdefen(?:[cs]es?|ds?)\b", re.IGNORECASE)
_PHYSICAL = re.compile(
    r"\bspeed(?:,? (?:and |or )?(?:might|intellect))* defen[cs]e"
    r"|\bdefends?\b|(?:^|\ball |, |\band )defen[cs]e",
    re.IGNORECASE,
)
_SOMETIMES = re.compile(
    r"\b(?:when|whenever|while|if|unless|until|against|versus|vs|during|after|with|in|on|at|under|only)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Defence:
    """A statement such as “Speed defense as level 5 due to size”."""

    words: str
    level: int
    against_weapons: bool
    # False for one such as “while holding a shield”.
    always: bool


def find_defences(notes: str) -> Iterator[Defence]:
    """Yield those under Modifications, or opening a sentence. Other prose may be about someone else."""
    for line in notes.splitlines():
        heading = re.match(r"modifications?:? *", line, re.IGNORECASE)
        for clause in re.split(r"[;.]", line[heading.end() :] if heading else line):
            # “Speed defense as level 2, lore as level 9”: each level has the words since the last one.
            parts = _AS_LEVEL.split(clause)
            for tasks, level, rest in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
                tasks = tasks.strip(" ,")
                if named := _DEFENCE.search(tasks):
                    tail = rest if rest is parts[-1] else rest.partition(",")[0]
                    # A reason isn't a condition, unless one follows it.
                    condition = re.sub(
                        r"\b(?:due to|because of)\b(?:(?!when|while|unless|\bif\b)[^,])*", "", tail
                    )
                    sure = bool(heading) or len(tasks.split()) <= 2
                    yield Defence(
                        f"{tasks} as level {level}{tail}".strip(),
                        int(level),
                        bool(_PHYSICAL.search(tasks)),
                        sure
                        and not _SOMETIMES.search(f"{tasks[named.end() :].partition(',')[0]} {condition}"),
                    )
