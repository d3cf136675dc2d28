"""DuckDuckGo's pages for browsers without JavaScript, and its news feed. It has no API for results."""

import asyncio
import re
from typing import Annotated, Any
from urllib.parse import parse_qs, parse_qsl, urlencode, urlsplit

from msgspec import Struct

from seekread_providers.contract import Backend, BaseUrl, Options, Query, Reply, Result, most_results
from seekread_providers.dates import read_date, smallest_period
from seekread_providers.errors import BadReply, Blocked, SeekreadError, UsageError
from seekread_providers.fields import Fields, site_operators
from seekread_providers.http import Http, Response
from seekread_providers.rows import extras, from_html, plain, read_rows

MAX_QUERY_CHARS = 499
NEWS_ORIGIN = "https://duckduckgo.com"
NEWS_PAGE_SIZE = 30

# Each is a country and a language. A country's first is its default.
_REGIONS = """ar-es at-de au-en be-nl be-fr bg-bg br-pt ca-en ca-fr ch-de ch-fr cl-es cn-zh co-es cz-cs de-de
    dk-da ee-et es-es es-ca fi-fi fr-fr gr-el hk-tzh hr-hr hu-hu id-en ie-en il-en in-en is-is it-it jp-jp
    kr-kr lt-lt lv-lv mx-es my-en nl-nl no-no nz-en pe-es ph-en pk-en pl-pl pt-pt ro-ro ru-ru se-sv sg-en
    sk-sk sl-sl th-en tr-tr tw-tzh ua-uk uk-en us-en us-es vn-en xa-ar za-en"""
_COUNTRY_SPELLINGS = {"GB": "uk", "SA": "xa", "SI": "sl"}
_LANGUAGE_SPELLINGS = {"jp": "ja", "kr": "ko", "tzh": "zh"}

# The browser that we pose as would otherwise say that the address had been typed.
_FROM_A_SCRIPT = {
    "Accept": "*/*",
    "Sec-Fetch-Site": "same-origin",
    "Sec-Fetch-Mode": "cors",
    "Sec-Fetch-Dest": "empty",
}
_REDIRECTING_WORD = re.compile(r"(?<!\S)!\w\S*|^\\\S+")
_NEWS_TOKEN = re.compile(r"""vqd=["']?([\w-]+)""")


class DuckDuckGoOptions(Options, frozen=True):
    base_url: BaseUrl = "https://html.duckduckgo.com"
    max_results: Annotated[int, most_results("Each further page is another request.")] = 100


class _Story(Struct):
    url: str
    title: str | None = None
    excerpt: str | None = None
    source: Any = None
    date: Any = None

    def result(self) -> Result:
        return Result(
            self.url,
            from_html(self.title),
            from_html(self.excerpt),
            read_date(self.date),
            metadata=extras(source=self.source),
        )


class _News(Struct):
    results: list[Any]
    next: Any = None


async def search(query: Query, options: DuckDuckGoOptions, http: Http) -> Reply:
    if query.source_type == "news":
        return await _search_news(query, options, http)
    fields = _fields(query, region_field="kl")
    fields.carry_type("web")
    if query.cursor:
        form = dict(parse_qsl(query.cursor, keep_blank_values=True))
        site = _origin_of(options.base_url)
        headers = {"Origin": site, "Referer": f"{site}/", "Sec-Fetch-Site": "same-origin"}
        response = await http.request("POST", "/html/", form=form, headers=headers, checked=False)
    else:
        response = await http.request("GET", "/html/", params=fields.values | {"b": ""}, checked=False)
    page = await asyncio.to_thread(_ResultPage, response.text)
    if not page.results and page.challenged:
        raise _blocked()
    if not page.results and not page.empty:
        http.check(response)
        if response.status == 202:
            raise _blocked()
        raise BadReply(
            "DuckDuckGo sent a page whose layout is not recognised.",
            "Update seekread, or ask another backend.",
        )
    return Reply(page.results, fields.sent, page.next_form)


async def _search_news(query: Query, options: DuckDuckGoOptions, http: Http) -> Reply:
    fields = _fields(query, region_field="l")
    fields.carry("type")
    if query.cursor:
        offset, token = query.cursor.split(":")
    else:
        offset, token = "", await _news_token(fields.values["q"], http)
    params = fields.values | {"vqd": token, "o": "json", "noamp": 1, "p": -1, "s": offset or None}
    site = NEWS_ORIGIN if options.base_url == DuckDuckGoOptions().base_url else _origin_of(options.base_url)
    headers = _FROM_A_SCRIPT | {"Referer": f"{site}/"}
    # A browser asks for the first page at once, so only later ones wait their turn.
    response = await http.request(
        "GET", "/news.js", params=params, headers=headers, origin=NEWS_ORIGIN, paced=bool(offset)
    )
    if response.status == 202:
        raise _blocked()
    news = response.decode(_News)
    results, notes = read_rows(response, news.results, _Story, _Story.result)
    has_more = results and (news.next or len(news.results) >= NEWS_PAGE_SIZE)
    more = f"{int(offset or 0) + NEWS_PAGE_SIZE}:{token}" if has_more else None
    return Reply(results, fields.sent, more, notes=notes)


