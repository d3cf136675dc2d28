"""Threads: every post, under its author's name, however short and however far down."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain, takewhile

from msgspec import Struct
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from seekread.document.model import ITEM, QUOTE
from seekread.document.posts import ACCEPTED, SEPARATOR, UNSIGNED
from seekread.extract.html.choose.quotations import as_quotation, is_quotation, with_repeats_folded
from seekread.extract.html.walk.drafts import Box, Context, Draft, Survey, tidy
from seekread.patterns import on_first_use
from seekread.wording import counted

_POST_TAGS = frozenset(["div", "blockquote", "article", "section", "td", "pre"])
_FORUM_CLASSES = frozenset(
    {
        *("bbWrapper", "messageText"),  # XenForo
        "cooked",  # Discourse
        "Post-body",  # Flarum
        *("commtext", "toptext"),  # Hacker News
        "js-post-body",  # Stack Exchange
        "usertext-body",  # Reddit
        "post_body",  # MyBB
        "postmsg",  # FluxBB
        "userContent",  # Vanilla
        "lia-message-body-content",  # Khoros
        *("bbp-topic-content", "bbp-reply-content"),  # bbPress
        "js-comment-body",  # GitHub
        "bz_comment_text",  # Bugzilla
    }
)
_FORUM_ID = re.compile(r"post_message_\d|msg_\d+$|.*-(?:post|comment)-rtjson-content$")
"""vBulletin, Simple Machines and Reddit."""
_FORUM_PARENTS = {
    "content": on_first_use(r"postbody|post_content\d"),  # phpBB
    "comment_text": on_first_use("details"),  # Lobsters
    "md-div": on_first_use("comment-content"),  # Lemmy
}
"""Classes that mark a post only under a parent of this name."""
_COMMON_CLASS = on_first_use(
    r"(?:^|\s)(?:[\w-]*-)?(?:post|comment|reply|message|msg|answer)[_-]*(?:body|content|text)(?:\s|$)", re.I
)
"""Blogs use these too, so they count only on a page that says it is a thread."""
_THREAD_ADDRESS = re.compile(
    r"forum|communit(?:y|ies)\.|discuss|"
    r"/(?:t|threads?|topics?|questions|comments|talk|boards?|issues)/|(?:show|view)(?:topic|thread)",
    re.I,
)
_THREAD_TYPES = '[itemtype$="DiscussionForumPosting"], [itemtype$="QAPage"]'
_LATER_PAGE = on_first_use(r"(?:[/?&]page[-=/]?|[?&]start=|/p)(?:[2-9]|[1-9]\d{1,3})(?:[/&#]|\.html|$)")
_UNDER_A_LINK = ".commtext, .comment_text, .comment-content, .usertext-body, [id$=-comment-rtjson-content]"
"""Hacker News, Lobsters, Lemmy and Reddit, where a thread may begin with only a title and an address."""
_ASIDE = on_first_use(r"signature|sidebar|\bside\b|similar|related|widget|notice|recommend")
_SIGNATURE = on_first_use(r"(?:^|\s)(?:post|message-|user-?)?signature(?:\s|$)", re.I)
_FILE_NAME = on_first_use(r".{1,120}\.(?:jpe?g|png|gif|webp|heic)|enter image description here", re.I)
_STAMP = on_first_use(
    r"Last edited by .*\d|Edited [^.]*\d[^.]* by \S+$|Click to (?:expand|shrink)\W*$|Code: Select all$"
)
_AUTHORS = (
    '[itemprop="author"] [itemprop="name"]',
    ".username, .username-coloured, .bigusername, .hnuser, .comment-user, .PostUser-name, .bbp-author-name, "
    ".cAuthorPane_author, .lia-user-name-link, "
    ".Username, a.author, .poster h4, .postleft dt, .user-details > a",
    'a[href*="/user" i], a[href*="/member" i], a[href*="profile" i], a[href*="/u/"], a[href*="/~"], '
    '[itemprop="author"], .author',
    '[class*="author" i], [class*="username" i], [class*="user-name"], [class*="poster"], .user, .name',
)
_TIMES = (
    "time, .DateTime, .relativetime, .relativetime-clean, .age, .post_date, .postdate, .postDate, .date, "
    # FluxBB, Simple Machines and phpBB.
    ".blockpost > h2 a, .postinfo > a.smalltext, p.author > a[href*=viewtopic]:not([title])"
)
_VOTES = '[itemprop="upvoteCount"], .js-vote-count, .vote-count-post, .score.unvoted, .upvoter'
"""schema.org, Stack Exchange now and earlier, Reddit and Lobsters."""
_COUNT = on_first_use(r"-?\d{1,3}(?:,\d{3})+|-?\d{1,9}")
_ACCEPTED = '[itemprop~="acceptedAnswer"], .accepted-answer, .message--solution, .lia-accepted-solution'
"""schema.org, Stack Exchange, XenForo and Khoros."""
_LONGEST_LABEL = 50
_LONGEST_STAMP = 20


class Post(Struct, frozen=True):
    start: int
    end: int
    node: LexborNode
    frame: Box
    """It holds the author's name, rank and so on too."""
    byline: Draft
    """Or a rule, when no author is named."""


