"""Exports, through the programs that read them."""

import json
import re
import subprocess
from datetime import date

import pytest
from msgspec.structs import replace

from seekread.document.model import Block, Source
from seekread.document.reference import Name, Reference
from seekread.document.works import Evidence, Work
from seekread.extract.dispatch import extract
from seekread.library import briefs, excerpts
from seekread.library.briefs import Brief
from seekread.library.outline import Heading
from tests.support.machine import require
from tests.support.samples import page

TITLE = r"R&D at 50% for $5 or $6: snake_case, {a set}, {braces, C:\temp, <i>x</i>, *DNA* and @home --force"
URL = "https://example.org/a_b%20c?x=1&y=~z--w...'s"
DOI = "10.1000/a_b(1)<2>#3"
AUTHORS = (
    Name("de la Première", "Anaïs"),
    Name("Þórsson", "Øyvind", "Jr."),
    Name(literal="Ports and Harbours Board, Ltd & Co"),
)
PAPER = Reference("article-journal", TITLE, AUTHORS, "Shore & Sea", (2024, 3), "7", "2", "48-62", doi=DOI)
WORDS = [
    "Pay $5 or $6 to @someone [@nobody] for x^2^ and H~2~O -- see #tag, ==this==, %%that%% and [[a link]].",
    r"a. Not a list, nor \LaTeX, nor <b>bold</b>, nor `code`{=html}",
    "(iv) Nor this",
    ": Nor a definition",
    "| Nor a line block",
    "::: Nor a division",
]


def quote(words, reference=PAPER, key="premiere2024r", url=URL, number=0, **changed):
    made = excerpts.make(page(url, Block("paragraph", words, page=number)), 0, 0)
    return replace(made, work=Work(reference, url, date(2025, 6, 1), key), **changed)


def pandoc(text, *options):
    command = [require("pandoc"), "--wrap=none", "--fail-if-warnings", *options]
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_pandoc_cites_by_key_and_page_and_keeps_every_word():
    note = "My *own* note\n\n- with a list"
    parts = [Heading("Costs"), *(quote(words, number=3) for words in WORDS), quote("Last.", note=note)]
    text = pandoc(briefs.to_pandoc(Brief(parts, "Ports & $money$")), "--citeproc", "-t", "plain", "-s")

    assert "Ports & $money$" in text
    for words in WORDS:
        assert re.search(rf"{re.escape(words)} \(de la Première, .*? 2024, 3\)", text), text
    assert "My own note\n\n-   with a list" in text.replace("- with", "-   with")
    references = text.rpartition("References")[2]
    assert TITLE.casefold() in references.casefold()
    assert (references.count("Shore & Sea"), references.count("Ports and Harbours Board, Ltd & Co")) == (1, 1)


def test_the_references_that_pandoc_reads_are_those_of_csl_json():
    brief = Brief([quote("Words.", replace(PAPER, title="Plain"))], "Ports")
    [carried] = json.loads(pandoc(briefs.to_pandoc(brief), "-t", "csljson"))
    [listed] = json.loads(briefs.to_csl_json(brief))

    assert (carried["URL"], carried["DOI"]) == (listed["URL"], listed["DOI"]) == (URL, DOI)
    assert (carried["id"], carried["issued"]) == (listed["id"], listed["issued"])


def test_pandoc_reads_csl_json_and_bibtex_back():
    brief = Brief([quote("One."), quote("Two.")])
    [item] = json.loads(pandoc(briefs.to_csl_json(brief), "-f", "csljson", "-t", "csljson"))
    assert item["title"].replace("\u2060", "") == TITLE

    [item] = json.loads(pandoc(briefs.to_bibtex(brief), "-f", "biblatex", "-t", "csljson"))
    assert (item["DOI"], item["URL"], item["page"], item["container-title"]) == (
        DOI,
        URL,
        "48-62",
        "Shore & Sea",
    )
    assert [name.get("given") or name["literal"] for name in item["author"]] == [
        "Anaïs",
        "Øyvind",
        AUTHORS[2].literal,
    ]
    assert "R&D" in item["title"]
    assert [
        part
        for part in ("50%", "$5", "_case", "\\temp", "{a set}", "DNA", "--force")
        if part not in item["title"]
    ] == [], item["title"]


