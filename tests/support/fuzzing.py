"""How the fuzz tests run: the same examples every time, and `FUZZ=50` for fifty times as many."""

import os
from contextlib import contextmanager
from random import Random
from unittest.mock import patch

from django.core.cache import cache
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

TIMES = int(os.environ.get("FUZZ", "1"))
_STEADY = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))


def examples(count):
    return settings(_STEADY, max_examples=count * TIMES)


def random_examples(count):
    """Gives a test `chance`, a seeded generator. A smaller seed is no simpler, so nothing is shrunk."""
    unshrunk = settings(examples(count), phases=[Phase.generate])
    return lambda test: unshrunk(given(chance=st.randoms(use_true_random=True))(test))


@contextmanager
def seeded(seed):
    """Keys and dice that repeat, so that an example does."""
    keys, dice = Random(f"keys {seed}"), Random(seed)
    with (
        patch("secrets.token_bytes", lambda size=None: keys.randbytes(size or 32)),
        patch("combat.live.dice.SystemRandom", lambda: dice),
    ):
        yield


@contextmanager
def rolled_back(chance):
    """Run one example in a transaction that is rolled back."""
    cache.clear()
    with seeded(chance.random()), transaction.atomic():
        yield
        transaction.set_rollback(True)
