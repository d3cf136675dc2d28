"""Pictures that share a line with text, and whose alternative text only says it again.

Any other stays: it may be a badge, a key or a formula that the line needs.
"""

from itertools import groupby

from msgspec.structs import replace

from seekread.extract.html.walk.drafts import LINE_BREAK, NEXT_CELL, Draft, Run, tidy

_MOST_PICTURES = 8


def without_repeating_pictures(draft: Draft) -> Draft:
    if draft.frame or draft.pictured >= len(draft.text):
        return draft
    runs: list[Run] = []
    pictured, linked = draft.pictured, draft.linked
    for _, group in groupby(draft.runs, lambda run: run is NEXT_CELL or run is LINE_BREAK):
        line = list(group)
        repeating = _repeating(line)
        runs += [run for at, run in enumerate(line) if at not in repeating]
        for name, marks in map(line.__getitem__, repeating):
            pictured -= len(name)
            linked -= len(name) * any(kind == "link" for kind, _ in marks)
    if pictured == draft.pictured:
        return draft
    text = _text(runs)
    words = len(text) // 2 if draft.unspaced else text.count(" ") + 1
    return replace(draft, runs=tuple(runs), text=text, words=words, pictured=pictured, linked=linked)


def _repeating(line: list[Run]) -> list[int]:
    pictures = [at for at, (_, marks) in enumerate(line) if ("image", "") in marks]
    if not 0 < len(pictures) <= _MOST_PICTURES:
        return []
    words = [("", ()) if at in pictures else run for at, run in enumerate(line)]
    return [at for at in pictures if _repeats(tidy(line[at][0]), _text(words[:at]), _text(words[at:]))]


def _repeats(name: str, before: str, after: str) -> bool:
    """Of the words before it, it must be all: a tick named "check" may follow "Price check"."""
    name, before, after = name.casefold(), before.casefold(), after.casefold()
    opens = after.startswith(name) and not after[len(name) : len(name) + 1].isalnum()
    return len(name) > 2 and (opens or name == before)


def _text(runs: list[Run]) -> str:
    return tidy("".join([text for text, _ in runs]))
