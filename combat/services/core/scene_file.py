"""Reading a scene file into typed values, with errors that name the field."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import inspect

from .decoding import decode, reading_json
from .errors import Malformed
from .interfaces import HouseRule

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
_TOO_LONG = re.compile(r"Expected `(array|str)` of length <= (\d+)")
_type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)


def clean_text(text: str) -> str:
    """Return the text stripped, in NFC form, and without control characters or surrogates."""
    return unicodedata.normalize("NFC", re.sub(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]", "", text)).strip()


def clean_json(value: Any, depth: int = 0) -> Any:
    """Return parsed JSON with its strings cleaned, and whole floats as ints."""
    if depth > _DEEPEST:
        raise Malformed("the file is nested too deeply to be a scene")
    if isinstance(value, dict):
        return {key: clean_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [clean_json(item, depth + 1) for item in value]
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
    with reading_json():
        document = clean_json(json.loads(decode(data).text, object_pairs_hook=_without_repeats))
    if not isinstance(document, dict):
        raise Malformed("a scene is one JSON object, with `format`, `ruleset` and `combatants`")
    if "format" not in document:
        raise Malformed("this field is missing", "format")
    if document["format"] != FORMAT or document["format"] is True:
        raise Malformed(f"this release reads format {FORMAT}, not {json.dumps(document['format'])}", "format")
    if isinstance(cast := document.get("combatants"), list) and len(cast) > MOST_COMBATANTS:
        problem = f"a fight holds {MOST_COMBATANTS} combatants at most, and this has {len(cast):,}"
        raise Malformed(problem, "combatants")
    return document


def _join(path: str, field: str) -> str:
    return f"{path}.{field}" if path else field


def _is_another_kind(value: Any, kind: inspect.Type) -> bool:
    if not (isinstance(kind, inspect.StructType) and kind.tag_field and isinstance(value, dict)):
        return False
    return bool(value.get(kind.tag_field) != kind.tag)


def _check_fields(value: Any, kind: inspect.Type, path: str, warnings: list[str]) -> None:
    """Refuse a field that looks misspelt, and warn of any other unknown field."""
    if isinstance(kind, inspect.UnionType):
        for member in kind.types:
            if not _is_another_kind(value, member):
                _check_fields(value, member, path, warnings)
    elif isinstance(kind, inspect.VarTupleType | inspect.ListType) and isinstance(value, list):
        # Squares and lines have no fields, and a map has thousands.
        for index, item in enumerate(() if isinstance(kind.item_type, inspect.TupleType) else value):
            _check_fields(item, kind.item_type, f"{path}[{index}]", warnings)
    elif isinstance(kind, inspect.LiteralType) and isinstance(value, str) and value not in kind.values:
        raise Malformed(f"“{value}” isn't one of {', '.join(map(json.dumps, kind.values))}", path)
    elif isinstance(kind, inspect.StructType) and isinstance(value, dict):
        fields = {field.encode_name: field.type for field in kind.fields}
        for name, item in value.items():
            if name == kind.tag_field:
                continue
            if name in fields:
                _check_fields(item, fields[name], _join(path, name), warnings)
            elif meant := get_close_matches(name.lower(), sorted(set(fields) - set(value)), 1, 0.8):
                raise Malformed(f"there is no such field; did you mean “{meant[0]}”?", _join(path, name))
            else:
                warnings.append(f"{_join(path, name)}: this field is unknown, and was ignored")


def explain_invalid(error: msgspec.ValidationError, path: str = "") -> Malformed:
    """Put msgspec's complaint into plain words, naming any limit."""
    problem, _, where = str(error).partition(" - at `$")
    path = (path + where.rstrip("`")).lstrip(".")
    if missing := re.fullmatch(r"Object missing required field `(.+)`", problem):
        return Malformed("this field is missing", _join(path, missing[1]))
    if long := _TOO_LONG.fullmatch(problem):
        what = "entries" if long[1] == "array" else "characters"
        return Malformed(f"this may have {int(long[2]):,} {what} at most", path)
    problem = problem.replace(" | null`", "`")
    for jargon, words in _TYPE_WORDS.items():
        problem = problem.replace(jargon, words)
    return Malformed(problem[0].lower() + problem[1:], path)


def convert(value: Any, kind: type[T], warnings: list[str], path: str = "") -> T:
    _check_fields(value, _type_info(kind), path, warnings)
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise explain_invalid(error, path) from None


def check_unique(names: Iterable[str], path: str, key: Callable[[str], str] = str) -> None:
    """Refuse a repeated name. By default case counts, because stored fights may hold Bow beside bow."""
    seen = set()
    for index, name in enumerate(names):
        if key(name) in seen:
            raise Malformed(f"“{name}” is the name of an earlier one too", f"{path}[{index}].name")
        seen.add(key(name))


def check_house_rules(values: dict[str, Any], rules: Sequence[HouseRule]) -> None:
    names = [rule.name for rule in rules]
    for name in values:
        if name not in names:
            problem = f"there is no such house rule; there are {', '.join(names)}"
            raise Malformed(problem, f"house_rules.{name}")
