"""Many quotes as one file: a brief, a manuscript for pandoc, a bibliography, or data."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import Struct, json

from seekread.addresses import without_credentials
from seekread.document import bibtex, csl
from seekread.document.escaping import escape_strictly as escape
from seekread.document.works import Work
from seekread.library import citing
from seekread.library.outline import Heading, Part
from seekread.library.quotes import Quote

_MOST_NAMED = 12
# pandoc curls quotation marks and joins dots, which would break an address.
_MADE_TYPOGRAPHIC = re.compile(r"""['"]|\.(?=\.)""")


class Brief(Struct, frozen=True):
    """What is exported. Its quotes have their works, with keys."""

    parts: Sequence[Part]
    project: str = ""
    """With one, the parts are its outline. Without, they are quotes, and go under their queries."""

    @property
    def quotes(self) -> list[Quote]:
        return [part for part in self.parts if isinstance(part, Quote)]

    @property
    def works(self) -> list[Work]:
        """Each source once, in the order that they are first quoted."""
        found = [citing.work_of(part) for part in self.in_order() if isinstance(part, Quote)]
        return list({_identity(work): work for work in found}.values())

    def in_order(self) -> Iterator[Part]:
        if self.project:
            yield from self.parts
            return
        by_query: dict[str, list[Quote]] = {}
        for quote in self.quotes:
            by_query.setdefault(quote.query, []).append(quote)
        for query, quotes in by_query.items():
            yield Heading(f"Quotes: {escape(query)}" if query else "Quotes")
            yield from quotes


class ExportFormat(NamedTuple):
    suffix: str
    description: str
    write: Callable[[Brief], str]
    is_cited_from: bool = False
    """Its entries go into a bibliography, where a missing author or year shows."""

    def gaps_in(self, brief: Brief) -> str:
        """Names the entries that lack an author or a year, where that would show; otherwise nothing."""
        return gaps(brief) if self.is_cited_from else ""


def to_markdown(brief: Brief) -> str:
    works = brief.works
    numbers = {_identity(work): number for number, work in enumerate(works, 1)}

    def paragraphs(quote: Quote) -> list[str]:
        citation = citing.citation(quote, brief=bool(brief.project))
        number = numbers[_identity(citing.work_of(quote))]
        notes = citing.notes(quote, labelled=not brief.project)
        return [citing.quoted(quote), f"— {citation} [{number}]", *notes]

    sources = "\n".join(f"{number}. {citing.entry(work)}" for number, work in enumerate(works, 1))
    level = "##" if brief.project else "#"
    title = [f"# {escape(brief.project)}"] if brief.project else []
    return _joined(
        [*title, *_body(brief, level, paragraphs), *([f"{level} Sources", sources] if works else [])]
    )


def to_pandoc(brief: Brief) -> str:
    def paragraphs(quote: Quote) -> list[str]:
        poster = f"{escape(quote.author)}, in " if quote.in_post and quote.author else ""
        pages = escape(quote.pages) or str(quote.page or "")
        page = pages and f", {'pp.' if '–' in pages else 'p.'} {pages}"
        ending = f"[{poster}@{citing.work_of(quote).key}{page}]{citing.in_brackets(citing.cautions(quote))}"
        return [citing.quoted(quote, ending), *citing.notes(quote, labelled=False)]

    lines = ["---", f"title: {_yaml(brief.project or 'Quotes')}", "references:" + " []" * (not brief.quotes)]
    for work in brief.works:
        fields = [f"{name}: {_yaml(value)}" for name, value in csl.fields_of(work).items()]
        lines.append("- " + "\n  ".join(fields))
    return _joined(["\n".join([*lines, "---"]), *_body(brief, "#", paragraphs), "# References"])


def to_bibtex(brief: Brief) -> str:
    return "\n".join(map(bibtex.to_entry, brief.works))


def to_csl_json(brief: Brief) -> str:
    return _json(list(map(csl.to_item, brief.works)))


def to_json(brief: Brief) -> str:
    return _json([_record(quote, brief.project) for quote in brief.quotes])


FORMATS = {
    "markdown": ExportFormat(
        ".md", "Markdown, with a citation for each quote and a list of sources", to_markdown
    ),
    "bibtex": ExportFormat(".bib", "BibTeX: each source once", to_bibtex, True),
    "pandoc": ExportFormat(
        ".pandoc.md", "Markdown for pandoc --citeproc, with its references", to_pandoc, True
    ),
    "csl-json": ExportFormat(".csl.json", "CSL-JSON, for Zotero: each source once", to_csl_json, True),
    "json": ExportFormat(".json", "JSON, with every field of each quote", to_json),
}


def format_of(name: str) -> ExportFormat:
    """The one that a file's name asks for."""
    named = (each for each in FORMATS.values() if name.strip(" \"'").lower().endswith(each.suffix))
    return max(named, key=lambda each: len(each.suffix), default=FORMATS["markdown"])


def gaps(brief: Brief) -> str:
    lacking = [work for work in brief.works if work.missing]
    keys_of: dict[str, list[str]] = {}
    for work in lacking[:_MOST_NAMED]:
        keys_of.setdefault(" or ".join(work.missing), []).append(work.key)
    said = [f"{', '.join(keys)} {'have' if keys[1:] else 'has'} no {what}" for what, keys in keys_of.items()]
    rest = [f"and {len(lacking) - _MOST_NAMED:,} more"] if len(lacking) > _MOST_NAMED else []
    return f"{'; '.join(said + rest)}." if lacking else ""


def _identity(work: Work) -> str:
    return work.key or work.url


def _body(brief: Brief, level: str, paragraphs: Callable[[Quote], list[str]]) -> Iterator[str]:
    for part in brief.in_order():
        yield from paragraphs(part) if isinstance(part, Quote) else [f"{level} {part.text}"]


def _joined(paragraphs: Iterable[str]) -> str:
    return text + "\n" if (text := "\n\n".join(paragraphs)) else ""


def _yaml(value: Any) -> str:
    """JSON is YAML too. pandoc reads every string in it as Markdown."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {_yaml(each)}" for name, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_yaml, value))}]"
    if isinstance(value, str):
        value = _MADE_TYPOGRAPHIC.sub(r"\\\g<0>", escape(value)) if " " not in value else escape(value)
    return json.encode(value).decode()


def _json(data: object) -> str:
    return json.format(json.encode(data)).decode() + "\n"


def _record(quote: Quote, project: str) -> dict[str, object]:
    work = citing.work_of(quote)
    verdict = quote.standing and (quote.standing.move or quote.standing.latest)
    return {
        "text": quote.text,
        "note": "\n\n".join(filter(None, (quote.note, quote.agent_note))),
        "title": work.reference.title,
        "author": quote.author if quote.in_post else ", ".join(map(str, work.reference.authors)) or None,
        "url": without_credentials(quote.url),
        "link": without_credentials(quote.link),
        "heading": quote.heading or None,
        "page": quote.page or None,
        "printed_pages": quote.pages or str(quote.page or "") or None,
        "published": quote.published,
        "retrieved": quote.retrieved,
        "kept": quote.kept,
        "query": quote.query or None,
        "project": project or next(iter(quote.projects), None),
        "projects": quote.projects,
        "agent": quote.by_agent,
        "recognised": quote.recognised,
        "reference": csl.to_item(work),
        "status": verdict.status if verdict else "unchecked",
        "checked": verdict and verdict.checked,
        "now": (verdict and verdict.now) or None,
    }
