"""From a search or a page that is refused, to the row that cures it."""

import ipaddress
import json
import re
import shlex
import socket
import subprocess

import pytest

from seekread.core import Core
from seekread.launch import Launch
from seekread.locations import settings_path
from seekread.pages import guard
from seekread_tui.cli.agent_tools import AgentTools
from tests.support.driving import running
from tests.support.machine import SEEKREAD, run_seekread
from tests.support.models import PATHS, serve_model
from tests.support.server import Send
from tests.support.services import DUCKDUCKGO_CHALLENGE, Row, reply_of
from tests.support.settings import configure
from tests.support.terminal import terminal

FREE_TIERS = ("exa", "parallel", "tavily", "firecrawl")
ROBOT_POLICY = Send(b"Please respect our robot policy.", 403)


@pytest.fixture
def blocked(web):
    for name in ("duckduckgo", *FREE_TIERS):
        web.serve(name, web.rows)
    web.server.on("/duckduckgo/html/", DUCKDUCKGO_CHALLENGE)
    configure({"backend": "duckduckgo"})
    return web


def test_a_blocked_newcomer_reads_a_page_in_three_keys(blocked):
    before = settings_path().read_text()
    with terminal(size=(80, 24)) as term:
        term.type("walrus")
        term.press("Enter")
        term.sees("▌ Ask Exa instead (free, no account)", "Ask Firecrawl instead")
        assert [request.path for request in blocked.server.requests] == ["/duckduckgo/html/"]
        term.press("Enter")
        term.sees("Title one", "Keep Exa as the usual backend")
        term.press("Enter")
        term.sees("▌ The walrus of one")
        assert term.keys == 3
    assert settings_path().read_text() == before


async def test_the_choice_is_kept_only_on_request(blocked):
    async with running() as user:
        await user.type("walrus\r")
        await user.sees("▌ Ask Exa")
        await user.press("enter")
        await user.sees("▌ 1  Title one")
        await user.press("k", "enter")
        await user.sees("Searches now go to Exa", "▌ 1  Title one", without="Keep Exa")
    async with running() as user:
        await user.type("seal\r")
        await user.sees("Title one", without="Keep Exa")
    assert (len(blocked.asked("/duckduckgo/html/")), len(blocked.asked("/exa/mcp"))) == (1, 2)


async def test_a_spent_allowance_names_the_next(blocked):
    blocked.server.on("/duckduckgo/html/", "<p>A new design.</p>")
    blocked.server.on("/exa/mcp", Send(b"", 429, {"Retry-After": 40_000}))
    async with running() as user:
        await user.type("walrus\r")
        await user.sees("not recognised", "▌ Ask Exa")
        await user.press("enter")
        await user.sees("allowance is spent", "▌ Ask Parallel instead (free, no account)")
        await user.press("enter")
        await user.sees("Title one")


@pytest.mark.parametrize(("keyed", "first"), [(["exa"], "Ask Parallel"), (FREE_TIERS, "Ask another backend")])
async def test_one_with_a_key_is_paid_and_never_first(blocked, monkeypatch, keyed, first):
    for name in keyed:
        monkeypatch.setenv(f"{name.upper()}_API_KEY", "key-0123456789")
    async with running() as user:
        await user.type("walrus\r")
        await user.sees(f"▌ {first}")
        await user.click("Ask Exa instead (paid)")
        await user.sees("Title one")
    assert blocked.asked("/exa/search")[0].headers["x-api-key"] == "key-0123456789"


async def test_the_chooser_offers_each_free_tier(blocked):
    async with running() as user:
        await user.type("walrus\r")
        await user.sees("Ask Exa")
        await user.press("B")
        await user.sees("needs a key")
        assert all("free, no account" in user.line(name) for name in FREE_TIERS)
        await user.click("tavily")
        await user.sees("Title one")
    assert blocked.asked("/tavily/search")[0].headers["X-Tavily-Access-Mode"] == "keyless"


async def test_a_free_tier_that_was_named_but_not_chosen_is_offered(blocked):
    async with running() as user:
        await user.type("walrus !parallel\r")
        await user.sees("▌ Ask Parallel with no key (free, no account)", "Enter a key for parallel")
        assert blocked.server.requests == []
        await user.press("enter")
        await user.sees("Title one")


async def test_the_key_that_a_row_shows_leads_where_the_row_does(web):
    async with running() as user:
        await user.type("walrus !brave\r")
        await user.sees("▌ Enter a key for brave")
        await user.press("f2")
        await user.sees("Brave's own index")


