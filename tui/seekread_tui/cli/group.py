"""Which command the words are for. Each lives in the module of its name, and loads only when it runs."""

import re
from importlib import import_module
from typing import Any

import click

from seekread_providers import __version__
from seekread_providers.importing import hidden
from seekread_tui.cli.common import shared_options
from seekread_tui.cli.meaning import fits, mistyped

COMMANDS = (
    "search",
    "read",
    "add",
    "history",
    "quotes",
    "projects",
    "updates",
    "forget",
    "config",
    "backends",
    "ranker",
    "doctor",
    "mcp",
)
_WHATEVER_FOLLOWS = frozenset(
    {"search", "read", "add", "history", "quotes", "forget", "config", "backends", "doctor", "mcp"}
)
"""Any other command's name starts a query if the rest are not its arguments: `seekread updates to python`."""

EXAMPLES = """\b
Examples:
  seekread                                  open the app
  seekread how do task groups cancel        open it on these results
  seekread docs/                            add a folder and search it, offline
  seekread search "heat pumps after:1y" --json
  seekread read https://example.org/post > post.md
  seekread config set brave.api_key         asks for the key, unseen
"""


# No option has a space or a colon in its name, so `-site:example.org` and "-Wall meaning" are text.
_TEXT_WITH_A_DASH = re.compile(r"-(?!n \d+$)[^=]*[\s:]")
_DASHES = "-‐‑–—−"
_PROTECTING = ("--private", "--offline", "--profile")


def _load(name: str) -> click.Command:
    with hidden("typing_extensions"):  # msgspec would take from it only what `typing` has
        import msgspec  # noqa: F401

    found: click.Command = getattr(import_module(f"{__package__}.{name}"), name)
    return found


def _refuse_slips(words: list[str], context: click.Context) -> None:
    """Taken as words of a query, a mistyped `--private` would record the very query that it should hide."""
    for word in (word.partition("=")[0] for word in words):
        name = word.lstrip(_DASHES).lower()
        if name != word.lower() and word not in _PROTECTING and name[:1] in ("p", "o") and name.isalpha():
            from difflib import get_close_matches

            for meant in get_close_matches(name, [option[2:] for option in _PROTECTING], 1, 0.8):
                raise click.UsageError(
                    f"“{word}” is no option. Did you mean --{meant}? To give it as text, put -- before it.",
                    context,
                )


class _Commands(click.Group):
    """Whatever is not the name of a command is for the app."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # click takes nothing that starts with a space for an option.
        end = args.index("--") if "--" in args else len(args)
        if not ctx.resilient_parsing:
            _refuse_slips(args[:end], ctx)
        words = [f" {word}" if _TEXT_WITH_A_DASH.match(word) else word for word in args[:end]]
        return super().parse_args(ctx, words + args[end:])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.NoSuchOption as error:
            if error.possibilities:
                raise
            raise click.UsageError(
                f"{error.message} To give it as text, put -- before it.", error.ctx
            ) from None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, rest = args[0], args[1:]
        if (
            name in _WHATEVER_FOLLOWS
            or ctx.resilient_parsing
            or (name in COMMANDS and fits(_load(name), rest))
        ):
            return super().resolve_command(ctx, args)
        if meant := mistyped(args, COMMANDS, _load):
            raise click.UsageError(
                f"“{name}” is not a command. Did you mean `seekread {meant}`?\n"
                "To search for these words, give them to `seekread search`, or type them in the app.",
                ctx,
            )
        return "", _load("app"), args


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    subcommand_metavar="[QUERY... | URL | PATH | COMMAND]",
    epilog=EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@shared_options
@click.version_option(__version__, prog_name="seekread", message="%(prog)s %(version)s")
@click.pass_context
def seekread(context: click.Context) -> None:
    """Search the web, read the source, keep the quote and find it again offline.

    With no command, the app opens: on a query, an address, a file or a folder if one is given.
    """
    if context.invoked_subcommand is None:
        context.invoke(_load("app"))
