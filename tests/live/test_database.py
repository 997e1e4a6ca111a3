import asyncio
from threading import Event

import pytest

from combat.live.database import with_database


def test_a_push_overtakes_orders_and_work_that_nobody_awaits_is_skipped():
    done, go_on = [], Event()

    async def rush():
        def queue(work, *arguments, **options):
            return asyncio.ensure_future(with_database("a table", work, *arguments, **options))

        held = Event()
        first = queue(lambda: held.set() or go_on.wait(60))
        await asyncio.to_thread(held.wait, 60)
        names = ("order", "dropped", "push", "later order")
        turns = {name: queue(done.append, name, push=name == "push") for name in names}
        failing = queue(int, "no number")
        await asyncio.sleep(0)
        dropped = turns.pop("dropped")
        dropped.cancel()
        await asyncio.wait([dropped])
        go_on.set()
        await asyncio.gather(first, *turns.values())
        with pytest.raises(ValueError, match="no number"):
            await failing

    asyncio.run(rush())
    assert done == ["push", "order", "later order"]
