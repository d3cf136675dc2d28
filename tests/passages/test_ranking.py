import pytest
from hypothesis import given
from hypothesis import strategies as st

from seekread.document.model import Block, Document, Span
from seekread.passages.language import is_english_page, may_be_english
from seekread.passages.pieces import PASSAGE_CHARS
from seekread.passages.ranking import RankedPage, across, by_words, rank_words
from seekread.passages.signs import Matching
from seekread.passages.weights import Senses

FILLER = "The weather stayed as it had been, and nobody in the village thought much about it."


def page(*blocks, title="Notes"):
    blocks = (Block("paragraph", block) if isinstance(block, str) else block for block in blocks)
    return Document("https://example.org/", (Block("heading", title, level=1), *blocks), title)


def best(document, query, snippet=""):
    return by_words(document, query, snippet)[0]


TASKS = page(
    Block("paragraph", "Task cancellation", (Span(0, 17, "link", "https://example.org/#stop"),)),
    "A task runs a coroutine, and the loop gives each of them a turn until it is done.",
    "When a task is cancelled, it gets an error at its “next await” — and can’t be resumed after.",
    "Timeouts are built on the same idea, and are the subject of another chapter.",
    title="Cancelling tasks",
)


def test_the_best_is_a_passage_and_not_the_title_or_the_contents():
    assert best(TASKS, "task cancellation").block == 3


@pytest.mark.parametrize("query", ["", "?", "sourdough"])
def test_a_page_with_none_of_the_words_has_no_passages(query):
    assert by_words(TASKS, query) == []


def test_the_snippet_decides_between_passages():
    assert best(TASKS, "task").block == 2
    assert best(TASKS, "task", "... it gets an error at its next await, and ...").block == 3


def test_a_heading_or_a_name_leads_to_the_text_under_it():
    document = page(
        FILLER,
        Block("heading", "Tide tables", level=2),
        "They are printed each January.",
        Block("term", "harbour.depth(at)"),
        Block("term", "harbour.sounding(at)"),
        Block("paragraph", "Returns metres of water.", within=":"),
    )
    found = [best(document, query) for query in ("tide table", "harbour.sounding")]

    assert [(each.block, each.heading) for each in found] == [(3, "Tide tables"), (6, "harbour.depth(at)")]


def bold(text):
    return Block("paragraph", text, (Span(0, len(text), "strong"),))


def test_a_bold_line_is_a_heading_unless_it_is_a_sentence():
    document = page(FILLER, bold("Late fees"), "Ten cents a day.", bold("We never waive a deposit."), FILLER)

    assert (best(document, "late fees").text, best(document, "late fees").heading) == (
        "Ten cents a day.",
        "Late fees",
    )
    assert best(document, "deposit").text == "We never waive a deposit."


@pytest.mark.parametrize(("level", "heading"), [(3, "Watering"), (2, "Warning")])
def test_a_callout_does_not_end_its_section_but_a_section_of_that_name_does(level, heading):
    document = page(
        Block("heading", "Watering", level=2), FILLER, Block("heading", "Warning", level=level), "Ferns rot."
    )

    assert best(document, "ferns").heading == heading


def test_a_definitions_parameters_keep_its_name():
    document = page(
        Block("term", "connect(path)"),
        Block("paragraph", "Opens a database.", within=":"),
        Block("term", "Parameters:", within=":"),
        Block("paragraph", "timeout: how long to wait for a lock.", within="::"),
    )

    assert best(document, "timeout").heading == "connect(path)"


def test_a_parameter_is_found_by_its_own_name():
    document = page(
        Block("term", "listen(port)"),
        Block("paragraph", "Opens a port.", within=":"),
        Block("term", "backlog:", within=":"),
        Block("paragraph", "How many callers may wait.", within="::"),
    )

    assert [(each.block, each.heading) for each in by_words(document, "backlog")] == [(4, "listen(port)")]


def test_a_question_for_a_number_prefers_one_and_references_come_last():
    document = page(
        "The bridge was opened by the mayor, to applause.",
        "The bridge was opened in 1932, to no applause.",
        Block("heading", "References", level=2),
        "When the bridge was opened, 1990, page 4.",
    )

    assert [each.block for each in by_words(document, "when was the bridge opened")] == [2, 1, 4]


def test_a_section_on_footnotes_is_no_back_matter_to_one_who_asks_about_them():
    document = page(
        "Tables and footnotes are described below.",
        Block("heading", "Footnotes", level=2),
        "Write a caret between square brackets.",
    )

    assert not Matching(document, "how to write footnotes").signs(1).back_matter
    assert Matching(document, "square brackets").signs(1).back_matter


