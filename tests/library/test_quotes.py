import json
from datetime import date

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from seekread.document.model import Block, Span
from seekread.errors import LibraryError
from seekread.library import briefs, citing, excerpts, export, history, pages, quotes
from tests.support.samples import outcome, page, save

A = "https://example.org/a"
CODE = "def stop():\n    return '```'"
PAGE = page(
    A,
    Block("heading", "Cleaning up", level=2),
    "A request to stop is only a request. The task learns of it at its next await.",
    Block("code", CODE, language="python"),
    "Short, well-known & true.",
    title="Cancelling",
    published=date(2024, 3, 18),
)


def html(markdown):
    return MarkdownIt().enable(["table", "strikethrough"]).render(markdown)


def test_a_quote_cites_itself():
    quote = excerpts.make(PAGE, 1, 1, query="cancel", note="Key point")

    assert citing.cited(quote) == (
        "> A request to stop is only a request. The task learns of it at its next await.\n\n"
        f"— [Cancelling]({A}#:~:text=A%20request%20to%20stop%20is,it%20at%20its%20next%20await.), "
        f"“Cleaning up”, published 2024-03-18, retrieved {PAGE.retrieved.astimezone().date()}\n\n"
        "Note: Key point\n"
    )
    (data,) = json.loads(briefs.to_json(briefs.Brief([quote])))
    assert (data["text"], data["url"], data["query"]) == (PAGE.document.blocks[1].text, A, "cancel")


def test_a_link_escapes_what_a_text_directive_reserves():
    assert excerpts.make(PAGE, 3, 3).link == f"{A}#:~:text=Short%2C%20well%2Dknown%20%26%20true."


def test_a_link_names_enough_words_to_pass_an_earlier_match():
    start = "one two three four five"
    twins = page(A, f"{start} and no more", f"{start} six seven eight nine ten {'x ' * 9}end")

    assert "five%20six%20seven%20eight%20nine%20ten," in excerpts.make(twins, 1, 1).link


def test_a_pdf_is_cited_by_its_page():
    quote = excerpts.make(page(A, Block("paragraph", "Words.", page=7)), 0, 0)

    assert quote.link == f"{A}#page=7"
    assert "page 7" in citing.cited(quote)


@pytest.mark.parametrize(
    ("first", "text"),
    [(2, None), (2, "    return '```'"), (1, f"The task learns of it at its next await.\n\n{CODE}")],
)
def test_code_stays_code(first, text):
    rendered = html(citing.cited(excerpts.make(PAGE, first, 2, text)))

    assert "    return '```'\n</code></pre>" in rendered
    assert "A request" not in rendered


