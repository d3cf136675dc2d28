"""A labelled page, as the fitting needs it."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from benchmarks.content.corpus import Sample
from benchmarks.content.disguise import disguised
from benchmarks.content.labels import label
from benchmarks.content.votes import voted_labels, votes_on
from seekread.extract.html.choose.groups import Groups
from seekread.extract.html.choose.threads import posts_of
from seekread.extract.html.model.vocabulary import names_in, namings_of, opening_words
from seekread.extract.html.views import parse_page
from seekread.extract.html.walk.drafts import Draft, Survey
from seekread.extract.html.walk.walker import walk
from seekread.extract.metadata.describe import describe
from seekread.extract.metadata.head import Head

Bag = dict[str, float]


DISGUISED_WEIGHT = 1.5


class Example(NamedTuple):
    sample: Sample
    url: str
    title: str
    page: Survey
    groups: Groups
    labels: np.ndarray
    trust: np.ndarray
    """In each label."""
    sizes: np.ndarray
    """Each block's words."""
    weight: float
    is_disguised: bool

    @property
    def drafts(self) -> list[Draft]:
        return self.page.drafts

    @property
    def names(self) -> list[Bag]:
        names: list[Bag] = [{} for _ in self.drafts]
        for box in self.page.boxes:
            if box.end - box.start < len(self.drafts):
                found = [(f"<{box.tag}>", 1.0)]
                for naming in map(names_in, namings_of(box)):
                    found += [(name, len(naming) ** -0.5) for name in sorted(naming)]
                for bag in names[box.start : box.end]:
                    for name, amount in found:
                        bag[name] = bag.get(name, 0) + amount
        return names

    @property
    def words(self) -> list[Bag]:
        return [dict(Counter(opening_words(draft.text))) for draft in self.drafts]


def examples_of(sample: Sample, weight: float, *, by_vote: bool) -> Iterator[Example]:
    """The page and, of an article, a disguised copy. Rules read threads, so there are none of those."""
    text, url = sample.markup, sample.source.url
    tree, data = parse_page(text)
    title = describe(url, tree, Head(tree, data)).title
    votes = votes_on(text) if by_vote else []

    def example(page: Survey, url: str, weight: float, is_disguised: bool) -> Example | None:
        sizes = np.array([draft.words for draft in page.drafts])
        found = voted_labels(page.drafts, votes, sample) if votes else _given_labels(page, sample, sizes)
        return found and Example(sample, url, title, page, Groups(page), *found, sizes, weight, is_disguised)

    page = walk(tree, skip_menus=True)
    if page.drafts and not posts_of(page, url) and (original := example(page, url, weight, False)):
        yield original
        is_article = by_vote or sample.type in ("article", "news")
        if is_article and (copy := example(*disguised(walk(tree), sample.id), DISGUISED_WEIGHT, True)):
            yield copy


def _given_labels(page: Survey, sample: Sample, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """None for a page whose expected text is mostly not in its HTML."""
    labels, expected = np.array(label(page.drafts, sample.text or "")), len((sample.text or "").split())
    return (labels, np.ones(len(labels))) if expected and labels @ sizes >= 0.4 * expected else None
