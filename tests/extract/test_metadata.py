import json
from datetime import date

import pytest

from seekread.document.model import Source
from seekread.extract.dispatch import extract
from seekread.extract.metadata.dates import parse_date

PROSE = f"<p>{'The tide rises twice a day because the moon pulls on the oceans. ' * 10}</p>"
DAY = date(2024, 3, 5)


def read(head="", body="<h1>Spring tides</h1>", *, after="", path="tides", language=""):
    page = f'<!doctype html><html lang="{language}"><head>{head}</head><body>{body}{PROSE}{after}'
    return extract(Source(f"https://www.example.org/{path}", page.encode()))


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def linked(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


@pytest.mark.parametrize(
    ("head", "body", "title"),
    [
        ("<title>Spring tides - Example</title>", "", "Spring tides"),
        ("<title>Example | Spring tides</title>", "", "Spring tides"),
        ("<title>Spring tides — Harbour 3.1 manual</title>", "<h1>Spring tides<a>¶</a></h1>", "Spring tides"),
        ("<title>Tides – The Log</title>" + meta("og:site_name", "The Log"), "<h1>The Log</h1>", "Tides"),
        ("<title>Tides - a short guide</title>", "", "Tides - a short guide"),
        ("<title>Why the tides turn twice</title>", "<h1>Tides</h1>", "Why the tides turn twice"),
        ("<title>Example</title>", "<h1>Spring tides</h1>", "Spring tides"),
        ("", "<svg><title>Icon</title></svg><h1>Spring tides</h1>", "Spring tides"),
    ],
)
def test_the_title_comes_without_the_site(head, body, title):
    assert read(head, body).title == title


def test_a_slogan_gives_way_to_the_heading_that_the_address_spells():
    head, body = "<title>Example - All at sea</title>", "<h1>Spring tides come early</h1>"
    assert read(head, body, path="t/spring_tides_come").title == "Spring tides come early"
    assert read(head, body, path="about").title == "All at sea"


def test_a_heading_in_a_menu_is_not_the_title():
    body = "<nav><h2>In sea::tides</h2></nav><h1>Struct Ebb</h1>"
    assert read("<title>Ebb in sea::tides</title>", body).title == "Ebb in sea::tides"


@pytest.mark.parametrize(
    ("head", "body", "title"),
    [
        ("<title>Tides: ten facts</title>", "<h1>Why the tides turn twice</h1>", "Why the tides turn twice"),
        ("<title>Tides: ten facts</title>", "<h1>Join our mailing list</h1>", "Tides: ten facts"),
        ("<title>Ten sea tides</title>", '<h1><a href="/">All about sea tides</a></h1>', "Ten sea tides"),
        ("", '<h1><span class="kicker">Coast</span><span>Tides turn</span></h1>', "Tides turn"),
        ("<title>The tides turn</title>", "<h1><b>On the coast:</b> The tides turn</h1>", "The tides turn"),
        ("", "<h1>Spring tides<br>come early</h1>", "Spring tides come early"),
        ("", "<h1><ruby>港<rt>みなと</rt></ruby>の話</h1>", "港の話"),
        ("<title>Spring tides | Example | Read it now!</title>", "", "Spring tides"),
        ('<title>Tides - Log</title><link rel=canonical href="https://log.example/a">', "", "Tides"),
    ],
)
def test_the_title_is_the_headline_that_readers_see(head, body, title):
    assert read(head, body).title == title


@pytest.mark.parametrize(
    ("byline", "author"),
    [
        ('<p class="byline">By Harbour Master on 5 March 2024</p>', "Harbour Master"),
        ("<p>Von <a>Erster Lotse</a> und <a>Zweiter Lotse</a></p>", "Erster Lotse, Zweiter Lotse"),
        ("<p>Автор: Старший Лоцман</p>", "Старший Лоцман"),
        ("<p>作者：领航员</p>", "领航员"),
        ('<span class="author vcard"><a class="fn">pilot7</a></span>', "pilot7"),
        ('<div class="author">Harbour Master, Senior Editor</div>', "Harbour Master"),
        ('<div class="comment"><b class="author">Passing Sailor</b></div>', ""),
        ('<figure><figcaption class="author">Passing Sailor</figcaption></figure>', ""),
        ('<div><h3><a href="/b">Ten other things to read</a></h3><p class="byline">By Other Hand</div>', ""),
        ('<div class="author">About The Author</div>', ""),
        ("<p>By noon the quay was dry.</p>", ""),
    ],
)
def test_the_author_is_read_from_the_byline_alone(byline, author):
    assert read(body=f"<h1>Spring tides</h1>{byline}").author == author


def test_a_thread_is_by_whoever_began_it():
    def post(text, signature):
        return f"<div><div class=js-post-body>{text}</div><div class=user-details>{signature}</div></div>"

    reply = post("The moon pulls them.", "<a rel=author>Second Poster</a>")
    document = read(
        body=f"<h1>Spring tides</h1>{post('Why are there tides?', '<a>asker</a>')}{reply}", path="forum/1"
    )

    assert (document.author, [name.literal for name in document.reference.authors]) == ("asker", ["asker"])


def test_the_site_or_an_account_gives_way_to_the_byline():
    body = "<h1>Spring tides</h1><p>By Harbour Master</p>"
    for declared in ("The Log", "admin", "desk-2"):
        assert (
            read(meta("author", declared) + meta("og:site_name", "The Log"), body).author == "Harbour Master"
        )
    assert read(meta("author", "Example")).author == ""


@pytest.mark.parametrize("name", ["Master, Harbour", "Ports and Harbours Office"])
def test_one_name_is_not_split(name):
    assert read(meta("author", name)).author == name


def test_author_and_site_come_from_what_the_page_declares():
    graph = [
        {
            "@type": "Article",
            "author": [{"@id": "#desk"}, "Pilots &amp; crew"],
            "publisher": {"name": "The Log"},
        },
        {"@type": "Person", "@id": "#desk", "name": "News desk"},
    ]
    document = read(linked({"@graph": graph}))
    assert (document.author, document.site) == ("News desk, Pilots & crew", "The Log")
    bare = read(meta("article:author", "https://example.org/desk"))
    assert (bare.author, bare.site) == ("", "example.org")


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-05T23:10:00-08:00", "20240305", "2024/3/5", "5.3.2024", "05.03.24", "March 5th, 2024",
        "Tue, 05 Mar 2024 10:00:00 GMT", "Tue Mar 05 10:00:00 UTC 2024", "5. März 2024", "5 de marzo de 2024",
        "2024年3月5日", "5 марта 2024",
    ],
)  # fmt: skip
def test_spellings_of_a_day(text):
    assert parse_date(text) == DAY


