import asyncio
import json
import threading
import time

import pytest
from msgspec.structs import replace

from seekread.core import Core
from seekread.library import citing, excerpts, forgetting, fulltext, quotes, saving, standings
from seekread.library import pages as saved
from seekread.library.sightings import Attention
from seekread.library.subjects import meanings
from seekread.updates.quoted import AT_ONE_SITE
from seekread_providers.contract import Query
from tests.support.machine import SEEKREAD, library_bytes, run_seekread
from tests.support.newsroom import DECLINED, DISPUTED, LOGIN, story
from tests.support.server import Send
from tests.support.settings import configure


async def verdicts(core):
    await core.watch.run(lambda done, total: None)
    return [each.standing.latest for each in (await core.watch.digest(Attention.REPORTED)).quotes]


async def states(core, url):
    return [text.state for text in await core.library.run(saved.versions, url)]


@pytest.fixture
async def url(core, news):
    await core.quotes.keep_words(url := news.publish("dredging"), DECLINED)
    return url


async def test_an_unchanged_page_is_only_asked_whether_it_has_changed(core, news, url):
    await core.quotes.keep_words(url, "Witness 3 told the dredging inquiry")
    news.proxy.requests.clear()
    assert [each.status for each in await verdicts(core)] == ["present", "present"]
    [request] = news.proxy.requests
    assert request.headers["If-None-Match"]


@pytest.mark.parametrize(
    ("words", "status", "now"),
    [
        (f"It was late. {DECLINED} So it goes.", "present", ""),
        (f"It was late. {DISPUTED} So it goes.", "changed", DISPUTED),
        (
            DECLINED.replace("declined", "<del>declined</del>"),
            "changed",
            DECLINED.replace("declined", "~~declined~~"),
        ),
        ("Gulls were seen over the breakwater.", "gone", ""),
    ],
)
async def test_an_edit_is_judged_and_kept_as_a_version(core, news, url, words, status, now):
    news.publish("dredging", words=words)
    [verdict] = await verdicts(core)
    assert (verdict.status, verdict.now) == (status, now)
    assert await states(core, url) == ["saved", "earlier"]


async def test_words_that_only_an_older_extractor_took_for_the_main_text_have_not_changed(core, news):
    url = news.publish("dredging", words=DISPUTED)
    news.replace("dredging", story("dredging", words=DISPUTED).replace("<nav>", f"<nav><p>{DECLINED}</p>"))
    page = await core.pages.read(url, asker="user", view="whole")
    index = [block.text for block in page.document.blocks].index(DECLINED)
    await core.library.run(quotes.add, replace(excerpts.make(page, index, index), view="main"))
    assert [each.status for each in await verdicts(core)] == ["present"]


async def test_a_number_that_grew_is_a_change(core, news):
    await core.quotes.keep_words(news.publish("toll", words="The number of injured is 5."), "injured is 5")
    news.publish("toll", words="The number of injured is 50.")
    assert [each.now for each in await verdicts(core)] == ["The number of injured is 50."]


async def test_a_like_sentence_that_was_always_there_is_not_the_new_wording(core, news):
    removed = "Witness 99 told the berth inquiry about berth 119, and left by ferry 693."
    await core.quotes.keep_words(news.publish("berth", words=removed), removed)
    news.publish("berth", words="")
    assert [each.status for each in await verdicts(core)] == ["gone"]


async def test_a_new_timestamp_and_teaser_leave_no_version(core, news, url):
    news.publish("dredging", stamp="17:30", teaser="Where to eat on the quay this spring")
    assert [each.status for each in await verdicts(core)] == ["present"]
    assert await states(core, url) == ["saved"]


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (Send("", 404), "gone"),
        (Send("", 410), "gone"),
        (Send("Down", 503), "unchecked"),
        (Send("", 401), "unchecked"),
        (Send("", 403, {"cf-mitigated": "challenge"}), "unchecked"),
        (Send("", 404, {"cf-mitigated": "challenge"}), "unchecked"),
        (LOGIN, "unchecked"),
        ("", "unchecked"),
    ],
)
async def test_only_a_missing_page_is_gone_and_the_saved_text_stays(core, news, url, reply, status):
    news.replace("dredging", reply)
    [verdict] = await verdicts(core)
    assert (verdict.status, bool(verdict.reason)) == (status, True)
    assert await states(core, url) == ["saved"]


async def test_a_change_is_news_once_and_an_outage_does_not_hide_it(core, news, url):
    news.publish("dredging", words=DISPUTED)
    [changed] = await verdicts(core)
    await core.watch.attend((await core.watch.digest(Attention.REPORTED)).news, Attention.REPORTED)
    news.replace("dredging", Send("Down", 503))
    await verdicts(core)
    [quote] = await core.quotes.described(await core.library.run(quotes.listed))
    assert f"changed in the source by {changed.day}, unchecked on {changed.day}" in citing.cited(quote)
    news.publish("dredging", words=DISPUTED)
    await verdicts(core)
    assert not (await core.watch.digest(Attention.REPORTED)).news
    assert (await core.watch.digest(Attention.LOOKED_AT)).news


