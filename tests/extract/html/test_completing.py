"""The rules that complete or clear what the model chose, tried on chances that each test sets."""

from types import SimpleNamespace

import pytest

from seekread.extract.html.model import model
from seekread.extract.html.views import blocks_of, parse

PROSE = "The tide rises and falls twice a day, and those who live beside it plan their work around that. " * 3
MENU = f"<nav>{'<a href=/>Another part of the site</a> ' * 20}</nav>{'<div>Menu</div>' * 15}"


@pytest.fixture
def kept(monkeypatch):
    """What stays between two paragraphs, when the model is sure of all but the `doubted` blocks."""

    def kept(html, doubted=()):
        def chances(drafts, *_):
            return [0.0 if each.text == "Menu" else 0.25 if each.text in doubted else 0.99 for each in drafts]

        monkeypatch.setattr(model, "shipped", lambda: SimpleNamespace(chances=chances))
        page = f"{MENU}<div><p>First. {PROSE}</p></div><div>{html}</div><div><p>Last. {PROSE}</p></div>"
        blocks = blocks_of(parse(page), "https://example.org/1", "main")[0]
        return [block.text for block in blocks if PROSE.strip() not in block.text]

    return kept


def test_a_list_goes_on_in_its_second_column(kept):
    html = "<ul><li>Oars<li>Sails</ul><div><ul><li>Ropes<li>Flares<li><a href=/shop>Shop</a></ul></div>"

    assert kept(html, ["Ropes", "Flares", "Shop"]) == ["Oars", "Sails", "Ropes", "Flares"]


def test_a_price_list_keeps_its_rows(kept):
    rows = [("Mooring", "$89 - $249+"), ("Towing", "$149"), ("Pilotage", "90 €")]
    html = "".join(f"<div class=row><p>{name}</p><p>{price}</p></div>" for name, price in rows)
    cells = [cell for row in rows for cell in row]

    assert kept(html, cells) == cells


def test_a_kept_card_has_its_price(kept):
    card = "<div class=card><p>Oar {0}</p><p>Ash</p><p>In stock</p><p>${0}.50</p></div>"

    found = kept("".join(map(card.format, "123")), ["In stock", "$1.50", "$2.50", "$3.50"])

    assert found[:3] == ["Oar 1", "Ash", "$1.50"]


def test_a_card_that_is_all_one_link_keeps_its_name(kept):
    card = "<div><a href=/{0}><p>Course in pilotage {0}</p><p>Bring ship {0} home safely.</p></a></div>"
    names = [f"Course in pilotage {number}" for number in "123"]

    assert kept("".join(map(card.format, "123")), names)[::2] == names


def test_a_review_of_several_products_keeps_their_names(kept):
    review = (
        f"<h3><a href=/shop>{{0}}</a></h3><div><a href=/shop>Offers</a></div><div><p>{{0}}. {PROSE}</p></div>"
    )
    names = ["Ash oar", "Pine oar"]

    assert kept("".join(map(review.format, names)), [*names, "Offers"]) == names


def test_the_first_of_several_numbered_main_headings_is_not_the_title(kept):
    html = f"<h1>1. Springs</h1><p>One. {PROSE}</p><h1>2. Neaps</h1>"

    assert kept(html, ["1. Springs"]) == ["1. Springs", "2. Neaps"]


@pytest.mark.parametrize(
    "html",
    [
        "<p><button>Add to cart</button><a href=/oar>More info</a></p>",
        "<p>Loading prices...</p>",
        "<p>Article continues below</p>",
        "<p>Share this post</p>",
    ],
)
def test_buttons_and_stand_ins_are_cleared(kept, html):
    assert kept(html) == []


def test_a_notice_about_scripts_is_cleared_but_a_sentence_about_them_stays(kept):
    notice = "JavaScript is disabled. For a better experience, please enable JavaScript in your browser."
    sentence = "JavaScript is disabled by default on all sites at the safest level."

    assert kept(f"<p>{notice}</p><p>{sentence}</p>") == [sentence]


