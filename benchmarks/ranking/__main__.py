"""Score the ranking on labelled questions, beside BM25, and print the figures of docs/ranking.md.

The last column needs the models: run `seekread ranker download` first.
"""

import asyncio
import math
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from sqlite3 import Connection
from statistics import mean

from benchmarks.ranking import sets
from seekread.core import Core
from seekread.document.model import Document, Page, Source
from seekread.launch import Launch
from seekread.library import fulltext, saving
from seekread.library.index import BLOCK_BITS
from seekread.library.terms import expression
from seekread.passages.ranking import across, by_words, rank_words
from seekread.passages.signs import Matching
from seekread.passages.terms import terms_of
from seekread.ranker.joint import FROM_EACH_PAGE
from seekread.ranker.ranker import Ranker
from seekread_providers.contract import Query

DEPTH = 10
Marks = Sequence[bool]
"""Whether each passage or page of a ranking is right."""


def bm25(document: Document, query: str) -> list[int]:
    matching = Matching(document, query)
    best = sorted(matching.matched(), key=lambda at: -matching.signs(at).bm25)
    return [matching.pieces[at].block for at in best]


async def in_page(ranker: Ranker, question: sets.Question) -> list[Marks]:
    query, document, answers = question
    ours = by_words(document, query, limit=DEPTH), await ranker.best(document, query)
    rankings = bm25(document, query), *([passage.block for passage in passages] for passages in ours)
    return [[block in answers for block in ranking] for ranking in rankings]


async def among_pages(ranker: Ranker, crowd: sets.Crowd) -> list[Marks]:
    (query, right, answers), documents = crowd
    places = [(each, at) for each in documents for at in range(len(each.blocks))]
    together = Document("", tuple(each.blocks[at] for each, at in places))
    joint, by_word = ranker.across(query), {}
    for number, document in enumerate(documents):
        page = rank_words(Matching(document, query))
        by_word[number] = page._replace(candidates=page.candidates[:FROM_EACH_PAGE])
        await joint.add(number, document)
    await joint.refine()
    rankings = (
        [places[at] for at in bm25(together, query)],
        *([(documents[n], one.block) for n, one in ours] for ours in (across(by_word), joint.ranked())),
    )
    return [[page is right and block in answers for page, block in ranking] for ranking in rankings]


def plain_search(db: Connection, query: str) -> list[str]:
    rows = db.execute(
        f"SELECT address FROM page_text JOIN pages ON id = page_text.rowid >> {BLOCK_BITS}"
        " WHERE page_text MATCH ? ORDER BY rank LIMIT 100",
        (" OR ".join(expression([term]) for term in terms_of(query)),),
    )
    return list(dict.fromkeys(address for (address,) in rows))


async def in_library(corpus: Path, name: str, most: int) -> list[str]:
    documents, questions = sets.public(corpus, name)
    relevant = defaultdict(set)
    for question in questions:
        relevant[question.query].add(question.document.url)
    scores = []
    async with Core(Launch(private=True)) as core:
        for document in documents:
            page = Page(document.url, document, datetime.now(UTC))
            await core.library.run(saving.save, page, Source(document.url, b""))
        await core.ranker.indexer.catch_up()
        for text, right in list(relevant.items())[:most]:
            query = Query(text)
            ours = await core.library.run(fulltext.search, query), await core.ranker.recall.search(query)
            plain = await core.library.run(plain_search, text)
            rankings = plain, *([result.url for result in reply.results] for reply in ours)
            scores.append([ndcg([url in right for url in ranking], len(right)) for ranking in rankings])
    return [str(len(scores)), *(f"{mean(column):.2f}" for column in zip(*scores, strict=True))]


def ndcg(marks: Marks, relevant: int) -> float:
    gains = [1 / math.log2(2 + rank) for rank in range(DEPTH)]
    return sum(gain for gain, mark in zip(gains, marks, strict=False) if mark) / sum(gains[:relevant])


def rates(questions: Sequence[list[Marks]]) -> list[str]:
    """For each way of ranking, how often a right passage is first, and how often in the first three."""
    ways = zip(*questions, strict=True)
    cells = (" / ".join(f"{mean(any(marks[:n]) for marks in way):.2f}" for n in (1, 3)) for way in ways)
    return [str(len(questions)), *cells]


async def main() -> None:
    parser = sets.arguments(__doc__)
    parser.add_argument("--only", choices=("page", "across", "library"), help="one part of the table")
    given = parser.parse_args()
    labelled = sets.labelled(given.corpus, given.manuals, given.most)
    async with Core(Launch(private=True)) as core:
        has_models = (await core.ranker.check()).state == "ready"

        def show(name: str, cells: list[str]) -> None:
            print("|", " | ".join([name, *cells[:-1], cells[-1] if has_models else "no models"]), "|")

        print("| Set | Questions | BM25 | seekread by words | With the models |\n|---|---|---|---|---|")
        if given.only in (None, "page"):
            blind = [question for name in sets.BLIND for question in labelled.within.pop(name)]
            for name, questions in {"blind": blind, **labelled.within}.items():
                show(name, rates([await in_page(core.ranker, question) for question in questions]))
        if given.only in (None, "across"):
            for name, crowds in labelled.across.items():
                marks = [await among_pages(core.ranker, crowd) for crowd in crowds]
                show(f"{name}, among {len(crowds[0].documents)} pages", rates(marks))
        if given.only in (None, "library"):
            for name in ("library-aws", "library-scifact", "library-nq"):
                show(f"{name}, nDCG@10", await in_library(given.corpus, name, given.most))


if __name__ == "__main__":
    asyncio.run(main())
