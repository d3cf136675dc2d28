"""How this run was started."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct


class Launch(Struct, frozen=True):
    profile: str | None = None
    config: Path | None = None
    private: bool = False
    offline: bool = False
    agent: bool = False
    project: str | None = None

    def command_line(self, *words: str, text: Sequence[str] = ()) -> str:
        """A command to copy into a shell, which has this run's settings. `text` may start with a dash."""
        import shlex
        from subprocess import list2cmdline

        line = ["seekread", *words]
        line += ["--config", str(self.config)] * bool(self.config)
        line += ["--profile", str(self.profile)] * bool(self.profile)
        line += ["--", *text] * bool(text)
        return list2cmdline(line) if os.name == "nt" else shlex.join(line)
