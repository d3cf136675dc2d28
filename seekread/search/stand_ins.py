"""Who can search the web in place of a backend that will not. Nothing here switches by itself."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from seekread.query import operators
from seekread.query.outcome import Outcome, Report
from seekread_providers import registry

if TYPE_CHECKING:
    from seekread.services import Readiness, Services
    from seekread.settings.current import CurrentSettings
    from seekread_providers.contract import Backend

OPEN_TO_ALL = ("duckduckgo", "exa", "parallel", "tavily", "firecrawl")
"""Web search that needs no account. When one fails, the next is offered first."""

_WILL_NOT = (
    "blocked",
    "bad_reply",
    "backend_failed",
    "quota_spent",
    "rate_limited",
    "unreachable",
    "timeout",
)


class StandIns:
    def __init__(self, current: CurrentSettings, services: Services) -> None:
        self._current, self._services = current, services
        self._taken: set[str] = set()

    def offered(self, reports: Sequence[Report]) -> list[Readiness]:
        """Those to offer, the free ones first. One whose key is set would use it, and so is paid."""
        failures = {_asked(each): each.failure.kind for each in _failed(reports) if each.failure}
        for name, kind in failures.items():
            failed, after = self._state_of(name), OPEN_TO_ALL.index(name) + 1
            if failed.backend.paid:
                continue
            if kind == "key_missing" and failed.awaits_choice:
                return [failed]
            if kind in _WILL_NOT or kind == "key_missing":  # a free tier may be withdrawn
                asked = set(map(_asked, reports))
                others = [
                    self._state_of(each)
                    for each in OPEN_TO_ALL[after:] + OPEN_TO_ALL[:after]
                    if each not in asked
                ]
                return sorted((each for each in others if not each.lacks), key=lambda each: each.backend.paid)
        return []

    def model_in_want(self, reports: Sequence[Report]) -> Backend[Any] | None:
        """The model whose pages those on offer would find, if it was only its search that failed."""
        failed = _failed(reports)
        if failed and all(_asked(each) != each.backend for each in failed):
            return registry.load(failed[0].backend)
        return None

    def commands_for(self, state: Readiness, model: Backend[Any] | None) -> list[str]:
        """What makes it the usual backend, or the one that finds the model's pages."""
        line = self._current.launch.command_line
        return [line("config", "set", *setting) for setting in _choosing(state, model).items()]

    def with_advice(self, outcome: Outcome) -> Outcome:
        """For a program, which is shown no rows to choose from: its error names the next free one."""
        free = next((each for each in self.offered(outcome.reports) if not each.backend.paid), None)
        if not free:
            return outcome
        commands = "` and `".join(self.commands_for(free, self.model_in_want(outcome.reports)))
        advice = f"The user can choose {free.backend.title} ({free.terms}) with `{commands}`."
        failed = _failed(outcome.reports)
        reports = (
            replace(each, failure=replace(each.failure, advice=f"{each.failure.advice} {advice}".strip()))
            if each.failure and each in failed
            else each
            for each in outcome.reports
        )
        return replace(outcome, reports=tuple(reports))

    def keep_for(self, model: Backend[Any], state: Readiness) -> None:
        """Save it as the backend that finds the model's pages. It blocks on the disk."""
        for setting, value in _choosing(state, model).items():
            self._current.file.set(setting, value)
        self._current.reload()

    def take(self, name: str, typed: str) -> str:
        """The query, rewritten for the backend that the user chose. Its free tier is open for this run."""
        self._services.allow_free_tier(name)
        self._taken.add(name)
        return operators.rewrite(typed, operators.BANG, name)

    def worth_keeping(self, outcome: Outcome) -> Readiness | None:
        """The stand-in that gave this outcome, unless it has been kept already."""
        match outcome.reports:
            case [Report(backend=name, done=True, failure=None)] if (
                name in self._taken and name in OPEN_TO_ALL
            ):
                state = self._state_of(name)
                settings = self._current.settings
                is_open = not state.backend.free_tier or settings.chosen.get(f"{name}.keyless")
                return None if state.backend.paid or (is_open and name in settings.backends) else state
        return None

    def keep(self, name: str) -> None:
        """Save it as the usual backend, in place of any other of its kind. It blocks on the disk."""
        usual, file = self._current.settings.backends, self._current.file
        beside = [each for each in usual if each not in OPEN_TO_ALL] if set(usual) & set(OPEN_TO_ALL) else []
        if registry.load(name).free_tier:
            file.set(f"{name}.keyless", True)
        file.set("backend", [name, *beside])
        self._current.use_backend("")
        self._taken.discard(name)

    def _state_of(self, name: str) -> Readiness:
        return self._services.readiness_of(registry.load(name))


def _choosing(state: Readiness, model: Backend[Any] | None) -> dict[str, str]:
    name = state.backend.name
    free_tier = {f"{name}.keyless": "true"} if state.awaits_choice else {}
    return free_tier | {f"{model.name}.search_backend" if model else "backend": name}


def _asked(report: Report) -> str:
    """Who was searching, which for a model may be another backend."""
    return (report.failure and report.failure.searcher) or report.backend


def _failed(reports: Sequence[Report]) -> list[Report]:
    return [each for each in reports if each.failure and _asked(each) in OPEN_TO_ALL]
