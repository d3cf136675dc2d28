"""A model's answer, above its sources."""

import threading

import pytest

from tests.models.test_recordings import replay
from tests.support.driving import running
from tests.support.models import KEY, Cite, serve_model
from tests.support.settings import configure


@pytest.fixture
def model(web, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    configure({f"{name}.base_url": web.url for name in ("anthropic", "openai", "local")})
    configure({"backend": "anthropic", "local.search_backend": "searxng", "local.model": "test-model"})
    one, two, _ = (row.url for row in web.rows)
    answer = [
        "They doze at sea.",
        Cite(one, "Title one", "The last words of one."),
        "\n\nThey also sing.",
        Cite(two, "Title two", "Nowhere to be found at all."),
        " That is all.",
    ]
    return lambda **options: serve_model(web.server, "anthropic", answer, web.rows, **options)


async def test_a_citation_opens_its_source_by_digit_enter_label_and_mouse(model):
    model()
    async with running() as user:
        await user.type("walrus\r")
        await user.sees("A model's answer", "That is all.", "Title three")
        for keys in (["shift+tab", "1"], ["enter"], ["f", "label"], ["click"]):
            for key in keys:
                if key == "click":
                    await user.click("[1]")
                else:
                    await user.press(user.app.focused.marks.labels[0][0] if key == "label" else key)
            await user.sees("▌ The last words of one")
            await user.press("escape", "2")
            await user.sees("─ Page two", "the model cited are not on this page")
            await user.press("escape", "g")
        await user.press("7")
        await user.sees("cites no source 7")


async def test_code_is_shown_and_copied_as_code_and_cites_nothing(model, web):
    code = "if argv[1]:\n    doze()"
    answer = ["Read `argv[1]` first.", Cite(web.rows[0].url), f"\n\n```python\n{code}\n```\nOr `argv[1]`."]
    serve_model(web.server, "anthropic", answer, web.rows)
    async with running() as user:
        await user.type("walrus\r")
        await user.sees("Read argv[1] first.", "Or argv[1].", "Title three", without="`")
        await user.step("shift+tab", "j", "y")
        assert user.app.clipboard == code
        await user.press("j", "enter")
        await user.sees("This paragraph cites no source.")
        await user.press("g", "enter")
        await user.sees("─ Page one")


async def test_escape_stops_the_stream_and_history_keeps_what_came(model, web):
    model(hold=(hold := threading.Event()))
    async with running() as user:
        await user.type("walrus\r")
        await user.sees("They also sing.", "Asking anthropic")
        await user.press("escape")
        await user.sees("cut short", "They doze at sea.")
    hold.set()
    async with running() as user:
        await user.press("up", "enter")
        await user.sees("cut short", "They doze at sea.", "Title one")
    assert len(web.server.requests) == 1


async def test_the_local_models_search_service_is_named_before_anything_is_sent(model, web):
    serve_model(web.server, "local", "It sleeps afloat [1].")
    async with running() as user:
        await user.type("walrus !local")
        await user.sees("local, searching with searxng")
        assert not web.server.requests
        await user.press("enter")
        await user.sees("It sleeps afloat [1]", "Title one")


@pytest.mark.parametrize(
    ("name", "file", "shown"),
    [
        ("anthropic", "anthropic-search.json", "check its sources"),
        ("anthropic", "anthropic-search-stream.sse", "check its sources"),
        ("openai", "openai-search.json", "check its sources"),
        ("openai", "openai-search-stream.jsonl", "check its sources"),
        ("openai", "openai-error-stream.jsonl", "Add credit"),
        ("local", "ollama-chat.json", "Paris"),
    ],
)
async def test_a_recorded_reply(model, web, name, file, shown):
    replay(web.server, name, file)
    async with running() as user:
        await user.type(f"walrus !{name}\r")
        await user.sees(shown, without="Asking")
