"""A page's title: the heading that readers see, where what the page declares bears it out."""

import re
from collections.abc import Iterator
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from seekread.document.reference import letters_of
from seekread.extract.html.walk.frames import MEDIA
from seekread.extract.html.walk.hidden import UNSEEN_CLASSES, UNSEEN_TAGS
from seekread.extract.metadata.head import Head
from seekread.extract.metadata.names import SiteNames
from seekread.extract.metadata.nearby import main_around
from seekread.patterns import on_first_use
from seekread_providers.text import one_line

_SEPARATOR = re.compile(
    r"( [|\-–—·•»›>/~]+ | :: |\s?[|｜│]\s?|_(?=[^\0-\u33ff])|(?<=[^\0-\u33ff])(?:_|--?|——)(?![\d\s]))"
)
_KICKER = on_first_use(
    r"kicker|overline|topline|roofline|eyebrow|dachzeile|supertitle|surtitre|subtitle|tagline"
    r"|(?:^| )label(?: |$)",
    re.I,
)
_STEM = on_first_use(r"[^\W\0-\u303f]{2}|\b\w{4,5}")
_UNSPACED = on_first_use(r"[\u0e00-\u9fff]{6}")
_HOME = on_first_use(r"(?:https?://[^/]+/?|/)(?:index\.\w+)?")
_SECTION_NUMBER = on_first_use(r"\d\d?\. ")
_MAX_TITLE = 300
_MOST_HEADINGS = 8


class Title(NamedTuple):
    text: str
    heading: LexborNode | None = None
    """The element that shows it, or failing that the page's first heading."""


def title_of(url: str, tree: LexborHTMLParser, head: Head, site: SiteNames) -> Title:
    titles = chain(head.meta("citation_title", "og:title"), (head.title,), head.linked("headline"))
    declared = [title[: _MAX_TITLE * 2] for title in titles if title]
    named = [title for title in declared if not all(map(site.include, _SEPARATOR.split(title)[::2]))]
    bare = _without_site(named[0], site) if named else ""
    haystack = " ".join(map(letters_of, named))

    def is_declared(heading: Title) -> bool:
        return letters_of(heading.text) in haystack and _leads(heading.text, bare)

    main: list[Title] = []
    for heading in _headings(tree, "h1", site):
        if is_declared(heading):
            return _page_of_book(tree, heading, named, site) or _unsigned(heading, site)
        main.append(heading)
    if sum(bool(_SECTION_NUMBER.match(heading.text)) for heading in main) > 1:
        main = [heading for heading in main if not _SECTION_NUMBER.match(heading.text)]
    if len(main) > 2 and _HOME.fullmatch(url):
        main = []  # They are those of the pages that a front page leads to.
    if not any(head.meta("citation_title")):
        # Search engines are often given other words than readers are, but about the same thing.
        topic = _stems(f"{bare} {url.rstrip('/').rpartition('/')[2]}")
        for heading in main:
            # Where every panel has a main heading, one word in common is chance.
            is_on_topic = len(_stems(heading.text) & topic) > (len(main) > 2)
            if _is_phrase(heading.text) and is_on_topic and not _is_furniture(heading):
                if _is_section(heading) and (shown := _shown_as_text(tree, bare)).text:
                    return shown
                return _page_of_book(tree, heading, named, site) or _without_label(heading, bare)
    for heading in chain(_headings(tree, "h2", site), _headings(tree, "h3", site)):
        if is_declared(heading) and not _is_furniture(heading):
            return heading
    text, node = main[0] if main else Title("")
    if (shown := _shown_as_text(tree, bare)).text:
        return shown
    return Title((bare or text or next(iter(declared), ""))[:_MAX_TITLE], node)


def _page_of_book(tree: LexborHTMLParser, book: Title, declared: list[str], site: SiteNames) -> Title | None:
    """A manual's name ends the declared title and tops every page, over the page's own heading."""
    parts = _SEPARATOR.split(declared[0]) if declared else []
    if len(parts) < 3 or letters_of(parts[-1]) != letters_of(book.text):
        return None
    others = list(dropwhile(lambda heading: heading.text != book.text, _headings(tree, "h1", site)))[1:]
    if not main_around(book.heading):
        others += [each for each in _headings(tree, "h2", site) if main_around(each.heading)]
    return next((heading for heading in others if letters_of(heading.text) == letters_of(parts[0])), None)


def _unsigned(heading: Title, site: SiteNames) -> Title:
    """Some headings repeat the declared title, with the site's name."""
    parts = _SEPARATOR.split(heading.text)
    is_signed = len(parts) > 2 and site.include(parts[-1])
    return Title("".join(parts[:-2]), heading.heading) if is_signed else heading


def _is_section(heading: Title) -> bool:
    """It has a link to itself, as the headings within a text do."""
    return bool(heading.heading and heading.heading.css_first("a[href^='#']"))


