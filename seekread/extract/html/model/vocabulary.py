"""What the names of elements, and the words of short blocks, say about being content."""

import re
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
        # Equal weights share one object, so that far fewer must be fetched from memory for a page.
        shared = {weight: weight for weight in (*names.values(), *words.values())}
        self._names, self._words = ({key: shared[each[key]] for key in each} for each in (names, words))
        self._tags = {name[1:-1]: weight for name, weight in names.items() if name.startswith("<")}

    def weigh_boxes(self, boxes: list[Box]) -> list[float]:
        of_tag, weigh = self._tags.get, self._weigh_naming
        of_classes = {classes: weigh(classes) for classes in {box.classes for box in boxes}}
        return [
            of_tag(box.tag, 0.0)
            + of_classes[box.classes]
            + (weigh(box.id) if box.id else 0.0)
            + (weigh(box.role) if box.role else 0.0)
            + (weigh(box.itemprop) if box.itemprop else 0.0)
            for box in boxes
        ]

    def weigh_texts(self, texts: list[str]) -> list[float]:
        return [_total(opening_words(text), self._words) for text in texts]

    def _weigh_naming(self, naming: str) -> float:
        names = names_in(naming)
        return _total(names, self._names) / sqrt(len(names) or 1)


def _total(keys: list[str], weights: dict[str, float]) -> float:
    total = 0.0
    for key in keys:
        if key in weights:
            total += weights[key]
    return total
