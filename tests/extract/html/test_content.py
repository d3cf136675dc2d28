from pathlib import Path
from statistics import fmean

import msgspec
import pytest

from benchmarks.content import corpus, scores
from seekread.extract.html.choose.groups import Groups
from seekread.extract.html.model.features import Features
from seekread.extract.html.model.model import WEIGHTS, Model, Weights
from seekread.extract.html.model.vocabulary import Vocabulary
from seekread.extract.html.views import blocks_of, parse
from seekread.extract.html.walk.walker import walk
from tests.support.machine import reference_data, require

PROSE = [
    f"The {subject} rises and falls twice a day, and those who live beside it have long planned their work "
    f"around that, keeping careful tables of the {subject} from one year to the next."
    for subject in ("tide", "river", "harbour", "marsh", "estuary", "lagoon", "channel", "bay")
]


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def busy(content):
    links = "".join(f"<li><a href=/{number}>Section {number}</a>" for number in range(30))
    cards = "".join(
        f"<div class=card><h3><a href=/story{n}>Another story, number {n}</a></h3><div>Read more</div></div>"
        for n in range(8)
    )
    return f"""<div class=cookie-banner><p>We use cookies to improve your visit. Accept them all?</p></div>
        <nav><ul>{links}</ul></nav><div class=page><div class=column>{content}</div>
        <div class=related>{cards}</div></div><footer><ul>{links}</ul><p>All rights reserved.</p></footer>"""


def read(html, view="main", url="https://example.org/tides"):
    return blocks_of(parse(html), url, view, title="Tides")


def texts(html, **options):
    return [block.text for block in read(html, **options)[0]]


def test_an_article_keeps_all_that_is_in_it_and_nothing_around_it():
    inside = """<h2>Heights</h2><p>Not so.</p><pre>if high:\n    wait()</pre>
        <table><tr><th>Day<th>Metres<tr><td>1<td>4.2</table>
        <p>Twice, that is.<sup><a href=#fn1>1</a></sup></p>
        <figure><img alt='The quay at low water today'><figcaption>The quay</figcaption></figure>"""
    article = f"<article>{paragraphs(PROSE[:4])}{inside}{paragraphs(PROSE[4:])}</article>"
    blocks, coverage = read(busy(f"{article}<ol><li id=fn1>Mostly.</ol>"))
    middle = ["Heights", "Not so.", "if high:\n    wait()", "Day\tMetres", "1\t4.2", "Twice, that is.[1]"]
    assert [block.text for block in blocks] == [*PROSE[:4], *middle, "The quay", *PROSE[4:], "Mostly."]
    assert coverage.words < coverage.of_words == read(busy(f"{article}<p>Mostly."), "whole")[1].words
    assert (coverage.code_blocks, coverage.of_code_blocks) == (1, 1)


def within_article(middle):
    found = texts(busy(f"<article>{paragraphs(PROSE[:4])}{middle}{paragraphs(PROSE[4:])}</article>"))
    return [text for text in found if text not in PROSE]


def test_a_list_that_the_text_announces_is_kept_though_it_is_all_links():
    names = ["Wind", "Moon", "Rain"]
    links = "".join(f"<li><a href=/{name}>{name}</a>" for name in names)
    lead_in = "The height of a tide has been shown to depend on:"

    assert within_article(f"<p>{lead_in}</p><ul class=related-links>{links}</ul>") == [lead_in, *names]


def test_an_answer_keeps_the_question_on_the_button_that_unfolds_it():
    toggle = "<div class=nav-toggle><p><button>Is it {}?</button></p><img alt=Open></div>"
    item = f"<div>{toggle}<div><p>{{}}</p></div></div>"
    items = [item.format(word, text) for word, text in zip(("safe", "free"), PROSE[6:], strict=True)]

    found = texts(busy(f"<article>{paragraphs(PROSE[:6])}<div>{''.join(items)}</div></article>"))

    assert found[6:] == ["Is it safe?", PROSE[6], "Is it free?", PROSE[7]]


def test_questions_in_a_row_whose_answers_are_not_there_are_left_out():
    questions = [f"Why does the tide come {when} each day?" for when in ("earlier", "twice", "later")]

    assert within_article("".join(f"<h2>{each}</h2>" for each in questions)) == questions[-1:]


