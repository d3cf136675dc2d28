"""`seekread mcp`."""

import signal
from importlib.util import find_spec

import click

from seekread.core import Core
from seekread_providers.errors import SeekreadError
from seekread_tui.cli.common import run, shared_options

EXAMPLES = """\b
Register it with an agent as the command `seekread`, with the arguments:
  mcp
  mcp --profile agents          with that profile's backend and rules
  mcp --project thesis          with its work filed in that project
"""


@click.command(epilog=EXAMPLES, short_help="Let an agent search, read and keep quotes, over MCP.")
@shared_options
def mcp() -> None:
    """Serve the tools web_search, web_extract and keep_quote to an agent, over standard input and output.

    The agent gets your backend and seekread's reader under your rules, and never a key.
    """
    run(_serve, agent=True)


async def _serve(core: Core) -> None:
    if not find_spec("mcp"):
        raise SeekreadError(
            "The agent tools are not installed.",
            "Add the extra seekread[mcp] from the clone: pipx install --force '.[meaning,mcp]',"
            " or pip install '.[mcp]'",
        )
    from seekread_tui.cli.agent_tools import AgentTools

    # The SDK reads its input on a thread that cannot be interrupted, so a gentle Ctrl+C would hang.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    core.ranker.indexer.keep_up()
    await AgentTools(core).server().run_stdio_async()
