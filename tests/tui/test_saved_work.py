"""In the app, nothing that was saved is lost to a changed page, an undo or another running copy."""

from contextlib import closing

import pytest

from seekread.library import forgetting, pages, quotes, visits
from seekread.library.database import connect
from seekread.library.subjects import Subject
from tests.support.driving import running
from tests.support.machine import library_bytes
from tests.support.server import Send
from tests.support.settings import configure

LOGIN = "<title>Sign in</title><p>Enter the name and number on your library card to go on reading with us."


@pytest.fixture
def db(home):
    with closing(connect(home / "library.db")) as connection:
        yield connection


def saved_title(db, url):
    return pages.load(db, url)[0].document.title


async def read_two_hours_ago(db, url):
    async with running(url) as user:
        await user.sees("The opening of")
    db.execute("UPDATE pages SET retrieved = retrieved - 7200, since = since - 7200")


async def test_a_login_is_shown_but_is_saved_only_once_it_is_accepted(web, db):
    await read_two_hours_ago(db, url := f"{web.url}/one")
    web.server.on("/one", LOGIN)
    async with running(url) as user:
        await user.sees("The opening of one", "The site now sends something unlike this text")
        await user.step("R")
        await user.sees("library card", "stays the saved page", "S chooses")
        await user.step("R")
        assert saved_title(db, url) == "Page one"
        await user.step("S", "enter")
        await user.sees("Page one", without="library card")
        await user.step("R")
        await user.step("S", "down", "enter")
        await user.sees("library card", without="stays the saved page")

    assert saved_title(db, url) == "Sign in"
    assert [text.state for text in pages.versions(db, url)] == ["saved", "earlier"]


async def test_a_background_check_says_that_the_page_has_gone(web, db):
    await read_two_hours_ago(db, url := f"{web.url}/one")
    web.server.on("/one", Send("", 404))
    async with running(url) as user:
        await user.sees("The opening of one", "no such page")


async def test_the_place_follows_its_words_when_the_page_is_fetched_again(web):
    async with running("walrus") as user:
        await user.press("enter")
        await user.sees("▌ The walrus of one")
        web.server.on("/one", web.article("one").replace("</h1>", "</h1><p>New.</p><p>Newer.</p>"))
        await user.step("R")
        assert len(web.asked("/one")) == 2
        await user.sees("▌ The walrus of one")


async def test_undo_brings_back_what_was_deleted_on_another_screen_and_removes_nothing(web, db):
    async with running("walrus") as user:
        await user.press("enter")
        await user.sees("▌ The walrus of one")
        await user.step("a", "j", "a")
        kept = quotes.listed(db)
        assert len(kept) == 2
        await user.step("m", "d", "escape", "u")
        assert quotes.listed(db) == kept
        await user.step("u")
        await user.sees("nothing to undo")
        await user.step("j", "a", "u")
        assert quotes.listed(db) == kept
        await user.step("u")
        assert quotes.count(db) == 3


async def test_a_note_is_not_lost_to_another_copys_deleting(web, db):
    async with running(f"{web.url}/one") as user:
        await user.sees("The opening of one")
        await user.step("a", "m", "A", *"key")
        quotes.delete(db, quotes.listed(db)[0].id)
        await user.step("enter")
        assert [quote.note for quote in quotes.listed(db)] == ["key"]
        await user.sees("Another copy had deleted the quote")
        await user.step("A", "!")
        forgetting.forget(db, None)
        await user.press("enter")
        await user.sees("was not saved", "key!")


async def test_a_quote_reopens_in_the_view_and_the_version_that_had_it(web):
    async with running(f"{web.url}/one") as user:
        await user.sees("The opening of one")
        await user.step("a", "w", "w", "g", "a")
        await user.sees("▌", "Site menu")
        await user.step("w")
        web.server.on("/one", web.article("one").replace("The opening of one", "A fresh start"))
        await user.step("R")
        await user.sees("A fresh start")
        await user.step("m", "j", "enter")
        await user.sees("Site menu", without="no longer has")
        await user.step("m", "enter")
        await user.sees("The opening of one", "no longer has the quoted words")


@pytest.mark.parametrize("everything", [True, False])
async def test_a_running_app_writes_back_nothing_that_was_forgotten(web, db, home, everything):
    async with running("walrus") as user:
        await user.press("enter")
        await user.sees("▌ The walrus of one")
        await user.step("a", "m", "d", "escape")
        forgetting.forget(db, None if everything else [Subject("page", f"{web.url}/one")])
        await user.step("j", "u")
        await user.sees("gone for good")
        await user.app.core.searcher.save((await user.app.main.workspace()).results.search)

    assert visits.listed(db) == []
    assert b"/one" not in library_bytes(home)


async def test_a_note_that_another_copy_added_is_there_to_edit(web, db):
    async with running(f"{web.url}/one") as user:
        await user.sees("The opening of one")
        await user.step("a", "m")
        quotes.set_note(db, quotes.listed(db)[0].id, "From the shell.")
        await user.step("A")
        await user.type(" And from here.\r")
        await user.sees("Note saved.")
    assert quotes.listed(db)[0].note == "From the shell. And from here."


def set_read_only(db, value):
    db.execute(f"PRAGMA query_only = {value}")


async def test_a_note_that_could_not_be_saved_is_offered_again(web, db):
    async with running(f"{web.url}/one") as user:
        await user.sees("The opening of one")
        await user.step()
        await user.app.core.library.run(set_read_only, True)
        await user.type("AA long thought.\r")
        await user.sees("cannot be written", "A long thought.")
        await user.app.core.library.run(set_read_only, False)
        await user.press("enter")
        await user.sees("Quote 1 saved")
    assert quotes.listed(db)[0].note == "A long thought."


async def test_updates_that_could_not_be_stored_do_not_say_that_nothing_is_watched(web):
    async with running(f"{web.url}/one") as user:
        await user.sees("The opening of one")
        await user.step("a")
        await user.app.core.library.run(set_read_only, True)
        await user.step("U")
        await user.sees("│  ✗ The library", without="Nothing is watched")


@pytest.mark.parametrize("keys", ["r", "i\r"])
async def test_a_question_for_the_users_own_files_is_not_asked_again_on_the_web(web, tmp_path, keys):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "plan.md").write_text("# Plan\n\nThe merger closes in May.")
    async with running("notes/") as user:
        await user.sees("Added 1 page")
        await user.type("merger\r")
        await user.sees("Results 1 of 1")
        await user.step()
    async with running() as user:
        await user.click("merger")
        await user.sees("from just now", "backend  library")
        await user.type(keys)
        await user.sees("Results 1 of", without="from just now")
    assert not web.server.requests


async def test_looking_at_an_earlier_search_tells_no_site(web):
    async with running("walrus") as user:
        await user.sees("Title one")
        await user.step()
    configure({"reader.load_ahead": True})
    web.server.requests.clear()
    async with running() as user:
        await user.click("walrus")
        await user.sees("from just now")
        await user.step("j")
    assert not web.server.requests
