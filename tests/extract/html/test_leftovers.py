"""What the main view clears from the text that was chosen, and the like things that it must leave."""

import pytest
from msgspec.structs import replace

from seekread.extract.html.choose.pictures import without_repeating_pictures
from seekread.extract.html.views import parse
from seekread.extract.html.walk.walker import walk
from tests.extract.html.test_content import PROSE, paragraphs, read, texts, thread

LONG, OTHER = PROSE[:2]


def plain(html):
    return texts(f"<p>{PROSE[7]}</p>{html}")[1:]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("The yawl <img alt='The Yawl'>", "The yawl"),
        ("As <img alt=Ann> Ann said, it is late.", "As Ann said, it is late."),
        ("<table><tr><th>Boat<th>Grade<tr><td>Yawl<td><img alt=Easy> Easy</table>", "Yawl\tEasy"),
    ],
)
def test_a_picture_that_only_repeats_the_words_beside_it_is_left_out(html, expected):
    assert plain(html)[-1] == expected
    assert read(html, "whole")[0][-1].text != expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("Press the <img alt='gear icon'> Button.", "Press the gear icon Button."),
        ("<img alt='The sum of all tides'> is zero.", "The sum of all tides is zero."),
        ("<img alt='Not in this plan'> Towing", "Not in this plan Towing"),
        ("<img alt='cross icon'> Towing", "cross icon Towing"),
        ("It sank. <img alt=':frowning:'>", "It sank. :frowning:"),
        ("<img alt='a + b = c + d'> QED.", "a + b = c + d QED."),
        ("<img alt='Windows logo key'> + L locks it.", "Windows logo key + L locks it."),
        ("<img alt='Contains peanuts and sesame'> £6", "Contains peanuts and sesame £6"),
        ("<img alt='Nicht im Tarif enthalten'> Bergung", "Nicht im Tarif enthalten Bergung"),
        ("<img alt='0 < p < q < 1'>, so it ends.", "0 < p < q < 1, so it ends."),
        ("So <img alt='f(x)'> = f(x+1).", "So f(x) = f(x+1)."),
        ("Price check <img alt=check>", "Price check check"),
        ("<img alt=car> Cargo is extra.", "car Cargo is extra."),
        ("<table><tr><th>Boat<th>Flag<tr><td>Yawl<td><img alt='Flag image'></table>", "Yawl\tFlag image"),
    ],
)
def test_a_picture_that_says_something_stays(html, expected):
    assert plain(html)[-1] == expected


def test_a_line_that_loses_a_picture_is_counted_as_it_then_is():
    name = "潮汐表は毎年改められる"
    line = f"<a href=/>{{}}{name}</a>、港の事務所で誰でも受け取ることができる。".format
    shown, bare = (walk(parse(line(each))).drafts[0] for each in (f"<img alt={name}>", ""))
    assert replace(without_repeating_pictures(shown), runs=()) == replace(bare, runs=())


@pytest.mark.parametrize(
    "line",
    [
        "<button disabled>Sold out</button>",
        "<label><input type=radio>True</label>",
        "<a href=#n>Repealed</a>",
        "<a href=/report.pdf>Report</a>",
    ],
)
def test_a_line_that_can_be_clicked_stays_however_often_it_is_true(line):
    html = "".join(f"<h3>Number {number}</h3><p>{line}</p>" for number in range(4))
    assert plain(html) == texts(html, view="whole")


def test_a_button_on_every_card_goes_but_what_cards_have_in_common_stays():
    card = "<h3>Boat {0}</h3><p>Free</p><p><a href=/{0}>Details</a></p><button>Mark as seen</button>"
    assert plain("".join(map(card.format, range(4)))) == [
        text for number in range(4) for text in (f"Boat {number}", "Free", "Details")
    ]


def test_a_teaser_that_is_given_for_two_screens_is_shown_once():
    teaser = "<h3><a href=/{0}>How the {0} was dredged</a></h3><p>By the {0} office</p>".format
    html = teaser("bay") + teaser("marsh") + teaser("bay")
    assert plain(html) == plain(teaser("bay") + teaser("marsh"))


FIGARO, BARBER = (f"<h3><a href=/{name}>A night with the {name}</a></h3>" for name in ("count", "barber"))


