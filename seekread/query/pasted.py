"""Pasted errors, as the words worth searching for: no stack frames, and none of the user's own paths."""

import re

from seekread.errors import LooksSecret
from seekread.patterns import on_first_use
from seekread_providers.text import one_line

_PYTHON_FRAME = on_first_use(r'File "[^"]{1,400}", line \d+|\bCell In ?\[\d+\], line \d+')
# JavaScript's, Java's and .NET's, which follow their error.
_LATER_FRAME = on_first_use(
    r" at (?:\S{1,200} ){0,3}?\S{0,400}?(?:\.\w{1,5}:\d+:\d+|\.(?:java|kt|scala):\d+\)|\.cs:line \d+)"
)
_ERROR = on_first_use(r"(?<!\S)[\w.]{0,200}(?:Error|Exception|Warning|Exit|Interrupt)(?: \[\w+\])?(?::|$)")
_ANY_CLASS = on_first_use(r"(?<!\S)(?:\w{1,50}\.){0,9}[A-Za-z]\w{2,80}: ")
_PATH = on_first_use(
    r"""(?P<mark>["'`])(?P<quoted>(?:file:|[A-Za-z]:|~|\.\.?)?[/\\][^"'`]{1,400})(?P=mark)
    | (?<![^\s(\[<=,"'`])(?P<bare>(?:file:|[A-Za-z]:|~|\.\.?)?[/\\][^\s"'`)\]>,]++)""",
    re.VERBOSE,
)
_IN_A_HOME = on_first_use(
    r"file:/|(?:.{0,12}[/\\])?(?:home|Users)[/\\]+(?!\.)\w|/root/|~/(?!\.|Library/|bin\b)"
)


class LooksPersonal(LooksSecret):
    """The query is a traceback, or holds the user's paths. `instead` is what is left without them."""

    def __init__(self, instead: str) -> None:
        super().__init__(
            "The query holds a traceback or a personal path, so it was neither sent nor saved.",
            f"Search for “{instead}” instead." if instead else None,
        )
        self.instead = instead


def without_personal_parts(typed: str) -> str:
    """A traceback's error, or the text without the user's paths. Any other text is as it was."""
    if not any(mark in typed for mark in ",:/\\"):  # every frame and every path has one
        return typed
    text = one_line(typed)
    error = _error_line(text)

    def kept(path: re.Match[str]) -> str:
        return "" if error or _is_personal(path["quoted"] or path["bare"]) else path[0]

    rest = _PATH.sub(kept, error or text)
    return typed if rest == text else one_line(rest.replace("()", "")).strip(" :,")


def _error_line(text: str) -> str:
    if frames := list(_PYTHON_FRAME.finditer(text)):
        start = _ERROR.search(text, frames[-1].end()) or _ANY_CLASS.search(text, frames[-1].end())
        return text[start.start() :] if start else ""
    if (start := _ERROR.search(text)) and (frame := _LATER_FRAME.search(text, start.end())):
        return text[start.start() : frame.start()]
    return ""


def _is_personal(path: str) -> bool:
    """Everybody has an `/etc/fstab`, a `~/.bashrc` and a `./configure`, and asks about them."""
    from seekread.extract.formats.table import BY_SUFFIX

    format = BY_SUFFIX.get(path.rpartition(".")[2].lower())
    return bool(_IN_A_HOME.match(path) or (format and format.signature))
