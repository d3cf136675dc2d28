"""What `search --passages` and `read --query` add to their commands. Without those it loads nothing more."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from seekread_tui.cli.common import tell
from seekread_tui.cli.progress import draw

if TYPE_CHECKING:
    from seekread.core import Core
    from seekread.document.model import Page
    from seekread.query.findings import Findings
    from seekread.search.extracts import BestPassages
    from seekread.search.searcher import Search

_INDENT = "    "


async def of_page(core: Core, page: Page, query: str, tokens: int | None) -> BestPassages:
    from seekread.search.extracts import best_passages
    from seekread.settings.parsing import readable

    return await best_passages(core.ranker, page, readable(query), tokens)


async def gather(core: Core, search: Search) -> None:
    from seekread.search.summary import describe_reading

    def show_progress() -> None:
        if findings := search.outcome.findings:
            draw(f"{describe_reading(findings)}…")

    try:
        await core.searcher.gather_passages(search, show_progress)
    finally:
        draw()
    tell_of_fallback(core)


def tell_of_fallback(core: Core) -> None:
    if warning := core.ranker.status().warning:
        tell(warning)


def to_json(best: BestPassages) -> dict[str, object]:
    from seekread.search.summary import passage_to_json

    return {"passages": list(map(passage_to_json, best.findings))}


def print_findings(findings: Findings, width: int) -> None:
    import textwrap

    from seekread.addresses import origin, without_credentials
    from seekread.document.parts import marked_text
    from seekread.search import summary

    prose = textwrap.TextWrapper(width, _INDENT, _INDENT, break_long_words=False, break_on_hyphens=False)
    for number, finding in enumerate(findings.passages, 1):
        source = " · ".join(filter(None, (origin(finding.url), summary.describe_place(finding))))
        facts = filter(
            None, ("Retracted" * finding.retracted, finding.dated, summary.describe_copies(finding))
        )
        click.echo("  ".join([click.style(f"{number:>2}  {source}", bold=True), *facts]))
        for block in finding.blocks:
            for line in marked_text(block).split("\n"):
                click.echo(_INDENT + line if block.kind in ("code", "row") else prose.fill(line))
        click.echo(f"{_INDENT}{click.style(finding.link, fg='cyan')}\n")
    for page in findings.unread:
        tell(f"Not read: {without_credentials(page.url)}: {page.reason}")
    if findings.pages_read and not findings.passages:
        tell("No passage has the query's words.")
