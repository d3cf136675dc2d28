"""The local models: beside sentence-transformers, their memory, and the library by meaning."""

import asyncio
import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from statistics import median

from benchmarks import library, samples
from benchmarks.app import FLOOR, QUERY_BOX, to_query_box
from benchmarks.bench import Bench, acting_as, script
from benchmarks.figures import Failed, Figure, Missing, interleaved
from benchmarks.passages import QUESTION, RESULTS, user_with_models
from benchmarks.terminal import Terminal
from seekread.core import Core
from seekread.document.model import Source
from seekread.extract.dispatch import extract
from seekread.library.database import connect
from seekread.passages.ranking import by_words
from seekread.ranker import files
from seekread_providers.contract import Query
from tests.support.services import serve

PASSAGES = 12
EMBEDDED_PAGES = 50
IDEAS = ("throw away a folder and what is in it", "why is my program so slow", "cancelaltion of tasks")
LOCATE_MODEL = "import huggingface_hub as hub; print(hub.snapshot_download({!r}, allow_patterns={!r}))"
MODEL_FILES = ["config.json", "model.safetensors", "tokenizer*", "special_tokens_map.json"]


def usual_way(bench: Bench) -> Iterator[Figure]:
    """The same cross-encoder and passages. Each side uses every core, and has its model on the disk."""
    if not (python := os.environ.get("SENTENCE_TRANSFORMERS_PYTHON")):
        raise Missing("SENTENCE_TRANSFORMERS_PYTHON does not name a Python that has sentence-transformers")
    locate = [python, "-c", LOCATE_MODEL.format(files.JUDGE_WEIGHTS.repository, MODEL_FILES)]
    quiet = {"HF_HUB_DISABLE_TELEMETRY": "1"}
    model = subprocess.run(locate, check=True, capture_output=True, text=True, env=os.environ | quiet).stdout
    page = extract(Source("", samples.documentation(RESULTS[0]).body.encode(), "text/html"))
    texts = [passage.text for passage in by_words(page, QUESTION, limit=PASSAGES)]
    user = user_with_models(bench) | quiet | {"HF_HUB_OFFLINE": "1"}
    programs = {"ours": script("our_ranking"), "theirs": [python, *script("usual_ranking")[1:]]}
    chosen = set()

    def timed(command: list[str], again: int) -> float:
        job = json.dumps({"model": model.strip(), "query": QUESTION, "texts": texts, "again": again})
        start = time.perf_counter()
        done = subprocess.run(command, input=job, capture_output=True, text=True, env=user)
        whole = (time.perf_counter() - start) * 1000
        if done.returncode:
            raise Failed(f"{command[-1]} failed: {done.stderr[-500:]}")
        _, best, _, warm = done.stdout.split()[-4:]
        chosen.add(best)
        return float(warm) if again else whole

    for how, again, target in (("from a cold start", 0, 1 / 5), ("once warm", 3 * bench.runs, 1 / 2)):
        trials = {name: partial(timed, command, again) for name, command in programs.items()}
        times = interleaved(bench.few_runs, trials)
        if len(chosen) > 1:
            raise Failed("The two programs put different passages first.")
        name = f"The cross-encoder on {len(texts)} passages, {how}"
        yield Figure(name, times["ours"], "ms", "sentence-transformers", times["theirs"], target)


def models(bench: Bench) -> Iterator[Figure]:
    urls = [samples.documentation(name).serve(bench.server) for name in RESULTS]
    base_url = serve(bench.server, "searxng", samples.results(len(urls), *urls))

    def memory(settings: str) -> float:
        with Terminal([bench.seekread, QUESTION], user_with_models(bench, base_url, settings)) as terminal:
            terminal.until("Tide table 2")
            terminal.send("p").until("8 of 8 pages read")
            return terminal.rest().megabytes()[1]

    def floor() -> float:
        with Terminal(script("floor"), bench.new_user()) as terminal:
            return terminal.until("Ready")

    yield Figure(
        "Memory that the models add, after `p`",
        memory("") - memory("ranker.enabled = false"),
        "MB",
        target=200,
    )
    times = interleaved(
        bench.runs, {FLOOR: floor, QUERY_BOX: partial(to_query_box, bench, user_with_models(bench))}
    )
    yield Figure("Launch with the models installed", times[QUERY_BOX], "ms", FLOOR, times[FLOOR], 1.35)


def recall(bench: Bench, size: int = library.PAGES) -> Iterator[Figure]:
    queries = [*library.SEARCHES.values(), *map(Query, IDEAS)]
    small, large = (asyncio.run(_search_times(bench, count, queries)) for count in (size // 10, size))
    target = 100 if size == library.PAGES else None
    name = f"Library of {size:,} pages, with the models"
    yield Figure(f"{name}: slowest of {len(queries)} searches", max(large), target=target)
    yield Figure(f"{name}: time for all the searches", sum(large), "ms", library.TENTH, sum(small), 12)


async def _search_times(bench: Bench, count: int, queries: list[Query]) -> list[float]:
    """By the clock, since two processes share the work."""
    path = library.filled(bench, user := user_with_models(bench), count)
    with acting_as(user):
        async with Core() as core:
            with closing(connect(path)) as db:
                first = db.execute("SELECT address FROM pages WHERE id <= ?", (EMBEDDED_PAGES,)).fetchall()
                await core.ranker.indexer.catch_up([address for (address,) in first])
                # Embedding every page would take minutes, and a search's time does not depend on the values.
                borrowed = f"page_id = pages.id % {EMBEDDED_PAGES} + 1 WHERE pages.id > {EMBEDDED_PAGES}"
                db.executescript(f"""
                    INSERT INTO outlines SELECT pages.id, pages.id, NULL, outlines
                        FROM pages JOIN outlines ON {borrowed};
                    INSERT INTO vectors SELECT pages.id, places, vectors
                        FROM pages, vectors JOIN outlines ON outlines.id = outline_id AND {borrowed};
                """)

            async def timed(query: Query) -> float:
                start = time.perf_counter()
                if not await core.ranker.recall.find(query):
                    raise Failed(f"Nothing was found for {query.text}.")
                return (time.perf_counter() - start) * 1000

            return [median([await timed(query) for _ in range(bench.runs)]) for query in queries]
