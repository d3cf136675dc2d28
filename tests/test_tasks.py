import asyncio
import threading
from functools import partial

from seekread.tasks import Errands


async def test_errands_of_one_moment_share_a_trip_and_keep_their_own_outcomes(monkeypatch):
    trips, to_thread = [], asyncio.to_thread
    monkeypatch.setattr(asyncio, "to_thread", lambda *call: trips.append(call) or to_thread(*call))
    errands = Errands()
    calls = (errands.run(partial(int, text)) for text in ("1", "two", "3"))
    first, second, third = await asyncio.gather(*calls, return_exceptions=True)
    assert (first, type(second), third, len(trips)) == (1, ValueError, 3, 1)


async def test_a_stalled_trip_holds_up_no_later_one_and_outlives_a_cancelled_caller():
    errands, begun, released = Errands(), threading.Event(), threading.Event()
    stalled = asyncio.create_task(errands.run(lambda: begun.set() or released.wait()))
    beside = asyncio.create_task(errands.run(lambda: "beside"))
    await asyncio.to_thread(begun.wait)
    stalled.cancel()
    try:
        assert await asyncio.wait_for(errands.run(lambda: "later"), 30) == "later"
    finally:
        released.set()
    assert await beside == "beside"
