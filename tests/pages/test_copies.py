import asyncio
import threading

import pytest

from seekread.core import Core
from seekread.document.model import Source
from seekread.errors import NotAllowed
from seekread.launch import Launch
from seekread.library import pages as saved
from seekread.library import saving
from tests.pages.sample import aged, article, read_all, saved_count, text_of
from tests.support import samples
from tests.support.server import Send
from tests.support.settings import configure


async def test_an_opened_page_is_there_offline_in_every_view(server):
    url = server.on("/", article())
    async with Core() as core:
        await core.pages.read(url, asker="user", view="whole")
    async with Core(Launch(offline=True)) as core:
        page = await core.pages.read(url, asker="link")
        assert page.saved
        assert "Colophon" not in text_of(page)
        assert "Colophon" in text_of(await core.pages.view(page, "whole"))
        with pytest.raises(NotAllowed, match="offline"):
            await core.pages.read(f"{url}other", asker="user")
    assert len(server.requests) == 1


async def test_a_copy_is_checked_with_a_conditional_request(pages, server):
    modified = "Mon, 02 Jun 2025 10:00:00 GMT"
    url = server.on("/", Send(article(), headers={"ETag": '"1"', "Last-Modified": modified}), Send(b"", 304))
    [first] = await read_all(pages, url)
    assert (await pages.read(url, asker="user", prefer_saved=True)).document == first.document
    assert len(server.requests) == 1
    again = await pages.read(url, asker="user")
    sent = server.requests[1].headers
    assert (sent["If-None-Match"], sent["If-Modified-Since"]) == ('"1"', modified)
    assert (again.document, again.warning) == (first.document, "")
    assert again.retrieved > first.retrieved


async def test_a_failure_never_replaces_a_good_copy(pages, server):
    url = server.on("/", article())
    await read_all(pages, url)
    check = "<html><title>Just a moment...</title><p>Verify you are human.</p></html>"
    for reply, cause in [
        (Send(check), "bot check"),
        (Send("", 404), "404"),
        (Send(article("Half"), headers={"Content-Length": 99_999}), "cut short"),
    ]:
        server.on("/", reply)
        [page] = await read_all(pages, url)
        assert "High water" in text_of(page)
        assert cause in page.warning
        assert "copy saved on" in page.warning


async def test_an_old_copy_is_checked_behind_the_scenes(pages, server):
    url = server.on("/", article(), article(), Send("", 500), article("Low water."))
    [page] = await read_all(pages, url)
    assert (await pages.check(page), len(server.requests)) == (None, 1)
    assert await pages.check(aged(page)) is None, "the text is the same"
    assert await pages.check(aged(page)) is None, "the server failed"
    assert "Low water" in text_of(await pages.check(aged(page)))


async def test_a_better_extractor_improves_an_old_page(core, monkeypatch):
    url = "https://example.org/tides"
    with monkeypatch.context() as earlier:
        earlier.setattr(saving, "EXTRACTOR_VERSION", 0)
        await core.library.run(saving.save, samples.page(url, "Garbled"), Source(url, article().encode()))
    page = await core.pages.read(url, asker="link", prefer_saved=True)
    assert "High water" in text_of(page)
    assert page.retrieved == samples.RETRIEVED
    assert (await core.library.run(saved.load, url))[0].document == page.document


async def test_reading_goes_on_when_the_library_is_damaged(pages, server, home):
    home.mkdir()
    (home / "library.db").write_text("This is no database. " * 100)
    warnings = asyncio.Queue()
    pages.on_warning = warnings.put_nowait
    page = await pages.read(server.on("/", article()), asker="user")
    assert "not saved" in await warnings.get()
    assert "Colophon" in text_of(await pages.view(page, "whole"))
    assert "not saved" in (await read_all(pages, page.address))[0].warning


async def test_a_page_loaded_ahead_enters_the_library_only_when_opened(core, pages, web):
    web.on("*", article())
    await pages.load_ahead("http://example.org/a")
    assert (len(web.requests), await saved_count(core)) == (1, 0)
    await pages.read("http://example.org/a#part", asker="link", prefer_saved=True)
    await pages.aclose()
    assert (len(web.requests), await saved_count(core)) == (1, 1)


async def test_opening_a_page_joins_its_loading(pages, web):
    arrived, release = threading.Event(), threading.Event()
    web.on("*", lambda request: (arrived.set(), release.wait(30), article())[-1])
    ahead = asyncio.create_task(pages.load_ahead("http://example.org/a"))
    await asyncio.to_thread(arrived.wait, 30)
    ahead.cancel()
    asyncio.get_running_loop().call_soon(release.set)
    assert "High water" in text_of(await pages.read("http://example.org/a", asker="link"))
    assert len(web.requests) == 1


async def test_a_page_that_failed_ahead_is_tried_again(pages, web):
    web.on("*", Send("", 500), article())
    await pages.load_ahead("http://example.org/a")
    assert "High water" in text_of(await pages.read("http://example.org/a", asker="link"))


async def test_nothing_costly_or_private_is_loaded_ahead(pages, web, server, core):
    configure(
        {"routes.stackexchange": server.url, "routes.arxiv": server.url, "routes.github": server.url}, core
    )
    for url in (
        "http://example.org/paper.PDF?download=1",
        "http://stackoverflow.com/questions/1",
        "http://arxiv.org/abs/2401.00001",
        "http://github.com/example/project",
        "http://github.com/example/project/blob/main/notes.md",
        server.url,
    ):
        await pages.load_ahead(url)
    assert web.requests == server.requests == []


async def test_a_pdf_that_does_not_say_so_is_dropped_ahead_and_fetched_when_opened(pages, web):
    web.on("*", Send(b"%PDF-1.7"), article())
    await pages.load_ahead("http://example.org/paper")
    assert "High water" in text_of(await pages.read("http://example.org/paper", asker="link"))


@pytest.mark.parametrize(
    "setting", [{"reader.load_ahead": False}, {"reader.via": "tavily"}, {"reader.max_requests": 5}]
)
async def test_settings_stop_loading_ahead(pages, web, core, setting):
    configure(setting, core)
    await pages.load_ahead("http://example.org/a")
    assert web.requests == []


async def test_a_private_run_loads_nothing_ahead_and_writes_nothing(web, home):
    web.on("*", article())
    async with Core(Launch(private=True)) as core:
        await core.pages.load_ahead("http://example.org/a")
        assert web.requests == []
        await core.pages.read("http://example.org/a", asker="link")
    assert not home.exists()