def test_text_that_a_page_holds_twice_comes_once():
    copy = f"<div><h2>Heights</h2>{paragraphs(PROSE)}</div>"
    assert texts(busy(f"<article>{copy}{copy}</article>")) == ["Heights", *PROSE]


def test_a_tiny_page_comes_out_whole():
    assert texts("<h1>Hi</h1><p>One.</p><ul><li><a href=a>Two</a></ul>") == ["Hi", "One.", "Two"]


def test_a_small_page_loses_only_its_furniture():
    html = "<nav><a href=/>Home</a></nav><p>One two.</p><div class=sidebar>Ad</div><footer>Mine</footer>"
    assert texts(html) == ["One two."]


def test_a_page_of_nothing_but_a_menu_shows_it():
    assert texts("<nav><a href=a>One</a></nav>") == ["One"]


def test_a_wrapper_named_like_a_menu_is_still_read():
    links = "<a href=/>Home</a>" * 6
    assert PROSE[3] in texts(f"<div class=with-sidebar><div>{links}</div>{paragraphs(PROSE)}</div>")


@pytest.mark.parametrize(
    ("body", "url"),
    [
        ("<div class=bbWrapper>{}</div>", "https://example.org/1"),
        ("<div class=postbody><div class=content>{}</div></div>", "https://example.org/1"),
        ("<div class=reply-body>{}</div>", "https://example.org/forum/1"),
    ],
)
def test_a_thread_keeps_every_post_under_its_author(body, url):
    posts = [PROSE[0], "<blockquote><a class=username>first</a></blockquote>No.", "Thanks!"]
    html = "".join(
        f"<div><a class=username href=/u>user{number}</a> <time>May {number + 1}</time>{body.format(post)}"
        "<div class=signature><div class=bbWrapper>My boat</div></div></div>"
        for number, post in enumerate(posts)
    )
    html = html if "bbWrapper" in body else html.replace("bbWrapper", "motto")
    blocks, _ = read(busy(html), url=url)
    assert [block.text for block in blocks if block.kind == "byline"] == [
        f"user{number} · May {number + 1}" for number in range(3)
    ]
    assert [block.text for block in blocks if block.kind != "byline"] == [PROSE[0], "first", "No.", "Thanks!"]


def test_a_byline_has_the_posts_votes_and_says_which_was_accepted():
    def post(marks, votes, name):
        return (
            f"<div {marks}><div itemprop=upvoteCount>{votes}</div><div class=js-post-body>{PROSE[0]}</div>"
            f"<div class=post-signature><a class=username>{name}</a></div></div>"
        )

    html = post("", 1, "asker") + post("itemprop=acceptedAnswer", "1,204", "first") + post("", "-2", "second")
    blocks, _ = read(busy(html + post("", "Vote", "third")))
    assert [block.text for block in blocks if block.kind == "byline"] == [
        "asker · 1 vote",
        "first · 1,204 votes · accepted",
        "second · -2 votes",
        "third",
    ]


def thread(*posts):
    items = (
        f"<li><a class=username>someone</a><blockquote class=messageText>{p}</blockquote>" for p in posts
    )
    return f"<ol>{''.join(items)}</ol>"


def test_only_what_a_post_quotes_is_a_quotation():
    reply = "<blockquote>Why?<div class=quoteExpand>Click to expand...</div></blockquote>Because."
    blocks, _ = read(thread("Why?", reply))
    assert [(block.text, block.within, block.marker) for block in blocks if block.kind != "byline"] == [
        ("Why?", "", ""),
        ("Why?", ">", ""),
        ("Because.", "", ""),
    ]


def test_a_long_quotation_is_cut_only_if_it_repeats_an_earlier_post():
    old, new = paragraphs(PROSE[:3]), paragraphs(PROSE[3:6])
    found = texts(thread(old, f"<blockquote>{old}</blockquote>Yes.<blockquote>{new}</blockquote>"))
    assert found[5:] == [" ".join(PROSE[0].split()[:20]) + " […]", "Yes.", *PROSE[3:6]]


def test_a_repeated_quotation_of_short_lines_is_cut_between_them():
    lines = [f"The boat in berth {number} leaves on the morning tide each day." for number in range(4)]
    found = texts(thread(paragraphs(lines), f"<blockquote>{paragraphs(lines)}</blockquote>Yes."))
    assert found[6:] == [*lines[:2], "[…]", "Yes."]


