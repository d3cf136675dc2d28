"""A backend made ready for use: its options, its key and its share of the user's caps."""

from __future__ import annotations

import asyncio
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from seekread.errors import NotAllowed
from seekread.library import usage
from seekread.settings.catalogue import load_backends
from seekread_providers import registry
from seekread_providers.contract import Backend, Cost
from seekread_providers.errors import KeyMissing, SeekreadError
from seekread_providers.http import Http, Transport
from seekread_providers.transport import network

if TYPE_CHECKING:
    from seekread.keys import Keys
    from seekread.library import Library
    from seekread.settings.current import CurrentSettings


class Service(Struct, frozen=True):
    backend: Backend[Any]
    options: Any
    http: Http


class Readiness(Struct, frozen=True):
    """Whether a backend could answer now."""

    backend: Backend[Any]
    """As it would be used: with no key, that is its free tier."""
    lacks: str
    """What stands in the way, in a few words; "" if nothing does."""
    has_key: bool
    awaits_choice: bool = False
    """It has a free tier and no key, and the user has yet to choose that tier."""

    @property
    def cost(self) -> str:
        return "paid" if self.backend.paid else "free, no account" if self.backend.free_tier else "free"

    @property
    def terms(self) -> str:
        return self.lacks or self.cost

    @property
    def extracts(self) -> bool:
        backend = self.backend
        only_searches = backend.free_tier and not backend.paid and not backend.free_tier.extracts
        return bool(backend.extract) and not (self.lacks or self.awaits_choice or only_searches)


def total(first: Cost | None, second: Cost | None) -> Cost | None:
    """The sum. What neither reported stays unknown, rather than becoming zero."""
    if first is None or second is None:
        return first or second
    pairs = zip(astuple(first), astuple(second), strict=True)
    return Cost(*(None if a is None and b is None else round((a or 0) + (b or 0), 9) for a, b in pairs))


def _warm_up(backends: tuple[str, ...]) -> None:
    if registry.any_poses_as_a_browser(backends):
        from seekread_providers.transport import entropy

        entropy.gather()
    network.warm_up()


class Services:
    """Opens backends, and counts their paid requests and reported costs in the library."""

    def __init__(self, current: CurrentSettings, keys: Keys, library: Library) -> None:
        self._current, self._keys, self._library = current, keys, library
        self._searches = 0
        self._free_tiers: set[str] = set()

    @cached_property
    def transport(self) -> Transport:
        return Transport()

    async def open(self, name: str) -> Service:
        """Raises KeyMissing, before anything is sent, where the backend needs a key and has none."""
        if self._current.launch.offline:
            raise NotAllowed("Nothing is sent under --offline.", "Search the library with !lib.")
        settings = self._current.settings
        backend = await asyncio.to_thread(registry.load, name)
        options = self._options(backend)
        key = await self._keys.get(backend, settings) if backend.key else None
        if backend.key and key is None and backend.key.required(options):
            variable = f", or set {backend.key.variables[0]}" if backend.key.variables else ""
            free = f" For its free tier, set {name}.keyless to true." if backend.free_tier else ""
            raise KeyMissing(
                f"{backend.title} needs a key, so nothing was sent.",
                f"Run `seekread config set {name}.api_key`{variable}.{free}",
            )
        if backend.free_tier and key is None:
            backend = backend.on_free_tier()
        http = Http(self.transport, backend, options.base_url, key, partial(self._before_request, backend))
        return Service(backend, options, http)

    def allow_free_tier(self, name: str) -> None:
        """As the backend's `keyless` option does, for this run alone. A key still comes first."""
        self._free_tiers.add(name)

    def readiness_of(self, backend: Backend[Any]) -> Readiness:
        """Nothing is sent, and no key is read."""
        try:
            key, options = self._keys.status_now(backend, self._current.settings), self._options(backend)
        except SeekreadError:
            return Readiness(backend, "needs its settings mended", False)
        if not options.base_url:
            return Readiness(backend, "needs an address", bool(key.place))
        # A key that was saved for another address is to be entered again, not passed over.
        if backend.free_tier and not key.place and not (key.other_origins and key.required):
            return Readiness(backend.on_free_tier(), "", False, awaits_choice=not options.keyless)
        return Readiness(backend, "needs a key" if key.missing else "", bool(key.place))

    async def readiness(self) -> list[Readiness]:
        """Of every backend that loads."""
        return await asyncio.to_thread(lambda: [self.readiness_of(each) for each in load_backends()[0]])

    async def ready_extractors(self) -> list[Backend[Any]]:
        """The backends that could read a page for us."""
        return [each.backend for each in await self.readiness() if each.extracts]

    async def warm_up(self) -> None:
        """Load what the first search and page will need, while the user types. Nothing is sent."""
        if not self._current.launch.offline:
            await asyncio.to_thread(_warm_up, self._current.settings.backends)

    def check_searching(self) -> None:
        """Refuse if the user's switch or cap forbids another search."""
        rules = self._current.settings.search
        if not rules.enabled:
            raise NotAllowed(
                "Searching is switched off.", "Set search.enabled, or search the library with !lib."
            )
        if rules.max_requests is not None and self._searches >= rules.max_requests:
            raise NotAllowed(
                f"This run has made the {rules.max_requests} searches that search.max_requests allows.",
                "Raise it, or start again.",
            )

    def count_search(self) -> None:
        """Each page and each other phrasing counts as a search."""
        self.check_searching()
        self._searches += 1

    def spend(self, name: str, cost: Cost | None) -> None:
        """Note what a service reported. Returns at once, so it is safe while being cancelled."""
        if cost:
            self._library.soon(usage.count, name, 0, cost)

    def _options(self, backend: Backend[Any]) -> Any:
        options = self._current.settings.options(backend)
        return (
            replace(options, keyless=True)
            if backend.free_tier and backend.name in self._free_tiers
            else options
        )

    async def _before_request(self, backend: Backend[Any]) -> None:
        per_day = self._current.settings.agent.paid_requests_per_day
        capped = self._current.launch.agent and backend.paid
        if (
            capped
            and per_day is not None
            and not await self._library.run(usage.take_allowance, backend.name, per_day)
        ):
            raise NotAllowed(
                f"Agents have made today's {per_day} paid requests.",
                "The user can raise agent.paid_requests_per_day.",
            )
        if backend.paid:
            self._library.soon(usage.count, backend.name)

    async def aclose(self) -> None:
        if "transport" in vars(self):
            await self.transport.aclose()
