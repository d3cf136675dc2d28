"""Which headings stay, once the text has been chosen."""

from collections import Counter
from itertools import compress, groupby, pairwise

from seekread.extract.html.choose.groups import Groups
from seekread.extract.html.walk.drafts import Draft

_LABEL = 5
"""A heading of fewer words says little by itself."""
_NAMES = 5
"""So many labels in a row are a list of names."""
_SOME_CHANCE, _SLIGHT_CHANCE, _NO_CHANCE = 0.2, 0.15, 0.05
_FAINT_CHANCE = 0.1
_LONGEST_SECTION = 40
_WIDEST_GAP = 8
"""In blocks."""
_SECTION = 40
"""In words."""


def settle_headings(drafts: list[Draft], groups: Groups, chances: list[float], keep: list[bool]) -> None:
    headings = [index for index, draft in enumerate(drafts) if draft.place.level > 1]
    _add_sections(drafts, groups, chances, keep, headings)
    _add_parted(drafts, chances, keep, headings)
    _drop_labels(drafts, keep)
    _add_names(drafts, chances, keep, headings)


def _add_sections(
    drafts: list[Draft], groups: Groups, chances: list[float], keep: list[bool], headings: list[int]
) -> None:
    """Where a text's sections can be linked to, one that holds only links, such as "See also", is one too."""
    anchored = {index for index in headings if drafts[index].anchors}
    kept = Counter([drafts[index].place.level for index in anchored if all(keep[index : index + 2])])
    for start, end in pairwise([*headings, len(drafts)]) if kept else ():
        is_like_others = start in anchored and kept[drafts[start].place.level] > 1
        if is_like_others and chances[start] > _SOME_CHANCE and not any(keep[start + 1 : end]):
            end = min(end, groups.all[groups.parents[start]].end, start + _LONGEST_SECTION)
            for index in range(start + 1, end):
                if chances[index] > _NO_CHANCE and drafts[index].pictured < len(drafts[index].text):
                    keep[start] = keep[index] = True


def _add_parted(drafts: list[Draft], chances: list[float], keep: list[bool], headings: list[int]) -> None:
    """In a review of several products, each name is a link, and pictures and offers part it from its text."""
    names = [
        start
        for start, end in pairwise([*headings, len(drafts)])
        if drafts[start].linked
        and not keep[start]
        and chances[start] > _FAINT_CHANCE
        and any(keep[start : min(end, start + _WIDEST_GAP)])
        and sum([draft.words for draft in compress(drafts[start:end], keep[start:end])]) > _SECTION
    ]
    for index in names if len(names) > 1 else ():
        keep[index] = True


def _drop_labels(drafts: list[Draft], keep: list[bool]) -> None:
    """A label over nothing. A heading that is a link, code or a statement says something by itself."""
    next_level, next_asks = 1, False
    for index in reversed(list(compress(range(len(keep)), keep))):
        draft = drafts[index]
        is_empty = 1 < draft.place.level >= next_level > 0
        asks = draft.text.endswith("?")  # Questions in a row have answers that only a script would show.
        if is_empty and (draft.words < _LABEL or (asks and next_asks)) and not draft.runs:
            keep[index] = False
        else:
            next_level, next_asks = draft.place.level, asks


def _add_names(drafts: list[Draft], chances: list[float], keep: list[bool], headings: list[int]) -> None:
    """A grid of cards may have nothing on each but an icon and a name."""
    if sum([drafts[index].words < _LABEL for index in headings]) < _NAMES:
        return
    written = [index for index, draft in enumerate(drafts) if draft.pictured < len(draft.text)]
    levels = [draft.words < _LABEL and draft.place.level for draft in drafts]
    for level, run in groupby(written, levels.__getitem__):
        names = list(run) if level else []
        if len(names) >= _NAMES and sum(chances[at] for at in names) > _SLIGHT_CHANCE * len(names):
            for index in names:
                keep[index] = True
