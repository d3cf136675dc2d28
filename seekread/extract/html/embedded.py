"""The text that an empty page carries as data, for its scripts to draw."""

import re
from collections.abc import Iterator
from contextlib import suppress
from html import escape

import msgspec
from selectolax.lexbor import LexborHTMLParser

from seekread.extract.metadata.head import Head
from seekread.patterns import on_first_use

_BLOCK_TAG = on_first_use(r"<(?:p|h[1-6]|li|br|div)[\s/>]")
_TEXT_KEYS = on_first_use(r"body|content|text|html|markdown|article|story", re.IGNORECASE)
_NOT_THE_PAGE = on_first_use(
    r"i18n|locale|translation|messages|cookie|consent|legal|terms|privacy|footer|related|recommend",
    re.IGNORECASE,
)
_LEAST_CHARACTERS = 200


def embedded_markup(whole: LexborHTMLParser, head: Head) -> str:
    """As HTML, or nothing. `whole` is the page with all its scripts."""
    if posts := "<hr>".join(_discourse_posts(whole)):
        return posts
    script = whole.css_first("script#__NEXT_DATA__")
    texts = [
        *(thing.get("articleBody") for thing in head.things),
        *_texts_in(_json(script and script.text())),
    ]
    longest = max((text for text in texts if isinstance(text, str)), key=len, default="")
    if len(longest) < _LEAST_CHARACTERS:
        return ""
    if _BLOCK_TAG.search(longest):
        return longest
    return "".join(f"<p>{escape(line)}</p>" for line in longest.splitlines())


def _discourse_posts(whole: LexborHTMLParser) -> Iterator[str]:
    """Each value of the preloaded object is itself JSON."""
    holder = whole.css_first("#data-preloaded")
    preloaded = _json(holder and (holder.attrs.get("data-preloaded") or holder.text()))
    for key, value in preloaded.items() if isinstance(preloaded, dict) else ():
        match _json(value) if key.startswith("topic_") else None:
            case {"post_stream": {"posts": list(posts)}}:
                for post in posts:
                    match post:
                        case {"cooked": str(cooked), "username": str(name)}:
                            yield f"<p><b>{escape(name)}</b></p><div>{cooked}</div>"


def _texts_in(data: object) -> Iterator[str]:
    pending = [("", data)]
    for key, value in pending:
        if isinstance(value, dict):
            pending += [item for item in value.items() if not _NOT_THE_PAGE.search(item[0])]
        elif isinstance(value, list):
            pending += [(key, item) for item in value]
        elif isinstance(value, str) and ("</p>" in value or (_TEXT_KEYS.search(key) and _is_prose(value))):
            yield value


def _is_prose(text: str) -> bool:
    sample = text[:2000]
    return sum(character.isalpha() or character == " " for character in sample) > 0.85 * len(sample) and (
        " " in sample or not sample.isascii()
    )


def _json(text: object) -> object:
    with suppress(ValueError, RecursionError):
        return msgspec.json.decode(text) if isinstance(text, str) else None
    return None
