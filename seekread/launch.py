"""How this run was started."""

from pathlib import Path

from msgspec import Struct


class Launch(Struct, frozen=True):
    profile: str | None = None
    config: Path | None = None
    private: bool = False
    offline: bool = False
    agent: bool = False
    project: str | None = None
