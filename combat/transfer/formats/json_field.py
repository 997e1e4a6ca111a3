"""Another program's JSON, read leniently, with errors that name the field."""

import math
from dataclasses import dataclass
from typing import Any

from combat.services.core.errors import Malformed
from combat.services.core.scene_file import clean_text

from .rosters.cell_text import SIGNS, parse_integer


@dataclass(frozen=True, slots=True)
class JsonField:
    """A value in a document, with its path. It is false if the value is missing."""

    value: Any
    path: str = ""

    def __bool__(self) -> bool:
        return self.value is not None and self.value != ""

    def _child(self, name: str) -> "JsonField":
        if self and not isinstance(self.value, dict):
            return JsonField(None, f"{self.path}.{name}")
        fields = self.value or {}
        key = name if name in fields else next((key for key in fields if key.lower() == name.lower()), name)
        return JsonField(fields.get(key), f"{self.path}.{name}".lstrip("."))

    def at(self, *paths: str) -> "JsonField":
        """Return the first of these dotted paths that holds something, in any letter case."""
        nodes = []
        for path in paths:
            node = self
            for name in path.split("."):
                node = node._child(name)
            if node:
                return node
            nodes.append(node)
        return nodes[0]

    def items(self) -> list["JsonField"]:
        if self and not isinstance(self.value, list):
            raise Malformed("expected a list", self.path)
        return [JsonField(each, f"{self.path}[{index}]") for index, each in enumerate(self.value or ())]

    def text(self) -> str:
        if isinstance(self.value, dict | list):
            raise Malformed("expected text", self.path)
        return clean_text(str(self.value)) if self else ""

    def flag(self, default: bool) -> bool:
        return self.text().lower() not in ("false", "0", "no") if self else default

    def integer(self, default: int | None = None) -> int:
        if self:
            return parse_integer(self.text(), self.path)
        if default is None:
            raise Malformed("this field is missing", self.path)
        return default

    def decimal(self) -> float:
        try:
            number = float(self.value.translate(SIGNS) if isinstance(self.value, str) else self.value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not abs(number) < 1e9 or isinstance(self.value, bool):
            raise Malformed("expected a number" if self else "this field is missing", self.path)
        return number
