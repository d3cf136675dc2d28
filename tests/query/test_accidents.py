"""An address, a path, a traceback or a mistyped command is never searched for by accident."""

from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from seekread import addresses
from seekread.query import targets
from seekread.query.pasted import without_personal_parts
from seekread.secrets import looks_secret
from seekread_providers.errors import UsageError
from seekread_tui.cli import group
from seekread_tui.cli.meaning import fits, mistyped
from tests.models.test_agent_tools import agent, refusal
from tests.support.machine import run_seekread
from tests.support.services import serve
from tests.support.settings import configure

TRACEBACK = """Traceback (most recent call last):
  File "/home/sam/clients/acme/run.py", line 3, in <module>
    raise FileNotFoundError(name)
    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
FileNotFoundError: [Errno 2] No such file or directory: '/srv/acme/pay roll.csv'
"""
ORDINARY = [
    *("asyncio.run", "a/b testing", "TCP/IP", "project management", "update ubuntu", "and/or", "24/7"),
    *("node.js/express", "ASP.NET/C#", "node:18", "16:9", "10.0.0.0/8", "192.168.1.1", "robots.txt"),
    *("src/main.py", "/etc/fstab options", "./configure fails", "~/.bashrc vs ~/.profile", "/imagine"),
    *("npm:react@18.2", "from:me@example.org", "site:example.org/docs walrus", "file:line format"),
    *("why is https://example.org:8443/@me down", "filetype:pdf tides", "convert docx to .pdf", "what?"),
    *("KeyError: 'name' at startup", "example.org", "api_key environment_variable_name", "a@b.example"),
    *("npm:react@latest", "node:20-alpine@sha256:9f86", "uses:actions/checkout@v4"),
    *("taxes/ folder in python 3.11", "import/export in data.csv"),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("My Notes").mkdir()
    Path("taxes").mkdir()
    Path("My Notes/a (1).md").touch()


@pytest.mark.parametrize("typed", ORDINARY)
def test_an_ordinary_query_meets_no_question(typed):
    assert (targets.kind_of(typed), targets.likely_target(typed)) == ("query", "")
    assert without_personal_parts(typed) == typed
    assert not looks_secret(typed)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("admin:hunter22@wiki.corp.example/page", "https://admin:hunter22@wiki.corp.example/page"),
        ("wiki.corp.example/reset?token=a1b2c3", "https://wiki.corp.example/reset?token=a1b2c3"),
        ("shop.example.store/cart?id=4", "https://shop.example.store/cart?id=4"),
        ('"https://example.org/a"', "https://example.org/a"),
        ("<https://example.org/a>.", "https://example.org/a"),
        ("`example.org/a`", "https://example.org/a"),
        ("localhost:3000", "http://localhost:3000"),
        ("10.0.0.5/admin", "http://10.0.0.5/admin"),
        ("wiki:8080/page", "http://wiki:8080/page"),
        ("https://me:pa#ss/w?rd@example.org/@me", "https://me:pa%23ss%2Fw%3Frd@example.org/@me"),
        ("me:pa/ss@example.org/a", "https://me:pa%2Fss@example.org/a"),
        ("https://example.org:8443/u/a@b.example", "https://example.org:8443/u/a@b.example"),
        ("http://wiki:8080/@me", "http://wiki:8080/@me"),
    ],
)
def test_an_address_is_opened(typed, url):
    assert (targets.kind_of(typed), targets.locate(typed)) == ("url", url)


@pytest.mark.parametrize(
    "typed",
    [
        *("./medical/resluts.pdf", "medical/resluts.pdf", "resluts.pdf", "~/taxes/2025", "/srv/x/y"),
        *("file:///srv/x.txt", "file://[x", r"C:\Users\sam\x.txt", "/srv/My Files/x.pdf", "'./a b.md'"),
    ],
)
def test_a_path_is_a_file_even_when_it_is_missing(typed):
    assert targets.kind_of(typed) == "file"


@pytest.mark.parametrize("typed", ["interview.doc", "Budget.XLSX", "sources.zip", "notes.md"])
def test_a_mistyped_name_of_a_file_is_not_looked_up_as_a_site(typed):
    assert addresses.path_of(targets.locate(typed)) == Path(typed).resolve()


@pytest.mark.parametrize("typed", ["My Notes/a (1).md", r"My\ Notes/a\ \(1\).md ", "'My Notes/a (1).md' "])
def test_a_file_that_is_dropped_on_the_terminal_is_found(typed):
    assert targets.kind_of(typed) == "file"
    assert addresses.path_of(targets.locate(typed)) == Path("My Notes/a (1).md").resolve()


