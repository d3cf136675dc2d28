"""Blocks that make no sense apart: a lead-in and its list, a question and its answer, a name and a price."""

from collections import Counter
from itertools import compress, pairwise

from seekread.extract.html.choose.groups import Groups
from seekread.extract.html.walk.drafts import Draft
from seekread.patterns import on_first_use

_LEAD_IN, _ANSWER = 5, 12
"""The fewest words. A shorter lead-in is a label, such as "Related:"."""
_LONGEST_LIST = 30
_AMOUNT = r"(?:[$€£¥₹] ?\d[\d.,]*+|\d[\d.,]*+ ?[$€£¥₹])\+?"
_PRICE = on_first_use(rf"[A-Za-z ]{{0,16}}+{_AMOUNT}(?: ?[-–] ?{_AMOUNT})?")
_PRICE_WORDS = 4
_SOME_CHANCE, _NO_CHANCE = 0.2, 0.05
_SHORTEST_NAME = 15
_LARGEST_CARD = 30
"""In blocks."""


def complete_pairs(drafts: list[Draft], groups: Groups, keep: list[bool]) -> None:
    """Only a gap in the kept text can part two of them."""
    for before, after in pairwise(list(compress(range(len(keep)), keep))):
        if after - before > 1:
            _add_list(drafts, keep, before, after)
            _add_question(drafts, groups, keep, before, after)


def name_cards(drafts: list[Draft], groups: Groups, chances: list[float], keep: list[bool]) -> None:
    """In a list of goods or pages, a price or a summary is of no use without the name that it is for."""
    cards = [
        group
        for group in groups.all
        if group.alike > 2 and group.end - group.start < _LARGEST_CARD and any(keep[group.start : group.end])
    ]
    kept = Counter([card.parent for card in cards])
    for card in cards:
        # Where most are left out, they are teasers, and this one was kept by mistake.
        if 2 * kept[card.parent] > card.alike and not all(keep[card.start : card.end]):
            is_heading, linked, index = max(
                (
                    draft.place.level > 0,
                    (draft.linked - draft.pictured) * (draft.text[-1:] != "."),
                    -index,
                )
                for index, draft in enumerate(drafts[card.start : card.end], card.start)
            )
            if (is_heading or linked > _SHORTEST_NAME) and chances[-index] > _NO_CHANCE:
                keep[-index] = True


def add_prices(drafts: list[Draft], groups: Groups, chances: list[float], keep: list[bool]) -> None:
    """A kept item has its price, and a row of a price list has both its name and its price."""
    for index in [at for at, chance in enumerate(chances) if chance > _SOME_CHANCE and not keep[at]]:
        if drafts[index].words > _PRICE_WORDS or not _PRICE.fullmatch(drafts[index].text):
            continue
        card = groups.all[groups.parents[index]]
        is_listed = max(card.alike, groups.all[card.parent].alike) > 2
        if is_listed and index == card.start + 1 and not drafts[card.start].linked:
            keep[card.start] |= chances[card.start] > _SOME_CHANCE
        while card.parent >= 0 and card.end - card.start < _LARGEST_CARD and not keep[index]:
            keep[index] = card.alike > 2 and any(keep[card.start : card.end])
            card = groups.all[card.parent]


def _add_list(drafts: list[Draft], keep: list[bool], before: int, after: int) -> None:
    """Its items may all be links, as in a menu."""
    lead_in, gap = drafts[before], range(before + 1, after)
    announces = lead_in.text.endswith(":") and lead_in.words >= _LEAD_IN
    if announces and len(gap) <= _LONGEST_LIST and all(drafts[index].marker for index in gap):
        keep[gap.start : gap.stop] = [True] * len(gap)


def _add_question(drafts: list[Draft], groups: Groups, keep: list[bool], before: int, after: int) -> None:
    """It may be the button that unfolds its answer, with an icon between them."""
    asked = after - 1 - (drafts[after - 1].pictured >= len(drafts[after - 1].text))
    if asked > before and drafts[asked].text.endswith("?") and drafts[after].words > _ANSWER:
        item = groups.all[groups.parents[asked]]
        if item.end <= after:
            item = groups.all[item.parent]
        keep[asked] = item.start == asked and after < item.end
