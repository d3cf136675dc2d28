"""What to do with text in the query box that should not be sent as it stands."""

from typing import Literal, NamedTuple

from seekread.addresses import without_credentials
from seekread.errors import LooksSecret
from seekread.query import targets
from seekread.query.pasted import LooksPersonal
from seekread_tui.dialogs.ask import Choice, Choose


class NextStep(NamedTuple):
    action: Literal["open", "add", "search", "send", "edit"]
    """To send is to search with no further question."""
    text: str


_BACK = Choice("Go back and edit it", NextStep("edit", ""))


def about_target(typed: str, target: str) -> Choose[NextStep]:
    """For text that may be meant as this address, file or folder."""
    shown = without_credentials(target)
    if targets.kind_of(target) == "folder":
        first = Choice(f"Add {shown} to the library, and search it", NextStep("add", target))
    else:
        first = Choice(f"Open {shown}", NextStep("open", target))
    choices = [first, Choice("Search for it as words", NextStep("search", typed)), _BACK]
    return Choose("Open it, or search for it?", choices, "Nothing has been sent or saved.")


def about_refusal(typed: str, refusal: LooksSecret) -> Choose[NextStep]:
    choices = [_BACK, Choice("Send it anyway", NextStep("send", typed))]
    if not isinstance(refusal, LooksPersonal):
        why = "It seems to hold a key or a password."
    else:
        why = "It holds a traceback or the paths of your files."
        if refusal.instead:
            choices.insert(0, Choice(f"Search for “{refusal.instead}”", NextStep("search", refusal.instead)))
    return Choose("Send this query?", choices, f"{why} Nothing has been sent or saved.")
