import asyncio
import threading
from functools import partial

from seekread import tasks
from seekread.tasks import Errands


async def test_errands_of_one_moment_share_a_trip_and_keep_their_own_outcomes(monkeypatch):
    trips, to_thread = [], asyncio.to_thread
    monkeypatch.setattr(asyncio, "to_thread", lambda *call: trips.append(call) or to_thread(*call))
    monkeypatch.setattr(tasks, "TRIP_SECONDS", 60)
    errands = Errands()
    first, second, third, cancelled = (
        asyncio.create_task(errands.run(partial(int, text))) for text in ("1", "two", "3", "4")
    )
    await asyncio.sleep(0)
    cancelled.cancel()
    outcomes = await asyncio.gather(first, second, third, return_exceptions=True)
    assert (outcomes[0], type(outcomes[1]), outcomes[2], len(trips)) == (1, ValueError, 3, 1)


async def test_a_stalled_errand_holds_up_none_before_or_after_it():
    errands, released = Errands(), threading.Event()
    before, stalled, after = (
        asyncio.create_task(errands.run(call)) for call in (lambda: "before", released.wait, lambda: "after")
    )
    try:
        assert await asyncio.wait_for(asyncio.gather(before, after), 30) == ["before", "after"]
    finally:
        released.set()
    assert await stalled is True
