"""The commands, as whole processes: starting, many files, waiting side by side, and adding a folder."""

import ssl
import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

import trustme

from benchmarks import samples
from benchmarks.bench import Bench, Cost, Environment, program
from benchmarks.content import corpus
from benchmarks.figures import Failed, Figure, interleaved
from benchmarks.samples import OPENING, QUERY
from seekread.extract.pool import cores
from tests.support.proxies import Proxy
from tests.support.server import Server
from tests.support.services import SEARCH_PATHS, reply_of

DELAY = 1
SLOW_BACKENDS = ("searxng", "hackernews", "openalex")


def search(bench: Bench) -> Iterator[Figure]:
    """Both programs ask for DuckDuckGo by name, and a proxy hands them to our server and certificate."""
    ddgr, authority, tls = program("ddgr"), trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("html.duckduckgo.com", "duckduckgo.com").configure_cert(tls)
    # With the system's own certificates, since parsing those is part of starting.
    system, trusted = ssl.get_default_verify_paths().cafile, bench.scratch / "trusted.pem"
    trusted.write_bytes((Path(system).read_bytes() if system else b"") + b"\n" + authority.cert_pem.bytes())
    with Server(tls=tls) as server, Proxy("http", server) as proxy:
        server.on("*", _duckduckgo_page())
        user = bench.new_user() | {"https_proxy": proxy.url, "SSL_CERT_FILE": str(trusted)}
        timed = partial(bench.wall, expect="Tide table 10", user=user)
        times = interleaved(
            bench.runs,
            {
                "ours": partial(timed, bench.seekread, "search", QUERY, "-n", 10, "--json"),
                # Builds of Python differ by a quarter in how soon they start.
                "ddgr": partial(timed, sys.executable, ddgr, QUERY, "-n", 10, "--json"),
                "installed": partial(timed, ddgr, QUERY, "-n", 10, "--json"),
            },
        )
    name = "`search --json`, over TLS"
    yield Figure(name, times["ours"], "ms", "ddgr, on the same Python", times["ddgr"], 1.2)
    yield Figure(f"{name}, again", times["ours"], "ms", "ddgr, on the system's Python", times["installed"])


def read(bench: Bench) -> Iterator[Figure]:
    trafilatura, timed = program("trafilatura"), partial(bench.wall, expect=OPENING)
    table = samples.Sample("20,000-row table", samples.table(20_000))
    user, numbers = bench.new_user(), count()

    def ours(url: str, *options: str) -> float:
        """Each address is new to the library, so the page is fetched, extracted and saved."""
        return timed(bench.seekread, "read", f"{url}?{next(numbers)}", *options, user=user)

    ours(samples.small().serve(bench.server))  # which makes the library
    for page in (samples.small(), samples.large(), samples.held_out(), table):
        url = page.serve(bench.server)
        trials = {"markdown": partial(ours, url), "json": partial(ours, url, "--format", "json")}
        if page != table:  # trafilatura takes too long over it
            trials["peer"] = partial(timed, trafilatura, "--markdown", stdin=page.body.encode())
        times = interleaved(bench.runs if page == samples.small() else bench.few_runs, trials)
        if "peer" in times:
            yield Figure(f"`read URL`: {page.name}", times["markdown"], "ms", "trafilatura", times["peer"], 1)
        if page in (samples.large(), table):
            name = f"`read URL`, as Markdown against JSON: {page.name}"
            yield Figure(name, times["markdown"], "ms", "`--format json`", times["json"], 2)


def batch(bench: Bench) -> Iterator[Figure]:
    """Unless it is asked to, trafilatura finds no title, author or date. `read` always does."""
    trafilatura, pages = program("trafilatura"), bench.folder()
    for sample in corpus.load(bench.corpus("wcxb")):
        (pages / f"{sample.id}.html").write_bytes(sample.body)
    files = sorted(pages.iterdir())

    def ours() -> Cost:
        return bench.run(
            bench.seekread, "read", "--private", "--format", "json", *files, expect=files[-1].name
        )

    def theirs(*options: str) -> Cost:
        texts = bench.folder()
        cost = bench.run(
            trafilatura, "--json", *options, "--input-dir", pages, "--output-dir", texts, expect=""
        )
        if len(list(texts.iterdir())) < 0.9 * len(files):
            raise Failed("trafilatura did not extract the pages.")
        return cost

    rounds = [(ours(), theirs(), theirs("--with-metadata")) for _ in range(bench.few_runs)]
    mine, plain, full = (Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True))
    name = f"`read --private --format json`, {len(files)} files"
    yield Figure(f"{name}: wall time", mine.wall / 1000, "s", "trafilatura", plain.wall / 1000, 0.2)
    yield Figure(f"{name}: CPU time", mine.cpu / 1000, "s", "trafilatura", plain.cpu / 1000, 0.2)
    yield Figure(
        f"{name}: CPU time, again", mine.cpu / 1000, "s", "trafilatura `--with-metadata`", full.cpu / 1000
    )


def together(bench: Bench) -> Iterator[Figure]:
    urls = slow_pages(bench)
    searching = partial(bench.wall, bench.seekread, "search", QUERY, "--json", expect="Tide table")
    reading = partial(bench.wall, bench.seekread, "read", expect=OPENING)
    times = interleaved(
        bench.few_runs,
        {
            "one backend": lambda: searching(user=slow_backends(bench, 1)),
            "three backends": lambda: searching(user=slow_backends(bench, 3)),
            "one URL": partial(reading, urls[0]),
            "ten URLs": partial(reading, *urls),
        },
    )
    for command, many, one in (("search", "three backends", "one backend"), ("read", "ten URLs", "one URL")):
        yield Figure(f"`{command}`, {many} at once", times[many], "ms", one, times[one], 1.1)


def add(bench: Bench) -> Iterator[Figure]:
    cost = bench.run(bench.seekread, "add", samples.python_docs(), expect="Added")
    shared = f"its CPU time shared among {cores()} cores"
    yield Figure(
        "`add` of the Python documentation", cost.wall / 1000, "s", shared, cost.cpu / 1000 / cores(), 1.25
    )


def slow_pages(bench: Bench) -> list[str]:
    return [
        bench.server.on(f"/slow/{number}", partial(_delayed, samples.small().body)) for number in range(10)
    ]


def slow_backends(bench: Bench, number: int) -> Environment:
    """A user of that many backends, each of which takes a second."""
    names = SLOW_BACKENDS[:number]
    for name in names:
        bench.server.on(f"/slow{SEARCH_PATHS[name]}", partial(_delayed, reply_of(name, samples.results(20))))
    base_urls = "".join(f'{name}.base_url = "{bench.server.url}/slow"\n' for name in names)
    return bench.new_user(f'backend = "{",".join(names)}"\n{base_urls}')


def _duckduckgo_page() -> str:
    """With the classes that either program looks for."""
    hits = "".join(
        f'<div class="result web-result"><div class="links_main"><h2 class="result__title">'
        f'<a class="result__a" href="{row.url}">{row.title}</a></h2>'
        f'<a class="result__snippet" href="{row.url}">{row.snippet}</a></div></div>'
        for row in samples.results(10)
    )
    return f'<!doctype html><div id="links">{hits}</div>'


def _delayed(reply: object, request: object) -> object:
    time.sleep(DELAY)
    return reply
