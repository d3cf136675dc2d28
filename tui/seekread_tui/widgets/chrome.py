"""What the bordered panes share."""

import time

from textual.content import Content

from seekread_tui.widgets.rows import Note
from seekread_tui.widgets.typography import MUTED

_BORDER_CSS = """
    border: round $border-blurred;
    border-title-color: $text-muted;
    border-subtitle-color: $text-muted;
    &:FOCUS {
        border: round $border;
        border-title-color: $foreground;
        border-title-style: bold;
    }
"""
PANE_CSS = _BORDER_CSS.replace("FOCUS", "focus")
"""For a pane that takes the focus itself. With `focus-within`, Textual would restyle it twice."""
CONTAINER_CSS = _BORDER_CSS.replace("FOCUS", "focus-within")
TICK_SECONDS = 0.1
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"


def waiting(what: str, since: float) -> Content:
    """A line that shows that something is under way, and for how long."""
    elapsed = time.monotonic() - since
    turn = _SPINNER[int(elapsed / TICK_SECONDS) % len(_SPINNER)]
    return Content.assemble((f"{turn} ", "$primary"), what, (f"  {elapsed:.1f} s", MUTED))


def trouble(message: str, advice: str) -> list[Note]:
    """A failure and its next step."""
    cause = Note(Content.styled(f"✗ {message}", "bold $error"))
    return [cause, Note(Content.styled(advice, MUTED))] if advice else [cause]
