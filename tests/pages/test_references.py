import json
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from seekread.document.reference import Name
from seekread.errors import NotAllowed, PageError
from seekread.library import excerpts, forgetting, quotes
from seekread.query.outcome import Row
from seekread_providers.errors import UsageError
from tests.support.machine import run_seekread
from tests.support.papers import AUTHORS, DOI, TITLE, full_text, landing_page
from tests.support.pdfs import lines, pdf
from tests.support.server import Send
from tests.support.settings import configure

TAGS = f'<meta name="citation_doi" content="{DOI}"><meta name="citation_journal_title" content="Shore">'
# As Crossref writes it: its own name for the type, and lists where CSL has text.
REGISTERED = {
    "type": "journal-article",
    "title": [TITLE.replace("clams", "<i>clams</i>")],
    "subtitle": [],
    "author": [{"given": "Ada", "family": "Example", "affiliation": []}, {"name": "Shore Study Group"}],
    "container-title": "Shore &amp; Sea",
    "issued": {"date-parts": [[2025, 1, None]]},
    "volume": 7,
    "DOI": DOI,
    "ISSN": ["0000-0000"],
    "updated-by": [{"type": "retraction"}],
}


@pytest.fixture
def paper(server):
    configure({"routes.doi": server.url})
    server.on(f"/{DOI}", Send(b"", 302, {"Location": "/agency"}))
    server.on("/agency", REGISTERED)
    return server.on("/paper", landing_page("/paper.pdf", tags=TAGS))


def reference_of(*arguments):
    return json.loads(run_seekread("read", *arguments, "--format", "json").stdout)["reference"]


def test_a_doi_is_looked_up_only_on_request_and_the_reply_is_kept(paper, server):
    before = reference_of(paper)
    assert (before["author"], before["DOI"]) == ([{"literal": name} for name in AUTHORS], DOI)
    assert [request.path for request in server.requests] == ["/paper"]

    after = reference_of(paper, "--look-up")
    assert server.requests[-1].headers["Accept"] == "application/vnd.citationstyles.csl+json"
    assert after | {"accessed": None} == {
        "id": "example2025burrowing",
        "type": "article-journal",
        "title": TITLE,
        "author": [{"family": "Example", "given": "Ada"}, {"literal": "Shore Study Group"}],
        "container-title": "Shore & Sea",
        "issued": {"date-parts": [[2025, 1]]},
        "volume": "7",
        "DOI": DOI,
        "URL": paper,
        "accessed": None,
        "status": "retracted",
    }
    assert reference_of(paper, "--offline") == after


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (REGISTERED | {"title": "A trial of something else"}, "belongs to another work"),
        (REGISTERED | {"title": []}, "belongs to another work"),
        ("<html>The landing page</html>", "gives no reference"),
        (Send("No", 404), "is not registered"),
    ],
)
async def test_a_reply_that_is_not_the_documents_changes_nothing(core, paper, server, reply, said):
    server.on("/agency", reply)
    page = await core.pages.read(paper, asker="user")
    with pytest.raises(PageError, match=said):
        await core.references.look_up(page)
    assert (await core.references.of(page)).reference.venue == "Shore"


async def test_a_look_up_obeys_the_rules_for_pages(core, paper, server):
    page = await core.pages.read(paper, asker="user")
    configure({"reader.enabled": False}, core)
    with pytest.raises(NotAllowed):
        await core.references.look_up(page)
    assert len(server.requests) == 1


async def test_a_pdf_inherits_from_its_own_landing_page_and_from_no_other(core, paper, server):
    landing = await core.pages.read(paper, asker="user")
    own = await core.pages.read(server.on("/paper.pdf", full_text()), asker="user")
    other = server.on("/cited.pdf", Send(pdf(lines("A paper on oysters, which the first one cites."))))
    cited = await core.pages.read(other, asker="user")

    await core.references.of(own, referrer=landing)
    assert (await core.references.of(own)).reference == (await core.references.of(landing)).reference
    assert (await core.references.of(cited, referrer=landing)).missing == ["author", "year"]


async def test_a_results_facts_reach_the_quote_and_an_abstract_and_its_pdf_are_one_work(core, paper, server):
    facts = {"authors": AUTHORS, "year": 2025, "venue": "Shore", "doi": DOI, "retracted": True}
    landing = await core.pages.read(paper, asker="user")
    own = await core.pages.read(server.on("/paper.pdf", full_text()), asker="user")
    await core.references.of(own, row=Row(own.address, TITLE, metadata=facts))
    kept = [(await core.quotes.keep(page, excerpts.make(page, 1, 1))).quote for page in (own, landing)]

    first, second = await core.quotes.described(kept, keyed=True)
    assert first.work == second.work
    assert (first.work.key, first.work.reference.retracted) == ("example2024burrowing", True)
    assert (await core.quotes.described(kept[1:], keyed=True))[0].work.key == "example2024burrowing"
    await core.references.correct(own.address, "venue", "Shore Letters")
    assert (await core.quotes.described(kept[::-1]))[0].work.reference.venue == "Shore Letters"


