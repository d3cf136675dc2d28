"""Adding a folder while the app runs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from seekread.pages import adding
from seekread.query import operators, targets
from seekread_tui.dialogs.ask import Choice, Choose
from seekread_tui.keyboard.actions import key_of
from seekread_tui.widgets.reader.opening import Opening

if TYPE_CHECKING:
    from seekread_tui.widgets.workspace import Workspace


class FolderAdder:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.failures: Sequence[tuple[str, str]] = ()

    async def add(self, folder: str) -> None:
        workspace, core = self._workspace, self._workspace.app.core
        core.current.use_backend(operators.LIBRARY)
        workspace.post_message(workspace.Progressed(None))
        try:
            progress = await adding.add(core.pages, [folder], self._report)
        finally:
            self._tell(f"{len(self.failures):,} not added" if self.failures else "")
        steps = (
            f"Outside the query box, {key_of(workspace, 'unadded')} lists them." if self.failures else "",
            "Searches now go to the library.",
            f"{key_of(workspace, 'ask_again')} searches all of it." if workspace.results.search else "",
        )
        workspace.app.say(" ".join([str(progress), *filter(None, steps)]))

    async def list_failures(self) -> None:
        app, choices = self._workspace.app, [Choice(f"{name}: {why}", name) for name, why in self.failures]
        if not choices:
            app.say("No file has failed to be added.")
        elif name := await app.push_screen_wait(
            Choose("Not added", choices, "Choose one to try opening it.")
        ):
            self._workspace.read(Opening(targets.locate(name), "user"))

    def _report(self, progress: adding.Progress) -> None:
        self.failures = progress.failures
        self._tell(f"adding {progress.done:,} of {progress.total:,}")

    def _tell(self, text: str) -> None:
        self._workspace.post_message(self._workspace.Adding(text))