@pytest.mark.parametrize(
    "html",
    [
        f"{FIGARO}<p>19:30</p>{BARBER}<p>18:00</p>{FIGARO}<p>21:00</p>",
        f"<h2>Monday</h2>{FIGARO}<p>19:30</p><h2>Friday</h2>{FIGARO}<p>19:30</p>",
        f"{FIGARO}<h4>Act 1</h4><p>19:30</p>{BARBER}<p>18:00</p>{FIGARO}<h4>Act 2</h4><p>21:00</p>",
    ],
)
def test_a_title_that_comes_again_keeps_its_own_details(html):
    assert plain(html) == texts(html, view="whole")


def test_a_teasers_subtitle_goes_with_its_copy():
    teasers = f"{FIGARO}<h4>Act 1</h4>{BARBER}<h4>Act 2</h4>"
    assert plain(f"{teasers}{FIGARO}<h4>Act 1</h4>") == plain(teasers)


def test_what_a_teasers_copy_adds_follows_the_teaser():
    assert plain(f"{FIGARO}<p>Free</p><p>Hall</p>{FIGARO}<p>Free</p><p>New</p>")[1:] == [
        "Free",
        "Hall",
        "New",
    ]


def test_the_name_of_a_section_stays_over_each_of_its_teasers():
    html = "".join(f"<h3><a href=/boats>Boats</a></h3><p>{text}</p>" for text in PROSE[:2])
    assert plain(html) == ["Boats", LONG, "Boats", OTHER]


def test_a_name_that_a_card_gives_twice_keeps_its_bullet_and_both_anchors():
    blocks, _ = read("<ul><li><p><a href=/yawl>The yawl</a></p><h3 id=yawl>The yawl</h3><p>Two masts</ul>")
    assert (blocks[0].kind, blocks[0].marker, blocks[0].anchors) == ("heading", "-", ("yawl",))
    assert len(blocks) == 2


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([LONG, LONG], [LONG]),
        ([LONG, OTHER, LONG, OTHER, LONG], [LONG, OTHER, LONG]),
        ([LONG, "Ann, Kiel", LONG, "Ann, Kiel"], [LONG, "Ann, Kiel"]),
        ([LONG, OTHER[:150] + "…", LONG, OTHER, PROSE[2]], [LONG, OTHER, PROSE[2]]),
    ],
)
def test_text_that_is_given_again_at_once_is_shown_once(given, expected):
    assert plain(paragraphs(given)) == expected


@pytest.mark.parametrize(
    "html",
    [
        paragraphs([LONG, "To say that again.", LONG]),
        paragraphs(["It read:", LONG, OTHER, "It now reads:", LONG, OTHER, "Unless it rains."]),
        f"<p>{LONG}</p><ol><li>{LONG}<li>{OTHER}</ol>",
        f"<p>{LONG}</p><pre>{LONG}</pre>",
        paragraphs(["Oil", LONG, "Balm", LONG, "Wax", LONG]),
        f"<h2>Ebb</h2><p>{LONG}</p><p>{OTHER}</p><h2>Flow</h2><p>{LONG}</p><p>{OTHER}</p>",
        paragraphs([f"{LONG}<br>Heave ho"] * 2),
    ],
)
def test_text_that_is_meant_twice_stays(html):
    assert plain(html) == [block.text for block in read(html, "whole")[0]]


def test_a_caption_that_is_only_a_credit_goes():
    figure = "<figure><img src=a.png><figcaption>{}</figcaption></figure>".format
    credits = ["Photo by Harbour Office", "Credit: Harbour Office", "Harbour Office / Shutterstock"]
    captions = ["Image by image, the tide falls", "Source: Harbour Office", "Shutterstock buys a rival"]
    assert plain("".join(map(figure, credits + captions)) + paragraphs([LONG])) == [*captions, LONG]


@pytest.mark.parametrize(
    "html",
    [
        "<figure><figcaption>Photograph by Harbour Office of the flood, 1936</figcaption></figure>",
        "<figure><figcaption>Bild: Aufbau der Pumpe</figcaption></figure>",
        "<ul><li>Photo: 35 mm, recent<li>Fee: £5</ul>",
        "<p><a href=/join>Sign up</a> and type the code that comes to your inbox.</p>",
        "<p>We keep your address if you subscribe to our newsletter; see <a href=/6>rule 6</a>.</p>",
        "<table><tr><th>Deed<th>Points<tr><td><a href=/join>Sign up</a> for our newsletter<td>50</table>",
    ],
)
def test_what_only_resembles_a_credit_or_an_invitation_stays(html):
    assert plain(html) == texts(html, view="whole")


