"""Whether the words on the command line are meant for a command, or are a query."""

from collections.abc import Callable, Sequence

import click

_CLOSE, _CLOSE_ALONE = 0.75, 0.8
_TARGETS = "TARGET..."


def fits(command: click.Command, words: Sequence[str]) -> bool:
    """Whether the command has a place for each word. One with too few, or a bad option, says so itself."""
    # A command keeps the help option of its first context, which takes `-h` from its parent.
    context = click.Context(command, click.get_current_context(silent=True), **command.context_settings)
    try:
        # The parser alone, since a parameter's callback may read standard input.
        values, surplus, _ = command.make_parser(context).parse_args(list(words))
    except click.UsageError:
        return not words or words[0].startswith("-") or fits(command, words[:-1])
    if isinstance(command, click.Group) and surplus:
        inner = command.get_command(context, surplus[0])
        return inner is not None and fits(inner, surplus[1:])
    return not surplus and all(
        values[each.name] in each.type.choices
        for each in command.params
        if isinstance(each, click.Argument)
        and isinstance(each.type, click.Choice)
        and isinstance(values.get(each.name or ""), str)
    )


def mistyped(words: Sequence[str], names: Sequence[str], load: Callable[[str], click.Command]) -> str | None:
    """The command that the first word nearly names, if the rest are that command's arguments."""
    word, rest = words[0].lower(), words[1:]
    for name in names:
        command = load(name) if _is_near(word, name, _CLOSE if rest else _CLOSE_ALONE) else None
        if command and fits(command, rest) and _is_meant(command, rest, is_slip=_is_slip(word, name)):
            return name
    return None


def _is_near(word: str, name: str, least: float) -> bool:
    from difflib import SequenceMatcher

    if sorted(word) == sorted(name):
        return word[:1] == name[0] or len(name) > len("read")
    return word[:1] == name[0] and SequenceMatcher(None, word, name).ratio() >= least


def _is_slip(word: str, name: str) -> bool:
    """Letters swapped, doubled or dropped inside a long name, which seldom makes another word."""
    same_letters = set(word) <= set(name) and abs(len(word) - len(name)) <= 1
    return (
        same_letters
        and len(name) > len("read")
        and not name.startswith(word)
        and (len(word) != len(name) or sorted(word) == sorted(name))
    )


def _is_meant(command: click.Command, rest: Sequence[str], *, is_slip: bool) -> bool:
    """Any words fit some commands, so `red wine` and `quote of the day` take more than that."""
    from seekread.query import targets

    open_ended = [each for each in command.params if isinstance(each, click.Argument) and each.nargs < 0]
    if not open_ended or is_slip:
        return True
    options = {name for each in command.params for name in each.opts} - {
        "--offline",
        "--private",
        "--profile",
        "--project",
    }
    if any(word.startswith("-") and word.partition("=")[0] in options for word in rest):
        return True
    return (
        open_ended[0].metavar == _TARGETS
        and bool(rest)
        and all(
            word == "-" or targets.kind_of(word) != "query" or targets.could_be_url(word) for word in rest
        )
    )
