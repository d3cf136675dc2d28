"""The best passages across a search's results, through the core and the commands."""

import asyncio
import json
import threading
from urllib.parse import unquote

import pytest
from click.testing import CliRunner

from seekread.core import Core
from seekread.passages.passage import Passage
from seekread.ranker.joint import JointRanking
from seekread.search import gathering
from seekread.search.folding import fold_copies
from seekread_tui.cli.group import seekread
from tests.support import pdfs, ranking_models
from tests.support.machine import library_bytes
from tests.support.server import Send
from tests.support.services import Row, serve
from tests.support.settings import configure

QUERY = "where does a walrus sleep"
AFLOAT = "A walrus can sleep afloat, held upright by two pouches of air in its throat, for hours on end."
ON_ICE = "On the floes a walrus will sleep in a heap with its neighbours."
WEATHER = "The weather was mild that year, and the harbour stayed open until the end of November."


def run(*arguments, **options):
    return CliRunner().invoke(seekread, arguments, catch_exceptions=False, **options)


def found(query=QUERY, *options):
    return json.loads(run("search", query, "--passages", "--json", *options).stdout)


def markdown(*blocks):
    return Send("\n\n".join(blocks).encode(), headers={"Content-Type": "text/markdown"})


@pytest.fixture
def results(server):
    """Serve these replies as the results, and give their URLs."""

    def listing(*replies):
        urls = [server.on(f"/page{number}", reply) for number, reply in enumerate(replies)]
        serve(server, "searxng", [Row(url, "A result", "", "2024-03-05") for url in urls])
        return urls

    configure({"backend": "searxng", "searxng.base_url": server.url, "reader.private_hosts": "127.0.0.1"})
    return listing


def pages_asked(server):
    return sorted(request.path for request in server.requests if request.path.startswith("/page"))


def test_a_passage_has_its_words_place_link_and_date_and_a_failure_is_named(results):
    urls = results(markdown("# Walruses", WEATHER, "## Rest", AFLOAT), Send("", 404))
    printed = found()
    [passage] = printed["passages"]
    assert (passage["text"], passage["block"], passage["heading"]) == (AFLOAT, 3, "Rest")
    assert (passage["title"], passage["published"]) == ("Walruses", "2024-03-05")
    assert unquote(passage["url"]).startswith(f"{urls[0]}#:~:text=A walrus can sleep")
    assert [(page["url"], "404" in page["error"]) for page in printed["unread"]] == [(urls[1], True)]
    assert len(printed["results"]) == 2

    plain = run("search", QUERY, "--passages")
    assert plain.stdout.startswith(f" 1  127.0.0.1 · Rest  2024-03-05\n    {AFLOAT}\n")
    assert f"Not read: {urls[1]}" in plain.stderr
    assert "passages" not in json.loads(run("search", QUERY, "--json").stdout)


def test_a_result_whose_page_was_read_has_the_pages_own_date(results):
    results(markdown("---\ndate: 2019-11-18\n---", AFLOAT), markdown(ON_ICE))
    assert [row["published"] for row in found()["results"]] == ["2019-11-18", "2024-03-05"]


def test_the_top_eight_are_read_together(server, results):
    together = threading.Barrier(8, timeout=20)

    def page(request):
        together.wait()
        return markdown(f"Walrus {request.path} went to sleep.")

    results(*[page] * 10)
    assert len(found()["passages"]) == 8
    assert pages_asked(server) == [f"/page{number}" for number in range(8)]


def test_copies_are_folded_into_the_highest_result_and_no_page_fills_the_list(results):
    many = [f"Walrus number {number} does sleep where it can." for number in range(20)]
    urls = results(
        markdown(*many), markdown(AFLOAT), markdown(WEATHER, f"“{AFLOAT.upper()}”[2]"), markdown(ON_ICE)
    )
    passages = found()["passages"]
    assert sorted(passage["url"].partition("#")[0] for passage in passages) == [
        *[urls[0]] * 3,
        urls[1],
        urls[3],
    ]
    assert [passage["also_on"] for passage in passages if passage["text"] == AFLOAT] == [[urls[2]]]


