"""Text within a block: emphasis, links, images, formulas and line breaks."""

from selectolax.lexbor import LexborNode

from seekread.document.raised import lowered_digits, signs_around
from seekread.extract.html.walk import hidden, maths, spacing, styles
from seekread.extract.html.walk.drafts import Attributes, Mark
from seekread.extract.html.walk.writer import NOTHING, SPACE, TEXT_OF, Exit, Writer, leave_all

MARKS: dict[str, Mark] = {
    **dict.fromkeys(["b", "strong"], ("strong", "")),
    **dict.fromkeys(["i", "em", "cite", "dfn", "var"], ("emphasis", "")),
    **dict.fromkeys(["s", "del", "strike"], ("strike", "")),
    **dict.fromkeys(["code", "kbd", "samp", "tt"], ("code", "")),
}
_BRACKETS = {"q": "“”", "rt": "()"}
_MOST_RAISED_RUNS = 24
_PRICE_RUNS = 6
_SLASHES = ("/", "⁄")
_DEEPEST_BOX = 5
_MOST_TASK_LISTS = 200


def enter_mark(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit:
    marks, mark = writer.marks, MARKS[tag]
    if mark[0] == "strike" and writer.runs:
        part_from_sibling(writer, node)
    elif tag == "kbd" and (before := node.prev) and before.tag == tag:
        writer.runs.append(SPACE)
    if mark not in marks:
        writer.marks = (*marks, mark)
    return Writer.restore_marks, marks


def enter_link(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit | None:
    """A link, or a button or label, which counts as a link that leads nowhere."""
    href, marks, runs = attributes.get("href") or "", writer.marks, writer.runs
    if not href and tag == "a":
        return NOTHING
    is_handle = "#" in href and (
        writer.place.kind in ("heading", "term") or attributes.get("class") == "anchor"
    )
    if is_handle and hidden.is_permalink(node):
        return None
    if tag == "button" and runs and writer.place.level:
        return None  # After a heading's words, it copies or edits them.
    before = node.prev if runs and runs[-1][1] and not marks else None
    if before and before.tag == tag and not spacing.continues_link(node, before, runs):
        runs.append(SPACE)
    link: Mark = "link", href
    writer.marks = (*[mark for mark in marks if mark[0] != "link"], link) if marks else (link,)
    if runs and href[:1] == "#" and runs[-1][0][-1:].strip() and hidden.only_text(node).isdecimal():
        # A style sheet raises this note's number.
        return leave_all, ((Writer.restore_marks, marks), enter_raised(writer, node, "sup", attributes))
    return Writer.restore_marks, marks


def part_from_sibling(writer: Writer, node: LexborNode) -> None:
    if spacing.starts_a_word(node, writer.runs) and MARKS["code"] not in writer.marks:
        writer.runs.append(SPACE)


def enter_look(
    writer: Writer, look: styles.Look, node: LexborNode, tag: str, attributes: Attributes
) -> list[Exit]:
    """What a style does to the text inside an element. The exits are in the order to take them."""
    exits: list[Exit] = []
    if look.symbols:
        exits.append((_leave_symbols, (len(writer.drafts), len(writer.runs))))
    if look.keeps_lines and not writer.unbroken:
        writer.unbroken = len(writer.runs), look.keeps_indents
        exits.append((Writer.leave_lines, True))
    if look.off_the_line and tag in ("span", "a", "font", "small", "i", "em", "b"):
        exits.append(enter_raised(writer, node, look.off_the_line, attributes))
    is_span = tag == "span"
    for name, applies in (
        ("s", look.struck),
        ("b", is_span and look.bold),
        ("i", is_span and look.italic),
    ):
        if applies:
            exits.insert(0, enter_mark(writer, node, name, attributes))
    return exits


def _leave_symbols(writer: Writer, state: tuple[int, int]) -> None:
    drafts, start = state
    if drafts == len(writer.drafts) and len(writer.runs) - start < _MOST_RAISED_RUNS:
        writer.runs[start:] = [
            (styles.in_symbols(run[0]), run[1]) if run[0].strip() else run for run in writer.runs[start:]
        ]


def enter_break(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> None:
    writer.break_line()


def enter_image(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> None:
    text = (attributes.get("alt") or "").strip()
    if len(text) == 1 and text.isupper() and not writer.runs:
        writer.runs.append((text, writer.marks))  # A decorated first letter.
        return
    # An image that loads lazily comes twice, the second time in <noscript>.
    if text and (text != writer.last_picture or not (node.parent and node.parent.tag == "noscript")):
        writer.last_picture = text
        writer.runs.append(SPACE)
        writer.write(text, "image")
        if not (following := node.next) or (following.text_content or "a")[0].isalnum():
            writer.runs.append(SPACE)


def enter_side_note(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit:
    """It is written in the middle of a sentence, and shown in the margin."""
    writer.runs.append((" [", writer.marks))
    return _leave_side_note, writer.marks


def _leave_side_note(writer: Writer, marks: tuple[Mark, ...]) -> None:
    if writer.runs:
        writer.runs.append(("]", marks))


def enter_input(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> None:
    """Of a form's fields, only the box in a list of tasks is text."""
    if writer.marker and attributes.get("type") == "checkbox" and not writer.runs:
        is_switch = "toggle" in (attributes.get("class") or "")  # It unfolds a menu or a note.
        if "disabled" in attributes or (not is_switch and _is_in_ticked_list(writer, node)):
            writer.runs.append(("[x] " if "checked" in attributes else "[ ] ", ()))


def _is_in_ticked_list(writer: Writer, box: LexborNode) -> bool:
    """Boxes of which none is ticked say nothing, as with a shop's filters."""
    holder = box
    for _ in range(_DEEPEST_BOX):
        holder = holder.parent or holder
        if holder.tag in ("ul", "ol"):
            if holder.mem_id not in writer.ticked and len(writer.ticked) < _MOST_TASK_LISTS:
                writer.ticked[holder.mem_id] = bool(holder.css_first("[type=checkbox][checked]"))
            return writer.ticked.get(holder.mem_id, "checked" in box.attrs)
    return False


def enter_bracketed(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit:
    writer.runs.append((_BRACKETS[tag][0], writer.marks))
    return Writer.append, (_BRACKETS[tag][1], writer.marks)


def enter_script(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> None:
    if (attributes.get("type") or "").startswith("math/tex"):
        writer.write(maths.formula_of(node), "math")


def enter_raised(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit:
    """A superscript or a subscript, or half of a fraction that is made of the two."""
    slash = node.next if tag == "sup" else node.prev
    if slash and (slash.text_content or hidden.only_text(slash)).strip() in _SLASHES:
        other = slash.next if tag == "sup" else slash.prev
        if other and {tag, other.tag} == {"sup", "sub"}:
            if tag == "sup" and writer.runs and writer.runs[-1][0][-1:].isdigit():
                writer.runs.append(SPACE)
            return NOTHING
    return _leave_raised, (tag, len(writer.drafts), len(writer.runs))


def _leave_raised(writer: Writer, state: tuple[str, int, int]) -> None:
    tag, drafts, start = state
    if drafts != len(writer.drafts) or not 0 < len(writer.runs) - start < _MOST_RAISED_RUNS:
        return
    inside = writer.runs[start:]
    text = "".join(run[0] for run in inside).strip()
    if tag == "sub" and text.isdecimal():
        writer.runs[start:] = [(lowered_digits(piece), marks) for piece, marks in inside]
        return
    is_link = any(kind == "link" for _, marks in inside for kind, _ in marks)
    is_note = is_link and not (start and writer.marks and writer.runs[start - 1][1] == writer.marks)
    if tag == "sup" and not is_note:
        written = "".join(map(TEXT_OF, writer.runs[max(start - _PRICE_RUNS, 0) : start]))
        if (point := spacing.point_in_price(written, text)) is not None:
            writer.runs.insert(start, (point, writer.marks))
            return
    if start or is_note or text.isdecimal():  # A whole line of small print is not an exponent.
        before, after = signs_around(text, raised=tag == "sup", is_note=is_note)
        writer.runs[start:] = [(before, writer.marks), *inside, (after, writer.marks)]
