"""The one place where settings, keys, the network and storage are put together."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager, AsyncExitStack, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Self

from seekread import locations
from seekread.launch import Launch
from seekread_providers import registry

if TYPE_CHECKING:
    from seekread.extract.pool import Pool
    from seekread.keys import Keys
    from seekread.library import Library
    from seekread.pages.quoting import QuoteKeeper
    from seekread.pages.reader import Pages
    from seekread.pages.references import References
    from seekread.projects import Projects
    from seekread.ranker.ranker import Ranker
    from seekread.search.lookahead import LookAhead
    from seekread.search.searcher import Searcher
    from seekread.services import Services
    from seekread.settings import Settings, SettingsFile
    from seekread.settings.current import CurrentSettings
    from seekread.updates.revisions import Revisions
    from seekread.updates.watch import Watch


class Core:
    """The product without a screen. Each part is imported and made on first use, for a quick start."""

    def __init__(self, launch: Launch | None = None) -> None:
        self.launch = launch or Launch()
        self.say_waiting: Callable[[str], object] = lambda text: None
        """How the front end tells of a long wait for the system. The wait is over when the text is empty."""

    @cached_property
    def current(self) -> CurrentSettings:
        from seekread.settings.current import CurrentSettings

        return CurrentSettings(self.launch)

    @property
    def settings(self) -> Settings:
        return self.current.settings

    @property
    def settings_file(self) -> SettingsFile:
        return self.current.file

    @cached_property
    def keys(self) -> Keys:
        from seekread.keys import Keys

        return Keys(say_waiting=lambda text: self.say_waiting(text))

    @cached_property
    def library(self) -> Library:
        from seekread.library import Library

        return Library(None if self.launch.private else locations.data_dir() / "library.db")

    @cached_property
    def projects(self) -> Projects:
        from seekread.projects import Projects

        return Projects(self.current, self.library)

    @cached_property
    def services(self) -> Services:
        from seekread.services import Services

        return Services(self.current, self.keys, self.library)

    @cached_property
    def ranker(self) -> Ranker:
        from seekread.ranker.ranker import Ranker

        return Ranker(self.current, self.library)

    @cached_property
    def searcher(self) -> Searcher:
        from seekread.search.searcher import Searcher

        return Searcher(
            self.current, self.library, self.services, self.keys, lambda: self.pages, lambda: self.ranker
        )

    @cached_property
    def extractors(self) -> Pool:
        from seekread.extract.pool import Pool

        return Pool()

    @cached_property
    def pages(self) -> Pages:
        from seekread.pages.reader import Pages

        return Pages(self.current, self.library, self.extractors, lambda: self.services)

    @cached_property
    def lookahead(self) -> LookAhead:
        from seekread.search.lookahead import LookAhead

        return LookAhead(self.pages, lambda: self.ranker)

    @cached_property
    def quotes(self) -> QuoteKeeper:
        from seekread.pages.quoting import QuoteKeeper

        return QuoteKeeper(self.current, self.library, self.pages, self.references)

    @cached_property
    def references(self) -> References:
        from seekread.pages.references import References

        return References(self.library, self.pages)

    @cached_property
    def watch(self) -> Watch:
        from seekread.updates.watch import Watch

        return Watch(self.current, self.library, self.services, self.searcher, self.pages)

    @cached_property
    def revisions(self) -> Revisions:
        from seekread.updates.revisions import Revisions

        return Revisions(self.library, self.pages)

    async def prepare_to_read(self) -> None:
        """Start a worker now, so that it loads on another core while this process loads the rest."""
        self.extractors.warm()
        await asyncio.sleep(0)

    async def prepare_to_rank(self) -> None:
        """The same for the models' process."""
        self.ranker.warm()
        await asyncio.sleep(0)

    def prepare_to_search(self, backends: str = "") -> None:
        """Start what is slow about a first request to these backends, or the usual ones, on another core."""
        asked = backends.split(",") if backends else self.settings.backends
        if not self.launch.offline and registry.any_poses_as_a_browser(asked):
            from seekread_providers.transport import entropy

            asyncio.get_running_loop().run_in_executor(None, entropy.gather)

    def at_rest(self) -> AbstractContextManager[None]:
        """While it lasts, this run holds no lock that another running copy could need."""
        return self.library.at_rest() if "library" in vars(self) else nullcontext()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        # The library closes last, after the parts that may still be writing to it.
        async with AsyncExitStack() as closing:
            for name in ("library", "services", "ranker", "extractors", "pages", "lookahead"):
                if part := vars(self).get(name):
                    closing.push_async_callback(part.aclose)
