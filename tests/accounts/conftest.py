"""Fixtures for the tests of accounts."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connections

from accounts.models import Campaign, Seat, User
from accounts.signals import seat_changed


@pytest.fixture
def seat(db):
    campaign = Campaign.objects.create(name="The Docks", ruleset="cerberus")
    return campaign.seats.create(user=User.objects.create_guest("Ana"), role=Seat.Role.PLAYER, name="Ana")


@pytest.fixture
def seat_changes():
    changes = []

    def listen(seat_id, campaign_id, **kwargs):
        changes.append((seat_id, campaign_id))

    seat_changed.connect(listen)
    yield changes
    seat_changed.disconnect(listen)


@pytest.fixture
def concurrently(transactional_db):
    """Runs `act(n)` in four threads that start together."""

    def run(act):
        barrier = Barrier(4)

        def one(number):
            barrier.wait()
            try:
                return act(number)
            finally:
                connections.close_all()

        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(one, range(4)))

    return run
