"""Where a text goes on, when a site has cut it into numbered pages."""

import re
from urllib.parse import parse_qsl, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from seekread.extract.html.walk.links import Links

_PAGE_KEYS = ("page", "paged", "pagina", "seite", "strona", "pg", "pagenum", "page_no")
_NAMED_NUMBER = re.compile(r"[/,_-](?:page|seite|pagina|strona)[/_-]?(\d{1,3})(?=/?$|\.\w+$)")
_BARE_NUMBER = re.compile(r"[/_-]([2-9]|1\d)(?=/?$|\.\w+$)")
_MOST_LINKS = 40


def next_page(url: str, canonical: str, tree: LexborHTMLParser) -> str:
    """This page's own address with the next number. The next post or chapter has another address."""
    readings = [
        (own, *reading) for own in dict.fromkeys((url, canonical)) if own for reading in _readings(own)
    ]
    numbers = {number + 1 for _, _, number, _ in readings}
    links: Links | None = None
    for node in _likely_links(tree, numbers)[-_MOST_LINKS:] if numbers else ():
        is_next = "next" in (node.attrs.get("rel") or "")
        label, href = node.text().strip(), node.attrs.get("href") or ""
        if not is_next and label.removeprefix("0") not in map(str, numbers) and "page" not in href:
            continue
        links = links or Links(tree, url)
        target = links.resolve(href)
        for place, number, _ in _readings(target):
            for _, own_place, own_number, is_bare in readings:
                # A chapter's number is written as a bare page number is, but not after an article's name.
                if (place, number) == (own_place, own_number + 1) and (not is_bare or place.count("-") > 1):
                    return target
    return ""


def _likely_links(tree: LexborHTMLParser, numbers: set[int]) -> list[LexborNode]:
    # A selector is tried on every element, so it opens with the tests that most of them fail.
    forms = '[rel~=next],[href$="{0}"],[href$="{0}/"],[href*="{0}.htm"],[href*="={0}&"]'
    links = ",".join(f'a[href*="{number}"]:is({forms.format(number)})' for number in numbers)
    return tree.css(f"link[rel~=next],{links}")


def _readings(url: str) -> list[tuple[str, int, bool]]:
    """The address without its page number, that number, and whether nothing says that it is a page's."""
    try:
        _, host, path, query, _ = urlsplit(url)
    except ValueError:
        return []
    fields = {key.lower(): value for key, value in parse_qsl(query) if not key.startswith("utm_")}
    numbers = [fields.pop(key) for key in _PAGE_KEYS if key in fields]

    def place(path: str) -> str:
        return f"{host.replace('-', '')}{path.rstrip('/')}?{sorted(fields.items())}"

    if numbers:
        return [(place(path), int(numbers[0][:4]), False)] if numbers[0].isdecimal() else []
    if named := _NAMED_NUMBER.search(path):
        return [(place(_NAMED_NUMBER.sub("", path)), int(named[1]), False)]
    bare = _BARE_NUMBER.search(path)
    return [
        (place(path), 1, False),
        *([(place(_BARE_NUMBER.sub("", path)), int(bare[1]), True)] if bare else ()),
    ]
