"""A bounded cache for values that never change once made."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Memo(Generic[T]):
    """Unlike `lru_cache`, it can be filled by whoever has the value at hand.

    It needs no lock: threads that race can only make a value twice. Those that views use are sized for
    200 busy tables in a process.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: OrderedDict[Hashable, T] = OrderedDict()

    def peek(self, key: Hashable) -> T | None:
        value = self._values.get(key)
        if value is not None:
            try:  # noqa: SIM105 (`suppress` would double the time)
                self._values.move_to_end(key)
            except KeyError:
                pass
        return value

    def take(self, key: Hashable) -> T | None:
        return self._values.pop(key, None)

    def put(self, key: Hashable, value: T) -> T:
        self._values[key] = value
        if len(self._values) > self._size:
            self._values.popitem(last=False)
        return value

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        value = self.peek(key)
        return self.put(key, make()) if value is None else value
