"""What lies between blocks: headings, lists, quotations, code and tables."""

from selectolax.lexbor import LexborNode

from seekread.document.model import BULLET, DEFINITION, ITEM, QUOTE, BlockKind
from seekread.extract.html.walk import code, frames, icons, inline, lists, tables
from seekread.extract.html.walk.drafts import NEXT_CELL, Attributes, Context
from seekread.extract.html.walk.writer import Exit, Writer

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_DEEPEST_INDENT = 12
KINDS: dict[str, BlockKind] = {
    "dt": "term",
    "summary": "term",
    "figcaption": "caption",
    "caption": "caption",
}


def enter_titled(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit:
    """A heading, a term or a caption."""
    exit_ = writer.enter_box(node, tag, attributes)
    if writer.in_row:
        return exit_
    kind = KINDS.get(tag, "heading")
    return writer.enter_place(
        exit_, Context(kind, int(tag[1]) if kind == "heading" else 0, writer.place.within)
    )


def enter_heading_role(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit:
    if next(node.iter(), node).tag in ("p", "blockquote", "pre", "ul"):
        # Forums call whole posts headings, so that screen readers can step through them.
        return writer.enter_box(node, tag, attributes)
    level = f"h{attributes.get('aria-level')}"
    return enter_titled(writer, node, level if level in HEADINGS else "h2", attributes)


def enter_container(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit:
    return _further_in(writer, writer.enter_box(node, tag, attributes), DEFINITION if tag == "dd" else QUOTE)


def _further_in(writer: Writer, box: Exit, container: str) -> Exit:
    within = writer.place.within
    if writer.in_row or len(within) >= _DEEPEST_INDENT:
        return box
    return writer.enter_place(box, Context("paragraph", 0, within + container))


def enter_list(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit:
    # Editors nest a list beside the item that it belongs to, and browsers indent it all the same.
    is_nested = (parent := node.parent) and parent.tag in ("ul", "ol") and writer.drafts and not writer.marker
    box = writer.enter_box(node, tag, attributes)
    if is_nested:
        box = _further_in(writer, box, ITEM)
    outer, writer.numbering = writer.numbering, lists.numbering_of(node, tag, attributes)
    return _leave_list, (box, outer)


def _leave_list(writer: Writer, state: tuple[Exit, lists.Numbering]) -> None:
    (leave, box), writer.numbering = state
    leave(writer, box)


def enter_item(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit:
    exit_ = _further_in(writer, writer.enter_box(node, tag, attributes), ITEM)
    marker = writer.numbering.marker(attributes)
    if not writer.in_row:
        writer.marker = marker
    elif marker != BULLET:
        writer.runs.append((f"{marker} ", ()))
    elif (before := node.prev) and (before.tag == "li" or before.prev):
        writer.runs.append(("· ", ()))
    return exit_


def enter_rule(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> None:
    leave, state = writer.enter_box(node, tag, attributes)
    if not writer.in_row:
        writer.add(Context("rule", 0, writer.place.within), "", 0)
    leave(writer, state)


def enter_frame(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> None:
    if (address := frames.address_of(attributes)) and not writer.in_row and not writer.place.level:
        leave, state = writer.enter_box(node, tag, attributes)
        is_announced = writer.drafts and writer.drafts[-1].text.endswith(":")
        if is_announced or not frames.is_player(attributes):
            _write_embedded(writer, frames.label_of(tag, attributes), address)
        leave(writer, state)


def enter_media(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> None:
    """What is inside is for browsers that cannot show it. One in a line of text is a mere button."""
    is_apart = not (writer.runs or writer.in_row or writer.place.level)
    if is_apart and (address := frames.address_of_media(node, attributes)):
        leave, state = writer.enter_box(node, tag, attributes)
        _write_embedded(writer, frames.label_of(tag, attributes), address)
        leave(writer, state)


def _write_embedded(writer: Writer, label: str, address: str) -> None:
    writer.write(label, "image")
    if draft := writer.flush():
        draft.frame = address


def enter_code(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> None:
    text = code.code_of(node)
    leave, state = writer.enter_box(node, tag, attributes)
    if writer.in_row:
        writer.write(text, "code")
    elif text and not code.is_gutter(node, text):
        draft = writer.add(Context("code", 0, writer.place.within), text, len(text.split()))
        draft.language = code.language_of(node)
    leave(writer, state)


def enter_code_mark(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit | None:
    if not writer.runs and not writer.in_row and code.stands_alone(node):
        enter_code(writer, node, tag, attributes)
        return None
    return inline.enter_mark(writer, node, tag, attributes)


def enter_text_area(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> None:
    """One that holds markup is for embedding the page elsewhere."""
    if "readonly" in attributes and "\n" in (text := node.text().strip()) and "</" not in text:
        enter_code(writer, node, tag, attributes)


def enter_table(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit:
    state = writer.enter_box(node, tag, attributes), writer.grid
    writer.tables += 1
    is_data = not writer.in_row and (tag != "table" or tables.holds_data(node))
    writer.grid = tables.Grid(writer.tables) if is_data else None
    if is_data:
        tables.put_footer_last(node)
    return _leave_table, state


def _leave_table(writer: Writer, state: tuple[Exit, tables.Grid | None]) -> None:
    (leave, box), writer.grid = state
    leave(writer, box)


def enter_row(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit:
    if writer.grid is None or writer.in_row:
        return writer.enter_box(node, tag, attributes)
    writer.grid.start_row(node)
    writer.in_row = True
    return _leave_row, (node, writer.grid)


def _leave_row(writer: Writer, state: tuple[LexborNode, tables.Grid]) -> None:
    node, grid = state
    if draft := writer.flush():
        draft.place = Context("row", 0, writer.place.within)
        draft.table, draft.header = grid.number, tables.is_header(node)
    writer.in_row = False


def enter_cell(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit:
    if writer.grid is None or not writer.in_row:
        return writer.enter_box(node, tag, attributes)
    writer.runs += [NEXT_CELL] * writer.grid.place(attributes)
    return _leave_cell, (node, len(writer.runs))


def _leave_cell(writer: Writer, state: tuple[LexborNode, int]) -> None:
    node, start = state
    if len(writer.runs) > start and writer.runs[-1][0].strip():
        return
    if not any(text.strip() for text, _ in writer.runs[start:]) and (value := icons.value_of(node)):
        writer.runs.append((value, ()))


def keep_place(writer: Writer, tag: str, attributes: Attributes) -> None:
    """A cell that shows nothing still fills its column."""
    if tag in ("td", "th") and writer.grid and writer.in_row:
        writer.runs += [NEXT_CELL] * writer.grid.place(attributes)
