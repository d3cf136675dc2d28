"""Every general setting. Validation, `config`, the form and the reference page all derive from these."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from seekread.errors import SettingsError
from seekread.settings.parsing import (
    parse_backends,
    parse_base_url,
    parse_extractor,
    parse_host,
    parse_language,
)
from seekread.settings.setting import options_of
from seekread_providers.contract import DEFAULT_RESULTS, MAX_RESULTS, Backend, Depth, OptionsT

Sites = tuple[str, ...]
Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
NO_LIMIT = "no limit"
BACKENDS_OWN = "the backend's own"


def about(title: str, description: str, **extra: Any) -> Meta:
    """The extras are those of `Setting`: tidy, joined, empty and variable."""
    return Meta(title=title, description=description, extra=extra)


def route(title: str, description: str) -> Meta:
    return about(title, description, tidy=parse_base_url)


class SearchSettings(Struct, frozen=True):
    enabled: Annotated[bool, about("Search the web", "When off, only the library is searched.")] = True
    results: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_RESULTS)] | None,
        about("Results", "How many to ask for, in one request, with no n: hint.", empty=str(DEFAULT_RESULTS)),
    ] = None
    depth: Annotated[
        Depth | None,
        about("Depth", "For a query with no depth: hint. Deep can cost more.", empty=BACKENDS_OWN),
    ] = None
    country: Annotated[
        str | None,
        about("Country", "Prefer results for this country, such as DE.", empty="any"),
    ] = None
    language: Annotated[
        str | None,
        about("Language", "Prefer results in this language, such as de.", tidy=parse_language, empty="any"),
    ] = None
    allowed_domains: Annotated[
        Sites, about("Only these sites", "Show results from these and their subdomains only.", empty="any")
    ] = ()
    blocked_domains: Annotated[
        Sites, about("Blocked sites", "Hide results from these and their subdomains.")
    ] = ()
    raised_domains: Annotated[Sites, about("Raised sites", "Move results from these up the list.")] = ()
    lowered_domains: Annotated[Sites, about("Lowered sites", "Move results from these down the list.")] = ()
    max_requests: Annotated[
        Count | None,
        about("Searches a run", "Refuse further search requests past this many.", empty=NO_LIMIT),
    ] = None


class ReaderSettings(Struct, frozen=True):
    enabled: Annotated[bool, about("Fetch pages", "When off, only saved pages and files open.")] = True
    via: Annotated[
        str | None,
        about(
            "Extractor",
            "A backend that extracts every page in seekread's place, as a paid request.",
            tidy=parse_extractor,
            empty="seekread's own",
        ),
    ] = None
    load_ahead: Annotated[
        bool, about("Load ahead", "Fetch the selected and next results early, never through a paid service.")
    ] = True
    private_hosts: Annotated[
        Sites,
        about(
            "Private hosts", "Hosts on your own network that results and links may lead to.", tidy=parse_host
        ),
    ] = ()
    fake_ip: Annotated[
        bool,
        about(
            "Fake IP proxy", "Trust names that resolve into 198.18.0.0/15, as under Clash, Surge or sing-box."
        ),
    ] = False
    allowed_domains: Annotated[
        Sites, about("Only these sites", "Fetch pages from these and their subdomains only.", empty="any")
    ] = ()
    blocked_domains: Annotated[
        Sites, about("Blocked sites", "Never fetch from these or their subdomains, even by a redirect.")
    ] = ()
    max_requests: Annotated[
        Count | None, about("Fetches a run", "Refuse to fetch further pages past this many.", empty=NO_LIMIT)
    ] = None
    max_tokens: Annotated[
        Positive | None,
        about("Tokens a page", "Cut a page at about this length for scripts and agents.", empty=NO_LIMIT),
    ] = None


class RouteSettings(Struct, frozen=True):
    stackexchange: Annotated[
        str, route("Stack Exchange", "The API that gives questions with their answers.")
    ] = "https://api.stackexchange.com"
    hackernews: Annotated[str, route("Hacker News", "The API that gives whole threads.")] = (
        "https://hn.algolia.com"
    )
    github: Annotated[str, route("GitHub", "The API that gives READMEs, issues and pull requests.")] = (
        "https://api.github.com"
    )
    github_raw: Annotated[str, route("GitHub files", "Where a repository's files are read.")] = (
        "https://raw.githubusercontent.com"
    )
    arxiv: Annotated[str, route("arXiv", "Where papers are read.")] = "https://arxiv.org"
    ncbi: Annotated[str, route("PubMed", "The API that gives PubMed's records and PMC's full texts.")] = (
        "https://eutils.ncbi.nlm.nih.gov"
    )
    openalex: Annotated[str, route("OpenAlex", "Asked for a paper's open copy, only on request.")] = (
        "https://api.openalex.org"
    )
    doi: Annotated[str, route("DOI resolver", "Asked for a paper's reference, only on request.")] = (
        "https://doi.org"
    )
    wayback: Annotated[str, route("Wayback Machine", "Asked for a dead page's copy, only on request.")] = (
        "https://archive.org"
    )


class LibrarySettings(Struct, frozen=True):
    max_mb: Annotated[
        Positive | None,
        about(
            "Library limit, MB",
            "Past this, old versions and pages with no quote are dropped.",
            empty="keep everything",
        ),
    ] = None


class RankerSettings(Struct, frozen=True):
    enabled: Annotated[
        bool,
        about("Rank by meaning", "Use the local models, once they are downloaded."),
    ] = True
    folder: Annotated[
        str | None,
        about("Models' folder", "Your own copy of the models, in place of a download.", empty="none"),
    ] = None


class AgentSettings(Struct, frozen=True):
    paid_requests_per_day: Annotated[
        Count | None,
        about("Agents' daily limit", "Paid requests that agents may make in a day.", empty=NO_LIMIT),
    ] = 100


class GeneralSettings(Struct, frozen=True, kw_only=True):
    backend: Annotated[
        str,
        about(
            "Backend",
            "Where your queries go. Several can be asked together.",
            tidy=parse_backends,
            joined=True,
        ),
    ] = "duckduckgo"
    theme: Annotated[
        Literal["dark", "light", "terminal"],
        about("Theme", "Dark, light, or the terminal's own colours."),
    ] = "dark"


SECTIONS: dict[str, type[Struct]] = {
    "search": SearchSettings,
    "reader": ReaderSettings,
    "routes": RouteSettings,
    "library": LibrarySettings,
    "ranker": RankerSettings,
    "agent": AgentSettings,
}


class Settings(GeneralSettings, frozen=True, kw_only=True):
    """What applies to this run: the defaults, then the file, then the active profile."""

    search: SearchSettings = SearchSettings()
    reader: ReaderSettings = ReaderSettings()
    routes: RouteSettings = RouteSettings()
    library: LibrarySettings = LibrarySettings()
    ranker: RankerSettings = RankerSettings()
    agent: AgentSettings = AgentSettings()
    bangs: dict[str, str] = {}
    """From a name, without its `!`, to the operators that it stands for."""
    keymap: dict[str, str] = {}
    """From a binding's id to its keys, with commas."""
    profile: str | None = None
    profile_names: tuple[str, ...] = ()
    chosen: dict[str, Any] = {}
    """The values that the file gives, by full name."""
    overridden: frozenset[str] = frozenset()
    """The names among those that come from the profile."""

    @property
    def backends(self) -> tuple[str, ...]:
        return tuple(self.backend.split(","))

    def options(self, backend: Backend[OptionsT]) -> OptionsT:
        """The backend's options: from the file, else from their variables, else the defaults."""
        values = {}
        for setting in options_of(backend):
            if setting.name in self.chosen:
                values[setting.field] = self.chosen[setting.name]
            elif (value := setting.from_variable()) is not None:
                values[setting.field] = value
        try:
            return backend.options(**values)
        except ValueError as error:  # from the declaration's own __post_init__
            raise SettingsError(f"The options of {backend.name} do not fit together: {error}") from None

    def key_command(self, backend: str) -> str:
        return str(self.chosen.get(f"{backend}.api_key_command", ""))