def _origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


async def _news_token(words: str, http: Http) -> str:
    response = await http.request("GET", "/", params={"q": words}, origin=NEWS_ORIGIN)
    if found := _NEWS_TOKEN.search(response.text):
        return found[1]
    raise _blocked()


def _fields(query: Query, region_field: str) -> Fields:
    words = _REDIRECTING_WORD.sub(r'"\g<0>"', query.text)
    if len(words) > MAX_QUERY_CHARS:
        raise UsageError(f"DuckDuckGo takes at most {MAX_QUERY_CHARS} characters.", "Shorten the query.")
    fields = Fields(query, q=words, **{region_field: "wt-wt"})

    def with_operators(operators: str) -> str | None:
        longer = f"{fields.values['q']} {operators}"
        return longer if operators and len(longer) <= MAX_QUERY_CHARS else None

    fields.carry("sites", q=with_operators(site_operators(query.sites)))
    fields.carry("blocked_sites", q=with_operators(" ".join(f"-site:{s}" for s in query.blocked_sites)))
    fields.carry("from", df=(smallest_period(query.from_date) or "")[:1])
    regions = _regions_of(query.country or "")
    fields.carry("country", **{region_field: next(iter(regions.values()), None)})
    fields.carry("language", **{region_field: regions.get(query.language or "")})
    return fields


def _regions_of(country: str) -> dict[str, str]:
    """The country's regions, by language."""
    prefix = _COUNTRY_SPELLINGS.get(country, country.lower()) + "-"
    regions = (region for region in _REGIONS.split() if region.startswith(prefix))
    return {_LANGUAGE_SPELLINGS.get(region[3:], region[3:]): region for region in regions}


class _ResultPage:
    """Goes by elements, never by raw text: the page echoes the query."""

    def __init__(self, html: str) -> None:
        from selectolax.lexbor import LexborHTMLParser

        tree = LexborHTMLParser(html)
        hits = tree.css("#links > .web-result:not(.result--no-result):not(.result--ad)")
        self.results = [result for hit in hits if (result := _result(hit))]
        self.challenged = bool(tree.css_first("form#challenge-form, [class*='anomaly-modal']"))
        self.empty = bool(tree.css_first(".no-results, .result--no-result"))
        self.next_form = None
        for form in tree.css(".nav-link form"):
            if form.css_first("input[type=submit][value^=Next]"):
                inputs = (each.attributes for each in form.css("input[type=hidden][name]"))
                self.next_form = urlencode({each["name"] or "": each.get("value") or "" for each in inputs})


def _result(hit: Any) -> Result | None:
    link = hit.css_first("a.result__a")
    if link is None or not (url := _target(link.attributes.get("href") or "")):
        return None
    snippet, stamp = hit.css_first(".result__snippet"), hit.css_first(".result__extras__url > :not([class])")
    return Result(
        url, plain(link.text()), plain(snippet and snippet.text()), read_date(stamp and stamp.text())
    )


def _target(href: str) -> str | None:
    """Where a link leads, once unwrapped. None for an advert, or anything but a web address."""
    try:
        parts = urlsplit(href)
        if parts.path == "/l/" and parts.hostname in (None, "duckduckgo.com"):
            href = parse_qs(parts.query).get("uddg", [""])[0]
            parts = urlsplit(href)
    except ValueError:
        return None
    advert = parts.hostname == "duckduckgo.com" and parts.path == "/y.js"
    return href if parts.scheme in ("http", "https") and not advert else None


def _blocked() -> Blocked:
    return Blocked(
        "DuckDuckGo is blocking searches from this network for now.",
        "Trying again soon lengthens the block.",
    )


def explain(response: Response) -> SeekreadError | None:
    return _blocked() if response.status in (403, 418, 429) else None


BACKEND = Backend(
    name="duckduckgo",
    title="DuckDuckGo",
    summary="The web and news, with no key or set-up.",
    options=DuckDuckGoOptions,
    honours={
        "from": "within the past year",
        "type": "web, news",
        "sites": "",
        "blocked_sites": "",
        "country": "about 60",
        "language": "with a country that speaks it",
    },
    max_query_chars=MAX_QUERY_CHARS,
    interval=2,
    browser=True,
    search=search,
    explain=explain,
)
