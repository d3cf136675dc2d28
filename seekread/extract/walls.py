"""Pages that stand in front of the page: bot checks, consent walls, paywalls, logins and script shells.

Wording alone proves nothing, since articles discuss all of these. A wall also has next to no text.
"""

import re
from itertools import islice

from msgspec.structs import replace

from seekread.document.model import Document
from seekread.errors import PageError, PageProblem
from seekread.extract import wall_signs
from seekread.extract.html.walk.frames import without_frames
from seekread.extract.metadata.head import Head
from seekread.patterns import on_first_use

_MESSAGES: dict[PageProblem, str] = {
    "bot_check": "The site sent a bot check in place of the page.",
    "consent_wall": "The site sent a consent form in place of the page.",
    "paywall": "The page is for subscribers or members; the site sent a teaser at most.",
    "login": "The site sent a login form in place of the page.",
    "needs_javascript": "The page needs JavaScript to show its text.",
}
_MAYBE_CUT = "The site keeps this page for subscribers or members, so the text may be only its beginning."

_BETWEEN_TAGS = on_first_use(r">\s*+([^<>{}]++)(?=<|$)")
_MOST_MENTIONS = 50
_NEAR = 120
_NOT_A_TYPE = "javascript(?<!/javascript)(?!:)"
_WORDS_OF_A_PAGE = 500
_WORDS_ON_BUTTONS = 15
# In characters of the chosen text.
_LABEL = 40
_BARE = 60
_NOTICE = 400
_WALL = 2000
_ENDING = 600


def is_bot_check(body: bytes) -> bool:
    """Whether the body of a refusal (403, 429, 503) is a bot check. It parses nothing, so it is quick."""
    markup = body[:65536].decode(errors="replace").lower()
    return _loads_a_check(markup, "") or bool(wall_signs.CHECK_WORDS.search(_shown(markup)[: 2 * _WALL]))


def wall(problem: PageProblem) -> PageError:
    """The error for one of the walls."""
    return PageError(problem, _MESSAGES[problem], "Open it in a browser.")


def check(document: Document, body: bytes = b"", head: Head | None = None) -> Document:
    """Raise PageError if the document is a wall. One that may end at a paywall comes back with a note."""
    length = sum([len(block.text) for block in document.blocks])
    text = "\n".join(block.text for block in document.blocks[-(_WALL if length < _WALL else 8) :])
    text = text[-_WALL:].lower()
    markup = body.decode(errors="replace") if length < _WALL else ""
    if length < _WALL and (problem := _notice(document, text, markup)):
        raise wall(problem)
    ending = text[-_ENDING:]
    asks = any(word in ending for word in wall_signs.PAYWALL_STEMS) and wall_signs.PAYWALL_WORDS.search(
        ending
    )
    # Many sites call a page locked and send all of it, so that alone only earns a short page a note.
    locked = head is not None and (length < _WALL or text.endswith(("...", "…"))) and is_locked(head)
    if length < _WALL and (
        asks or (locked and (length < _BARE or wall_signs.PAYWALL_WORDS.search(_shown(markup).lower())))
    ):
        raise wall("paywall")
    return replace(document, notes=(*document.notes, _MAYBE_CUT)) if asks or locked else document


