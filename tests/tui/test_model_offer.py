"""How the app offers the ranking models, fetches them, and goes on without them."""

import threading

import pytest

from seekread.ranker import files
from seekread_tui.widgets.passages.models import DOWNLOAD
from tests.support import ranking_models
from tests.support.driving import running
from tests.support.server import Send
from tests.support.settings import configure


@pytest.fixture(autouse=True)
def hub(server, monkeypatch):
    ranking_models.require_extra()
    monkeypatch.setenv("HF_ENDPOINT", f"{server.url}/hub")


def asked_of_the_hub(web):
    return [request for request in web.server.requests if request.path.startswith("/hub")]


async def listing(user, typed="walrus"):
    await user.type(f"{typed}\rp")
    await user.sees("3 of 3 pages read", without="stops")


async def test_the_offer_is_made_once_with_its_size_and_takes_no_key(web):
    async with running(size=(80, 24)) as user:
        await listing(user)
        assert "174 MB" in user.line(DOWNLOAD)
        await user.press("enter")
        await user.sees("READ")
        await user.press("s")
        await listing(user, "dawn")
        await user.sees("ranked by words", without=DOWNLOAD)
    async with running() as user:
        await listing(user)
        assert DOWNLOAD not in user.screen
        await user.type(":download the mod")
        await user.sees(DOWNLOAD, "174 MB")
    assert not asked_of_the_hub(web)


async def test_no_offer_is_made_in_private_or_with_the_models_switched_off(web):
    async with running(private=True) as user:
        await listing(user)
        assert DOWNLOAD not in user.screen
    configure({"ranker.enabled": False})
    async with running() as user:
        await listing(user)
        assert DOWNLOAD not in user.screen


async def test_the_download_runs_behind_the_reading_and_its_failure_is_told(web, monkeypatch):
    file, broken = files.VOCABULARY, threading.Event()
    monkeypatch.setattr("seekread.ranker.download.FILES", (file,))

    def half():
        yield b"x" * (file.size // 2)
        broken.wait(30)

    reply = Send(half(), headers={"Content-Length": file.size})
    web.server.on(f"/hub{file.on_hub}", reply)
    async with running() as user:
        await listing(user)
        await user.press("k", "enter")
        await user.sees("models 50%", without=DOWNLOAD)
        await user.press("enter")
        await user.sees("READ", "models 50%")
        broken.set()
        await user.sees("✗", without="models 50%")
        await user.press("escape")
        await user.sees(DOWNLOAD)


async def test_damaged_models_fall_back_to_words_and_say_so(web):
    path = files.VOCABULARY.path(files.own_folder())
    path.parent.mkdir(parents=True)
    path.write_text("cut short")
    async with running() as user:
        await user.type("walrus\r\r")
        await user.sees("▌ The walrus of one", "vocab.txt", "damaged,")
        await user.press("p")
        await user.sees("3 of 3 pages read", "ranked by words", "Download them again")


async def test_once_the_models_have_arrived_a_passage_is_found_by_its_meaning(web, home):
    file = files.VOCABULARY  # only the smallest is left to fetch, so that nothing need be prepared
    file.path(ranking_models.install(home)).unlink()
    published = file.path(ranking_models.published()).read_bytes()
    web.server.on(f"/hub{file.on_hub}", published)
    web.server.on("/two", web.article("two", "<p>Its diet is mostly clams, dug out of the sea bed.</p>"))
    async with running() as user:
        await listing(user, "which food does it eat")
        await user.sees("No passage has the query's words.")
        search = (await user.app.main.workspace()).results.search
        assert not await user.app.core.lookahead.prepare(search.outcome.shown[1], "which food does it eat")
        await user.step("enter")
        await user.sees("The models have arrived")
        await user.click("Rank these again")
        await user.sees("▌    Its diet is mostly clams", "3 of 3 pages read", without="ranked by words")
        await user.press("escape", "j")
        await user.sees("Preview", "Its diet is mostly clams")
        await user.press("enter")
        await user.sees("▌ Its diet is mostly clams")
