from functools import cache

import pytest

from .random_fights import random_fight

SEEDS = range(30)
_played = cache(random_fight)


@pytest.fixture(params=SEEDS, ids="seed{}".format)
def turns(request):
    """One random fight. A failing test's name gives its seed."""
    return _played(request.param)


@pytest.fixture
def all_turns():
    return [turn for seed in SEEDS for turn in _played(seed)]
