"""The files that researchers are sent: EPUB, DOCX, notebooks and pages saved as one file."""

import json
from datetime import date
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest

from seekread.document.export import to_text
from seekread.errors import PageError
from seekread.extract.formats.docx.read import read_docx
from seekread.extract.formats.docx.runs import simplify_runs
from seekread.passages.locate import block_at
from tests.extract.test_formats import read, shapes
from tests.support.driving import running
from tests.support.machine import run_seekread
from tests.support.packages import WORD, docx, epub, paragraph, run, zipped

BOOK = epub(
    {
        "z one.xhtml": '<p class="head">Ebb</p><p id="n">Water leaves. <a href="a.xhtml#n">More</a></p>',
        "a.xhtml": '<p><a id="top"/>Flood</p><p id="n">Water returns to the café.</p>',
    },
    '<dc:title>Tides</dc:title><dc:creator>Moon, Ada</dc:creator><dc:creator id="t">A Translator</dc:creator>'
    '<meta refines="#t" property="role">trl</meta><dc:date>2021-03-05</dc:date>',
    '<li><a href="z%20one.xhtml">Ebb</a><ol><li><a href="a.xhtml#top">Flood</a></li></ol></li>',
)
REPORT = docx(paragraph("Kettles", "Title"), paragraph("They are copper."))
CELLS = [
    {"cell_type": "markdown", "source": ["# Walruses\n", "With $a_1 * b_1$."]},
    {
        "cell_type": "code",
        "source": "if x:\n    count()",
        "outputs": [
            {"output_type": "stream", "text": ["1%\r100%\n", "\x1b[31mdone\x1b[0m\n"]},
            {"data": {"text/plain": "<Figure>", "image/png": "iVBORw0KGgo="}},
            {
                "data": {
                    "text/plain": "a b",
                    "text/html": [
                        "<table><tr><td>a</td><td>b</td></tr><tr><td>1</td><td>2</td></tr></table>"
                    ],
                }
            },
            {"data": {"text/plain": "42", "text/html": "<script>draw()</script>"}},
            {"ename": "KeyError", "evalue": "'tusk'", "traceback": ["frames"]},
        ],
    },
]
NOTEBOOK = json.dumps({"cells": CELLS, "metadata": {"language_info": {"name": "python"}}, "nbformat": 4})
SAVED_PAGE = (
    "From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n"
    '\ttype="text/html";\r\n\tboundary="B"\r\n\r\n--B\r\nContent-Type: text/html\r\n'
    'Content-Transfer-Encoding: quoted-printable\r\n\r\n<meta charset=3D"utf-8">'
    "<title>Menu</title><p>Cr=C3=A8me is ser=\r\n"
    "ved.</p>\r\n--B\r\nContent-Type: text/html\r\n\r\n<p>An advert.</p>\r\n--B--\r\n"
)


def test_a_book_is_read_in_its_spines_order_with_its_own_contents_and_links():
    book = read(BOOK, "tides.epub")
    assert to_text(book.blocks) == "Ebb\n\nWater leaves. More\n\nFlood\n\nWater returns to the café."
    assert (book.title, book.author, book.published) == ("Tides", "Ada Moon", date(2021, 3, 5))
    assert [(each.level, each.title, each.block) for each in book.contents()] == [
        (1, "Ebb", 0),
        (2, "Flood", 2),
    ]
    address, _, fragment = book.blocks[1].spans[0].target.partition("#")
    assert (address, block_at(book, fragment)) == (book.url, 3)


def test_a_notes_number_does_not_join_the_number_before_it():
    book = epub({"a.xhtml": '<p>It was 40<a href="#n" epub:type="noteref">1</a> deep.</p>'})
    assert read(book).blocks[0].text == "It was 40[1] deep."


def test_a_missing_chapter_is_noted():
    assert "1 chapter" in read(epub({"a.xhtml": "<p>Ebb</p>", "b.xhtml": None})).notes[0]


