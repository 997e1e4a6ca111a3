import gc
import weakref

import pytest

from combat.ops import garbage


class Knot:
    def __init__(self):
        self.itself = self


@pytest.mark.parametrize(
    ("blocks", "seconds", "used", "found"),
    [(2000, 1, 0.01, True), (1100, 1, 0.01, False), (2000, 1, 0.5, False), (2000, 301, 200, True)],
    ids=["grown, in a lull", "hardly grown", "busy", "busy for too long"],
)
def test_young_garbage_goes_at_once_and_spared_garbage_in_its_time(monkeypatch, blocks, seconds, used, found):
    def pretend(blocks, seconds, used):
        monkeypatch.setattr(garbage.sys, "getallocatedblocks", lambda: blocks)
        monkeypatch.setattr(garbage, "monotonic", lambda: seconds)
        monkeypatch.setattr(garbage, "process_time", lambda: used)

    pretend(1000, 0, 0)
    collect, spared = garbage.Collector(), Knot()
    try:
        collect(None)
        old, young = weakref.ref(spared), weakref.ref(Knot())
        del spared
        pretend(blocks, seconds, used)
        collect(None)
        assert (young() is None, old() is None) == (True, found)
    finally:
        gc.unfreeze()
