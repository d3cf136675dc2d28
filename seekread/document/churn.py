"""What a page changes without its author changing anything: its timestamps, counters and teasers."""

import re

from seekread.addresses import site_of
from seekread.document.model import Block
from seekread.document.pointers import READ_ALSO

_NAMES = (
    "jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun "
    "mär mai okt dez fév avr jui aoû déc ene abr ago dic"
)
_WORD_OF_TIME = (
    rf"(?:{'|'.join(_NAMES.split())})[^\W\d]{{0,6}}|[ap]\.?m\b\.?|(?-i:[A-Z]{{1,3}}T|UTC|Z)"
    "|today|yesterday|at|on|of|am|um|uhr|le|à|de|el"
)
_PIECE = rf"(?:\d++(?:st|nd|rd|th|[TZh年月日])?|(?:{_WORD_OF_TIME})(?![^\W\d]))"
_WHEN = rf"{_PIECE}(?:[\s,.:/+-]{{0,3}}{_PIECE}){{0,20}}+"
_AGO = (
    r"(?:(?:\d+|an?|a few) ?(?:s|m|h|d|(?:sec|second|min|minute|hr|hour|day|week|month|year)s?) ago|just now)"
)
_COUNT = r"\d[\d,.]{0,12}[km]? (?:views?|comments?|shares?|likes?|reads?|replies)"
_DONE = (
    "updated?|modified|edited|revised|reviewed|published|posted|generated|built|retrieved|refreshed"
    "|rendered|served|fetched|as of"
    "|aktualisiert|veröffentlicht|stand|mise? à jour|publié|actualizado|publicado|(?:最終)?更新日?"
)
_LABEL = (
    rf"(?:(?:this )?(?:page|article|story) (?:was )?)?(?:last |first |zuletzt )?(?:{_DONE})[\s:：]{{0,3}}"
)
# A stamp is a whole clause. In "the report was published on 5 March" the date is part of the story.
_STAMP = re.compile(
    rf"(?:^|(?<=[·•|—–(\[\n])|(?<=[.,-] )|(?<= )(?=(?-i:[A-Z]))) ?"
    rf"(?:{_LABEL}(?:{_AGO}|{_WHEN})|{_AGO}|{_COUNT})(?=\s?(?:$|[·•|—–()\[\]\n.,-]|by\b|{_LABEL}))",
    re.IGNORECASE,
)
_CLOCK_ALONE = re.compile(rf"(?=.*\d:\d\d)(?=.*\d{{4}}){_WHEN}\.?", re.IGNORECASE)
# Those in the group also start prose, as in "Recommended: 2 GB of memory".
_LEAD_IN = re.compile(
    rf"\W{{0,3}}(?:{READ_ALSO}|related (?:stor(?:y|ies)|articles?)|trending(?: now)?"
    r"|most (?:read|popular|viewed)|up next|(?:don['’]t|do not) miss|more (?:stories|from .{1,30}?)"
    r"|you (?:may|might) (?:also )?(?:like|enjoy)|sponsored|advertisement"
    r"|(recommended(?: for you)?|popular(?: now)?|latest))\s?(?:[:：|»›>→–—]|$)",
    re.IGNORECASE,
)
_LONGEST = 300
_HEADLINE_WORDS = 4


def steady_text(block: Block) -> str:
    """The text without what changes by itself; "" if nothing else is in it."""
    text = block.text
    if block.kind in ("code", "row") or len(text) > _LONGEST:
        return text
    lead_in = _LEAD_IN.match(text)
    if lead_in and (not lead_in[1] or any(span.kind == "link" for span in block.spans)):
        return ""
    if block.kind != "heading" and not block.within and _CLOCK_ALONE.fullmatch(text):
        return ""
    rest = _STAMP.sub("", text)
    if block.kind == "byline":  # a post's score and age
        rest = re.sub(rf"{_AGO}|[-−]?\b\d[\d,]* (?:point|vote)s?|score [-−]?\d+", "", rest)
    return rest if rest == text or any(map(str.isalnum, rest)) else ""


def introduces_teasers(block: Block) -> bool:
    return bool(_LEAD_IN.fullmatch(block.text))


def is_headline(block: Block, site: str) -> bool:
    """Whether it is little but a link, in the words of a headline, to another page of the site."""
    links = (span for span in block.spans if span.kind == "link" and site_of(span.target) == site)
    linked = max((span.end - span.start for span in links), default=0)
    return (
        block.kind != "row" and linked > 0.6 * len(block.text) and len(block.text.split()) >= _HEADLINE_WORDS
    )