def test_a_step_that_names_a_button_stays(kept):
    assert kept("<ol><li><a href=#a>Compare</a><li>Close</ol><p>Close</p>") == ["Compare", "Close", "Close"]


def test_a_name_is_given_once_but_a_refrain_twice(kept):
    html = "<p><a href=/oar>Ash oar</a></p><h3>Ash oar</h3><p>Heave away</p><p>Heave away</p>"

    assert kept(html) == ["Ash oar", "Heave away", "Heave away"]


def whole(html):
    return [block.text for block in blocks_of(parse(html), "https://example.org/1", "whole")[0]]


def test_parts_that_are_streamed_late_take_the_places_of_their_stand_ins():
    def waiting(number, inner=""):
        return f"<!--$?--><template id=B:{number}></template><p>Wait</p>{inner}<!--/$-->"

    html = f"""<main><p>One</p>{waiting(0, waiting(9))}<p>Five</p></main>
        <div hidden id=S:0><p>Two</p>{waiting(1)}<template id=P:2></template></div>
        <div hidden id=S:2><p>Four</p></div><div hidden id=S:1><p>Three</p></div>"""

    assert whole(html) == ["One", "Two", "Three", "Four", "Five"]


def test_a_streamed_part_that_holds_its_own_place_stays_where_it_is():
    html = "<p>One</p><div hidden id=S:0><template id=B:0></template><p>Two</p></div>"

    assert whole(html) == ["One", "Two"]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<span>4.9</span><span class=bar></span><span>358 reviews</span>", "4.9 358 reviews"),
        ("<span>1</span><span>0 litres</span>", "10 litres"),
        ("Built by:<span>Harbour Works</span>", "Built by: Harbour Works"),
        ("use tide::<span>Table</span>", "use tide::Table"),
        ("<h2>Berths<a href=#part2>#part2</a></h2>", "Berths"),
    ],
)
def test_what_touches_on_the_page(html, expected):
    assert whole(html) == [expected]


@pytest.fixture
def listed(monkeypatch):
    """The cards that stay on a page of whose opening alone the model is sure."""

    def listed(heading, opening, chance, title=None):
        def chances(drafts, *_):
            return [0.99 if each.text == opening else chance for each in drafts]

        monkeypatch.setattr(model, "shipped", lambda: SimpleNamespace(chances=chances))
        card = "<div class=card><h3>Anchor {}</h3><p>Forged, for a boat in sand or in mud.</p></div>"
        page = f"{MENU}<h1>{heading}</h1><p>{opening}</p><div>{''.join(map(card.format, range(20)))}</div>"
        blocks = blocks_of(parse(page), "https://example.org/c/1", "main", title=title or heading)[0]
        return sum(block.text.startswith("Forged") for block in blocks)

    return listed


def test_a_section_whose_only_prose_is_its_welcome_keeps_what_it_lists(listed):
    assert listed("Anchors", "All that we sell to hold a boat.", 0.01) == 20
    assert listed("Anchors", PROSE.strip(), 0.1) == 20


def test_an_opening_that_outweighs_the_cards_after_it_is_the_text(listed):
    assert listed("Anchors", (PROSE * 2).strip(), 0.1) == 0


def test_a_brief_report_does_not_gain_the_teasers_that_follow_it(listed):
    assert listed("Storm shuts port", PROSE.strip(), 0.01) == 0
    assert listed("A storm has shut the port for a week", "It opens on Monday.", 0.01) == 0
    assert listed("Harbour News", "It opens on Monday.", 0.01, title="A storm has shut the port") == 0


def test_the_choices_of_a_filter_are_left_out_of_the_main_view(kept):
    html = "<div><a role=menuitemradio href=/de>German</a><a role=menuitemradio href=/el>Greek</a></div>"

    assert kept(f"{html}<p>Sorted by day</p>") == ["Sorted by day"]
    assert "Greek" in blocks_of(parse(html), "https://example.org/1", "whole")[0][0].text
