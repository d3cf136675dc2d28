"""What is left over in the chosen text once a page has lost its pictures, layout and scripts."""

import re
from itertools import pairwise

from msgspec.structs import replace

from seekread.document.model import BULLET
from seekread.document.pointers import READ_ALSO
from seekread.extract.html.choose.pictures import without_repeating_pictures
from seekread.extract.html.choose.repeats import without_repeats
from seekread.extract.html.walk.drafts import Draft
from seekread.patterns import on_first_use

_NETWORKS = "facebook|twitter|whatsapp|linkedin|pinterest|reddit|telegram|tumblr|flipboard|tweet"
_SHARE_ROW = on_first_use(
    rf"(?=.*(?:{_NETWORKS}))(?:\W*(?:{_NETWORKS}|x|google|e-?mail|print|share|this|on|via|copy|link)\b){{2,}}\W*",
    re.IGNORECASE,
)
_STAND_IN = re.compile(
    r"\W*(?:advert(?:isement)?|sponsor(?:ed| message)|anzeige|publicidade?|publicité)\W*"
    r"|(?:article|story) continues below(?: advertisement)?|scroll to continue(?: with content)?"
    r"|share(?: (?:this|it)(?: post| article| story)?)?[:!]?"
    r"|loading(?: \w+)?(?:\.\.\.|…)",
    re.IGNORECASE,
)
# The shorter forms are pointers only because a colon and a link follow.
_READ_ALSO = on_first_use(rf"\W*(?:{READ_ALSO}|read|related \w+|auch) ?[:：]", re.IGNORECASE)
_PICTURE_CREDIT = re.compile(
    r"\W*(?:photo(?: credit)?|image (?:credit|source)"
    r"|(?:titel|beitrags|symbol)?(?:bild|foto)(?:quelle)?|fot\.|фото) ?:",
    re.IGNORECASE,
)
_CREDITED = on_first_use(
    r"\W*(?:(?:Photo(?:graph)?|Image|Illustration)s? (?:by|via|courtesy(?: of)?)|Courtesy of|Credit:) [A-Z]"
    r"|(?:[^/]{2,30}/ ?)?(?:Getty Images|Shutterstock|iStock|Unsplash|Adobe Stock|Alamy)(?:\.com)?$"
)
_DESCRIBES = on_first_use(r" (?:the|an?|of|in|at|to|with|der|die|das|des|im|mit) ")
"""What follows a credit's opening is a name, which seldom has these words."""
_SIGN_UP = on_first_use(r"(?:^|[.!?:] )(?:Subscribe|Sign [Uu]p) (?:to|for|here|now|today)\b")
_NO_SCRIPTS = re.compile(
    r"please enable javascript to |javascript is disabled(?:[.!]| [io]n your browser)", re.IGNORECASE
)
_BUTTONS = on_first_use(
    r"(?:\W*(?:add to (?:cart|bag|basket|wish ?list|compare)|wish ?list|quick (?:shop|view|add)"
    r"|(?:buy|shop) now|(?:read|show|see|view|load) (?:more|less)|more info"
    r"|back to top|compare|close|cancel))+\W*",
    re.IGNORECASE,
)
_BARE_NUMBER = on_first_use(r"\d\d?\.")
_OWN_MARKER = on_first_use(r"(\d{1,3})[.)]? |\d+(?:\.\d+)+\.? |[•▪■●◦·] ?")
_LABEL = 12
_TEASER = 30


def without_clutter(drafts: list[Draft]) -> list[Draft]:
    """For the main view alone: the whole page shows all that it has."""
    drafts = [draft for draft in drafts if draft.words > _TEASER or not _is_clutter(draft)]
    drafts = [without_repeating_pictures(draft) if draft.pictured else draft for draft in drafts]
    while len(drafts) > 1 and _is_label(drafts[-1]):
        drafts.pop()
    return without_repeats(_without_bare_numbers(drafts))


def with_single_markers(drafts: list[Draft]) -> list[Draft]:
    """A list whose items write their own numbers is not numbered twice."""
    lists: list[list[int]] = []
    latest: dict[str, list[int]] = {}
    for index, draft in enumerate(drafts):
        if draft.marker not in ("", BULLET):
            if draft.marker == "1." or draft.place.within not in latest:
                lists.append([])
                latest[draft.place.within] = lists[-1]
            latest[draft.place.within].append(index)
    drafts = drafts[:]
    for items in lists:
        if len(items) > 1 and _count_themselves([drafts[index].text for index in items]):
            for index in items:
                drafts[index] = replace(drafts[index], marker=BULLET)
    return drafts


def _count_themselves(items: list[str]) -> bool:
    numbers = []
    for item in items:
        if not (marker := _OWN_MARKER.match(item)):
            return False
        numbers += [int(marker[1])] if marker[1] else []
    return all(after == before + 1 for before, after in pairwise(numbers))


def _is_label(draft: Draft) -> bool:
    """Of the last block: it announces something that was left out."""
    return (
        2 * draft.words <= _LABEL
        and draft.text.endswith(":")
        and not draft.pictured  # An emoji is named as in `:smile:`.
        and draft.place.kind in ("paragraph", "heading")
    )


def _is_clutter(draft: Draft) -> bool:
    text, is_label = draft.text, draft.words <= _LABEL
    has_colon = ":" in text or "：" in text
    if has_colon and draft.linked and _READ_ALSO.match(text):
        return True
    if is_label and (has_colon or draft.place.kind == "caption") and _is_credit(draft):
        return True
    if draft.linked and "ewsletter" in text and _SIGN_UP.search(text):
        return not (draft.place.within or draft.table)
    return (is_label and _is_control(draft)) or ("cript" in text and bool(_NO_SCRIPTS.match(text)))


def _is_credit(draft: Draft) -> bool:
    """In a list or a table, "Photo:" is one of several things that are asked for or described."""
    is_caption = draft.place.kind == "caption"
    if not is_caption and (draft.marker or draft.table):
        return False
    opening = _PICTURE_CREDIT.match(draft.text) or (is_caption and _CREDITED.match(draft.text))
    return bool(opening and not _DESCRIBES.search(draft.text, opening.end()))


def _is_control(draft: Draft) -> bool:
    """A row of buttons for sharing the page, a shop's button, or the label of something that is not there."""
    if draft.place.kind != "paragraph":
        return False
    if 2 * draft.linked > len(draft.text):
        return bool(_SHARE_ROW.fullmatch(draft.text) or (not draft.marker and _BUTTONS.fullmatch(draft.text)))
    return bool(_STAND_IN.fullmatch(draft.text))


def _without_bare_numbers(drafts: list[Draft]) -> list[Draft]:
    """Numbers in a row, with nothing after them, were the captions of pictures."""
    bare = {
        index
        for index, draft in enumerate(drafts)
        if len(draft.text) < 4 and draft.place.kind == "paragraph" and _BARE_NUMBER.fullmatch(draft.text)
    }
    lost = {index for index in bare if index - 1 in bare or index + 1 in bare}
    return [draft for index, draft in enumerate(drafts) if index not in lost] if lost else drafts
