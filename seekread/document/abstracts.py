"""Telling a paper's landing page from its full text."""

import re

from msgspec.structs import replace

from seekread.document.model import Document
from seekread.patterns import on_first_use

ONLY_ABSTRACT = "This is only the abstract, not the paper's full text."
SEEMS_ABSTRACT = "This seems to be only the abstract, not the paper's full text."

_NUMBER = r"(?:[\divx]+\W+)?"
_ABSTRACT = on_first_use(r"(?:abstract|summary)\W*", re.I)
_SECTION = on_first_use(
    rf"{_NUMBER}(?:introduction|background|main|(?:materials \S+ )?methods|results|discussion)\b", re.I
)
_END = on_first_use(rf"{_NUMBER}(?:references|bibliography|literature cited)\b", re.I)
_MOST_WORDS = 1000
"""Of an abstract, with the notices that a publisher puts around it."""


def noted(document: Document) -> Document:
    """A paper's page, saying so if it has only the abstract."""
    if is_noted(document) or not has_only_abstract(document):
        return document
    return replace(document, notes=(*document.notes, SEEMS_ABSTRACT))


def is_noted(document: Document) -> bool:
    return ONLY_ABSTRACT in document.notes or SEEMS_ABSTRACT in document.notes


def has_only_abstract(document: Document) -> bool:
    """For a page that is known to be a paper's: whether a route has said so, or it has no body."""
    if ONLY_ABSTRACT in document.notes:
        return True
    if document.media != "html" or not document.coverage:  # what a route supplies has none
        return False
    words, abstract_level = 0, 6
    for block in document.blocks:
        if block.kind == "paragraph" and not block.within:
            words += len(block.text.split())
        elif block.kind == "heading":
            if _END.match(block.text):
                break
            if _ABSTRACT.fullmatch(block.text):
                abstract_level = block.level
            elif block.level <= abstract_level and _SECTION.match(block.text):  # not a part of the abstract
                return False
    return words < _MOST_WORDS
