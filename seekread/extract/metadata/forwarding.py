"""Pages that only send their reader on: by a refresh, by a script, or by being one frame."""

import re
from urllib.parse import urldefrag, urljoin

from selectolax.lexbor import LexborHTMLParser

from seekread.patterns import on_first_use
from seekread_providers.text import one_line

PLACEHOLDER = 300
"""A page with more characters than this is worth reading for itself."""

# A later refresh is a reload timer or a session's expiry, on a page that is meant to be read.
_MAX_REFRESH_SECONDS = 10
_REFRESH = re.compile(r"""\s*(\d{0,9})[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(["']?)(.+)""", re.I | re.S)
_SETS_LOCATION = on_first_use(
    r"""\blocation(?:\.href)?\s*(?:=|\.(?:replace|assign)\s*\()\s*(["'])([^"'\s]+)\1(?!\s*\+(?![\w\s.]*\.hash))"""
)
_CONDITION = on_first_use(r"\bif\b|\bcase\b|\bcatch\b|&&|\|\||\?|click|submit|\bfunction\s+\w")
_TIMER = on_first_use(r",\s*(\d{1,9})\s*\)")
_LONGEST_SCRIPT = 1000


def refresh_target(url: str, instruction: str, length: int) -> str:
    """Where a `Refresh` header or tag leads, unless the page's `length` characters are what was wanted."""
    match = _REFRESH.match(instruction)
    if not match or (seconds := int(match[1] or 0)) > _MAX_REFRESH_SECONDS:
        return ""
    target = _elsewhere(url, match[3].partition(match[2])[0] if match[2] else match[3])
    return _unless_wanted(url, target, seconds, length)


def _unless_wanted(url: str, target: str, seconds: int, length: int) -> str:
    if url.startswith("file:"):
        # Whoever saved a page wants that copy, however brief.
        stays = length > PLACEHOLDER or (length and seconds > 1 and not target.startswith("file:"))
    else:
        stays = seconds and length > PLACEHOLDER
    return "" if stays else target


def script_target(url: str, whole: LexborHTMLParser, length: int) -> str:
    """The literal address that a short script goes to, whoever is reading. `whole` still has its scripts."""
    scripts = [script.text() for script in whole.tags("script")]
    for script in (*scripts, (whole.body and whole.body.attrs.get("onload")) or ""):
        found = len(script) < _LONGEST_SCRIPT and _SETS_LOCATION.search(script)
        if found and not _CONDITION.search(script, 0, found.start()):
            target = _elsewhere(url, found[2].replace("\\/", "/"))
            timer = _TIMER.search(script) if "setTimeout" in script else None
            seconds = int(timer[1]) // 1000 if timer else 0
            return _unless_wanted(url, target, seconds, length) if seconds <= _MAX_REFRESH_SECONDS else ""
    return ""


def may_forward(whole: LexborHTMLParser) -> bool:
    """Whether a script might go somewhere that only running it would tell."""
    return any("location" in script.text() or "src" in script.attrs for script in whole.tags("script"))


def frame_target(url: str, tree: LexborHTMLParser) -> str:
    """The only frame of a frameset."""
    addresses = list(
        filter(None, (_elsewhere(url, frame.attrs.get("src") or "") for frame in tree.tags("frame")))
    )
    return addresses[0] if len(addresses) == 1 else ""


def _elsewhere(url: str, address: str) -> str:
    try:
        target = urljoin(url, one_line(address))
        moves = urldefrag(target).url != urldefrag(url).url
    except ValueError:
        return ""
    schemes = ("http:", "https:", "file:") if url.startswith("file:") else ("http:", "https:")
    return target if moves and target.lower().startswith(schemes) else ""
