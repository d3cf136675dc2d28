"""Ranking with the real models, and what happens when they fail."""

import asyncio
import json
import os
import signal
import sys
from hashlib import sha256

import pytest

from seekread.document.model import Block, Document
from seekread.ranker import files
from seekread.ranker import models as models_module
from seekread.ranker.requests import Judge, Sketch
from seekread.ranker.unigram import Unigram, sorted_table
from seekread.ranker.wordpiece import WordPiece
from tests.support import ranking_models
from tests.support.machine import run_seekread

QUESTION = "how do I get rid of a folder"
ANSWER = "Deletes a directory, along with all that it contains."
TEXTS = (
    "Returns the time at which the file was last changed, in seconds.",
    "Copies the permission bits from one path to another, and leaves the contents.",
    ANSWER,
    "Looks up an executable on the search path, and returns where it is.",
)


def page(*texts, title="File operations"):
    return Document("https://example.org/", tuple(Block("paragraph", text) for text in texts), title)


async def best_text(core, query=QUESTION):
    return next((passage.text for passage in await core.ranker.best(page(*TEXTS), query)), None)


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.unlink()
    path.write_bytes(content)


async def test_without_the_models_words_rank_and_a_download_is_offered(core):
    ranking_models.require_extra()
    status = core.ranker.status()

    assert (status.state, status.download_bytes) == ("absent", sum(file.size for file in files.FILES))
    assert await best_text(core) is None
    assert await best_text(core, "permissions") == TEXTS[1]


async def test_the_models_find_an_answer_that_has_none_of_the_words(models, core):
    assert core.ranker.quick(page(*TEXTS), QUESTION) == []
    assert await best_text(core) == ANSWER


async def test_the_converted_cross_encoder_scores_as_the_published_one_does(models, core):
    texts = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
        "Berlin is well known for its museums.",
        # The answer is over 128 tokens from the question, where distances share buckets.
        "Its ﬁrst café opened long ago, and trams ran by it. " * 9
        + "Today about 3.7 million people live in Berlin.",
    ]

    scores = await core.ranker.scorer.judge("How many people live in Berlin?", texts)

    # From sentence-transformers, in 32 bits.
    assert scores == pytest.approx([1.913, -1.682, 0.399], abs=0.25)


def test_text_is_split_as_bert_splits_it():
    vocabulary = files.VOCABULARY.path(ranking_models.published()).read_text("utf-8")
    tokens = WordPiece(vocabulary).tokens("Café unaffable os.cpu_count() 北京\u200b 🦭")

    assert " ".join(vocabulary.split("\n")[token] for token in tokens) == (
        "cafe una ##ffa ##ble os . cpu _ count ( ) 北 京 [UNK]"
    )


def test_text_is_split_as_sentencepiece_splits_it():
    described = json.loads(files.JUDGE_TOKENIZER.path(ranking_models.published()).read_bytes())
    vocabulary = described["model"]["vocab"]
    tokens = Unigram(sorted_table(vocabulary)).tokens("Unaffable ﬁrst os.cpu_count() [SEP] a\ue000\ue000b")

    assert " ".join(vocabulary[token][0] for token in tokens) == (
        "▁Un aff able ▁first ▁o s . cpu _ count ( ) ▁[ SEP ] ▁a [UNK] b"
    )


async def test_the_titles_of_cited_works_come_after_the_text(models, core):
    found = "Pupils with under seven hours of sleep scored a fifth less in a memory test the next day."
    blocks = (
        Block("heading", "Rest and learning", level=1),
        Block("heading", "Results", level=2),
        Block("paragraph", found),
        Block("heading", "References", level=2),
        Block("paragraph", "How lack of sleep affects memory: a review. Journal of Examples 12, 34-56."),
    )

    passages = await core.ranker.best(
        Document("https://example.org/", blocks), "does lack of sleep affect memory"
    )

    assert passages[0].text == found


