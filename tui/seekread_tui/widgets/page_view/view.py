"""The reader's text: moving through a page, finding in it, and choosing words and links from it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Literal, NamedTuple

from textual import events
from textual.binding import BindingType
from textual.message import Message
from textual.worker import Worker, WorkerCancelled

from seekread.document.model import BlockKind, Document
from seekread_tui.widgets.footer import key_name
from seekread_tui.widgets.page_view import bindings
from seekread_tui.widgets.page_view.canvas import PageCanvas
from seekread_tui.widgets.page_view.finding import Finder
from seekread_tui.widgets.page_view.lines import Extent, Point
from seekread_tui.widgets.page_view.links import label_links, link_at
from seekread_tui.widgets.page_view.painter import Highlights
from seekread_tui.widgets.page_view.selection import Selection, sentence_beside, sentence_from, source_text
from seekread_tui.widgets.page_view.tour import Tour
from seekread_tui.widgets.page_view.viewport import Anchor

Mode = Literal["read", "find", "select", "label"]
KeepAction = Literal["quote", "note", "copy", "cite"]
Ranking = Callable[[], Awaitable[Iterable[tuple[int, int, int]]]]

_FIRST_PAINT_SECONDS = 0.03
_WHEEL_LINES = 3
_WHEEL_PAN = 0.1


class Status(NamedTuple):
    """Where the reader is. `match` counts from 1, and is 0 between matches; `page` is a PDF's."""

    percent: int
    match: int
    matches: int
    page: int
    mode: Mode
    counting: Literal["match", "passage"]