@pytest.mark.parametrize(
    "added",
    [
        "<div class=signature>Fair winds to all</div>",
        "<p>Last edited by ann on 3 May 2020</p>",
        "<p><img alt=IMG_0042.jpeg></p>",
    ],
)
def test_what_the_forum_adds_to_a_post_is_left_out(added):
    assert texts(thread(f"<p>{PROSE[0]}</p>{added}", PROSE[1])) == texts(thread(*PROSE[:2]))


def test_a_members_own_words_about_editing_stay():
    said = "Edited by Ann Okafor in 1999, it is still the best almanac"
    assert said in texts(thread(PROSE[0], paragraphs([PROSE[1], said])))


def test_a_photographs_description_goes_though_the_model_would_keep_it(monkeypatch):
    monkeypatch.setattr(Model, "chances", lambda self, drafts, *page: [0.9] * len(drafts))
    found = texts(busy(f"{paragraphs(PROSE[:3])}<p><img alt='A smiling man on a sunny beach'></p>"))
    assert PROSE[2] in found
    assert "A smiling man on a sunny beach" not in found


def test_an_editors_prompt_for_a_description_is_left_out_of_a_post():
    prompt = "enter image description here"

    assert prompt not in texts(thread(PROSE[0], f"<p>{PROSE[1]}</p><p><img alt='{prompt}'></p>"))


def test_a_post_that_is_only_a_picture_keeps_its_name():
    assert "IMG_0042.jpeg" in texts(thread(PROSE[0], "<img alt=IMG_0042.jpeg>"))


def test_a_card_that_is_kept_keeps_its_name(monkeypatch):
    names = [f"A brass compass, number {number}" for number in range(4)]
    cards = "".join(
        f"<div class=card><a href=/c>{name}</a><p>{PROSE[at]}</div>" for at, name in enumerate(names)
    )
    monkeypatch.setattr(
        Model, "chances", lambda self, drafts, *page: [0.1 if draft.linked else 0.9 for draft in drafts]
    )
    found = texts(busy(f"<div>{cards}</div>"))
    assert found[found.index(names[0]) :][:8:2] == names


def test_a_page_that_has_a_sidebar_is_not_one():
    links = "".join(f"<a href=/{number}>Berth {number}</a> " for number in range(9))
    html = f"<p>{PROSE[0]}</p><div class=has-sidebar><p>{PROSE[1]} {links}</p></div>"
    assert any(text.startswith(PROSE[1]) for text in texts(html))


@pytest.mark.parametrize(
    ("before", "names", "is_read"),
    [
        ("<h3><button aria-expanded=false>Fees</button></h3>", "", True),
        ("<div>What does a berth cost?</div>", "", True),
        ("<div>Fees</div>", "tab__content", True),
        ("<div>Fees</div>", "", False),
        ("<button aria-expanded=false>More</button>", "modal", False),
    ],
)
def test_hidden_prose_is_read_if_a_click_unfolds_it(before, names, is_read):
    html = f"{paragraphs(PROSE[1:7])}{before}<div hidden class='{names}'><p>{PROSE[0]}</p></div>"
    assert (PROSE[0] in texts(html, view="whole")) == is_read


def test_posts_that_say_the_same_are_all_kept():
    assert texts("<div class=bbWrapper>Thanks!</div>" * 5).count("Thanks!") == 5


def test_notices_above_a_thread_are_left_out():
    assert PROSE[0] not in texts(busy(f"<p>{PROSE[0]}</p><h1>Tides</h1>{thread(*PROSE[1:4])}"))


def test_alternative_text_is_kept_where_the_text_relies_on_the_picture():
    chart, photograph = "Chart of the heights in March", "A smiling man on a sunny beach"
    pictures = (
        f"<p><img alt='{alt}'></p>{paragraphs([text])}"
        for alt, text in [(chart, PROSE[6]), (photograph, PROSE[7])]
    )
    html = busy(f"<article>{paragraphs(PROSE[:6])}{''.join(pictures)}</article>")
    assert texts(html) == [*PROSE[:6], chart, *PROSE[6:]]
    assert photograph in texts(html, view="whole")


