"""Rendering parts. A part is a function of its arguments, so seats that see the same share one rendering."""

import re
from functools import cache, lru_cache
from typing import Any
from urllib.parse import urlencode

import msgspec
from django.conf import settings
from django.template import engines
from jinja2 import Environment

from combat.memo import Memo
from combat.services.stored import Shared

from .nesting import slot

_rendered: Memo[str] = Memo(16_384)


@lru_cache(4096, typed=True)
def op(name: str, /, **fields: object) -> str:
    """A button's value."""
    return f"{name}?{urlencode(fields)}" if fields else name


def _encodable(value: object) -> object:
    return value.digest if isinstance(value, Shared) else str(value)


_encode = msgspec.msgpack.Encoder(enc_hook=_encodable).encode


@cache
def _jinja() -> Environment:
    jinja: Environment = engines["jinja2"].env  # type: ignore[attr-defined]
    jinja.globals.update(op=op, slot=slot)
    return jinja


def render(macro: str, *arguments: Any) -> str:
    """`macro` is a template's path and a macro's name, as in `cerberus/map:token`."""

    def make() -> str:
        path, name = macro.split(":")
        html = getattr(_jinja().get_template(f"{path}.html").module, name)(*arguments)
        return re.sub(r">\s*\n\s*", "> ", str(html)).strip()

    if settings.DEBUG:
        return make()
    return _rendered.get((macro, _encode(arguments)), make)
