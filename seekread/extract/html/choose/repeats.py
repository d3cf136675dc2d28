"""What a page holds more than once, though a browser shows it once or it only works the page."""

from collections import Counter
from itertools import pairwise, takewhile
from operator import eq

from msgspec.structs import replace

from seekread.extract.html.walk.drafts import LINE_BREAK, Context, Draft
from seekread.patterns import on_first_use

_PLAIN = Context()
_LONGEST_LOOP = 30
_FEWEST_BUTTONS = 4
_COMMAND = on_first_use(
    r"(?i)(?:save|follow|reply|report|copy|share|mark as|skip|jump to|back to|continue reading|quick ?view)\b"
)
_SECTION_NAME, _PARAGRAPH = 3, 20
"""In words."""
_NEARBY = 8
"""In blocks."""


def without_repeats(drafts: list[Draft]) -> list[Draft]:
    counts = Counter([draft.text for draft in drafts])
    if len(counts) == len(drafts):
        return drafts
    drafts = [each for each in drafts if counts[each.text] < _FEWEST_BUTTONS or not _is_button(each)]
    return _without_second_teasers(_without_second_copies(_without_loops(_without_echoes(drafts))))


def _is_button(draft: Draft) -> bool:
    """One that every card has, such as "Save", says nothing of any. "Sold out" is a button too."""
    is_line = draft.place.kind == "paragraph" and not draft.marker and draft.linked >= len(draft.text)
    is_command = is_line and _COMMAND.match(draft.text) and not any(map(str.isdigit, draft.text))
    return bool(is_command) and not _addresses(draft)


def _addresses(draft: Draft) -> set[str]:
    """Of the other pages that it links to."""
    return {href for _, marks in draft.runs for _, href in marks if href and not href.startswith("#")}


def _without_second_teasers(drafts: list[Draft]) -> list[Draft]:
    """One is given for wide and for narrow screens. What the second adds must stay under its own title."""
    starts = _section_starts(drafts)
    kept = drafts[: starts[0]] if starts else drafts
    seen: dict[tuple[str, ...], list[str]] = {}
    last_shown = None
    for start, end in pairwise([*starts, len(drafts)]):
        title, same = drafts[start], 0
        if _is_teaser(title):
            name, texts = (title.text, *sorted(_addresses(title))), [each.text for each in drafts[start:end]]
            same = sum(takewhile(bool, map(eq, seen.get(name, ()), texts)))
            if same < len(texts):
                same *= name == last_shown and not drafts[start + same].table
                last_shown, seen[name] = name, texts
        else:
            seen.clear()  # Another section may list it too.
        kept += drafts[start + same : end]
    return kept


def _section_starts(drafts: list[Draft]) -> list[int]:
    """The lesser headings under a teaser's title are part of it."""
    starts: list[int] = []
    for index, draft in enumerate(drafts):
        if level := draft.place.level:
            over = drafts[starts[-1]] if starts else draft
            if level <= over.place.level or not _is_teaser(over):
                starts.append(index)
    return starts


def _is_teaser(heading: Draft) -> bool:
    return heading.linked >= len(heading.text) and heading.words > _SECTION_NAME


def _without_second_copies(drafts: list[Draft]) -> list[Draft]:
    """A long text comes both folded and whole. After any other words, it is said again on purpose."""
    folded: set[int] = set()
    latest: dict[str, int] = {}
    for index, draft in enumerate(drafts):
        if draft.words > _PARAGRAPH:
            start, latest[draft.text] = latest.get(draft.text, index), index
            if 0 < index - start <= _NEARBY and start not in folded:
                first, second = drafts[start:index], drafts[index : 2 * index - start]
                folded.update(range(start, index) if _is_opening_of(first, second) else ())
    return [draft for index, draft in enumerate(drafts) if index not in folded]


def _is_opening_of(first: list[Draft], second: list[Draft]) -> bool:
    """A manual's note, a verse, an item or a quotation may be meant twice."""
    if any(each.place != _PLAIN or _has_lines(each) for each in (*first, *second)):
        return False
    short, whole = ("\n".join([each.text for each in part]) for part in (first, second))
    return short == whole or (first[-1].words > _PARAGRAPH and whole.startswith(short.rstrip("…. ")))


def _has_lines(draft: Draft) -> bool:
    return any(run is LINE_BREAK for run in draft.runs)


def _without_echoes(drafts: list[Draft]) -> list[Draft]:
    """A card names its item over the picture and again under it. Plain lines may be meant to repeat."""
    kept = drafts[:1]
    for before, draft in pairwise(drafts):
        if draft.text != before.text or not _is_echo(before, draft):
            kept.append(draft)
        else:
            name = draft if draft.place.level and not kept[-1].place.level else kept[-1]
            kept[-1] = replace(name, marker=kept[-1].marker, anchors=kept[-1].anchors + draft.anchors)
    return kept


def _is_echo(first: Draft, second: Draft) -> bool:
    if first.table or second.table or second.frame or second.marker:
        return False
    if first.place.kind == second.place.kind == "rule":
        return not (first.place.level or second.place.level)
    kinds = {first.place.kind, second.place.kind}
    is_name = "heading" in kinds or first.pictured or bool(first.runs) != bool(second.runs)
    return kinds <= {"heading", "paragraph", "caption"} and bool(is_name)


def _without_loops(drafts: list[Draft]) -> list[Draft]:
    """A carousel holds its items several times over, in order to go round. Twice may be a song's refrain."""
    texts = [draft.text for draft in drafts]
    if len(set(texts)) > len(texts) - 4:
        return drafts
    kept: list[Draft] = []
    last: dict[str, int] = {}
    index = 0
    while index < len(texts):
        size = index - last.get(texts[index], index)
        if 1 < size <= _LONGEST_LOOP and texts[index : index + 2 * size] == 2 * texts[index - size : index]:
            items = texts[index - size : index]
            if not any(
                draft.table or draft.place.kind in ("code", "byline", "rule")
                for draft in drafts[index - size : index]
            ):
                while texts[index : index + size] == items:
                    index += size
                continue
        last[texts[index]] = index
        kept.append(drafts[index])
        index += 1
    return kept
