"""HTML to blocks: all of a page, or only its main content."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from seekread.document.model import Block, Coverage, View
from seekread.extract.html.choose.clutter import with_single_markers, without_clutter
from seekread.extract.html.choose.content import main_content
from seekread.extract.html.choose.readable import readable_html
from seekread.extract.html.composing import (
    apply_meanings,
    open_inner_pages,
    place_streamed_parts,
    unshown_elements,
)
from seekread.extract.html.walk import hidden
from seekread.extract.html.walk.drafts import Draft, Survey, finish
from seekread.extract.html.walk.links import Links
from seekread.extract.html.walk.walker import walk
from seekread.patterns import on_first_use

_MOSTLY_MENUS = 20
_SENTENCE = 12
_LITTLE_PROSE = 100
_MOST_HIDDEN = 200
_OPEN_FRAME = on_first_use(r"(?i)<iframe\b[^<>]*+>(?=[^<>]*+</noscript)")
_DATA_SCRIPTS = ("application/ld+json", "math/tex")


def parse(markup: str | bytes) -> LexborHTMLParser:
    return parse_page(markup)[0]


def parse_page(markup: str | bytes, *, readings: bool = False) -> tuple[LexborHTMLParser, list[LexborNode]]:
    """The tree, as a browser with scripts turned off would have it, and its meta tags and scripts of data.

    Bytes are UTF-8. Ruby's `readings` divide the words that they stand over, which then cannot be found.
    """
    tree = parse_with_scripts(markup)
    found = unshown_elements(tree)
    # With scripts on, `</noscript>` ends a frame that was left open. Here the frame would swallow the page.
    if any("</noscript" in frame.text() for frame in found["iframe"]):
        tree = parse_with_scripts(_OPEN_FRAME.sub(r"\g<0></iframe>", tree.raw_html.decode(errors="replace")))
        found = unshown_elements(tree)
    if open_inner_pages(tree, found):
        found = unshown_elements(tree)
    apply_meanings(tree, found["style"])
    data, unread = found["meta"], found["style"] + ([] if readings else found["rt"])
    for script in found["script"]:
        (data if (script.attrs.get("type") or "").startswith(_DATA_SCRIPTS) else unread).append(script)
    for node in unread:
        node.decompose(recursive=False)
    place_streamed_parts(tree, found["template"])  # Last, since it copies what it moves.
    return tree, data


def parse_with_scripts(markup: str | bytes) -> LexborHTMLParser:
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)


def blocks_of(
    tree: LexborHTMLParser, url: str, view: View, *, title: str = ""
) -> tuple[tuple[Block, ...], Coverage]:
    """The blocks of one view, and how much of the page they are. The title helps to find the main content."""
    links = Links(tree, url)
    page = walk(tree, skip_menus=view == "main")
    if held_back := _held_back(page):
        page = walk(tree, skip_menus=view == "main", reveal=held_back)
    of_words, of_code_blocks = _measure(page.drafts)
    if page.skipped_words > _MOSTLY_MENUS * of_words:
        # With so little else, what looked like menus is what the page is for.
        page = walk(tree, reveal=held_back)
        of_words, of_code_blocks = _measure(page.drafts)
    if view == "main":
        kept = without_clutter(main_content(page, url, title))
    elif view == "readability":
        kept = walk(parse(readable_html(tree))).drafts
    else:
        kept = page.drafts
    words, code_blocks = _measure(kept)
    coverage = Coverage(
        words, max(words, of_words + page.skipped_words), code_blocks, max(code_blocks, of_code_blocks)
    )
    return finish(with_single_markers(kept), links), coverage


def _held_back(page: Survey) -> LexborNode | None:
    """The main text, where it is sent hidden for a script to show and little else can be seen."""
    if not page.hidden:
        return None
    visible = sum([draft.words for draft in page.drafts if draft.words > _SENTENCE])
    if visible > _LITTLE_PROSE:
        return None
    fullest = max(page.hidden[:_MOST_HIDDEN], key=hidden.words_held_back)
    if hidden.words_held_back(fullest) > max(2 * visible, 2 * _SENTENCE):
        return fullest
    # A list of goods or pages has no paragraphs to tell it from a menu, so it must be nearly all there is.
    if (shown := _measure(page.drafts)[0]) > _LITTLE_PROSE:
        return None
    fullest = max(page.hidden[:_MOST_HIDDEN], key=hidden.listed_words_held_back)
    return fullest if hidden.listed_words_held_back(fullest) > max(4 * shown, _LITTLE_PROSE) else None


def _measure(drafts: list[Draft]) -> tuple[int, int]:
    return sum([draft.words for draft in drafts]), [draft.place.kind for draft in drafts].count("code")
