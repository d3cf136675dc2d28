import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.pages.sample import article
from tests.support.machine import SEEKREAD, require, run_seekread
from tests.support.server import Send


def records(finished):
    return [json.loads(line) for line in finished.stdout.splitlines()]


def test_a_page_is_printed_as_markdown_and_kept(server):
    url = server.on("/", article("High <em>water</em>."))
    online = run_seekread("read", url.removeprefix("http://"))
    assert (online.returncode, online.stderr) == (0, "")
    assert online.stdout.startswith("# Tides\n")
    assert "High _water_." in online.stdout
    whole = run_seekread("--offline", "read", url, "--view", "whole", "--format", "text")
    assert whole.stdout.startswith("Home Colophon")
    assert len(server.requests) == 1


def test_targets_are_fetched_together_and_printed_in_order_whatever_fails(server, tmp_path, home):
    both = threading.Barrier(2, timeout=30)
    dated = article(head='<meta property="article:published_time" content="2024-03-18">')
    first = server.on("/first", lambda request: (both.wait(), dated)[1])
    gone = server.on("/gone", lambda request: (both.wait(), Send("", 404))[1])
    (tmp_path / "notes.md").write_text("# Notes\n\n10<sup>6</sup> [waves](https://example.org/)")
    with_password = gone.replace("//", "//me:hunter2@")
    targets = [first, with_password, "notes.md", "-"]
    finished = run_seekread("read", *targets, "--format", "json", "--private", stdin="Pipé.", cwd=tmp_path)
    page, failure, file, piped = lines = records(finished)
    assert [line["target"] for line in lines] == [first, gone, "notes.md", "-"]
    assert (page["url"], page["title"], page["published"], page["error"]) == (
        first,
        "Tides",
        "2024-03-18",
        None,
    )
    assert "404" in failure["error"]
    assert failure.keys() == page.keys()
    assert file["text"].endswith("10^6 waves")
    assert piped["text"] == "Pipé."
    assert finished.returncode == 1
    assert "hunter2" not in finished.stdout + finished.stderr
    assert not home.exists()


def test_a_page_is_printed_while_the_next_is_still_on_its_way(server):
    printed = threading.Event()
    late = server.on("/late", lambda request: article() if printed.wait(30) else Send("", 404))
    command = [*SEEKREAD, "read", server.on("/", article()), late, "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        first = process.stdout.readline()
        printed.set()
        assert [json.loads(line)["title"] for line in (first, *process.stdout)] == ["Tides", "Tides"]


def test_many_files_and_the_messages_among_them_come_in_order(tmp_path):
    names, missing = [f"./{number}.txt" for number in range(120)], ("./7.txt", "./64.txt")
    for name in set(names).difference(missing):
        (tmp_path / name).write_text(f"This is {name}.")
    command = [*SEEKREAD, "read", *names, "--format", "text", "--private"]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, cwd=tmp_path)
    lines = [line for line in done.stdout.splitlines() if line.startswith(("This is", "seekread:"))]
    assert [line.partition(": There is no file")[0] for line in lines] == [
        f"seekread: {name}" if name in missing else f"This is {name}." for name in names
    ]
    assert done.returncode == 1


@pytest.mark.parametrize("copies", [1, 80])
def test_pages_that_cannot_be_written_are_a_failure(copies, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("High water.")
    with Path(require("/dev/full")).open("wb") as full:
        done = subprocess.run([*SEEKREAD, "read", *[notes] * copies], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1
    assert done.stderr == b"seekread: The output is incomplete: No space left on device.\n"


def test_fetching_goes_on_behind_a_reader_that_has_paused(server, tmp_path):
    paused, followed = threading.Event(), threading.Event()
    moved = server.on("/moved", lambda request: (followed.set(), article())[1])
    late = server.on(
        "/late", lambda request: (paused.wait(60), Send("", 302, headers={"Location": moved}))[1]
    )
    (tmp_path / "long.txt").write_text("More than a pipe holds.\n\n" * 20_000)
    command = [*SEEKREAD, "read", tmp_path / "long.txt", late, "--format", "json", "--private"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        start = process.stdout.read(1)
        paused.set()
        went_on = followed.wait(30)
        first, second = map(json.loads, (start + process.stdout.read()).splitlines())
    assert (went_on, first["text"].count("pipe"), second["title"]) == (True, 20_000, "Tides")


def test_a_reader_that_leaves_ends_the_command_before_the_next_page_comes(server):
    ended = threading.Event()
    late = server.on("/late", lambda request: (ended.wait(60), article())[1])
    command = [*SEEKREAD, "read", server.on("/", article()), late]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.close()
        try:
            assert process.wait(20) == 0
        finally:
            ended.set()


@pytest.mark.skipif(os.name == "nt", reason="needs job control")
def test_being_stopped_in_the_middle_of_a_write_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    text = b"\n\n".join(b"Paragraph %d of the tide tables." % number for number in range(10_000)) + b"\n"
    (tmp_path / "long.txt").write_bytes(text)
    command = [*SEEKREAD, "read", tmp_path / "long.txt", "--format", "text", "--private"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        start = process.stdout.read(1)
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        process.send_signal(signal.SIGCONT)
        assert len(start + process.stdout.read()) == len(text)


def test_what_was_read_is_in_history(server):
    run_seekread("read", server.on("/", article()), "-", stdin="Piped.")
    [line] = run_seekread("history").stdout.splitlines()
    assert line.endswith(f"Tides  ({server.url}/)")


@pytest.mark.skipif(os.name == "nt", reason="needs /dev/stdin, and a colon in a file's name")
def test_a_pipe_by_its_name_and_a_file_named_like_a_login_are_read(tmp_path):
    (tmp_path / "12:00@dock.txt").write_text("Filed.")
    names = ["/dev/stdin", "12:00@dock.txt"]
    lines = records(run_seekread("read", *names, "--format", "json", stdin="Piped.", cwd=tmp_path))
    assert [(line["target"], line["text"]) for line in lines] == [(names[0], "Piped."), (names[1], "Filed.")]


def test_cut_text_says_so():
    finished = run_seekread("read", "-", "--max-tokens", 50, "--format", "json", stdin=article())
    [page] = records(finished)
    assert len(page["text"]) <= 200
    assert page["notes"][0].startswith("Cut")


def test_bad_usage_exits_with_2():
    for arguments in (["ftp://example.org/"], ["-", "-"], ["example.org", "--via", "nothing"]):
        finished = run_seekread("read", *arguments)
        assert (finished.returncode, finished.stdout) == (2, "")
        assert "Traceback" not in finished.stderr


def test_a_closed_pipe_is_quiet(tmp_path):
    (tmp_path / "page.html").write_text(article())
    command = [*SEEKREAD, "read", "--private", *[str(tmp_path / "page.html")] * 200]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_the_command_itself_loads_no_screen_and_no_parser(server):
    command = [
        sys.executable,
        "-X",
        "importtime",
        *SEEKREAD[1:],
        "read",
        "--format=json",
        server.on("/", article()),
    ]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "httpx" in loaded
    assert not loaded & {"textual", "rich", "selectolax", "keyring", "markdownify"}
