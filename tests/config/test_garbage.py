import gc
import weakref

from config import garbage


class Knot:
    def __init__(self):
        self.itself = self


def test_young_garbage_goes_at_once_and_spared_garbage_when_memory_has_grown(monkeypatch):
    blocks = [1000]
    monkeypatch.setattr(garbage.sys, "getallocatedblocks", lambda: blocks[0])
    collect, spared = garbage.Collector(), Knot()
    try:
        collect(None)
        old, young = weakref.ref(spared), weakref.ref(Knot())
        del spared
        collect(None)
        assert (young(), old() is None) == (None, False)
        blocks[0] = 2000
        collect(None)
        assert old() is None
    finally:
        gc.unfreeze()