def test_a_long_list_of_links_after_an_article_is_left_out():
    links = "".join(
        f"<li><a href=/{n}>How the boats of harbour {n} spend the winter</a> photo" for n in range(60)
    )
    assert (
        texts(busy(f"<div>{paragraphs(PROSE[:5])}</div><div><h2>Elsewhere</h2><ul>{links}</ul></div>"))
        == PROSE[:5]
    )


def test_a_short_thread_at_a_forum_is_not_outweighed_by_what_follows_it():
    html = busy(f"{thread('Why?', 'Because.')}<div>{paragraphs(PROSE)}</div>")
    assert texts(html, url="https://example.org/forum/1") == ["someone", "Why?", "someone", "Because."]


def test_a_heading_over_nothing_is_left_out():
    filters = "<div><h2>Colour</h2><select></select><h2>Size</h2><select></select></div>"
    html = busy(f"<article>{filters}<h2>Heights</h2>{paragraphs(PROSE)}</article>")
    assert texts(html) == ["Heights", *PROSE]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p><a href=a>Facebook</a> <a href=b>Twitter</a> <a href=c>Email</a>", []),
        ("<p><a href=a>Facebook buys Twitter</a>", ["Facebook buys Twitter"]),
        ("<p>ADVERTISEMENT", []),
        ("<p>1.<p>2.<p>3.", []),
        ("<p>1.<p>Row", ["1.", "Row"]),
        ("<p>Light<p>Strong" * 4, ["Light", "Strong"]),
        ("<p>Heave<p>Ho" * 2, ["Heave", "Ho"] * 2),
        ("<pre>a</pre><p>gives" * 3, ["a", "gives"] * 3),
    ],
)
def test_clutter_is_left_out_and_what_only_resembles_it_is_not(html, expected):
    assert texts(f"<p>Before</p>{html}<p>After") == ["Before", *expected, "After"]


def test_a_post_is_credited_to_its_author_and_not_its_editor():
    signature = "<div class=post-signature><time>{}</time><div class=user-details><a>{}</a></div></div>"
    signatures = signature.format("June 2", "editor") + signature.format("May 1", "asker")
    assert texts(f"<div class=js-post-body>Why?</div>{signatures}") == ["asker · May 1", "Why?"]


def test_an_article_that_embeds_a_post_is_not_a_thread():
    html = busy(f"<article><div class=userContent>What a day.</div>{paragraphs(PROSE)}</article>")
    assert texts(html)[-8:] == PROSE


@pytest.mark.parametrize("marks", ["class=body role=main", "class=section id=s-functions"])
def test_a_manual_keeps_its_lists_of_names(marks):
    names = "".join(f"<div><a href=#f{number}>function_{number}</a></div>" for number in range(40))
    assert "function_39" in texts(busy(f"<div {marks}>{paragraphs(PROSE)}<div>{names}</div></div>"))


def test_the_readability_view_survives_control_characters():
    found = texts(busy(f"<div>&#1;{paragraphs(PROSE)}</div>"), view="readability")
    assert set(PROSE) <= set(found)
    assert "Section 1" not in found


@pytest.mark.parametrize("view", ["main", "readability", "whole"])
@pytest.mark.parametrize("html", ["", "<frameset></frameset>"])
def test_an_empty_page_has_no_blocks(html, view, caplog):
    assert texts(html, view=view) == []
    assert not caplog.records


def test_the_python_documentation_keeps_its_code_and_tables():
    html = Path(require("/usr/share/doc/python3/html/library/stdtypes.html")).read_text("utf-8")
    blocks, coverage = read(html)
    assert coverage.code_blocks == html.count("<pre>")
    assert sum(block.first_row for block in blocks) == html.count("<table")
    assert coverage.words > 0.93 * coverage.of_words
    assert "Report a Bug" not in {block.text for block in blocks}


def test_the_shipped_weights_name_the_features_that_are_made():
    page = walk(parse(busy(paragraphs(PROSE))))
    features = Features(page.drafts, Groups(page), "", "", Vocabulary({}, {}))
    weights = msgspec.json.decode(WEIGHTS.read_bytes(), type=Weights)
    assert tuple(features.candidate_columns()) == weights.groups.features
    assert tuple(features.block_columns([0.5] * len(features.candidates))) == weights.blocks.features


def test_the_shipped_weights_still_read_the_pages_they_were_fitted_on():
    """They were fitted on these pages, so this measures nothing, but it fails if the two drift apart."""
    samples = corpus.load(reference_data("corpus/news"))
    pairs = [(page.text, "\n".join(texts(page.body.decode(), url=page.url))) for page in samples]
    assert fmean(scores.shingle_scores([pair])[2] for pair in pairs) > 0.93


