from datetime import date

import pytest

from seekread.library import excerpts, history, quotes, suggestions, usage, visits
from seekread_providers.contract import Cost
from tests.support.samples import outcome, save

A, B = "https://example.org/a", "https://example.org/b"


def typed(entries):
    return [entry.typed for entry in entries]


def test_a_search_is_restored_with_its_results_and_the_work_done_on_them(db):
    search = history.record(db, outcome("heat pumps"))
    found = outcome("heat pumps", f"{A}#top", B)
    history.update(db, search, found)
    page = save(db, A, "One.", "Two.", published=date(2024, 3, 18))
    visits.record(db, search, A, 1)
    visits.record(db, search, A)
    quotes.add(db, excerpts.make(page, 1, 1))

    restored = history.restore(db, search)

    assert restored.outcome == found
    assert visits.marks(db, search, [row.url for row in restored.outcome.rows]) == {
        f"{A}#top": visits.Marks(read=True, saved=True, quotes=1, block=1),
        B: visits.Marks(),
    }


def test_read_marks_belong_to_a_query_and_survive_asking_it_again(db):
    save(db, A, "Text.")
    visits.record(db, history.record(db, outcome("one", A)), A, 4)

    assert visits.marks(db, history.record(db, outcome("one", A)), [A])[A].block == 4
    assert visits.marks(db, history.record(db, outcome("two", A)), [A])[A] == visits.Marks(saved=True)


def test_each_query_is_listed_once_with_the_pinned_first(db):
    ids = [history.record(db, outcome(text)) for text in ("old", "twice", "new", "twice")]
    history.pin(db, ids[0])

    assert typed(history.recent(db)) == ["old", "twice", "new"]


def test_a_failed_repeat_does_not_hide_the_results(db):
    good = history.record(db, outcome("q", A))
    history.record(db, outcome("q"))

    assert [entry.search_id for entry in history.recent(db)] == [good]


def test_an_agents_work_is_marked_and_is_not_offered_as_the_users_own(db):
    history.record(db, outcome("from an agent"), agent=True)
    visits.record(db, None, A, agent=True)

    assert history.recent(db) == suggestions.suggest(db, "agent") == []
    assert [entry.agent for entry in history.recent(db, agents=True)] == [True]
    assert [(visit.address, visit.agent) for visit in visits.listed(db, alone=True)] == [(A, True)]


def test_deleting_a_query_deletes_every_time_it_was_asked_and_a_late_update_is_harmless(db):
    first, second = history.record(db, outcome("q")), history.record(db, outcome("q"))
    history.delete(db, second)
    other = history.record(db, outcome("other"))
    history.update(db, second, outcome("q", A))
    visits.record(db, second, A)

    assert history.restore(db, first) is history.restore(db, second) is None
    assert history.restore(db, other).outcome == outcome("other")


def test_suggestions_are_queries_then_titles_with_every_word_in_any_case_or_accent(db):
    search = history.record(db, outcome("Café roasting at 100%"))
    save(db, A, "Text.", title="Roasting for a CAFE")
    save(db, B, "Text.", title="Roasting nuts")

    assert [(one.search_id, one.address) for one in suggestions.suggest(db, "roas cafe")] == [
        (search, None),
        (None, A),
    ]
    assert [one.search_id for one in suggestions.suggest(db, "%")] == [search]
    assert suggestions.suggest(db, " ") == []


def test_usage_adds_up_and_leaves_unreported_costs_unknown(db):
    assert usage.today(db) == usage.Usage(0, Cost())
    usage.count(db, "exa")
    usage.count(db, "exa", 0, Cost(dollars=0.25))
    usage.count(db, "exa", 1, Cost(dollars=0.5))
    usage.count(db, "tavily", 1, Cost(credits=2))

    assert usage.today(db) == usage.Usage(3, Cost(dollars=0.75, credits=2))


def test_the_agents_allowance_is_shared_by_backends_and_renewed_each_day(db):
    assert [usage.take_allowance(db, name, 2) for name in ("exa", "brave", "exa")] == [True, True, False]
    db.execute("UPDATE usage SET day = '2020-01-01'")
    assert usage.take_allowance(db, "exa", 2)


@pytest.mark.parametrize(
    "spelling",
    ["http://www.example.org/caf%C3%A9/", "https://EXAMPLE.org:443/café?utm_source=feed#part"],
)
def test_another_spelling_of_an_address_has_its_marks(db, spelling):
    search = history.record(db, outcome("coffee", spelling))
    page = save(db, "https://example.org/café", "Beans are roasted.")
    visits.record(db, search, page.address)
    quotes.add(db, excerpts.make(page, 0, 0))
    other = "https://example.org/café?page=2"
    assert visits.marks(db, search, [spelling, other]) == {
        spelling: visits.Marks(read=True, saved=True, quotes=1),
        other: visits.Marks(),
    }
