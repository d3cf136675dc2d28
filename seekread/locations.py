"""Where seekread keeps its files: in SEEKREAD_HOME, or else where the platform expects them."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from seekread_providers.importing import deferred

if TYPE_CHECKING:
    from platformdirs import PlatformDirsABC

APP_NAME = "seekread"


def own_home() -> Path | None:
    """The one folder that the user chose for settings and data, if any."""
    home = os.environ.get("SEEKREAD_HOME", "").strip()
    return Path(home).expanduser().absolute() if home else None


def settings_path() -> Path:
    return (own_home() or _platform().user_config_path) / "settings.toml"


def data_dir() -> Path:
    """The folder of the library and the private key file. It may not exist yet."""
    return own_home() or _platform().user_data_path


def _platform() -> "PlatformDirsABC":
    with deferred("shutil"):  # which tempfile imports, with every kind of compression
        from platformdirs import PlatformDirs

    return PlatformDirs(APP_NAME, appauthor=False)
