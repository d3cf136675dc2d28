"""How `seekread search` prints its results, and what it offers when a backend fails."""

import sys
import textwrap

import click

from seekread.core import Core
from seekread.query import operators
from seekread.query.outcome import Outcome
from seekread.search import summary
from seekread.services import Readiness
from seekread_tui.cli.common import tell
from seekread_tui.cli.passages import print_findings

_FATES = {"local": "applied by seekread"}


def offer_stand_ins(core: Core, outcome: Outcome, flags: list[str]) -> None:
    """Give the command that asks the next one."""
    if not (offered := core.searcher.stand_ins.offered(outcome.reports)):
        return
    first, *rest = offered
    if model := core.searcher.stand_ins.model_in_want(outcome.reports):
        line = " && ".join(core.searcher.stand_ins.commands_for(first, model))
        tell(f"To find the model's pages with {first.backend.title} from now on ({first.terms}): {line}")
    else:
        tell(f"To ask {first.backend.title} ({first.terms}): {_command_asking(core, outcome, first, flags)}")
    if rest:
        tell(f"Others: {', '.join(f'{each.backend.name} ({each.terms})' for each in rest)}.")


def _command_asking(core: Core, outcome: Outcome, first: Readiness, flags: list[str]) -> str:
    """It keeps this run's options, such as --private."""
    launch, query = core.launch, operators.rewrite(outcome.typed, operators.BANG)
    flags = ["--backend", first.backend.name, *["--keyless"] * first.awaits_choice, *flags]
    flags += ["--private"] * launch.private
    flags += ["--project", str(launch.project)] * bool(launch.project)
    if query.startswith("-"):
        return launch.command_line("search", *flags, text=[query])
    return launch.command_line("search", query, *flags)


def print_outcome(outcome: Outcome) -> None:
    import shutil  # which JSON can do without

    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else 100
    if answer := outcome.answer:
        click.secho(f"Answer by the model {answer.model}{' (cut short)' if answer.cut else ''}", bold=True)
        click.echo(f"{answer.text}\n")
        for citation in answer.citations:
            click.echo(f"[{citation.number}] {citation.url}")
        click.echo()
    if outcome.findings:
        print_findings(outcome.findings, width)
    has_passages = outcome.findings and outcome.findings.passages
    for number, row in enumerate([] if has_passages else outcome.shown, 1):
        found_by = f"  {', '.join(row.backends)}" if len(outcome.reports) > 1 else ""
        found_by += f"  {match}" if (match := summary.describe_match(row)) else ""
        found_by += f"  {click.style('new', fg='green', bold=True)}" * row.new
        click.secho(f"{number:>2}  {row.title or row.shown_url}", bold=True)
        if paper := summary.describe_paper(row):
            click.echo(f"    {paper}")
        click.echo(f"    {click.style(row.shown_url, fg='cyan')}  {summary.describe_date(row)}{found_by}")
        snippet = textwrap.fill(
            row.snippet, width, initial_indent="    ", subsequent_indent="    ", max_lines=3
        )
        click.echo(f"{snippet}\n" if snippet else "")
    if not outcome.shown and not outcome.failed:
        tell("No results.")
    if hidden := summary.describe_hidden(outcome):
        tell(f"{hidden}.")
    for report in outcome.reports:
        if report.hints:
            fates = (f"{hint} {_FATES.get(fate, fate)}" for hint, fate in report.hints.items())
            tell(f"Hints for {report.backend}: {', '.join(fates)}.")
        for remark in summary.remarks(report):
            tell(remark)
