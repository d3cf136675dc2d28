"""`seekread search`."""

import json
import sys

import click

from seekread.core import Core
from seekread.errors import LooksSecret
from seekread.query import operators
from seekread.query.periods import parse_period
from seekread.settings.parsing import parse_backends, readable
from seekread_providers.contract import MAX_QUERY_CHARS, MAX_RESULTS
from seekread_providers.errors import UsageError
from seekread_tui.cli.common import FAILED, command, interruptible, print_json, tell
from seekread_tui.cli.passages import gather

EXAMPLES = """\b
Examples:
  seekread search "task cancellation site:docs.python.org"
  seekread search "why does my background task disappear" --passages
  seekread search "heat pumps" --type news --from 30d --json
  seekread search "sleep and memory" --backend arxiv,openalex -n 10
"""


@click.command(epilog=EXAMPLES)
@click.argument("query", nargs=-1, required=True)
@click.option("--backend", metavar="NAME[,NAME]", default="", help="Ask these, in place of the usual one.")
@click.option("--depth", type=click.Choice(operators.DEPTHS, case_sensitive=False), help="How hard to look.")
@click.option("--from", "first", metavar="DATE", help="Published on this day or later.")
@click.option("--to", "last", metavar="DATE", help="Published on this day or earlier.")
@click.option("--type", "kind", type=click.Choice(operators.SOURCE_TYPES, case_sensitive=False))
@click.option("-n", "count", type=click.IntRange(1, MAX_RESULTS), metavar="N", help="How many results.")
@click.option("--also", metavar="PHRASE", multiple=True, help="Another phrasing; up to five.")
@click.option("--country", metavar="CODE", help="Prefer this country, such as DE.")
@click.option("--language", metavar="CODE", help="Prefer this language, such as de.")
@click.option("--passages", is_flag=True, help="Read the top results, and print their best passages.")
@click.option("--pin", is_flag=True, help="Pin the query, so that `updates` asks it again.")
@click.option("--keyless", is_flag=True, help="Where the backend has no key, use its free tier.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--yes", is_flag=True, help="Send the query even if it holds a secret or your paths.")
@command
async def search(
    core: Core,
    query: tuple[str, ...],
    backend: str,
    depth: str | None,
    first: str | None,
    last: str | None,
    kind: str | None,
    count: int | None,
    also: tuple[str, ...],
    country: str | None,
    language: str | None,
    passages: bool,
    pin: bool,
    keyless: bool,
    as_json: bool,
    yes: bool,
) -> int:
    """Search, and print the results. The query takes the same operators as in the app.

    A query of - is read from standard input.
    """
    core.prepare_to_search(backend)
    # Imported only now, so that the two go on side by side.
    from seekread.library import history
    from seekread.library.sightings import Attention
    from seekread.search import grounded, summary
    from seekread_tui.cli.result_printer import offer_stand_ins, print_outcome

    typed = operators.with_hints(
        readable(_standard_input() if query == ("-",) else " ".join(query)),
        depth=depth,
        from_date=parse_period(first).first if first else None,
        to_date=parse_period(last).last if last else None,
        source_type=kind,
        count=count,
        phrases=tuple(map(readable, also)),
        country=country,
        language=language,
    )
    typed = operators.with_times_ago(typed, first, last)
    if pin and core.launch.private:
        raise UsageError("A private run records nothing, so it cannot pin a query.")
    if backend:
        typed = operators.rewrite(typed, operators.BANG, *parse_backends(backend).split(","))
    try:
        asked = core.searcher.prepare(typed, confirmed=yes)
    except LooksSecret as error:
        raise LooksSecret(str(error), "To send it anyway, add --yes.") from None
    for report in asked.outcome.reports:
        if keyless:
            core.services.allow_free_tier(report.backend)
        if searcher := grounded.searcher_of(report.backend, core.settings):
            tell(f"To find pages for {report.backend}, the query may go to {searcher}.")

    waited: set[str] = set()

    def tell_of_waits() -> None:
        for report in asked.outcome.reports:
            if report.failure and not report.done and report.backend not in waited:
                waited.add(report.backend)
                tell(f"{report.failure.message} Waiting {report.failure.retry_after:.0f} s.")

    if passages:  # both workers start while the service is answering
        core.pages.warm()
        core.ranker.warm()
    await core.searcher.run(asked, tell_of_waits, attention=Attention.REPORTED)
    if pin and asked.id:
        await core.library.run(history.pin, asked.id)
        tell("Pinned. `seekread updates` asks it again, and prints what is new.")
    if passages:
        await gather(core, asked)
    outcome = asked.outcome
    if as_json:
        print_json(summary.to_json(core.searcher.stand_ins.with_advice(outcome)))
    else:
        print_outcome(outcome)
    for message in (asked.warning, *(report.failure for report in outcome.reports)):
        if message:
            tell(str(message))
    offer_stand_ins(core, outcome, ["--passages"] * passages + ["--json"] * as_json + ["--yes"] * yes)
    return FAILED if outcome.failed else 0


def _standard_input() -> str:
    """Far more than the limit on a query is not read, so an endless input is refused like a long one."""
    with interruptible():
        data = sys.stdin.buffer.read(100 * MAX_QUERY_CHARS) if sys.stdin else b""
    return data.decode(json.detect_encoding(data), "replace")