@pytest.mark.parametrize(
    ("typed", "target"),
    [
        ("intranet.acme/salaries", "intranet.acme/salaries"),
        ("admin:hunter22@wiki.corp.example", "admin:hunter22@wiki.corp.example"),
        ("[The plan](https://example.org/a)", "https://example.org/a"),
        ("smb://nas/taxes", "smb://nas/taxes"),
        ("a.pdf b.pdf", "a.pdf"),
        ("taxes/2025.xlsx", "taxes/2025.xlsx"),
        ("My Notes/", "My Notes/"),
    ],
)
def test_what_may_be_a_target_is_a_question(typed, target):
    assert targets.likely_target(typed) == target


@pytest.mark.parametrize("typed", ["taxes/final return.docx", "My Notes/b.md", "taxes/2024 by month.xlsx"])
def test_a_mistyped_path_with_a_space_in_it_is_not_searched_for_unasked(typed):
    assert targets.likely_target(typed) == typed


@pytest.mark.parametrize(
    "password", ["hun#ter22", "hun/ter22", "hun?ter22", "#hunter", "12#ter22", "h@n#ter22", "12/ter22"]
)
@pytest.mark.parametrize(
    "form", ["https://me:{}@example.org/a", "<https://me:{}@example.org>", "me:{}@example.org/a"]
)
def test_a_password_is_hidden_whatever_it_holds(password, form):
    typed = form.format(password)
    assert addresses.without_credentials(typed) == form.strip("<>").replace("me:{}@", "")
    assert looks_secret(f"why does {typed} fail")


@pytest.mark.parametrize("typed", ["me:12?x@wiki", "admin:hunter22@wiki/page", "http://me:12#ter22@wiki/a"])
def test_a_password_for_a_host_of_one_word_is_seen(typed):
    assert "me:" not in addresses.without_credentials(typed)
    assert "22" not in addresses.without_credentials(typed)
    assert looks_secret(f"why does {typed} fail")


def test_a_pasted_header_with_a_token_is_seen():
    assert looks_secret("401 with Authorization: Bearer 9f86d081884c7d659a2feaa0")
    assert not looks_secret("401 with Authorization: Bearer YOUR_ACCESS_TOKEN_GOES_HERE")


def test_a_password_with_two_readings_is_sent_to_neither_host():
    with pytest.raises(UsageError, match="%23"):
        targets.locate("https://me:h@n#ter22@example.org/a")


def test_an_awkward_password_opens_its_page_and_is_never_printed(server):
    url = server.on("/a", "<p>Behind the door.</p>").replace("//", "//me:hun#ter/22@")
    failing = [url.replace("/a", "/missing"), url.replace("http", "ftp"), "https://me:hun#ter/22@bad:host/"]
    read, added = run_seekread("read", "--format=json", url, *failing), run_seekread("add", *failing)
    assert "Behind the door." in read.stdout
    assert server.requests[0].headers["Authorization"] == "Basic bWU6aHVuI3Rlci8yMg=="
    assert "hun" not in read.stdout + read.stderr + added.stdout + added.stderr


@pytest.mark.parametrize(
    ("pasted", "words"),
    [
        (TRACEBACK, "FileNotFoundError: [Errno 2] No such file or directory"),
        (
            f"{TRACEBACK}\nDuring handling:\n\n{TRACEBACK.replace('FileNotFoundError: [', 'app.Gone: [')}",
            "app.Gone: [Errno 2] No such file or directory",
        ),
        ('File "a.py", line 1\n  import x\nKeyboardInterrupt', "KeyboardInterrupt"),
        (
            "TypeError: x is not a function\n    at new Run (/srv/acme/a.js:3:9)\n    at b.js:1:1",
            "TypeError: x is not a function",
        ),
        (
            'Exception in thread "main" java.io.IOException: shut\n\tat com.acme.A.b(A.java:7)',
            "java.io.IOException: shut",
        ),
        ("/Users/sam/acme/a.c:3:1: error: expected ';'", "error: expected ';'"),
        (r"cannot open C:\Users\sam\plan.txt in vim", "cannot open in vim"),
        ("./medical/results.pdf summary", "summary"),
    ],
)
def test_a_pasted_error_loses_its_frames_and_paths(pasted, words):
    assert without_personal_parts(pasted) == words
    assert without_personal_parts(words) == words


