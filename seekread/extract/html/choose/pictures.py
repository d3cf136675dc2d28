"""Pictures that share a line with text. Their alternative text may be part of it, or only break it up."""

from itertools import groupby

from msgspec.structs import replace

from seekread.extract.html.walk.drafts import LINE_BREAK, NEXT_CELL, Draft, Run, tidy
from seekread.patterns import on_first_use

_NAMES_ITSELF = on_first_use(
    r"(?i)\b(?:icon|logo|image|photo|illustration|thumbnail|avatar)\b|\.(?:jpe?g|png|gif|webp|svg)$"
)
_VERDICT = on_first_use(r"(?i)\b(?:check|tick|cross|yes|no|not|x|warning|caution|danger|stars?)\b|checkmark")
_FORMULA = on_first_use(r"[\\=^{]")
_WORD = on_first_use(r"\w+")
_DESCRIPTION = 4
"""In words."""
_MOST_PICTURES = 8
_SENTENCE_ENDS = (".", "!", "?", "。")


def without_ornaments(draft: Draft) -> Draft:
    """Without the pictures that only decorate a line or a cell, or repeat its words."""
    if draft.frame or draft.pictured >= len(draft.text) or not draft.runs:
        return draft
    runs: list[Run] = []
    for _, line in groupby(draft.runs, lambda run: run is NEXT_CELL or run is LINE_BREAK):
        runs += _line_without(list(line))
    if len(runs) == len(draft.runs):
        return draft
    return replace(draft, runs=tuple(runs), text=(text := _text(runs)), words=text.count(" ") + 1)


def _line_without(runs: list[Run]) -> list[Run]:
    pictures = [at for at, (_, marks) in enumerate(runs) if ("image", "") in marks]
    if not 0 < len(pictures) <= _MOST_PICTURES:
        return runs
    words = [("", ()) if at in pictures else run for at, run in enumerate(runs)]
    idle = {at for at in pictures if _is_ornament(runs[at][0], _text(words[:at]), _text(words[at:]))}
    return [run for at, run in enumerate(runs) if at not in idle]


def _is_ornament(name: str, before: str, after: str) -> bool:
    if not (before or after):
        return False
    said = _WORD.findall(name.casefold())
    beside = _WORD.findall(after.casefold())[: len(said)], _WORD.findall(before.casefold())[-len(said) :]
    if len(name) > 2 and said and said in beside:
        return True
    is_between_sentences = (not before or before.endswith(_SENTENCE_ENDS)) and not after[:1].islower()
    if not is_between_sentences or _VERDICT.search(name) or _FORMULA.search(name):
        return False
    return len(said) >= _DESCRIPTION or bool(_NAMES_ITSELF.search(name))


def _text(runs: list[Run]) -> str:
    return tidy("".join([text for text, _ in runs]))
