"""Parts within parts. Each is one element with its name as id, and a comment marks its place in another.

A template nests a part with `slot(name)`, or cuts one out of itself with `data-part` right after an id.
The smaller the parts, the less is pushed when one thing changes.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import blake2b

from markupsafe import Markup

SLOT = re.compile(r"<!--part:([\w-]+)-->")

_CUT = re.compile(r'<(\w+) id="([\w-]+)"( data-part)')


@lru_cache(4096)
def slot(name: str) -> Markup:
    return Markup("<!--part:{}-->").format(name)


def _end_of(html: str, tag: str, start: int) -> int:
    depth = 0
    for found in re.compile(rf"<(/?){tag}\b[^>]*>").finditer(html, start):
        depth += -1 if found[1] else 1
        if not depth:
            return found.end()
    raise ValueError(f"A part's <{tag}> is never closed")


@lru_cache(16_384)
def _cut(html: str) -> tuple[str, tuple[tuple[str, str | None], ...], int]:
    """The part with slots for what is cut out; each part within it, with its HTML if cut; its checksum."""
    cut = {}
    while found := _CUT.search(html):
        end = _end_of(html, found[1], found.start())
        cut[found[2]] = html[found.start() : found.start(3)] + html[found.end() : end]
        html = f"{html[: found.start()]}{slot(found[2])}{html[end:]}"
    return html, tuple((name, cut.get(name)) for name in SLOT.findall(html)), _checksum(html)


def _checksum(text: str) -> int:
    """The same in every process, as `hash` is not."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())


_name_checksum = lru_cache(4096)(_checksum)


def nested(roots: Iterable[str], made: Mapping[str, str]) -> dict[str, str]:
    """The roots and all parts within them, outer ones first. Any other is on no page, and is left out."""
    parts: dict[str, str] = {}
    waiting: list[tuple[str, str | None]] = [(root, None) for root in roots]
    for name, html in waiting:
        parts[name], within, _ = _cut(html or made[name])
        waiting += within
    return parts


def fingerprints(parts: Mapping[str, str]) -> dict[str, int]:
    """Each changes with its part's HTML, or when the part moves into another."""
    prints: dict[str, int] = {}
    outers: dict[str, int] = {}
    for name, html in parts.items():
        _, within, checksum = _cut(html)
        prints[name] = checksum ^ outers.get(name, 0)
        for inner, _ in within:
            outers[inner] = _name_checksum(name)
    return prints
