"""Collecting garbage in sips. Python's own schedule stalls a busy server's tables for up to half a second."""

import gc
import sys
from threading import Event

# What dies after it was spared is found by a full collection, once memory has grown by this factor.
_GROWTH = 1.5


class Collector:
    def __init__(self) -> None:
        self._blocks = 0

    def __call__(self, stopping: Event) -> None:
        """Looks only at what was made since the last call, and spares from then on what is still in use."""
        full = sys.getallocatedblocks() > _GROWTH * self._blocks
        if full:
            gc.unfreeze()
        gc.collect()
        gc.freeze()
        if full:
            self._blocks = sys.getallocatedblocks()
