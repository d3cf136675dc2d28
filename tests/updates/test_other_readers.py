"""Quotes from pages that were not read by seekread's own reader, which alone checks them."""

from seekread.library import excerpts
from seekread.library import pages as saved
from seekread.library.sightings import Attention
from seekread.passages.wording import find_words
from seekread.query.outcome import Row
from tests.support.machine import require
from tests.support.newsroom import DECLINED, DISPUTED, LOGIN
from tests.support.pdfs import TIDES, scan
from tests.support.scripted import app
from tests.support.server import Send
from tests.support.settings import configure


async def checked(core):
    await core.watch.run(lambda done, total: None)
    [quote] = (await core.watch.digest(Attention.REPORTED)).quotes
    return quote.standing.latest


async def quote(core, url, words, **how):
    page = await core.pages.read(url, asker="user", **how)
    await core.pages.until_saved(page)
    found = find_words(page.document.blocks, words)
    made = excerpts.make(page, found.first_block, found.last_block, found.text, start=found.start)
    await core.quotes.keep(page, made)


async def test_a_hosted_extractors_page(core, news, monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", "a-key-for-tests")
    configure({"tavily.base_url": news.proxy.url}, core)
    url = news.publish("dredging")
    news.proxy.on("/extract", {"results": [{"url": url, "raw_content": f"# The cost\n\n{DECLINED}"}]})
    await quote(core, url, DECLINED, via="tavily")
    assert (await checked(core)).status == "present"
    news.publish("dredging", words="Subscribe to read on.")
    verdict = await checked(core)
    assert (verdict.status, "tavily" in verdict.reason) == ("unchecked", True)
    assert (len(news.asked("extract")), len(await core.library.run(saved.versions, url))) == (1, 1)


async def test_a_page_that_a_script_draws(core, news):
    require("chromium")
    url = "http://app.example.org/tides"
    news.replace("tides", app('fetch("/words").then(reply => reply.text()).then(draw)'))
    news.replace("words", DECLINED)
    await quote(core, url, DECLINED, via="browser")
    news.replace("words", DISPUTED)
    assert (await checked(core)).status == "unchecked"
    news.replace("tides", Send("", 404))
    assert (await checked(core)).status == "gone"
    assert len(news.asked("words")) == 1


async def test_a_scan(core, news):
    require("tesseract")
    url = "http://news.example.org/scan.pdf"

    def unless_known(request):
        return Send(b"", 304) if request.headers["If-None-Match"] else Send(scan(TIDES), 200, {"ETag": '"1"'})

    news.replace("scan.pdf", unless_known)
    await quote(core, url, "The tide rises twice a day", via="ocr")
    assert (await checked(core)).status == "present"
    news.replace("scan.pdf", scan(TIDES) + b"\n% scanned again")
    verdict = await checked(core)
    assert verdict.status == "unchecked"
    assert verdict.reason == "An update does not recognise a scan's text."


async def test_an_open_copy_is_checked_where_it_was_read(core, news):
    copy = news.publish("copy", site="repository.example.net")
    news.replace("landing", Send("No", 402))
    row = Row("http://journal.example.org/landing", "The copy story", metadata={"open_urls": [copy]})
    await quote(core, row.url, DECLINED, row=row)
    news.proxy.requests.clear()
    assert (await checked(core)).status == "present"
    assert [request.path for request in news.proxy.requests] == ["/copy"]
    news.publish("copy", words=DISPUTED)
    assert (await checked(core)).now == DISPUTED
    news.replace("copy", LOGIN)
    assert (await checked(core)).status == "unchecked"
    assert not news.asked("landing")
