"""Reading scene files: text as people save it, into typed values, with errors that name the field."""

import codecs
import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import inspect

from .errors import Malformed
from .ruleset import HouseRule

FORMAT = 1
LARGEST_FILE = 5 * 1024 * 1024
MOST_COMBATANTS = 100
LONGEST_NAME = 80
LONGEST_TITLE = 200
_DEEPEST = 20

T = TypeVar("T")
Name = Annotated[str, msgspec.Meta(min_length=1, max_length=LONGEST_NAME)]
Title = Annotated[str, msgspec.Meta(max_length=LONGEST_TITLE)]
Notes = Annotated[str, msgspec.Meta(max_length=10_000)]

_TYPE_WORDS = {
    "`int`": "a whole number",
    "`float`": "a decimal number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "an object",
    "`null`": "null",
}


def decode_text(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    if b"\0" in data[:2]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def clean_text(text: str) -> str:
    """One spelling for each accented letter, and nothing that a database or a terminal would choke on."""
    return unicodedata.normalize("NFC", re.sub(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]", "", text)).strip()


def _cleaned(value: Any, depth: int = 0) -> Any:
    if depth > _DEEPEST:
        raise Malformed("the file is nested too deeply to be a scene")
    if isinstance(value, dict):
        return {key: _cleaned(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item, depth + 1) for item in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return clean_text(value) if isinstance(value, str) else value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for written, value in pairs:
        key = clean_text(written)
        if key in fields:
            raise Malformed(f"the field “{key}” is given twice in one object")
        fields[key] = value
    return fields


def read_document(data: bytes) -> dict[str, Any]:
    if len(data) > LARGEST_FILE:
        raise Malformed(f"a scene file may be {LARGEST_FILE // 2**20} MB at most")
    try:
        document = _cleaned(json.loads(decode_text(data), object_pairs_hook=_without_repeats))
    except json.JSONDecodeError as error:
        raise Malformed(f"not JSON: {error.msg} at line {error.lineno}, column {error.colno}") from None
    except Malformed:
        raise
    except (RecursionError, ValueError):
        raise Malformed("the file is nested too deeply, or has a number too long, to be a scene") from None
    if not isinstance(document, dict):
        raise Malformed("a scene is one JSON object, with `format`, `ruleset` and `combatants`")
    if "format" not in document:
        raise Malformed("this field is missing", "format")
    if document["format"] != FORMAT or document["format"] is True:
        raise Malformed(f"this release reads format {FORMAT}, not {json.dumps(document['format'])}", "format")
    return document


def _join(path: str, field: str) -> str:
    return f"{path}.{field}" if path else field


def _is_another_kind(value: Any, kind: inspect.Type) -> bool:
    tagged = isinstance(kind, inspect.StructType) and kind.tag_field and isinstance(value, dict)
    return bool(tagged and isinstance(kind, inspect.StructType) and value.get(kind.tag_field) != kind.tag)


def _survey(value: Any, kind: inspect.Type, path: str, warnings: list[str]) -> None:
    """Refuse a field that looks misspelt, and warn of any other that this release doesn't know."""
    if isinstance(kind, inspect.UnionType):
        for member in kind.types:
            if not _is_another_kind(value, member):
                _survey(value, member, path, warnings)
    elif isinstance(kind, inspect.VarTupleType | inspect.ListType) and isinstance(value, list):
        for index, item in enumerate(value):
            _survey(item, kind.item_type, f"{path}[{index}]", warnings)
    elif isinstance(kind, inspect.LiteralType) and isinstance(value, str) and value not in kind.values:
        raise Malformed(f"“{value}” isn't one of {', '.join(map(json.dumps, kind.values))}", path)
    elif isinstance(kind, inspect.StructType) and isinstance(value, dict):
        fields = {field.encode_name: field.type for field in kind.fields}
        for name, item in value.items():
            if name == kind.tag_field:
                continue
            if name in fields:
                _survey(item, fields[name], _join(path, name), warnings)
            elif meant := get_close_matches(name.lower(), sorted(set(fields) - set(value)), 1, 0.8):
                raise Malformed(f"there is no such field; did you mean “{meant[0]}”?", _join(path, name))
            else:
                warnings.append(f"{_join(path, name)}: this field is unknown, and was ignored")


def convert(value: Any, kind: type[T], warnings: list[str], path: str = "") -> T:
    _survey(value, inspect.type_info(kind), path, warnings)
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        problem, _, where = str(error).partition(" - at `$")
        path = (path + where.rstrip("`")).lstrip(".")
        if missing := re.fullmatch(r"Object missing required field `(.+)`", problem):
            raise Malformed("this field is missing", _join(path, missing[1])) from None
        problem = problem.replace(" | null`", "`")
        for jargon, words in _TYPE_WORDS.items():
            problem = problem.replace(jargon, words)
        raise Malformed(problem[0].lower() + problem[1:], path) from None


def check_unique(names: Iterable[str], path: str) -> None:
    seen = set()
    for index, name in enumerate(names):
        if name in seen:
            raise Malformed(f"“{name}” is the name of an earlier one too", f"{path}[{index}].name")
        seen.add(name)


def check_house_rules(values: dict[str, Any], rules: Sequence[HouseRule]) -> None:
    names = [rule.name for rule in rules]
    for name in values:
        if name not in names:
            raise Malformed(
                f"there is no such house rule; there are {', '.join(names)}", f"house_rules.{name}"
            )
