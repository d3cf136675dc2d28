"""DOIs, arXiv ids and PubMed ids: as people paste them, and as they stand in addresses."""

import re
from urllib.parse import quote, unquote

from seekread.document.reference import doi_in
from seekread.patterns import on_first_use

_ARXIV_ID = r"(?:\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})"
ARXIV_PAGE = rf"(?:export\.)?arxiv\.org/abs/(?P<id>{_ARXIV_ID}(?:v\d+)?)/?(?:\?|$)"
PUBMED_PAGE = r"(?:pubmed\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pubmed)/(?P<id>\d{1,9})/?(?:\?|$)"
PMC_PAGE = (
    r"(?:pmc\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pmc)/articles/(?:PMC)?(?P<id>\d{1,9})"
    r"(?:/?(?:\?|$)|/pdf\b)"
)

_TYPED_DOI = on_first_use(
    r"(?:doi[:\s]\s*)?(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/)?(10\.\d{4,9}/\S+)", re.I
)
# With no label it takes five digits or a version to be sure: 1912.2025 is a number too.
_TYPED_ARXIV = on_first_use(
    rf"(?:arxiv[:\s]\s*|(?=\d{{4}}\.(?:\d{{5}}|\d{{4}}v)|[a-z.-]+/\d{{7}}))"
    rf"({_ARXIV_ID}(?:v\d+)?)(?:\s*\[[a-z.-]+\])?",
    re.I,
)
_TYPED_PMID = on_first_use(r"(?:pmid:?|pubmed:|pubmed id:?)\s*(\d{1,9})", re.I)
_TYPED_PMCID = on_first_use(r"(?:pmcid:?\s*(?:pmc)?(\d{1,9})|pmc(\d{4,9}))", re.I)
_ARXIV_DOI = on_first_use(rf"10\.48550/arxiv\.({_ARXIV_ID})", re.I)
_ARXIV_URL = on_first_use(rf"https?://(?:\w+\.)?arxiv\.org/(?:abs|pdf|html)/({_ARXIV_ID})", re.I)
_DOI_URL = on_first_use(r"https?://(?:dx\.|www\.)?doi\.org/([^?#]+)", re.I)
# Most publishers' platforms put it after one of these, and nothing after it.
_PUBLISHERS_URL = on_first_use(r"/(?:doi(?:/\w+)?|article|chapter)/(10\.\d{4,9}(?:/|%2F)[^?#]+)", re.I)


def address_for(typed: str) -> str:
    """The page of the paper that the whole text names; "" if it is no identifier."""
    text = typed.strip().rstrip(".,;")
    if text[:1] + text[-1:] in ("()", "[]"):
        text = text[1:-1]
    if found := _TYPED_DOI.fullmatch(text):
        doi = doi_in(unquote(found[1]))
        preprint = _ARXIV_DOI.fullmatch(doi)
        return arxiv_url(preprint[1]) if preprint else doi and doi_url(doi)
    if found := _TYPED_ARXIV.fullmatch(text):
        return arxiv_url(found[1])
    if found := _TYPED_PMID.fullmatch(text):
        return f"https://pubmed.ncbi.nlm.nih.gov/{int(found[1])}/"
    if found := _TYPED_PMCID.fullmatch(text):
        return pmc_url(found[1] or found[2])
    return ""


def has_route(url: str) -> bool:
    """Whether it is a paper's page at arXiv, PubMed or PMC, whose route gives the full text where it can."""
    return any(
        re.match(rf"https?://(?:www\.)?{page}", url, re.I) for page in (ARXIV_PAGE, PUBMED_PAGE, PMC_PAGE)
    )


def doi_url(doi: str) -> str:
    return f"https://doi.org/{quote(doi, safe='/:;()')}"


def arxiv_url(arxiv_id: str) -> str:
    return f"https://arxiv.org/abs/{arxiv_id}"


def pmc_url(number: str) -> str:
    return f"https://pmc.ncbi.nlm.nih.gov/articles/PMC{number}/"


def doi_at(url: str) -> str:
    """The DOI that an address spells out, or ""."""
    found = _DOI_URL.match(url) or _PUBLISHERS_URL.search(url)
    return doi_in(unquote(found[1])) if found else ""


def arxiv_id_in(url_or_doi: str) -> str:
    """Without its version; "" if it names no preprint on arXiv."""
    if "arxiv" not in url_or_doi.lower():  # it is asked of every result
        return ""
    found = _ARXIV_URL.match(url_or_doi) or _ARXIV_DOI.fullmatch(doi_at(url_or_doi) or url_or_doi)
    return found[1] if found else ""
