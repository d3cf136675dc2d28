"""Choosing a page's main content: a model's opinion of each block, then what a reader expects."""

import re
from collections import Counter
from itertools import accumulate, compress
from operator import mul, truediv

from seekread.document.model import DEFINITION
from seekread.extract.html.choose.groups import Groups
from seekread.extract.html.choose.headings import settle_headings
from seekread.extract.html.choose.listings import add_listed
from seekread.extract.html.choose.pairs import add_prices, complete_pairs, name_cards
from seekread.extract.html.choose.threads import Post, is_thread_address, posts_as_drafts, posts_of
from seekread.extract.html.model import model
from seekread.extract.html.walk.drafts import Box, Draft, Survey

_SENTENCE = 12
"""A block of this many words is prose, not a label."""
_ARTICLE = 4
"""Paragraphs in one element."""
_REFERENCES = 12
"""So many links after an article may be its sources."""
_BUSY = 1500
"""In characters. A page this long is not plain if a fifth of it is links."""
_BRIEF_TEXT = 80
"""In words."""
_DIALOG_ROLES = ("dialog", "alertdialog")
_MOST_DIALOGS = 50
_SOME_CHANCE = 0.2
_NO_CHANCE = 0.05
_STRUCTURES = frozenset(["tbody", "table", "ul", "ol", "dl", "blockquote"])
_FURNITURE_TAGS = ("nav", "footer", "aside", "dialog")
_FURNITURE_NAME = re.compile(
    r"(?<![a-z])(?:nav(?:bar|igation)?|menu|footer|sidebar|cookies?|consent|ads?|advert\w*|share|related|breadcrumbs?)"
    r"(?![a-z])"
)
_MANUAL_CLASSES = frozenset(
    {"md-content__inner", "theme-doc-markdown", "vp-doc", "markdown-body", "bd-article"}
)
"""Material for MkDocs, Docusaurus, VitePress, GitHub and PyData's theme for Sphinx."""
_NOTE = re.compile(r"(?:foot|end|cite_)note")
_FIGURE_NAME = 60
"""In characters. A photograph's description may go on to mention a chart in it."""
_FIGURE = re.compile(
    r"(?:chart|plot|\b(?:graph|(?:heat|road|mind)?map|figure|formula))s?\b"
    r"|\btables?(?::| of| show| list| compar| \d)|diagram|screen ?shot|schema|histogram|equation"
)


def main_content(page: Survey, url: str, title: str) -> list[Draft]:
    drafts = page.drafts
    if not drafts:
        return []
    posts = posts_of(page, url)
    if len(posts) > 2 and not _has_prose([drafts[index] for index in _lead(drafts, posts[0])]):
        return posts_as_drafts(page, posts)
    if _is_plain(page):
        keep = _all_but_furniture(page)
    else:
        groups = Groups(page)
        chances = model.shipped().chances(drafts, groups, title, url)
        keep = _Selection(page, groups, chances, url, title).keep
    return _thread(page, keep, posts, url) if posts else list(compress(drafts, keep)) or drafts


def _thread(page: Survey, keep: list[bool], posts: list[Post], url: str) -> list[Draft]:
    """Every post, after whatever the thread is about: a question, a story or an article."""
    drafts = page.drafts
    lead = [drafts[index] for index in _lead(drafts, posts[0]) if keep[index]]
    chosen = (lead if _has_prose(lead) else []) + posts_as_drafts(page, posts)
    # An article may embed a post or two, or use one of a forum's names by chance.
    rest = list(compress(drafts[posts[-1].end :], keep[posts[-1].end :]))
    is_outweighed = sum(draft.words for draft in rest) > max(100, sum(draft.words for draft in chosen))
    if len(posts) <= 2 and is_outweighed and not is_thread_address(url):
        return list(compress(drafts, keep))
    return chosen


def _lead(drafts: list[Draft], first: Post) -> range:
    """From the page's heading to the first post, without the notices above or its author's rank."""
    start = next((index for index in range(first.start) if drafts[index].place.level == 1), 0)
    has_question = _has_prose(drafts[first.frame.start : first.start])
    return range(start, first.start if has_question else first.frame.start)


def _has_prose(drafts: list[Draft]) -> bool:
    return any(map(_is_prose, drafts))


def _is_prose(draft: Draft) -> bool:
    return draft.words > _SENTENCE and 2 * draft.linked < len(draft.text)


