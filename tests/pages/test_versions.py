"""Whatever a site sends next, the saved text stays; and it is the user's, not an agent's."""

import pytest

from seekread.core import Core
from seekread.errors import NotAllowed, PageError
from seekread.launch import Launch
from seekread.library import excerpts, forgetting, fulltext
from seekread.library import pages as saved
from seekread_providers.contract import Query
from tests.models.test_agent_tools import agent, refusal
from tests.pages.sample import aged, article, read_all, redirect, saved_count, text_of
from tests.support.machine import run_seekread
from tests.support.server import Send

URL = "http://example.org/story"
PARAGRAPHS = [
    "The harbour board met on Tuesday to decide the future of the northern breakwater.",
    "Engineers had warned for years that winter storms were loosening its granite blocks.",
    "Fishing crews want repairs finished before the herring season opens in October.",
    "A spokesman for the ferry company declined to comment on what delays might cost.",
    "The vote was put off until a second survey of the seabed has been delivered.",
]


def html(*paragraphs, title="Breakwater"):
    return f"<!doctype html><title>{title}</title><article>{''.join(f'<p>{each}</p>' for each in paragraphs)}"


STORY = html(*PARAGRAPHS)
EDITED = STORY.replace("declined to comment on", "disputed")
LOGIN = html("Enter the name and number on your library card to go on with us.", title="Welcome")


async def states(core, address=URL):
    return [text.state for text in await core.library.run(saved.versions, address)]


async def found(core, word):
    return [hit.kind for hit in await core.library.run(fulltext.find, Query(word))]


@pytest.mark.parametrize("asker", ["user", "agent"])
@pytest.mark.parametrize("reply", [LOGIN, html(PARAGRAPHS[0]), html(*PARAGRAPHS[:3]), redirect("/")])
async def test_a_reply_that_shares_little_is_shown_and_kept_beside_the_saved_text(
    core, pages, web, reply, asker
):
    web.on("/", article())
    web.on("/story", STORY, reply)
    await read_all(pages, URL)
    for _ in range(2):
        [page] = await read_all(pages, URL, asker=asker)

    assert "seabed" not in text_of(page)
    assert page.unaccepted == ("stays the saved page" in page.warning) == (asker == "user")
    assert "seabed" in text_of(await pages.read(URL, asker="user", prefer_saved=True))
    assert (await states(core), await found(core, "seabed")) == (["unaccepted", "saved"], ["page"])


async def test_an_edit_follows_the_saved_text_and_an_unchanged_one_costs_nothing(core, pages, web):
    web.on("/story", STORY, f"{STORY}<!-- served in 3 ms -->", EDITED, STORY)
    for expected in (["saved"], ["saved"], ["saved", "earlier"], ["saved", "earlier"]):
        [page] = await read_all(pages, URL)
        assert (page.warning, await states(core)) == ("", expected)
    _, earlier = await core.library.run(saved.versions, URL)
    assert "disputed" in text_of(await pages.version(URL, earlier.version, "whole"))


def test_only_accept_makes_an_unlike_reply_the_saved_page(web):
    web.on("/story", STORY, LOGIN, Send("", 503), LOGIN)
    run_seekread("add", URL)
    added = run_seekread("add", URL)
    assert (added.returncode, "read --accept" in added.stderr) == (1, True)
    assert run_seekread("read", URL, "--accept").returncode == 1
    assert "seabed" in run_seekread("--offline", "read", URL).stdout

    assert run_seekread("read", URL, "--accept").stderr == ""
    assert "library card" in run_seekread("--offline", "read", URL).stdout


async def test_a_page_saved_with_a_password_is_not_checked_or_replaced_without_it(core, pages, web):
    web.on("/story", lambda request: STORY if request.headers["Authorization"] else EDITED)
    [page] = await read_all(pages, "http://me:sesame@example.org/story")

    assert (await pages.check(aged(page)), len(web.requests)) == (None, 1)
    assert (await read_all(pages, URL))[0].unaccepted


async def test_a_check_does_not_bring_back_a_page_that_was_forgotten_meanwhile(core, pages, web):
    web.on("/story", STORY, EDITED)
    [page] = await read_all(pages, URL)
    newer = await pages.check(aged(page))
    await core.library.run(forgetting.forget, None)
    await pages.until_saved(newer)

    assert await saved_count(core) == 0


async def test_another_spelling_of_the_address_is_the_same_saved_page(core, pages, web):
    web.on("*", STORY, LOGIN)
    await read_all(pages, "http://www.example.org/st%6Fry/?utm_source=feed")
    assert (await read_all(pages, URL))[0].unaccepted

    async with Core(Launch(offline=True)) as offline:
        assert "seabed" in text_of(await offline.pages.read(URL, asker="link"))
    assert await saved_count(core) == 1


@pytest.mark.parametrize("quoted", [False, True])
async def test_a_files_new_text_is_current_and_its_old_one_stays_only_if_quoted(
    core, pages, tmp_path, quoted
):
    (note := tmp_path / "note.md").write_text("Call the plumber.\n\nThe password is xylophone.")
    [page] = await read_all(pages, note)
    if quoted:
        await core.quotes.keep(page, excerpts.make(page, 0, 0))
    note.write_text("Done.")
    [page] = await read_all(pages, note)

    assert (page.warning, await found(core, "xylophone"), await found(core, "done")) == ("", [], ["page"])
    assert await states(core, page.address) == ["saved", "earlier"][: 1 + quoted]


async def test_a_file_that_was_emptied_is_no_longer_found(core, pages, tmp_path):
    (note := tmp_path / "note.md").write_text("The password is xylophone.")
    await read_all(pages, note)
    note.write_text("")

    assert [error.problem for error in await read_all(pages, note, note)] == ["empty", "empty"]
    assert await found(core, "xylophone") == []


async def test_words_quoted_from_the_whole_page_outlive_a_change_around_the_main_text(core, pages, web):
    web.on("/story", article(), article().replace("Colophon", "Imprint"))
    [page] = await read_all(pages, URL, view="whole")
    kept = await core.quotes.keep(page, excerpts.make(page, 0, 0))
    [page] = await read_all(pages, URL)

    assert "Colophon" in kept.quote.text
    assert "Colophon" in text_of(await core.quotes.page_with(kept.quote, page))


@pytest.mark.parametrize("prefer_saved", [False, True])
async def test_an_agent_does_not_get_the_users_copy(pages, web, prefer_saved):
    web.on("/story", STORY, Send("", 403))
    await read_all(pages, URL)

    with pytest.raises(PageError, match="403"):
        await pages.read(URL, asker="agent", prefer_saved=prefer_saved)
    async with Core(Launch(offline=True)) as offline:
        with pytest.raises(NotAllowed, match="Only what is in the library"):
            await offline.pages.read(URL, asker="agent", prefer_saved=prefer_saved)


async def test_an_agent_gets_what_the_site_confirms_and_continues_in_that_text(pages, web):
    web.on("/story", Send(STORY, headers={"ETag": '"1"'}), Send(b"", 304), EDITED, Send("", 403))
    for asker in ("user", "agent", "user"):
        await read_all(pages, URL, asker=asker)

    assert "declined" in text_of(await pages.read(URL, asker="agent", prefer_saved=True))
    assert len(web.requests) == 3
    assert "declined" in text_of(await pages.read(URL, asker="agent"))


async def test_web_extract_gives_no_saved_page_of_the_users(web):
    web.on("/story", STORY, Send("", 403))
    assert run_seekread("add", URL).returncode == 0

    async with agent() as client:
        for start in (0, 1):
            assert "403" in await refusal(client, "web_extract", urls=[URL], start=start)
