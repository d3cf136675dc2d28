"""Which blocks of a page belong together."""

from collections import Counter

from msgspec import Struct

from seekread.extract.html.walk.drafts import Box, Survey

_LOOK = 12
"""So much of a class tells what an element is. The rest may tell which one."""


class Group(Struct, gc=False):
    """An element with several blocks in it, taken together with any wrappers around only it."""

    start: int
    end: int
    boxes: list[Box]
    parent: int = -1
    children: int = 0
    """How many groups are directly in it."""
    alike: int = 1
    """How many in its parent look as it does, as the cards of a list do."""


class Groups:
    """A page's groups, each after those inside it. The last is the whole page, and is its own parent."""

    def __init__(self, page: Survey) -> None:
        count = len(page.drafts)
        self.all: list[Group] = []
        self.own_boxes: list[Box] = []
        """Those that hold a single block."""
        self.shared_boxes: list[Box] = []
        """The others, in the order of their groups."""
        start = end = 0
        for box in page.boxes:
            if box.end - box.start == 1 < count:
                self.own_boxes.append(box)
                continue
            self.shared_boxes.append(box)
            if box.start == start and box.end == end:
                self.all[-1].boxes.append(box)
            else:
                start, end = box.start, box.end
                self.all.append(Group(start, end, [box]))
        self.parents = [0] * count
        """The group that each block is directly in."""
        self._link()
        looks = [
            (group.parent, box.tag, box.classes[:_LOOK]) for group in self.all for box in group.boxes[-1:]
        ]
        counts = Counter(looks)
        for group, look in zip(self.all, looks, strict=True):
            group.alike = counts[look]

    def _link(self) -> None:
        loose_blocks: list[int] = []
        loose_groups: list[Group] = []
        reached = 0
        for index, group in enumerate(self.all):
            loose_blocks += range(reached, group.end)
            reached = group.end
            while loose_blocks and loose_blocks[-1] >= group.start:
                self.parents[loose_blocks.pop()] = index
            while loose_groups and loose_groups[-1].start >= group.start:
                loose_groups.pop().parent = index
                group.children += 1
            loose_groups.append(group)
