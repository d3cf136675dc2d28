"""Elements with no text of their own that a reader takes for words: icons, fields and blanks for a script."""

from contextlib import suppress

from selectolax.lexbor import LexborNode

from seekread.extract.html.walk import icons, inline, maths, spacing
from seekread.extract.html.walk.drafts import Attributes
from seekread.extract.html.walk.writer import NOTHING, Exit, Writer


def enter_drawing(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> None:
    """An SVG picture. Outside a sentence, it is an ornament."""
    if writer.marks and writer.marks[-1][0] == "link":
        return
    if "class" not in attributes and (formula := maths.source_of(node)):
        writer.write(formula, "math")
    elif (
        writer.runs and attributes.get("aria-hidden") != "true" and spacing.is_in_sentence(node, writer.runs)
    ):
        is_formula = not icons.name_of(node) and node.css_first("[data-mml-node], [id*=MJ]")
        writer.write(maths.GAP if is_formula else icons.name_of(node), "image")


def enter_sign(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit | None:
    """A tick or a cross before an item says whether it is so."""
    if writer.marker and not writer.runs and not writer.marks:
        writer.runs.append((f"{icons.sign_of(attributes.get('class') or '')} ", ()))
    return None if tag == "svg" else NOTHING


def enter_picture_role(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit:
    """Such as a row of stars."""
    name = icons.name_of(node)
    if name and not writer.marks and spacing.is_in_sentence(node, writer.runs) and not node.text().strip():
        writer.write(name, "image")
    return NOTHING


def enter_choice(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> None:
    if writer.runs and spacing.is_in_sentence(node, writer.runs) and (chosen := node.css_first("[selected]")):
        writer.runs.append((chosen.text(), writer.marks))


def enter_time(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> Exit:
    if writer.runs:
        inline.part_from_sibling(writer, node)
        if not node.first_child:  # A script would write it in the reader's own way.
            writer.runs.append(((attributes.get("datetime") or "")[:10], writer.marks))
    return NOTHING


def enter_masked_address(writer: Writer, node: LexborNode, tag: str, attributes: Attributes) -> None:
    """Cloudflare sends an e-mail address as a key and masked bytes, which its script turns back."""
    text = node.text()
    with suppress(ValueError):
        key, *masked = bytes.fromhex(attributes.get("data-cfemail") or "")
        text = bytes(byte ^ key for byte in masked).decode()
    writer.runs.append((text, tuple(mark for mark in writer.marks if mark[0] != "link")))
