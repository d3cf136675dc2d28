"""A page's title: the heading that readers see, where what the page declares bears it out."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from seekread.document.reference import letters_of
from seekread.extract.html.walk.frames import MEDIA
from seekread.extract.html.walk.hidden import UNSEEN_CLASSES, UNSEEN_TAGS
from seekread.extract.metadata.head import Head
from seekread.extract.metadata.names import SiteNames
from seekread.patterns import on_first_use
from seekread_providers.text import one_line

_SEPARATOR = re.compile(
    r"( [|\-–—·•»›>/~]+ | :: |\s?[|｜│]\s?|_(?=[^\0-\u33ff])|(?<=[^\0-\u33ff])(?:_|--?|——)(?![\d\s]))"
)
_KICKER = on_first_use(
    r"kicker|overline|topline|roofline|eyebrow|dachzeile|supertitle|surtitre|subtitle", re.I
)
_STEM = on_first_use(r"[^\W\0-\u303f]{2}|\b\w{4,5}")
_UNSPACED = on_first_use(r"[\u0e00-\u9fff]{6}")
_HOME = on_first_use(r"(?:https?://[^/]+/?|/)(?:index\.\w+)?")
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
            return heading
        main.append(heading)
    if not any(head.meta("citation_title")):
        # Search engines are often given other words than readers are, but about the same thing.
        topic = _stems(f"{bare} {url.rstrip('/').rpartition('/')[2]}")
        for heading in main:
            # Where every panel has a main heading, one word in common is chance.
            is_on_topic = len(_stems(heading.text) & topic) > (len(main) > 2)
            if _is_phrase(heading.text) and is_on_topic and not _is_furniture(heading):
                return _without_label(heading, bare)
    for heading in chain(_headings(tree, "h2", site), _headings(tree, "h3", site)):
        if is_declared(heading) and not _is_furniture(heading):
            return heading
    text, node = main[0] if main else Title("")
    if (shown := _shown_as_text(tree, bare)).text:
        return shown
    return Title((bare or text or next(iter(declared), ""))[:_MAX_TITLE], node)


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
    for node in tree.tags(level)[:_MOST_HEADINGS]:
        text = _text_of(node)
        if letters_of(text) and not site.include(text):
            yield Title(text, node)


def _text_of(heading: LexborNode) -> str:
    """Without the label that newspapers set over a headline, or what is there only for screen readers."""
    while (only := heading.first_child) and not only.next and only.first_child:
        heading = only
    parts = [""]
    for child in heading.iter(include_text=True):
        if (text := child.text_content) is None:
            if child.tag in UNSEEN_TAGS or child.tag in ("svg", *MEDIA):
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
    """Without the readings that ruby sets over it."""
    if not node.css_first("rt"):
        return node.text()
    texts = (each for each in node.traverse(include_text=True) if each.text_content)
    return "".join(each.text() for each in texts if each.parent and each.parent.tag not in ("rt", "rp"))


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
    return letters == parts[0] or (letters == max(parts, key=len) and _is_phrase(heading))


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