@pytest.mark.parametrize("locked", ["book/a.xhtml", "book/font.otf"])
def test_a_locked_book_is_named_and_a_scrambled_font_is_no_lock(locked):
    lock = {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{locked}"/></encryption>'}
    body = epub({"a.xhtml": "<p>Ebb</p>"}, extra=lock)
    if locked.endswith("otf"):
        assert shapes(read(body)) == [("paragraph", "Ebb")]
    else:
        with pytest.raises(PageError, match="DRM"):
            read(body)


def test_a_word_document_keeps_what_changes_its_meaning():
    formula = (
        "<m:oMath><m:f><m:num><m:r><m:t>a</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den>"
        "</m:f></m:oMath>"
    )
    document = read(
        docx(
            paragraph("Kettles", "Title"),
            paragraph(
                run("It is ")
                + run("not", "<w:dstrike/>")
                + run(" 10")
                + run("6", '<w:vertAlign w:val="superscript"/>')
            ),
            paragraph(run("Half is ") + formula + run("secret", "<w:vanish/>") + run(" &lt;b&gt;")),
            paragraph(
                f"<w:del>{run('old')}</w:del><w:ins>{run('See ')}</w:ins>"
                f"<w:fldSimple>{run('Table 4')}</w:fldSimple>"
            ),
        )
    )
    assert (
        to_text(document.blocks) == "Kettles\n\nIt is ~~not~~ 10^6\n\nHalf is \\frac{a}{2} <b>\n\nSee Table 4"
    )
    assert (document.title, document.media) == ("Kettles", "docx")
    assert "tracked changes" in document.notes[0]


def test_runs_that_look_alike_are_joined_and_keep_their_look():
    def font(name):
        return f'<w:rFonts w:ascii="{name}"/>'

    def field(kind):
        return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'

    link = '<w:r><w:instrText>HYPERLINK "https://example.org/"</w:instrText></w:r>'
    runs = [
        *(run("Hi", font("Arial")), '<w:proofErr w:type="spellStart"/>', run("gh ", '<w:b w:val="0"/>')),
        *(run("wa", "<w:b/>"), run("ter", font("Arial") + "<w:b/>"), run(" unseen", "<w:vanish/>")),
        *(run(" at "), run("noon", '<w:rStyle w:val="Betont"/>'), run(", says ", '<w:rStyle w:val="Blue"/>')),
        *(field("begin"), link, field("separate"), run("the "), run("table"), field("end"), run(".")),
    ]
    styles = '<w:style w:type="character" w:styleId="Betont"><w:name w:val="Emphasis"/></w:style>'
    [block] = read_docx("", docx(paragraph("".join(runs)), styles=styles)).blocks
    assert block.text == "High water at noon, says the table."
    spans = [(span.kind, block.text[span.start : span.end]) for span in block.spans]
    assert spans == [("strong", "water"), ("emphasis", "noon"), ("link", "the table")]

    element = fromstring(f"<w:p {WORD}>{''.join(runs[:5])}</w:p>")
    simplify_runs(element, set())
    assert ["".join(each.itertext()) for each in element] == ["High ", "water"]


def test_clauses_have_the_numbers_that_word_shows():
    def scheme(key, *levels):
        rules = "".join(
            f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{kind}"/>'
            f'<w:lvlText w:val="{text}"/></w:lvl>'
            for depth, (start, kind, text) in enumerate(levels)
        )
        return (
            f'<w:abstractNum w:abstractNumId="{key}">{rules}</w:abstractNum>'
            f'<w:num w:numId="{key}"><w:abstractNumId w:val="{key}"/></w:num>'
        )

    numbering = scheme(1, (6, "decimal", "%1."), (1, "decimal", "%1.%2"), (1, "lowerLetter", "(%3)"))
    numbering += scheme(2, (4, "upperRoman", "Part %1")) + scheme(3, (1, "bullet", "•"))
    numbering += (
        '<w:num w:numId="4"><w:abstractNumId w:val="1"/><w:lvlOverride w:ilvl="0">'
        '<w:startOverride w:val="1"/></w:lvlOverride></w:num>'
    )
    heading = (
        '<w:style w:type="paragraph" w:styleId="Heading1"><w:pPr><w:numPr><w:numId w:val="2"/>'
        "</w:numPr></w:pPr></w:style>"
    )
    places = [(1, 0), None, (1, 0), (1, 1), (1, 2), (1, 2), (1, 1), (1, 2), (3, 0), (4, 0)]
    clauses = (paragraph("x", numbered=place) for place in places)
    document = read(docx(paragraph("Rules", "Heading1"), *clauses, numbering=numbering, styles=heading))
    assert to_text(document.blocks).split("\n\n") == [
        *("Part IV Rules", "6. x", "x", "7. x", "7.1 x", "(a) x", "(b) x", "7.2 x", "(a) x", "- x", "1. x")
    ]
    assert (document.blocks[0].kind, document.blocks[3].marker) == ("heading", "7.")


def test_a_notebook_is_its_prose_code_and_output():
    notebook = read(NOTEBOOK, "a.ipynb")
    assert shapes(notebook) == [
        ("heading", "Walruses"),
        ("paragraph", "With a_1 * b_1."),
        ("code", "if x:\n    count()"),
        ("code", "100%\ndone"),
        ("row", "a\tb"),
        ("row", "1\t2"),
        ("code", "42"),
        ("code", "KeyError: 'tusk'"),
    ]
    assert (notebook.title, notebook.blocks[2].language) == ("Walruses", "python")
    assert "1 picture" in notebook.notes[0]


def test_a_page_saved_as_one_file_is_read_as_the_page():
    page = read(SAVED_PAGE, "menu.mhtml")
    assert (page.title, shapes(page)) == ("Menu", [("paragraph", "Crème is served.")])


@pytest.mark.parametrize(
    ("body", "media"),
    [(BOOK, "epub"), (REPORT, "docx"), (NOTEBOOK, "notebook"), (SAVED_PAGE, "html")],
    ids=range(4),
)
def test_each_is_known_with_no_name_or_type(body, media):
    assert read(body, "download", "application/octet-stream").media == media


@pytest.mark.parametrize(
    ("body", "name", "cause"),
    [
        (BOOK[:-200], "a.epub", "not a whole zip"),
        (REPORT[:100], "a.docx", "not a whole zip"),
        (zipped({"word/document.xml": "<a>"}), "a.docx", "not well-formed"),
        (zipped({"xl/workbook.xml": "<a/>"}), "a.docx", "other than Word's"),
        (b"\xd0\xcf\x11\xe0" + bytes(40), "a.docx", "password"),
        (NOTEBOOK[:-30], "a.ipynb", "not a whole notebook"),
        ('{"worksheets": [], "nbformat": 3}', "a.ipynb", "version 4"),
    ],
    ids=range(7),
)
def test_a_damaged_file_is_explained(body, name, cause):
    with pytest.raises(PageError, match=cause):
        read(body, name)


def test_unpacking_is_bounded_over_all_the_parts():
    filler = f"<a>{' ' * 17 * 2**20}</a>"
    book = epub({"a.xhtml": "<p>Ebb</p>", "b.xhtml": filler * 2})
    for body in (book, docx(paragraph("x"), extra={"word/a.xml": filler, "word/b.xml": filler})):
        with pytest.raises(PageError, match="limit of 32 MB"):
            read(body)


async def test_a_folder_of_them_is_added_searched_and_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "a.epub": BOOK,
        "b.docx": REPORT,
        "~$b.docx": b"\5owner" + bytes(150),
        "c.ipynb": NOTEBOOK.encode(),
        "d.mhtml": SAVED_PAGE.encode(),
        "e.html": b"<p>A whole saved page.</p>",
        "e_files/frame.html": b"<script>advert()</script>",
        "f_files/own.md": b"---\ntags:\n  - zoology\n---\nA note.",
    }
    for name, body in files.items():
        Path("sent", name).parent.mkdir(exist_ok=True)
        Path("sent", name).write_bytes(body)
    added = run_seekread("add", "sent")
    assert (added.returncode, "Added 6 pages." in added.stdout + added.stderr) == (0, True)
    for word, name in {
        "returns": "a.epub",
        "copper": "b.docx",
        "tusk": "c.ipynb",
        "zoology": "own.md",
    }.items():
        assert name in run_seekread("search", "!lib", word).stdout
    async with running("sent/a.epub") as user:
        await user.sees("Ada Moon", "Water returns to the café.")
