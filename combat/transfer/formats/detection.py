"""Telling from its content what a file is, and reading it."""

import json
import re
from typing import Any

from combat.pictures import LARGEST_FILE
from combat.rulesets.cypher.importers import foundry
from combat.services.core.decoding import ENCODINGS, UNREADABLE, decode, line_of, reading_json
from combat.services.core.errors import Malformed

from . import scene_file, uvtt_map
from .combatants import written_out
from .json_field import Node
from .parsed_file import Fields, ParsedFile
from .rosters import reader
from .rosters.reader import Existing
from .rosters.spreadsheets import LARGEST_ROSTER, MOST_ROWS, TOO_MANY

__all__ = ["LARGEST_ACTORS", "LARGEST_FILE", "Existing", "read", "report"]

LARGEST_ACTORS = 2 * LARGEST_ROSTER
# Parsed, each costs far more memory than its few bytes.
_MOST_JSON_VALUES = 1_500_000
# Byte order marks, and space in any encoding.
_BEFORE_JSON = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"
_NOT_SPACE = re.compile(r"\S")
# After any comments, which JSON forbids and people write.
_JSON = re.compile(r"(?:\s|//[^\n]*+|/\*(?>.*?\*/))*+(?:\{|\[\s*(?:[\[\]{/]|\Z))", re.DOTALL)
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


def _documents(text: str) -> list[Any]:
    """One JSON value, or several in a row as in a Foundry pack."""
    if sum(map(text.count, ",[{")) > _MOST_JSON_VALUES:
        raise Malformed(f"a JSON file may have {_MOST_JSON_VALUES:,} values at most")
    decoder, documents, end = json.JSONDecoder(), [], 0
    with reading_json():
        while start := _NOT_SPACE.search(text, end):
            document, end = decoder.raw_decode(text, start.start())
            documents.append(document)
            # A pack may hold older versions of its actors too.
            if len(documents) > 10 * MOST_ROWS:
                raise Malformed(TOO_MANY)
    return documents


def _json(text: str, size: int, name: str) -> ParsedFile:
    first, *others = documents = _documents(text)
    document = Node(first)
    if others:
        actors = foundry.current([Node(each, f"[{index}]") for index, each in enumerate(documents)])
    elif document.at("ruleset", "combatants"):
        return scene_file.read(text, first)
    elif uvtt_map.is_map(document):
        # Nothing inside tells Arkenforge's open doors from Dungeondraft's windows.
        return uvtt_map.read(document, windows=not name.lower().endswith(".uvtt"))
    else:
        actors = document.items() if isinstance(first, list) else [document]
    if not any(map(foundry.is_actor, actors)):
        raise Malformed("this JSON isn't a scene, a Foundry actor or a Universal VTT map")
    _within(size, LARGEST_ACTORS, "a file of actors")
    return foundry.read(actors)


def _within(size: int, largest: int, what: str) -> None:
    if size > largest:
        raise Malformed(f"{what} may be {largest // 2**20} MB at most")


def _text(text: str, size: int, existing: Existing, name: str) -> ParsedFile:
    if fenced := re.match(r"\s*```\w*\r?\n", text):
        text = text[fenced.end() :].rstrip().removesuffix("```")
    if not text.strip():
        raise Malformed("the file is empty")
    if _JSON.match(text):
        return _json(text, size, name)
    _within(size, LARGEST_ROSTER, "a roster")
    return reader.read_text(text, existing)


def read(data: bytes, existing: Existing | None = None, encoding: str = "", name: str = "") -> ParsedFile:
    """Raises `Malformed`. A roster that could be of either ruleset is taken for the `existing` one."""
    existing = existing or Existing()
    _within(len(data), LARGEST_FILE, "a file")
    for marks, advice in _OTHER_FILES.items():
        if data.startswith(marks):
            raise Malformed(advice)
    if data.startswith(b"PK\x03\x04"):
        _within(len(data), LARGEST_ROSTER, "a workbook")
        return reader.read_workbook(data, existing)
    # Only a map may be larger, and finding the encoding of so much text takes seconds.
    if len(data) > LARGEST_ACTORS and not data[:1000].lstrip(_BEFORE_JSON).startswith((b"{", b"[")):
        _within(len(data), LARGEST_ROSTER, "a roster")
    text, used = decode(data, encoding)
    imported = _text(text, len(data), existing, name)
    imported.encoding = used
    if not encoding and not used.startswith("utf"):
        advice = "If the names look wrong, choose another encoding."
        imported.guessed.insert(0, f"The text is taken to be in {ENCODINGS[used]}. {advice}")
    if UNREADABLE in text:
        line = line_of(text, text.index(UNREADABLE))
        imported.left_out.append(
            f"What isn't {ENCODINGS[used]} text shows as {UNREADABLE}, first in line {line}."
        )
    return imported


def report(imported: ParsedFile) -> Fields:
    """What `inspect` prints."""
    picture = imported.picture
    return {
        "kind": imported.kind,
        "ruleset": imported.ruleset,
        "encoding": imported.encoding,
        **imported.setting,
        "combatants": written_out(imported),
        "map": imported.map,
        "picture": {"width": picture.width, "height": picture.height} if picture else None,
        "guessed": imported.guessed,
        "left_out": imported.left_out,
    }
