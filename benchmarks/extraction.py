"""Measure extraction beside its peers: `python -m benchmarks.extraction CORPUS [--held-out FOLDER]`.

Needs trafilatura. The shipped weights were fitted on these pages, so the fair figures come from
`--held-out`, which reads each page with a model that never saw its site: see `benchmarks.content.fit`.
"""

import argparse
import gc
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple
from unittest.mock import patch

import readability
import trafilatura
from markdown_it import MarkdownIt

from benchmarks.content import corpus, scores, structure
from benchmarks.content.corpus import Sample
from seekread.document import export
from seekread.errors import PageError
from seekread.extract.dispatch import extract
from seekread.extract.formats.html import Refresh
from seekread.extract.html.model import model

PYTHON_DOCS = Path("/usr/share/doc/python3/html")
WARM_UP = 3
MARKDOWN = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])


class Reading(NamedTuple):
    seconds: float
    text: str = ""
    html: str = ""
    date: str = ""
    title: str = ""
    author: str = ""


Extractor = Callable[[Sample], Reading]
Readings = dict[str, list[Reading]]


def seekread(held_out: Path | None) -> Extractor:
    models = [model.Model(held_out / f"{fold}.json") for fold in range(corpus.FOLDS)] if held_out else []

    def read(sample: Sample) -> Reading:
        with patch.object(model, "shipped", lambda: models[sample.fold()]) if models else nullcontext():
            started = time.process_time()
            try:
                document = extract(sample.source)
            except (PageError, Refresh):
                return Reading(time.process_time() - started)
            seconds = time.process_time() - started
        html = MARKDOWN.render(export.markdown_of(document.blocks))
        text, published = export.to_text(document.blocks), str(document.published or "")
        return Reading(seconds, text, html, published, document.title, document.author)

    return read


def peer(call: Callable[[str, str | None], str | None], to_html: Callable[[str], str] = str) -> Extractor:
    """A peer is timed from decoded text, while seekread's time includes decoding and metadata."""

    def read(sample: Sample) -> Reading:
        page = sample.markup
        started = time.process_time()
        try:
            result = call(page, sample.url) or ""
        except ValueError:
            result = ""
        seconds = time.process_time() - started
        return Reading(seconds, structure.read(html := to_html(result)).text_content(), html)

    return read


PEERS = {
    "trafilatura": peer(
        lambda page, url: trafilatura.extract(page, url, output_format="markdown"), MARKDOWN.render
    ),
    "readability-lxml": peer(
        lambda page, url: readability.Document(page, url=url).summary(html_partial=True)
    ),
}


def trafilatura_with_metadata(sample: Sample) -> Reading:
    """As its authors measure it on these sets: plain text, without comments."""
    page = sample.markup
    found = trafilatura.extract_metadata(page)
    text = trafilatura.extract(page, include_comments=False) or ""
    return Reading(0, text, title=found.title or "", author=found.author or "")


def run(extractors: dict[str, Extractor], samples: Sequence[Sample]) -> Readings:
    """Each page goes to every extractor in turn, so that all of them meet the same load on the machine."""
    readings: Readings = defaultdict(list)
    # As in the product's worker. Otherwise every extractor would pay for sweeping the corpus and the results.
    gc.set_threshold(100_000)
    gc.freeze()
    for sample in [*samples[-WARM_UP:], *samples]:
        for name, read in extractors.items():
            readings[name].append(read(sample))
    return {name: all_of_them[WARM_UP:] for name, all_of_them in readings.items()}


def print_table(title: str, columns: Iterable[str], rows: dict[str, list[str]]) -> None:
    header = [title, *columns]
    print("", "| " + " | ".join(header) + " |", "|---" + "|---:" * (len(header) - 1) + "|", sep="\n")
    for name, cells in rows.items():
        print("| " + " | ".join([name, *cells]) + " |", flush=True)


def report_text(
    title: str,
    samples: Sequence[Sample],
    readings: Readings,
    metric: Callable[[list[scores.Pair]], scores.Scores],
) -> None:
    types = sorted({sample.type for sample in samples} - {title})
    rows = {}
    for name, results in readings.items():
        pairs = [(sample.text or "", result.text) for sample, result in zip(samples, results, strict=True)]
        by_type = [[pair for pair, s in zip(pairs, samples, strict=True) if s.type == type] for type in types]
        rows[name] = [
            *(f"{score:.3f}" for score in metric(pairs)),
            f"{fmean(metric([pair])[2] < 0.5 for pair in pairs):.1%}",
            f"{median(result.seconds for result in results) * 1000:.1f}",
            *(f"{metric(some)[2]:.3f}" for some in by_type),
        ]
    print_table(title, ["precision", "recall", "F1", "under 0.5", "median ms", *types], rows)


