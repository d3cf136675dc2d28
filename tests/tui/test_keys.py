"""Keys: in bursts, in the palette and the help, and rebound."""

import asyncio

import pytest
from textual._xterm_parser import XTermParser

from seekread_tui.keyboard import actions, keymap
from tests.support.driving import running
from tests.support.server import Send
from tests.support.settings import append_settings


async def test_three_quotes_are_exported_by_one_burst_of_keys(web, tmp_path):
    async with running() as user:
        await user.type("walrus\r\raJaJame\r")
        await user.sees("Exported 3 quotes")
    [file] = tmp_path.glob("*.md")
    assert all(f"The walrus of {n}" in file.read_text(encoding="utf-8") for n in ("one", "two", "three"))


async def test_keys_meant_for_results_that_never_come_do_nothing(web):
    web.server.on("/searxng/search", Send("Broken", 403))
    failure = web.hold("/searxng/search")
    async with running() as user:
        await user.type("walrus\r\rq")
        await user.sees("Waiting for the results")
        failure.set()
        await user.sees("✗", "Ask another backend")
        await user.settle()
        assert user.app.screen is user.app.main
        assert user.app.return_code is None


async def test_a_second_enter_takes_no_offer_of_a_failure_that_came_at_once(web):
    async with running(offline=True) as user:
        await user.type("walrus\r\r\r")
        await user.sees("--offline", "▌ Search the library")
        await user.step()
        assert "!lib" not in user.line("❯")
        assert user.app.screen is user.app.main


async def test_a_held_key_asks_again_once(web):
    async with running() as user:
        await user.type("walrus\r")
        await user.sees("Title one")
        reply = web.hold("/searxng/search")
        await user.type("r" * 10)
        await user.sees("still under way")
        reply.set()
        await user.sees("Title one")
    assert len(web.asked("/searxng/search")) == 2


async def test_a_held_key_does_not_block_every_site(web):
    web.serve("searxng", [(f"https://site{number}.example.org/", f"Title {number}") for number in range(9)])
    async with running() as user:
        await user.type("walrus\r")
        await user.sees("Title 0")
        await user.type("x" * 9)
        await user.sees("2 hidden", "Title 2")


async def test_a_key_moves_in_a_list_that_has_only_just_been_shown(web):
    async with running(size=(80, 24)) as user:
        await user.type("walrus\r\r")
        await user.sees("The walrus of one")
        await user.press("escape", "j")
        await user.sees("Results 2 of 3")


async def test_a_quick_escape_counts_before_the_key_that_follows_it(web):
    async with running() as user:
        await user.type("walrus\r\r")
        for keys, text in (("\x1b2", "The walrus of two"), ("\x1bj\r", "The walrus of three")):
            await user.sees("The walrus", "READ")
            await user.type(keys)
            await user.sees(text)
        await user.type("i\x1bK")
        await user.sees("The walrus of two")


@pytest.mark.parametrize(
    ("sent", "key"), [("b", "alt+b"), ("2", "alt+2"), ("?", "alt+?"), ("\r", "alt+enter")]
)
def test_textual_still_reads_the_table_in_which_we_mend_escape_sequences(sent, key):
    parser = XTermParser()
    assert [event.key for event in (*parser.feed(f"\x1b{sent}"), *parser.feed(""))] == [key]


async def test_work_that_hangs_holds_up_no_more_than_one_key(web, monkeypatch):
    async def hang(*arguments):
        await asyncio.Event().wait()

    monkeypatch.setattr("seekread_tui.widgets.asking.other_backends", hang)
    monkeypatch.setattr("seekread_tui.keyboard.typeahead._PATIENCE_SECONDS", 0.5)
    async with running() as user:
        await user.type("walrus\r")
        await user.sees("Title one")
        await user.type("B" + "kk" * 25 + "j")
        await user.sees("Results 2 of 3")


async def test_keys_that_come_just_as_a_page_fails_are_not_dropped_with_those_that_waited(web, monkeypatch):
    web.server.on("/one", Send("No", 500))
    gate = web.hold("/one")
    async with running() as user:
        await user.type("walrus\r\r")
        await user.sees("─ Loading")
        monkeypatch.setattr("seekread_tui.keyboard.typeahead._GLANCE_SECONDS", 2)
        await user.press("a")
        await user.sees("Waiting for the page")
        gate.set()
        await user.sees("Not read")
        await user.type("sstill here")
        await user.sees("❯ still here")


async def test_the_palette_runs_an_action_in_its_pane(web):
    async with running() as user:
        await user.type("walrus\r")
        await user.sees("Title one")
        await user.type(":read result 2\r")
        await user.sees("The walrus of two")
        await user.type("s\x10next heading\r")
        await user.sees("▌ Afterword", "READ")


