"""PubMed, through NCBI's E-utilities: https://www.ncbi.nlm.nih.gov/books/NBK25499/

ESearch gives only ids, so a second request fetches their records.
"""

import asyncio
from typing import Annotated

from msgspec import Struct

from seekread_providers import medline
from seekread_providers.contract import Backend, BaseUrl, Options, Query, Reply, Result, most_results
from seekread_providers.errors import BadReply, Rejected
from seekread_providers.fields import Fields, PageCursor
from seekread_providers.http import Http
from seekread_providers.keywords import keywords
from seekread_providers.rows import extras

DEEPEST_ROW = 9_999


class PubMedOptions(Options, frozen=True):
    base_url: BaseUrl = medline.BASE_URL
    max_results: Annotated[int, most_results("Any number comes in two requests.")] = 100


class _Found(Struct):
    count: str
    idlist: list[str]


class _Body(Struct):
    esearchresult: _Found


async def search(query: Query, options: PubMedOptions, http: Http) -> Reply:
    page = PageCursor.of(query, options.rows(query))
    common = {"db": "pubmed", "tool": medline.TOOL}
    wordings = [keywords(text) for text in (query.text, *query.phrases)]
    fields = Fields(query, **common, retmode="json", sort="relevance", retstart=page.offset)
    fields.carry("also", term=" OR ".join(f"({each})" for each in wordings) if query.phrases else wordings[0])
    fields.carry("count", retmax=page.size)
    fields.carry_type("academic")
    if query.from_date or query.to_date:
        # It takes no open range, and has papers from the 1700s and from next year's issues.
        first, last = (f"{day:%Y/%m/%d}" if day else "" for day in (query.from_date, query.to_date))
        fields.carry("from", "to", datetype="pdat", mindate=first or "1000", maxdate=last or "3000")

    response = await http.request("GET", "/entrez/eutils/esearch.fcgi", params=fields.values)
    if complaint := response.field("esearchresult", "ERROR"):  # it comes with status 200
        raise Rejected(f"PubMed rejected the request: {str(complaint)[:300]}")
    found = response.decode(_Body).esearchresult
    if not found.idlist:
        return Reply([], fields.sent)

    wanted = common | {"id": ",".join(found.idlist), "retmode": "xml"}
    records = await http.request("GET", medline.EFETCH, params=wanted, headers={"Accept": "text/xml"})
    by_id = {each.pmid: each for each in await asyncio.to_thread(medline.read_records, records.body) or ()}
    results = [_result(by_id[pmid]) for pmid in found.idlist if pmid in by_id]
    if not results:
        raise BadReply("PubMed found papers, and then did not send their records.")
    missing = len(found.idlist) - len(results)
    notes = (f"PubMed sent no record for {missing} of its results.",) if missing else ()
    total = int(found.count) if found.count.isdecimal() else 0
    more = page.following(page.offset + page.size < min(total, DEEPEST_ROW))
    return Reply(results, fields.sent, more, notes=notes)


def _result(citation: medline.PubMedRecord) -> Result:
    labelled = ((part.get("Label"), medline.text_of(part)) for part in citation.abstract)
    metadata = extras(
        authors=[
            ", ".join(filter(None, (each.family, each.given, each.suffix))) for each in citation.authors
        ],
        year=citation.year,
        venue=citation.venue,
        volume=citation.volume,
        issue=citation.issue,
        pages=citation.pages,
        doi=citation.doi,
        pmid=citation.pmid,
        pmcid=citation.pmc and f"PMC{citation.pmc}",
        retracted=citation.retracted or None,
    )
    abstract = " ".join(f"{label}: {text}" if label else text for label, text in labelled)
    return Result(citation.url, citation.title, abstract, citation.published, metadata=metadata)


BACKEND = Backend(
    name="pubmed",
    title="PubMed",
    summary="Papers in medicine and the life sciences, with their abstracts.",
    options=PubMedOptions,
    honours={"from": "", "to": "", "type": "academic", "also": "", "count": ""},
    interval=medline.INTERVAL,
    burst=medline.BURST,
    search=search,
)