@pytest.mark.parametrize(
    "words", ["<img src=x> *a* [b](https://example.net)", "# 1986. `x` &amp;", "1986. A year", "---"]
)
def test_words_stay_words_whatever_they_look_like(words):
    made = page(A, Block("heading", f"{words}.", level=2), words, title=words, author=words)
    quote = replace(excerpts.make(made, 1, 1, query=words), agent_note=words)
    rendered = html(briefs.to_markdown(briefs.Brief([quote])))

    assert rendered.count(words.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")) == 8


def test_links_within_the_words_are_left_behind():
    made = page(A, Block("paragraph", "See the guide", (Span(8, 13, "link", "https://example.net"),)))

    assert citing.cited(excerpts.make(made, 0, 0)).startswith("> See the guide\n")


def test_the_same_words_are_one_quote_and_no_note_is_lost(db):
    first, was_new = quotes.add(db, excerpts.make(PAGE, 1, 1, note="First."))
    second, is_new = quotes.add(db, excerpts.make(PAGE, 1, 1, note="Second."))

    assert (was_new, is_new, second.id) == (True, False, first.id)
    assert [quote.note for quote in quotes.listed(db)] == ["First. Second."]
    assert quotes.set_note(db, first.id, "").note == ""


def test_a_deleted_quote_goes_back_in_its_place(db):
    kept = [quotes.add(db, excerpts.make(PAGE, block, block, query="q"))[0] for block in (1, 2)]
    quotes.delete(db, kept[0].id)
    kept.append(quotes.add(db, excerpts.make(PAGE, 3, 3))[0])
    quotes.restore(db, kept[0].id)

    assert quotes.listed(db) == quotes.listed(db, address=A) == kept
    assert quotes.listed(db, "q") == kept[:2]
    assert (quotes.count(db), quotes.count(db, "q")) == (3, 2)


def test_a_quote_outlives_its_page(db):
    quote, _ = quotes.add(db, excerpts.make(save(db, A, "Gone soon."), 0, 0))
    save(db, A, "Rewritten.")
    pages.delete(db, A)

    assert quotes.listed(db) == [quote]


def test_a_quote_is_found_again_where_its_words_have_moved():
    quote = excerpts.make(PAGE, 1, 1)
    split = page(
        A,
        "New.",
        "Newer.",
        "A request to stop is only a request.",
        "The task learns of it at its next await.",
    )

    assert quotes.locate(quote, PAGE.document) == (1, 1)
    assert quotes.locate(quote, split.document) == (2, 3)
    assert quotes.locate(quote, page(A, "A request to stop is an order.").document) is None


def test_sentences_chosen_across_list_items_are_found_again():
    items = [Block("paragraph", text, within="-", marker="-") for text in ("One.", "Two.", "Three. Four.")]
    quote = excerpts.make(page(A, *items), 0, 2, "- One.\n- Two.\n- Three.")

    assert "Four" not in citing.cited(quote)
    assert quotes.locate(quote, page(A, "New.", *items).document) == (1, 3)


def test_an_export_never_overwrites_unasked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = export.write(export.free_name("../Quotes: C++ & café?"), "first")

    assert path == tmp_path / "quotes-c-café.md"
    assert export.free_name("quotes c café") == "quotes-c-café-2.md"
    with pytest.raises(export.AlreadyThere):
        export.write(path, "second")
    assert path.read_text() == "first"
    assert export.write(path, "second", overwrite=True).read_text() == "second"
    with pytest.raises(LibraryError, match="could not be written"):
        export.write("no/such/folder.md", "text")
    assert list(tmp_path.iterdir()) == [path]


def test_an_export_never_puts_text_in_place_of_a_word_file(tmp_path):
    (thesis := tmp_path / "thesis.docx").write_bytes(b"PK")
    for path in (thesis, tmp_path / "new.PDF"):
        with pytest.raises(LibraryError, match="pandoc"):
            export.write(path, "text", overwrite=True)
    assert [path.read_bytes() for path in tmp_path.glob("*.*") if path.suffix in (".docx", ".PDF")] == [b"PK"]


def test_a_note_is_kept_though_the_earlier_one_holds_its_words(db):
    for note in ("not important", "not important", "important"):
        kept, _ = quotes.add(db, excerpts.make(PAGE, 1, 1, note=note))

    assert kept.note == "not important; important"


def test_code_that_differs_in_indentation_is_two_quotes(db):
    code = page(A, Block("code", "if a:\n    b()\nc()"), Block("code", "if a:\n    b()\n    c()"))

    assert [quotes.add(db, excerpts.make(code, block, block))[1] for block in (0, 1, 1)] == [
        True,
        True,
        False,
    ]


def test_a_quote_serves_each_query_that_it_is_kept_for(db):
    for typed in ("first", "second"):
        search = history.record(db, outcome(typed))
        kept, is_new = quotes.add(db, excerpts.make(PAGE, 1, 1, query=typed, search_id=search))
        assert (is_new, kept.query, kept.search_id) == (True, typed, search)
    assert quotes.listed(db, "second") == quotes.named(db, "Second") == [kept]
    assert [(quote.id, quote.query) for quote in quotes.listed(db)] == [(kept.id, "first")]

    assert quotes.withdraw(db, kept)
    assert (quotes.count(db, "first"), quotes.count(db, "second")) == (1, 0)
    assert not quotes.withdraw(db, quotes.get(db, kept.id))
    quotes.serve_again(db, kept)
    assert quotes.listed(db, "second") == [kept]
