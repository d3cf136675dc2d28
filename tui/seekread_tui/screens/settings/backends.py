"""Choosing a backend, and each backend's own page: its key, its options and its test."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from textual.content import Content

from seekread.checkup import Diagnosis, check_backend, trial_is_paid
from seekread.settings import backend_settings, find_setting
from seekread.settings.parsing import LIBRARY
from seekread_providers.contract import Backend
from seekread_providers.errors import SeekreadError
from seekread_tui.dialogs.ask import Choice, Choose
from seekread_tui.screens.settings.conversation import Conversation
from seekread_tui.screens.settings.keys import enter_key, key_item
from seekread_tui.screens.settings.lists import FormRow, Rows, SettingsPage
from seekread_tui.screens.settings.values import choose_for, edit_setting, save_setting, setting_item
from seekread_tui.widgets.rows import Note
from seekread_tui.widgets.typography import BLANK, MUTED

_VERDICTS = {"ok": ("✓ works", "$success"), "note": ("not tried", MUTED), "problem": ("✗ failed", "$error")}


class BackendPages:
    def __init__(
        self, talk: Conversation, backends: Sequence[Backend[Any]], open_page: Callable[[str], None]
    ) -> None:
        self._talk, self._open_page = talk, open_page
        self.by_name = {backend.name: backend for backend in backends}
        self._tests: dict[str, Diagnosis | None] = {}
        """The last test of each backend; None while it runs."""

    def pages(self) -> list[SettingsPage]:
        return [
            SettingsPage(name, backend.title, partial(self._rows, backend), self._mark(backend))
            for name, backend in self.by_name.items()
        ]

    async def choose(self) -> None:
        choices = [Choice(each.title, name, self._terms(each)) for name, each in self.by_name.items()]
        choices.append(Choice("Library", LIBRARY, "what you have saved"))
        names, in_use = [choice.value for choice in choices], self._talk.core.settings.backends[0]
        index = names.index(in_use) if in_use in names else 0
        if name := await self._talk.ask(Choose("Backend", choices, index=index, narrowing=True)):
            await self._use([name])

    async def choose_extractor(self) -> None:
        able = [each for each in self.by_name.values() if each.extract]
        choices = [Choice(each.title, each.name, self._terms(each)) for each in able]
        await choose_for(self._talk, find_setting("reader.via"), choices)

    async def test(self, name: str) -> None:
        talk, backend = self._talk, self.by_name[name]
        if name in self._tests and not self._tests[name]:
            return
        spend = trial_is_paid(self._as_used(backend)) and not self._lacks_key(backend)
        text = f"{backend.title} has no free check, so the test is one paid search."
        if spend and not await talk.agree(f"Test {backend.title}?", text, "Make one paid search"):
            return
        self._tests[name] = None
        talk.redraw()
        talk.app.say(f"Testing {backend.title}…")
        talk.hand_back()
        self._tests[name] = finding = await check_backend(talk.core, name, spend=spend)
        talk.app.say(finding.text, error=finding.state == "problem")

    async def _use(self, names: list[str]) -> None:
        """Search with these, and ask at once for whatever the last of them still needs."""
        talk = self._talk
        talk.core.current.use_backend("")  # opening a folder made it the library, for this run
        await save_setting(talk, find_setting("backend"), names)
        if backend := self.by_name.get(names[-1]):
            self._open_page(backend.name)
            if not talk.core.settings.options(backend).base_url:
                await edit_setting(talk, find_setting(f"{backend.name}.base_url"))
            elif self._lacks_key(backend):
                await enter_key(talk, backend)
                await self._offer_free_tier(backend)

    async def _offer_free_tier(self, backend: Backend[Any]) -> None:
        """For someone who turned out to have no key."""
        talk, text = self._talk, f"{backend.title} has a small free allowance that needs no account."
        if backend.free_tier and self._lacks_key(backend) and await talk.agree("No key?", text, "Use it"):
            await save_setting(talk, find_setting(f"{backend.name}.keyless"), True)

    def _rows(self, backend: Backend[Any]) -> Rows:
        talk = self._talk
        hints = ", ".join(hint.replace("_", " ") for hint in self._as_used(backend).honours)
        terms = f"{self._cost(backend).capitalize()}." + (
            f" Hints that it can send: {hints}." if hints else ""
        )
        rows: list[FormRow | Note] = [
            Note(Content(backend.summary)),
            Note(Content.styled(terms, MUTED)),
            Note(),
        ]
        if backend.key:
            rows.append(key_item(talk, backend))
        options = [setting_item(talk, setting) for setting in backend_settings(backend)]
        return [*rows, self._test_item(backend), *options, Note(), *self._offers(backend)]

    def _offers(self, backend: Backend[Any]) -> list[FormRow]:
        in_use = list(self._talk.core.settings.backends)
        others = [name for name in in_use if name != backend.name]
        if not others:
            return []
        named = " and ".join(self.by_name[name].title if name in self.by_name else name for name in others)
        alone = f"In place of {named}. For one query, type !{backend.name}."
        offers = [FormRow(f"Search with {backend.title}", None, alone, partial(self._use, [backend.name]))]
        if backend.name in in_use:
            title, names = f"Stop asking {backend.title}", others
        else:
            title, names = f"Ask it together with {named}", [*others, backend.name]
        together = "Backends in use together all get every query, and their results are merged."
        return [*offers, FormRow(title, None, together, partial(self._use, names))]

    def _test_item(self, backend: Backend[Any]) -> FormRow:
        value = Content.styled("not run", MUTED)
        description = (
            "One paid search; you are asked first."
            if trial_is_paid(self._as_used(backend))
            else "It costs nothing."
        )
        if finding := self._tests.get(backend.name):
            value, description = Content.styled(*_VERDICTS[finding.state]), finding.text
        elif backend.name in self._tests:
            value = Content.styled("testing…", MUTED)
        return FormRow("Test", value, description, partial(self.test, backend.name))

    def _as_used(self, backend: Backend[Any]) -> Backend[Any]:
        return self._talk.core.services.readiness_of(backend).backend

    def _cost(self, backend: Backend[Any]) -> str:
        return self._talk.core.services.readiness_of(backend).cost

    def _lacks_key(self, backend: Backend[Any]) -> bool:
        return self._talk.core.keys.status_now(backend, self._talk.core.settings).missing

    def _has_key(self, backend: Backend[Any]) -> bool:
        try:
            return bool(self._talk.core.keys.status_now(backend, self._talk.core.settings).place)
        except SeekreadError:
            return False  # its own page says what is wrong

    def _mark(self, backend: Backend[Any]) -> Content:
        if backend.name in self._talk.core.settings.backends:
            return Content.styled("in use", "$accent")
        return Content.styled("key", MUTED) if self._has_key(backend) else BLANK

    def _terms(self, backend: Backend[Any]) -> str:
        cost = self._cost(backend)
        return f"key set, {cost}" if self._has_key(backend) else cost