def test_on_the_command_line_the_error_gives_the_command(blocked):
    def run(*arguments, **options):
        return subprocess.run([*SEEKREAD, *arguments], capture_output=True, encoding="utf-8", **options)

    refused = run("search", "-", "--private", "-n", "2", input="\ufeffa walrus's\r\nsleep\n")
    assert (refused.returncode, blocked.asked("/exa/mcp")) == (1, [])
    _, *command = shlex.split(refused.stderr.partition("(free, no account): ")[2].splitlines()[0])
    assert "--private" in command
    assert "Title one" in run(*command).stdout
    arguments = blocked.asked("/exa/mcp")[0].json["params"]["arguments"]
    assert (arguments["query"], arguments["numResults"]) == ("a walrus's sleep", 2)


async def test_wikipedias_search_asks_for_a_contact_in_place(web):
    web.serve("wikipedia", [])
    found = reply_of("wikipedia", [Row("", "Walrus tusks")])
    web.server.on(
        "/wikipedia/w/api.php", lambda sent: found if "@" in sent.headers["User-Agent"] else ROBOT_POLICY
    )
    async with running() as user:
        await user.type("walrus !wikipedia\r")
        await user.sees("▌ Give a contact, and try again")
        await user.type("\rme@example.org\r")
        await user.sees("Walrus tusks")


async def test_a_wikimedia_page_asks_for_a_contact_in_place(web, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", web.url)
    web.server.on(
        "/wiki/W", lambda sent: web.article("W") if "@" in sent.headers["User-Agent"] else ROBOT_POLICY
    )
    async with running() as user:
        await user.type("http://en.wikipedia.org/wiki/W\r")
        await user.sees("▌ Give a contact, and try again")
        await user.type("\rme@example.org\r")
        await user.sees("The opening of W")
    assert 'contact = "me@example.org"' in settings_path().read_text()


async def test_a_fake_address_offers_to_allow_its_range(web, monkeypatch):
    look_up = socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *rest, **options: look_up("127.0.0.1", *rest, **options)
    )
    monkeypatch.setattr(guard, "FAKE_RANGE", ipaddress.ip_network("127.0.0.1/32"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1,example.org")
    web.serve("searxng", [Row(f"http://example.org:{web.server.server_port}/one", "Title one")])
    async with running() as user:
        await user.type("walrus\r\r")
        await user.click("allow that range for names")
        await user.sees("The walrus of one")


@pytest.fixture
def model(blocked):
    configure({"backend": "local", "local.base_url": blocked.url})
    serve_model(blocked.server, "local", "Walruses sleep afloat [1].")
    return blocked


async def test_a_model_whose_search_is_blocked_is_offered_another(model):
    async with running() as user:
        await user.type("walrus\r")
        await user.sees("▌ Find the model's pages with Exa from now on (free, no account)")
        assert model.asked("/exa/mcp") == []
        await user.press("enter")
        await user.sees("Walruses sleep afloat")
    assert 'search_backend = "exa"' in settings_path().read_text()


async def test_a_model_that_itself_fails_is_offered_no_other_search(model):
    model.serve("duckduckgo", model.rows)
    model.server.on(PATHS["local"], Send("Down", 503))
    assert "Exa" not in (failed := run_seekread("search", "walrus")).stderr
    assert "503" in failed.stderr


@pytest.mark.parametrize("backend", ["duckduckgo", "local"])
def test_an_error_in_json_gives_the_commands_that_choose_the_next(model, backend):
    configure({"backend": backend})
    error = json.loads(run_seekread("search", "walrus", "--json").stdout)["backends"][backend]["error"]
    assert "Exa (free, no account)" in error
    for command in re.findall(r"`seekread (.*?)`", error):
        assert run_seekread(*command.split()).returncode == 0
    found = json.loads(run_seekread("search", "walrus", "--json").stdout)
    assert (found["results"][0]["title"], list(found["backends"])) == (
        "Title one",
        ["local" if backend == "local" else "exa"],
    )


def test_those_commands_change_the_profile_that_was_in_use(blocked):
    run_seekread("config", "set", "backend", "duckduckgo", "--profile", "work")
    printed = run_seekread("search", "walrus", "--json", "--profile", "work").stdout
    assert "`seekread config set backend exa --profile work`" in printed


async def test_an_agent_is_told_what_the_user_can_choose(blocked):
    async with Core(Launch(agent=True)) as core:
        result = await AgentTools(core).web_search("walrus")
    assert result.is_error
    assert "The user can choose Exa (free, no account)" in result.content[0].text
    assert blocked.asked("/exa/mcp") == []