def _shown_as_text(tree: LexborHTMLParser, declared: str) -> Title:
    """Older pages set their headline, the longest part of what they declare, in a cell or a bold line."""
    longest = max(_SEPARATOR.split(declared)[::2], key=len).strip()
    linked = Title("")
    for node in tree.body.traverse(include_text=True) if tree.body and _is_phrase(longest) else ():
        if (text := node.text_content) and longest in text and (line := one_line(text)) in declared:
            if node.parent and node.parent.tag != "a":
                return Title(line[:_MAX_TITLE], node)
            linked = Title(line[:_MAX_TITLE], node)
    return linked


def _headings(tree: LexborHTMLParser, level: str, site: SiteNames) -> Iterator[Title]:
    for node in islice(_elements(tree, level), _MOST_HEADINGS):
        text = _text_of(node)
        if letters_of(text) and not site.include(text):
            yield Title(text, node)


def _elements(tree: LexborHTMLParser, tag: str) -> Iterator[LexborNode]:
    """The first is usually the one, and is found without going through the whole page."""
    if first := tree.css_first(tag):
        yield first
        yield from tree.tags(tag)[1:]


def _text_of(heading: LexborNode) -> str:
    """Without the label that newspapers set over a headline, or what is there only for screen readers."""
    while (only := heading.first_child) and not only.next and only.first_child:
        heading = only
    parts = [""]
    for child in heading.iter(include_text=True):
        if (text := child.text_content) is None:
            if child.tag in UNSEEN_TAGS or child.tag in ("svg", *MEDIA):
                continue
            if "hidden" in child.attrs or (child.tag == "button" and "".join(parts).strip()):
                continue
            classes = child.attrs.get("class") or ""
            if not UNSEEN_CLASSES.isdisjoint(classes.split()):
                continue
            text = " " if child.tag == "br" or _KICKER.search(classes) else _base_text(child)
            if child.tag in ("div", "p", "small") or (text[:1].isupper() and text.count(" ") > 1):
                text = f" {text}"
        parts.append(text)
    return one_line("".join(parts)[: _MAX_TITLE * 4]).rstrip("¶# \u200b")[:_MAX_TITLE]


def _base_text(node: LexborNode) -> str:
    """With its lines apart, and without the readings that ruby sets over it."""
    if not node.css_first("rt, br"):
        return node.text()
    return "".join(
        " " if each.tag == "br" else each.text_content or ""
        for each in node.traverse(include_text=True)
        if each.parent and each.parent.tag not in ("rt", "rp")
    )


def _without_label(heading: Title, declared: str) -> Title:
    """The declared title, where that is one element of the heading."""
    parts = heading.heading.traverse(include_text=True) if heading.heading else ()
    is_part = _is_phrase(declared) and letters_of(declared) in (
        letters_of(part.text_content or "") for part in parts
    )
    return Title(declared, heading.heading) if is_part else heading


def _is_furniture(heading: Title) -> bool:
    """A heading in a menu or beside the text, or the site's motto over a link to its front page."""
    node = heading.heading
    if node and (link := node.css_first("a[href]")) and _HOME.fullmatch(link.attrs.get("href") or ""):
        return True
    while node and node.tag not in ("nav", "aside", "footer", "dialog"):
        node = node.parent
    return node is not None


def _is_phrase(text: str) -> bool:
    return text.count(" ") >= 2 or bool(_UNSPACED.search(text))


def _stems(text: str) -> set[str]:
    return set(_STEM.findall(text.replace("_", " ").casefold()))


def _leads(heading: str, title: str) -> bool:
    """Whether the heading is the bulk of the title, or its first or longest part, and not just a section."""
    letters = letters_of(heading)
    if len(letters) * 2 > len(letters_of(title)):
        return True
    parts = [letters_of(part) for part in _SEPARATOR.split(title)[::2]]
    first = parts[0], letters_of(title.partition(" [")[0])  # Wikis add their name in brackets.
    return letters in first or (letters == max(parts, key=len) and _is_phrase(heading))


def _without_site(title: str, site: SiteNames) -> str:
    parts = _SEPARATOR.split(title.strip(" -–—|"))
    whole = len(parts)
    # What follows the site's name is its motto.
    if named := next((at for at in range(2, whole, 2) if site.include(parts[at])), 0):
        del parts[named - 1 :]
    while len(parts) > 2 and site.resemble(parts[-1]):
        del parts[-2:]
    if len(parts) == whole > 2:
        if site.include(parts[0]):
            del parts[:2]
        elif parts[-2].strip() in "|｜│" and len(parts[-1]) < len(title) / 2:
            del parts[-2:]
    if len(parts) > 4 and 2 * len(parts[0]) > len(title):
        return parts[0].strip()  # What follows it is the trail of sections that leads there.
    return "".join(parts).strip()