def test_an_invitation_to_the_sites_newsletter_goes_but_a_sentence_about_one_stays():
    invitation = "<a href=/join>Sign up</a> for our weekly newsletter."
    report = "Few subscribe to <a href=/post>the port's newsletter</a> now."
    assert plain(paragraphs([invitation, report])) == ["Few subscribe to the port's newsletter now."]


def replies(*posts):
    return [(block.text, block.within) for block in read(thread(*posts))[0] if block.kind != "byline"]


@pytest.mark.parametrize(
    "quoting",
    [
        "<div class=bbcode_quote><div>Why?</div></div>",
        "<div class=Quote>Why?</div>",
        "<table><tr><td class=alt2><div>Why?</div></table>",
        "<div class=quote><blockquote>Why?</blockquote></div>",
    ],
)
def test_a_quotation_that_a_forum_draws_without_its_element_is_not_the_repliers_words(quoting):
    assert replies("Why?", f"{quoting}Because.") == [("Why?", ""), ("Why?", ">"), ("Because.", "")]


def test_an_earlier_paragraph_in_a_reply_is_a_quotation_though_nothing_marks_it():
    found = replies(paragraphs([LONG, "Thanks!"]), paragraphs([LONG, "It does.", "Thanks!"]))
    assert found[2:] == [(" ".join(LONG.split()[:20]) + " […]", ">"), ("It does.", ""), ("Thanks!", "")]


def test_an_answer_stays_its_writers_own_when_the_question_shows_an_extract_of_it():
    found = replies(f"Why?<blockquote>{LONG}</blockquote>", paragraphs([LONG, OTHER]))
    assert found[2:] == [(LONG, ""), (OTHER, "")]


def test_a_post_that_is_all_quotation_is_not_its_senders_words():
    assert replies("Why?", "<div class=quote>Why?</div>", "So.")[1] == ("Why?", ">")
    wrapped = "<a class=username>someone</a><div class=quote><div class=bbWrapper>{}</div></div>".format
    assert not any(block.within for block in read(wrapped("Why?") + wrapped("So."))[0])


def test_a_post_that_is_shown_again_whole_is_not_a_quotation():
    assert replies("Why?", LONG, "So.", LONG)[-1] == (LONG, "")


def test_an_outside_text_is_cut_the_second_time_that_it_is_quoted_unless_words_are_struck():
    def second(text):
        return replies(*[f"<blockquote>{text}</blockquote>{reply}" for reply in ("Why?", "So.")])[2][0]

    assert second(LONG).endswith("[…]")
    assert second(f"<s>No.</s> {LONG}") == f"No. {LONG}"


def test_a_name_within_a_post_does_not_sign_it():
    post = "<div class=message><div class=bbWrapper>Ask <a class=username>pilot</a>.</div>{}</div>".format
    blocks, _ = read(post("<a class=username>first</a>") + post("<a class=username>second</a>"))
    assert [block.text for block in blocks if block.kind == "byline"] == ["first", "second"]


def test_a_quotation_is_cut_after_its_greeting_too():
    asked = paragraphs(["Hello all,", LONG, OTHER])
    found = replies(asked, f"<blockquote>{asked}</blockquote>Yes.")
    assert [text for text, _ in found[3:]] == ["Hello all,", " ".join(LONG.split()[:18]) + " […]", "Yes."]


def test_an_opening_post_that_is_given_twice_is_shown_once_under_its_author():
    post = "<div class={}><a class=username>{}</a><div class=bbWrapper>{}</div></div>".format
    rest = post("message", "second", "Which tide?") + post("message", "second", "The spring tide.")

    assert texts(post("starter", "first", "Which tide?") + rest) == [
        *("first", "Which tide?"),
        *("second", "The spring tide."),
    ]
    assert texts(post("message", "first", "Which tide?") + rest).count("Which tide?") == 2


def test_a_manuals_table_of_links_to_the_pages_beside_it_goes():
    links = "<tr><td><a href=a>Prev</a><td><a href=b>Next</a><tr><td>Berths<td>Buoys"
    assert plain(f"<div class=navheader><table>{links}</table></div><p>{LONG}</p>") == [LONG]
