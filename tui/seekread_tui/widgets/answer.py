"""A model's answer, above the sources that it cites."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass
from textwrap import dedent
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Size
from textual.message import Message

from seekread.document.model import BULLET, ITEM, Block, Document, Span
from seekread.patterns import on_first_use
from seekread_providers.contract import Answer, Citation
from seekread_tui.keyboard.actions import numbered
from seekread_tui.widgets.chrome import PANE_CSS
from seekread_tui.widgets.page_view import PageView

if TYPE_CHECKING:
    from seekread_tui.app import SeekreadApp

_MARK = on_first_use(r"\[(\d{1,4})\]")
_INLINE_CODE = on_first_use(r"`([^`]+)`")
_ITEM = on_first_use(r"\s*(?:[-*•]|(\d{1,3}\.))\s+")


class AnswerPane(PageView):
    app: SeekreadApp
    BINDING_GROUP_TITLE = "A model's answer"
    DEFAULT_CSS = f"AnswerPane {{ display: none; height: auto; max-height: 60%; {PANE_CSS} }}"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "enter", "cite_here", "source", id="answer.source", tooltip="Open the paragraph's first source"
        ),
        *numbered("cite", "answer.source", "Open the cited source"),
    ]

    @dataclass
    class Cited(Message):
        citation: Citation

    _answer: Answer | None = None

    def show_answer(self, answer: Answer | None) -> None:
        if answer == self._answer:
            return
        growing = answer and self._answer and answer.text.startswith(self._answer.text[:20])
        self._answer, self.display = answer, answer is not None
        if answer:
            self.show(Document("", _blocks_of(answer)), place=self.place if growing else None)
            self.border_title = Content(f"A model's answer · {answer.model}".removesuffix(" · "))
            cited = "check its sources" if answer.citations else "it cites no source"
            self.border_subtitle = Content("cut short" if answer.cut else cited)
            self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        room = max(min(width - 6, 88), 8)
        return sum(
            len(Content(block.text).wrap(room)) + 1 for block in self.document.blocks[: viewport.height]
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # A quote is a source's words, never a model's.
        is_quoting = action == "keep" and parameters != ("copy",)
        return not is_quoting and super().check_action(action, parameters)

    def would_act(self, action: str, parameters: tuple[object, ...]) -> bool:
        cited = [(citation.number,) for citation in self._answer.citations] if self._answer else []
        return parameters in cited if action == "cite" else super().would_act(action, parameters)

    def action_cite(self, number: int) -> None:
        citations = self._answer.citations if self._answer else ()
        if citation := next((each for each in citations if each.number == number), None):
            self.post_message(self.Cited(citation))
        else:
            self.app.say(f"The answer cites no source {number}.")

    def action_cite_here(self) -> None:
        spans = self.document.blocks[self.cursor].spans if self.document.blocks else ()
        if mark := next((span for span in spans if span.kind == "link"), None):
            self.action_cite(int(mark.target))
        else:
            self.app.say("This paragraph cites no source.")

    def on_page_view_follow(self, event: PageView.Follow) -> None:
        self.action_cite(int(event.url))

    def on_page_view_keep(self, event: PageView.Keep) -> None:
        self.app.copy(event.text)


def _blocks_of(answer: Answer) -> tuple[Block, ...]:
    """A block for each line of prose, and for each piece of fenced code."""
    from seekread_providers.models.answers import FENCE

    numbers = {citation.number for citation in answer.citations}
    blocks = list[Block]()
    for index, part in enumerate(FENCE.split(answer.text.expandtabs(4))):
        if index % 2 == 0:
            blocks += (_line_of(line, numbers) for line in part.split("\n") if line.strip())
            continue
        language, is_long, code = part.strip("`").partition("\n")
        if text := dedent(code).strip("\n").rstrip() if is_long else language.strip():
            blocks.append(Block("code", text, language=language.strip() if is_long else ""))
    return tuple(blocks)


def _line_of(line: str, numbers: Container[int]) -> Block:
    """Each citation mark is a link to its number. In code, such as `argv[1]`, there is none."""
    item = _ITEM.match(line)
    text, spans = "", list[Span]()
    for index, part in enumerate(_INLINE_CODE.split(line[item.end() :] if item else line)):
        if index % 2:
            spans.append(Span(len(text), len(text) + len(part), "code"))
        else:
            marks = (mark for mark in _MARK.finditer(part) if int(mark[1]) in numbers)
            spans += (
                Span(len(text) + mark.start(), len(text) + mark.end(), "link", mark[1]) for mark in marks
            )
        text += part
    within, marker = (ITEM, item[1] or BULLET) if item else ("", "")
    return Block("paragraph", text, tuple(spans), within=within, marker=marker)