def posts_of(page: Survey, url: str) -> list[Post]:
    """The posts in order, or none when the page is not a thread."""
    bodies = _forum_posts(page)
    texts = [box for box in page.boxes if box.itemprop in ("text", "commentText")] if len(bodies) < 2 else []
    is_declared = len(texts) > 1 and page.boxes[-1].node.css_first(_THREAD_TYPES)
    if len(bodies) < 2 and (is_declared or is_thread_address(url)):
        common = texts if len(texts) > 1 else [box for box in page.boxes if _COMMON_CLASS.search(box.classes)]
        bodies = common if len(_innermost(common)) > 1 else bodies
    if not bodies:
        return []
    signatures = [box for box in page.boxes if "ignature" in box.classes and _SIGNATURE.search(box.classes)]
    signed_at = {box.end: box.start for box in signatures}
    bodies = _not_aside(
        _innermost([box for box in bodies if not _SIGNATURE.search(box.classes)] or bodies), page
    )
    # Each post's name and date are in the largest element around it that holds no other post.
    starts = [body.start for body in bodies]
    frames = list(bodies)
    for box in page.boxes:
        first = bisect_left(starts, box.start)
        if bisect_left(starts, box.end) == first + 1 and box.end >= bodies[first].end:
            frames[first] = box
    return [
        Post(body.start, _unsigned_end(body, signed_at), body.node, frame, _byline(frame.node, body.node))
        for body, frame in zip(bodies, frames, strict=True)
    ]


def _unsigned_end(body: Box, signed_at: dict[int, int]) -> int:
    """Some forums put a member's signature inside each of their posts."""
    start = signed_at.get(body.end, body.end)
    return start if start > body.start else body.end


def is_thread_address(url: str) -> bool:
    return bool(_THREAD_ADDRESS.search(url))


def opens_with_reply(tree: LexborHTMLParser, url: str) -> bool:
    """Whether the first post on a thread's page may not be the one that began it."""
    return bool(_LATER_PAGE.search(url) or tree.css_first(_UNDER_A_LINK))


def posts_as_drafts(page: Survey, posts: list[Post]) -> list[Draft]:
    """Each post under its byline, out of the list or quotation that some forums wrap every post in."""
    drafts = page.drafts
    if len(posts) > 1 and _is_copy(drafts, *posts[:2]):
        posts = [posts[0], *posts[2:]]
    wrapping = _shared_depth({each.place.within for post in posts for each in drafts[post.start : post.end]})
    depths = _quoted(page, posts)
    said: set[str] = set()
    quoted: set[str] = set()
    thread = []
    for post in posts:
        body = drafts[post.start : post.end]
        if wrapping:
            body = [_unwrapped(draft, wrapping) for draft in body]
        body = [as_quotation(draft) if depths[at] else draft for at, draft in enumerate(body, post.start)]
        body = [draft for draft in body if not _is_by_software(draft)] or body[:1]
        thread += [post.byline, *with_repeats_folded(body, said, quoted)]
        for draft in body:
            (quoted if QUOTE in draft.place.within else said).add(draft.text)
    return thread


def _is_copy(drafts: list[Draft], first: Post, second: Post) -> bool:
    """Some forums give the opening post twice, in two kinds of frame, and one may name whoever wrote last."""
    opening, following = ([each.text for each in drafts[post.start : post.end]] for post in (first, second))
    return first.frame.classes != second.frame.classes and opening == following


def _quoted(page: Survey, posts: list[Post]) -> list[int]:
    """For each block, how many quotations that are part of a post it is in."""
    starts = [post.start for post in posts]
    changes = [0] * (len(page.drafts) + 1)
    for box in filter(is_quotation, page.boxes):
        post = posts[bisect_right(starts, box.start) - 1]
        is_within = post.start <= box.start and box.end <= post.end
        is_whole = (box.start, box.end) == (post.start, post.end)
        if is_within and (not is_whole or post.node.mem_id in _outwards(box.node.parent, post.frame.node)):
            changes[box.start] += 1
            changes[box.end] -= 1
    return list(accumulate(changes))


def _is_by_software(draft: Draft) -> bool:
    """A picture's file name, the stamp of an edit, or the handle that folds a quotation."""
    if draft.pictured >= len(draft.text):
        return bool(_FILE_NAME.fullmatch(draft.text))
    return (
        draft.words <= _LONGEST_STAMP and draft.place.kind == "paragraph" and bool(_STAMP.match(draft.text))
    )


def _shared_depth(containers: set[str]) -> int:
    levels = map(set, zip(*containers, strict=False))
    return len(list(takewhile(lambda level: len(level) == 1, levels)))


