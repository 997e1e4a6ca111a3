"""Telling from its content what a file is, and reading it."""

import json
import re

from combat.pictures import LARGEST_FILE
from combat.services.errors import Malformed
from combat.services.text import decode

from . import foundry, roster, scenes, uvtt
from .grids import LARGEST_ROSTER, workbook_grids
from .node import Node
from .result import Fields, Imported
from .sheets import written_out

__all__ = ["LARGEST_FILE", "read", "report"]

# Parsed, each costs far more memory than its few bytes.
_MOST_JSON_VALUES = 1_500_000
_OTHER_FILES = {
    (b"\xd0\xcf\x11\xe0",): "this is an old or locked Excel file; save it as XLSX or CSV, with no password",
    (
        b"\x89PNG",
        b"\xff\xd8\xff",
        b"GIF8",
        b"RIFF",
    ): "this is a picture; put it under a map in the map editor",
    (b"%PDF",): "this is a PDF; copy its table and paste that",
    (b"\x1f\x8b",): "this is a compressed file; unpack it first",
}


def _json(data: bytes, text: str) -> Imported:
    if sum(map(text.count, ",[{")) > _MOST_JSON_VALUES:
        raise Malformed(f"a JSON file may have {_MOST_JSON_VALUES:,} values at most")
    try:
        document = Node(json.loads(text))
    except json.JSONDecodeError as error:
        raise Malformed(f"not JSON: {error.msg} at line {error.lineno}, column {error.colno}") from None
    except (RecursionError, ValueError):
        raise Malformed("the file is nested too deeply, or has a number too long") from None
    if document.at("ruleset", "combatants"):
        return scenes.read(data, document.value)
    if uvtt.is_map(document):
        return uvtt.read(document)
    actors = document.items() if isinstance(document.value, list) else [document]
    if not actors or not all(map(foundry.is_actor, actors)):
        raise Malformed("this JSON isn't a scene, a Foundry actor or a Universal VTT map")
    _within(data, 2 * LARGEST_ROSTER, "a file of actors")
    return foundry.read(actors)


def _within(data: bytes, largest: int, what: str) -> None:
    if len(data) > largest:
        raise Malformed(f"{what} may be {largest // 2**20} MB at most")


def read(data: bytes, expected: str | None = None) -> Imported:
    """Raises `Malformed`. A roster that could be of either ruleset is taken for the `expected` one."""
    _within(data, LARGEST_FILE, "a file")
    for marks, advice in _OTHER_FILES.items():
        if data.startswith(marks):
            raise Malformed(advice)
    if data.startswith(b"PK\x03\x04"):
        _within(data, LARGEST_ROSTER, "a workbook")
        return roster.read_grids(workbook_grids(data), expected)
    text = decode(data).text
    if fenced := re.match(r"\s*```\w*\r?\n", text):
        text = text[fenced.end() :].rstrip().removesuffix("```")
        data = text.encode()
    if not text.strip():
        raise Malformed("the file is empty")
    if re.match(r"\s*(?:\{|\[\s*[\[\]{])", text):
        return _json(data, text)
    _within(data, LARGEST_ROSTER, "a roster")
    return roster.read_text(text, expected)


def report(imported: Imported) -> Fields:
    """What `inspect` prints."""
    picture = imported.picture
    return {
        "kind": imported.kind,
        "ruleset": imported.ruleset,
        **imported.setting,
        "combatants": written_out(imported),
        "map": imported.map,
        "picture": {"width": picture.width, "height": picture.height} if picture else None,
        "guessed": imported.guessed,
        "left_out": imported.left_out,
    }
