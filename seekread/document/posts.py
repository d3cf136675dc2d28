"""A thread's bylines, which read `author · 12 votes · accepted · date` with whatever is known of those."""

import re

SEPARATOR = " · "
ACCEPTED = "accepted"
ACCEPTED_ANSWER = "accepted answer"
UNSIGNED = 1
"""The level of the rule that starts a post which names no author. A rule within a post has none."""

_VOTES = re.compile(r"-?[\d,]+ (?:vote|point)s?")


def is_accepted(byline: str) -> bool:
    """Whether the asker chose this post as the answer."""
    return ACCEPTED in byline.split(SEPARATOR)[1:]


def describe(byline: str) -> str:
    """The post in a few words, for a list of passages: `accepted answer by ada · 12 votes`."""
    author, *facts = byline.split(SEPARATOR)
    what = ACCEPTED_ANSWER if is_accepted(byline) else "post"
    return SEPARATOR.join([f"{what} by {author}", *filter(_VOTES.fullmatch, facts)])
