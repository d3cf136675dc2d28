"""Finds a backend by name, among our own and those that other packages add."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from seekread_providers.contract import Backend
from seekread_providers.errors import BackendError, UsageError, suggest

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINT_GROUP = "seekread.backends"

BUILT_IN = (
    "duckduckgo",
    "searxng",
    "tavily",
    "firecrawl",
    "brave",
    "exa",
    "parallel",
    "perplexity",
    "linkup",
    "treg",
    "wikipedia",
    "arxiv",
    "openalex",
    "pubmed",
    "hackernews",
    "stackexchange",
    "anthropic",
    "openai",
    "local",
)
"""Each is the `BACKEND` of the module of that name in `backends`."""


def names() -> tuple[str, ...]:
    """Our own backends, then the plug-ins. None of them is loaded."""
    return (*BUILT_IN, *sorted(_plug_ins().keys() - BUILT_IN))


def load(name: str) -> Backend[Any]:
    """Import that one backend. Installed packages are scanned only for a name that is not our own."""
    if name in BUILT_IN:
        backend: Backend[Any] = import_module(f"seekread_providers.backends.{name}").BACKEND
        return backend
    if name in _plug_ins():
        return _load_plug_in(_plug_ins()[name])
    raise unknown(name)


def any_poses_as_a_browser(names: Iterable[str]) -> bool:
    """Whether one of our own among them does, for a caller that cannot wait to load them."""
    return "duckduckgo" in names


def unknown(name: str, *others: str) -> UsageError:
    """The error for a name that is no backend's, nor one of the others."""
    advice = suggest(name.lower(), (*names(), *others)) or "`seekread backends` lists them."
    return UsageError(f"There is no backend called “{name}”.", advice)


def uses_plug_ins() -> bool:
    """Whether any has been found in this run. It scans nothing."""
    return bool(_plug_ins.cache_info().currsize and _plug_ins())


@cache
def _plug_ins() -> dict[str, EntryPoint]:
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group=ENTRY_POINT_GROUP)}


def _load_plug_in(entry: EntryPoint) -> Backend[Any]:
    try:
        backend = entry.load()
        if not isinstance(backend, Backend) or backend.name != entry.name:
            raise TypeError(f"{entry.value} is not a Backend named {entry.name}")
        backend.options()  # every option must have a default
    except (Exception, SystemExit) as error:
        package = entry.dist.name if entry.dist else entry.module
        raise BackendError(
            f"The plug-in backend {entry.name} could not be loaded ({type(error).__name__}: {error}).",
            f"Update or uninstall the package {package}.",
        ) from None
    return backend
