"""The channel layer of a single process."""

import time

from channels.layers import InMemoryChannelLayer


class MemoryLayer(InMemoryChannelLayer):
    """Sweeps once a second. The stock layer walks every channel and group for every message."""

    _next_sweep = 0.0

    def _clean_expired(self) -> None:
        now = time.monotonic()
        if now >= self._next_sweep:
            self._next_sweep = now + 1
            super()._clean_expired()  # type: ignore[misc]
