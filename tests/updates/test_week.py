"""A week of a journalist's watch, in a real terminal: the nightly command, and then the app."""

import json
from datetime import date

from tests.support.machine import SEEKREAD, run_seekread
from tests.support.newsroom import DECLINED, DISPUTED, LOGIN
from tests.support.server import Send
from tests.support.terminal import terminal

DIGEST = """\
seekread updates, {today}
1 new result, 1 quote changed, 1 quote gone.


New results
-----------

For “harbour”:

* The pilots story
  http://news.example.org/pilots
  All about pilots.


Quotes that have changed
------------------------

* The dredging story
  http://news.example.org/dredging
  Was: The port authority declined to comment on the cost of the
       dredging.
  Now: The port authority disputed the figure on the cost of the
       dredging.


Quotes that have gone
---------------------

* The tender story
  http://example.com/tender
  example.com has no such page (HTTP 404).
  Was: The port authority declined to comment on the cost of the
       dredging.
  U in the app offers its saved text.


Not checked
-----------

* The ferry story
  http://example.net/ferry
  The site sent something unlike the saved page, such as a login.


Asked 1 of 1 pinned query. Checked 2 of 3 quotes.
"""


def test_a_week_of_stories_added_edited_removed_and_briefly_down(news):
    sites = {"dredging": "news.example.org", "tender": "example.com", "ferry": "example.net"}
    for name, site in sites.items():
        url = news.publish(name, site=site, found_by="harbour")
        assert run_seekread("add", url, "--quote", DECLINED).returncode == 0

    with terminal("search", "harbour", "--pin", ready="Pinned.", size=(100, 70)) as term:

        def night(*options):
            term.run(f"clear; {' '.join([*SEEKREAD, 'updates', *options])}; echo status=$?")
            term.sees("status=0")
            report = term.tmux("capture-pane", "-p", "-J").partition("status=0")[0]
            term.run("clear")
            term.sees(without="status=0")
            return "".join(f"{line.rstrip()}\n" for line in report.splitlines())

        def facts():
            report = json.loads(night("--json"))
            [query] = report["queries"]
            new = [row["url"].rpartition("/")[2] for row in query["new"]]
            return new, bool(query["error"]), [quote["status"] for quote in report["quotes"]]

        # Monday: a story is added, and another gets a new timestamp and teaser.
        news.publish("strike", found_by="harbour")
        news.publish("dredging", stamp="17:30", teaser="Where to eat on the quay this spring")
        assert facts() == (["strike"], False, ["present"] * 3)
        assert b"of 4 queries and pages checked" in term.output

        # Tuesday: the search service and one site are down.
        listed, news.results["harbour"] = news.results["harbour"], Send("Down", 503)
        news.replace("ferry", Send("Down", 503))
        assert facts() == ([], True, ["present", "present", "unchecked"])

        # Wednesday: both are back, and an old story has dropped out of the results.
        news.results["harbour"] = listed[1:]
        news.publish("ferry")
        assert facts() == ([], False, ["present"] * 3)

        # Thursday: it returns beside a new one. One source is edited, one removed, and one wants a login.
        news.results["harbour"] = listed
        news.publish("pilots", found_by="harbour")
        news.publish("dredging", words=DISPUTED)
        news.replace("tender", Send("Not found", 404))
        news.replace("ferry", LOGIN)
        assert night() == DIGEST.format(today=date.today())

        # Friday: nothing is reported twice.
        news.publish("ferry")
        report = night()
        assert all(words in report for words in ("Nothing new.", "Reported before", "Gone by", "Changed by"))
        assert "pilots" not in report

        # Saturday: the app still has all of it, and three keys open the first.
        term.start(ready="4 updates (U)")
        term.press("Escape", "U", "Enter")
        term.sees("Witness 0 told the strike inquiry", "3 updates (U)")
        assert term.keys == 3
        term.press("U")
        term.sees("1 new result, 1 quote changed, 1 quote gone", "The pilots story", without="strike")
        term.press("x", "Enter")
        term.sees("Changes: The dredging story", "[-declined to comment-]{+disputed the figure+}", "1 of 1")
        term.press("q", "Enter")
        term.sees("Read the saved text", "Look for an archived copy")
        term.press("Enter")
        term.sees("Witness 4 told the tender inquiry", without="(U)")

        # Sunday: the states stay with the quotes.
        term.press("m")
        states = ("changed in the source by", "gone from the source by", "present in the source on")
        term.sees(*(f"{state} {date.today()}" for state in states))
    exported = run_seekread("quotes").stdout
    assert [f"{state} {date.today()}" in exported for state in states] == [True, True, False]
    cited = run_seekread("quotes", "--format", "pandoc").stdout
    assert [state in cited for state in states] == [True, True, False]
