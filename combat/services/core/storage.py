"""State as JSON. Large parts that seldom change, such as sheets and maps, are stored once, by hash."""

import hashlib
from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar, get_args

import msgspec

T = TypeVar("T")

_MOST_REMEMBERED = 4096


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=12).hexdigest()


class Shared(Generic[T]):
    """An immutable value, which stored state refers to by its digest."""

    def __init__(self, value: T, stored: bytes | None = None) -> None:
        self.value = value
        self._stored = stored

    @cached_property
    def data(self) -> bytes:
        return self._stored or msgspec.json.encode(self.value)

    @cached_property
    def digest(self) -> str:
        return digest(self.data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shared) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"Shared({self.value!r})"


_remembered: dict[str, Shared[Any]] = {}


def dump(value: object) -> tuple[bytes, dict[str, bytes]]:
    """Return the value's JSON, and the JSON of each shared part by its digest."""
    parts: dict[str, bytes] = {}

    def refer(shared: Shared[Any]) -> str:
        parts[shared.digest] = shared.data
        return shared.digest

    return msgspec.json.encode(value, enc_hook=refer), parts


def load(data: bytes, kind: Any, fetch: Callable[[str], bytes]) -> Any:
    """Return the value in `data`. `fetch` gives the JSON of a shared part by its digest."""

    def resolve(shared_type: Any, key: str) -> Shared[Any]:
        shared = _remembered.get(key)
        if shared is None:
            if len(_remembered) >= _MOST_REMEMBERED:
                _remembered.clear()
            stored = fetch(key)
            shared = Shared(msgspec.json.decode(stored, type=get_args(shared_type)[0]), stored)
            _remembered[key] = shared
        return shared

    return msgspec.json.decode(data, type=kind, dec_hook=resolve)