async def test_a_correction_outlasts_new_extraction_and_a_look_up_and_the_key_stays(core, paper, server):
    page = await core.pages.read(paper, asker="user")
    kept = [(await core.quotes.keep(page, excerpts.make(page, 2, 2))).quote]
    [before] = await core.quotes.described(kept, keyed=True)
    await core.references.correct(paper, "authors", "van Right, Cy; {Tides, Ltd}")
    await core.references.correct(paper, "volume", "")
    for field, typed in (("issued", "2024-13"), ("issued", "March"), ("doi", "none"), ("type", "poem")):
        with pytest.raises(UsageError):
            await core.references.correct(paper, field, typed)

    server.on("/paper", landing_page(tags=TAGS, body="<p>A correction was added to this paper.</p>"))
    await core.references.look_up(await core.pages.read(paper, asker="user"))
    [after] = await core.quotes.described(kept, keyed=True)
    reference = after.work.reference
    assert reference.authors == (Name("van Right", "Cy"), Name(literal="Tides, Ltd"))
    assert (reference.volume, reference.venue, after.work.key) == ("", "Shore & Sea", before.work.key)


@pytest.mark.parametrize(
    ("typed", "issued"), [("March 2016", (2016, 3)), ("21 June 2025", (2025, 6, 21)), ("1859", (1859,))]
)
async def test_a_date_is_corrected_as_a_paper_prints_it(core, paper, typed, issued):
    page = await core.pages.read(paper, asker="user")
    await core.references.correct((await core.references.of(page)).name, "issued", typed)
    assert (await core.references.of(page)).reference.issued == issued


async def test_a_document_that_is_given_a_venue_and_a_volume_is_an_article_by_default(core, tmp_path):
    (path := tmp_path / "clams.md").write_text("# Clams\n\nThey dig deeper.")
    page = await core.pages.read(str(path), asker="user")
    types = []
    for field, typed in (("venue", "Shore Letters"), ("volume", "7"), ("type", "document")):
        await core.references.correct((await core.references.of(page)).name, field, typed)
        types.append((await core.references.of(page)).reference.type)
    assert types == ["document", "article-journal", "document"]


async def test_a_quote_from_before_references_gets_one_from_the_stored_source(core, paper, server):
    page = await core.pages.read(paper, asker="user")
    await core.pages.until_saved(page)
    old, _ = await core.library.run(quotes.add, replace(excerpts.make(page, 2, 2), author="Ada et al."))
    [described] = await core.quotes.described([old])
    assert (described.work.reference.doi, len(described.work.reference.authors)) == (DOI, 2)
    assert len(server.requests) == 1


@pytest.mark.parametrize("format", ["markdown", "pandoc", "bibtex", "csl-json"])
def test_a_library_of_the_first_release_exports_in_every_format(home, format):
    home.mkdir()
    shutil.copy(Path(__file__).parents[1] / "library/data/version-1.db", home / "library.db")
    done = run_seekread("quotes", "--format", format)
    assert (done.returncode, "Sleep at sea" in done.stdout) == (0, True), done.stderr


FACTS = {"authors": AUTHORS, "year": 2025, "venue": "Shore", "doi": DOI}


def article(title, author, words):
    return f'<title>{title}</title><meta name="author" content="{author}"><h1>{title}</h1><p>{words}</p>'


@pytest.mark.parametrize(("title", "doi"), [("Shore Press", ""), (TITLE.replace("rising", "spring"), DOI)])
async def test_only_the_paper_itself_takes_a_results_facts(core, server, title, doi):
    page = await core.pages.read(server.on("/a", article(title, "Cy", "We print much.")), asker="user")
    await core.references.of(page, row=Row(page.address, TITLE, metadata=FACTS))
    assert (await core.references.of(page)).reference.doi == doi


async def test_another_article_at_an_address_is_another_source(core, server):
    texts = [
        ("Tides", "Ada Example", "The moon pulls the sea twice a day."),
        ("Tides, corrected", "Ada Example", "The moon pulls the sea twice a day. So does the sun."),
        ("Kettles", "Bo Sample", "Copper ones boil soonest."),
    ]
    kept = []
    for text in texts:
        page = await core.pages.read(server.on("/latest", article(*text)), asker="user")
        kept.append((await core.quotes.keep(page, excerpts.make(page, 1, 1))).quote)
        described = await core.quotes.described(kept, keyed=True)
    await core.references.correct((await core.references.of(page)).name, "venue", "Hob Weekly")

    assert [quote.work.key for quote in described] == ["exampletides", "exampletides", "samplekettles"]
    references = [quote.work.reference for quote in await core.quotes.described(kept[1:])]
    assert [(each.title, each.venue) for each in references] == [
        ("Tides, corrected", ""),
        ("Kettles", "Hob Weekly"),
    ]
    assert run_seekread("forget", "--yes", page.address).returncode == 0
    assert await core.library.run(lambda db: db.execute("SELECT * FROM works").fetchall()) == []


async def test_an_open_paper_that_was_forgotten_gets_no_reference_again(core, paper):
    page = await core.pages.read(paper, asker="user")
    await core.pages.until_saved(page)
    await core.library.run(forgetting.forget, None)
    assert (await core.references.of(page, row=Row(paper, TITLE, metadata=FACTS))).reference.doi == DOI
    assert await core.library.run(lambda db: db.execute("SELECT * FROM works").fetchall()) == []
