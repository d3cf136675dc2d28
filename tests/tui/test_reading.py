"""Opening pages, going between them, and keeping what was read."""

import sys
from contextlib import closing
from pathlib import Path

from seekread.library import quotes
from seekread.library.database import connect
from seekread.locations import settings_path
from tests.support.driving import running
from tests.support.server import Send, Server
from tests.support.services import Row

ONE, TWO = "▌ The walrus of one", "▌ The walrus of two"


async def quoted(user):
    return sorted(quote.text for quote in await user.app.core.library.run(quotes.listed))


async def test_links_fragments_back_and_forward_keep_the_place(web):
    web.server.on("/one", web.article("one", '<p>See <a href="/two#end">the other</a> for more.</p>'))
    async with running() as user:
        await user.type("walrus\r\rjf")
        await user.sees("type a label", "TYPE", without="s search")
        assert "/ find" not in user.screen
        await user.press(user.app.focused.marks.labels[0][0])
        await user.sees("─ Page two", "▌ Afterword", "▌ 2  Title two")
        await user.press("H")
        await user.sees("▌ See the other")
        await user.press("L")
        await user.sees("─ Page two", "▌ Afterword")
        await user.press("H")
        await user.click("the other")
        await user.sees("─ Page two")
    assert len(web.asked("/one")) == len(web.asked("/two")) == 1


async def test_escape_from_a_broken_link_returns_to_the_page(web):
    web.server.on("/one", web.article("one", '<p>See <a href="/gone">the other</a> for more.</p>'))
    async with running() as user:
        await user.type("walrus\r\r")
        await user.click("the other")
        await user.sees("Not read", "▌ Try again", "Open in the browser")
        assert not {"contents", "find", "quote"} & set(user.line("? help").split())
        await user.press("escape")
        await user.sees("▌ See the other", "READ")


async def test_contents_find_views_and_width(web):
    async with running() as user:
        await user.type("walrus\r\rtafter\r")
        await user.sees("▌ Afterword")
        await user.type("/last words\r")
        await user.sees("▌ The last words of one")
        await user.press("w")
        await user.sees("readability view", "▌ The last words of one")
        await user.press("w", "g")
        await user.sees("whole page", "Site menu")
        await user.press("z")
        await user.sees("Site menu", without="Title two")
        await user.press("q")
        await user.sees("Title two", "LIST")


async def test_the_open_page_stays_until_the_cursor_leaves_its_row(web):
    async with running() as user:
        await user.type("walrus\r\r")
        await user.sees(ONE)
        await user.press("escape")
        await user.sees("LIST", "The walrus of one")
        await user.press("j")
        await user.sees("─ Preview", "found by searxng", without="The walrus")
        await user.click("Snippet two")
        await user.sees(TWO, "READ")
        await user.click("Title one")
        await user.sees(ONE)


async def test_quoting_noting_copying_and_undoing(web):
    async with running() as user:
        await user.type("walrus\r\rvAmy note\r")
        await user.sees("Quote 1 saved", "1 quote")
        await user.press("a", "u")
        await user.sees("The quote was removed")
        assert await quoted(user) == ["The walrus of one sleeps afloat."]
        await user.press("Y")
        await user.until(lambda: f"{web.url}/one#:~:text=" in user.app.clipboard)
        await user.type("e\r")
        await user.sees("Exported the page")
    [file] = Path().glob("*.md")
    assert "## Habits" in file.read_text(encoding="utf-8")


async def test_a_quote_asked_for_early_waits_for_the_page(web):
    arrival = web.hold("/one")
    async with running() as user:
        await user.type("walrus\r\ra")
        await user.sees("Waiting for the page", "Snippet one")
        await user.type("\x1b[O")  # the user looks at another window meanwhile
        arrival.set()
        await user.sees("Quote 1 saved")
        assert await quoted(user) == ["The walrus of one sleeps afloat. It wakes at dawn."]


async def test_text_typed_for_a_page_on_its_way_is_not_taken_for_commands(web, monkeypatch):
    monkeypatch.setattr("seekread_tui.keyboard.typeahead._BURST_SECONDS", 0)
    arrival = web.hold("/one")
    async with running() as user:
        await user.type("walrus\r\r")
        await user.sees("─ Loading")
        await user.type("/")
        await user.type("last words\r")
        arrival.set()
        await user.sees("▌ The last words of one")


