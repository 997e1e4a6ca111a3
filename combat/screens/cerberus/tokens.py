"""The lettering of the map."""

import re
from functools import lru_cache

from combat.services.ground.terrain import column_name


def initials(name: str) -> str:
    """`Maelis` is Ma, and `Guard 12` is G12."""
    letters = "".join(filter(str.isalnum, name)) or name
    number = re.search(r"(?<=\D)\d{1,2}$", name)
    return letters[0] + number[0] if number else letters[:2]


@lru_cache
def column_names(width: int) -> tuple[str, ...]:
    return tuple(map(column_name, range(width)))
