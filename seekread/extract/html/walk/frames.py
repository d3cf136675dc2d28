"""Pages, recordings and files that a page shows inside itself. They are named and linked, never fetched."""

import re

from selectolax.lexbor import LexborNode

from seekread.extract.html.walk.drafts import Attributes
from seekread.patterns import on_first_use

MEDIA = {"video": "video", "audio": "audio", "object": "file", "embed": "file"}
"""What each element is called in the text."""
_NOT_CONTENT = on_first_use(
    r"(?<![a-z])(?:ads?|adv|advert\w*|adserver|banners?|sponsor\w*|pixel|track\w*|like|share|follow|buttons?|widgets?"
    r"|plugins|comments?|newsletter|subscribe|signup|consent|login|donate)(?![a-z])"
    r"|captcha|doubleclick|syndication|tagmanager|adsystem"
)
_PLAYER = on_first_use(r"video|player|audio|podcast|youtube")
_NOT_A_WORK = on_first_use(r"flash|silverlight|\.sw[fz]$|\.svg$|^image/")
_SMALLEST = 100
_ADVERT_SIZES = {
    ("300", "250"),
    ("336", "280"),
    ("300", "600"),
    ("160", "600"),
    ("120", "600"),
    ("970", "250"),
}
_LONGEST_TITLE = 80
_LINE = on_first_use(
    r"^embedded(?: page| video| audio| file)?(?:: .*)? \w+://\S+$", re.IGNORECASE | re.MULTILINE
)


def address_of(attributes: Attributes) -> str:
    """Nothing for an advertisement, a tracker or a button."""
    address = (attributes.get("data-src") or attributes.get("src") or "").strip()
    size = attributes.get("width") or "", attributes.get("height") or ""
    is_small = any(side.isdecimal() and int(side[:9]) < _SMALLEST for side in size)
    names = " ".join(attributes.get(key) or "" for key in ("title", "class", "id", "name"))
    if (
        is_small
        or size in _ADVERT_SIZES
        or _NOT_CONTENT.search(f"{address.partition('?')[0]} {names}".lower())
    ):
        return ""
    return "" if address.startswith(("about:", "javascript:", "data:", "#")) else address


def address_of_media(node: LexborNode, attributes: Attributes) -> str:
    """Nothing for a moving background, a drawing or a plug-in that no longer runs."""
    if "autoplay" in attributes and "controls" not in attributes:
        return ""
    sources = (child.attrs.get("src") for child in node.iter() if child.tag == "source")
    given = attributes.get("src") or attributes.get("data") or next(filter(None, sources), "")
    size = {} if node.tag == "audio" else attributes
    address = address_of({**size, "src": given})
    return "" if _NOT_A_WORK.search(f"{attributes.get('type')} {address.partition('?')[0]}") else address


def is_player(attributes: Attributes) -> bool:
    return "autoplay" in (attributes.get("allow") or "") or bool(_PLAYER.search(address_of(attributes)))


def without_frames(text: str) -> str:
    """Without the lines that stand for them, which the page itself does not say."""
    return _LINE.sub("", text).strip()


def label_of(tag: str, attributes: Attributes) -> str:
    title = (attributes.get("title") or "").strip()[:_LONGEST_TITLE]
    if tag in MEDIA:
        return f"Embedded {MEDIA[tag]}: {title}" if title else f"Embedded {MEDIA[tag]}"
    return f"Embedded: {title}" if title else "Embedded page"