@pytest.mark.parametrize(
    ("other", "is_copy"),
    [
        (f"{AFLOAT} It rests 19 hours.", True),
        (f"{AFLOAT.replace('on end', 'on ends')} It rests 19 hours. Seals do the same in calm water.", True),
        (f"{AFLOAT} It rests 90 hours. Seals do the same in calm water.", False),
        (f"{AFLOAT} It rests 19 hours. Seals do not do the same in calm water.", False),
        ("It rests 19 hours.", False),
    ],
)
def test_texts_that_differ_by_a_number_or_a_denial_are_not_copies(other, is_copy):
    texts = f"{AFLOAT} It rests 19 hours. Seals do the same in calm water.", other
    ranked = [(number, Passage(0, 0, len(text), text, "", 1)) for number, text in enumerate(texts)]
    assert len(fold_copies(ranked)) == (1 if is_copy else 2)


def test_code_is_listed_once_with_the_sentence_that_introduces_it(results):
    results(markdown(WEATHER, "To let a walrus sleep, call this:", "    walrus.sleep()", WEATHER))
    assert [(each["text"], each["code"]) for each in found()["passages"]] == [
        ("To let a walrus sleep, call this:", "walrus.sleep()")
    ]


def test_nothing_is_paid_for_and_the_rules_and_caps_hold(server, results, monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", "a-key-for-a-test")
    configure({"reader.via": "tavily", "tavily.base_url": server.url, "reader.max_requests": 2})
    urls = results(*[markdown(f"Walrus {number} went to sleep.") for number in range(3)])
    serve(server, "searxng", [("https://blocked.example.org/a", "Blocked"), *((url, "Page") for url in urls)])
    configure({"reader.blocked_domains": "blocked.example.org"})
    printed = found()
    assert len(printed["passages"]) == len(pages_asked(server)) == 2
    assert ["is blocked" in page["error"] or "cap of 2" in page["error"] for page in printed["unread"]] == [
        True
    ] * 2
    assert {request.method for request in server.requests} == {"GET"}


def test_a_slow_page_is_named_and_holds_up_no_other(server, results, monkeypatch):
    results(markdown(AFLOAT), lambda request: server.closing.wait() and "")
    run("read", f"{server.url}/page0")
    monkeypatch.setattr(gathering, "SECONDS_FOR_PAGES", 2)
    printed = found()
    assert (printed["passages"][0]["text"], printed["unread"][0]["error"]) == (AFLOAT, "It was too slow.")


async def test_stopping_keeps_what_has_come_and_history_has_it(server, results):
    urls = results(markdown(AFLOAT), lambda request: server.closing.wait() and "")
    async with Core() as core:
        await core.searcher.run(search := core.searcher.prepare(QUERY))
        reading = asyncio.create_task(
            core.searcher.gather_passages(
                search, lambda: search.outcome.findings.passages and reading.cancel()
            )
        )
        await asyncio.wait([reading])
        restored = await core.searcher.restore(search.id)
    findings = restored.outcome.findings
    assert ([each.text for each in findings.passages], findings.awaited) == ([AFLOAT], (urls[1],))
    assert not restored.has_passages


async def test_the_pages_that_have_come_are_read_closely_at_the_end_and_while_one_is_late(
    server, results, monkeypatch
):
    refined, late = [], threading.Event()

    async def refine(joint):
        refined.append(set(joint.pages))
        if joint.pages:
            late.set()

    monkeypatch.setattr(JointRanking, "refine", refine)
    results(markdown(AFLOAT), lambda request: late.wait(10) and markdown("A walrus sleeps."))
    async with Core() as core:
        await core.searcher.run(search := core.searcher.prepare(QUERY))
        await core.searcher.gather_passages(search)
    assert refined == [{0}, {0, 1}]


async def test_no_passage_is_listed_before_its_page_counts_as_read(results, home):
    ranking_models.install(home)
    results(markdown(AFLOAT), markdown(ON_ICE))
    moments = []
    async with Core() as core:
        await core.searcher.run(search := core.searcher.prepare(QUERY))
        await core.searcher.gather_passages(search, lambda: moments.append(search.outcome.findings))
    assert next(each for each in moments if each.passages).pages_read == 1


def test_library_results_have_passages_with_no_request(server, results, tmp_path):
    [url] = results(markdown(WEATHER, AFLOAT))
    (note := tmp_path / "note.md").write_text(f"{WEATHER}\n\n{ON_ICE}")
    run("add", url, str(note))
    server.requests.clear()
    assert {each["text"] for each in found("!lib walrus sleep")["passages"]} == {AFLOAT, ON_ICE}
    assert {each["text"] for each in found("!lib neighbuors")["passages"]} == {ON_ICE}
    assert not server.requests


def passages_in_history():
    async def restored():
        async with Core() as core:
            return (await core.searcher.restore(1)).outcome.findings.passages

    return [finding.text for finding in asyncio.run(restored())]


def test_a_paper_that_states_only_its_year_is_dated_by_it(tmp_path):
    foot = pdfs.lines("© 2019 The Authors.", "doi: 10.1000/tides.12", y=100, size=8)
    (paper := tmp_path / "paper.pdf").write_bytes(pdfs.pdf(pdfs.TIDES + foot))
    run("add", str(paper))
    assert run("search", "!lib tide moon", "--passages").stdout.splitlines()[0].endswith("  2019")


def test_forgetting_a_page_takes_its_passages_out_of_history(results, home):
    urls = results(markdown(AFLOAT), markdown(ON_ICE), markdown(ON_ICE), Send("", 404))
    found()
    assert AFLOAT in passages_in_history()
    assert run("forget", urls[0], urls[2], urls[3], "--yes").exit_code == 0
    stored = library_bytes(home)
    assert not [word for word in (b"pouches", b"/page0", b"/page2", b"/page3") if word in stored]
    assert passages_in_history() == [ON_ICE]


def test_read_prints_the_passages_best_first_and_json_keeps_the_whole_text(results):
    [url] = results(markdown("# Walruses", *[WEATHER] * 50, "A walrus has tusks.", "## Rest", AFLOAT))
    printed = run("read", url, "--query", QUERY).stdout
    assert WEATHER not in printed
    assert printed.index("[1. Rest](") < printed.index(AFLOAT) < printed.index("A walrus has tusks.")
    good, bad = map(
        json.loads, run("read", url, f"{url}x", "--query", QUERY, "--format", "json").stdout.splitlines()
    )
    assert (good["passages"][0]["text"], good["passages"][0]["block"], bad["passages"]) == (AFLOAT, 53, [])
    assert good["text"].count(WEATHER) == 50
    assert "passages" not in json.loads(run("read", url, "--format", "json").stdout)


def test_read_fills_a_token_limit_with_passages():
    text = "\n\n".join(f"Walrus {number} went to sleep. {WEATHER}" for number in range(40))

    def count(*options):
        return run("read", "-", "--query", QUERY, "--format", "text", *options, input=text).stdout.count(
            "Walrus"
        )

    assert (count(), count("--max-tokens", "10"), count("--max-tokens", "9000")) == (5, 1, 20)


def test_read_says_when_no_passage_has_the_words_and_refuses_an_empty_query():
    printed = run("read", "-", "--query", "zebra", "--format", "text", input=WEATHER)
    assert (printed.exit_code, printed.stdout.strip()) == (0, WEATHER)
    assert "this is the start of the page" in printed.stderr
    assert run("read", "-", "--query", " ", input=WEATHER).exit_code == 2
