"""Extraction, and ten times the input: timed inside this process, where start-up cannot hide the growth."""

import asyncio
import gc
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from statistics import median

from benchmarks import samples
from benchmarks.bench import Bench, acting_as
from benchmarks.content import corpus
from benchmarks.figures import Failed, Figure, Missing, interleaved
from seekread.core import Core
from seekread.document import export
from seekread.document.model import Source
from seekread.extract.dispatch import extract
from seekread.launch import Launch
from seekread.search import summary
from tests.support.services import serve

Work = Callable[[], object]
TENTH = "a tenth of it"


def extraction(bench: Bench) -> Iterator[Figure]:
    if not find_spec("trafilatura"):
        raise Missing("trafilatura is not installed")
    from benchmarks.extraction import PEERS, run, seekread

    for name in ("wcxb", "news"):
        pages = corpus.load(bench.corpus(name))[::3]
        readings = run({"seekread": seekread(None), "trafilatura": PEERS["trafilatura"]}, pages)
        ours, theirs = (median(page.seconds for page in each) * 1000 for each in readings.values())
        yield Figure(
            f"Extraction, median CPU a page: {len(pages)} of {name}", ours, "ms", "trafilatura", theirs, 0.2
        )


def growth(bench: Bench) -> Iterator[Figure]:
    cases: dict[str, tuple[Callable[[int], Work], int]] = {
        "a page of {:,} sections": (lambda count: _reading(samples.article(count).encode()), 2000),
        "a table of {:,} rows": (lambda count: _reading(samples.table(count).encode()), 5000),
        "a code block of {:,} lines": (lambda count: _reading(samples.code(count).encode()), 50_000),
        "a PDF of {:,} pages": (lambda count: _reading(samples.pdf(count)), 200),
        "an EPUB of {:,} chapters": (lambda count: _reading(samples.book(count)), 100),
        "a DOCX of {:,} paragraphs": (lambda count: _reading(samples.word_document(count)), 2000),
        "a list of {:,} results": (partial(_searching, bench), 100),
    }
    shares = {}
    for name, (prepare, count) in cases.items():
        small, large = prepare(count // 10), prepare(count)
        small()
        times = interleaved(bench.few_runs, {work: partial(cpu_time, work) for work in (small, large)})
        yield Figure(f"Time for {name.format(count)}", times[large], "ms", TENTH, times[small], 12)
        shares[name.format(count)] = _peak(large), _peak(small)
    name, (ours, tenth) = max(shares.items(), key=lambda each: each[1][0] / each[1][1])
    yield Figure(f"Memory, where it grows most: {name}", ours, "MB", TENTH, tenth, 12)


def cpu_time(work: Work) -> float:
    """Earlier trials' garbage is not this one's cost."""
    gc.collect(1)
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000


def _peak(work: Work) -> float:
    """The most megabytes held at once through Python's allocator."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


def _reading(body: bytes) -> Work:
    return lambda: export.to_markdown(extract(Source("https://example.org/", body)))


def _searching(bench: Bench, count: int) -> Work:
    base_url = serve(bench.server, "searxng", samples.results(count), prefix=f"/{count}")
    user = bench.new_user(f'backend = "searxng"\nsearxng.base_url = "{base_url}"\nsearch.results = {count}')

    async def search() -> object:
        async with Core(Launch(private=True)) as core:
            await core.searcher.run(asked := core.searcher.prepare(samples.QUERY))
        if len(asked.outcome.shown) != count:
            raise Failed(f"The search gave {len(asked.outcome.shown)} results, not {count}.")
        return summary.to_json(asked.outcome)

    def work() -> object:
        with acting_as(user):
            return asyncio.run(search())

    return work
