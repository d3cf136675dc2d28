"""The words in a post that are somebody else's."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec.structs import replace

from seekread.document.model import QUOTE
from seekread.extract.html.walk.drafts import Box, Context, Draft
from seekread.patterns import on_first_use

_TAGS = ("div", "td", "table")
_QUOTE_CLASS = on_first_use(r"(?:(?:^|[\s_-])(?<!has-)q|Q)uote(?:\s|$)|^alt2$")
"""The last is vBulletin's, for a cell."""
_SENTENCE = 12
"""A block of more words than this is not written twice by chance."""
_OPENING = 20
"""In words."""
_CUT = "[…]"


def is_quotation(box: Box) -> bool:
    """Of an element within a post. Older forums draw their quotations with no `<blockquote>`."""
    classes = box.classes
    return ("uote" in classes or box.tag == "td") and box.tag in _TAGS and bool(_QUOTE_CLASS.search(classes))


def as_quotation(draft: Draft) -> Draft:
    within = draft.place.within
    return draft if QUOTE in within else replace(draft, place=replace(draft.place, within=QUOTE + within))


def with_repeats_folded(body: list[Draft], said: set[str], quoted: set[str]) -> Iterator[Draft]:
    """What an earlier post `said` is a quotation, marked or not, and is cut once it is clear which.

    What one only `quoted` may be this post's own: a question shows an extract of its best answer.
    """
    # Forums also show a much-liked post twice, whole.
    is_reply = any(draft.text not in said for draft in body)

    def is_repeat(draft: Draft) -> bool:
        if QUOTE in draft.place.within:
            return draft.text in said or draft.text in quoted
        is_prose = draft.place.kind == "paragraph" and draft.words > _SENTENCE and not draft.marker
        return is_prose and is_reply and draft.text in said

    for repeats, run in groupby(body, is_repeat):
        drafts = list(run)
        yield from _opening(map(as_quotation, drafts)) if repeats else drafts


def _opening(quoted: Iterable[Draft]) -> Iterator[Draft]:
    left = _OPENING
    for draft in quoted:
        words = draft.text.split(" ")
        is_long = len(words) > left + _OPENING // 2
        if left <= (_OPENING // 4 if is_long else 0):
            yield Draft(Context(within=draft.place.within), _CUT, 0)
            return
        # The cut text is plain, so it could not show what was struck out.
        is_struck = any(kind == "strike" for _, marks in draft.runs for kind, _ in marks)
        if draft.place.kind == "paragraph" and is_long and not is_struck:
            yield Draft(draft.place, " ".join([*words[:left], _CUT]), left, marker=draft.marker)
            return
        left -= draft.words
        yield draft
