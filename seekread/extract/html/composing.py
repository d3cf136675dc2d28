"""What a browser puts together before it draws: shadow roots, frames, and what style sheets mean."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from selectolax.lexbor import LexborHTMLParser, LexborNode

Elements = dict[str, list[LexborNode]]
"""By tag."""

_UNSHOWN = ("script", "style", "iframe", "template", "rt", "meta")
_DEEPEST_SHADOW = 8
_RAISED = re.compile(r" ?(super|sub)\b")
_SIMPLE_SELECTOR = re.compile(r"(?:span)?\.[a-zA-Z][\w-]*", re.ASCII)
_LONGEST_RULE = 600
_MOST_RULES = 40
_LARGEST_STAND_IN = 100
"""In nodes, side by side."""


def unshown_elements(tree: LexborHTMLParser) -> Elements:
    """Those whose content is not text in its place. One search for all is quicker than one for each."""
    found: Elements = {tag: [] for tag in _UNSHOWN}
    for node in tree.css(",".join(_UNSHOWN)):
        found[(node.tag or "").lower()].append(node)
    return found


def place_streamed_parts(tree: LexborHTMLParser, templates: list[LexborNode]) -> None:
    """React sends what is slow to make at the end of a page, hidden."""
    places = _places_among(templates)
    parts = tree.css("body > div[hidden][id^='S:']") if places else []
    # A place within a part counts once that part is placed, so nothing is copied twice, or into itself.
    for part in parts:
        _forget_places(part, places)
    for part in parts:
        if (place := places.pop((part.id or "")[2:], None)) is None:
            continue
        for node in _stand_in_after(place):
            _forget_places(node, places)
            node.decompose()
        for child in part.iter(include_text=True):
            place.insert_before(child)
            if (copy := place.prev) and copy.is_element_node:
                places |= _places_among(copy.css("template"))
        part.decompose(recursive=False)  # Its metadata has been found, and is still to be read.


def _places_among(templates: list[LexborNode]) -> dict[str, LexborNode]:
    return {name[2:]: each for each in templates if (name := each.id or "").startswith(("B:", "P:"))}


def _forget_places(node: LexborNode, places: dict[str, LexborNode]) -> None:
    for name in _places_among(node.css("template") if node.is_element_node else []):
        places.pop(name, None)


def _stand_in_after(place: LexborNode) -> list[LexborNode]:
    """What is shown until the part comes. Comments mark its ends, and it may hold others."""
    nodes: list[LexborNode] = []
    node, depth = place.next if (place.id or "").startswith("B:") else None, 1
    while node and len(nodes) < _LARGEST_STAND_IN and not _is_part(node):
        if node.is_comment_node:
            mark = node.html or ""
            depth += mark.startswith("<!--$") - (mark == "<!--/$-->")
            if not depth:
                return nodes
        nodes.append(node)
        node = node.next
    return []


def _is_part(node: LexborNode) -> bool:
    return node.is_element_node and (node.id or "").startswith("S:")


def open_inner_pages(tree: LexborHTMLParser, found: Elements) -> bool:
    """Put the markup that frames and shadow roots hold in their places, and say whether there was any."""
    frames = [frame for frame in found["iframe"] if "<p" in (frame.attrs.get("srcdoc") or "")]
    if not (frames or any("shadowrootmode" in template.attrs for template in found["template"])):
        return False
    for frame in frames:
        _put_markup_before(frame, frame.attrs["srcdoc"] or "")
        frame.decompose()
    _open_shadow_roots(tree)
    return True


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


def apply_meanings(tree: LexborHTMLParser, sheets: list[LexborNode]) -> None:
    """Word processors export struck and raised text as classes with made-up names."""
    rules: dict[str, list[str]] = {}
    for style, before in _meanings_in("".join([sheet.text_lexbor() for sheet in sheets])):
        selectors = before[-_LONGEST_RULE:].rpartition("}")[2].rpartition("{")[0].split(",")
        rules.setdefault(style, []).extend(filter(_SIMPLE_SELECTOR.fullmatch, map(str.strip, selectors)))
    for style, selectors in rules.items():
        for node in tree.css(",".join(selectors)) if selectors else ():
            node.attrs["style"] = f"{style};{node.attrs.get('style') or ''}"


def _meanings_in(sheet: str) -> Iterator[tuple[str, str]]:
    """Each style, with the text before it. Splitting a long sheet is quicker than a pattern's search."""
    for before in sheet.split("line-through", _MOST_RULES)[:-1]:
        yield "text-decoration:line-through", before
    shifts = ((_RAISED.match(after), before) for before, after in pairwise(sheet.split("vertical-align:")))
    yield from islice(
        ((f"vertical-align:{shift[1]}", before) for shift, before in shifts if shift), _MOST_RULES
    )