async def test_after_the_judged_passages_come_the_rest_that_have_the_words(models, core):
    document = page(
        *(f"This is folder number {number} of the many that are on the shelf." for number in range(30))
    )

    passages = await core.ranker.best(document, QUESTION, limit=100)

    assert sorted(passage.block for passage in passages) == list(range(30))
    assert [each.score for each in passages] == sorted((each.score for each in passages), reverse=True)


async def test_across_pages_the_answer_beats_a_page_that_only_has_the_words(models, core):
    comparison = core.ranker.across(QUESTION)
    wordy = page(
        "You get a paper folder with the course, and get a pen that is hard to get rid of.", title="Kit"
    )

    await asyncio.gather(comparison.add(0, wordy), comparison.add(1, page(*TEXTS)), comparison.add(2, page()))

    number, passage = comparison.ranked()[0]
    assert (number, passage.text) == (1, ANSWER)


async def test_pages_read_together_give_one_list_in_whatever_order_they_come(models, core):
    shelves = [f"Folder number {number} is one of the many on the shelf." for number in range(12)]
    documents = [page(*shelves[at:], *TEXTS[at:], title=f"Part {at}") for at in range(5)]

    async def listed(order, is_slow):
        joint = core.ranker.across(QUESTION)
        for number in order:
            await joint.add(number, documents[number])
            if is_slow:
                await joint.refine()
        await joint.refine()
        return joint.ranked()

    at_once = await listed(range(5), is_slow=False)

    assert await listed(reversed(range(5)), is_slow=True) == at_once
    assert at_once[0][1].text == ANSWER


async def test_a_page_that_was_ranked_ahead_is_not_read_again_among_the_results(models, core, monkeypatch):
    ahead = await best_text(core)
    asked, ask = [], core.ranker.models.ask
    monkeypatch.setattr(core.ranker.models, "ask", lambda *given: asked.append(given[0]) or ask(*given))
    joint = core.ranker.across(QUESTION)

    await joint.add(0, page(*TEXTS))
    await joint.refine()

    assert joint.ranked()[0][1].text == ahead
    assert [type(request) for request in asked] == [Sketch]


async def test_another_language_is_ranked_by_words(models, core):
    document = page("Погода не менялась весь день.", "Эта команда удаляет папку со всем содержимым.")

    assert (
        await core.ranker.best(document, "удалить папку")
        == core.ranker.quick(document, "удалить папку")
        != []
    )


async def test_the_setting_switches_the_models_off(models, home, core):
    (home / "settings.toml").write_text("ranker.enabled = false")

    assert (core.ranker.status().state, await best_text(core)) == ("unavailable", None)


@pytest.mark.parametrize("harm", [flip_a_bit, os.unlink])
async def test_a_damaged_model_falls_back_to_words_and_says_so_until_it_is_mended(harm, models, core):
    harm(path := files.EMBEDDER.path(models))
    harm(next(files.prepared_folder().glob("*.embedder")))

    assert await best_text(core, "permissions") == TEXTS[1]
    assert await best_text(core) is None
    assert core.ranker.status().state == "damaged"
    assert str(path) in core.ranker.status().message

    path.unlink(missing_ok=True)
    path.symlink_to(files.EMBEDDER.path(ranking_models.published()))
    assert await best_text(core) == ANSWER


async def test_a_folder_of_the_users_stands_in_and_what_is_prepared_mends_itself(models, home, core):
    (home / "settings.toml").write_text(f"ranker.folder = '{ranking_models.published()}'")
    for file in files.FILES:
        file.path(models).unlink()
    flip_a_bit(next(files.prepared_folder().glob("*.judge")))

    assert await best_text(core) == ANSWER
    assert await core.ranker.remove() > 0
    assert not models.exists()
    assert core.ranker.status().state == "ready"


async def test_a_check_mends_a_prepared_file_that_decayed_on_the_disk(models, core):
    flip_a_bit(path := next(files.prepared_folder().glob("*.word_table")))
    os.utime(path, (0, 0))

    assert (await core.ranker.check()).state == "ready"
    assert files.digest(path) == path.stem


