"""Formulas as plain text."""

import re

from selectolax.lexbor import LexborNode

from seekread.patterns import on_first_use

MATH_CLASSES = frozenset(["katex", "mwe-math-element", "math"])
DRAWN_CLASSES = frozenset(
    ["MathJax", "MathJax_Display", "MathJax_CHTML", "MathJax_SVG", "MathJax_SVG_Display"]
)
SOURCE_ATTRIBUTES = ("data-formula", "data-latex", "data-tex")
GAP = "[formula]"

_WITH_SOURCE = ", ".join(f"[{name}]" for name in SOURCE_ATTRIBUTES)
_DELIMITED = on_first_use(
    r"\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(.*)\$|\{\\(?:display|text)style (.*)\}", re.DOTALL
)
_LAYOUTS = {
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "munderover": "{}_{}^{}",
    "munder": "{}_{}",
    "mfrac": "{}/{}",
    "mroot": "{}^(1/{})",
}
_ACCENTS = {"¯": "bar", "‾": "bar", "―": "bar", "^": "hat", "ˆ": "hat", "~": "tilde", "˙": "dot", "→": "vec"}
_DRAWING_TAGS = ("svg", "g", "defs", "img", "span", "canvas", "math", "mjx-container", "mjx-math")
_UNDRAWN = ("annotation", "annotation-xml", "mphantom", "-comment")
_KATEX_TOP = on_first_use(r"top:\s*(-?\d+(?:\.\d+)?)em")
_KATEX_BASELINE = -2.7
"""KaTeX stands a script on a strut of this height in em, so one that is moved further up is raised."""
_DEEPEST_FORMULA = 30


def formula_of(element: LexborNode) -> str:
    """The TeX source or the alternative text, whichever the page has; failing those, what is drawn."""
    if source := element.css_first('annotation[encoding*="tex" i], script[type^="math/tex"]'):
        text = source.text()
    elif text := source_of(element):
        pass
    elif math := element if element.tag == "mml:math" else element.css_first("math"):
        text = math.attributes.get("alttext") or _in_a_line(math, _DEEPEST_FORMULA)
    elif image := element.css_first("img[alt]"):
        text = image.attributes["alt"] or ""
    elif drawing := element.css_first(".katex-html"):
        text = _katex(drawing, _DEEPEST_FORMULA).replace("\u200b", "")
    elif element.css_first("mjx-math, [data-mml-node], .mjx-math, .MathJax nobr, .MathJax_SVG svg"):
        return GAP
    else:
        text = element.text()
        if element.tag != "script" and not _DELIMITED.fullmatch(text.strip()):
            return ""
    delimited = _DELIMITED.fullmatch(text.strip())
    return (delimited[delimited.lastindex or 0] if delimited else text).strip()


def is_drawn(element: LexborNode) -> bool:
    """Of one with a source attribute. Calculators give the same names to what holds a result or a form."""
    first = element.first_child
    if first and first.is_empty_text_node:
        first = first.next
    return element.tag not in ("td", "th") and (not first or first.tag in _DRAWING_TAGS)


def source_of(element: LexborNode) -> str:
    """From an attribute, on the element or inside it."""
    holder = element.css_first(_WITH_SOURCE)
    return next(filter(None, map(holder.attributes.get, SOURCE_ATTRIBUTES)), "") if holder else ""


def has_source_beside(drawing: LexborNode) -> bool:
    """MathJax 2 draws a formula just before the script that holds its source."""
    following = drawing.next
    if following and following.is_empty_text_node:
        following = following.next
    return following is not None and following.tag == "script"


def _in_a_line(node: LexborNode, depth: int) -> str:
    children = [child for child in node.iter() if _name(child) not in _UNDRAWN]
    if not children or not depth:
        return node.text().strip()
    parts, name = [_in_a_line(child, depth - 1) for child in children], _name(node)
    if name == "mfrac" and (node.attrs.get("linethickness") or "1").strip("0.ptxem") == "":
        return " choose ".join(parts)
    if _LAYOUTS.get(name, "").count("{}") == len(parts):
        return _LAYOUTS[name].format(*map(_term, parts))
    match name, parts:
        case "msqrt", _:
            return f"√({''.join(parts)})"
        case "mfenced", _:
            return (
                f"{node.attrs.get('open', '(') or ''}{', '.join(parts)}{node.attrs.get('close', ')') or ''}"
            )
        case "mover", [base, over]:
            return f"{_ACCENTS[over]}({base})" if over in _ACCENTS else f"{_term(base)}^{_term(over)}"
        case "mmultiscripts", [base, *_]:
            names = [*map(_name, children), "mprescripts"]
            before = names.index("mprescripts")
            return f"{_scripts(parts[before + 1 :])}{base}{_scripts(parts[1:before])}"
        case "mtable" | "mtr", _:
            return ("; " if name == "mtable" else ", ").join(parts)
    # Two and a half is not 21/2.
    is_fraction = [len(parts) > 1 and _name(child) == "mfrac" for child in children]
    return "".join(f"({part})" if apart else part for part, apart in zip(parts, is_fraction, strict=True))


def _name(node: LexborNode) -> str:
    return (node.tag or "").removeprefix("mml:")


def _term(part: str) -> str:
    return part if len(part) == 1 or part.isdigit() else f"({part})"


def _scripts(pairs: list[str]) -> str:
    return "".join("_^"[index % 2] + _term(part) for index, part in enumerate(pairs) if part)


def _katex(node: LexborNode, depth: int) -> str:
    if node.is_text_node or not depth:
        return node.text()
    classes = (node.attrs.get("class") or "").split() if node.is_element_node else []
    if {"msupsub", "mfrac", "op-limits"}.intersection(classes) and (stack := node.css_first(".vlist")):
        # From the bottom up.
        rows = [(row, text) for row in stack.iter() if (text := _katex(row, depth - 1).strip("\u200b "))]
        if "mfrac" in classes:
            return f"({'/'.join(_term(text) for _, text in reversed(rows))})"
        base = "".join(text for row, text in rows if "op-limits" in classes and not row.css_first(".sizing"))
        return base + "".join(_sign(row) + _term(text) for row, text in rows if text != base)
    text = "".join(_katex(child, depth - 1) for child in node.iter(include_text=True))
    return f"√({text})" if "sqrt" in classes else text


def _sign(row: LexborNode) -> str:
    top = _KATEX_TOP.search(row.attrs.get("style") or "")
    return "^" if top and float(top[1]) < _KATEX_BASELINE else "_"
