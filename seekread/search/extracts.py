"""Passages taken out of their page: each as a Finding, and a page's best as a document to print."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from seekread.document import export
from seekread.document.model import Block, Document, Page, Span
from seekread.document.parts import part_of
from seekread.query.findings import Finding
from seekread.search.summary import describe_place

if TYPE_CHECKING:
    from seekread.passages.passage import Passage
    from seekread.ranker.ranker import Ranker

USUAL_PASSAGES = 5
MOST_PASSAGES = 20
"""However much room there is: later ones seldom add anything."""

_CODE_TOKENS = 150
_OPENING_TOKENS = 200


class BestPassages(NamedTuple):
    """A page reduced to its best passages."""

    document: Document
    findings: Sequence[Finding]


def finding_of(page: Page, passage: Passage) -> Finding:
    from seekread.library import excerpts  # the reader loads this module before its first page

    document, index = page.document, passage.block
    blocks = document.blocks
    words = part_of(blocks[index], passage.start, passage.end)
    columns = _columns_over(blocks, index)
    quote = excerpts.make(page, index, index, passage.text, start=passage.start)
    return Finding(
        page.address,
        replace(words, within="", marker="", anchors=(), first_row=words.kind == "row" and not columns),
        index,
        passage.start,
        round(passage.score, 3),
        quote.link,
        document.title,
        quote.published,
        passage.heading,
        "" if passage.byline is None else blocks[passage.byline].text,
        columns,
        _start_of(blocks[index + 1]) if _introduces_code(blocks, passage) else None,
        year=None if quote.in_post else next(iter(document.reference.issued), None),
    )


def place_of(finding: Finding, document: Document) -> tuple[int, int, int] | None:
    """The block, start and end of exactly these words, nearest to where they were; None if they are gone."""
    blocks, text = document.blocks, finding.text
    holders = (index for index, block in enumerate(blocks) if text in block.text)
    index = min(holders, key=lambda index: abs(index - finding.block), default=None)
    if index is None:
        return None
    words = blocks[index].text
    start = finding.start if words.startswith(text, finding.start) else words.find(text)
    return index, start, start + len(text)


def _columns_over(blocks: Sequence[Block], index: int) -> Block | None:
    first = index
    while first and blocks[first].kind == "row" and not blocks[first].first_row:
        first -= 1
    return replace(blocks[first], within="", anchors=()) if first < index and blocks[first].header else None


def _introduces_code(blocks: Sequence[Block], passage: Passage) -> bool:
    """A sentence that ends in a colon answers nothing by itself."""
    block, following = blocks[passage.block], blocks[passage.block + 1 : passage.block + 2]
    is_open = block.kind != "code" and passage.end == len(block.text) and block.text.endswith((":", "："))
    return is_open and [each.kind for each in following] == ["code"]


def _start_of(code: Block) -> Block:
    start = export.cut(Document("", (code,)), _CODE_TOKENS).document.blocks[0]
    return Block("code", start.text.rstrip(), language=code.language)


def with_code_joined(blocks: Sequence[Block], passages: Sequence[Passage]) -> list[Passage]:
    """Code and the passage that introduces it are shown together, so they are listed once: at the better."""
    introducing = {each.block + 1: each for each in passages if _introduces_code(blocks, each)}
    joined: dict[int, Passage] = {}
    for passage in passages:
        introduction = introducing.get(passage.block)
        is_shown = introduction and passage.text.rstrip() in _start_of(blocks[passage.block]).text
        listed = replace(introduction, score=passage.score) if introduction and is_shown else passage
        joined.setdefault(listed.block, listed)
    return list(joined.values())


async def best_passages(ranker: Ranker, page: Page, query: str, tokens: int | None) -> BestPassages:
    """The page's best passages: a few, or as many as fit in `tokens`."""
    passages = await ranker.best(page.document, query, limit=MOST_PASSAGES if tokens else USUAL_PASSAGES)
    return await asyncio.to_thread(_fitted, page, passages, tokens)


def _fitted(page: Page, passages: Sequence[Passage], tokens: int | None) -> BestPassages:
    findings, blocks = list[Finding](), list[Block]()
    for passage in with_code_joined(page.document.blocks, passages):
        finding = finding_of(page, passage)
        section = list(_section(len(findings) + 1, finding))
        if tokens and findings and export.tokens_of([*blocks, *section]) > tokens:
            break
        findings.append(finding)
        blocks += section
    note = "These are the passages that best match the query, best first. The rest of the page is left out."
    if not findings:
        note = "No passage has the query's words, so this is the start of the page."
        blocks, tokens = list(page.document.blocks), tokens or _OPENING_TOKENS
    elif tokens and export.tokens_of(blocks) > tokens:
        blocks = list(findings[0].blocks)  # the words matter more than their link
    fitting = export.cut(Document("", tuple(blocks)), tokens).document.blocks
    document = page.document
    return BestPassages(
        replace(document, blocks=fitting, outline=(), notes=(*document.notes, note)), findings
    )


def _section(number: int, finding: Finding) -> Iterator[Block]:
    label = f"{number}. {describe_place(finding) or 'Passage'}"
    link = (Span(0, len(label), "link", finding.link),) if finding.link else ()
    yield Block("heading", label, link, level=2)
    yield from finding.blocks
