"""Decoding an uploaded file's text and JSON, with errors that name the line."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from charset_normalizer import from_bytes

from .errors import Malformed

# Among all that the library knows, a short file fits too many.
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 LE",
    "utf_16_be": "UTF-16 BE",
    "cp1252": "Windows-1252 (Western)",
    "cp1251": "Windows-1251 (Cyrillic)",
}
UNREADABLE = "\ufffd"


class Decoded(NamedTuple):
    text: str
    encoding: str


def line_of(text: str, index: int) -> int:
    return text.count("\n", 0, index) + 1


def _likeliest_encoding(data: bytes) -> str:
    matches = from_bytes(data, cp_isolation=list(ENCODINGS), threshold=math.inf, preemptive_behaviour=False)
    if not matches:
        raise Malformed("this isn't text in UTF-8, UTF-16, Windows-1252 or Windows-1251; save it as UTF-8")
    # The library ranks by how odd the letters look, and a fantasy name looks odd in its true encoding too.
    # So UTF-8 wins wherever it fits, unless the first letter has the zero byte of UTF-16.
    return min(matches, key=lambda match: match.encoding != "utf_8" or b"\0" in data[:2]).encoding


def _refuse_damaged_utf8(data: bytes) -> None:
    """Refuse UTF-8 with a stray byte: read in another encoding, all of its accents would be garbled."""
    text = data.decode("utf_8", "replace")
    if 0 < 2 * text.count(UNREADABLE) <= len(re.findall(r"[^\0-\x7f]", text)):
        where = f"line {line_of(text, text.index(UNREADABLE))}"
        raise Malformed("this UTF-8 text has a stray byte; retype the line, or choose an encoding", where)


def decode(data: bytes, encoding: str = "") -> Decoded:
    """Return the text in the given encoding, or else the likeliest. A bad byte becomes `UNREADABLE`."""
    if not encoding:
        encoding = _likeliest_encoding(data)
        if not encoding.startswith("utf"):
            _refuse_damaged_utf8(data)
    return Decoded(data.decode(encoding, "replace").removeprefix("\ufeff"), encoding)


def _json_problem(error: json.JSONDecodeError) -> str:
    read, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :].strip()
    if rest.startswith(("//", "/*", "#")):
        return "a comment isn't allowed"
    if error.msg.startswith("Unterminated") or not (error.msg == "Extra data" or re.search(r"[]}]", rest)):
        return "the file is cut short"
    # Python points at the comma or at the bracket, by its version.
    if re.match(r",\s*[]}]", read[-1:] + rest) or re.match(r",\s*[]}]", rest):
        return "a comma isn't allowed before a closing bracket"
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at")


@contextmanager
def reading_json() -> Iterator[None]:
    """Turn the errors of `json` into `Malformed`."""
    try:
        yield
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise Malformed(f"not JSON: {_json_problem(error)} at {where}") from None
    except Malformed:
        raise
    except (RecursionError, ValueError):
        raise Malformed("the file is nested too deeply, or has a number too long") from None
