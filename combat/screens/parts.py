"""Rendering parts. A part is a function of its arguments, so seats that see the same share one rendering."""

import re
from collections.abc import Callable
from functools import lru_cache, wraps
from hashlib import sha256
from typing import Any, ParamSpec, TypeVar
from urllib.parse import urlencode

import msgspec
from django.conf import settings
from django.template import engines
from jinja2 import Environment
from markupsafe import Markup

from combat.lru import LRUCache
from combat.services.core.storage import Shared

P = ParamSpec("P")
T = TypeVar("T")

_LONGEST_KEY = 256
_INDENT = re.compile(r">\s*\n\s*")


@lru_cache(4096, typed=True)
def op(name: str, /, **fields: object) -> str:
    """Return a button's value: the name of a press, and its fields as a query."""
    return f"{name}?{urlencode(fields)}" if fields else name


def _encodable(value: object) -> object:
    return value.digest if isinstance(value, Shared) else str(value)


_encode = msgspec.msgpack.Encoder(enc_hook=_encodable).encode


def cached_by_arguments(size: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Cache a function of plain values, hashable or not. Nobody may change its result. Off in DEBUG."""

    def decorate(make: Callable[P, T]) -> Callable[P, T]:
        values: LRUCache[T] = LRUCache(0 if settings.DEBUG else size)

        @wraps(make)
        def cached(*arguments: P.args, **named: P.kwargs) -> T:
            key = _encode((arguments, named))
            if len(key) > _LONGEST_KEY:
                key = sha256(key).digest()
            made = values.get(key)
            return values.put(key, make(*arguments, **named)) if made is None else made

        return cached

    return decorate


@lru_cache(0 if settings.DEBUG else None)
def _macro(macro: str) -> Any:
    path, name = macro.split(":")
    jinja: Environment = engines["jinja2"].env  # type: ignore[attr-defined]
    return getattr(jinja.get_template(f"{path}.html").module, name)


def render_uncached(macro: str, *arguments: Any) -> str:
    """Render a macro, named with its template's path, as in `table/map:token`."""
    return _INDENT.sub("> ", str(_macro(macro)(*arguments))).strip()


render = cached_by_arguments(size=16_384)(render_uncached)


def render_markup(macro: str, *arguments: Any) -> Markup:
    """Render a macro from within another template."""
    return Markup(render(macro, *arguments))
