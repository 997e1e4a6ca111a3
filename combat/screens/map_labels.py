"""The map's labels: each token's initials, and the columns' letters."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import count

from combat.services.core.grid.terrain import column_name


def _candidate_labels(name: str) -> Iterator[str]:
    words = re.findall(r"\w+", name) or [name]
    first = words[0][0]
    if number := re.search(r"(?<=\D)\d{1,2}$", name):
        yield from (each[0] + number[0] for each in words if not each.isdigit())
    yield from (first + word[0] for word in words[1:])
    yield words[0][:2]
    yield from (first + letter for letter in "".join(words)[2:])
    yield from (f"{first}{number}" for number in count(2))


@lru_cache(maxsize=256)
def initials(names: tuple[str, ...]) -> list[str]:
    """Return a different label for each token: `Maelis` is Ma, `Goblin Archer` GA, and `Guard 12` G12."""
    labels: list[str] = []
    for name in names:
        labels.append(next(each for each in _candidate_labels(name) if each not in labels))
    return labels


def column_names(width: int) -> tuple[str, ...]:
    return tuple(map(column_name, range(width)))
