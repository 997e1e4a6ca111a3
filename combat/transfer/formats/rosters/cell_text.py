"""Words and numbers as people type them."""

import re
import unicodedata
from collections.abc import Iterable

from combat.services.core.errors import Malformed

SIGNS = str.maketrans("−–—‐‑＋\u00a0\u202f\u2009０１２３４５６７８９", "-----+   0123456789")
_WHOLE = re.compile(r"([+-]?) ?([0-9]{1,9}|[0-9]{1,3}(?:[ '’][0-9]{3}){1,2})(?:[.,]0{1,2})?")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
DATE = re.compile(
    rf"\d{{4}}-\d\d-\d\d(?: [\d:.]+)?|\d\d?[./]\d\d?[./](?:19|20)\d\d|\d\d?[-. ]+{_MONTH}|{_MONTH}[- ]\d\d",
    re.IGNORECASE,
)
FORMULA_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:REF|VALUE|NUM|NULL|DIV/0|SPILL|ERROR)!)")


def normalize(text: str) -> str:
    """Return text without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W\d_]+|\d+", bare))


def is_blank(text: str) -> bool:
    """Whether a cell says that there is nothing."""
    return bool(re.fullmatch(r"[-−–—]*|n/a|none", text, re.IGNORECASE))


def quote(text: str) -> str:
    return f"“{text}”" if len(text) <= 60 else f"“{text[:60]}…”"


def parse_integer(text: str, where: str) -> int:
    if re.fullmatch(r"-?[0-9](?:\.[0-9]{1,15})?[eE]\+0?[0-8]", text) and float(text).is_integer():
        return int(float(text))
    found = _WHOLE.fullmatch(text.translate(SIGNS).strip())
    if not found:
        raise Malformed(f"{quote(text)} isn't a whole number; write one such as 4, −2 or 1200", where)
    return int(found[1] + re.sub(r"\D", "", found[2]))


def split_list(text: str) -> list[str]:
    """Split at semicolons or lines, or failing those at commas outside brackets."""
    parts = re.split(r"[;\n]" if re.search(r"[;\n]", text) else r",(?![^()]{0,200}\))", text)
    return [part.strip() for part in parts if part.strip()]


def split_brackets(text: str) -> tuple[str, list[str]]:
    """Split `Bow (medium, ranged)` into a name and its details."""
    found = re.fullmatch(r"(.+)\(([^()]*)\)", text[:400], re.DOTALL)
    return (found[1].strip(), split_list(found[2])) if found else (text, [])


def can_join(names: Iterable[str]) -> bool:
    return not any(is_blank(name) or re.search(r"[;\n]", name) for name in names)


def join_list(names: list[str]) -> str:
    """Join names so that `split_list` reads them back."""
    return f"{names[0]};" if len(names) == 1 and "," in names[0] else "; ".join(names)


def index_spellings(**names: str) -> dict[str, str]:
    """Map each spelling to its field. A field's own name is one of its spellings."""
    return {
        normalize(word): name for name, words in names.items() for word in (name, *words.split(",")) if word
    }
