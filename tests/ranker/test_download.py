import asyncio
import hashlib

import pytest

from seekread.ranker import download, files
from seekread.ranker.files import ModelFile
from seekread_providers.errors import SeekreadError
from tests.support import ranking_models
from tests.support.machine import run_seekread
from tests.support.server import Send

CONTENT = bytes(range(256)) * 400
FILE = ModelFile("maker/model", "0a1b", "onnx/weights.bin", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())
PATH = "/maker/model/resolve/0a1b/onnx/weights.bin"


@pytest.fixture
def folder(home, server, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", f"{server.url}/")
    monkeypatch.setattr(download, "FILES", (FILE,))
    return home / "models"


def ranged(request):
    start = int(request.headers.get("Range", "bytes=0-")[6:-1])
    return Send(CONTENT[start:], 206 if start else 200)


def cut_at(length):
    return Send(iter([CONTENT[:length]]), headers={"Content-Length": len(CONTENT)})


async def fetch(folder):
    reports = []
    await download.download(folder, lambda *report: reports.append(report))
    assert FILE.path(folder).read_bytes() == CONTENT
    return reports


async def test_it_follows_the_hubs_redirect_and_fetches_a_file_once(folder, server):
    server.on(PATH, Send(status=302, headers={"Location": "/store/abc"}))
    server.on("/store/abc", ranged)

    reports = await fetch(folder)
    await fetch(folder)

    assert reports == sorted(reports)
    assert reports[-1] == (len(CONTENT), len(CONTENT))
    assert len(server.requests) == 2


@pytest.mark.parametrize("later", [ranged, CONTENT], ids=["ranges", "no ranges"])
async def test_a_download_that_broke_off_goes_on(later, folder, server):
    server.on(PATH, cut_at(30_000), later)
    with pytest.raises(SeekreadError, match="cut short"):
        await fetch(folder)
    assert not FILE.path(folder).exists()

    await fetch(folder)

    assert [request.headers["Range"] for request in server.requests] == [None, "bytes=30000-"]


async def test_a_login_page_costs_nothing_of_what_had_arrived(folder, server):
    server.on(PATH, cut_at(30_000), "<html>Sign in to use this network</html>")
    for cause in ("cut short", "web page"):
        with pytest.raises(SeekreadError, match=cause):
            await fetch(folder)

    assert files.partial(FILE.path(folder)).stat().st_size == 30_000


@pytest.mark.parametrize("body", [CONTENT[::-1], CONTENT * 2, b"short"], ids=["other", "longer", "shorter"])
async def test_another_file_is_dropped(body, folder, server):
    server.on(PATH, body)

    with pytest.raises(SeekreadError, match=r"not the published onnx/weights\.bin"):
        await fetch(folder)

    assert not [path for path in folder.rglob("*") if path.is_file()]


@pytest.mark.parametrize("place", [files.partial, lambda path: path], ids=["partial", "whole"])
async def test_a_damaged_file_is_fetched_again(place, folder, server):
    server.on(PATH, ranged)
    FILE.path(folder).parent.mkdir(parents=True)
    place(FILE.path(folder)).write_bytes(b"rubbish")

    await fetch(folder)


async def test_it_goes_through_the_proxy(folder, server, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", "http://mirror.example.org")
    monkeypatch.setenv("HTTP_PROXY", server.url)
    server.on(PATH, ranged)

    await fetch(folder)

    assert [request.target for request in server.requests] == [f"http://mirror.example.org{PATH}"]


async def test_silence_ends_it_and_a_second_download_is_refused_meanwhile(folder, server, monkeypatch):
    monkeypatch.setattr(download, "SILENT_SECONDS", 0.3)
    server.on(PATH, lambda request: server.closing.wait() and b"")

    first, second = await asyncio.gather(fetch(folder), fetch(folder), return_exceptions=True)

    assert "sent nothing" in str(first)
    assert "already being downloaded" in str(second)


def test_offline_sends_nothing(server, monkeypatch):
    ranking_models.require_extra()
    monkeypatch.setenv("HF_ENDPOINT", server.url)

    done = run_seekread("ranker", "download", "--offline")

    assert (done.returncode, server.requests) == (1, [])
    assert "--offline" in done.stderr


def test_the_commands_download_check_and_remove_the_real_models(home, server, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    for file in files.FILES:
        content = file.path(ranking_models.published()).read_bytes()
        server.on(file.on_hub, content)
    (note := tmp_path / "note.md").write_text("Dogs need a walk every day, and fresh water in their bowl.")
    run_seekread("add", note)
    assert "The download is 174 MB." in run_seekread("ranker", "status").stdout

    assert run_seekread("ranker", "download").returncode == 0
    assert "by their meaning" in run_seekread("ranker", "status").stdout
    assert "note.md" in run_seekread("search", "!lib caring for a puppy").stdout

    with files.JUDGE_WEIGHTS.path(home / "models").open("r+b") as weights:
        weights.write(b"rot")
    damaged = run_seekread("ranker", "status")
    assert (damaged.returncode, "model.safetensors is damaged" in damaged.stdout) == (1, True)

    assert "Removed" in run_seekread("ranker", "remove").stderr
    assert not (home / "models").exists()
    assert "not downloaded" in run_seekread("ranker", "status").stdout
