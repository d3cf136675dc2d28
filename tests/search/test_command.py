import json
import subprocess
import sys

import pytest

from seekread_providers import __version__
from tests.support.machine import SEEKREAD, require, run_seekread
from tests.support.server import Send
from tests.support.services import Row, reply_of, serve

ROWS = [
    Row("https://example.org/new", "list[int] and [/]", "Newer words", "2025-03-04"),
    Row("https://example.org/old", "Old", "Older words", "2019-01-01"),
    Row("https://example.org/undated", "Undated"),
]


@pytest.fixture(autouse=True)
def tavily(server, settings, monkeypatch):
    settings(f'backend = "tavily"\ntavily.base_url = "{serve(server, "tavily", ROWS)}"')
    monkeypatch.setenv("TAVILY_API_KEY", "tvly-a-test-key")


def test_json_has_the_documented_shape(server):
    server.on("/search", reply_of("tavily", ROWS) | {"usage": {"credits": 2}})
    done = run_seekread("search", "tides", "--from", "2025", "--to", "2025-03", "--depth", "deep", "--json")
    printed = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    assert [(row["title"], row["published"], row["backends"]) for row in printed.pop("results")] == [
        ("list[int] and [/]", "2025-03-04", ["tavily"]),
        ("Undated", None, ["tavily"]),
    ]
    assert printed == {
        "query": "tides",
        "hints": {"tavily": {"depth": "sent", "from": "sent", "to": "sent"}},
        "backends": {
            "tavily": {"error": None, "error_kind": None, "cost": {"credits": 2}, "cut": False, "notes": []}
        },
        "hidden": 1,
        "answer": None,
    }


def test_flags_and_operators_make_the_same_request_and_the_same_history(server):
    run_seekread("search", "tides", "--to", "2025-03-31", "--type", "news", "-n", "3", "--backend", "Tavily")
    run_seekread("search", "tides before:2025-04-01 type:news n:3 !tavily")
    first, second = server.requests
    assert first.json == second.json
    assert run_seekread("history").stdout.count("tides before:2025-04-01 type:news n:3 !tavily") == 1


def test_rows_go_to_standard_output_and_remarks_to_standard_error():
    done = run_seekread("search", "tides", "after:2025", "type:people")
    assert "list[int] and [/]" in done.stdout
    assert "https://example.org/undated  no date" in done.stdout
    assert "1 hidden: too old" in done.stderr
    assert "from sent, type ignored" in done.stderr


def test_no_results_is_not_a_failure(server):
    server.on("/search", reply_of("tavily", []))
    done = run_seekread("search", "tides")
    assert (done.returncode, done.stdout) == (0, "")
    assert "No results" in done.stderr


def test_a_failure_is_named_and_never_called_no_results(server):
    server.on("/search", Send({"detail": {"error": "bad key tvly-a-test-key"}}, 401))
    done = run_seekread("search", "tides", "--json")
    assert done.returncode == 1
    assert json.loads(done.stdout)["backends"]["tavily"]["error_kind"] == "key_refused"
    assert "No results" not in done.stderr
    assert "tvly-a-test-key" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tides", "--from", "03/04/2025"], "ambiguous"),
        (["tides", "--backend", "tavly"], "Did you mean tavily?"),
        (["tides", "-n", "101"], "101"),
        (["gcc", "-Wall"], "put -- before it"),
        (["site:example.org"], "nothing to search for"),
        (["ghp_" + "x9" * 18], "--yes"),
    ],
)
def test_bad_usage_sends_and_saves_nothing(server, home, arguments, cause):
    done = run_seekread("search", *arguments)
    assert (done.returncode, server.requests) == (2, [])
    assert cause in done.stderr
    assert not (home / "library.db").exists()


@pytest.mark.parametrize("arguments", [["--private", "search", "tides"], ["search", "tides", "--private"]])
def test_private_writes_nothing_before_or_after_the_command(home, arguments):
    assert "Undated" in run_seekread(*arguments).stdout
    assert [path.name for path in home.iterdir()] == ["settings.toml"]


def test_a_closed_pipe_is_quiet():
    with subprocess.Popen(
        [*SEEKREAD, "search", "x"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("arguments", ["search x", "--help"])
@pytest.mark.parametrize(
    ("redirection", "cause"), [(">/dev/full", "No space left on device"), (">&-", "Bad file descriptor")]
)
def test_output_that_cannot_be_written_is_a_failure(arguments, redirection, cause):
    require("/dev/full")
    line = f'"$@" {arguments} {redirection}'
    done = subprocess.run(["sh", "-c", line, "sh", *SEEKREAD], stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, f"seekread: The output is incomplete: {cause}.\n")


@pytest.mark.parametrize("far", ["2999", "9999-12-31"])
def test_a_far_date_leaves_the_range_open(far):
    assert "list[int]" in run_seekread("search", "tides", "--to", far).stdout


def test_the_app_says_which_command_suits_a_pipe(server):
    done = run_seekread("how", "do", "tides", "work")
    assert (done.returncode, server.requests) == (2, [])
    assert "seekread search" in done.stderr


@pytest.mark.parametrize("command", ["search", "updates", "projects", "ranker", "ranker status"])
def test_a_command_takes_the_short_help_option(command):
    done = run_seekread(*command.split(), "-h")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(f"Usage: seekread {command} ")


def test_version_help_and_completion(monkeypatch):
    module = subprocess.run([sys.executable, "-m", "seekread", "--version"], capture_output=True, text=True)
    assert module.stdout == f"seekread {__version__}\n"
    assert "Examples:" in run_seekread("--help").stdout
    for name, value in (
        ("_SEEKREAD_COMPLETE", "bash_complete"),
        ("COMP_WORDS", "seekread qu"),
        ("COMP_CWORD", "1"),
    ):
        monkeypatch.setenv(name, value)
    assert run_seekread().stdout == "plain,quotes\n"


@pytest.mark.parametrize(
    ("arguments", "text", "excluded"),
    [
        (["-site:example.net tides"], "tides", ["example.net"]),
        (["tides", "-site:hn.example.net", "-n 5"], "tides", ["hn.example.net"]),
        (["-n flag of sed"], "-n flag of sed", None),
        (["--no-verify meaning"], "--no-verify meaning", None),
        (["--", "gcc", "-Wall"], "gcc -Wall", None),
    ],
)
def test_a_query_may_start_with_a_dash(server, arguments, text, excluded):
    assert run_seekread("search", *arguments).returncode == 0
    [request] = server.requests
    assert (request.json["query"], request.json.get("exclude_domains")) == (text, excluded)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere arguments are always Unicode")
@pytest.mark.parametrize(
    "arguments",
    [
        ["search", "caf\udce9"],
        ["search", "x", "--also", "caf\udce9"],
        ["config", "set", "bangs.c", "caf\udce9"],
    ],
)
def test_text_in_another_encoding_is_refused_and_not_shortened(server, arguments):
    done = run_seekread(*arguments)
    assert (done.returncode, server.requests) == (2, [])
    assert "not UTF-8" in done.stderr


def test_flags_take_the_spellings_that_settings_do(server):
    run_seekread("search", "tides", "--language", "en-GB", "--country", "uk")
    assert (server.requests[0].json["language"], server.requests[0].json["country"]) == (
        "en",
        "united kingdom",
    )
    assert "set to duckduckgo,library" in run_seekread("config", "set", "backend", "ddg,lib").stderr


def test_a_long_wait_is_named(server):
    server.on("/search", Send({}, 429, {"Retry-After": "600"}))
    assert "Ask again in 10 minutes" in run_seekread("search", "tides").stderr
