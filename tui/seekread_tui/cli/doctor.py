"""`seekread doctor`: is the set-up working?"""

import click

from seekread.checkup import check_everything
from seekread.core import Core
from seekread_providers.text import one_line
from seekread_tui.cli.common import FAILED, command, print_json

COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}


@click.command()
@click.option("--spend", is_flag=True, help="Make one paid search where a backend has no free check.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON array.")
@command
async def doctor(core: Core, spend: bool, as_json: bool) -> int:
    """Check the settings, library, network and chosen backend.

    It spends no money without --spend, and exits with 1 if it finds a problem.
    """
    findings = []
    async for finding in check_everything(core, spend=spend):
        findings.append(finding)
        if not as_json:
            state = click.style(f"{finding.state:<7}", fg=COLOURS[finding.state])
            click.echo(
                f"{state}  {click.style(f'{finding.subject:<10}', bold=True)}  {one_line(finding.text)}"
            )
    if as_json:
        print_json(findings)
    return FAILED if any(finding.state == "problem" for finding in findings) else 0