async def test_a_later_key_ends_the_wait_for_a_page(web, monkeypatch):
    monkeypatch.setattr("seekread_tui.keyboard.typeahead._BURST_SECONDS", 0)
    web.hold("/one")
    async with running() as user:
        await user.type("walrus\r\r")
        await user.sees("─ Loading")
        await user.press("a")
        await user.sees("Waiting for the page")
        await user.press("J")
        await user.sees(TWO, "did nothing")
        await user.press("K", "escape")
        await user.sees("LIST", "─ Preview")
        assert await quoted(user) == []


async def test_a_private_address_is_read_only_once_it_is_allowed(web):
    with Server("127.0.0.2") as other:
        web.serve("searxng", [Row(other.on("/two", web.article("two")), "Elsewhere")])
        async with running() as user:
            await user.type("walrus\r\r")
            await user.sees("is a private address", "▌ Go back")
            assert not other.requests
            await user.click("Always allow 127.0.0.2")
            await user.sees(TWO)
    assert "127.0.0.2" in settings_path().read_text()


async def test_a_dead_page_goes_to_an_extractor_or_the_archive_only_on_request(web, monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", "key-0123456789")
    monkeypatch.setenv("HTTP_PROXY", web.url)
    url = "http://example.org/dead"
    web.serve("searxng", [Row(url, "Dead")])
    web.serve("tavily", [])
    web.server.on("/tavily/extract", {"results": [{"url": url, "raw_content": "The rescued words."}]})
    async with running() as user:
        await user.type("walrus\r\r")
        await user.sees("a paid request", "Look for an archived copy")
        assert not web.asked("/tavily/extract")
        await user.click("Read it through tavily")
        await user.sees("The rescued words.", "via tavily")


async def test_the_browser_is_given_the_address(web, monkeypatch, tmp_path):
    script = tmp_path / "browser.py"
    script.write_text("import sys; open('opened', 'w').write(sys.argv[1])")
    monkeypatch.setenv("BROWSER", f'"{sys.executable}" "{script}" %s')
    async with running() as user:
        await user.type("walrus\rjo")
        await user.sees("Opened in the browser")
        await user.until(lambda: Path("opened").exists() and Path("opened").read_text() == web.rows[1].url)


async def test_a_script_is_never_handed_to_the_system(web, tmp_path):
    (tmp_path / "setup.py").write_text("print('tides')")
    async with running("setup.py") as user:
        await user.sees("tides")
        await user.press("o")
        await user.sees("only HTML and PDF")


async def test_a_pages_own_date_corrects_its_row_and_is_flagged(web):
    dated = '<meta property="article:published_time" content="2019-05-04">'
    web.server.on("/one", web.article("one", head=dated))
    async with running() as user:
        await user.type("walrus after:2024\r\r")
        await user.sees("By its own date, this page is too old", without="2024-03-01")
        assert "too old" in user.line("Title one")


async def test_an_earlier_query_brings_back_the_work_with_no_request(web):
    async with running() as user:
        await user.type("walrus after:2024\r2a]")
        await user.sees("▌ Afterword", "1 quote")
    web.server.requests.clear()
    async with running() as user:
        await user.press("up", "enter")
        await user.sees("from 2024-01-01: ", "read · 1 quote", "from just now")
        await user.press("2")
        await user.sees("▌ Afterword", "saved just now")
    assert not web.server.requests


async def test_an_old_copy_opens_at_once_and_offers_the_newer_text(web, home):
    async with running(web.rows[0].url) as user:
        await user.sees("The opening of one")
    with closing(connect(home / "library.db")) as db, db:
        db.execute("UPDATE pages SET retrieved = retrieved - 7200")
    web.server.on("/one", web.article("revised"))
    async with running(web.rows[0].url) as user:
        await user.sees("The opening of one", "The page has changed. R shows")
        await user.press("R")
        await user.sees("The opening of revised", without="has changed")
        web.server.on("/one", Send("Gone", 404))
        await user.press("R")
        await user.sees("This is the copy saved", "The opening of revised")


async def test_a_long_author_leaves_room_for_the_length_and_a_saved_pages_age(web):
    author = "The standing committee on walruses and on other large animals of the sea"
    web.server.on("/one", web.article("one", head=f'<meta name="author" content="{author}">'))
    for age in ("", "saved just now"):
        async with running(f"{web.url}/one", size=(66, 24)) as user:
            await user.sees("The standing committee", " words", age)
