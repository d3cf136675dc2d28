"""Titles, names and dates that are on a page but are not its own."""

from datetime import date

import pytest

from seekread.document.model import Source
from seekread.extract.dispatch import extract

PROSE = f"<p>{'The tide rises twice a day because the moon pulls on the oceans. ' * 10}</p>"
BOOK = "The Complete Harbour Pilot"
SPRING = "Spring tides come early"


def read(body, title=SPRING, path="2/tides", head=""):
    page = f"<!doctype html><html lang=en><head><title>{title}</title>{head}</head><body>{body}{PROSE}"
    return extract(Source(f"https://www.example.org/{path}", page.encode()))


@pytest.mark.parametrize(
    ("title", "body", "expected"),
    [
        (f"Berths — {BOOK}", f"<h1><a href=../>{BOOK}</a></h1><h1>Berths</h1>", "Berths"),
        (f"Berths - {BOOK}", f"<h1>{BOOK}</h1><main><h2>Berths</h2></main>", "Berths"),
        (
            f"{SPRING} in March - {BOOK}",
            f"<h1>{BOOK}</h1><main><h2>{SPRING} in March</h2>",
            f"{SPRING} in March",
        ),
        (f"News - {SPRING}", f"<h2>News</h2><h1>{SPRING}</h1>", SPRING),
        (SPRING, f"<div>{SPRING}</div><h1>1. Overview</h1><h1>2. Why spring tides matter</h1>", SPRING),
        (SPRING, f"<h2>{SPRING}</h2><h1 id=a><a href=#a></a>Why spring tides matter</h1>", SPRING),
        ("Early tides", f"<h1>{SPRING} <button>Copy the path</button></h1>", SPRING),
        ("Early tides", f"<h1>{SPRING}<x-tip hidden>Save this for later</x-tip></h1>", SPRING),
        (SPRING, "<h1>Spring tides<span><br>come early</span></h1>", SPRING),
        (f"Question - {SPRING}", f"<h1><span class='label blue'>Question</span> {SPRING}</h1>", SPRING),
        (f"{SPRING} | Example", f"<h1>{SPRING} | Example</h1>", SPRING),
        ("berths [Harbour Wiki]", "<h1>Berths</h1>", "Berths"),
    ],
)
def test_the_title_is_the_pages_own(title, body, expected):
    assert read(body, title).title == expected


@pytest.mark.parametrize("name", ["undefined", "team", "site_admin"])
def test_a_placeholder_is_no_author(name):
    assert read("", head=f"<meta name=author content={name}>").author == ""


def test_a_customer_is_not_the_author():
    review = "<meta itemprop=author content=skipper><meta itemprop=datePublished content=2024-03-05>"

    document = read(f"<h1>{SPRING}</h1><div itemprop=review>{review}</div>")

    assert (document.author, document.published) == ("", None)


def test_the_first_of_many_signed_cards_does_not_name_the_author():
    names = ["Harbour Master", "River Pilot", "Lock Keeper"]
    card = "<div><p>These tables have never once let me down in twenty years.</p><p class=author>{}</p></div>"
    team = "".join(f"<span><span class=author>{name}</span></span>" for name in names)

    assert read(f"<h1>{SPRING}</h1><div>{''.join(map(card.format, names))}</div>").author == ""
    assert read(f"<h1>{SPRING}</h1><div>{team}</div>").author.startswith(names[0])


def test_the_line_under_a_linked_card_is_about_that_card():
    card = "<a href=/oars><div><h2>Oars</h2></div></a><p>By Harbour Works</p>"

    assert read(f"<h1>{SPRING}</h1>{card}").author == ""


def test_a_sections_front_page_takes_no_name_or_date_from_its_stories():
    stories = "".join(f"<h3><a href=/{number}>Story {number}</a></h3>" for number in range(12))
    body = f"<h1>Shipping</h1><p>By Harbour Master</p><p>5 March 2024</p>{stories}"

    section, story = read(body, "Shipping", "shipping"), read(body, "Shipping", "7/shipping")

    assert (section.author, section.published) == ("", None)
    assert (story.author, story.published) == ("Harbour Master", date(2024, 3, 5))


@pytest.mark.parametrize(
    ("line", "is_own"),
    [
        ("Since <a href=/3>the third edition of these tables</a> (2024-03-05), a {}", False),
        ("Changes from version 3.1 (2024-03-05):", False),
        ("Registered: 2024-03-05", False),
        ("Portside (5 March 2024) A {}", True),
    ],
)
def test_a_date_that_the_text_mentions_is_not_its_own(line, is_own):
    rest = "new column gives the height of each tide above the lowest that was ever measured here."

    assert bool(read(f"<h1>{SPRING}</h1><p>{line.format(rest)}</p>").published) == is_own


def thread(signature, body="postmsg", path="forum/1"):
    posts = (
        f"<div class=blockpost>{signature.format(name)}<div class={body}>{text}</div></div>"
        for name, text in [("asker", "Why tides?"), ("second", "The moon."), ("third", "And the sun.")]
    )
    return read(f"<h1>{SPRING}</h1>{''.join(posts)}", path=path)


def test_a_thread_that_declares_nothing_has_the_name_and_day_of_its_first_post():
    document = thread("<h2><a href=/p/1>2024-03-05 10:00</a></h2><b class=username>{}</b>")

    assert (document.author, document.published) == ("asker", date(2024, 3, 5))


@pytest.mark.parametrize(
    "where", [{"path": "forum/1/page-2"}, {"path": "forum/?t=1&start=25"}, {"body": "commtext"}]
)
def test_the_first_reply_on_a_page_did_not_begin_the_thread(where):
    document = thread("<a class=username rel=author>{}</a>", **where)

    assert (document.blocks[0].text, document.author) == ("asker", "")


@pytest.mark.parametrize(
    ("signature", "byline"),
    [
        ("<h3 class=cAuthorPane_author><a href=/u>{}</a> <span>4,522</span></h3>", "asker"),
        ("<div itemprop=author><meta itemprop=name content={0}>{0} <i>16 posts</i></div>", "asker"),
        ("<b class=username>{}</b><time data-short='1 yr'><i>May 5</i><i>1 yr</i></time>", "asker · May 5"),
        ("<b class=username><a href=/u>{} 9</a></b>", "asker 9"),
    ],
)
def test_a_byline_has_no_score_or_second_date(signature, byline):
    assert thread(signature).blocks[0].text == byline


def test_a_sites_front_page_is_not_named_after_one_of_its_stories():
    stories = (f"News from the {subject} of the harbour office" for subject in ("quay", "desk", "launch"))
    body = "".join(f"<h1><a href=/{number}>{story}</a></h1>" for number, story in enumerate(stories))

    assert read(body, "The Harbour Office Journal", path="").title == "The Harbour Office Journal"
