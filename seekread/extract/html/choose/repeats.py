"""What a page holds more than once, though a browser shows it once or it only works the page."""

from collections import Counter
from itertools import pairwise

from msgspec.structs import replace

from seekread.extract.html.walk.drafts import LINE_BREAK, Context, Draft

_PLAIN = Context()
_LONGEST_LOOP = 30
_FEWEST_BUTTONS = 4
_SECTION_NAME, _PARAGRAPH = 3, 20
"""In words."""
_NEARBY = 8
"""In blocks."""


def without_repeats(drafts: list[Draft]) -> list[Draft]:
    counts = Counter([draft.text for draft in drafts])
    if len(counts) == len(drafts):
        return drafts
    drafts = [each for each in drafts if counts[each.text] < _FEWEST_BUTTONS or not _is_button(each)]
    return _without_second_copies(_without_loops(_without_echoes(drafts)))


def _is_button(draft: Draft) -> bool:
    """One that every card has, such as "Save", says nothing of any."""
    is_line = draft.place.kind == "paragraph" and not draft.marker and draft.linked >= len(draft.text)
    return is_line and not _addresses(draft) and not any(map(str.isdigit, draft.text))


def _addresses(draft: Draft) -> set[str]:
    """Of the other pages that it links to."""
    return {href for _, marks in draft.runs for _, href in marks if href and not href.startswith("#")}


def _without_second_copies(drafts: list[Draft]) -> list[Draft]:
    """A teaser is given for wide and for narrow screens, and a long text both folded and whole."""
    kept: list[Draft] = []
    latest: dict[str, int] = {}
    original = None
    for index, draft in enumerate(drafts):
        if original is not None and drafts[original + 1].text == draft.text and not draft.table:
            original += 1
        elif (original := latest.get(draft.text)) is None or not _is_copy(drafts, original, index):
            original, latest[draft.text] = None, index
            kept.append(draft)
    return kept


def _is_copy(drafts: list[Draft], original: int, index: int) -> bool:
    first, second = drafts[original], drafts[index]
    if first.place.level and second.place.level:
        is_title = second.linked >= len(second.text) and second.words > _SECTION_NAME
        return is_title and not _addresses(first).isdisjoint(_addresses(second))
    if second.words <= _PARAGRAPH or index - original > _NEARBY:
        return False
    # One paragraph may be said again for effect, or of another thing. So may a manual's note, or a verse.
    between, after = drafts[original + 1 : index], drafts[index + 1 : 2 * index - original]
    same = [each for each, copy in zip(between, after, strict=False) if each.text == copy.text]
    goes_on = same == between or (same and same[0] is between[0] and same[0].words > _PARAGRAPH)
    return bool(goes_on) and all(each.place == _PLAIN and not _has_lines(each) for each in (first, *between))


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