def _unwrapped(draft: Draft, depth: int) -> Draft:
    within = draft.place.within[depth:]
    return replace(draft, place=replace(draft.place, within=within), marker=draft.marker * (ITEM in within))


def _forum_posts(page: Survey) -> list[Box]:
    """Few pages have a forum's classes, which one look at all the classes together shows."""
    classes = {box.classes for box in page.boxes}
    may_have_some = any(map(" ".join(classes).__contains__, _FORUM_CLASSES))
    marking = (
        {each for each in classes if not _FORUM_CLASSES.isdisjoint(each.split())} if may_have_some else ()
    )
    return [
        box
        for box in page.boxes
        if (
            box.classes in marking
            or (box.id and _FORUM_ID.match(box.id))
            or box.role == "commentContent"  # Invision
            or (box.classes in _FORUM_PARENTS and _is_under_its_parent(box))
        )
        and box.tag in _POST_TAGS
    ]


def _is_under_its_parent(box: Box) -> bool:
    parent = box.node.parent
    return bool(parent and _FORUM_PARENTS[box.classes].search(f"{parent.id} {parent.attrs.get('class')}"))


def _innermost(boxes: list[Box]) -> list[Box]:
    """Without those that wrap others. A box comes after the ones inside it."""
    kept: list[Box] = []
    for box in boxes:
        if not kept or box.start >= kept[-1].end:
            kept.append(box)
    return kept


def _not_aside(bodies: list[Box], page: Survey) -> list[Box]:
    """Forums use the markup of a post for signatures, notices and extracts of other threads too."""
    starts = [body.start for body in bodies]
    aside: set[int] = set()
    names = {each for each in {box.classes for box in page.boxes} if _ASIDE.search(each.lower())}
    for box in [box for box in page.boxes if box.tag == "aside" or box.classes in names]:
        inside = range(bisect_left(starts, box.start), bisect_left(starts, box.end))
        # What holds the first post is the page's frame, whatever its name, unless it holds few others.
        if not inside or (inside[0] == 0 and 2 * len(inside) >= len(bodies)):
            continue
        if box.end >= bodies[inside[-1]].end and box is not bodies[inside[0]]:
            aside.update(inside)
    return [body for index, body in enumerate(bodies) if index not in aside] or bodies


def _byline(frame: LexborNode, body: LexborNode) -> Draft:
    # Stack Exchange signs a post with its last editor first.
    signature = [frame, *frame.css(".post-signature")][-1]
    names = (signature.attributes.get(key) or "" for key in ("data-author", "data-username", "author"))
    labels = (_label(signature, body, selector) for selector in _AUTHORS)
    author = next(filter(None, chain(map(tidy, names), labels)), "")
    if not author:
        return Draft(Context("rule", UNSIGNED), "", 0)
    facts = _votes(frame), ACCEPTED * _is_accepted(frame, body), _label(signature, body, _TIMES)
    return Draft(Context("byline"), SEPARATOR.join(filter(None, (author, *facts))), 0)


def _votes(frame: LexborNode) -> str:
    """Nothing for none, since many forums declare a count that nobody uses."""
    node = frame.css_first(_VOTES)
    shown = (node.attributes.get("content") or node.text()).strip().partition(" point")[0] if node else ""
    votes = int(shown.replace(",", "")) if _COUNT.fullmatch(shown) else 0
    return counted(votes, "vote") if votes else ""


def _is_accepted(frame: LexborNode, body: LexborNode) -> bool:
    """The mark must be around the post: a question's frame may hold an extract of its accepted answer."""
    marked = {node.mem_id for node in frame.css(_ACCEPTED)}
    return bool(marked) and not marked.isdisjoint(_outwards(body, frame))


def _label(frame: LexborNode, body: LexborNode, selector: str) -> str:
    """The first short text that matches outside the post itself, where quotations name other people."""
    quoted: set[int] = set()
    for node in frame.css(selector):
        if node.mem_id not in quoted and 1 < len(text := _own_text(node)) < _LONGEST_LABEL:
            if body.mem_id not in _outwards(node, frame):
                return text
            quoted = {each.mem_id for each in body.css(selector)}
    return ""


def _outwards(node: LexborNode | None, frame: LexborNode) -> Iterator[int]:
    """The identities of an element and of those around it, as far as the frame."""
    while node:
        yield node.mem_id
        node = None if node.mem_id == frame.mem_id else node.parent


def _own_text(node: LexborNode) -> str:
    """Without the score after a linked name, or the short form of a date that narrow screens show."""
    if node.tag == "meta":
        return tidy(node.attrs.get("content") or "")
    text = tidy(node.text(separator=" "))
    if text[-1:].isdigit() and (link := node.css_first("a")):
        name, _, score = text.rpartition(" ")
        return name if _COUNT.fullmatch(score) and name == tidy(link.text()) else text
    return text.removesuffix(f" {node.attrs.get('data-short')}")
