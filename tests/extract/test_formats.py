import re
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seekread.document.export import to_markdown, to_text
from seekread.document.model import Source
from seekread.errors import PageError
from seekread.extract.dispatch import extract
from seekread.extract.formats.html import Refresh

PAGE = "<!doctype html>\n<title>Café</title>\n<p>Crème brûlée\nis served.</p>\n<pre>a\n  b</pre>\n"
MARKDOWN = "---\ntitle: Café\ndate: 2024-03-05\n---\n\nCrème *brûlée*\nis served.\n\n```py\na\n  b\n```\n"
TEXT = "Café\n====\n\nCrème brûlée is served.\n\n    a\n      b\n"


def read(body, name="page", content_type="", **options):
    body = body.encode() if isinstance(body, str) else body
    return extract(Source(f"https://example.org/{name}", body, content_type, **options))


def shapes(document):
    return [(block.kind, block.text) for block in document.blocks]


@pytest.mark.parametrize(("name", "text"), [("a.html", PAGE), ("a.md", MARKDOWN), ("a.txt", TEXT)])
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("utf-8", "\r\n"), ("utf-8", "\r"), ("cp1252", "\n")],
)
def test_a_file_reads_the_same_however_it_was_saved(name, text, encoding, line_end):
    clean = read(text, name)
    saved = read(text.replace("\n", line_end).encode(encoding), name.upper())
    assert clean.title == "Café"
    assert (saved.title, saved.published, saved.blocks) == (clean.title, clean.published, clean.blocks)


@pytest.mark.parametrize(
    ("declaration", "content_type"),
    [('<meta charset="shift_jis">', ""), ("", "text/html; charset=Shift_JIS")],
)
def test_a_declared_encoding_is_used(declaration, content_type):
    body = f"<html>{declaration}<p>潮の満ち引き</p>".encode("shift_jis")
    assert to_text(read(body, content_type=content_type).blocks) == "潮の満ち引き"


def test_a_stray_byte_far_into_a_page_in_utf_8_spoils_only_itself():
    body = b"<html><meta charset=utf-8><!--" + b"-x" * 40_000 + "--><p>Café ".encode() + b"\xff tide</p>"
    assert to_text(read(body).blocks) == "Café \ufffd tide"


@pytest.mark.parametrize(
    ("body", "name", "content_type", "media", "language"),
    [
        (PAGE, "page", "text/plain", "html", ""),
        (PAGE, "paper.pdf", "application/pdf", "html", ""),
        ("<p>A readme, as its host shows it.", "README.md", "text/html", "html", ""),
        ("<div>A fragment.</div>", "page", "", "html", ""),
        ("Some *words*.", "README.md", "text/plain", "markdown", ""),
        ("Some *words*.", "page", "text/markdown; charset=utf-8", "markdown", ""),
        ("# Tides\n\nThey turn.", "", "", "markdown", ""),
        ("# Tides\n\nThey turn.", "notes.txt", "", "text", ""),
        ("A PDF starts with %PDF-1.7 and so on.", "notes", "text/plain", "text", ""),
        ("# Tides\n\nimport os", "tide.PY?raw=1", "application/octet-stream", "code", "python"),
        ("#!/usr/bin/env bash\nls", "install", "text/plain", "code", "bash"),
        ("all:\n\tcc a.c", "Makefile", "", "code", "make"),
        ('{"tide": 1}', "api", "text/html", "code", "json"),
        ("[]", "api", "application/problem+json", "code", "json"),
        ('<?xml version="1.0"?><rss></rss>', "feed", "", "code", "xml"),
    ],
)
def test_the_kind_comes_from_the_bytes_the_type_and_the_name(body, name, content_type, media, language):
    document = read(body, name, content_type)
    assert (document.media, document.blocks[0].language) == (media, language)


@pytest.mark.parametrize(
    ("body", "name"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(40), "an image"),
        (b"PK\3\4" + bytes(40), "zip archive"),
        (b"\x1f\x8b\x08" + bytes(40), "compressed"),
        (b"\0\0\0\x18ftypmp42", "video"),
        (bytes(range(256)), "binary data"),
        ("Tides".encode("utf-16-le"), "UTF-16"),
    ],
    ids=repr,
)
def test_other_kinds_are_named_whatever_their_label(body, name):
    with pytest.raises(PageError, match=name) as raised:
        read(body, content_type="text/html")
    assert raised.value.problem == "unsupported"


@pytest.mark.parametrize(
    ("body", "problem"), [(b" \n", "empty"), (b"a" * (32 * 2**20 + 1), "too_large")], ids=len
)
def test_nothing_and_too_much_are_refused(body, problem):
    with pytest.raises(PageError) as raised:
        read(body)
    assert raised.value.problem == problem


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
@pytest.mark.parametrize(
    "body", [b"Ebb\0\n", b"Eb\0b", b"Ebb" + bytes(60)], ids=["after", "inside", "padding"]
)
def test_a_stray_nul_is_dropped(name, body):
    assert shapes(read(body, name)) == [("paragraph", "Ebb")]


def test_a_no_break_space_may_follow_a_headings_mark():
    assert shapes(read("#\xa0Tides\n", "a.md")) == [("heading", "Tides")]


def test_a_self_closed_script_does_not_swallow_xhtml():
    body = (
        '<?xml version="1.0"?><html><head><script src="a.js"/></head><body><p>One<br/>two</p></body></html>'
    )
    assert shapes(read(body)) == [("paragraph", "One\ntwo")]