def _notice(document: Document, text: str, markup: str) -> PageProblem | None:
    is_blank, text = not text, without_frames(text)
    brief = len(text) < _NOTICE
    titled = bool(wall_signs.CHECK_TITLE.fullmatch(document.title.lower()))
    worded = bool(wall_signs.CHECK_WORDS.search(text))
    if not (brief or titled or worded or _is_mostly_on_consent(document, text)):
        return None  # Searching the markup takes longer than all the rest.
    markup = markup.lower()
    # In any language, a few words over a captcha are a check, unless the captcha guards some other form.
    if not worded and brief and _is_alone(document):
        has_captcha = wall_signs.CAPTCHA_FIELD.search(_around(markup, "captcha", "turnstile", "geetest")) or (
            _is_all(document) and wall_signs.ROBOT.search(text) and wall_signs.ANSWER_FIELD.search(markup)
        )
        worded = bool(has_captcha and not wall_signs.OTHER_FORM.search(markup))
    signs = titled + worded + brief
    if signs >= 2 or (signs and _loads_a_check(markup, text)):
        return "bot_check"
    if _is_mostly_on_consent(document, text) and _is_consent_form(document, text, markup, brief):
        return "consent_wall"
    if brief and _is_login_form(document, text, markup):
        return "login"
    if brief and "<script" in markup:
        loading = len(text) < _BARE and (is_blank or text.startswith(("loading", "please wait")))
        # In any language: all that there is to read is for those without JavaScript, and names it.
        is_excuse = "javascript" in text and text[:20] in _shown(_around(markup, "<noscript"))
        if (
            loading
            or is_excuse
            or wall_signs.SCRIPT_WORDS.search(_around(markup, _NOT_A_TYPE) if len(text) < _BARE else text)
        ):
            return "needs_javascript"
    if len(text) < _BARE and wall_signs.SHELL_MARKUP.search(markup):
        return "needs_javascript"
    return None


def _shown(markup: str) -> str:
    """Roughly its text, without parsing it."""
    return " ".join(_BETWEEN_TAGS.findall(f">{markup}"))


def _loads_a_check(markup: str, text: str) -> bool:
    markup = markup.replace(wall_signs.WATCHING, "")
    return any(sign in markup and sign not in text for sign in wall_signs.CHECK_MARKUP)


def _around(markup: str, *words: str) -> str:
    """The parts that are worth searching with a pattern of many branches."""
    mentions = (re.finditer(word, markup) for word in words)
    return "\n".join(
        markup[max(found.start() - _NEAR, 0) : found.end() + _NEAR]
        for each in mentions
        for found in islice(each, _MOST_MENTIONS)
    )


def _is_mostly_on_consent(document: Document, text: str) -> bool:
    """Most pages have a banner. On a wall it is most of the text, and there is no page behind it."""
    if document.published or not _is_alone(document):
        return False
    return 2 * sum(len(line) for line in text.split("\n") if wall_signs.CONSENT_TOPIC.search(line)) > len(
        text
    )


def _is_consent_form(document: Document, text: str, markup: str, brief: bool) -> bool:
    if len(set(wall_signs.CONSENT_WORDS.findall(text))) + brief >= 2:
        return True
    # Cookies are baked too.
    is_of_data = wall_signs.USING.search(text) or len(set(wall_signs.CONSENT_TOPIC.findall(text))) > 1
    if not (is_of_data and wall_signs.CONSENT_SUBJECT.search(text) and (brief or _is_all(document))):
        return False
    # A longer text that speaks of accepting them, but has no button for it, is about cookies.
    labels = [piece for piece in _BETWEEN_TAGS.findall(markup) if brief or len(piece) < _LABEL]
    return any(map(wall_signs.AGREEING.search, [*labels, *wall_signs.BUTTON_VALUE.findall(markup)]))


def _is_login_form(document: Document, text: str, markup: str) -> bool:
    """A forum has such a form on every page, and its threads may be about logging in."""
    opening = f"{document.title.lower()}\n{text[:_BARE]}"
    is_posted = document.published or any(block.kind == "byline" for block in document.blocks)
    return bool(
        _is_alone(document)
        and not is_posted
        and wall_signs.LOGIN_WORDS.search(opening)
        and wall_signs.PASSWORD_FIELD.search(markup)
    )


def _is_alone(document: Document) -> bool:
    coverage = document.coverage
    return not coverage or coverage.of_words - coverage.words <= _WORDS_OF_A_PAGE


def _is_all(document: Document) -> bool:
    """Whether the page has nothing else but a few buttons."""
    coverage = document.coverage
    return coverage is not None and coverage.of_words - coverage.words < _WORDS_ON_BUTTONS


def is_locked(head: Head) -> bool:
    free = (*head.linked("isAccessibleForFree"), *head.meta("isaccessibleforfree"))
    return "false" in map(str.lower, free) or "locked" in head.meta("article:content_tier")
