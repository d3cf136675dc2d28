import json
from contextlib import closing

import pytest

from seekread.library import excerpts, history, pages, quotes, visits
from seekread.library.bookmark import Bookmark
from seekread.library.database import connect
from seekread_tui.screens.library import LibraryScreen
from seekread_tui.screens.quotes import QuotesScreen
from tests.support.driving import showing
from tests.support.samples import outcome, save

A, B = "https://example.org/a", "https://example.net/b"
WALRUS, CLAMS, KETTLE = "The walrus sleeps afloat.", "It eats [bold]clams[/] all day.", "Copper boils fast."
SEALS, KETTLES = 1, 2


@pytest.fixture
def db(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SSH_TTY", "so that copies go to the terminal")
    with closing(connect(home / "library.db")) as db:
        for typed, address, texts in (("seal habits", A, (WALRUS, CLAMS)), ("kettles", B, (KETTLE,))):
            search = history.record(db, outcome(typed, address))
            page = save(db, address, "Unquoted opening.", *texts, title=f"[/] About {typed}")
            visits.record(db, search, address)
            for block in range(1, len(texts) + 1):
                quotes.add(db, excerpts.make(page, block, block, query=typed, search_id=search))
        yield db


async def test_a_remembered_word_and_enter_land_on_the_quote(db):
    async with showing(LibraryScreen) as user:
        await user.step(*"walr", "enter")

    assert user.answers == [Bookmark(SEALS, A, 1, quotes.listed(db)[0], words="walrus")]


async def test_history_shows_first_and_arrows_pick_from_the_field(db):
    visits.record(db, None, "https://example.com/read", agent=True)
    async with showing(LibraryScreen) as user:
        assert "agent · example.com" in user.screen
        assert "↑/↓ pick" in user.screen
        await user.step("down", "tab", "tab", "down", "enter")

    assert user.answers == [Bookmark(SEALS)]


async def test_a_query_is_pinned_and_is_deleted_only_after_asking(db):
    async with showing(LibraryScreen) as user:
        await user.step("tab", "j", "p")
        assert user.screen.index("Pinned") < user.screen.index("seal habits") < user.screen.index("kettles")
        await user.press("d", "escape", "d", "enter")
        await user.step()
        assert len(history.recent(db)) == 2
        await user.press("d", "down", "enter")
        await user.step()
        assert "seal habits" not in user.screen

    assert [entry.typed for entry in history.recent(db)] == ["kettles"]


async def test_hints_narrow_the_matches_and_a_bad_one_is_explained(db):
    async with showing(LibraryScreen, "opening site:example.net") as user:
        assert "[/] About kettles" in user.screen
        assert "seal habits" not in user.screen
        await user.step(*" n:0", "enter")
        assert "from 1 to 100" in user.screen
        await user.step("escape")

    assert user.answers == [None]


async def test_a_saved_page_is_exported_and_deleted_but_its_quotes_stay(db, tmp_path):
    async with showing(LibraryScreen, "opening site:example.net") as user:
        await user.step("tab", "e", "enter")
        await user.press("d", "down", "enter")
        await user.step()

    assert KETTLE in (tmp_path / "about-kettles.md").read_text("utf-8")
    assert (pages.about(db, B), quotes.count(db)) == (None, 3)


async def test_a_damaged_library_is_named_and_the_screen_still_closes(home):
    home.mkdir(exist_ok=True)
    (home / "library.db").write_text("Not a database. " * 100)
    async with showing(LibraryScreen, size=(250, 30)) as user:
        assert "is damaged" in user.screen
        await user.pilot.press("x", "enter", "escape")

    assert user.answers == [None]


async def test_quotes_are_this_querys_until_all_are_asked_for(db):
    async with showing(QuotesScreen, SEALS) as user:
        await user.sees(CLAMS)
        assert KETTLE not in user.screen
        await user.step("j", "tab")
        assert KETTLE in user.screen
        await user.step("enter")

    assert user.answers == [Bookmark.of(quotes.listed(db)[1])]


async def test_e_and_enter_export_to_a_new_file_each_time(db, tmp_path):
    async with showing(QuotesScreen, SEALS) as user:
        await user.step("e", "enter")
        assert "Exported 2 quotes to quotes-seal-habits.md" in user.screen
        await user.step("e", "enter")

    first, second = (path.read_text("utf-8") for path in tmp_path.glob("quotes-seal-habits*.md"))
    assert first == second
    assert f"> {WALRUS}" in first


async def test_a_file_is_replaced_only_on_request(db, tmp_path):
    (path := tmp_path / "q.json").write_text("mine")
    async with showing(QuotesScreen, KETTLES) as user:
        await user.step("e", *"q.json", "enter")
        await user.step("enter")
        assert path.read_text() == "mine"
        await user.step("enter")
        await user.step("down", "enter")

    assert [quote["text"] for quote in json.loads(path.read_text())] == [KETTLE]


async def test_quotes_are_copied_noted_deleted_and_brought_back(db):
    async with showing(QuotesScreen, SEALS) as user:
        await user.step("y")
        assert user.app.clipboard == WALRUS
        await user.step("A", *"key", "enter")
        await user.step("A", *"!", "enter")
        assert "✎ key!" in user.screen
        kept = quotes.listed(db)
        await user.step("d", "d", "d", "e")
        assert "No quotes yet" in user.screen
        await user.step("u", "u", "u")

    assert quotes.listed(db) == kept


@pytest.mark.parametrize("screen", [(LibraryScreen,), (LibraryScreen, "walrus"), (QuotesScreen, SEALS)])
async def test_the_screens_survive_a_tiny_terminal(db, screen):
    async with showing(*screen, size=(20, 6)) as user:
        await user.step("down", "enter")

    assert user.answers[0].search_id == SEALS