def test_bibtex_takes_the_file(tmp_path):
    site = Reference("webpage", "} Unbalanced {{", (Name(literal="A Site"),), issued=(2020,))
    brief = Brief([quote("One."), quote("Two.", site, "site2020", "https://example.net/{a")])
    (tmp_path / "refs.bib").write_text(briefs.to_bibtex(brief), "utf-8")
    (tmp_path / "paper.aux").write_text("\\citation{*}\n\\bibstyle{plain}\n\\bibdata{refs}\n")
    done = subprocess.run([require("bibtex"), "paper"], cwd=tmp_path, capture_output=True, text=True)

    assert (done.returncode, "Warning" in done.stdout) == (0, False), done.stdout
    listed = " ".join((tmp_path / "paper.bbl").read_text("utf-8").split())
    assert listed.count("\\bibitem") == 2
    assert "Anaïs de~la Première" in listed
    assert r"{R\&D} at 50\% for \$5" in listed


def test_a_german_title_keeps_its_capitals_through_pandoc_and_bibtex(tmp_path):
    title = "Die Folgen der großen Flut"
    html = f"<!doctype html><html lang=de-DE><title>{title}</title><h1>{title}</h1><p>Das Wasser stand hoch."
    document = extract(Source("https://example.org/flut", html.encode()))
    brief = Brief([quote("Hoch.", Evidence().with_document(document).reference)])
    (tmp_path / "refs.bib").write_text(briefs.to_bibtex(brief), "utf-8")
    (tmp_path / "paper.aux").write_text("\\citation{*}\n\\bibstyle{plain}\n\\bibdata{refs}\n")
    subprocess.run([require("bibtex"), "paper"], cwd=tmp_path, capture_output=True, check=True)

    assert title in pandoc(briefs.to_pandoc(brief), "--citeproc", "-t", "plain")
    assert title in re.sub("[{}]", "", (tmp_path / "paper.bbl").read_text("utf-8"))


def test_a_brief_has_its_title_headings_notes_and_numbered_sources():
    other = quote("Other words.", Reference("webpage", "A post"), "post", "https://example.net/post")
    parts = [Heading("Why *now*"), quote(WORDS[0], note="See [[Raft]] and *this*."), other, quote("Again.")]
    text = briefs.to_markdown(Brief(parts, "Ports"))

    assert text.startswith("# Ports\n\n## Why *now*\n\n> Pay \\$5")
    assert "\n\nSee [[Raft]] and *this*.\n\n" in text
    assert r"\#tag, \==this\==, \%%that\%% and \[\[a link\]\]" in text
    assert re.findall(r"(?m)^— .* \[(\d)\]$", text) == ["1", "2", "1"]
    assert text.endswith("\n2. [A post](https://example.net/post). example.net. Read on 2025-06-01.\n")


@pytest.mark.parametrize("write", [briefs.to_markdown, briefs.to_pandoc])
def test_what_is_doubtful_about_a_quote_is_said(write):
    doubtful = quote("Words.", replace(PAPER, retracted=True), by_agent=True, agent_note="[a](b) @c")
    text = write(Brief([doubtful], "Ports"))
    assert "(retracted; kept by an agent)" in text
    assert r"Agent's note: \[a\](b) \@c" in text


def test_entries_that_lack_an_author_or_a_year_are_named():
    bare = quote("Words.", Reference("webpage", "A post"), "post", "https://example.net/")
    assert briefs.gaps(Brief([quote("One."), bare])) == "post has no author or year."
    other = quote("More.", Reference("webpage", "A note"), "note", "https://example.com/")
    assert briefs.gaps(Brief([bare, other])) == "post, note have no author or year."
    assert briefs.gaps(Brief([quote("One.")])) == ""