@pytest.mark.parametrize(("key", "title"), [("m", "All quotes"), ("ctrl+r", "History"), ("f2", "General")])
async def test_the_palette_reaches_the_main_screens_actions_from_any_other(web, key, title):
    async with running() as user:
        await user.type("walrus\r")
        await user.sees("Title one")
        await user.press(key)
        await user.sees(title)
        await user.type("\x10read result 2\r")
        await user.sees("The walrus of two", "READ")


async def test_the_palette_says_when_nothing_matches_and_leads_to_a_first_profile(web):
    async with running() as user:
        await user.type("\x10zzz\r")
        await user.sees("Nothing matches.")
        await user.type("\x15profile\r")
        await user.sees("New profile…")


async def test_the_help_begins_with_the_screens_own_keys(web):
    async with running(size=(80, 24)) as user:
        await user.press("ctrl+r")
        await user.sees("Enter open")
        await user.press("f1")
        await user.sees("Pin the query, or unpin it")


async def test_the_palette_chooses_a_profile(web):
    append_settings({"profiles": {"work": {"backend": "wikipedia"}}})
    async with running() as user:
        await user.type("\x10profile work\r")
        await user.sees("backend  wikipedia", "profile work")


async def test_the_help_has_every_action_and_the_name_to_rebind_it_by(web):
    async with running(size=(100, 220)) as user:
        await user.press("f1")
        await user.sees("1 2 3 4 5 6 7 8 9    Read result 1 to 9", "query.search", "site:example.org")
        for group in actions.all_actions({}).values():
            for action in group:
                assert action.binding.tooltip[:40] in user.screen


async def test_the_footer_keeps_the_way_back_when_it_is_narrow(web):
    async with running(size=(40, 12)) as user:
        await user.type("walrus\r")
        await user.sees("Title one", "Enter read", without="Esc back")
        await user.press("enter")
        await user.sees("The walrus", "Esc back", "? help")


async def test_rebound_keys_work_and_are_named(web):
    append_settings({"keymap": {"reader.quote": "Ctrl+Y", "panes.undo": "U", "app.quit": "F4"}})
    async with running() as user:
        await user.type("walrus\r\r\x19")
        await user.sees("Quote 1 saved", "U undoes", "^Y quote")
        await user.press("U", "a", "ctrl+c")
        await user.sees("F4 quits", without="1 quote")


async def test_a_letter_rebound_to_a_chord_works_in_a_field_and_letters_stay_text(web):
    append_settings({"keymap": {"app.quotes": "ctrl+g", "app.library": "L", "reader.quote": "Q"}})
    async with running() as user:
        await user.type("m, L?")
        await user.sees("❯ m, L?", "^G quotes", "F1 help", without="L library")
        await user.press("ctrl+g")
        await user.sees("No quotes yet", "Q keeps the paragraph")


async def test_the_footer_does_not_join_a_new_query_with_sending_this_one(web):
    append_settings({"keymap": {"main.search": "s,ctrl+l"}})
    async with running() as user:
        await user.type("seal")
        await user.sees("❯ seal", "Enter search")
        await user.type("\x0cwalrus")
        await user.sees("❯ walrus")


async def test_messages_name_the_users_own_keys(web):
    append_settings({"keymap": {"query.search": "f5", "kept.undo": "U"}})
    async with running() as user:
        await user.press(*"walrus", "f5", "enter", "a")
        await user.sees("Quote 1 saved")
        await user.press("s", "up")
        await user.sees("F5 brings back its results")
        await user.press("escape", "m", "d")
        await user.sees("Quote deleted. U undoes.")


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"reader.qoute": "Q"}, "Did you mean reader.quote?"),
        ({"reader.quote": "control y"}, "“control y” is not a key"),
        ({"reader.quote": "j"}, "also the key of reader.down"),
    ],
)
async def test_a_keymap_that_cannot_work_is_explained(web, entry, said):
    append_settings({"keymap": entry})
    async with running() as user:
        await user.sees(said)


@pytest.mark.parametrize(
    ("typed", "keys"),
    [
        ("Ctrl-O, F5", "ctrl+o,f5"),
        ("Shift+q", "Q"),
        ("Esc,PgDn", "escape,pagedown"),
        (",", "comma"),
        ("+", "plus"),
    ],
)
def test_keys_are_read_as_people_write_them(typed, keys):
    assert keymap.read({"reader.quote": typed}) == ({"reader.quote": keys}, "")


@pytest.mark.parametrize(
    "entry", [{"app.quit": "q"}, {"library.down": "j"}, {"reader.quote": "ctrl+m"}, {"reader.quote": ""}]
)
def test_a_key_that_would_break_typing_is_left_out(entry):
    usable, problem = keymap.read(entry)
    assert not usable
    assert "left out" in problem
