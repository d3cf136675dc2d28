"""Blocks as a tree of HTML elements, and that tree as Markdown which parses back to the same blocks."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from unicodedata import category

from msgspec.structs import replace

from seekread.document.escaping import escape_address, escape_heading, escape_inline, escape_lines
from seekread.document.model import BULLET, CELL_SEPARATOR, DEFINITION, ITEM, Block, Span, SpanKind
from seekread.document.parts import marked_text, struck, trimmed
from seekread_providers.importing import deferred

# CSS selectors and guessing encodings are three quarters of Beautiful Soup's import, and neither is used.
with deferred("soupsieve", "chardet"):
    from bs4.element import NavigableString, Tag
    from markdownify import MarkdownConverter

_RUN_BY_OBSIDIAN = ("dataview", "dataviewjs", "mermaid", "query", "tasks")
# Parsers stop at some depth, and markdownify recurses.
_MAX_DEPTH = 9
_NUMBER = re.compile(r"[0-9]{1,9}\.")
_TAGS = {"link": "a", "strong": "b", "emphasis": "i", "strike": "s", "code": "code", "math": "code"}
_TAGS |= {"removed": "u"}
# Markdown has no such blocks, so a style sets them apart from paragraphs.
_STYLES: dict[str, SpanKind] = {"term": "strong", "byline": "strong", "caption": "emphasis"}


def convert(blocks: Iterable[Block], *, strictly: bool = False) -> str:
    return _Converter(strictly).convert_soup(_tree(blocks)).strip("\n")


class _Element(Tag):
    """Writing HTML for Beautiful Soup to parse, and its own ways to link a tree, take twice as long."""

    def add(self, child: Tag | NavigableString) -> None:
        if self.contents:
            child.previous_sibling, self.contents[-1].next_sibling = self.contents[-1], child
        self.contents.append(child)

    def add_text(self, text: str) -> None:
        if text:
            self.add(NavigableString(text))

    def open(self, name: str, **attributes: str) -> "_Element":
        self.add(child := _Element(name=name))
        child.attrs = attributes  # type: ignore[assignment]
        return child

    def find_parent(self, *arguments: object, **options: object) -> None:
        """markdownify asks every element whether it is in a `pre`, and ours hold only text."""


def _tree(blocks: Iterable[Block]) -> _Element:
    path = [_Element(name="main")]
    opened: list[str] = []
    for group in _with_tables_grouped(blocks):
        block = group[0]
        wanted = ["li" if mark == ITEM else "blockquote" for mark in block.within if mark != DEFINITION]
        del wanted[_MAX_DEPTH:]
        innermost = max((depth for depth, tag in enumerate(wanted) if tag == "li"), default=_MAX_DEPTH)
        while opened != wanted[: len(opened)] or (block.marker and len(opened) > innermost):
            del opened[-1], path[-1]
        for depth in range(len(opened), len(wanted)):
            numbered = depth == innermost and _NUMBER.fullmatch(block.marker)
            path.append(path[-1].open(wanted[depth], marker=block.marker if numbered else BULLET))
        opened = wanted
        if block.marker not in ("", BULLET) and not _NUMBER.fullmatch(block.marker):
            block = _with_marker_in_text(block)
        if block.kind == "row":
            _add_table(path[-1], group)
        else:
            _add_block(path[-1], block)
    return path[0]


def _with_marker_in_text(block: Block) -> Block:
    """Markdown's lists count only in digits."""
    if block.kind == "code":
        return block
    shift = len(block.marker) + 1
    spans = tuple(replace(span, start=span.start + shift, end=span.end + shift) for span in block.spans)
    return replace(block, text=f"{block.marker} {block.text}", spans=spans)


def _with_tables_grouped(blocks: Iterable[Block]) -> list[list[Block]]:
    groups: list[list[Block]] = []
    for block in blocks:
        if block.kind == "row" and not block.first_row and groups and groups[-1][0].kind == "row":
            groups[-1].append(block)
        elif block.kind in ("row", "rule") or block.text.strip():
            groups.append([block])
    return groups


def _add_block(parent: _Element, block: Block) -> None:
    match block.kind:
        case "rule":
            parent.open("hr")
        case "code":
            parent.open("pre", lang=re.sub(r"[^\w+#.-]", "", block.language)).add_text(marked_text(block))
        case "heading":
            _fill(parent.open(f"h{min(max(block.level, 1), 6)}"), block.text, block.spans)
        case kind:
            style = (Span(0, len(block.text), _STYLES[kind]),) if kind in _STYLES else ()
            _fill(parent.open("p"), block.text, (*style, *block.spans))


def _add_table(parent: _Element, rows: Sequence[Block]) -> None:
    # Markdown needs a header, and drops the cells that lie beyond it.
    separators = max(row.text.count(CELL_SEPARATOR) for row in rows)
    header, *body = rows if rows[0].header else (Block("row", ""), *rows)
    padding = CELL_SEPARATOR * (separators - header.text.count(CELL_SEPARATOR))
    table = parent.open("table", cols=str(separators + 1))
    for row in (replace(header, text=header.text + padding), *body):
        _fill(table.open("row"), row.text, row.spans)


def _fill(element: _Element, text: str, spans: Sequence[Span]) -> None:
    path, position = [element], 0
    for place, tag, target in _tags(text, spans) if spans else ():
        path[-1].add_text(text[position:place])
        position = place
        if tag:
            path.append(path[-1].open(tag, href=target))
        else:
            path.pop()
    element.add_text(text[position:])


