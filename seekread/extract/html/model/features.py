"""What the model sees of a page: columns of bytes, with one byte for each group or each block.

A block's substance is its length, less most of its links, up to that of a paragraph, and discounted by what
its words and the names around it suggest. Most features ask where the page's substance lies.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate, islice
from math import floor, log2, tanh

from seekread.extract.html.choose.groups import Groups
from seekread.extract.html.model.forest import Columns
from seekread.extract.html.model.vocabulary import Vocabulary
from seekread.extract.html.walk.drafts import Draft

_KINDS = {"heading": 0, "term": 7, "paragraph": 8, "row": 11, "code": 12, "caption": 13, "rule": 14}
_ENDINGS = dict.fromkeys(".。।", 4) | dict.fromkeys('!?！？”"', 3) | {":": 2, ")": 1, "…": 5, "]": 5}
_SIZES = bytes(int(12 * log2(1 + size)) for size in range(4096))
_EVERY_BYTE = bytes(range(256))
_COST_OF_A_BLOCK = 25
_GROUP_FEATURES = (
    "substance",
    "density",
    "links",
    "blocks",
    "block length",
    "names",
    "worst names",
    "repeats",
)
_OF_GROUP, _OF_PARENT, _OF_REGION = (
    [f"{relation} {name}" for name in _GROUP_FEATURES] for relation in ("group", "parent", "region")
)
_SHORTEST_TITLE = 10
_FULL_LENGTH = 250.0
_LINK_DISCOUNT = 0.6
_CANDIDATE_SHARE = 0.1
_MOST_CANDIDATES = 60


class Features:
    """The columns for asking which group is the content, and then for asking about each block."""

    def __init__(
        self, drafts: list[Draft], groups: Groups, title: str, url: str, vocabulary: Vocabulary
    ) -> None:
        self._drafts, self._groups = drafts, groups
        self._title = _title_index(drafts, title)
        self._weigh_names(vocabulary)
        self._texts = [draft.text for draft in drafts]
        self._words = vocabulary.weigh_texts(self._texts)
        self._lengths = list(map(len, self._texts))
        links = [draft.linked + draft.pictured for draft in drafts]
        for index, draft in enumerate(drafts):
            if draft.unspaced:  # One character of Chinese says as much as several letters.
                self._lengths[index] *= 3
                links[index] *= 3
        self._substance = [
            floor(
                (prose if prose < _FULL_LENGTH else _FULL_LENGTH)
                * (0.5 + 0.5 * tanh((names + words + 1.0) * 0.5))
            )
            if prose > 0.0
            else 0
            for length, linked, names, words in zip(
                self._lengths, links, self._names, self._words, strict=True
            )
            for prose in [length - _LINK_DISCOUNT * linked]
        ]
        # Running totals, so that any stretch of the page is summed by one subtraction.
        self._text_to = [0, *accumulate(self._lengths)]
        self._links_to = [0, *accumulate(links)]
        self._substance_to = before = [0, *accumulate(self._substance)]
        self._total = before[-1] + 1
        self._stretch = _best_stretch(self._substance)
        self._rows = self._group_rows()
        self._page = self._page_facts(url)
        least = _CANDIDATE_SHARE * before[-1]
        self.candidates = [
            index
            for index, group in enumerate(groups.all)
            if before[group.end] - before[group.start] >= least
        ][-_MOST_CANDIDATES:]
        """The groups that may be the content. The whole page is always one."""

    def candidate_columns(self) -> Columns:
        groups, before, text, total = self._groups, self._substance_to, self._text_to, self._total
        direct = _sums(groups.parents, self._substance)
        fits = {
            index: 510 * substance // (text[group.end] - text[group.start] + total)
            for index in self.candidates
            for group in [groups.all[index]]
            for substance in [before[group.end] - before[group.start]]
        }
        best_fit, most_direct, title = max(fits.values()) + 1, max(direct.values()), self._title
        rows = []
        for index in self.candidates:
            group = groups.all[index]
            parent, start, end = groups.all[group.parent], group.start, group.end
            of_parent = before[parent.end] - before[parent.start] + 1
            row = {
                "fit": fits[index],
                "fit against the best": 255 * fits[index] // best_fit,
                "fit against its parent's": 128 + (fits[index] - fits.get(group.parent, fits[index])) // 2,
                "share of its parent": 255 * (before[end] - before[start]) // of_parent,
                "share of the text": 255 * (text[end] - text[start]) // (text[-1] + 1),
                "direct substance": 255 * direct.get(index, 0) // total,
                "substance before": 255 * before[start] // total,
                "substance after": 255 * (total - before[end]) // (total + 1),
                "substance from the title": 0
                if title < 0
                else 128 + 127 * (before[start] - before[title]) // total,
                "blocks from the title": 0 if title < 0 else 128 + max(-127, min(start - title, 127)),
                "share of the stretch": self._share_of_stretch(start, end),
                "children": _size(group.children),
                "names on the way": _odds([self._path_names[index]])[0],
                "most direct substance": 255 * most_direct // total,
            }
            rows.append(bytes(row.values()) + self._rows[index] + self._rows[group.parent])
        names = [*row, *_OF_GROUP, *_OF_PARENT]
        return _columns(names, rows) | self._page_columns(len(rows))

    def block_columns(self, chances: Sequence[float]) -> Columns:
        """The chances are those of each candidate."""
        own = self._own_columns()
        count, title, total = len(self._drafts), self._title, self._total
        groups, rows = self._groups, self._rows
        family = [
            rows[index] + rows[group.parent] + rows[region]
            for index, (group, region) in enumerate(zip(groups.all, self._regions(), strict=True))
        ]
        neighbours: Columns = {}
        for name in ("kind", "density", "words"):
            neighbours |= {f"last {name}": b"\0" + own[name][:-1], f"next {name}": own[name][1:] + b"\0"}
        return {
            **own,
            **neighbours,
            **self._opinion_columns(chances),
            **self._style_columns(),
            **_columns(_OF_GROUP + _OF_PARENT + _OF_REGION, [family[at] for at in groups.parents]),
            "substance before": bytes([255 * before // total for before in self._substance_to[:-1]]),
            "blocks from the title": _distances(title, count) if title >= 0 else b"\xff" * count,
            **self._best_group_columns(chances),
            **self._stretch_columns(),
            **self._page_columns(count),
        }

    def _page_columns(self, rows: int) -> Columns:
        return {f"page {name}": bytes([fact]) * rows for name, fact in self._page.items()}

    def _page_facts(self, url: str) -> dict[str, int]:
        """What tells an article from a shop or a list: its prose, links and prices, and its name's length."""
        text = "".join(self._texts)
        prices = sum([text.count(sign) for sign in "$£€" if sign in text])
        name = url.partition("?")[0].rstrip("/").split("/")[3:][-1:]
        return {
            "substance": _size(self._total // 32),
            "density": 255 * self._total // (self._text_to[-1] + 2),
            "links": _size(1000 * self._links_to[-1] // (self._text_to[-1] + 1)),
            "prices": _size(500 * prices // len(self._drafts)),
            "known words": 255 * sum(map(bool, self._words)) // len(self._words),
            "name length": _size(len("".join(name))),
        }

    def _best_group_columns(self, chances: Sequence[float]) -> Columns:
        """Where each block is in the likeliest group, by blocks and by substance."""
        best = self._groups.all[max(zip(chances, self.candidates, strict=True))[1]]
        count, before = len(self._drafts), self._substance_to
        start, size = before[best.start], before[best.end] - before[best.start] + 1
        inside = bytes([1 + 253 * (reached - start) // size for reached in before[best.start : best.end]])
        return {
            "blocks from the best group's start": _distances(best.start, count),
            "blocks from the best group's end": _distances(best.end, count),
            "way through the best group": (bytes(best.start) + inside).ljust(count, b"\xff"),
        }

    def _share_of_stretch(self, start: int, end: int) -> int:
        before, (first, last) = self._substance_to, self._stretch
        shared = before[min(end, last)] - before[max(start, first)]
        return 255 * max(shared, 0) // (before[last] - before[first] + 1)

    def _stretch_columns(self) -> Columns:
        """Where each block is from the page's best run of prose, and how closely it is related to that."""
        count, (first, last), before = len(self._drafts), self._stretch, self._substance_to
        middle = min(bisect_left(before, (before[first] + before[last]) // 2), count) - 1
        return {
            "blocks from the stretch's start": _distances(first, count),
            "blocks from the stretch's end": _distances(last, count),
            "stretch substance": bytes([255 * (before[last] - before[first]) // self._total]) * count,
            "kinship with the stretch": self._kinship(max(middle, 0)),
            "kinship with the title": self._kinship(self._title) if self._title >= 0 else b"\xff" * count,
        }

    def _kinship(self, block: int) -> bytes:
        """How many groups lie between this block and the smallest that holds each other block too."""
        groups, line = self._groups.all, [self._groups.parents[block]]
        while line[-1] != len(groups) - 1 and len(line) < _MOST_CANDIDATES:
            line.append(groups[line[-1]].parent)
        column = bytearray([len(line)]) * len(self._drafts)
        for steps in reversed(range(len(line))):
            group = groups[line[steps]]
            column[group.start : group.end] = bytes([steps]) * (group.end - group.start)
        return bytes(column)

    def _weigh_names(self, vocabulary: Vocabulary) -> None:
        """Of each block's own elements; of each group; and the sum and the worst of those on the way down."""
        groups = self._groups
        self._own_names = own = [0.0] * len(self._drafts)
        weights = iter(vocabulary.weigh_boxes([*groups.own_boxes, *groups.shared_boxes]))
        for box, weight in zip(groups.own_boxes, weights, strict=False):
            own[box.start] += weight
        self._group_names = [sum(islice(weights, len(group.boxes))) for group in groups.all]
        self._group_names[-1] = 0.0
        self._path_names, self._worst_names = paths, worst = self._group_names[:], self._group_names[:]
        for index in reversed(range(len(paths))):
            parent = groups.all[index].parent
            paths[index] += paths[parent]
            if worst[parent] < worst[index]:
                worst[index] = worst[parent]
        self._names = [names + paths[parent] for names, parent in zip(own, groups.parents, strict=True)]

    def _group_rows(self) -> list[bytes]:
        """Each has the values that `_GROUP_FEATURES` names."""
        total = self._total
        text_to, links_to, substance_to = self._text_to, self._links_to, self._substance_to
        names, worst = _odds(self._group_names), _odds(self._worst_names)
        rows = []
        for index, (group, repeats) in enumerate(zip(self._groups.all, self._repeats(), strict=True)):
            start, end = group.start, group.end
            text, links = text_to[end] - text_to[start], links_to[end] - links_to[start]
            substance = substance_to[end] - substance_to[start]
            blocks, length = end - start, text // (end - start)
            row = (
                255 * substance // total,
                255 * substance // (text + 1),
                255 * links // (text + links + 1),
                _SIZES[blocks] if blocks < 4096 else 255,
                _SIZES[length] if length < 4096 else 255,
                names[index],
                worst[index],
                repeats,
            )
            rows.append(bytes(row))
        return rows

    def _repeats(self) -> list[int]:
        """For a group that is one of a run of like cards, or is inside one, how long the run is."""
        groups = self._groups.all
        repeats = [0] * len(groups)
        for index in reversed(range(len(groups))):
            run = groups[index].alike
            repeats[index] = repeats[groups[index].parent] or (run > 2 and min(run, 255))
        return repeats

    def _regions(self) -> list[int]:
        """For each group, the outermost around it that has less than half of the page's text."""
        groups, text = self._groups.all, self._text_to
        regions = list(range(len(groups)))
        for index in reversed(range(len(groups))):
            above = groups[index].parent
            if 2 * (text[groups[above].end] - text[groups[above].start]) < text[-1]:
                regions[index] = regions[above]
        return regions

    def _own_columns(self) -> Columns:
        drafts, lengths, texts = self._drafts, self._lengths, self._texts
        words = _odds(self._words)
        under_heading, heading = bytearray(), 128
        for draft, weight in zip(drafts, words, strict=True):
            if draft.place.level:
                heading = weight
            under_heading.append(heading)
        copies = bytearray(len(texts))
        first_seen: dict[str, int] = {}
        for index, first in enumerate(map(first_seen.setdefault, texts, range(len(texts)))):
            if first < index:
                copies[first], copies[index] = 1, 2
        return {
            "kind": bytes(
                [_KINDS[draft.place.kind] + (draft.place.level or bool(draft.marker)) for draft in drafts]
            ),
            "density": bytes(
                [255 * amount // (size + 1) for amount, size in zip(self._substance, lengths, strict=True)]
            ),
            "words": words,
            "length": bytes([_SIZES[length] if length < 4096 else 255 for length in lengths]),
            "links": bytes(
                [draft.linked and 255 * draft.linked // (len(draft.text) + draft.linked) for draft in drafts]
            ),
            "pictured": bytes([draft.pictured and 2 * draft.pictured > len(draft.text) for draft in drafts]),
            "ending": bytes([5 if text[-3:] == "..." else _ENDINGS.get(text[-1:], 0) for text in texts]),
            "copies": bytes(copies),
            "heading words": bytes(under_heading),
            "own names": _odds(self._own_names),
            "runs": bytes([_SIZES[len(draft.runs) & 4095] for draft in drafts]),
            "names": _odds(self._names),
        }

    def _opinion_columns(self, chances: Sequence[float]) -> Columns:
        """The best chance of the candidates around each block, and their share of all the weight."""
        count, top = len(self._drafts), max(chances) + 1e-9
        best, changes = bytearray(count), [0] * (count + 1)
        weights = [(chance / top) ** 3 for chance in chances]
        scale = 255 / (sum(weights) + 1e-9)
        for chance, weight, index in sorted(zip(chances, weights, self.candidates, strict=True)):
            group = self._groups.all[index]
            best[group.start : group.end] = bytes([int(255 * chance / top)]) * (group.end - group.start)
            changes[group.start] += int(weight * scale)
            changes[group.end] -= int(weight * scale)
        return {
            "best chance": bytes(best),
            "share of chances": bytes(accumulate(changes[:-1])),
            "top chance": bytes([int(254 * top)]) * count,
        }

    def _style_columns(self) -> Columns:
        """The substance of blocks that look like each one: the same tag, in a parent of the same class."""
        groups = self._groups
        tags = {box.start: box.tag for box in reversed(groups.own_boxes)}
        classes = [group.boxes[0].classes for group in groups.all]
        looks = zip(
            map(tags.get, range(len(self._drafts))), map(classes.__getitem__, groups.parents), strict=True
        )
        styles = list(map(hash, looks))
        sums = _sums(styles, self._substance)
        most = max(sums.values())
        return {
            "style substance": bytes([255 * sums[style] // (most + 1) for style in styles]),
            "most style substance": bytes([255 * most // self._total]) * len(styles),
        }


def _title_index(drafts: list[Draft], title: str) -> int:
    """Which block is the page's own heading, or -1."""
    title = title.casefold()
    headings = [
        (2 * (2 * len(draft.text) > len(title) and draft.text.casefold() in title) + (level == 1), -index)
        for index, draft in enumerate(drafts)
        if (level := draft.place.level)
    ]
    likeness, index = max(headings, default=(0, 0))
    if likeness < 2 and len(title) > _SHORTEST_TITLE:
        # Older pages set their headline in a cell or a bold line.
        for place, draft in enumerate(drafts):
            if len(title) < 2 * len(draft.text) <= 2 * len(title) and draft.text.casefold() in title:
                return place
    return -index if likeness else -1


def _best_stretch(substance: list[int]) -> tuple[int, int]:
    """The run of blocks with the most substance, when each block has a cost."""
    best, most, start, gained = (0, 0), 0, 0, 0
    for end, amount in enumerate(substance, 1):
        gained += amount - _COST_OF_A_BLOCK
        if gained <= 0:
            start, gained = end, 0
        elif gained > most:
            best, most = (start, end), gained
    return best


def _distances(origin: int, count: int) -> bytes:
    """How far each block is past this one, which has 64."""
    return (bytes(origin) + _EVERY_BYTE)[64 : 64 + count].ljust(count, b"\xff")


def _sums(keys: list[int], amounts: list[int]) -> dict[int, int]:
    sums = dict.fromkeys(keys, 0)
    for key, amount in zip(keys, amounts, strict=True):
        sums[key] += amount
    return sums


def _columns(names: list[str], rows: list[bytes]) -> Columns:
    table, width = b"".join(rows), len(names)
    return {name: table[column::width] for column, name in enumerate(names)}


def _size(size: int) -> int:
    return _SIZES[size] if size < 4096 else 255


def _odds(weights: Iterable[float]) -> bytes:
    scaled = [128.0 + 16.0 * each if -8.0 < each < 7.9 else 255.0 * (each > 0) for each in weights]
    return bytes(map(floor, scaled))