def _is_plain(page: Survey) -> bool:
    """The model knows busy pages. One with next to nothing to leave out is better left alone."""
    if page.skipped_words >= 50:
        return False
    drafts, divisions = page.drafts, [box.tag for box in page.boxes].count("div")
    if min(divisions, len(drafts)) >= 4 and (
        divisions >= 15 or sum(draft.words < _SENTENCE for draft in drafts) >= 15
    ):
        return False
    return not 5 * sum(draft.linked for draft in drafts) > sum(len(draft.text) for draft in drafts) > _BUSY


def _all_but_furniture(page: Survey) -> list[bool]:
    drafts = page.drafts
    words = [0, *accumulate(draft.words for draft in drafts)]
    changes = [0] * len(words)
    for box in page.boxes:
        if _is_furniture(box, drafts) and (
            box.tag in _FURNITURE_TAGS or 2 * (words[box.end] - words[box.start]) < words[-1]
        ):
            changes[box.start] += 1
            changes[box.end] -= 1
    return [not depth for depth in accumulate(changes[:-1])]


def _is_furniture(box: Box, drafts: list[Draft]) -> bool:
    first = drafts[box.start]
    names = f"{box.classes} {box.role}".lower()
    if (first.place.within and box.tag == "footer") or "note" in names:
        return False  # The source of a quotation, or a footnote.
    if box.tag == "aside" and box.node.parent and box.node.parent.tag in ("article", "section"):
        return any(draft.linked for draft in drafts[box.start : box.start + 2])
    if box.tag == "header":
        return 2 * first.linked > len(first.text)
    if box.tag == "div":
        names += f" {box.id}"
    return box.tag in _FURNITURE_TAGS or (
        box.tag in ("div", "ul", "p") and bool(_FURNITURE_NAME.search(names))
    )


def _is_manual(box: Box) -> bool:
    return (
        not _MANUAL_CLASSES.isdisjoint(box.classes.split())
        or (box.classes, box.role) == ("body", "main")  # Sphinx
        or (box.classes, box.tag, box.id) == ("content", "section", "main-content")  # rustdoc
        or ("section" in (box.classes, box.tag) and box.id.startswith("s-"))  # Django's
    )


def _is_illustration(picture: Draft, before: Draft) -> bool:
    """Whether the text relies on it. Most alternative text names an icon or describes a stock photograph."""
    return (
        picture.words > 4
        and not picture.linked
        and bool(before.text.endswith(":") or _FIGURE.search(picture.text[:_FIGURE_NAME].lower()))
    )


