"""Collecting garbage in sips. Python's own schedule stalls a busy server's tables for up to half a second."""

import gc
import sys
from threading import Event
from time import monotonic, process_time

# What dies after it was spared is found by a full collection, once memory has grown by this factor.
_GROWTH = 1.25
# It waits for a lull, in which the process uses less than this share of a core, but only for so long.
_LULL, _LONGEST_WAIT_SECONDS = 0.05, 300


class Collector:
    def __init__(self) -> None:
        self._blocks, self._last_full = 0, float("-inf")
        self._now, self._used = monotonic(), process_time()

    def _is_good_time(self) -> bool:
        then, used = self._now, self._used
        self._now, self._used = monotonic(), process_time()
        overdue = self._now > self._last_full + _LONGEST_WAIT_SECONDS
        return overdue or self._used - used < _LULL * (self._now - then)

    def __call__(self, stopping: Event) -> None:
        """Looks only at what was made since the last call, and spares from then on what is still in use."""
        full = self._is_good_time() and sys.getallocatedblocks() > _GROWTH * self._blocks
        if full:
            gc.unfreeze()
        gc.collect()
        gc.freeze()
        if full:
            self._blocks, self._last_full = sys.getallocatedblocks(), self._now
