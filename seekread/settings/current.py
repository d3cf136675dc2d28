"""The settings that are in force in this run."""

import asyncio
from collections.abc import Callable
from functools import cached_property
from typing import ParamSpec, TypeVar

from msgspec.structs import replace

from seekread import locations
from seekread.launch import Launch
from seekread.settings.declarations import Settings
from seekread.settings.file import SettingsFile

P = ParamSpec("P")
T = TypeVar("T")


class CurrentSettings:
    """Parts ask this at each use and keep no copy, so that a changed setting holds at once."""

    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self.project: int | None = None
        """The id of the project under which work is filed. `Projects` sets it."""
        self._backend = ""
        self.file = SettingsFile(launch.config or locations.settings_path(), launch.profile)

    @cached_property
    def settings(self) -> Settings:
        return self.file.load()

    def reload(self) -> None:
        """Read the settings file again. If it has become unreadable, the settings in force stay."""
        settings = self.file.load()
        self.settings = replace(settings, backend=self._backend or settings.backend)

    async def change(self, write: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Write to the settings file off the event loop, and put the result into force."""
        result = await asyncio.to_thread(write, *args, **kwargs)
        self.reload()
        return result

    def use_backend(self, name: str) -> None:
        """Make it the usual backend for this run alone."""
        self._backend = name
        self.reload()

    def use_profile(self, name: str | None) -> None:
        settings_file = SettingsFile(self.file.path, name)
        self.settings, self.file = settings_file.load(), settings_file
        self._backend = ""
