"""An Outcome in words, and as the JSON that scripts and agents are given."""

from collections import Counter
from typing import Any

import msgspec

from seekread.addresses import site_of, without_credentials
from seekread.document import posts
from seekread.document.parts import marked_text
from seekread.query import papers
from seekread.query.findings import Finding, Findings
from seekread.query.operators import LIBRARY
from seekread.query.outcome import Outcome, Report, Row
from seekread.wording import counted
from seekread_providers.contract import Cost
from seekread_providers.text import one_line

_LONGEST_EXTRA = 80
_HIDDEN: dict[str | None, str] = {"blocked site": "from a blocked site", "other site": "from another site"}
_COUNTED_EXTRAS = {
    "votes": "vote",
    "answer_count": "answer",
    "points": "point",
    "comments": "comment",
    "cited_by_count": "citation",
    "wordcount": "word",
}


def to_json(outcome: Outcome) -> dict[str, Any]:
    answer = outcome.answer
    return {
        "query": outcome.query.text,
        "results": [row_to_json(row) for row in outcome.shown],
        "hints": {report.backend: report.hints for report in outcome.reports},
        "backends": {report.backend: _report(report) for report in outcome.reports},
        "hidden": len(outcome.hidden),
        "answer": answer
        and {
            "text": answer.text,
            "citations": [msgspec.structs.asdict(citation) for citation in answer.citations],
            "model": answer.model,
            "cut": answer.cut,
        },
        **(_findings(outcome.findings) if outcome.findings else {}),
    }


def passage_to_json(finding: Finding) -> dict[str, Any]:
    return {
        "text": marked_text(finding.words),
        "block": finding.block,
        "heading": finding.heading,
        "url": finding.link,
        "score": finding.score,
        "byline": finding.byline or None,
        "code": finding.code and finding.code.text,
    }


def _findings(findings: Findings) -> dict[str, Any]:
    return {
        "passages": [
            passage_to_json(finding)
            | {
                "title": finding.title,
                "published": finding.published and finding.published.isoformat(),
                "retracted": finding.retracted,
                "also_on": list(map(without_credentials, finding.copies)),
            }
            for finding in findings.passages
        ],
        "unread": [{"url": without_credentials(page.url), "error": page.reason} for page in findings.unread],
    }


def row_to_json(row: Row) -> dict[str, Any]:
    return {
        "title": row.title,
        "url": row.shown_url,
        "snippet": row.snippet,
        "published": row.published and row.published.isoformat(),
        "updated": row.updated and row.updated.isoformat(),
        "backends": list(row.backends),
        "metadata": row.metadata,
        "new": row.new,
    }


def _report(report: Report) -> dict[str, Any]:
    return {
        "error": str(report.failure) if report.failure else None,
        "error_kind": report.failure.kind if report.failure else None,
        "cost": msgspec.to_builtins(report.cost),
        "cut": report.cut,
        "notes": list(report.notes),
    }


def describe_cost(cost: Cost | None) -> str:
    if cost is None:
        return ""
    parts = []
    if cost.dollars is not None:
        parts.append("$" + f"{cost.dollars:.6f}".rstrip("0").ljust(len(f"{cost.dollars:.2f}"), "0"))
    if cost.credits is not None:
        parts.append(counted(cost.credits, "credit"))
    if cost.searches is not None:
        parts.append(counted(cost.searches, "search", "searches"))
    if cost.input_tokens or cost.output_tokens:
        parts.append(f"{counted(cost.input_tokens or 0, 'token')} in, {cost.output_tokens or 0:,} out")
    return ", ".join(parts)


def describe_likeness(match: object, day: object) -> str:
    """Of a hit in the library that does not have the words as they were typed."""
    if match == "earlier":
        return f"wording of {day}"
    return {"spelling": "near spelling", "meaning": "by meaning", "weak": "weak match"}.get(str(match), "")


def describe_match(row: Row) -> str:
    return (
        describe_likeness(row.metadata.get("match"), row.metadata.get("day"))
        if row.backends == (LIBRARY,)
        else ""
    )


def describe_date(row: Row) -> str:
    return str(row.published) if row.published else f"updated {row.updated}" if row.updated else "no date"


def describe_reading(findings: Findings) -> str:
    return f"{findings.pages_read} of {counted(len(findings.pages), 'page')} read"


def describe_place(finding: Finding) -> str:
    """Where in its page the passage is, in a few words: its post or its heading, and a PDF's page."""
    place = posts.describe(finding.byline) if finding.byline else finding.heading
    page = f"page {finding.words.page}" if finding.words.page else ""
    return " · ".join(filter(None, (one_line(place), page)))


def describe_copies(finding: Finding) -> str:
    if others := set(map(site_of, finding.copies)) - {site_of(finding.url), ""}:  # a file has none
        return f"also on {counted(len(others), 'other site')}"
    return f"also on {counted(len(finding.copies), 'other page')}" if finding.copies else ""


def describe_paper(row: Row) -> str:
    """Its authors, year and venue, after any retraction; "" for a row that is no paper."""
    return " · ".join(filter(None, ("Retracted" * papers.reference_of(row).retracted, papers.byline(row))))


def describe_extras(row: Row) -> list[str]:
    """Those of a service's extras that help to choose a result, in words. JSON has them all."""
    extras = row.metadata
    texts = {
        name: one_line(value)[:_LONGEST_EXTRA] for name, value in extras.items() if isinstance(value, str)
    }
    counts = {name: value for name, value in extras.items() if isinstance(value, int)}
    if "answer_count" in counts:  # elsewhere a score is the service's own rank
        counts["votes"] = counts.get("score", 0)
    tags = extras.get("tags")
    said = (
        texts.get("author") and f"by {texts['author']}",
        *(texts.get(name) for name in ("source", "site_name", "publisher")),
        *(counted(counts[name], unit) for name, unit in _COUNTED_EXTRAS.items() if name in counts),
        "accepted_answer_id" in counts and "one accepted",
        isinstance(tags, list) and one_line(", ".join(map(str, tags)))[:_LONGEST_EXTRA],
        texts.get("doi") and f"doi:{texts['doi']}",
    )
    return list(dict.fromkeys(each for each in said if each))


def describe_hidden(outcome: Outcome) -> str:
    reasons = Counter(row.hidden for row in outcome.hidden)
    listed = ", ".join(
        f"{count} " * (len(reasons) > 1) + _HIDDEN.get(reason, str(reason))
        for reason, count in reasons.most_common()
    )
    return f"{reasons.total()} hidden: {listed}" if reasons else ""


def remarks(report: Report) -> list[str]:
    """What the user should know of one backend's answer, besides its rows, its hints and any failure."""
    said = list(report.notes)
    if report.cut:
        said.append(f"The list was cut at {report.backend}.max_results.")
    if cost := describe_cost(report.cost):
        said.append(f"{report.backend} reported {cost}.")
    return said
