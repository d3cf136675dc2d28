"""The line on which a command shows how far it has come."""

import sys

import click

BAR_WIDTH = 20


def bar(done: int, total: int) -> str:
    return f"{'█' * (BAR_WIDTH * done // total):░<{BAR_WIDTH}}"


def is_shown() -> bool:
    """Only a terminal is drawn on."""
    return bool(sys.stderr and sys.stderr.isatty())


def draw(line: str = "") -> None:
    """Replace the line, or with no text clear it."""
    if is_shown():
        click.echo(f"\r\x1b[K{line}", nl=False, err=True)


def draw_indexing(done: int, total: int) -> None:
    draw(f"{bar(done, total)} {done:,} of {total:,} indexed by meaning")