async def test_a_site_is_asked_a_few_at_a_time_and_left_alone_when_it_objects(core, news):
    busy, most, lock = [], [], threading.Lock()

    def throttled(request):
        with lock:
            busy.append(request)
            most.append(len(busy))
        time.sleep(0.1)
        busy.remove(request)
        return Send("Slow down", 429)

    for number in range(9):
        await core.quotes.keep_words(news.publish(f"s{number}"), DECLINED)
        news.replace(f"s{number}", throttled)
    await core.quotes.keep_words(news.publish("other", site="example.com"), DECLINED)
    assert [each.status for each in await verdicts(core)] == ["unchecked"] * 9 + ["present"]
    assert max(most) <= AT_ONE_SITE
    assert len(most) < 9


async def test_a_hosted_extractor_is_never_paid(core, news, url, monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", "a-key-for-tests")
    configure({"reader.via": "tavily", "tavily.base_url": news.proxy.url}, core)
    news.proxy.requests.clear()
    assert [each.status for each in await verdicts(core)] == ["present"]
    assert [request.path for request in news.proxy.requests] == ["/dredging"]


async def test_a_private_page_is_checked_only_as_the_user_read_it(core, news):
    own = news.proxy.on("/own", story("own"))
    await core.quotes.keep_words(own, DECLINED)
    await core.quotes.keep_words(
        news.proxy.on("/locked", story("locked")).replace("//", "//me:word@"), DECLINED
    )
    await core.quotes.keep_words(news.publish("public"), DECLINED)
    news.replace("public", Send("", 302, {"Location": own}))
    news.proxy.requests.clear()
    async with Core() as later:
        assert [each.status for each in await verdicts(later)] == ["present", "unchecked", "unchecked"]
    assert sorted(request.path for request in news.proxy.requests) == ["/own", "/public"]


async def test_a_file_is_gone_only_while_its_folder_is_there(core, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (note := folder / "port.md").write_text(DECLINED)
    await core.quotes.keep_words(str(note), DECLINED)
    note.write_text(DISPUTED + " Really.")
    for status, next_step in (("changed", note.unlink), ("gone", folder.rmdir), ("unchecked", str)):
        assert [each.status for each in await verdicts(core)] == [status]
        next_step()


async def test_forgetting_takes_the_new_wording_too(core, news, url, home):
    news.publish("dredging", words=DISPUTED)
    await verdicts(core)
    await core.library.run(forgetting.forget, meanings(url))
    for words in (b"disput", b"declin"):
        assert words not in library_bytes(home)


def test_read_prints_the_changes_since_the_last_real_edit(news):
    url = news.publish("dredging")
    first = run_seekread("read", url, "--changes")
    assert (first.returncode, first.stdout) == (0, "")
    assert "no earlier version" in first.stderr
    news.publish("dredging", words=DISPUTED)
    run_seekread("read", url)
    news.publish("dredging", words=DISPUTED, stamp="17:30", teaser="Where to eat on the quay this spring")
    assert run_seekread("read", url, "--changes").stdout.endswith(
        "## The cost\n\nThe port authority "
        "[-declined to comment-]{+disputed the figure+} on the cost of the dredging.\n"
    )
    line = json.loads(run_seekread("read", url, "--changes", "--format", "json").stdout)
    assert line["changes"] == [{"removed": "declined to comment", "added": "disputed the figure"}]


async def test_earlier_wording_is_found_only_while_the_page_lacks_it(core, news):
    async def read(words):
        await core.pages.until_saved(await core.pages.read(news.publish("port", words=words), asker="user"))

    async def found(words):
        return [hit.match for hit in await core.library.run(fulltext.find, Query(words))]

    await read(DECLINED)
    await read(DISPUTED)
    assert await found("declined to comment") == ["earlier"]
    assert await found("port authority") == ["words"]
    _, before = await core.library.run(saved.versions, "http://news.example.org/port")
    page, _ = await core.library.run(saved.load, before.address, before.version)
    await core.library.run(saving.replace_document, before.address, before.version, page.document)
    assert await found('"declined to comment"') == ["earlier"]
    await read(f"{DECLINED}</p><p>{DISPUTED}")
    assert await found("declined to comment") == ["words"]


async def test_a_killed_run_leaves_its_findings_to_be_reported(core, news, url):
    await core.quotes.keep_words(news.publish("slow"), DECLINED)
    news.publish("dredging", words=DISPUTED)
    news.replace("slow", lambda request: news.proxy.closing.wait() and "")
    run = await asyncio.create_subprocess_exec(*SEEKREAD, "updates")
    try:
        async with asyncio.timeout(30):
            while not await core.library.run(standings.count_new):
                await asyncio.sleep(0.05)
    finally:
        run.kill()
        await run.wait()
    for name in ("dredging", "slow"):
        news.replace(name, Send("Down", 503))
    await verdicts(core)
    assert (await core.watch.digest(Attention.REPORTED)).headline == "1 quote changed"


@pytest.mark.parametrize("status", [401, 404])
async def test_forgetting_a_site_takes_its_name_from_a_failed_check(core, news, url, home, status):
    news.replace("dredging", Send("", 302, {"Location": "http://members.example.net/door"}))
    news.replace("door", Send("", status))
    [failed] = await verdicts(core)
    assert "members.example.net" in failed.reason
    assert not await core.library.run(forgetting.preview, meanings("site:ample.net"))
    assert (await core.library.run(forgetting.forget, meanings("site:example.net"))).mentions == 1
    assert b"example.net" not in library_bytes(home)
    [kept] = (await core.library.run(standings.of_quotes)).values()
    assert kept.latest.status == failed.status
