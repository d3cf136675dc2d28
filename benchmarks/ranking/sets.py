"""The labelled questions, with their pages as the reader sees them."""

import argparse
import gzip
import os
import re
import tomllib
from bisect import bisect_right
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec

from benchmarks.content import corpus as web_pages
from seekread.document.model import BULLET, ITEM, QUOTE, Block, Document, Source
from seekread.extract.dispatch import extract

HERE = Path(__file__).parent
BLIND = ("nq", "qasper", "aws")
NEVER_FITTED = ("unseen", "articles")
ON_MANUALS = ("everyday", "unseen")


class Question(NamedTuple):
    query: str
    document: Document
    answers: frozenset[int]
    """The blocks that answer it."""


class _Label(msgspec.Struct):
    query: str
    gold: list[int] = []


class _Page(msgspec.Struct):
    id: str
    title: str
    blocks: list[tuple[str, str]]
    questions: list[_Label]


def public(corpus: Path, name: str) -> tuple[list[Document], list[Question]]:
    """A set's pages and its questions, in an order that makes the first few a fair sample."""
    lines = gzip.decompress((corpus / "passages" / f"{name}.jsonl.gz").read_bytes())
    documents, questions = [], []
    for page in msgspec.json.Decoder(_Page).decode_lines(lines):
        blocks = (Block("heading", page.title, level=1), *(_block(*block) for block in page.blocks))
        documents.append(document := Document(f"https://example.org/{page.id}", blocks, page.title))
        questions += (
            Question(label.query, document, frozenset(block + 1 for block in label.gold))
            for label in page.questions
            if label.gold or name.startswith("library")
        )
    return documents, sorted(questions, key=lambda question: sha256(question.query.encode()).digest())


def _block(kind: str, text: str) -> Block:
    if kind == "li":
        return Block("paragraph", text, within=ITEM, marker=BULLET)
    if kind.startswith("h"):
        return Block("heading", text, level=int(kind[1]))
    return Block({"p": "paragraph", "row": "row", "pre": "code"}[kind], text)


def everyday(manuals: Path, file: str) -> list[Question]:
    questions = []
    for name, labels in tomllib.loads((HERE / f"{file}.toml").read_text("utf-8")).items():
        document = extract(Source(f"https://example.org/{name}", (manuals / name).read_bytes(), "text/html"))
        questions += (Question(query, document, _holding(document, words)) for query, words in labels.items())
    return questions


def _web_pages(corpus: Path, file: str) -> list[tuple[Document, dict[str, list[str]]]]:
    samples = {sample.id: sample for sample in web_pages.load(corpus / "wcxb")}
    tables = tomllib.loads((HERE / f"{file}.toml").read_text("utf-8"))
    return [(extract(samples[name].source), labels) for name, labels in tables.items()]


def articles(corpus: Path) -> list[Question]:
    return [
        Question(query, document, _holding(document, phrases))
        for document, labels in _web_pages(corpus, "articles")
        for query, phrases in labels.items()
    ]


def threads(corpus: Path) -> list[Question]:
    questions = []
    for document, labels in _web_pages(corpus, "threads"):
        bylines = [at for at, block in enumerate(document.blocks) if block.kind in ("byline", "rule")]
        own = [at for at, block in enumerate(document.blocks) if QUOTE not in block.within]
        for query, phrases in labels.items():
            posts = {bisect_right(bylines, at) for at in _holding(document, phrases).intersection(own)}
            answers = frozenset(at for at in own if bisect_right(bylines, at) in posts)
            questions.append(Question(query, document, answers))
    return questions


def _holding(document: Document, phrases: list[str]) -> frozenset[int]:
    texts = [" ".join(block.text.split()) for block in document.blocks]
    found = frozenset(at for at, text in enumerate(texts) if any(phrase in text for phrase in phrases))
    if not found:
        raise LookupError(f"{document.url} no longer says “{phrases[0]}”.")
    return found


class Crowd(NamedTuple):
    """A question whose page is among others like it."""

    question: Question
    documents: list[Document]


def among_similar(questions: list[Question], others: list[Document], count: int) -> list[Crowd]:
    """Pages are alike by the words that they share. The right one takes each place in turn."""

    def vocabulary(document: Document) -> set[str]:
        return set(re.findall(r"\w+", " ".join(block.text for block in document.blocks).lower()))

    pool = {document.url: (document, vocabulary(document)) for document in others}.values()
    crowds = []
    for number, question in enumerate(questions):
        own = vocabulary(question.document)
        alike = sorted(pool, key=lambda each: -len(own & each[1]) / len(own | each[1]))
        documents = [document for document, _ in alike if document.title != question.document.title][
            : count - 1
        ]
        documents.insert(number % count, question.document)
        crowds.append(Crowd(question, documents))
    return crowds


class Labelled(NamedTuple):
    within: dict[str, list[Question]]
    across: dict[str, list[Crowd]]


def labelled(corpus: Path, manuals: Path, most: int | None) -> Labelled:
    """Every set of passages, with at most so many questions of each public one."""
    names = (*BLIND, "covid", "wice", *(f"xquad-{language}" for language in ("de", "ru", "zh")))
    loaded = {name: public(corpus, f"within-{name}") for name in names}
    within = {name: questions[:most] for name, (_, questions) in loaded.items()}
    within |= {name: everyday(manuals, name) for name in (*ON_MANUALS, "further")}
    within |= {"articles": articles(corpus), "threads": threads(corpus)}
    across = {
        "aws": among_similar(within["aws"], public(corpus, "library-aws")[0], 10),
        "covid": among_similar(within["covid"][:50], loaded["covid"][0], 10),
    }
    for name in ON_MANUALS:
        across[name] = among_similar(within[name], [each.document for each in within[name]], 6)
    return Labelled(within, across)


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    data = os.environ.get("SEEKREAD_REFERENCE_DATA")
    parser.add_argument(
        "--corpus",
        type=Path,
        default=data and Path(data, "corpus"),
        required=not data,
        help="holds passages/ and wcxb/ (default: corpus/ in SEEKREAD_REFERENCE_DATA)",
    )
    parser.add_argument(
        "--manuals", type=Path, default=Path("/usr/share/doc"), help="holds the pages of everyday.toml"
    )
    parser.add_argument("--most", type=int, default=100, metavar="N", help="of each public set (100)")
    return parser