def test_markdown_has_front_matter_tables_anchors_and_resolved_links():
    document = read(
        '+++\ntitle = "Tides: a guide"\nauthor = "Harbour office"\ndate = 2024-03-05T10:00:00Z\n+++\n'
        "## High `water`!\n\n[Next](next.md)\n\n## High water\n\n| a | b |\n|---|---|\n| 1 | 2 |\n",
        "docs/tides.md",
    )
    assert (document.title, document.author) == ("Tides: a guide", "Harbour office")
    assert (document.published, document.published_from) == (date(2024, 3, 5), "front matter")
    assert [block.anchors for block in document.blocks if block.level] == [("high-water",), ("high-water-1",)]
    assert document.blocks[1].spans[0].target == "https://example.org/docs/next.md"
    assert shapes(document)[-2:] == [("row", "a\tb"), ("row", "1\t2")]


def test_prose_between_two_rules_is_not_front_matter():
    assert "Mind the tide." in to_text(read("---\nMind the tide.\n\n---\nMore.", "a.md").blocks)


def test_text_is_reflowed_only_where_it_was_wrapped():
    document = read(
        "The tide rises twice a day because the moon pulls on the\noceans: see https://example.org/tides.\n\n"
        "Roses are red\nThe sea is blue\n\n- one\n  more\n- two\n\nHour    Height\n6       1.2\n",
        "notes.txt",
    )
    assert shapes(document) == [
        (
            "paragraph",
            "The tide rises twice a day because the moon pulls on the oceans: see https://example.org/tides.",
        ),
        ("paragraph", "Roses are red\nThe sea is blue"),
        ("paragraph", "one more"),
        ("paragraph", "two"),
        ("code", "Hour    Height\n6       1.2"),
    ]
    assert document.blocks[0].spans[0].target == "https://example.org/tides"
    assert document.title == "notes.txt"


def test_source_code_is_kept_exactly():
    code = "def tide():\n\tif True:\n\n\t\treturn '<b>'"
    assert shapes(read(code + "\n", "tide.py")) == [("code", code)]


def test_json_is_laid_out_unless_it_is_broken_or_absurdly_deep():
    assert read('{"a":[1.10]}', "a.json").blocks[0].text == '{\n  "a": [\n    1.10\n  ]\n}'
    for body in ('{"a":', "[" * 5000 + "]" * 5000):
        assert read(body, "a.json").blocks[0].text == body


def test_a_supplier_fills_in_what_the_body_does_not_say():
    supplied = {"via": "exa", "title": "Tides", "published": date(2020, 1, 2), "notes": ("Ten pages only.",)}
    document = read("<nav><a href=/a>Home</a></nav><p>Text.", trimmed=True, **supplied)
    assert (document.title, document.published, document.published_from) == ("Tides", date(2020, 1, 2), "exa")
    assert (document.notes, to_text(document.blocks)) == (("Ten pages only.",), "Home\n\nText.")
    own = read(MARKDOWN, "a.md", **supplied)
    assert (own.title, own.published) == ("Café", date(2024, 3, 5))


@pytest.mark.parametrize("content", ["0;url=/next", "0; URL='/next'", "2.5, /next", " 0 ; url = next "])
def test_a_meta_refresh_is_followed(content):
    with pytest.raises(Refresh) as raised:
        read(f'<html><meta http-equiv="Refresh" content="{content}"><p>Moved.')
    assert raised.value.url == "https://example.org/next"


@pytest.mark.parametrize(
    "markup",
    [
        '<noscript><meta http-equiv="refresh" content="0;url=/no-script"></noscript>',
        '<meta http-equiv="refresh" content="5">',
        '<meta http-equiv="refresh" content="5;url=/page#top">',
        '<meta http-equiv="refresh" content="1800;url=/signed-out">',
        '<meta http-equiv="refresh" content="0;url=file:///notes.txt">',
        '<meta http-equiv="refresh" content="0;url=http://[">',
    ],
)
def test_other_refreshes_leave_the_page_to_be_read(markup):
    assert shapes(read(f"<html><head>{markup}</head><p>Stay.")) == [("paragraph", "Stay.")]


TAGS = "<html> <p> <h1> </h1> <pre> <td> <li> <title> </title> <time> <frameset> <svg>"
MARKS = '--- === ``` # - 1. [a](b) {"a": title: word 2024-03-05 31.02.2024'


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.log"])
def test_a_terminals_sequences_are_dropped_whole(name):
    link = "\x1b]8;;https://example.org/\x1b\\tests\x1b]8;;\a"
    document = read(f"\x1b[?25l\x1b[2KAll {link} \x1b[1;38:5:2mpassed\x1b(B\x1b[m [1m]", name)
    assert to_text(document.blocks) == "All tests passed [1m]"


CONTROLS = "&#27; &#x9b; &#x202e; \x1b[2J \x9b \u202e"
DECLARATIONS = (
    '<meta name="author" content="&#27;a">',
    '<script type="application/ld+json">{"headline": "\\u001b", "author": [3, "\\u009ba"]}</script>',
)
PIECES = st.sampled_from([*f"{TAGS} {MARKS} {CONTROLS}".split(), *"\n\r\t \x0c\x85", "\n\n", *DECLARATIONS])


@settings(max_examples=400)
@given(
    st.lists(PIECES.map(str.encode) | st.binary(max_size=3), max_size=25).map(b"".join),
    st.sampled_from(["a", "a.html", "a.xhtml", "a.md", "a.txt", "a.json", "a.py", "%1b.txt"]),
)
def test_any_bytes_give_clean_text_or_a_named_error(body, name):
    try:
        document = read(body, name)
    except PageError as error:
        shown = str(error)
    else:
        shown = document.title + document.author + to_text(document.blocks) + to_markdown(document)
    assert shown
    assert not re.search("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", shown)
