"""One quote, and one source, in words: as Markdown in which all that came from a page stays text."""

from seekread.addresses import is_web, origin, site_of, without_credentials
from seekread.document import works
from seekread.document.escaping import escape_address
from seekread.document.escaping import escape_strictly as escape
from seekread.document.export import markdown_of
from seekread.document.model import Document, Media
from seekread.document.works import Evidence, Work
from seekread.library.quotes import Quote
from seekread.wording import day_of

_LONGEST_HEADING = 100
"""A longer one is the summary under a headline, which says nothing of where the words are."""


def document_of(quote: Quote) -> Document:
    """As much of its page as a quote remembers."""
    author, published = ("", None) if quote.in_post else (quote.author, quote.published)
    media: Media = "pdf" if quote.page else "html"
    return Document(quote.url, (), quote.title, author, published=published, media=media)


def work_of(quote: Quote) -> Work:
    if quote.work:
        return quote.work
    reference = Evidence().with_document(document_of(quote)).reference
    return Work(reference, without_credentials(quote.url), day_of(quote.retrieved))


def author_of(quote: Quote) -> str:
    return quote.author if quote.in_post else works.authors_in_brief(work_of(quote).reference)


def date_of(quote: Quote) -> str:
    return (
        str(quote.published or "") if quote.in_post else works.show_field(work_of(quote).reference, "issued")
    )


def cautions(quote: Quote) -> list[str]:
    """What a reader should know before trusting the quote. Every list and export says it."""
    said = {
        "retracted": work_of(quote).reference.retracted,
        "text recognised by OCR": quote.recognised,
        "kept by an agent": quote.by_agent,
        str(quote.standing): bool(quote.standing and quote.standing.move),
    }
    return [words for words, applies in said.items() if applies]


def cited(quote: Quote) -> str:
    """The quote with its whole citation and its note, to stand on its own."""
    return "\n\n".join([quoted(quote), f"— {citation(quote)}", *notes(quote, labelled=True)]) + "\n"


def quoted(quote: Quote, ending: str = "") -> str:
    """The words as a block quotation. The ending goes on the last line of prose, or else below."""
    last = quote.blocks[-1] if quote.blocks else None
    gap = " " if last and last.kind == "paragraph" else "\n\n"
    text = markdown_of(quote.blocks, strictly=True).strip("\n") + (gap + ending if ending else "")
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))


def notes(quote: Quote, *, labelled: bool) -> list[str]:
    """The user's note is their own Markdown. An agent's is foreign text."""
    label = "Note: " if labelled and "\n" not in quote.note else ""
    both = (
        quote.note and label + quote.note,
        quote.agent_note and f"Agent's note: {escape(quote.agent_note)}",
    )
    return list(filter(None, both))


def citation(quote: Quote, *, brief: bool = False) -> str:
    """With `brief`, only what a list of sources would not say."""
    reference = work_of(quote).reference
    title = reference.title or quote.url or "Standard input"
    names_a_section = quote.heading not in ("", quote.title, title) and len(quote.heading) <= _LONGEST_HEADING
    facts = [
        escape(author_of(quote)),
        _linked(title, quote.link),
        "" if brief or reference.type == "webpage" else escape(reference.venue),
        f"“{escape(quote.heading)}”" if names_a_section else "",
        escape(quote.place),
    ]
    if not brief:
        facts += [
            date_of(quote) and f"published {date_of(quote)}",
            reference.doi and f"doi:{escape(reference.doi)}",
            f"retrieved {day_of(quote.retrieved)}",
        ]
    return ", ".join(filter(None, facts)) + in_brackets(cautions(quote))


def entry(work: Work) -> str:
    """A line for a list of sources."""
    reference = work.reference
    issue = f"({reference.issue})" if reference.issue else ""
    place = filter(None, (reference.venue or site_of(work.url), reference.volume + issue, reference.pages))
    parts = (
        escape(", ".join(map(str, reference.authors))),
        _linked(
            reference.title or origin(work.url) or "Standard input", work.url if is_web(work.url) else ""
        ),
        escape(", ".join(place)),
        works.show_field(reference, "issued"),
        reference.doi and f"doi:{escape(reference.doi)}",
        f"Read on {work.accessed}",
        "**Retracted**" if reference.retracted else "",
    )
    return " ".join(part if part.endswith(".") else f"{part}." for part in parts if part)


def in_brackets(remarks: list[str]) -> str:
    return f" ({'; '.join(remarks)})" if remarks else ""


def _linked(title: str, url: str) -> str:
    return f"[{escape(title)}]({escape_address(without_credentials(url))})" if url else escape(title)
