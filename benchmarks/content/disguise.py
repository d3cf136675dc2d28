"""Copies of pages with their hints taken away, so that the model learns what to do where it has none.

Older pages have no `<article>` or `<nav>`, and those in other languages few names or words that it knows.
"""

from random import Random
from zlib import crc32

from seekread.extract.html.walk.drafts import Box, Survey

_TELLING_TAGS = ("article", "main", "nav", "aside", "footer", "header", "section", "figure")


def disguised(page: Survey, seed: str) -> tuple[Survey, str]:
    """The page, and an address that says nothing of it. Like names stay alike."""
    random = Random(seed)
    percent_kept = random.choice([0, 30, 60])

    def renamed(name: str) -> str:
        return name if crc32(f"{seed}{name}".encode()) % 100 < percent_kept else str(crc32(name.encode()))

    def plain(box: Box) -> Box:
        tag = "div" if box.tag in _TELLING_TAGS else box.tag
        return Box(
            box.start, box.end, tag, box.node, *(name and renamed(name) for name in (box.classes, box.id))
        )

    return Survey(page.drafts, [*map(plain, page.boxes)]), "https://example.org/" + "x" * random.randrange(40)
