"""A quote is what the page showed, under its own author's name, at an address that lasts."""

import json
from datetime import UTC, date, datetime
from urllib.parse import unquote

import pytest
from msgspec.structs import replace

from seekread.document.export import to_text
from seekread.document.model import Page, Source
from seekread.extract.dispatch import extract
from seekread.library import briefs, citing, excerpts
from tests.support.machine import run_seekread

URL = "https://example.org/a"


def page_of(html, url=URL, **source):
    document = extract(Source(url, html.encode(), "text/html; charset=utf-8", **source), "main")
    return Page(URL, document, datetime.now(UTC), source.get("via", ""))


def quote_of(page, words, **options):
    index = next(index for index, block in enumerate(page.document.blocks) if words in block.text)
    return excerpts.make(page, index, index, words, **options)


def test_a_quote_from_an_entry_in_a_manual_names_the_entry():
    entry = "<dl><dt>kettle.boil(litres)</dt><dd><p>Never call this function when it is empty.</p></dd></dl>"
    page = page_of(f"<h1>Kettles</h1><h2>Functions</h2>{entry}<p>That is all of them.</p>", trimmed=True)
    assert "“kettle.boil(litres)”" in citing.cited(quote_of(page, "Never call this function"))
    assert quote_of(page, "That is all").heading == "Functions"


def test_the_summary_under_a_headline_is_not_cited_as_a_section():
    summary = "The harbour has said for a year that its channel would be ready by autumn, " * 2
    page = page_of(f"<h1>Dredging</h1><h2>{summary}</h2><p>It is not ready.</p>", trimmed=True)
    assert "The harbour has said" not in citing.cited(quote_of(page, "It is not ready."))


def test_struck_words_are_marked_in_every_form():
    page = page_of("<p>It came up. The plan is <del>not</del> approved. So it goes.</p>", trimmed=True)
    for words in ("The plan is not approved.", "The plan is ~~not~~ approved."):
        quote = excerpts.make(page, 0, 0, words)
        assert (
            quote.text
            == json.loads(briefs.to_json(briefs.Brief([quote])))[0]["text"]
            == "The plan is ~~not~~ approved."
        )
        assert citing.cited(quote).startswith("> The plan is ~~not~~ approved.\n")
    assert "is ~~not~~ approved" in to_text(page.document.blocks)


def test_of_the_same_words_twice_the_chosen_ones_are_quoted():
    page = page_of("<p><s>It is safe.</s> It is safe.</p>", trimmed=True)
    assert quote_of(page, "It is safe.").text == "~~It is safe.~~"
    assert quote_of(page, "It is safe.", start=12).text == "It is safe."


def test_words_that_run_over_blocks_keep_their_striking_however_they_are_spaced():
    page = page_of("<p>First. It is <s>not</s> so.</p><p>Nor <s>is</s> this. Last.</p>", trimmed=True)
    assert (
        excerpts.make(page, 0, 1, "It is not so. Nor is this.").text
        == "It is ~~not~~ so.\n\nNor ~~is~~ this."
    )


def post(author, body, day=""):
    return f'<div><a class="username">{author}</a><time>{day}</time><div class="bbWrapper">{body}</div></div>'


def test_a_quote_from_a_thread_is_its_own_posts():
    page = page_of(
        '<meta property="article:published_time" content="2020-01-02">'
        + post("ada", "<h2>My theory</h2><p>Tides are caused by fish.</p>")
        + post("grace", "<p>It is the moon.</p><h2>Proof</h2><p>Look up at night.</p>", "3 May 2024")
        + post("", "<p>Nobody knows at all.</p>")
        + post("alan", "<p>Both of them are.</p>", "yesterday")
    )
    found = [
        quote_of(page, words) for words in ("by fish.", "the moon.", "Look up", "Nobody knows", "Both of")
    ]
    assert [(quote.author, quote.heading, quote.published) for quote in found] == [
        ("ada", "My theory", date(2020, 1, 2)),
        ("grace", "", date(2024, 5, 3)),
        ("grace", "Proof", date(2024, 5, 3)),
        ("", "", None),
        ("alan", "", None),
    ]
    assert "— grace, " in citing.cited(found[1])
    assert excerpts.make(page, found[0].block, found[1].block).author == "ada, grace"


@pytest.mark.parametrize(
    ("html", "ends"),
    [
        ("The lake covers 40 km<sup>2</sup>", "The lake covers 40"),
        ("CO<sub>2</sub> rose, as did 2<sup>n + 1</sup> of them", "rose, as did|of them"),
        (r'<span class="math">\(\alpha + b\)</span>-rays are the first kind', "are the first kind"),
        ('<img src="a.png" alt="A chart of it"> Sales rose that year', "Sales rose that year"),
        ('Sales rose that year.<sup><a href="#n">3</a></sup>', "Sales rose that"),
        ('<ul><li><input type="checkbox" disabled> Buy more milk</li></ul>', "Buy more milk"),
        ("<q>It is done</q> he said", "It is done|he said"),
        ("Call <code>run_in_executor</code> first", "Call run_in_executor first"),
        ("湖の面積は40km<sup>2</sup>である", "湖の面積は|である"),
    ],
)
def test_a_link_starts_and_ends_on_words_that_a_browser_shows(html, ends):
    link = excerpts.make(page_of(html, trimmed=True), 0, 0).link
    assert [unquote(end) for end in link.partition("text=")[2].split(",")] == ends.split("|")


def test_a_link_leaves_out_words_that_were_chosen_in_part():
    assert quote_of(page_of("<p>Walruses sleep afloat</p>", trimmed=True), "ses sleep afl").link.endswith(
        "=sleep"
    )


def test_a_page_saved_under_a_signed_address_is_cited_at_the_one_that_was_asked_for():
    page = page_of("<p>Words.</p>", "https://cdn.example.net/a?Expires=9&Signature=abcdefgh", trimmed=True)
    assert excerpts.make(page, 0, 0).url == URL


def test_a_snippet_from_the_library_marks_struck_words(tmp_path):
    (note := tmp_path / "plan.md").write_text("The plan is ~~not~~ approved.")
    run_seekread("add", str(note))
    assert "is ~~not~~ approved" in run_seekread("search", '!lib "is not approved"').stdout


def test_a_quote_that_was_stored_with_a_token_is_exported_without_it():
    quote = replace(
        excerpts.make(page_of("<p>Words.</p>", trimmed=True), 0, 0), link=f"{URL}?token=abcdefgh#x"
    )
    assert f"({URL}#x)" in citing.cited(quote)
    assert "abcdefgh" not in briefs.to_json(briefs.Brief([quote]))


def test_a_rule_within_a_post_does_not_end_it():
    posts = [
        ('<a class="username">ada</a>', "<p>My kettle sings.</p><hr><p>Edit: it has stopped.</p>"),
        ("", "<p>Descale it.</p>"),
        ('<a class="username">bob</a>', "<p>Mine hums.</p>"),
    ]
    page = page_of(
        "".join(f'<article>{who}<div class="bbWrapper">{said}</div></article>' for who, said in posts)
    )
    assert [quote_of(page, words).author for words in ("stopped", "Descale", "hums")] == ["ada", "", "bob"]
