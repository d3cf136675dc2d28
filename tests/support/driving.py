"""Drives the real app in this process, as a user would.

configure({"backend": "searxng", "searxng.base_url": serve(server, "searxng", rows)})
async with running() as user:
    await user.type("some words\\r")
    await user.sees("Results 1 of 2")
"""

import asyncio
from contextlib import asynccontextmanager, suppress

from rich.cells import cell_len
from textual._xterm_parser import XTermParser
from textual.events import Key, MouseDown, MouseUp, Paste
from textual.keys import _character_to_key, key_to_character

from seekread.core import Core
from seekread.launch import Launch
from seekread_tui.app import SeekreadApp
from seekread_tui.start import Start

PATIENCE_SECONDS = 20


@asynccontextmanager
async def running(*arguments, size=(120, 36), **launch):
    """The app on these command-line arguments, with Launch's fields such as `private=True`."""
    async with (
        Core(Launch(**launch)) as core,
        SeekreadApp(core, Start.of(core, arguments)).run_test(size=size) as pilot,
    ):
        user = User(pilot)
        await pilot.app.main.workspace()
        await user.settle()
        yield user


@asynccontextmanager
async def showing(screen, *arguments, size=(100, 30)):
    """The app under a screen of this class. What that closes with goes into `user.answers`."""
    async with running(size=size) as user:
        await user.app.push_screen(screen(*arguments), user.answers.append)
        await user.pilot.pause()
        yield user


class User:
    """Every action returns once the app has taken it. What loads in the background takes `sees`."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self.answers = []

    @property
    def screen(self):
        """As text. Under a dialog, that is the dialog alone."""
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips())

    def line(self, text):
        """The first line on the screen that holds the text."""
        return next((line for line in self.screen.split("\n") if text in line), "")

    async def press(self, *keys):
        """Keys as characters, or by Textual's names such as "enter" and "ctrl+r", all in one burst."""
        names = [_character_to_key(key) if len(key) == 1 else key for key in keys]
        await self._post(Key(name, key_to_character(name)) for name in names)

    async def type(self, text):
        """What a terminal sends, in one burst: "\\r" is Enter, and a bracketed paste is a paste."""
        parser = XTermParser()
        await self._post([*parser.feed(text), *parser.feed("")])

    async def paste(self, text):
        await self._post([Paste(text)])

    async def click(self, text):
        """Click on the text, once it is on the screen."""
        await self.sees(text)
        y, line = next((y, line) for y, line in enumerate(self.screen.split("\n")) if text in line)
        await self.mouse(cell_len(line[: line.index(text)]), y, MouseDown, MouseUp)

    async def mouse(self, x, y, *kinds):
        await self._post(kind(None, x, y, 0, 0, 1, False, False, False) for kind in kinds)

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.settle()

    async def sees(self, *texts, without=None):
        """Wait until the screen holds all of the texts, and not the other."""
        await self.until(
            lambda: all(text in self.screen for text in texts) and not (without and without in self.screen),
            f"{texts} without {without!r}",
        )

    async def until(self, condition, what="the condition"):
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                while not condition() and not self.app._exception:
                    await asyncio.sleep(0.01)
        if self.app._exception:
            raise self.app._exception
        assert condition(), f"Waited in vain for {what}:\n{self.screen}"

    async def settle(self):
        reached = asyncio.Event()
        if self.app.call_later(reached.set):
            await self.until(lambda: self.app._exit or (reached.is_set() and not self.app.type_ahead.busy))
        if not self.app._exit:
            await self.pilot.pause(0)

    async def step(self, *keys):
        """Press the keys, then wait for all that they started, in workers and in the library."""
        for key in keys:
            await self.press(key)
        for _ in range(3):
            await self.until(lambda: all(worker.is_finished for worker in self.app.workers))
            await self.app.core.library.run(lambda db: None)
            await self.pilot.pause()

    async def _post(self, events):
        for event in events:
            self.app.post_message(event)
        await self.settle()