class PageView(PageCanvas, can_focus=True):
    """A page with a cursor on one block. It saves, copies and opens nothing itself, but asks by message."""

    BINDING_GROUP_TITLE = "Reader"
    BINDINGS: ClassVar[list[BindingType]] = bindings.BINDINGS
    MODE = "READ"

    @dataclass
    class Follow(Message):
        url: str

    @dataclass
    class Keep(Message):
        """The user wants these words, which are exactly the page's own."""

        first_block: int
        last_block: int
        text: str
        action: KeepAction
        start: int = 0
        """Where in the first block they begin."""

    @dataclass
    class Say(Message):
        text: str

    moved: Callable[[Status], None] | None = None
    """Told of each move at once: a message would arrive a frame after the text."""
    _scanning: Worker[None] | None = None
    _ranking: Worker[None] | None = None
    _pressed: Point | None = None
    _find_from: Anchor | None = None

    def show(
        self,
        document: Document,
        *,
        block: int = 0,
        terms: Sequence[str] = (),
        highlight: tuple[int, int, int] | None = None,
        place: Anchor | None = None,
        passage: tuple[int, int, int] | None = None,
        ranking: Ranking | None = None,
    ) -> None:
        """Open a document at a place, else at highlighted words or a passage, else at a block.

        Words and passages are a block, a start and an end. `ranking` gives the passages for `n`, best first.
        """
        cited, first = (Extent(*words) if words else None for words in (highlight, passage))
        words = cited or first
        place = place or (Anchor(words.block, words.start) if words else Anchor(block))
        self._drop_labels()
        self._open(document, place, Highlights(Finder(terms), cited, Tour(first)))
        self._find_from = self._pressed = self._scanning = self._ranking = None
        self.workers.cancel_group(self, "rank")
        if ranking:
            rank = partial(self._rank, self.marks.tour, ranking)
            self._ranking = self.run_worker(rank, group="rank", description="rank")
        self._moved()

    @property
    def cursor(self) -> int:
        """The block under the cursor; for a small table, its first row."""
        return self.viewport.stop.start

    @property
    def place(self) -> Anchor:
        return self.viewport.place

    @place.setter
    def place(self, place: Anchor) -> None:
        self.viewport.restore(place)
        self._went()

    @property
    def mode(self) -> Mode:
        if self.marks.labels:
            return "label"
        return "select" if self.marks.selection else "find" if self.marks.finder.text else "read"

    @property
    def takes_letters(self) -> bool:
        return bool(self.marks.labels)

    @property
    def position(self) -> Status:
        viewport, finder = self.viewport, self.marks.finder
        percent, page = int(100 * viewport.progress()[1]), viewport.layout.blocks[viewport.cursor].page
        if finder.text:
            return Status(percent, finder.number(viewport.stop), len(finder.hits), page, self.mode, "match")
        tour = self.marks.tour
        return Status(percent, tour.number(viewport.stop), len(tour.passages), page, self.mode, "passage")

    def go_to(self, block: int) -> None:
        self.place = Anchor(block)

    def set_quoted(self, blocks: Iterable[int]) -> None:
        self.marks.quoted = frozenset(blocks)
        self.repaint()

    def find(self, text: str) -> None:
        """Go to the first occurrence from where finding began. No text goes back to the query's words."""
        self.marks.finder = Finder(self.marks.finder.terms, text if text.strip() else "")
        self._find_from = (self._find_from or self.place) if self.marks.finder.text else None
        # Typed text waits for its count, which would otherwise read "no match" between keystrokes.
        if self.marks.finder.text:
            self._scanning = self.run_worker(partial(self._scan, self.marks.finder), group="find")
        else:
            self._moved()

    def cancel(self) -> bool:
        """Leave labels, a selection or finding, whichever is uppermost. False if there was none to leave."""
        mode = self.mode
        if mode == "find":
            self.find("")
        elif mode == "select":
            self.marks.selection = None
        self._drop_labels()
        self._moved()
        return mode != "read"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self.marks.labels

    def would_act(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action, parameters:
            case "match", _:
                return bool(self.marks.finder.text or self._ranking or self.marks.tour.passages)
            case "jump", (("heading" | "code") as kind, int(direction)):
                return self.viewport.next_of(kind, direction) is not None
        return True

    def action_step(self, direction: int) -> None:
        if selection := self.marks.selection:
            self._select(sentence_beside(self.viewport.layout.blocks, selection.head, direction), selection)
        else:
            self.viewport.step(direction)
            self._went()

    def action_turn(self, screens: float) -> None:
        self.viewport.turn(screens)
        self._went()

    def action_to_end(self, direction: int) -> None:
        self.viewport.to_end(direction)
        self._went()

    def action_jump(self, kind: BlockKind, direction: int) -> None:
        block = self.viewport.next_of(kind, direction)
        if block is None:
            self._say(f"No {kind} {'below' if direction > 0 else 'above'}.")
        else:
            self.viewport.go_to(block)
            self._went()

    async def action_match(self, direction: int) -> None:
        finder, tour = self.marks.finder, self.marks.tour
        if under_way := self._scanning if finder.text else self._ranking:
            with suppress(WorkerCancelled):
                await under_way.wait()
        before = self.viewport.stop
        if not finder.text:
            self._to_passage(tour, direction)
        elif hit := finder.step(before, direction):
            self.viewport.show(hit)
            self._went()
            if hit.block < before.start if direction > 0 else hit.block >= before.stop:
                self._say(f"Continued from the {'top' if direction > 0 else 'end'}.")
        else:
            self._say("No match in this page.")

    def action_pan(self, screens: float) -> None:
        if self.viewport.pan(screens):
            self.repaint()
        else:
            self._say("Nothing on screen is too wide.")

    def action_select(self) -> None:
        blocks, place = self.viewport.layout.blocks, self.place
        if self.marks.selection:
            self._select(sentence_from(blocks, self.marks.selection.end, 1))
            return
        sought = (
            self.marks.finder.current
            if self.marks.finder.text
            else self.marks.cited or self.marks.tour.current
        )
        is_here = sought and sought.block in self.viewport.stop
        start = Point(sought.block, sought.start) if sought and is_here else Point(place.block, place.offset)
        self._select(sentence_from(blocks, start, 1))
        if self.marks.selection:
            down, up, on, quote, copy = map(self._key, ("down", "up", "select", "quote", "copy"))
            self._say(
                f"{down} and {up} extend the selection, {on} moves it on,"
                f" {quote} quotes it and {copy} copies it."
            )

    def action_keep(self, action: KeepAction) -> None:
        blocks = self.viewport.layout.blocks
        parts = (self.marks.selection or Selection.of_blocks(blocks, self.viewport.stop)).parts(blocks)
        if not parts:
            self._say("There is no text here.")
            return
        text = source_text(blocks, parts)
        self.post_message(self.Keep(parts[0].block, parts[-1].block, text, action, parts[0].start))
        self.marks.selection = None
        self._moved()

    def action_label_links(self) -> None:
        self.marks.labels, self.marks.typed = label_links(self.viewport), ""
        if self.marks.labels:
            self.refresh_bindings()
            self._moved()
        else:
            self._say("No links on screen.")

    def on_key(self, event: events.Key) -> None:
        if not self.marks.labels:
            return
        if event.is_printable or event.key in {"escape", "backspace"}:
            event.stop()
            event.prevent_default()
        typed = self.marks.typed = self.marks.typed + (event.character or event.key).lower()
        targets = {label: link.target for label, link in self.marks.labels if label.startswith(typed)}
        if typed in targets:
            self.post_message(self.Follow(targets[typed]))
        if typed in targets or not targets:
            self._drop_labels()
        self._moved()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1:
            self._drop_labels()
            self._pressed = self.viewport.point_at(*event.get_content_offset_capture(self))
            self.marks.selection = None
            self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._pressed is None:
            return
        x, y = event.get_content_offset_capture(self)
        if not 0 <= y < self.viewport.height:
            self.viewport.scroll(1 if y > 0 else -1)
        ends = [Extent(block, at, at) for block, at in (self._pressed, self.viewport.point_at(x, y))]
        self.marks.selection = Selection(*ends) if ends[0] != ends[1] else None
        self._moved()

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if self._pressed is None:
            return
        self._pressed = None
        self.release_mouse()
        x, y = event.get_content_offset_capture(self)
        self.viewport.cursor = self.viewport.point_at(x, y).block
        self._went(keep_selection=True)
        if self.marks.selection:
            self._say(f"{self._key('quote')} quotes the selection and {self._key('copy')} copies it.")
        elif target := link_at(self.viewport, x, y):
            self.post_message(self.Follow(target))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._wheel(event, 1, sideways=event.shift)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._wheel(event, -1, sideways=event.shift)

    def on_mouse_scroll_right(self, event: events.MouseScrollRight) -> None:
        self._wheel(event, 1, sideways=True)

    def on_mouse_scroll_left(self, event: events.MouseScrollLeft) -> None:
        self._wheel(event, -1, sideways=True)

    def on_resize(self) -> None:
        self._drop_labels()
        self._moved()

    def on_blur(self) -> None:
        self._drop_labels()
        self._moved()

    def _wheel(self, event: events.MouseEvent, direction: int, *, sideways: bool) -> None:
        event.stop()
        self._drop_labels()
        if sideways:
            self.viewport.pan(direction * _WHEEL_PAN)
        else:
            self.viewport.scroll(direction * _WHEEL_LINES)
        self._went(keep_selection=True)

    def _select(self, sentence: Extent | None, extending: Selection | None = None) -> None:
        if sentence and sentence.block >= self.viewport.layout.first:
            self.marks.selection = Selection(extending.anchor if extending else sentence, sentence)
            self.viewport.show(sentence)
            self._went(keep_selection=True)

    def _to_passage(self, tour: Tour, direction: int) -> None:
        before = tour.current
        if tour is not self.marks.tour:
            return
        if not (passage := tour.step(direction)):
            self._say("No passage has the query's words." if self._ranking else "Nothing to find yet.")
            return
        self.place = Anchor(passage.block, passage.start)
        if before and direction > 0 and passage == tour.passages[0]:
            self._say("That was the last passage. This is the first again.")

    async def _rank(self, tour: Tour, ranking: Ranking) -> None:
        """However late it comes, it changes only where `n` goes."""
        await asyncio.sleep(_FIRST_PAINT_SECONDS)  # ranking would compete with it for the interpreter
        tour.rank(Extent(*passage) for passage in await ranking())
        self._moved()

    async def _scan(self, finder: Finder) -> None:
        if finder is self.marks.finder:
            await asyncio.to_thread(finder.scan, self.viewport.layout.blocks, self.viewport.layout.first)
        if finder is not self.marks.finder:
            return
        if start := self._find_from:
            self.viewport.restore(start)
            if hit := finder.seek(Point(start.block, start.offset)):
                self.viewport.show(hit)
        self._moved()

    def _drop_labels(self) -> None:
        if self.marks.labels:
            self.marks.labels = ()
            self.refresh_bindings()

    def _went(self, *, keep_selection: bool = False) -> None:
        """The user moved, so the next find starts from here and `a` means the block now under the cursor."""
        self._find_from = None
        if not keep_selection:
            self.marks.selection = None
        self._moved()

    def _moved(self) -> None:
        self.repaint()
        if self.moved:
            self.moved(self.position)

    def _key(self, name: str) -> str:
        """The first key that one of the reader's actions has now, which may be the user's own."""
        bound = (active.binding for active in self.screen.active_bindings.values())
        return next((key_name(binding.key) for binding in bound if binding.id == f"reader.{name}"), "no key")

    def _say(self, text: str) -> None:
        self.post_message(self.Say(text))
