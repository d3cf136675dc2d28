"""A Word document, through mammoth, once what mammoth would drop or renumber has been written out as text."""

import re
from html import unescape
from io import BytesIO
from xml.etree.ElementTree import Element, SubElement, tostring
from zipfile import ZipFile

import mammoth

from seekread.addresses import site_of
from seekread.document.model import Document
from seekread.extract.formats.docx.elements import attribute, name_of, namespace_of, run_of, setting
from seekread.extract.formats.docx.equations import in_a_line
from seekread.extract.formats.docx.numbering import WordNumbering
from seekread.extract.formats.docx.runs import simplify_runs
from seekread.extract.formats.markup import markup_blocks, opening_title
from seekread.extract.formats.package import Package
from seekread.wording import counted
from seekread_providers.text import one_line

_STYLE_MAP = """
p[style-name='Title'] => h1:fresh
p[style-name='Author'] => p.author:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Intense Quote'] => blockquote > p:fresh
p[style-name='Block Text'] => blockquote > p:fresh
p[style-name='Caption'] => figcaption:fresh
p[style-name='Source Code'] => pre:fresh
p[style-name='HTML Preformatted'] => pre:separator('\\n')
r[style-name='Verbatim Char'] => code
r[style-name='Emphasis'] => em
r.SeekreadFormula => span.math:fresh
r.SeekreadNumber => data:fresh
"""
_TEXT_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml", re.IGNORECASE)
_NUMBERED_ITEM = re.compile(r"<li>((?:<a id=[^<>]*></a>)*)<data>(\d+)\. </data>")
_WAY_BACK = re.compile(r' ?<a href="#(?:foot|end)note-ref-\d+">↑</a>')
_AUTHOR = re.compile(r'<p class="author">([^<>]+)</p>')
_CHANGES = frozenset(["ins", "del", "moveFrom", "moveTo"])
_FORMULAS = ("oMath", "oMathPara")
_FINISHED = frozenset([*_FORMULAS, "pPr", "rPr"])
"""Nothing inside these needs rewriting."""


def read_docx(url: str, body: bytes) -> Document:
    package = Package(body, "Word document")
    parts = {name: package.tree(name) for name in package.names() if _TEXT_PART.fullmatch(name)}
    if not parts:
        raise package.damaged("it has no word/document.xml")
    notes = _notes([name_of(element) for part in parts.values() for element in part.iter()])
    styles = _optional(package, "word/styles.xml")
    numbering = WordNumbering(_optional(package, "word/numbering.xml"), styles)
    for part in parts.values():
        _write_out(part, numbering, styles)
    markup = mammoth.convert_to_html(
        _repacked(package, parts),
        style_map=_STYLE_MAP,
        include_embedded_style_map=False,
        convert_image=mammoth.images.img_element(lambda image: {}),  # its alt text, and not its bytes
    ).value
    blocks = markup_blocks(url, _NUMBERED_ITEM.sub(r'<li value="\2">\1', _WAY_BACK.sub("", markup)))
    stated = one_line(_optional(package, "docProps/core.xml").findtext("{*}title", ""))
    # The file's own author and dates are those of whoever first saved its template.
    return Document(
        url,
        blocks,
        title=opening_title(blocks[:1]) or stated or opening_title(blocks),
        author=", ".join(one_line(unescape(name)) for name in _AUTHOR.findall(markup)),
        site=site_of(url),
        media="docx",
        notes=notes,
    )


def _optional(package: Package, name: str) -> Element:
    return package.tree(name) if name in package else Element("none")


def _notes(names: list[str]) -> tuple[str, ...]:
    comments, objects = (
        names.count("commentReference"),
        sum(map(names.count, ("object", "chart", "altChunk"))),
    )
    notes = (
        not _CHANGES.isdisjoint(names) and "It has tracked changes, and is shown with all of them accepted.",
        comments and f"Not shown: {counted(comments, 'comment')}.",
        objects and f"Not shown: {counted(objects, 'embedded object')}, such as a chart or an equation.",
    )
    return tuple(note for note in notes if isinstance(note, str))


def _ids_of(styles: Element, *names: str) -> set[str]:
    found = styles.iterfind("{*}style")
    return {attribute(each, "styleId") for each in found if setting(each, "name").lower() in names}


def _write_out(part: Element, numbering: WordNumbering, styles: Element) -> None:
    # The character styles that become markup, and the paragraphs in which none does.
    marked = _ids_of(styles, "verbatim char", "emphasis", "strong")
    code = _ids_of(styles, "source code", "html preformatted")
    namespace, waiting = namespace_of(part), [part]
    while waiting:
        parent = waiting.pop()
        is_paragraph = parent.tag == f"{namespace}p"
        is_code = is_paragraph and setting(parent, "pPr", "pStyle") in code
        simplify_runs(parent, set() if is_code else marked)
        waiting += reversed([each for each in parent if len(each) and name_of(each) not in _FINISHED])
        if is_paragraph and parent.find("{*}pPr/{*}rPr/{*}del") is None:
            _write_label(parent, numbering.label_of(parent))
        for index, child in enumerate(parent):
            name = name_of(child)
            if name in _FORMULAS:
                parent[index] = run_of(rf"\({in_a_line(child)}\)", namespace, "SeekreadFormula")
            elif name == "fldSimple":
                child.tag = f"{namespace}smartTag"  # whose text mammoth keeps


def _write_label(paragraph: Element, label: str) -> None:
    """Only a plain number stays a list's own. Any other label becomes the paragraph's first word."""
    namespace, properties = namespace_of(paragraph), paragraph.find("{*}pPr")
    if not label or properties is None:
        return
    paragraph.insert(1, run_of(f"{label} ", namespace, "SeekreadNumber"))
    if not re.fullmatch(r"\d+\.", label):
        properties[:] = [each for each in properties if name_of(each) != "numPr"]
        unnumbered = SubElement(properties, f"{namespace}numPr")
        for name in ("ilvl", "numId"):
            SubElement(unnumbered, f"{namespace}{name}", {f"{namespace}val": "0"})


def _repacked(package: Package, changed: dict[str, Element]) -> BytesIO:
    """Only its XML, so that mammoth unpacks nothing beyond the bound."""
    packed = BytesIO()
    with ZipFile(packed, "w") as copy:
        for name in package.names():
            if re.fullmatch(r"(?:word/)?(?:_rels/)?[^/]*\.(?:xml|rels)", name):
                copy.writestr(
                    name, tostring(changed[name], "utf-8") if name in changed else package.read(name)
                )
    return packed
