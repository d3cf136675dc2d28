import asyncio
import json
import time
from contextlib import closing
from datetime import date, timedelta

import pytest

from seekread.core import Core
from seekread.launch import Launch
from seekread.library import forgetting, history, sightings, visits
from seekread.library.database import connect
from seekread.library.sightings import Attention
from seekread.library.subjects import meanings
from seekread.search import novelty
from tests.support.machine import ROOT, library_bytes, run_seekread
from tests.support.server import Send
from tests.support.services import Row, serve
from tests.support.settings import configure


async def ask(core, typed, pin=False, **options):
    search = core.searcher.prepare(typed)
    await core.searcher.run(search, **options)
    if pin:
        await core.library.run(history.pin, search.id)
    return search


def marked(search):
    return [row.title for row in search.outcome.shown if row.new]


async def report(core, **options):
    await core.watch.run(lambda done, total: None, **options)
    digest = await core.watch.digest(Attention.REPORTED)
    await core.watch.attend(digest.news, Attention.REPORTED)
    return digest


def titles(digest):
    return [each.row.title for topic in digest.topics for each in topic.new]


async def test_a_pinned_query_does_not_follow_the_usual_backend_to_a_new_one(core, news):
    configure({"backend": "library"}, core)
    await ask(core, "my diagnosis", pin=True)
    configure({"backend": "searxng"}, core)
    await report(core)
    assert news.asked("search") == []
    await ask(core, "my diagnosis")
    await report(core)
    assert len(news.asked("search")) == 2


async def test_new_means_never_seen_under_any_spelling(core, news):
    news.publish("first", found_by="harbour")
    assert marked(await ask(core, "harbour", pin=True)) == []
    news.results["harbour"] = []
    news.publish("second", found_by="harbour")
    assert titles(await report(core)) == ["The second story"]
    news.results["harbour"].append(Row("https://www.news.example.org/first/?utm_source=x", "Back again"))
    assert titles(await report(core)) == []
    assert len(await core.library.run(history.searches)) == 2


async def test_any_repeated_query_marks_its_new_rows_once(core, news):
    await ask(core, "harbour")
    news.publish("first", found_by="harbour")
    assert marked(await ask(core, "harbour")) == ["The first story"]
    assert marked(await ask(core, "harbour")) == []


async def test_what_a_nightly_run_reported_stays_marked_until_it_is_looked_at(core, news):
    await ask(core, "harbour", pin=True)
    first, _ = news.publish("first", found_by="harbour"), news.publish("second", found_by="harbour")
    await report(core)
    assert marked(await ask(core, "harbour", attention=Attention.REPORTED)) == []
    await core.library.run(visits.record, None, first)
    entry = await core.library.run(history.entry, "harbour")
    assert marked(await core.searcher.restore(entry.search_id, looking=True)) == ["The second story"]
    assert await core.library.run(sightings.count_new) == 0


async def test_an_agents_search_neither_sees_nor_swallows_news(core, news):
    await ask(core, "harbour", pin=True)
    news.publish("first", found_by="harbour")
    async with Core(Launch(agent=True)) as agent:
        assert marked(await ask(agent, "harbour")) == []
    assert titles(await report(core)) == ["The first story"]


async def test_a_run_that_is_stopped_loses_nothing(core, news):
    for typed in ("harbour", "ferry"):
        await ask(core, typed, pin=True)
    news.publish("first", found_by="harbour")
    news.results["ferry"] = lambda request: news.proxy.closing.wait() and []
    run = asyncio.create_task(core.watch.run(lambda done, total: done and run.cancel()))
    await asyncio.wait([run])
    news.results["ferry"] = Send("Down", 500)
    news.results["harbour"] = []
    digest = await report(core)
    assert titles(digest) == ["The first story"]
    assert [bool(topic.error) for topic in digest.topics] == [False, True]
    assert not digest.failed


async def test_a_paid_backend_is_named_and_asked_only_when_told_to_spend(core, news, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", "a-key-for-tests")
    configure({"brave.base_url": serve(news.proxy, "brave", [], "/brave")}, core)
    await ask(core, "harbour !brave !searxng", pin=True)
    serve(news.proxy, "brave", [Row("https://example.com/paid", "Paid for")], "/brave")
    news.publish("first", found_by="harbour")
    news.proxy.requests.clear()
    digest = await report(core)
    assert [request.path for request in news.proxy.requests] == ["/search"]
    assert titles(digest) == ["The first story"]
    assert "brave was skipped" in digest.topics[0].error
    assert titles(await report(core, spend=True)) == ["Paid for"]


async def test_a_backends_rate_limit_holds_across_queries(core, news):
    configure({"pubmed.base_url": serve(news.proxy, "pubmed", [], "/pubmed")}, core)
    for typed in ("one", "two", "three", "four"):  # one more than it takes at once
        search = core.searcher.prepare(f"{typed} !pubmed")
        await core.searcher.save(search)
        await core.library.run(history.pin, search.id)
    started = time.monotonic()
    assert all(topic.asked.answered for topic in (await report(core)).topics)
    assert time.monotonic() - started > (await core.services.open("pubmed")).backend.interval


@pytest.mark.parametrize("target", ["news.example.org", "harbour"])
async def test_forgetting_takes_what_was_seen(core, news, home, target):
    await ask(core, "harbour", pin=True)
    news.publish("walrus", found_by="harbour")
    await report(core)
    await core.library.run(forgetting.forget, meanings(target))
    assert b"walrus" not in library_bytes(home)


def test_the_commands_pin_a_moving_window_within_a_project(news):
    assert run_seekread("updates").returncode == 0
    assert run_seekread("search", "harbour", "--from", "7d", "--pin", "--project", "port").returncode == 0
    run_seekread("search", "ferry", "--pin")
    news.results["harbour"] = [
        Row(f"https://example.com/{days}", f"{days} days old", "", date.today() - timedelta(days))
        for days in (2, 9)
    ]
    [query] = json.loads(run_seekread("updates", "--json", "--project", "port").stdout)["queries"]
    assert (query["query"], query["error"]) == ("harbour after:7d", None)
    assert [row["title"] for row in query["new"]] == ["2 days old"]
    news.publish("first", found_by="ferry")
    for is_new in (True, False):
        assert json.loads(run_seekread("search", "ferry", "--json").stdout)["results"][0]["new"] is is_new
    offline = run_seekread("updates", "--offline")
    assert offline.returncode == 1
    assert "Nothing could be checked" in offline.stdout


def test_what_an_older_library_had_shown_is_not_new(tmp_path):
    (path := tmp_path / "old.db").write_bytes((ROOT / "tests/library/data/version-1.db").read_bytes())
    with closing(connect(path)) as db:
        [entry] = history.pinned(db)
        shown = history.outcome_of(db, entry.search_id).shown
        assert shown
        assert {row.url for row in novelty.familiar(db, entry.typed, Attention.LOOKED_AT)} >= {
            row.url for row in shown
        }


async def test_pins_that_differ_only_in_case_tell_their_news_once(core, news):
    for typed in ("harbour", "Harbour"):
        await ask(core, typed, pin=True)
        news.publish("first", found_by=typed)
    assert titles(await report(core)) == ["The first story"]
