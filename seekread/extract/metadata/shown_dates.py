"""Publication dates that a page shows its readers, told from the other dates on it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import accumulate, islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from seekread.extract.metadata.dates import Order, dates_in
from seekread.extract.metadata.nearby import RESPONSES, Surroundings, lines_from, stamp_of
from seekread.patterns import on_first_use

_PUBLISHED = on_first_use(
    r"publi[sckeé]|posted|written|created|veröffentlich|erstellt|geschrieben|erschienen|verfasst|gepostet"
    r"|posté|pubblicat|geplaatst|опубликов|发布|公開|opublikowan|dodano|δημοσ[ίι]ε|mis en ligne|mise en ligne"
)
# Apart, since a pattern that starts with plain text skims a whole page many times as fast.
_POSTED_ON = [
    on_first_use(rf"{word}(?:\s++\w\w)?:?\s++")
    for word in ("ubli(?:shed|é|cado)", "osted", "eröffentlicht", "rs(?:chienen|tellt)")
]
_OTHER_DATE = on_first_use(
    r"updat|modifi|edited|revis|reviewed|aktualis|geändert|änderung|bearbeitet|mis à jour|mise à jour"
    r"|actualiz|atualiz|aggiorna|bijgewerkt|обновл|ενημ[έε]ρωσ|更新"
    r"|©|copyright|joined|registered|registriert|founded|since|until"
    r"|expire|effective|deadline|retrieved|accessed|abgerufen|\bborn\b|\bseit\b|\bbis\b"
    r"|last (?:post|activ|seen)|\bends\b|as of|releases? (?!date)|version\s\d"
)
_ELSEWHERE = on_first_use(
    r"(?:^|[ _-])(?:comment(?:list)?|related|teaser|recommended|popular|widget)(?:$|[ _-])"
)
_OF_A_PERIOD = ("between ", "before ", "after ", "since ", "until ", "prior ", "from ")
"""What was published in one is something that the text speaks of."""
_DATED = (
    "time, [itemprop=datePublished], [class*=publish], [class*=dat i]:is([class*=date i], [class*=datum])"
)
_YEAR = on_first_use(r"20\d\d|199\d|[./]\d\d[./]\d\d")
# The web shows few dates of its own from before this; history does.
_FIRST_YEAR = 1995
_LONGEST_BYLINE = 100
_NEAR = 500
"""In characters. A name may stand further under the title than a date."""
_LABEL = 32
_MOST_LABELS = 10


def near_heading(around: Surroundings, order: Order) -> Iterator[date]:
    """The first date in the lines just under the title, then the last in those just over it."""
    nearest = bisect_left([*accumulate(map(len, around.below))], _NEAR) + 1
    below = list(_in_lines(around.below[:nearest], order))
    if not _is_feed(below):
        yield from below[:1]
    yield from list(_in_lines(around.above, order))[-1:]


def marked_up(part: LexborHTMLParser | LexborNode, order: Order) -> Iterator[date]:
    """Dates in elements that are made or named for one, outside comments and lists of other pages."""
    alike: defaultdict[str | None, list[date]] = defaultdict(list)
    for node in part.css(_DATED)[:30]:
        if node.tag not in ("body", "html") and len(text := stamp_of(node, order)) < _LONGEST_BYLINE:
            days = _YEAR.search(text) and list(_in_lines((_label(node), text), order))
            if days and not _is_elsewhere(node):
                alike[node.attrs.get("class")].append(days[0])
    for found in alike.values():
        if _is_feed(found):
            return
        yield found[0]


def labelled(tree: LexborHTMLParser, order: Order) -> Iterator[date]:
    """A date anywhere that follows a word such as "posted"."""
    content = tree.css_first("main") or tree.body
    text = content.text(separator=" ") if content else ""
    days = []
    ends = (label.end() for pattern in _POSTED_ON for label in islice(pattern.finditer(text), _MOST_LABELS))
    for end in sorted(ends)[:_MOST_LABELS]:
        words = " ".join(text[end : end + _LABEL * 8].split())[: _LABEL * 2]
        following = () if words.startswith(_OF_A_PERIOD) else dates_in(words, order)
        days += [day for day, start, _ in following if start < _LABEL / 2 and day.year >= _FIRST_YEAR]
    if not _is_feed(days):
        yield from days[:1]


def _is_feed(days: list[date]) -> bool:
    """A list of other pages starts with the newest, and a thread with the oldest, which is its own."""
    return len(days) > 2 and days[0] > min(days[1:]) and len(set(days)) > 2


def _in_lines(lines: Iterable[str], order: Order) -> Iterator[date]:
    text = "\n".join(lines)
    previous_end = 0
    for day, start, end in dates_in(text, order):
        label = text[max(previous_end, start - _LABEL) : start].lower()
        previous_end = end
        before, after = text[:start].rpartition("\n")[2], text[end:].partition("\n")[0]
        published, other = (_last(pattern, label) for pattern in (_PUBLISHED, _OTHER_DATE))
        # A report may open with its place and day.
        is_dateline = len(before) < 30 and re.match(r"\)[.:]? [A-Z]|[).]? ?[-–—|]", after)
        stands_alone = len(before) + len(after) < _LONGEST_BYLINE * 0.7 or is_dateline
        if day.year >= _FIRST_YEAR and (published > other or (other < 0 and stands_alone)):
            yield day


def _last(pattern: re.Pattern[str], text: str) -> int:
    return max((match.start() for match in pattern.finditer(text)), default=-1)


def _label(node: LexborNode) -> str:
    """The words before the element, without any date of their own."""
    return re.sub(r"\d", "", next(lines_from(node, 1, forwards=False), "")[-_LABEL:])


def _is_elsewhere(node: LexborNode | None) -> bool:
    for _ in range(6):
        if node is None or node.tag in ("html", "body", "main"):
            break
        if node.tag in ("aside", "nav") or _ELSEWHERE.search(node.attrs.get("class") or ""):
            return True
        if node.attrs.get("itemprop") in RESPONSES:
            return True
        node = node.parent
    return False
