"""The one walk over a page: no recursion, and time in step with the page's size."""

from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from seekread.extract.html.walk import (
    code,
    frames,
    hidden,
    icons,
    inline,
    maths,
    spacing,
    stand_ins,
    structure,
    styles,
)
from seekread.extract.html.walk.drafts import Attributes, Box, Survey
from seekread.extract.html.walk.menus import (
    CHOICE_ROLES,
    LAYOUT_OPENINGS,
    MENU_ENDINGS,
    MENU_IDS,
    MENU_ROLES,
    Menus,
)
from seekread.extract.html.walk.writer import (
    NAMING_ATTRIBUTES,
    NOTHING,
    SPACE,
    Enter,
    Exit,
    Leave,
    Writer,
    leave_all,
)

_ADMONITIONS = (
    "admonition",
    "theme-admonition",
    "markdown-alert",
    "notecard",
    "custom-block",
    "starlight-aside",
)
"""Sphinx and MkDocs, Docusaurus, GitHub, MDN, VitePress and Starlight."""
_ADMONITION_TITLES = (
    "admonition-title",
    "markdown-alert-title",
    "custom-block-title",
    "starlight-aside__title",
)
_SIDE_NOTES = ("sidenote", "marginnote", "footnote", "ltx_note_outer")
_OVERRULING_ATTRIBUTES = frozenset(
    {"role", "style", "face", "hidden", "aria-hidden", *maths.SOURCE_ATTRIBUTES}
)
_IS_PLAIN = (_OVERRULING_ATTRIBUTES | NAMING_ATTRIBUTES | {"name"}).isdisjoint
_ONLY_NAMED = _OVERRULING_ATTRIBUTES.isdisjoint
_HAS_NO_SOURCE = frozenset(maths.SOURCE_ATTRIBUTES).isdisjoint


def walk(tree: LexborHTMLParser, *, skip_menus: bool = False, reveal: LexborNode | None = None) -> Survey:
    """`reveal` is a hidden element to be read all the same."""
    writer = Writer(Menus() if skip_menus else None, hidden.HiddenElements(reveal))
    if body := tree.body or tree.css_first("frameset"):
        _walk(writer, body)
    return Survey(writer.drafts, writer.boxes, writer.menus.words if writer.menus else 0, writer.hidden.nodes)


def _walk(writer: Writer, body: LexborNode) -> None:
    """Much of the time for a page is spent here, so the usual element costs it no call in Python."""
    runs, drafts = writer.runs, writer.drafts
    plain_classes = {""}
    enter_box, leave_box = Writer.enter_box, Writer.leave_box
    # By number, since the parser spells a tag anew each time that it is asked.
    by_number: dict[int, tuple[str, Enter | None]] = {}
    # What follows each open element, and its Exit.
    pending: list[tuple[LexborNode | None, Leave, Any]] = [
        (None, *writer.enter_box(body, "body", body.attributes))
    ]
    node = body.first_child
    while pending:
        while node is not None:
            if (text := node.text_content) is not None:
                if runs or not text.isspace():
                    runs.append((text, writer.marks))
                node = node.next
                continue
            try:
                tag, enter = by_number[node.tag_id]
            except KeyError:
                tag = node.tag or ""
                enter = None if tag in hidden.UNSEEN_TAGS else _BY_TAG.get(tag, _enter_other)
                by_number[node.tag_id] = tag, enter
            if enter is not None:
                attributes = node.attributes
                if (classes := attributes.get("class") or "") not in plain_classes:
                    if by_class := _by_class(classes):
                        enter = by_class
                    else:
                        plain_classes.add(classes)
                if len(attributes) > (1 if classes else 0) and not _IS_PLAIN(attributes):
                    exit_ = _enter_with_care(writer, enter, node, tag, attributes)
                elif enter is enter_box and not runs and not writer.in_row:
                    pending.append((node.next, leave_box, Box(len(drafts), 0, tag, node, classes)))
                    node = node.first_child
                    continue
                else:
                    exit_ = enter(writer, node, tag, attributes)
                if exit_ is not None:
                    leave, state = exit_
                    pending.append((node.next, leave, state))
                    node = node.first_child
                    continue
            node = node.next
        node, leave, state = pending.pop()
        if state is not None:
            leave(writer, state)


