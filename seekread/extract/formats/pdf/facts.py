"""What a paper says of itself for a reference: its DOI and its year. A doubtful fact is left out."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import takewhile

from seekread.document.model import Block
from seekread.document.reference import Reference, arxiv_doi, doi_in
from seekread.extract.formats.pdf.printed import PrintedLine
from seekread.extract.formats.pdf.title import letters

_ARXIV_STAMP = re.compile(
    r"arXiv:((?:[a-z.-]+/)?(\d\d)\d\d\.?\d{3,5})v\d+ (?:\[\S+\] )?\d{1,2} \w{3} \d{4}", re.I
)
_DOI_START = re.compile(r"(?<![\d.])10\.\d{4,9}/")
# A paper names its data, its code and its registration by DOIs too, and a template has a stand-in.
_OTHER_DOI = re.compile(r"zenodo|dryad|figshare|osf\.io|/dvn/|x{4}|n{5}|\ufffd|[-/]$|/\D*$", re.I)
_CITES = re.compile(r"\bet al\b|\(\d{4}\)|[“\"]|\bsee\b|\b(?:19|20)\d\d[.;] ", re.I)
_YEAR = re.compile(r"(?<![\w./:–-])(?:19[5-9]|20[0-4])\d(?![\w/–-]|\.\d)")
_NOT_OF_THE_ISSUE = re.compile(r"download|access|print|received|accepted|©|copyright", re.I)
# A date in numbers may not tell its day from its month, but its year is plain.
_YEAR_STATED = re.compile(
    r"(?:published(?: online)?:? \d\d?[-/.]\d\d?[-/.]|© ?(?:The Author\(?s\)?\.? )?)"
    r"((?:19|20)\d\d)(?![\d–-])",
    re.I,
)


def reference_of(
    blocks: Sequence[Block],
    title: str,
    day: date | None,
    running: Sequence[PrintedLine],
    properties: Mapping[str, str],
) -> Reference:
    first_page = list(takewhile(lambda block: block.page == 1, blocks))
    stamp = next(filter(None, (_ARXIV_STAMP.match(block.text) for block in first_page)), None)
    issued: tuple[int, ...] = (day.year, day.month, day.day) if day else ()
    if stamp:
        kind, doi = "article", arxiv_doi(stamp[1])
        issued = issued or (int(stamp[2]) + (1900 if stamp[2] > "90" else 2000),)
    else:
        kind, doi = "", _doi(first_page, title, running, properties)
        issued = issued or (_year_of_issue(running) or _year_stated(first_page) if doi else ())
    return Reference(kind, title, venue="arXiv" if stamp else "", issued=issued, doi=doi)


def _dois(text: str) -> list[str]:
    found = (doi_in(text[start.start() : start.start() + 200]) for start in _DOI_START.finditer(text))
    return [doi for doi in found if doi and not _OTHER_DOI.search(doi)]


def _doi(
    first_page: Sequence[Block], title: str, running: Sequence[PrintedLine], properties: Mapping[str, str]
) -> str:
    """The one in its running heads; or on its first page, but not in a citation of other work."""
    repeated = Counter(doi for line in running for doi in _dois(line.text))
    if repeated:
        return repeated.most_common(1)[0][0]
    name = letters(title)[:40]
    shown = [doi for block in first_page for doi in _dois(block.text)]
    # A file's properties may be left over from another paper.
    is_ours = bool(name) and letters(properties["Title"]).startswith(name)
    for doi in _dois(" ".join(properties[key] for key in ("doi", "Subject", "Title"))):
        if is_ours or doi in shown:
            return doi
    masthead = next((at for at, block in enumerate(first_page) if block.level == 1), 0)
    own = [
        doi
        for at, block in enumerate(first_page)
        if at < masthead or (name and name in letters(block.text)) or not _is_citation(block.text)
        for doi in _dois(block.text)
    ]
    counts = Counter(doi.lower() for doi in own).most_common(2)
    is_clear = len(counts) == 1 or (len(counts) == 2 and counts[0][1] > counts[1][1])
    return next(doi for doi in own if doi.lower() == counts[0][0]) if is_clear else ""


def _is_citation(text: str) -> bool:
    is_masthead = re.search(
        r"©|copyright|received|published|licen[cs]e|ISSN|^(?:how |please )?(?:to )?cit", text, re.I
    )
    return not is_masthead and (len(text) > 200 or (len(text) > 110 and bool(_CITES.search(text))))


def _year_of_issue(running: Sequence[PrintedLine]) -> tuple[int, ...]:
    """The year that page after page gives with the journal's name."""
    pages: dict[str, set[int]] = {}
    for line in running:
        if not _NOT_OF_THE_ISSUE.search(line.text) and len(line.words) > 2:
            for year in _YEAR.findall(line.text):
                pages.setdefault(year, set()).add(line.page)
    years = [int(year) for year, found in pages.items() if len(found) > 1]
    return tuple(years) if len(years) == 1 else ()


def _year_stated(first_page: Sequence[Block]) -> tuple[int, ...]:
    """The year of publication or of copyright, if the first page gives only one."""
    years = {int(year) for block in first_page for year in _YEAR_STATED.findall(block.text)}
    return tuple(years) if len(years) == 1 else ()
