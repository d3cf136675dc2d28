"""Foreign text, made safe to store and to print."""

import re

# C0 and C1 controls but for tab and newline, bidi embeddings, overrides and isolates, the byte-order mark,
# and lone surrogates, which no encoder accepts.
_UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"


def clean(text: str) -> str:
    """Remove whatever could steer a terminal. Call it after entities are decoded: `&#27;` is an escape."""
    # Every unsafe character is unprintable, and this test is several times quicker than the pattern.
    return text if text.isprintable() else re.sub(_UNSAFE, "", text)


def one_line(text: str) -> str:
    """Clean the text and collapse its white space."""
    return " ".join(clean(text.replace("\r", " ")).split())
