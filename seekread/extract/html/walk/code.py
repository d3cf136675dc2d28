"""Code as its author wrote it, out of whatever a highlighter made of it."""

from selectolax.lexbor import LexborNode

from seekread.document.raised import off_the_line
from seekread.extract.html.walk.hidden import only_text
from seekread.extract.html.walk.styles import look_of
from seekread.patterns import on_first_use
from seekread_providers.text import clean

CODE_CLASSES = frozenset(
    {"syntaxhighlighter", "js-file-line-container", "crayon-code", "cm-content", "CodeMirror-code"}
)
"""Highlighters that use no `<pre>`."""

_CODE_TAGS = ("code", "tt", "samp")
_LINE_TAGS = frozenset(["div", "p", "li", "tr", "pre"])
_LINE_CLASSES = frozenset(["line", "code-line", "token-line", "cm-line"])
_FURNITURE_TAGS = frozenset(["button", "script", "style", "svg", "-comment"])
_FURNITURE_CLASSES = frozenset({
    "gutter", "lineno", "linenos", "ln", "lnt", "line-number", "linenumber", "line-num", "line-numbers-rows",
    "blob-num", "hljs-ln-numbers", "react-syntax-highlighter-line-number", "rouge-gutter", "toolbar",
    "sr-only",
})  # fmt: skip
_HIGHLIGHTED = on_first_use(
    r"<(?:br|div|p|li|tr|button|script|style|svg|sup|del)\b|: ?none|hidden=\""
    r"|class=\"[^\"]{0,200}?(?:line|\blnt?\b|gutter|toolbar|sr-only)"
)
_LANGUAGE = on_first_use(
    r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush:\s*|sourceCode\s+)([\w+#-]+)"
)
_LANGUAGE_NAME = on_first_use(r"[\w+#-]{1,30}")
_NO_LANGUAGE = frozenset(
    ["default", "none", "text", "plain", "plaintext", "auto", "undefined", "notranslate"]
)


def code_of(element: LexborNode) -> str:
    """Its lines, with their indentation and without their numbers."""
    text = _lines_of(element) if _HIGHLIGHTED.search(element.inner_html or "") else element.text()
    lines = clean(text).replace("\xa0", " ").replace("\u200b", "").rstrip().split("\n")
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    return "\n".join(lines[first:])


def is_listing(element: LexborNode, *, monospaced: bool) -> bool:
    """Of an element whose style keeps its white space: whether it is several lines of code."""
    inner = next(element.iter(), element)
    is_code = monospaced or element.tag in _CODE_TAGS or (inner.tag in _CODE_TAGS and _is_alone(inner))
    return is_code and "\n" in element.text().strip()


def stands_alone(element: LexborNode) -> bool:
    """Whether a `<code>` outside any `<pre>` is a block of several lines."""
    if not _is_alone(element) or element.css_first("code code"):
        return False
    is_named = _LANGUAGE.search(element.attrs.get("class") or "")
    return bool(element.css_first("br") or (is_named and "\n" in element.text().strip()))


def _is_alone(element: LexborNode) -> bool:
    """Whether nothing else is on its lines."""
    before, after = element.prev, element.next
    before = before.prev if before and before.is_empty_text_node else before
    after = after.next if after and after.is_empty_text_node else after
    return all(beside is None or beside.tag in (*_LINE_TAGS, "br") for beside in (before, after))


def is_gutter(element: LexborNode, code: str) -> bool:
    """Whether this is a column of line numbers, in the table cell before the code."""
    if not code.lstrip()[:1].isdigit() or not "".join(code.split()).isdigit():
        return False
    cell = element.parent
    if cell and cell.tag == "div":
        cell = cell.parent
    if not cell or cell.tag != "td" or not cell.parent:
        return False
    return any(other != cell and other.css_first("pre") for other in list(cell.parent.iter())[1:2])


def language_of(element: LexborNode) -> str:
    """The language named on it, on the `<code>` inside it or on a wrapper."""
    parent = element.parent
    for node in (next(element.iter(), None), element, parent, parent and parent.parent):
        attributes = node.attributes if node else {}
        in_class = _LANGUAGE.search(attributes.get("class") or "")
        name = attributes.get("data-language") or attributes.get("data-lang") or (in_class and in_class[1])
        if name and _LANGUAGE_NAME.fullmatch(name):
            return "" if name.lower() in _NO_LANGUAGE else name.lower()
    return ""


def _lines_of(element: LexborNode) -> str:
    parts = ["\n"]
    # For each open element: what follows it and, if it is a line, how many parts came before it.
    pending: list[tuple[LexborNode | None, int]] = []
    node = element.first_child
    while node or pending:
        if node is None:
            node, before = pending.pop()
            if before == len(parts):
                parts.append("\n")
        elif (text := "\n" if node.tag == "br" else node.text_content) is not None:
            parent = node.parent
            if text and not (parent and parent.tag in ("table", "tbody", "tr", "ol")):
                parts.append(text)
            node = node.next
        else:
            classes = (node.attributes.get("class") or "").split()
            if node.tag in _FURNITURE_TAGS or _is_furniture(node, classes):
                node = node.next
                continue
            if node.tag in ("sup", "del") and (inner := only_text(node)):
                parts.append(off_the_line(inner, raised=True) if node.tag == "sup" else f"~~{inner}~~")
                node = node.next
                continue
            is_line = node.tag in _LINE_TAGS
            if (is_line or not _LINE_CLASSES.isdisjoint(classes)) and not parts[-1].endswith("\n"):
                parts.append("\n")
            following = node.next
            ends_itself = following and (following.text_content or "").startswith("\n") and node.tag != "tr"
            pending.append((following, len(parts) if is_line and not ends_itself else 0))
            node = node.first_child
    return _without_numbers("".join(parts))


def _without_numbers(text: str) -> str:
    """Unmarked line numbers come out as lines of their own, one before each line of code."""
    lines = text.strip("\n").split("\n")
    numbers = [line.strip() for line in lines[::2]]
    is_numbered = len(lines) > 3 and numbers == [str(number + 1) for number in range(len(numbers))]
    return "\n".join(lines[1::2]) if is_numbered else text


def _is_furniture(node: LexborNode, classes: list[str]) -> bool:
    attributes = node.attributes
    style = attributes.get("style") or ""
    if node.tag == "span" and ("hidden" in attributes or ((look := look_of(style)) and look.hidden)):
        return True
    if _FURNITURE_CLASSES.isdisjoint(classes):
        return "user-select" in style and only_text(node).isdecimal()
    # Some highlighters give the same names to the line that is numbered.
    return "toolbar" in classes or "sr-only" in classes or not any(map(str.isalpha, node.text()))
