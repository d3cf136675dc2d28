"""What a browser puts together before it draws: shadow roots, frames, and what style sheets mean."""

import re
from itertools import chain, islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

_DEEPEST_SHADOW = 8
_MEANINGS = re.compile("line-through"), re.compile(r"vertical-align: ?su(?:per|b)\b")
"""Apart, since a pattern that starts with plain text is found many times as fast."""
_SIMPLE_SELECTOR = re.compile(r"(?:span)?\.[a-zA-Z][\w-]*", re.ASCII)
_LONGEST_RULE = 600
_MOST_RULES = 40


def compose(tree: LexborHTMLParser) -> None:
    """The style sheets are used up."""
    for frame in tree.tags("iframe"):
        if (inner := frame.attrs.get("srcdoc")) and "<p" in inner:
            _put_markup_before(frame, inner)
            frame.decompose()
    _open_shadow_roots(tree)
    sheets = tree.tags("style")
    _apply_meanings(tree, "".join([sheet.text_lexbor() for sheet in sheets]))
    for sheet in sheets:
        sheet.decompose(recursive=False)


def _open_shadow_roots(tree: LexborHTMLParser) -> None:
    """A root takes the place of its host's children, which go where its slots are."""
    for _ in range(_DEEPEST_SHADOW):
        roots = [template for template in tree.tags("template") if "shadowrootmode" in template.attrs]
        if not roots:
            return
        # From the inside out, since moving a child makes a copy of it.
        for root in reversed(roots):
            if root.parent and not _is_too_deep(root):
                _open(root, root.parent)
            else:
                root.decompose()


def _is_too_deep(root: LexborNode) -> bool:
    """Each host copies all that it holds, so hosts within hosts must end somewhere."""
    hosts, node = 0, root.parent
    while node and hosts <= _DEEPEST_SHADOW * 4:
        hosts += bool((first := next(node.iter(), None)) and first.tag == "template")
        node = node.parent
    return node is not None


def _open(root: LexborNode, host: LexborNode) -> None:
    children: dict[str, list[LexborNode]] = {}
    for child in list(host.iter(include_text=True)):
        if child.mem_id != root.mem_id:
            children.setdefault((child.is_element_node and child.attrs.get("slot")) or "", []).append(child)
    shadow = _put_markup_before(root, _content_of(root))
    unslotted = dict(children)
    for slot in shadow.css("slot"):
        given = unslotted.pop(slot.attrs.get("name") or "", [])
        if not all(child.is_empty_text_node for child in given):
            for fallback in list(slot.iter(include_text=True)):
                fallback.decompose(recursive=False)
            for child in given:
                slot.insert_child(child)
    for child in (root, *(child for named in children.values() for child in named)):
        child.decompose()


def _content_of(template: LexborNode) -> str:
    """The serialiser escapes `>` in attributes, so the first one ends the tag."""
    return (template.html or "").partition(">")[2].removesuffix("</template>")


def _put_markup_before(node: LexborNode, markup: str) -> LexborNode:
    node.insert_before(node.parser.create_node("span"))
    holder = node.prev
    assert holder is not None
    holder.inner_html = markup
    return holder


def _apply_meanings(tree: LexborHTMLParser, sheet: str) -> None:
    """Word processors export struck and raised text as classes with made-up names."""
    rules: dict[str, list[str]] = {}
    for found in chain.from_iterable(islice(meaning.finditer(sheet), _MOST_RULES) for meaning in _MEANINGS):
        before = sheet[max(found.start() - _LONGEST_RULE, 0) : found.start()]
        selectors = before.rpartition("}")[2].rpartition("{")[0].split(",")
        style = "text-decoration:line-through" if found[0] == "line-through" else found[0]
        rules.setdefault(style, []).extend(filter(_SIMPLE_SELECTOR.fullmatch, map(str.strip, selectors)))
    for style, selectors in rules.items():
        for node in tree.css(",".join(selectors)) if selectors else ():
            node.attrs["style"] = f"{style};{node.attrs.get('style') or ''}"