def _enter_with_care(
    writer: Writer, enter: Enter, node: LexborNode, tag: str, attributes: Attributes
) -> Exit | None:
    """An element that may be where a fragment leads, or be other than its tag says."""
    if enter is Writer.enter_box and attributes.get("id") in MENU_IDS:
        enter = _enter_menu
    if _ONLY_NAMED(attributes):
        exit_ = enter(writer, node, tag, attributes)
    else:
        exit_ = _enter_overruled(writer, enter, node, tag, attributes)
    if exit_ is None and writer.hidden.nodes and writer.hidden.nodes[-1] is node:
        return None
    if anchor := attributes.get("id") or (tag == "a" and attributes.get("name")):
        if enter is structure.enter_code and writer.boxes and writer.boxes[-1].node is node:
            writer.drafts[-1].anchors += (anchor,)
        else:
            writer.anchors.append(anchor)
    return exit_


def _enter_overruled(
    writer: Writer, enter: Enter, node: LexborNode, tag: str, attributes: Attributes
) -> Exit | None:
    """By a style, a role or a formula's source."""
    look = styles.look_of(attributes["style"] or "") if "style" in attributes else None
    if "face" in attributes:
        look = look or styles.look_of(f"font-family:{attributes['face']}")
    if ("hidden" in attributes or (look and look.hidden)) and writer.hidden.pass_over(node, attributes):
        if look and look.keeps_place:
            structure.keep_place(writer, tag, attributes)
        return None
    if attributes.get("aria-hidden") == "true" and tag != "svg" and node.first_child:
        if tag == "span" and (number := hidden.spoken_number(node)):
            writer.runs.append((number, writer.marks))
            return None
        if hidden.is_ornament(node):
            structure.keep_place(writer, tag, attributes)
            return None
    if role := attributes.get("role"):
        if role in MENU_ROLES:
            enter = _enter_menu
        elif role in CHOICE_ROLES and writer.menus and not writer.runs:
            writer.menus.count(node)
            return None
        elif role in _BY_ROLE and (tag == "span" or (tag == "div" and role != "img")):
            enter = _BY_ROLE[role]
    if not _HAS_NO_SOURCE(attributes) and maths.is_drawn(node):
        enter = _enter_math
    if look:
        return _enter_styled(writer, look, enter, node, tag, attributes)
    return enter(writer, node, tag, attributes)


def _enter_styled(
    writer: Writer, look: styles.Look, enter: Enter, node: LexborNode, tag: str, attributes: Attributes
) -> Exit | None:
    if look.sizeless and hidden.only_text(node):
        structure.keep_place(writer, tag, attributes)
        return None
    if (
        look.keeps_indents
        and not (writer.in_row or writer.unbroken)
        and code.is_listing(node, monospaced=look.monospaced)
    ):
        enter = structure.enter_code
    elif look.block and enter is _enter_other:
        is_drop_cap = look.floats and len(letter := node.text()) <= 2 and letter[-1:].isalpha()
        enter = enter if is_drop_cap else Writer.enter_box
    elif (look.inline and tag == "div" and writer.runs) or (look.unbold and tag == "b"):
        enter = _enter_other
    if not (exit_ := enter(writer, node, tag, attributes)):
        return None
    exits = inline.enter_look(writer, look, node, tag, attributes)
    return (leave_all, (*exits, exit_)) if exits else exit_


