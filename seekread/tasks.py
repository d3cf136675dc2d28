"""Work beside the event loop's own: handing it to a thread, and ending what is no longer wanted."""

import asyncio
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

T = TypeVar("T")


class Errands:
    """Blocking calls that are quicker than waking a thread. Those made at one moment share a trip to it."""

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
        # One caller's cancellation is not the others'.
        outcome: T | Exception = (await asyncio.shield(trip))[place]
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def _trip(self, calls: list[Callable[[], Any]]) -> list[Any]:
        self._next = None
        return await asyncio.to_thread(list, map(_outcome_of, calls))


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
