"""Fewer and plainer runs of text, since mammoth's time goes by the number of elements.

Word starts a new run at every edit, font and spelling mark, and almost none of that shows in a page.
"""

from collections.abc import Iterable
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement

from seekread.extract.formats.docx.elements import attribute, name_of, namespace_of

Look = frozenset[tuple[str, str]]
"""The names and values of a run's properties that show."""

_SWITCHES = {"b": "b", "i": "i", "strike": "strike", "dstrike": "strike", "vanish": "vanish"}
_OFF = ("0", "false", "off")
_HIDDEN = ("vanish", "1")
_PLAIN_CONTENT = frozenset(["rPr", "t", "br", "tab", "lastRenderedPageBreak"])
_UNSEEN = frozenset(["proofErr", "bookmarkEnd"])


def simplify_runs(parent: Element, styles: set[str]) -> None:
    """Join the neighbouring runs that would look alike. Of the character styles, only these ids show."""
    if parent.find(tag := f"{namespace_of(parent)}r") is None:
        return

    def kind(child: Element) -> tuple[Look | None, Element | None]:
        """One that holds more than text, such as a field's mark or a picture, is like no other."""
        if child.tag != tag:
            return None, None
        return _look(child, styles), None if _PLAIN_CONTENT.issuperset(map(name_of, child)) else child

    children: list[Element] = []
    for (look, _), alike in groupby((each for each in parent if name_of(each) not in _UNSEEN), kind):
        group = list(alike)
        children += group if look is None else [_joined(tag, look, group)]
    parent[:] = children


def _look(run: Element, styles: set[str]) -> Look:
    shown = {}
    for each in (each for part in run if name_of(part) == "rPr" for each in part):
        name = name_of(each)
        if name in _SWITCHES and attribute(each) not in _OFF:
            shown[_SWITCHES[name]] = "1"
        elif name == "vertAlign" or (name == "rStyle" and attribute(each) in styles):
            shown[name] = attribute(each)
    return frozenset(shown.items())


def _joined(tag: str, look: Look, runs: Iterable[Element]) -> Element:
    joined = Element(tag)
    namespace = namespace_of(joined)
    if look:
        properties = SubElement(joined, f"{namespace}rPr")
        properties.extend([Element(namespace + name, {f"{namespace}val": value}) for name, value in look])
    content = (each for run in runs for each in run if name_of(each) != "rPr")
    for name, parts in groupby(content, name_of):
        if name != "t":
            joined.extend(list(parts))
        elif _HIDDEN not in look:
            SubElement(joined, f"{namespace}t").text = "".join(part.text or "" for part in parts)
    return joined
