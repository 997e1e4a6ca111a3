"""The scheduler's threads."""

import threading

import pytest
from django.db import connection

from combat.ops import scheduler


@pytest.mark.django_db(transaction=True)
def test_a_job_outlives_its_errors_and_a_stuck_neighbour(caplog):
    was_open, thrice = [], threading.Event()

    def fail(stopping):
        was_open.append(connection.connection is not None)
        connection.ensure_connection()
        if len(was_open) == 3:
            thrice.set()
        raise ValueError

    with scheduler.running(
        [scheduler.Job("stuck", 0, threading.Event.wait), scheduler.Job("failing", 0.01, fail)]
    ):
        assert thrice.wait(10)
    assert not any(was_open)
    assert "'failing' failed" in caplog.text
    assert not {"stuck", "failing"} & {thread.name for thread in threading.enumerate()}
