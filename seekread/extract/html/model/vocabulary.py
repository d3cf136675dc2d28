"""What the names of elements, and the words of short blocks, say about being content."""

import re
from functools import lru_cache
from itertools import repeat
from math import sqrt

from seekread.extract.html.walk.drafts import Box

_NAME = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{3,}")
_LONGEST_NAMING = 80
_OPENING = 48


def names_in(attribute: str) -> list[str]:
    """The words in a class or an id, however they are joined."""
    attribute = attribute[:_LONGEST_NAMING]
    if attribute.islower():  # As most are, and this is several times quicker than the pattern.
        return attribute.replace("-", " ").replace("_", " ").split()
    return " ".join(_NAME.findall(attribute)).lower().split()


def namings_of(box: Box) -> list[str]:
    return [naming for naming in (box.classes, box.id, box.role, box.itemprop) if naming]


def opening_words(text: str) -> list[str]:
    return text[:_OPENING].lower().split()


class Vocabulary:
    """Weights in log odds. A tag's key is written `<tag>`."""

    def __init__(self, names: dict[str, float], words: dict[str, float]) -> None:
        self._names, self._words = names, words
        self._tags = {name[1:-1]: weight for name, weight in names.items() if name.startswith("<")}
        self._naming = lru_cache(4096)(self._weigh_naming)

    def weigh_box(self, box: Box) -> float:
        return self._tags.get(box.tag, 0.0) + sum(map(self._naming, namings_of(box)))

    def weigh_texts(self, texts: list[str]) -> list[float]:
        weight_of, unknown = self._words.get, repeat(0.0)
        return [sum(map(weight_of, opening_words(text), unknown)) for text in texts]

    def _weigh_naming(self, naming: str) -> float:
        names = names_in(naming)
        return sum(map(self._names.get, names, repeat(0.0))) / sqrt(len(names) or 1)