@pytest.mark.parametrize(
    "typed",
    [
        "admin:hunter22@wiki.corp.example/page",
        "expired https://wiki.corp.example/reset?token=a1b2c3d4",
        "confg sett exa.api_key 0b1c2d3e-aaaa-bbbb-cccc-1234567890ab",
        "file:///home/sam/plan.txt",
        TRACEBACK,
    ],
)
def test_the_search_command_holds_back_what_is_private_until_told(server, typed):
    configure({"backend": "searxng", "searxng.base_url": serve(server, "searxng", [])})
    held = run_seekread("search", typed)
    assert (held.returncode, server.requests) == (2, [])
    assert "--yes" in held.stderr
    assert run_seekread("search", "--yes", typed).returncode == 0
    assert server.requests


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("confg set exa.api_key 0b1c", "config"),
        ("Config get backend", "config"),
        ("serach heat pumps", "search"),
        ("raed https://example.org/a", "read"),
        ("reed a.pdf --format text", "read"),
        ("ad ./docs", "add"),
        ("histroy", "history"),
        ("forgot example.org", "forget"),
        ("quote --json", "quotes"),
        *(
            (line, None)
            for line in ("red wine", "ad blockers", "quote of the day", "forgot password", "dear example.org")
        ),
        *(
            (line, None)
            for line in ("research methods", "configure nginx", "doctors near me", "story", "tcp", "forge")
        ),
        *(
            (line, None)
            for line in ("project management", "update ubuntu", "backend developer", "starch", "real estate")
        ),
    ],
)
def test_a_near_miss_is_named_when_the_rest_are_its_arguments(line, meant):
    assert mistyped(line.split(), group.COMMANDS, group._load) == meant


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("my diagnosis --privat", "--private"),
        ("--ofline my diagnosis", "--offline"),
        ("my diagnosis -private", "--private"),
        ("search my diagnosis —private", "--private"),
        ("my diagnosis --profle work", "--profile"),
        ("my diagnosis --profle=work", "--profile"),
        ("my diagnosis —profile=work", "--profile"),
        ("my diagnosis --profile=work", None),
        *(
            (line, None)
            for line in ("git log --oneline", "docker --privileged", "private schools", "-- -private")
        ),
    ],
)
def test_a_mistyped_option_that_protects_the_query_is_not_taken_as_its_words(line, meant):
    said = CliRunner().invoke(group.seekread, line.split()).stderr
    assert (f"Did you mean {meant}?" if meant else "The app needs a terminal") in said


def test_a_mistyped_command_repeats_none_of_its_arguments():
    done = run_seekread("confg", "set", "exa.api_key", "0b1c2d3e")
    assert done.returncode == 2
    assert "`seekread config`" in done.stderr
    assert "0b1c" not in done.stderr


@pytest.mark.parametrize(
    ("line", "is_command"),
    [
        *((line, True) for line in ("", "--json", "--jsno", "--profile work", "move a", "move", "move a up")),
        *((line, False) for line in ("to python", "move a up north", "move a sideways", "to gcc -Wall")),
    ],
)
def test_a_later_command_takes_only_its_own_arguments(line, is_command):
    move = click.Command(
        "move", params=[click.Argument(["name"]), click.Argument(["way"], type=click.Choice(["up"]))]
    )
    options = [click.Option(["--json"], is_flag=True), click.Option(["--profile"])]
    assert fits(click.Group("later", [move], params=options), line.split()) is is_command


def test_words_after_a_later_command_go_to_the_app_and_not_after_an_early_one(monkeypatch):
    monkeypatch.setattr(group, "_WHATEVER_FOLLOWS", group._WHATEVER_FOLLOWS - {"doctor"})

    def resolved(line):
        return group.seekread.resolve_command(click.Context(group.seekread), line.split())[1].name

    assert [resolved(line) for line in ("doctor", "doctor who", "history of rome")] == [
        "doctor",
        "app",
        "history",
    ]


@given(
    st.lists(st.sampled_from([*'a1.:/\\@#?[]~ "<\0é', "file:", "https://", ".pdf", "?token=", "%00"])).map(
        "".join
    )
)
def test_whatever_is_typed_is_judged_without_an_error(typed):
    assert targets.kind_of(typed) in ("url", "file", "folder", "query")
    assert targets.likely_target(typed) in typed.replace("\0", "")
    assert len(without_personal_parts(typed)) <= len(typed)


async def test_an_agent_is_told_what_to_search_for_and_never_shown_a_password(server):
    configure({"backend": "searxng", "searxng.base_url": serve(server, "searxng", [])})
    async with agent() as client:
        assert "Search for “FileNotFoundError" in await refusal(client, "web_search", query=TRACEBACK)
        assert "password" in await refusal(client, "web_search", query="me:hunter22@wiki.example/a")
        assert "hun" not in await refusal(client, "web_extract", urls=["https://me:hun#ter22@example.org/a"])
    assert not server.requests
