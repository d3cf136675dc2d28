"""Work beside the event loop's own: handing it to a thread, and ending what is no longer wanted."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
TRIP_SECONDS = 0.05


class Errands:
    """Blocking calls that are usually quicker than waking a thread, and do no harm if made twice.

    Those made at one moment share a trip to a thread. If that is slow, each is made again by itself.
    """

    def __init__(self) -> None:
        self._next: tuple[list[Callable[[], Any]], asyncio.Task[list[Any]]] | None = None

    async def run(self, call: Callable[[], T]) -> T:
        """As `asyncio.to_thread`."""
        if self._next is None:
            waiting: list[Callable[[], Any]] = []
            self._next = waiting, asyncio.create_task(self._trip(waiting))
        calls, trip = self._next
        place = len(calls)
        calls.append(call)
        if not (outcomes := await asyncio.shield(trip)):  # one caller's cancellation is not the others'
            return await asyncio.to_thread(call)
        outcome: T | Exception = outcomes[place]
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def _trip(self, calls: list[Callable[[], Any]]) -> list[Any]:
        self._next = None
        if len(calls) > 1:
            with suppress(TimeoutError):
                async with asyncio.timeout(TRIP_SECONDS):
                    return await asyncio.to_thread(list, map(_outcome_of, calls))
        calls.clear()  # so that the thread starts no more of them
        return []


def _outcome_of(call: Callable[[], T]) -> T | Exception:
    try:
        return call()
    except Exception as error:
        return error


async def cancel_all(tasks: Iterable[asyncio.Task[Any]]) -> None:
    """Cancel them and wait until they have ended, however they end."""
    tasks = list(tasks)
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