def test_a_papers_references_stay_back_matter_though_its_title_has_the_querys_words():
    blocks = (
        Block("paragraph", "Research article"),
        Block("heading", "Clams and tides", level=1),
        Block("paragraph", "We found that clams burrow further down, by a hand's depth, as the tide turns."),
        Block("heading", "References", level=2),
        Block("paragraph", "[1] A. Example, “How deep clams burrow”, Shore Letters, volume 7, page 48."),
    )
    matching = Matching(Document("", blocks, "Clams and tides"), "how deep do clams burrow")

    assert [matching.signs(at).back_matter for at in (1, 2)] == [False, True]


def test_a_thread_gives_its_accepted_answer_before_the_question_or_a_quotation_of_it():
    asked = "My kettle trips the fuse whenever the kettle boils, and I cannot see why the fuse trips."
    document = page(
        *(Block("byline", "asker · 90 votes"), asked),
        *(Block("byline", "first · 1 vote"), Block("paragraph", asked, within=">"), "Buy a new kettle."),
        *(Block("byline", "second · 12 votes · accepted"), "A fuse trips when the element leaks."),
        title="Kettle trips the fuse",
    )
    found = best(document, "kettle trips fuse", snippet=asked)

    assert (found.block, found.byline) == (7, 6)


@pytest.mark.parametrize(("kind", "gap"), [("paragraph", " "), ("code", "\n")])
@pytest.mark.parametrize("lines", [10, 300])
def test_a_long_block_gives_the_lines_that_answer(kind, gap, lines):
    text = gap.join([*[FILLER] * lines, "A heat pump moves warmth.", *[FILLER] * lines])
    found = best(page(Block(kind, text)), "heat pump")

    assert "A heat pump moves warmth." in found.text
    assert found.text.endswith(".")
    assert len(found.text) <= PASSAGE_CHARS


def test_a_file_of_code_has_a_passage_for_each_distant_place():
    text = "\n".join(["connect()", *["pass  # nothing to see on this line"] * 200, "connect(again)"])

    assert len(by_words(page(Block("code", text)), "connect")) == 2


BLOCKS = st.builds(
    Block,
    st.sampled_from(["heading", "paragraph", "term", "byline", "code", "row", "rule"]),
    st.builds(str.__mul__, st.text("ab 北.\n?·1_"), st.sampled_from([1, 300])),
    within=st.sampled_from(["", ":", ">"]),
)


@given(st.lists(BLOCKS, max_size=6), st.text('ab北 ."_') | st.text())
def test_any_passage_is_the_pages_exact_words(blocks, query):
    for found in by_words(Document("", tuple(blocks)), query, query):
        assert found.text == blocks[found.block].text[found.start : found.end]
        assert 0 < len(found.text) <= PASSAGE_CHARS


def ranked(query, *documents):
    return {number: rank_words(Matching(each, query)) for number, each in enumerate(documents)}


def test_across_pages_one_that_lacks_a_rare_word_comes_after_one_that_has_it():
    partial = page("A kettle is a pot with a spout.", FILLER)
    whole = page(FILLER, "A kettle boils.", "Vinegar will descale a kettle.")

    number, found = across(ranked("descale kettle", partial, whole))[0]

    assert (number, found.block) == (1, 3)


def test_across_pages_the_same_words_count_for_more_in_a_page_on_the_querys_subject():
    words = "Some workers were laid off."
    other = page("Globex makes pots.", "Globex is large.", "Globex is old.", FILLER, words)
    meant = page("Acme makes pots.", "Acme is large.", "Acme is old.", FILLER, words)

    number, found = across(ranked("Acme workers laid off", other, meant))[0]

    assert (number, found.text) == (1, words)


def test_pages_that_the_models_could_not_read_keep_their_places_among_those_that_they_did():
    pages = ranked("kettle vinegar", page("A kettle."), page("Kettle vinegar."), page("A kettle, again."))
    for number, relevance in ((0, 5), (2, 9)):
        matching, (candidate,) = pages[number]
        pages[number] = RankedPage(matching, [candidate._replace(score=relevance, senses=Senses(relevance))])

    order = across(pages)

    assert [number for number, _ in order] == [1, 2, 0]
    assert [each.score for _, each in order] == sorted((each.score for _, each in order), reverse=True)


@pytest.mark.parametrize(
    ("text", "is_english"),
    [
        (FILLER, True),
        ("Das Wetter blieb, wie es war, und niemand im Dorf dachte viel darüber nach.", False),
        ("El tiempo siguió como estaba y nadie en el pueblo pensó mucho en ello.", False),
        ("Погода не менялась, и никто в деревне об этом не думал.", False),
        ("天气一直没有变化。", False),
    ],
)
def test_a_pages_language_is_told_by_its_prose(text, is_english):
    code = Block("code", "if this is not that: raise the_error  # for the log, and to be seen\n" * 9)

    assert is_english_page(page(*[f"{text} {text} " * 4] * 3, code).blocks) is is_english


def test_a_few_words_pass_for_english_unless_their_letters_do_not():
    assert may_be_english("café kettle descaling")
    assert not may_be_english("чайник descaling")
