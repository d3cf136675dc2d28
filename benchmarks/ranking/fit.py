"""Fit seekread/passages/weights.json, and score each set by weights that were fitted without it.

It needs the extra `fit`, and the models.
"""

import asyncio
import json
import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.ranking import sets
from seekread.core import Core
from seekread.passages import weights
from seekread.passages.ranking import Candidate, RankedPage, rank_words, with_merits
from seekread.passages.signs import Matching, Signs
from seekread.passages.weights import Judgement, Merits, Senses, weigh
from seekread.ranker.cascade import rank_meaning
from seekread.ranker.joint import FROM_EACH_PAGE, JointRanking
from seekread.ranker.scorer import Scorer

FOLDS = 5
SET_WEIGHTS = {
    "nq": 2,
    "qasper": 1.5,
    "aws": 1.5,
    "further": 0.6,
    "wice": 0.15,
    "xquad-de": 0.4,
    "xquad-ru": 0.1,
    "xquad-zh": 0.1,
}
"""More for the small sets that people asked, and less for those that mostly repeat their answers' words."""
# Each weight is drawn toward its guess, and keeps it where no set shows the sign.
GUESSES = Signs(
    bm25=0.7,
    sentence=2.2,
    beyond_title=2.8,
    many=0,
    pairs=1.2,
    headings=2.7,
    subject=4,
    name=1,
    covered=0,
    previous=0,
    number=2.5,
    lead=0,
    length=0.6,
    position=-0.5,
    opens=0.5,
    opens_definition=0.5,
    back_matter=-2,
    code=-0.7,
    row=-0.7,
    links=-2,
    asks=-1,
    question=-3,
    repeats=-1.5,
    accepted=1.5,
    votes=0.2,
    snippet=1.5,
)
# The models take over half of the signs' work. A thread's question, or the title of a cited work, is
# just what they find most alike.
BESIDE_SENSES = Signs(*(each / 2 for each in GUESSES))._replace(
    question=-5, back_matter=-10, repeats=GUESSES.repeats, accepted=GUESSES.accepted, votes=GUESSES.votes
)
SENSES = Senses(likeness=0.5, first_likeness=0.2, closeness=1.2, later_likeness=0.5, later_closeness=0.5)
JUDGEMENT = Judgement(read=3, logit=1)
PULL = 0.35
"""For each weight that is fitted, since the more there are, the more easily they learn single questions."""


class Case(NamedTuple):
    """One question's candidates."""

    set: str
    page: str
    values: np.ndarray
    right: np.ndarray

    @classmethod
    def of(cls, name: str, question: sets.Question, rows: list[tuple[Sequence[float], bool]]) -> "Case":
        values, right = zip(*rows, strict=True) if rows else ((), ())
        return cls(name, question.document.url, np.array(values, float), np.array(right, bool))

    @property
    def fold(self) -> int:
        return zlib.crc32(self.page.encode()) % FOLDS


def fit(cases: Sequence[Case], guess: np.ndarray) -> np.ndarray:
    """The weights under which a softmax over each question's candidates most often picks a right one."""
    cases = [case for case in cases if case.right.any() and case.set not in sets.NEVER_FITTED]
    values, right = np.vstack([case.values for case in cases]), np.concatenate([case.right for case in cases])
    sizes = np.array([len(case.right) for case in cases])
    starts, worths = np.cumsum(sizes) - sizes, np.array([SET_WEIGHTS.get(case.set, 1) for case in cases])

    def loss(trial: np.ndarray) -> tuple[float, np.ndarray]:
        scores = values @ trial
        odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes))
        every, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts) + 1e-300
        slopes = worths.repeat(sizes) * odds * (1 / every.repeat(sizes) - right / good.repeat(sizes))
        drift, pull = trial - guess, PULL * len(guess)
        return worths @ np.log(every / good) + pull * drift @ drift / 2, slopes @ values + pull * drift

    return minimize(loss, guess, jac=True, method="L-BFGS-B").x


