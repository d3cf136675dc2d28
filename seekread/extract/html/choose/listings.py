"""Pages that are for what they list. A few lines of welcome may be the only prose on one."""

import re
from collections import Counter
from itertools import accumulate, compress

from seekread.extract.html.choose.groups import Groups
from seekread.extract.html.walk.drafts import Draft

_INDEX_ADDRESS = re.compile(r"https?://[^/?#]++(?:/[a-z]++(?:-[a-z]++){0,2}){0,3}(?:/|\.html)?(?:#|$)")
"""With no number or headline in it."""
_SECTION_NAME, _NEXT_TO_NOTHING, _BRIEF_TEXT, _FRONT_TEXT = 4, 30, 80, 150
"""In words."""
_FEWEST_CARDS = 6
_NO_CHANCE = 0.05


def add_listed(
    drafts: list[Draft], groups: Groups, chances: list[float], keep: list[bool], url: str, title: str
) -> None:
    if _words(drafts, keep) > _FRONT_TEXT:
        return
    is_index = _INDEX_ADDRESS.match(url)
    heading = next((index for index, draft in enumerate(drafts) if draft.place.level == 1), None)
    if heading is not None and (is_index or _names_a_section(drafts[heading], title)):
        _add_cards(drafts, groups, chances, keep, heading)
    if is_index:
        _add_entries(drafts, chances, keep)


def _names_a_section(heading: Draft, title: str) -> bool:
    """A headline is longer, and the site's own name is not the page's title."""
    is_title = heading.text.casefold() in title.casefold() and 3 * len(heading.text) > len(title)
    return is_title and heading.words <= _SECTION_NAME


def _add_cards(
    drafts: list[Draft], groups: Groups, chances: list[float], keep: list[bool], heading: int
) -> None:
    """The longest list of cards under the heading, if it far outweighs what was chosen."""
    words_to = [0, *accumulate([draft.words for draft in drafts])]
    cards = [group for group in groups.all if group.alike >= _FEWEST_CARDS and group.start > heading]
    chosen = _words(drafts, keep)
    lists: Counter[int] = Counter()
    for card in cards:
        lists[card.parent] += words_to[card.end] - words_to[card.start]
    for parent, words in lists.most_common(1):
        listed = [index for card in cards if card.parent == parent for index in range(card.start, card.end)]
        # A brief report is followed by teasers, but is seldom as brief as this.
        is_likely = chosen < _NEXT_TO_NOTHING or sum(chances[at] for at in listed) > _NO_CHANCE * len(listed)
        if words > 2 * chosen and is_likely:
            for index in listed:
                keep[index] = True


def _add_entries(drafts: list[Draft], chances: list[float], keep: list[bool]) -> None:
    """The likeliest of the other blocks."""
    if (words := _words(drafts, keep)) < _BRIEF_TEXT:
        wanted = min(_FRONT_TEXT, 0.4 * sum([draft.words for draft in drafts]))
        for index in sorted(range(len(keep)), key=chances.__getitem__, reverse=True):
            if words < wanted and not keep[index] and chances[index] > _NO_CHANCE:
                keep[index] = True
                words += drafts[index].words


def _words(drafts: list[Draft], keep: list[bool]) -> int:
    return sum([draft.words for draft in compress(drafts, keep)])
