"""What becomes of a typed line: a search, a page, or a question about which was meant."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from seekread import addresses
from seekread.errors import LooksSecret
from seekread.library.bookmark import Bookmark
from seekread.library.suggestions import Suggestion
from seekread.query import operators, targets
from seekread.query.outcome import Row
from seekread_providers.errors import UsageError
from seekread_providers.text import one_line
from seekread_tui.background import in_turn
from seekread_tui.dialogs.ask import Choose
from seekread_tui.dialogs.backend_choice import other_backends
from seekread_tui.dialogs.query_choice import NextStep, about_refusal, about_target
from seekread_tui.keyboard.actions import key_of
from seekread_tui.widgets.reader.opening import Opening

if TYPE_CHECKING:
    from seekread_tui.widgets.workspace import Workspace


class Asking:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._app, self._results = workspace, workspace.app, workspace.results

    def ask(self, typed: str) -> None:
        """Open an address or a file, or else search. What may be either waits for a choice."""
        if not typed.strip():
            self._workspace.enter(None)
        elif targets.kind_of(typed) in ("url", "file"):
            self.open(typed)
        elif target := targets.likely_target(operators.words_of(typed)):
            _decide(self._workspace, about_target(typed, target))
        else:
            self.search_for(typed)

    def search_for(self, typed: str, earlier: Sequence[Row] = (), *, confirmed: bool = False) -> None:
        """What cannot be asked is explained, and the focus stays."""
        searcher, shown = self._app.core.searcher, self._results.listing
        try:
            # The hint row names an earlier search's own backends, which may no longer be the usual ones.
            if shown and shown.restored and shown.search.outcome.typed == one_line(typed):
                typed = searcher.as_it_was_asked(shown.search.outcome)
            search = searcher.prepare(typed, confirmed=confirmed)
        except LooksSecret as refusal:
            _decide(self._workspace, about_refusal(typed, refusal))
        except UsageError as error:
            self._app.say(str(error), error=True)
        else:
            self._workspace.post_message(self._workspace.Retyped(search.outcome.typed))
            self._workspace.workers.cancel_group(self._workspace, "go_to")
            self._results.start(search, earlier)
            self._workspace.enter(self._results)
            self._app.core.pages.warm()
            self._app.core.ranker.warm()

    def take_suggestion(self, suggestion: Suggestion) -> None:
        if suggestion.search_id or suggestion.address:
            self._workspace.enter(self._results)
            self._workspace.go_to(Bookmark(suggestion.search_id, suggestion.address))
        elif targets.kind_of(suggestion.text) == "query":
            self.open(suggestion.text)
        else:
            self.search_for(suggestion.text)

    def again(self) -> None:
        if self._results.searching:  # a held key must not buy a request for each repeat
            self._app.say(f"The search is still under way. {key_of(self._workspace, 'back')} stops it.")
        elif search := self._results.search:
            self.search_for(search.outcome.typed, search.outcome.rows, confirmed=True)
        else:
            self._app.say("There is no search to ask again.")

    async def another_backend(self) -> None:
        if not (search := self._results.search):
            self._app.say("Search first. The hint row chooses the backend for a new query.")
            return
        choices = await other_backends(self._app.core, [report.backend for report in search.outcome.reports])
        if name := await self._app.push_screen_wait(Choose("Ask another backend", choices)):
            typed = self._app.core.searcher.stand_ins.take(name, search.outcome.typed)
            self.search_for(typed, search.outcome.rows, confirmed=True)

    def open(self, target: str) -> None:
        self._workspace.post_message(self._workspace.Retyped(addresses.without_credentials(target)))
        try:
            self._workspace.read(Opening(targets.locate(target), "user"))
        except UsageError as error:
            self._app.say(str(error), error=True)


@in_turn
async def _decide(workspace: Workspace, question: Choose[NextStep]) -> None:
    match await workspace.app.push_screen_wait(question):
        case NextStep("open", target):
            workspace.asking.open(target)
        case NextStep("add", folder):
            workspace.add_folder(folder)
        case NextStep("search" | "send" as action, typed):
            workspace.asking.search_for(typed, confirmed=action == "send")