def fitted(title: str, cases: Sequence[Case], guess: Sequence[float]) -> list[float]:
    """Prints how often a right passage is first, and in three, on pages and on sets that were held out."""
    start = np.array(guess, float)
    names = dict.fromkeys(case.set for case in cases)
    by_fold = [fit([case for case in cases if case.fold != fold], start) for fold in range(FOLDS)]
    by_set = {name: fit([case for case in cases if case.set != name], start) for name in names}

    def rates(tried: list[tuple[Case, np.ndarray]]) -> str:
        orders = [case.right[np.argsort(-case.values @ trial)] for case, trial in tried if case.right.any()]
        return " / ".join(f"{sum(order[:n].any() for order in orders) / len(tried):.2f}" for n in (1, 3))

    print(f"\n{title}: without its pages; without its set")
    for label, members in {"blind": sets.BLIND, **{name: (name,) for name in names}}.items():
        if names.keys() >= set(members):
            own = [case for case in cases if case.set in members]
            unseen_pages = rates([(case, by_fold[case.fold]) for case in own])
            print(f"  {label:10} {unseen_pages};  {rates([(case, by_set[case.set]) for case in own])}")
    return fit(cases, start).round(2).tolist()


def store(**fitted: Signs | Senses | Judgement | Merits) -> None:
    stored = json.loads(weights.PATH.read_bytes()) | {name: each._asdict() for name, each in fitted.items()}
    weights.PATH.write_text(json.dumps(stored, indent=2) + "\n", "utf-8")
    weights.weights.cache_clear()


def is_right(question: sets.Question, matching: Matching, candidate: Candidate) -> bool:
    return (
        matching.document is question.document and matching.pieces[candidate.piece].block in question.answers
    )


async def ranked(scorer: Scorer | None, matching: Matching) -> RankedPage:
    return await rank_meaning(scorer, matching) if scorer else rank_words(matching)


async def ranked_together(scorer: Scorer | None, crowd: sets.Crowd) -> dict[int, RankedPage]:
    if not scorer:
        pages = (rank_words(Matching(document, crowd.question.query)) for document in crowd.documents)
        return dict(enumerate(RankedPage(matching, found[:FROM_EACH_PAGE]) for matching, found in pages))
    joint = JointRanking(scorer, crowd.question.query)
    for number, document in enumerate(crowd.documents):
        await joint.add(number, document)
    await joint.refine()
    return joint.pages


def signs_and_senses(candidate: Candidate) -> Sequence[float]:
    return *candidate.signs, *(candidate.senses or ())


def score_and_judgement(candidate: Candidate) -> Sequence[float]:
    return candidate.score - weigh(candidate.judgement, weights.weights().judgement), *candidate.judgement


async def within(
    labelled: sets.Labelled, scorer: Scorer | None, values: Callable[[Candidate], Sequence[float]]
) -> list[Case]:
    cases = []
    for name, questions in labelled.within.items():
        for question in () if scorer and name.startswith("xquad") else questions:
            matching, found = await ranked(scorer, Matching(question.document, question.query))
            rows = [(values(one), is_right(question, matching, one)) for one in found]
            cases.append(Case.of(name, question, rows))
    return cases


async def across(labelled: sets.Labelled, scorer: Scorer | None) -> list[Case]:
    cases = []
    for name, crowds in labelled.across.items():
        for crowd in crowds:
            question, pages = crowd.question, await ranked_together(scorer, crowd)
            rows = [
                (merits, is_right(question, pages[number].matching, candidate))
                for number, candidate, merits in with_merits(pages)
            ]
            cases.append(Case.of(name, question, rows))
    return cases


async def main() -> None:
    given = sets.arguments(__doc__).parse_args()
    labelled = sets.labelled(given.corpus, given.manuals, given.most)
    # Without the models a question takes next to no time, so all of them are used.
    every = sets.labelled(given.corpus, given.manuals, None)
    async with Core() as core:
        if (status := await core.ranker.check()).state != "ready":
            raise SystemExit(status.message)
        scorer = core.ranker.scorer
        cases = await within(every, None, signs_and_senses)
        store(words=Signs(*fitted("In a page, by words", cases, GUESSES)))
        cases = await within(labelled, scorer, signs_and_senses)
        both = fitted("In a page, by the embedder", cases, [*BESIDE_SENSES, *SENSES])
        store(signs=Signs(*both[: len(GUESSES)]), senses=Senses(*both[len(GUESSES) :]))
        cases = await within(labelled, scorer, score_and_judgement)
        before, *judgement = fitted("In a page, by both models", cases, [1, *JUDGEMENT])
        store(judgement=Judgement(*(round(each / before, 2) for each in judgement)))
        start = Merits(0.5, 0, 0, 0, 0, 0, 0, 0)
        by_words = fitted("Across pages, by words", await across(labelled, None), start)
        by_meaning = fitted("Across pages, by meaning", await across(labelled, scorer), start)
        store(across_by_words=Merits(*by_words), across_by_meaning=Merits(*by_meaning))


if __name__ == "__main__":
    asyncio.run(main())
