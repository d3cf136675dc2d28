"""What the app is started with: arguments, switches, and files that are broken."""

from pathlib import Path

import pytest

from seekread.core import Core
from seekread.locations import settings_path
from seekread_tui.app import SeekreadApp
from seekread_tui.screens.main import MainScreen
from tests.support.driving import User, running


async def test_words_are_searched(web):
    async with running("walrus", "-site:example.org") as user:
        await user.sees("❯ walrus -site:example.org", "Title one", "LIST")


async def test_a_file_opens_in_the_reader(web):
    Path("notes.md").write_text("# Notes\n\nKettles are copper.")
    async with running("notes.md") as user:
        await user.sees("Kettles are copper.", "READ")
    assert not web.server.requests


async def test_after_a_folder_a_backend_that_is_chosen_in_the_settings_is_asked_at_once(web):
    Path("docs").mkdir()
    Path("docs/notes.md").write_text("# Notes\n\nKettles are copper.")
    async with running("docs/") as user:
        await user.sees("Added 1 page", "backend  library")
        await user.press("f2", "enter", *"searx", "enter")
        await user.sees("Saved backend")
        await user.press("escape")
        await user.sees("backend  searxng")


async def test_a_folder_is_added_and_searched_and_its_failures_are_listed(web):
    Path("docs").mkdir()
    Path("docs/notes.md").write_text("# Notes\n\nKettles are copper.")
    Path("docs/broken.pdf").write_bytes(b"%PDF-1.4 nothing")
    async with running("docs/") as user:
        await user.sees(
            "Added 1 page; 1 could not be read. Outside the query box, E lists them", "backend  library"
        )
        await user.type("copper\r\r")
        await user.sees("▌ Kettles are copper.", "1 not added")
        await user.press("E")
        await user.sees("broken.pdf: ")
        await user.press("enter")
        await user.sees("Not read")
    assert not web.server.requests


async def test_offline_sends_nothing_and_offers_what_is_saved(web):
    async with running(web.rows[0].url) as user:
        await user.sees("The opening of one")
    web.server.requests.clear()
    async with running(offline=True) as user:
        await user.type("walrus\r")
        await user.sees("--offline", "In your library")
        await user.click("Page one")
        await user.sees("─ Page one", "READ")
    assert not web.server.requests


@pytest.mark.parametrize(("keys", "files"), [("\r", 1), ("j\r", 0)])
async def test_a_private_run_offers_its_quotes_on_quitting(web, home, keys, files):
    async with running(private=True) as user:
        await user.type("walrus\r\ra")
        await user.sees("kept for this run")
        await user.press("ctrl+q", "escape", "ctrl+q")
        await user.sees("Export the quotes?")
        await user.type(keys)
        await user.until(lambda: user.app.return_code == 0)
    assert len(list(Path().glob("*.md"))) == files
    assert not list(home.glob("library*"))


async def test_a_damaged_library_is_named_and_reading_goes_on(web, home):
    damaged = home / "library.db"
    damaged.write_bytes(b"not a database" * 100)
    async with running() as user:
        await user.sees("✗", "library.db")
        await user.type("walrus\r\r")
        await user.sees("The walrus of one")
        await user.press("J")
        await user.sees("The walrus of two")
        await user.press("a")
        await user.sees("✗", without="Quote 1")
    assert damaged.read_bytes() == b"not a database" * 100


async def test_a_settings_file_that_breaks_in_mid_run_is_named_and_left_alone(web):
    async with running() as user:
        settings_path().write_text("backend = ")
        await user.type("walrus\rx")
        await user.sees("✗", "settings.toml", "Title one")
        await user.type(":light theme\r")
        await user.sees("✗", "settings.toml")
        await user.press("enter")
        await user.sees("The walrus of one")
    assert settings_path().read_text() == "backend = "


async def test_a_query_that_is_entered_before_the_first_frame_is_searched(web, monkeypatch):
    monkeypatch.setattr(MainScreen, "call_after_refresh", lambda screen, callback: None)
    async with Core() as core, SeekreadApp(core).run_test() as pilot:
        user = User(pilot)
        await user.press("enter")
        await user.type("swalrus\r")
        await user.sees("Title one")