async def test_a_prepared_file_that_no_longer_loads_is_made_again(models, core):
    path = next(files.prepared_folder().glob("*.judge"))
    path.unlink()
    path.write_bytes(b"no model")
    os.utime(path, (0, 0))

    assert await best_text(core) == ANSWER


async def test_what_another_onnxruntime_prepared_is_prepared_again(models, core):
    noted = next(files.prepared_folder().glob("*.runtime"))
    noted.unlink()
    noted.with_stem(sha256(b"1.0").hexdigest()).write_bytes(b"1.0")

    assert await best_text(core) == ANSWER
    assert list(files.prepared_folder().glob("*.runtime")) == [noted]


@pytest.mark.skipif(sys.platform == "win32", reason="It stops a process with a signal.")
async def test_a_process_that_hangs_is_killed_and_replaced(models, core, monkeypatch):
    await core.ranker.models.start()
    hung = core.ranker.models._worker.process
    hung.send_signal(signal.SIGSTOP)

    with monkeypatch.context() as impatient:
        impatient.setattr(models_module, "SECONDS", 0.1)
        assert await best_text(core, "permissions") == TEXTS[1]

    assert hung.returncode is not None
    assert await best_text(core) == ANSWER


@pytest.mark.skipif(sys.platform == "win32", reason="It stops a process with a signal.")
async def test_a_cancelled_ranking_leaves_no_answer_behind_for_the_next(models, core):
    await core.ranker.models.start()
    process = core.ranker.models._worker.process
    process.send_signal(signal.SIGSTOP)  # or a quick machine could answer in time
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(core.ranker.models.ask(Judge("any", [ANSWER * 20] * 30), list), 0.005)
    process.send_signal(signal.SIGCONT)

    assert await best_text(core) == ANSWER
    assert core.ranker.models._worker.process is process


async def test_a_process_that_cannot_start_is_reported_with_its_cause(models, core, monkeypatch):
    monkeypatch.setattr(models_module, "COMMAND", (sys.executable, "-c", "import no_such_package"))

    assert await best_text(core, "permissions") == TEXTS[1]
    assert "no_such_package" in core.ranker.status().message


WATCHED = """
import os, runpy, sys

class Watcher:
    def find_spec(self, name, *rest):
        if name == "onnxruntime":
            open({noted!r}, "w").write(os.environ.get("ORT_DISABLE_TELEMETRY", "unset"))

os.environ.update(dict.fromkeys(["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"], {proxy!r}))
os.environ["HOME"] = {home!r}
sys.meta_path.insert(0, Watcher())
runpy.run_module("seekread.ranker.worker", run_name="__main__")
"""


async def test_ranking_sends_nothing_and_telemetry_is_off_before_the_import(
    models, core, server, tmp_path, monkeypatch
):
    noted, empty_home = tmp_path / "noted", tmp_path / "user"
    empty_home.mkdir()
    program = WATCHED.format(noted=str(noted), proxy=server.url, home=str(empty_home))
    monkeypatch.setattr(models_module, "COMMAND", (sys.executable, "-c", program))
    monkeypatch.setenv("HTTPS_PROXY", server.url)
    connections = []
    server.verify_request = lambda *connection: connections.append(connection)

    assert await best_text(core) == ANSWER
    worker = core.ranker.models._worker.process
    worker.stdin.close()
    await worker.wait()

    assert noted.read_text() == "1"
    assert connections == []
    assert list(empty_home.iterdir()) == []  # where it would keep its device id


def test_read_says_that_it_fell_back(models, tmp_path):
    (notes := tmp_path / "notes.md").write_text("\n\n".join(TEXTS))
    assert ANSWER in run_seekread("read", notes, "--query", QUESTION).stdout

    flip_a_bit(files.VOCABULARY.path(models))
    done = run_seekread("read", notes, "--query", "permissions")

    assert TEXTS[1] in done.stdout
    assert "is damaged, so passages are ranked by their words" in done.stderr