def report_structure(title: str, samples: Sequence[Sample], readings: Readings, types: set[str]) -> None:
    kept: dict[str, dict[str, list[bool]]] = {name: defaultdict(list) for name in readings}
    for index, sample in enumerate(samples):
        if sample.type in types:
            page = structure.read(sample.markup)
            page = page.cssselect("div.body")[0] if sample.text is None else page
            for name, results in readings.items():
                for measure, survived in structure.kept(
                    page, sample.text, structure.read(results[index].html)
                ):
                    kept[name][measure].append(survived)
    # A forum's headings and links are mostly its members' names, which become bylines.
    measures = ("code", "later posts") if "forum" in types else structure.MEASURES
    counts = {measure: len(items) for measure in measures if (items := kept["seekread"][measure])}
    rows = {name: [f"{fmean(items[measure]):.1%}" for measure in counts] for name, items in kept.items()}
    print_table(title, [f"{measure} ({count})" for measure, count in counts.items()], rows)


def report_dates(samples: Sequence[Sample], results: Sequence[Reading]) -> None:
    pairs = [(sample.date or "", result.date) for sample, result in zip(samples, results, strict=True)]
    figures = [*scores.date_scores(pairs)[:2], fmean(want == got for want, got in pairs)]
    print_table("dates", ["precision", "recall", "accuracy"], {"seekread": [f"{x:.3f}" for x in figures]})


def report_world(samples: Sequence[Sample], readings: Readings) -> None:
    rows = {}
    for name, results in readings.items():
        read = list(zip(samples, results, strict=True))
        daniel = [(sample.text or "", result.text) for sample, result in read if sample.set == "daniel"]
        snippets = [(sample, result.text) for sample, result in read if sample.set == "snippets"]
        authors = [(sample.author, result.author) for sample, result in read if sample.author]
        figures = [
            scores.neighbour_scores(daniel)[2],
            scores.snippet_scores([sample for sample, _ in snippets], [text for _, text in snippets])[2],
            fmean(
                scores.is_same_title(sample.title, result.title) for sample, result in read if sample.title
            ),
            fmean(scores.is_same_author(*pair) for pair in authors),
            fmean(bool(pair[1]) and not scores.is_same_author(*pair) for pair in authors),
        ]
        rows[name] = [f"{figure:.3f}" for figure in figures]
    print_table("world", ["daniel F1", "snippets F1", "titles right", "authors right", "authors wrong"], rows)


def python_docs() -> list[Sample]:
    """Fifty pages of Debian's python3-doc, all of whose body is content."""
    parts = ("library", "tutorial", "howto", "reference")
    names = [f"{part}/{path.name}" for part in parts for path in (PYTHON_DOCS / part).glob("*.html")]
    return [
        Sample(
            name, f"https://docs.python.org/3/{name}", "docs", None, None, (PYTHON_DOCS / name).read_bytes()
        )
        for name in sorted(names, key=lambda name: zlib.crc32(name.encode()))[:50]
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure extraction beside its peers.")
    parser.add_argument("corpus", type=Path, help="the folder that holds wcxb/, news/, world/ and dates/")
    parser.add_argument("--held-out", type=Path, metavar="FOLDER", help="models from benchmarks.content.fit")
    parser.add_argument("--alone", action="store_true", help="leave out the peers")
    arguments = parser.parse_args()
    ours = {"seekread": seekread(arguments.held_out)}
    everyone = ours if arguments.alone else ours | PEERS

    wcxb = corpus.load(arguments.corpus / "wcxb")
    readings = run(everyone, wcxb)
    report_text("wcxb", wcxb, readings, scores.word_scores)
    report_structure("wcxb documentation", wcxb, readings, {"documentation"})
    report_structure("wcxb forums", wcxb, readings, {"forum"})
    news = corpus.load(arguments.corpus / "news")
    report_text("news", news, run(everyone, news), scores.shingle_scores)
    world = corpus.load(arguments.corpus / "world")
    report_world(
        world, run(ours if arguments.alone else ours | {"trafilatura": trafilatura_with_metadata}, world)
    )
    if docs := python_docs():
        report_structure("Python documentation", docs, run(everyone, docs), {"docs"})
    dates = corpus.load(arguments.corpus / "dates")
    report_dates(dates, run(ours, dates)["seekread"])


if __name__ == "__main__":
    main()