def _tags(text: str, spans: Sequence[Span]) -> Iterator[tuple[int, str, str]]:
    """Where each span that Markdown can express opens, with its tag and target, and closes, with neither.

    The others lose only their style.
    """
    styles = [span for span in _around_strikes(text, spans) if span.start < span.end]
    styles.sort(key=lambda span: (span.start, -span.end, _TAGS.get(span.kind) == "code"))
    edges = [edge for span in styles for edge in (span.start, span.end)]
    shared = {edge for edge, same in groupby(sorted(edges)) if len(list(same)) > 1}
    opened: list[tuple[int, str]] = []
    last_end: dict[str, int] = {}
    for span in styles:
        while opened and opened[-1][0] <= span.start:
            yield opened.pop()[0], "", ""
        tag = _TAGS.get(span.kind)
        if tag is None or (opened and (span.end > opened[-1][0] or opened[-1][1] == "code")):
            continue
        # `[label]: target` defines a link, even with the bracket in code.
        if tag == "code" and span.end <= last_end.get("a", -1) and "]" in text[span.start : span.end]:
            continue
        # The marks of two spans that touch would run together; brackets do not.
        if span.start < last_end.get(tag, -1) + (tag != "a"):
            continue
        if tag in ("b", "i", "s") and not (
            _can_mark(text, span.start - 1, span.start, tag != "i" and span.start not in shared)
            and _can_mark(text, span.end, span.end - 1, tag != "i" and span.end not in shared)
        ):
            if tag != "s":
                continue
            tag = "del"  # written as HTML, which can stand anywhere
        yield span.start, tag, span.target
        opened.append((span.end, tag))
        last_end[tag] = span.end
    yield from ((end, "", "") for end, _ in reversed(opened))


def _around_strikes(text: str, spans: Sequence[Span]) -> Iterator[Span]:
    """Striking changes the meaning, so any style that would crowd it out gives way at its edges."""
    if not (strikes := struck(text, spans)):
        yield from (trimmed(text, span) for span in spans if span.kind != "strike")
        return
    yield from strikes
    edges = [edge for span in strikes for edge in (span.start, span.end)]
    for span in spans:
        if span.kind != "strike":
            first, last = bisect_right(edges, span.start), bisect_left(edges, span.end)
            holds_whole_strikes = span.kind == "link" and first % 2 == last % 2 == 0
            cuts = (span.start, *(() if holds_whole_strikes else edges[first:last]), span.end)
            yield from (trimmed(text, Span(*part, span.kind, span.target)) for part in pairwise(cuts))


def _can_mark(text: str, outside: int, inside: int, within_word: bool) -> bool:
    """Whether CommonMark's flanking rules let an emphasis mark stand between the two characters."""
    neighbour = text[outside] if 0 <= outside < len(text) else " "
    if neighbour in "\n\t" or category(neighbour).startswith(("P", "S", "Zs")):
        return True
    return within_word and text[inside].isalnum()


class _Converter(MarkdownConverter):
    """markdownify, less the defaults that change a page's words or take quadratic time."""

    def __init__(self, strictly: bool) -> None:
        super().__init__()
        self._strictly = strictly

    def process_text(self, el: NavigableString, parent_tags: set[str]) -> str:
        if "_noformat" in parent_tags:
            return str(el) if "pre" in parent_tags else el.replace("\n", " ")
        text = escape_inline(str(el), strictly=self._strictly)
        # Before a link, it would make an image.
        return text[:-1] + r"\!" if text.endswith("!") and el.next_sibling else text

    def convert_i(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"_{text}_"

    def convert_del(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"<del>{text}</del>"

    def convert_u(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """The brackets around removed words stay bare, unless what follows would make a link of them."""
        after = el.next_sibling
        if after.name == "a" if isinstance(after, Tag) else str(after).startswith(("(", ":")):
            return text
        return re.sub(r"(?s)^\\(\[-.*-)\\]$", r"\1]", text)

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"[{text}]({escape_address(str(el['href']))})"

    def convert_p(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        lines = filter(None, map(str.strip, text.split("\n")))
        return "\n\n{}\n\n".format(escape_lines("  \n".join(lines), strictly=self._strictly))

    def convert_hN(self, n: int, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"\n\n{'#' * n} {escape_heading(' '.join(text.split()))}\n\n"

    def convert_hr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return "\n\n***\n\n"

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
        language = "" if self._strictly and el["lang"] in _RUN_BY_OBSIDIAN else el["lang"]
        return f"\n\n{fence}{language}\n{text}\n{fence}\n\n"

    def convert_blockquote(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        lines = (f"> {line}" if line else ">" for line in text.strip("\n").split("\n"))
        return "\n\n{}\n\n".format("\n".join(lines))

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        marker = f"{el['marker']} "
        indented = re.sub(r"\n(?=.)", "\n" + " " * len(marker), text.strip("\n"))
        return f"\n{marker}{indented}\n"

    def convert_row(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """One element holds all of a row's cells, since each element costs as much as a line of text."""
        cells = text.replace("\n", " ").replace("|", r"\|").split(CELL_SEPARATOR)
        return f"| {' | '.join(map(str.strip, cells))} |\n"

    def convert_table(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        header, _, body = text.partition("\n")
        return f"\n\n{header}\n|{' --- |' * int(str(el['cols']))}\n{body}\n\n"
