"""The lines in which a page shows its author, told from those of comments, teasers and photographs."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, pairwise, takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from seekread.extract.metadata.nearby import Surroundings, ancestors, language_of, main_part
from seekread.patterns import on_first_use

BY = re.compile(
    r"^\W*(?:(?:(?:written|posted|published|submitted|reported|story|words|text|geschrieben|erstellt|verfasst"
    r"|veröffentlicht|(?:ein )?(?:gast)?beitrag|écrit|publié|escrito|publicado|scritto|geschreven) )?"
    r"(?:by|von|par|por|door|di|av|af|του|της)(?:\s*:\s*|\s+|$)"
    r"|(?:authors?|autor(?:in|en|a|e|ka)?|auteure?|te[xk]st|texte?o?|автор|текст|yazar|作者|记者|記者|著者|글)"
    r"(?:\s*[:：]\s*|$))",
    re.I,
)
"""What comes before the names."""

_MARKED = "[class*=uthor], [class*=yline], [rel=author], [itemprop~=author]"
_MARKED_ABROAD = f"{_MARKED}, [class*=autor], [class*=auteur]"
_ELSEWHERE = on_first_use(
    r"comment(?!s?-(?:open|closed|enabled)|ary)|kommentar|related|recommend|popular|reply|respond|testimonial"
    r"|authori[sz]|authorit|caption|photo|credit|quote|review|sidebar-|menu"
)
_NOT_THE_NAME = on_first_use(r"title|role|job|position|credential|expertise|location|date|social|description")
_CERTAIN = "[rel=author], .fn, a[href*='/author/'], [itemprop=name]"
_MOST_MARKED = 24
_LONGEST_BYLINE = 120
_DEEPEST_CARD = 8
_OTHER_CARDS = 2
_CARD_TEXT = 40
"""Characters, besides the name."""

Byline = tuple[str, bool]
"""Its text, and whether that is certain to be an author's name."""


def marked_bylines(tree: LexborHTMLParser, heading: LexborNode | None) -> Iterator[Byline]:
    """From elements that are named for an author."""
    around = {node.mem_id for node in ancestors(heading)}
    is_english = language_of(tree).startswith("en")
    for node in main_part(tree, heading).css(_MARKED if is_english else _MARKED_ABROAD)[:_MOST_MARKED]:
        if node.mem_id in around or node.tag in ("body", "html", "article") or _is_elsewhere(node, around):
            continue
        if any(map(_is_one_of_many, takewhile(lambda outer: outer.mem_id not in around, _cards(node)))):
            return
        lines = [" ".join(line.split()) for line in node.text(separator="\0")[:2000].split("\0")]
        lines = [line for line in lines if line]
        if named := node.css_first(_CERTAIN):
            name = " ".join(named.text(separator=" ").split())
            if len(node.css(_CERTAIN)) == 1 or " " not in name:
                yield name, True
        yield from _after_by(lines[:8])
        if (
            lines
            and len(lines[0]) < _LONGEST_BYLINE
            and not _NOT_THE_NAME.search(node.attrs.get("class") or "")
        ):
            yield _with_partners(lines), False


def worded_bylines(around: Surroundings) -> Iterator[Byline]:
    """From the lines around the title that start with a word such as “by”."""
    yield from _after_by(around.below)
    yield from _after_by(around.above)


def _after_by(lines: list[str]) -> Iterator[Byline]:
    for index, (before, line) in enumerate(pairwise(["", *lines])):
        in_sentence = len(before) > _LONGEST_BYLINE and before[-1].isalpha()
        if len(line) < _LONGEST_BYLINE and not in_sentence and (by := BY.match(line)):
            if by.end() < len(line):
                yield line, False
            elif following := lines[index + 1 :]:
                yield _with_partners(following), True


def _with_partners(lines: list[str]) -> str:
    """The first line, and those that are joined to it, as names are when each is a link."""
    text = lines[0]
    for joint, name in zip(lines[1::2], lines[2::2], strict=False):
        if joint.strip(", ").lower() not in ("", "&", "and", "und", "et", "y", "и"):
            break
        text += f"; {name}"
    return text


def _is_elsewhere(node: LexborNode, around: set[int]) -> bool:
    """Whether something between it and the title's own container makes it another's."""
    for depth, outer in enumerate(ancestors(node)):
        if outer.mem_id in around or outer.tag in ("body", "main"):
            break
        names = f"{outer.attrs.get('class')} {outer.id}"
        if outer.tag in ("nav", "blockquote", "figcaption") or _names_elsewhere(names[:100]):
            return True
        if 0 < depth < 4 and around and _is_teaser(outer):
            return True
    return False


@lru_cache(256)
def _names_elsewhere(names: str) -> bool:
    return bool(_ELSEWHERE.search(names.lower()))


def _cards(node: LexborNode) -> Iterator[LexborNode]:
    return islice(ancestors(node), 1, _DEEPEST_CARD)


def _is_one_of_many(card: LexborNode) -> bool:
    """Whether the next are like it and name others, as in a list of reviews, books or stories."""
    after, names = card.next, set()
    for _ in range(_OTHER_CARDS):
        while after and not after.is_element_node:
            after = after.next
        if not after or after.tag != card.tag or not (named := after.css_first(_MARKED)):
            return False
        # Several authors of one page each have a short line, or a box that is named for an author.
        if (
            named.mem_id == after.mem_id
            or len(after.text(strip=True)) < len(named.text(strip=True)) + _CARD_TEXT
        ):
            return False
        names.add(named.text(strip=True))
        after = after.next
    return len(names) > 1


def _is_teaser(node: LexborNode) -> bool:
    link = node.css_first("h2 > a[href], h3 > a[href], h4 > a[href], a > h2, a > h3")
    return link is not None and len(link.text().split()) > 4