class _Selection:
    """Which blocks to keep. The model judges them one by one, so what must stay together is settled here."""

    def __init__(self, page: Survey, groups: Groups, chances: list[float], url: str, title: str) -> None:
        self._drafts, self._groups, self._chances = page.drafts, groups, chances
        bar = self._bar()
        self.keep = [chance > bar for chance in chances]
        self._drop_dialogs()
        add_listed(self._drafts, groups, chances, self.keep, url, title)
        self._add_standfirst()
        self._fill_holes()
        self._drop_trailing_links()
        self._complete_structures()
        name_cards(self._drafts, groups, chances, self.keep)
        add_prices(self._drafts, groups, chances, self.keep)
        self._drop_pictures()
        complete_pairs(self._drafts, groups, self.keep)
        self._add_companions()
        self._settle_frames()
        settle_headings(self._drafts, groups, chances, self.keep)
        self._keep_manuals_whole()
        self._add_footnotes()
        self._drop_second_copy()

    def _bar(self) -> float:
        """In doubt, more is kept.

        Half of the F1 that the model expects would make that F1 greatest, were its mistakes independent. They
        come in runs, so the bar is set somewhat higher where it is sure, and lower where it is not.
        """
        order = sorted(range(len(self._drafts)), key=self._chances.__getitem__, reverse=True)
        words = [self._drafts[index].words for index in order]
        found = list(accumulate(map(mul, map(self._chances.__getitem__, order), words)))
        sizes = accumulate(words[1:], initial=words[0] + found[-1] + 1e-9)
        half: float = max(map(truediv, found, sizes))
        return max(1.7 * half - 0.26, half / 2)

    def _drop_dialogs(self) -> None:
        """One may hold more prose than the page, such as its terms. A page may also open in one."""
        drafts, keep = self._drafts, self.keep
        dialogs = [
            box for box in self._groups.shared_boxes if box.tag == "dialog" or box.role in _DIALOG_ROLES
        ]
        rest = keep[:]
        for box in dialogs[:_MOST_DIALOGS]:
            if all(draft.place.level != 1 for draft in drafts[box.start : min(box.start + 3, box.end)]):
                rest[box.start : box.end] = [False] * (box.end - box.start)
        if rest != keep and sum(draft.words for draft in compress(drafts, rest)) > _BRIEF_TEXT:
            self.keep = rest

    def _keep_manuals_whole(self) -> None:
        """Documentation tools mark their content exactly, and lists of names in it are not menus."""
        for group in reversed(self._groups.all):
            if 4 * (group.end - group.start) > len(self.keep) and any(map(_is_manual, group.boxes)):
                if 2 * sum(self.keep[group.start : group.end]) > sum(self.keep):
                    self.keep[group.start : group.end] = [True] * (group.end - group.start)
                return

    def _add_standfirst(self) -> None:
        """The summary under a headline is set apart from the text that it opens."""
        drafts, keep = self._drafts, self.keep
        first = next((index for index in compress(range(len(keep)), keep) if _is_prose(drafts[index])), 0)
        title = next((index for index in reversed(range(first)) if drafts[index].place.level == 1), first)
        for index in range(title + 1, min(title + 3, first)):
            if _is_prose(drafts[index]) and not drafts[index].runs and self._chances[index] > _SOME_CHANCE:
                keep[index] = keep[index] or drafts[index].place.kind != "caption"

    def _fill_holes(self) -> None:
        """Running text is never interrupted: what lies between two kept paragraphs of one parent stays."""
        drafts, keep, parents = self._drafts, self.keep, self._groups.parents
        prose = [index for index in compress(range(len(keep)), keep) if drafts[index].words > _SENTENCE]
        last = {parents[index]: index for index in prose}
        first = {parents[index]: index for index in reversed(prose)}
        for index in range(prose[0], prose[-1]) if prose else ():
            if not keep[index] and first.get(parents[index], index) < index < last[parents[index]]:
                draft = drafts[index]
                is_text = 2 * (draft.linked + draft.pictured) < len(draft.text)
                keep[index] = is_text and self._chances[index] > _NO_CHANCE

    def _drop_trailing_links(self) -> None:
        """Past the element that holds an article, a long run of links is a list of other pages."""
        drafts, keep = self._drafts, self.keep
        prose = [index for index in compress(range(len(keep)), keep) if _is_prose(drafts[index])]
        if len(prose) < _ARTICLE or sum(keep[prose[-1] :]) <= _REFERENCES:
            return
        [(parent, paragraphs)] = Counter([self._groups.parents[index] for index in prose]).most_common(1)
        end = self._groups.all[parent].end
        after = list(compress(drafts[end:], keep[end:]))
        is_links = 2 * sum(draft.linked for draft in after) > sum(len(draft.text) for draft in after)
        if paragraphs >= _ARTICLE and prose[-1] < end and len(after) > _REFERENCES and is_links:
            keep[end:] = [False] * (len(keep) - end)

    def _complete_structures(self) -> None:
        """Code is content wherever it stands. A table, a list or a quotation is kept whole or not at all."""
        drafts, keep = self._drafts, self.keep
        for index, draft in enumerate(drafts):
            if not keep[index]:
                place = draft.place
                is_defined = place.within.endswith(DEFINITION) and drafts[index - 1].place.kind == "term"
                keep[index] = place.kind == "code" or (is_defined and keep[index - 1])
        kept = [0, *accumulate(keep)]
        for group in self._groups.all:
            if (tag := group.boxes[0].tag) not in _STRUCTURES:
                continue
            start, end = group.start, group.end
            share = (kept[end] - kept[start]) / (end - start)
            if tag in ("tbody", "table") and drafts[end - 1].table:
                follows_text = kept[start] > kept[max(start - 2, 0)]
                if start and drafts[start - 1].table == drafts[end - 1].table:
                    start -= 1  # The row in <thead>.
                is_headed = drafts[start].header or drafts[start + 1].header
                if share or (follows_text and (is_headed or any(keep[end : end + 2]))):
                    keep[start:end] = [True] * (end - start)
            elif 0.5 <= share < 1 and end - start < 200 and tag in ("ul", "ol", "dl", "blockquote"):
                for index in range(start, end):
                    keep[index] = keep[index] or self._groups.all[self._groups.parents[index]] is group
            elif share < 1 and tag in ("ul", "ol") and (keep[start] or self._is_announced(start)):
                for index in range(start, min(end, start + 200)):
                    keep[index] |= not drafts[index].linked and self._chances[index] > _SOME_CHANCE

    def _is_announced(self, index: int) -> bool:
        """Of a list: the text leads up to it, or it goes on from another column."""
        before = self._drafts[index - 1]
        return index > 0 and self.keep[index - 1] and bool(before.marker or before.text.endswith(":"))

    def _drop_pictures(self) -> None:
        """Alternative text on a line of its own stays only where the text relies on it."""
        drafts, keep = self._drafts, self.keep
        for index in [index for index, draft in enumerate(drafts) if draft.pictured]:
            draft = drafts[index]
            if draft.pictured >= len(draft.text) and not (draft.frame or draft.table):
                keep[index] = keep[index] and _is_illustration(draft, drafts[index - 1])

    def _add_companions(self) -> None:
        """Headings go with what follows them, and pictures, captions and rules with the text around them."""
        drafts, keep = self._drafts, self.keep
        # Where there are several main headings and they are numbered, they are those of sections.
        mains = [draft for draft in drafts if draft.place.level == 1]
        title = mains[0] if mains and not (len(mains) > 1 and mains[0].text.startswith("1. ")) else None
        follows = False
        waiting: list[int] = []
        for index in reversed(range(len(drafts))):
            draft = drafts[index]
            kind = draft.place.kind
            if kind == "caption" or draft.pictured >= len(draft.text):
                is_captioned = follows and drafts[index + 1].place.kind == "caption"
                is_described = follows and not is_captioned and _is_illustration(draft, drafts[index - 1])
                if follows and (kind in ("caption", "rule") or is_described):
                    waiting.append(index)
                continue
            if follows and kind in ("heading", "term") and self._chances[index] > _NO_CHANCE:
                # The title is shown apart from the text, and a run of linked headings lists other pages.
                keep[index] |= draft is not title and not (draft.linked and drafts[index + 1].place.level)
            follows = keep[index]
            if waiting:
                for companion in waiting if follows and len(waiting) < 4 else ():
                    keep[companion] = True
                waiting.clear()

    def _settle_frames(self) -> None:
        """An embedded page is part of the text that leads up to it and goes on after it."""
        drafts, keep = self._drafts, self.keep
        for index in [index for index, draft in enumerate(drafts) if draft.frame]:
            before, after = drafts[index - 1], slice(index + 1, index + 3)
            goes_on = any(map(_is_prose, compress(drafts[after], keep[after])))
            is_led_to = before.text.endswith(":") or (
                goes_on and (_is_prose(before) or before.place.level > 0)
            )
            keep[index] = keep[index - 1] and is_led_to

    def _drop_second_copy(self) -> None:
        """Some pages hold their text twice, for wide and for narrow screens, and a style sheet shows one."""
        kept = list(compress(self._drafts, self.keep))
        copies = Counter([draft.text for draft in kept if draft.words > _SENTENCE])
        doubled = sum([draft.words for draft in kept if copies.get(draft.text) in (2, 3)])
        if doubled and 2 * doubled > sum(draft.words for draft in kept):
            seen: set[str] = set()
            in_copy = False
            for index in compress(range(len(self.keep)), self.keep[:]):
                draft = self._drafts[index]
                in_copy = draft.text in seen and (in_copy or draft.words > _SENTENCE or draft.place.level > 0)
                self.keep[index] = not in_copy
                seen.add(draft.text)

    def _add_footnotes(self) -> None:
        drafts, keep = self._drafts, self.keep
        notes = {
            f"#{anchor}": index
            for index, draft in enumerate(drafts)
            if draft.anchors and not keep[index]
            for anchor in draft.anchors
            if "fn" in (name := anchor.lower()) or ("note" in name and _NOTE.search(name))
        }
        for draft in compress(drafts, keep[:]) if notes else ():
            for _, marks in draft.runs:
                for _, href in marks:
                    if href in notes:
                        keep[notes[href]] = True