@pytest.mark.parametrize(
    "text", ["03/05/2024", "March 2024", "2024-02-31", "1970-01-01", "2999-01-01", "3.11.12"]
)
def test_what_names_no_certain_day_gives_none(text):
    assert parse_date(text) is None


@pytest.mark.parametrize(
    ("page", "origin"),
    [
        ({"head": meta("article:published_time", "2024-03-05T09:00:00Z")}, "meta tag"),
        ({"head": linked({"datePublished": "2024-03-05", "dateModified": "2025-01-01"})}, "structured data"),
        ({"path": "2024/03/05/tides"}, "address"),
        ({"body": "<h1>Tides</h1><p>Updated 1 May 2025. First published 5 March 2024</p>"}, "byline"),
        ({"body": '<h1>Tides</h1><time datetime="2024-03-05">Last Tuesday</time>'}, "byline"),
        ({"body": "<p>03/05/2024</p><h1>Tides</h1>", "language": "en-US"}, "byline"),
        ({"body": "<h1>Tides</h1><p>05/03/2024</p>", "language": "fr"}, "byline"),
        ({"after": '<span class="post-date">Mar 5, 2024</span>'}, "date element"),
        ({"after": "<p>This entry was posted on <b>March 5, 2024</b> under Sea.</p>"}, "page text"),
        ({"head": meta("article:published_time", "2024-03-06T02:30:00Z"), "path": "2024/03/05/a"}, "address"),
    ],
)
def test_a_date_names_its_evidence(page, origin):
    document = read(**page)
    assert (document.published, document.published_from) == (DAY, origin)


@pytest.mark.parametrize(
    "page",
    [
        {"after": "<footer>© 2024 Example</footer>"},
        {"head": meta("article:modified_time", "2024-03-05") + linked({"dateModified": "2024-03-05"})},
        {"head": linked({"@type": "ImageObject", "datePublished": "2024-03-05"})},
        {"body": '<h1>Tides</h1><script>page = {"published": "2024-03-05"}</script>'},
        {"body": '<h1>Tides</h1><p>Last updated: <time datetime="2024-03-05">5 March 2024</time></p>'},
        {"body": '<h1>Tides</h1><time itemprop="dateModified" datetime="2024-03-05">5 March 2024</time>'},
        {"body": "<h1>Tides</h1><p>03/05/2024</p>"},
        {
            "body": "<h1>Tides</h1><p>The highest tide that the harbour gauge has ever recorded came on "
            "5 March 2024, at dawn.</p>"
        },
        {"after": "<p>This finds the entries that were published between March 5, 2024 and today.</p>"},
        {"after": '<div class="comment"><time datetime="2024-03-05">5 March 2024</time></div>'},
        {"after": "".join(f'<p class="date">{day} March 2024</p>' for day in (9, 7, 5))},
    ],
)
def test_with_no_evidence_there_is_no_date(page):
    document = read(**page)
    assert (document.published, document.published_from) == (None, "")