def test_an_issue_is_not_passed_over_as_a_blogs_comments():
    links = "<a href=/a>a pilot</a> " * 30
    issue = (
        f"<h1>Tides</h1>{paragraphs(PROSE[:1])}<div class=comment-list>{links}{paragraphs(PROSE[1:])}</div>"
    )
    assert set(PROSE[1:]) <= set(texts(issue))


def test_pointers_to_other_stories_and_picture_credits_are_left_out():
    extras = "<p>Czytaj też: <a href=/b>Inny port</a></p><p>Foto: Hafenamt</p>"
    article = f"<article>{paragraphs(PROSE[:4])}{extras}{paragraphs(PROSE[4:])}<p>More topics:</p></article>"
    assert texts(busy(article)) == PROSE


def test_an_old_page_in_another_language_loses_its_teasers():
    story = [
        f"Прилив в гавани {n} начинается дважды в день, и лоцманы сверяют таблицы. " * 3 for n in range(5)
    ]
    teaser = (
        "<div><a href=/{0}>Другая новость номер {0}</a><div>Начало этой новости, номер {0}...</div></div>"
    )
    side = "".join(map(teaser.format, range(20)))
    assert texts(f"<div class=l>{side}</div><div class=c>{paragraphs(story)}</div>") == [
        text.strip() for text in story
    ]


def test_a_dialog_is_left_out_unless_it_is_the_page():
    terms = [f"Term {number}: {PROSE[7]}" for number in range(12)]
    dialog = f"<div role=dialog>{paragraphs(terms)}</div>"

    assert texts(busy(f"<div>{paragraphs(PROSE[:4])}{dialog}</div>")) == PROSE[:4]
    assert texts(busy(dialog)) == terms


@pytest.mark.parametrize(("count", "is_kept"), [(2, False), (6, True)])
def test_a_run_of_headings_is_a_list_of_names(count, is_kept):
    names = "".join(f"<h3>Buoy {number}</h3>" for number in range(count))

    found = texts(busy(f"{paragraphs(PROSE[:4])}{names}<h2>Lights</h2>{paragraphs(PROSE[4:])}"))

    assert ("Buoy 1" in found) == is_kept


@pytest.mark.parametrize(("path", "is_front"), [("walks/", True), ("2024/a-walk", False)])
def test_a_front_page_keeps_more_than_its_welcome(monkeypatch, path, is_front):
    def chances(self, drafts, *_):
        return [0.99 if draft.text == PROSE[0] else 0.1 * ("Walk" in draft.text) for draft in drafts]

    monkeypatch.setattr(Model, "chances", chances)
    walks = "".join(f"<div><a href=/{number}>Walk {number}</a></div>" for number in range(20))

    blocks, _ = read(busy(f"<p>{PROSE[0]}</p><div>{walks}</div>"), url=f"https://example.org/{path}")

    assert any("Walk" in block.text for block in blocks) == is_front


@pytest.mark.parametrize(("anchor", "is_kept"), [("id=more", True), ("", False)])
def test_a_section_of_links_stays_among_sections_that_can_be_linked_to(monkeypatch, anchor, is_kept):
    def chances(self, drafts, *_):
        return [
            0.99 if each.text in PROSE else 0.3 * each.text.startswith(("Part", "See")) for each in drafts
        ]

    monkeypatch.setattr(Model, "chances", chances)
    sections = "".join(f"<h2 id=part{number}>Part {number}</h2><p>{PROSE[number]}</p>" for number in range(4))
    more = f"<h2 {anchor}>See also</h2><ul><li><a href=/buoys>See buoys</a></ul>"

    assert (texts(busy(sections + more))[-2:] == ["See also", "See buoys"]) == is_kept


@pytest.mark.parametrize(
    ("question", "is_read"), [("Is the tide helpful?", True), ("Was this page helpful?", False)]
)
def test_hidden_text_after_a_question_is_its_answer_unless_the_reader_was_asked(question, is_read):
    assert (
        PROSE[0] in texts(f"<p>{question}</p><div hidden><p>{PROSE[0]}</p></div>{paragraphs(PROSE[1:])}")
    ) == is_read
