"""When the site sends something unlike the saved text: choosing which of the two is the saved page."""

from __future__ import annotations

from typing import TYPE_CHECKING

from seekread.document.model import Page
from seekread.wording import ago, counted
from seekread_tui.dialogs.ask import Choice, Choose
from seekread_tui.keyboard.actions import key_of

if TYPE_CHECKING:
    from seekread_tui.widgets.reader.pane import ReaderPane


def hint(pane: ReaderPane, page: Page) -> str:
    return f"{key_of(pane, 'accept')} chooses between the two texts." if page.unaccepted else ""


def news(pane: ReaderPane, checked: Page) -> str:
    """What to say of a background check that found something."""
    key = key_of(pane, "reload")
    if checked.unaccepted:
        return f"The site now sends something unlike this text, which stays the saved page. {key} shows it."
    return (
        checked.warning
        or f"The page has changed. {key} shows the newer text, and {key_of(pane, 'changes')} what changed."
    )


async def choose(pane: ReaderPane, page: Page) -> Page | None:
    """The saved page, once the user has said which text that is."""
    pages = pane.app.core.pages
    saved = await pages.version(page.address, None, page.document.view)
    choices = [
        Choice("Go back to the saved text", False, _in_brief(saved) if saved else ""),
        Choice("Make this the saved page", True, _in_brief(page)),
    ]
    why = "The saved page is the one that is searched and read offline. The other text is kept as a version."
    accepted = await pane.app.push_screen_wait(Choose("Which text is the page?", choices, why))
    if accepted is None:
        return None
    if not accepted:
        return saved
    page = await pages.accept(page)
    pane.app.say("This is now the saved page.")
    return page


def _in_brief(page: Page) -> str:
    words = sum(len(block.text.split()) for block in page.document.blocks)
    return f"{counted(words, 'word')}, read {ago(page.retrieved)}"