def _enter_by_tag(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit | None:
    """For an element whose class has turned out to mean nothing."""
    return _BY_TAG.get(tag, _enter_other)(writer, node, tag, attributes)


def _enter_style_class(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit | None:
    look = styles.look_of_classes(attributes["class"] or "")
    if not look or (look.hidden and writer.hidden.pass_over(node, attributes)):
        return None
    return _enter_styled(writer, look, _BY_TAG.get(tag, _enter_other), node, tag, attributes)


def _enter_hidden_class(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit | None:
    """Scripts show whole parts of a page that have such a class, but seldom words in a sentence."""
    return None if tag == "span" and writer.runs else _enter_by_tag(writer, node, tag, attributes)


def _enter_hovering(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit | None:
    is_card = tag in ("span", "div") and hidden.is_hover_card(node, attributes["class"] or "")
    return None if is_card else _enter_by_tag(writer, node, tag, attributes)


def _enter_note(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit | None:
    if writer.runs and tag in ("span", "small", "d-footnote"):
        text = spacing.first_text(node).strip()
        if text.isdecimal() and hidden.only_text(node):
            writer.runs.append((f"[{text}]", writer.marks))
            return None
        is_mark = (first := node.first_child) and not first.next and first.tag in ("sup", "a")
        if not text.startswith("[") and not is_mark:
            return inline.enter_side_note(writer, node, tag, attributes)
    return NOTHING if tag == "d-footnote" else _enter_by_tag(writer, node, tag, attributes)


def _enter_icon(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit | None:
    if tag == "svg" or (tag in ("i", "span") and not node.first_child):
        return stand_ins.enter_sign(writer, node, tag, attributes)
    return _enter_by_tag(writer, node, tag, attributes)


def _enter_other(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit:
    if writer.runs:
        inline.part_from_sibling(writer, node)
    elif writer.place.level and spacing.is_number_before_words(node):
        return Writer.append, SPACE
    elif "-" in tag and node.first_child and not (node.first_child.text_content or "").strip():
        return writer.enter_box(node, tag, attributes)  # A site's own element, with others in it.
    return NOTHING


def _enter_fallback(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit:
    """What stands in for a script is a block of its own, unless it is among words."""
    is_inline = any(beside and (beside.text_content or "").strip() for beside in (node.prev, node.next))
    return (_enter_other if is_inline else Writer.enter_box)(writer, node, tag, attributes)


def _enter_unseen(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> None:
    if tag == "pre":  # Some highlighters name a block for the line numbers that it has.
        structure.enter_code(writer, node, tag, attributes)


def _enter_menu(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit | None:
    may_skip = tag in _MENU_TAGS and not writer.in_row
    if may_skip and writer.menus and writer.menus.skip(node, attributes.get("class") or ""):
        writer.flush()
        return None
    enter = _BY_TAG.get(tag, _enter_other)
    return (Writer.enter_box if enter is _enter_menu else enter)(writer, node, tag, attributes)


def _enter_admonition(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit | None:
    """A note or a warning is set apart as a quotation is."""
    if tag in ("div", "aside", "section", "details"):
        return structure.enter_container(writer, node, tag, attributes)
    return _enter_by_tag(writer, node, tag, attributes)


def _enter_admonition_title(
    writer: Writer, node: LexborNode, tag: str, attributes: Attributes
) -> Exit | None:
    if tag not in ("p", "div"):
        return _enter_by_tag(writer, node, tag, attributes)
    return leave_all, (
        writer.enter_box(node, tag, attributes),
        inline.enter_mark(writer, node, "b", attributes),
    )


def _enter_drawn_math(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit | None:
    return None if maths.has_source_beside(node) else _enter_math(writer, node, tag, attributes)


def _enter_math(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit | None:
    formula = "" if writer.in_formula else maths.formula_of(node)
    if not formula:
        # Only the name was that of a formula. What is inside has been searched, and need not be again.
        enter = _enter_other if tag in _MATH_TAGS else _BY_TAG.get(tag, _enter_other)
        if not (exit_ := enter(writer, node, tag, attributes)):
            return None
        outer, writer.in_formula = writer.in_formula, True
        return _leave_math, (exit_, outer)
    leave, state = writer.enter_box(node, tag, attributes) if tag in ("div", "p") else NOTHING
    writer.write(formula, "math")
    leave(writer, state)
    return None


def _leave_math(writer: Writer, state: tuple[Exit, bool]) -> None:
    (leave, box), writer.in_formula = state
    leave(writer, box)


_MATH_TAGS = ("math", "mml:math", "mjx-container")
_MENU_TAILS = frozenset(ending[-3:] for ending in MENU_ENDINGS)
"""Looking one up is quicker than trying each ending."""
_MENU_TAGS = ("nav", "footer", "header", "aside", "div", "section", "ul", "ol")
_BY_TAG: dict[str, Enter] = {
    tag: enter
    for tags, enter in [
        (["div", "p", "section", "article", "main", "hgroup"], Writer.enter_box),
        (["address", "center", "details", "dialog", "dl", "figure"], Writer.enter_box),
        (["noscript"], _enter_fallback),
        (["form", "fieldset", "legend", "search", "thead", "tbody", "tfoot"], Writer.enter_box),
        (["nav", "footer", "header", "aside"], _enter_menu),
        ([*structure.HEADINGS, *structure.KINDS], structure.enter_titled),
        (["blockquote", "dd"], structure.enter_container),
        (["ul", "ol", "menu", "dir"], structure.enter_list),
        (["li"], structure.enter_item),
        (["hr"], structure.enter_rule),
        (["pre", "xmp", "listing", "plaintext"], structure.enter_code),
        (["table"], structure.enter_table),
        (["tr"], structure.enter_row),
        (["td", "th"], structure.enter_cell),
        (_MATH_TAGS, _enter_math),
        (inline.MARKS, inline.enter_mark),
        (["a", "button", "label"], inline.enter_link),
        (["br"], inline.enter_break),
        (["code"], structure.enter_code_mark),
        (["img", "amp-img"], inline.enter_image),
        (["svg"], stand_ins.enter_drawing),
        (["frame", "iframe", "amp-iframe"], structure.enter_frame),
        (frames.MEDIA, structure.enter_media),
        (["select"], stand_ins.enter_choice),
        (["textarea"], structure.enter_text_area),
        (["time", "relative-time"], stand_ins.enter_time),
        (["d-footnote"], _enter_note),
        (["input"], inline.enter_input),
        (["q", "rt"], inline.enter_bracketed),
        (["script"], inline.enter_script),
        (["sup", "sub"], inline.enter_raised),
    ]
    for tag in tags
}
_BY_ROLE: dict[str, Enter] = {
    **dict.fromkeys(["table", "grid"], structure.enter_table),
    **dict.fromkeys(["cell", "gridcell", "columnheader", "rowheader"], structure.enter_cell),
    "listitem": Writer.enter_box,
    "row": structure.enter_row,
    "heading": structure.enter_heading_role,
    "img": stand_ins.enter_picture_role,
    "tooltip": _enter_unseen,
}
_BY_CLASS: dict[str, Enter] = {
    **dict.fromkeys(maths.DRAWN_CLASSES, _enter_drawn_math),
    **dict.fromkeys(_SIDE_NOTES, _enter_note),
    **dict.fromkeys(icons.SIGNS, _enter_icon),
    "__cf_email__": stand_ins.enter_masked_address,
    **dict.fromkeys(hidden.UNSEEN_CLASSES, _enter_unseen),
    **dict.fromkeys(code.CODE_CLASSES, structure.enter_code),
    **dict.fromkeys(maths.MATH_CLASSES, _enter_math),
    **dict.fromkeys(_ADMONITIONS, _enter_admonition),
    **dict.fromkeys(_ADMONITION_TITLES, _enter_admonition_title),
}


def _by_class(classes: str) -> Enter | None:
    names = classes.split()
    for name in names:
        if name in _BY_CLASS:
            return _BY_CLASS[name]
        if name[-3:] in _MENU_TAILS and name.endswith(MENU_ENDINGS) and not name.startswith(LAYOUT_OPENINGS):
            return _enter_menu
    if not styles.UTILITY_CLASSES.isdisjoint(names):
        if styles.look_of_classes(classes):
            return _enter_style_class
        if styles.always_hides(classes):
            return _enter_hidden_class
    return _enter_hovering if hidden.may_hover(classes) else None
