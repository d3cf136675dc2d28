"""A model's answer as it streams in: its text, its sources, and the marks that join them."""

import json
import re
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing
from typing import Annotated, NamedTuple, TypeVar

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from seekread_providers.contract import Answer, Citation, Cost, Options, Reply, Result, most_results
from seekread_providers.errors import BackendError, QuotaSpent, Rejected, SeekreadError
from seekread_providers.http import Http, Response
from seekread_providers.rows import from_markdown

T = TypeVar("T")

SECONDS_TO_ANSWER = 300
CODE = re.compile(r"(```.*?(?:```|\Z)|`[^`\n]+`)", re.DOTALL)
"""Splits an answer so that the odd parts are code."""
FENCE = re.compile(r"(```.*?(?:```|\Z))", re.DOTALL)
"""The same, for fenced code alone."""

_LINE = re.compile(r"\S[^\n]*")
_REFERRAL = re.compile(r"[?&]utm_source=openai$")
_STEP = 0.01

Model = Annotated[str, Meta(title="Model", description="The id of the model that answers.", min_length=1)]
PassageTokens = Annotated[
    int,
    Meta(
        title="Passage tokens",
        description="When seekread searches: about how much page text the model is given.",
        ge=200,
    ),
]


class ModelOptions(Options, frozen=True):
    """What every model needs in order to answer from pages that seekread finds for it."""

    max_results: Annotated[int, most_results("How many sources to list.")] = 100
    search_backend: Annotated[
        str,
        Meta(
            title="Search backend",
            description="When seekread searches: the backend that finds the pages.",
            min_length=1,
        ),
    ] = "duckduckgo"
    pages: Annotated[
        int,
        Meta(title="Pages", description="When seekread searches: how many of the top it reads.", ge=1, le=10),
    ] = 5
    passage_tokens: PassageTokens = 8000

    @property
    def relayed(self) -> bool:
        """Whether the server passes the prompt on to another, so that its own address says nothing."""
        return False

    def path(self, name: str) -> str:
        """The path of an API call. Other clients take a base URL with its `/v1`, so that works too."""
        return name if self.base_url.rstrip("/").endswith("/v1") else f"v1/{name}"


class _Mark(NamedTuple):
    start: int
    end: int
    number: int


class AnswerDraft:
    """What has arrived. `reply` gives it in the form of the contract, at any moment."""

    def __init__(self, http: Http, model: str) -> None:
        self.model = model
        self.cost: Cost | None = None
        self.length = 0
        """Of the model's own text, in characters."""
        self.changes = 0
        self._http = http
        self._pieces: list[str] = []
        self._marks: dict[_Mark, None] = {}
        self._citations: dict[tuple[str, str], Citation] = {}
        self._sources: dict[str, Result] = {}
        self._notes: dict[str, None] = {}
        self._cut = False

    def write(self, text: str) -> None:
        if text:
            self._pieces.append(text)
            self.length += len(text)
            self.changes += 1

    def new_paragraph(self) -> None:
        if self._pieces and not self._pieces[-1].endswith("\n\n"):
            self.write("\n\n")

    def note(self, sentence: str) -> None:
        self._notes[sentence] = None
        self.changes += 1

    def cut_short(self, why: str) -> None:
        self._cut = True
        self.note(f"The answer was cut: {why}.")

    def readable(self, sources: object, shape: type[T]) -> Iterator[T]:
        """Those of a list of sources that have the shape. One that has not must not cost the answer."""
        for source in sources if isinstance(sources, list) else filter(None, [sources]):
            try:
                yield msgspec.convert(source, shape)
            except msgspec.ValidationError:
                self.note("One of the model's sources could not be read.")

    def add_source(self, source: Result) -> Result:
        """List a page, and return what is known of it. A second mention fills in what the first lacked."""
        key = _REFERRAL.sub("", source.url)
        known = self._sources.get(key, source)
        self._sources[key] = replace(
            known, title=known.title or source.title, snippet=known.snippet or source.snippet
        )
        self.changes += 1
        return self._sources[key]

    def cite(self, source: Result, start: int, end: int) -> None:
        """Put a mark at `end` for the source and the words in its snippet. A link from `start` makes way."""
        title = self.add_source(source).title
        citation = Citation(len(self._citations) + 1, source.url, source.title or title, source.snippet)
        number = self._citations.setdefault((source.url, source.snippet), citation).number
        self._marks[_Mark(start, end, number)] = None

    def reply(self) -> Reply:
        # A key could be split between two events, each of which looked harmless.
        text = _plain(self._http.scrub(self._marked()))
        answer = Answer(text, tuple(self._citations.values()), self.model, self._cut) if text else None
        sources = list(self._sources.values())
        return Reply(sources, cost=self.cost, notes=tuple(self._notes), answer=answer)

    def _marked(self) -> str:
        text, parts, done = "".join(self._pieces), list[str](), 0
        for start, end, number in sorted(self._marks):
            is_link = start >= done and text[start:end].lstrip("( ").startswith("[")
            words = text[done : start if is_link else end]
            kept = words.rstrip()
            parts += f"{kept} " if kept else "", f"[{number}]", "" if is_link else words[len(kept) :]
            done = max(done, end)
        return "".join([*parts, text[done:]])


async def relay(draft: AnswerDraft, steps: AsyncGenerator[None, None]) -> AsyncGenerator[Reply, None]:
    """Yield the draft as the steps fill it, and once more before a failure, so that nothing is lost.

    Every reply repeats the whole answer, so each waits for a little more growth than the one before.
    """
    shown = 0
    try:
        async with aclosing(steps):
            async for _ in steps:
                if draft.changes > shown * (1 + _STEP):
                    shown = draft.changes
                    yield draft.reply()
    except SeekreadError:
        if draft.changes or draft.cost:
            yield draft.reply()
        raise
    yield (last := draft.reply())
    if not last.answer:
        raise BackendError(f"The model {draft.model} wrote no answer.")


def broke_off(service: str) -> BackendError:
    return BackendError(f"The reply from {service} broke off before its end.", "Ask again.")


def declined(words: str = "") -> Rejected:
    return Rejected(f"The model declined to answer. {words}", "Reword the query, or ask another backend.")


def failure_in_stream(service: str, error: object) -> SeekreadError:
    """An error that came inside a 200."""
    response = Response(service, 200, {}, json.dumps(error).encode())
    return out_of_credit(response) or BackendError(response.saying("stopped with an error"))


def out_of_credit(response: Response) -> QuotaSpent | None:
    """OpenAI says so in a code, which may or may not be nested, and Anthropic in the words of a plain 400."""
    coded = "insufficient_quota" in (response.field("error", "code"), response.field("code"))
    worded = "credit balance" in str(response.field("error", "message"))
    return response.quota_spent() if coded or worded else None


def unknown_model(backend: str, response: Response) -> Rejected | None:
    if response.status == 404 and "model" in str(response.field("error")).lower():
        return Rejected(response.saying("has no such model"), f"Set {backend}.model to one that it has.")
    return None


def outside_code(text: str, change: Callable[[str], str], code: re.Pattern[str] = CODE) -> str:
    return "".join(part if odd % 2 else change(part) for odd, part in enumerate(code.split(text)))


def _plain(text: str) -> str:
    """Without the Markdown that models write however they are asked. Lines and code keep their shape."""

    def unmarked(prose: str) -> str:
        return _LINE.sub(lambda line: from_markdown(line[0]), prose)

    return outside_code(text, unmarked, FENCE).strip()
