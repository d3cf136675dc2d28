"""What a paper says of itself."""

import pytest

from tests.support.pdfs import TIDES, lines, read, written

TITLE = lines("How the tide rises on the coast", y=770, size=18)
PLACE = lines("Department of Tides, Example University", y=722, size=8)
FOOT = {"y": 100, "size": 8}


def authors(page, **properties):
    return [str(name) for name in read(page, **properties).reference.authors]


def test_the_names_under_the_title_are_the_authors_whatever_the_file_says():
    byline = written("First Author", "^1", ", Second de Author", "^2", " and T. Third", "^1", y=745, size=12)
    page = TITLE + byline + PLACE + TIDES
    assert authors(page, Author="Office PC") == ["First Author", "Second de Author", "T. Third"]


@pytest.mark.parametrize(
    "byline",
    [
        lines("Spring Edition", y=745, size=12),
        lines("First Author, Second Author and the Tide Survey Group", y=745, size=12) + PLACE,
        lines("First Author", y=750, size=12)
        + lines("Example University", y=738, size=8)
        + lines("Second Author", y=722, size=12),
    ],
    ids=["a subtitle", "a group", "more below"],
)
def test_a_doubtful_list_of_authors_is_left_out(byline):
    assert authors(TITLE + byline + TIDES) == []


def test_another_papers_properties_are_not_believed():
    page = TITLE + TIDES + lines("doi:10.1000/tides.12", **FOOT)
    document = read(page, Title="A study of something else", Author="Office PC", Subject="doi:10.1000/else.3")
    assert (document.title, document.author) == ("How the tide rises on the coast", "")
    assert document.reference.doi == "10.1000/tides.12"


@pytest.mark.parametrize(
    ("foot", "doi"),
    [
        (["https://doi.org/10.1000/tides.12."], "10.1000/tides.12"),
        (
            ["This article may be found on the web at https://doi.org/10.1000/", "tides.12"],
            "10.1000/tides.12",
        ),
        (["Data: https://doi.org/10.5281/zenodo.12"], ""),
        (["Version one: 10.1000/tides.1", "", "Version two: 10.1000/tides.2"], ""),
        (
            [
                "1 See First Author et al. (2020), The height of the water in the harbours of the north,",
                "Journal of Tides 3, doi:10.1000/else.3",
            ],
            "",
        ),
    ],
)
def test_only_its_own_doi_is_taken(foot, doi):
    assert read(TITLE + TIDES + lines(*foot, **FOOT)).reference.doi == doi


@pytest.mark.parametrize(
    ("foot", "issued"),
    [
        (["Received: 01-12-2018, Published online: 03-04-2019", "doi: 10.1000/tides.12"], (2019,)),
        (["© 2019 The Authors.", "doi: 10.1000/tides.12"], (2019,)),
        (["© 2018 The Authors. Published online: 03-04-2019", "doi: 10.1000/tides.12"], ()),
        (["© 2001-2019 Example Press", "doi: 10.1000/tides.12"], ()),
        (["© 2019 Example Press"], ()),
    ],
)
def test_a_papers_first_page_gives_the_year_if_it_states_only_one(foot, issued):
    assert read(TITLE + TIDES + lines(*foot, **FOOT)).reference.issued == issued


def test_the_running_head_gives_the_year():
    head = lines("Journal of Tides (2019) 12:7 https://doi.org/10.1000/tides.12", y=30, size=8)
    reference = read(TITLE + TIDES + head, TIDES + head, CreationDate="D:20240102030405").reference
    assert (reference.issued, reference.doi) == ((2019,), "10.1000/tides.12")


@pytest.mark.parametrize(
    ("version", "issued"), [("v1 [cs.LG] 18 Dec 2023", (2023, 12, 18)), ("v3 [cs.LG] 9 Aug 2024", (2023,))]
)
def test_the_arxiv_stamp_gives_the_doi_and_the_first_versions_year(version, issued):
    stamp = f"BT /plain 20 Tf 0 1 -1 0 32 240 Tm (arXiv:2312.00001{version}) Tj ET"
    document = read(TITLE + TIDES + stamp)
    assert (document.reference.doi, document.reference.issued) == ("10.48550/arXiv.2312.00001", issued)
    assert document.title == "How the tide rises on the coast"
