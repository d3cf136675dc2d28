"""The real ranking models, from a cache that `.ci/run` fills."""

import os
from importlib.util import find_spec
from pathlib import Path

import pytest

from seekread.ranker.files import FILES, prepared_folder
from seekread.ranker.models import PACKAGES

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "seekread-tests" / "models"


def require_extra():
    if not all(map(find_spec, PACKAGES)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the meaning extra is not installed")


def published():
    """The folder of the downloaded files. Never write to it."""
    require_extra()
    if not all(file.path(CACHE).exists() for file in FILES):
        advice = f"The models are not there: SEEKREAD_HOME={CACHE.parent} scripts/run ranker download"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
    return CACHE


def install(home):
    """As if they had been downloaded there. The files are links, so unlink one before writing to it."""
    prepared = (published() / prepared_folder().name).glob("[!.]*")
    for path in (*prepared, *(file.path(CACHE) for file in FILES)):
        link = home / "models" / path.relative_to(CACHE)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(path)
    return home / "models"
