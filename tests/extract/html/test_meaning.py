"""Markup that changes what a text says."""

import pytest

from seekread.document.export import markdown_of, to_text
from seekread.document.model import Source
from seekread.extract.dispatch import extract

PROSE = "The harbour office prints a new table each spring, and pilots check it against the gauge."
TABLE = "<table><tr><th>A<th>B<tr>{}</table>"
KATEX = "<span class=katex><span class=katex-html aria-hidden=true>{}</span></span>"
STACK = "<span class={}><span class=vlist>{}</span></span>"
ROW = "<span style='top:{}em'><span>{}</span></span>"


def read(html, write=to_text, view="main"):
    page = f"<!doctype html><meta charset=utf-8><article><p>{PROSE}</p>{html}<p>{PROSE}</p></article>"
    document = extract(Source("https://example.org/notes", page.encode()), view)
    return write(document.blocks).replace(PROSE, "").strip("\n")


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<a href=a>Arte</a><a href=a>mis m</a><a href=a>oon</a>", "Artemis moon"),
        ("<p><a href=a>Arte</a><a href=b>mis m</a><a href=c>oon</a>", "Artemis moon"),
        ("<div>the <a href=a>Arte</a><a href=b>mis</a> flew</div>", "the Artemis flew"),
        ("<p><a rel=tag href=a>sail</a><a rel=tag href=b>steam</a>", "sail steam"),
        ("<p>rated in <span>k</span><span>W</span>", "rated in kW"),
        ("<h2><span>1</span>Berths</h2>", "1 Berths"),
        ("<p><kbd>Ctrl</kbd><kbd>C</kbd>", "Ctrl C"),
        ("<p><span style='display:block'>one</span><span style='display:block'>two</span>", "one\n\ntwo"),
        ("<div>The <div style='display:inline'>word</div> stays</div>", "The word stays"),
        ("<p>It is <noscript><b>high</b></noscript> water", "It is high water"),
        ("<p><noscript>High</noscript> water", "High water"),
        ("<div><b>Tides</b><noscript>High water</noscript></div>", "Tides\n\nHigh water"),
        ("<p>日本語の\n  文章", "日本語の文章"),
        ("<p><ruby>東<rt>とう</rt></ruby><ruby>京<rp>(<rt>きょう<rp>)</ruby>の港", "東京の港"),
        ("<p><img alt=T src=t.png>he quay", "The quay"),
        ("<p><span style='float:left;display:block'>T</span>he quay", "The quay"),
        ("<p><span style='float:left;display:block'>Aside</span>The quay", "Aside\n\nThe quay"),
    ],
)
def test_words_are_neither_split_nor_run_together(html, expected):
    assert read(html) == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("10<span style='vertical-align:super'>6</span>", "10^6"),
        ("10<span class=superscript>6</span> H<span style='VERTICAL-ALIGN: sub'>2</span>O", "10^6 H₂O"),
        ("5<span style='position:relative;top:-0.5em;font-size:75%'>2</span>", "5^2"),
        ("<style>.c4{color:red;vertical-align:super}</style>10<span class=c4>6</span>", "10^6"),
        ("1<sup>1</sup>&frasl;<sub>2</sub> or <sup>3</sup>/<sub>4</sub>", "1 1⁄2 or 3/4"),
        ("in 2019<a href=#note>3</a>", "in 2019[3]"),
        ("5 <font face=Symbol>m</font>g", "5 μg"),
        ("<span class=sr-only>$12.99</span><span aria-hidden=true><b>$</b>12<i></i>99</span>", "$12.99"),
        ("<span aria-hidden=true>T</span><span class=sr-only>T</span>he quay", "The quay"),
        ("rate it <span aria-hidden=true>4.5</span><span class=sr-only>4.5 out of 5</span>", "rate it 4.5"),
        ("rated <span role=img aria-label='4 stars'><i></i></span> here", "rated 4 stars here"),
        ("press <svg aria-label=Settings></svg> twice", "press Settings twice"),
        ("on <time datetime=2024-03-05T10:00></time>", "on 2024-03-05"),
        ("pick <select><option>ebb<option selected>flood</select> here", "pick flood here"),
        ("<a class=__cf_email__ data-cfemail=422302273a232f322e276c2d3025>[email]</a>", "a@example.org"),
    ],
)
def test_numbers_and_symbols_keep_their_value(html, expected):
    assert read(f"<p>{html}</p>") == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p><span style='text-decoration: underline line-through'>80</span> 70", "~~80~~ 70"),
        ("<p><span class='text-sm line-through'>80</span> 70", "~~80~~ 70"),
        ("<style>.c3{text-decoration:line-through}</style><p><span class=c3>80</span> 70", "~~80~~ 70"),
        ("<ul><li style='text-decoration-line:line-through'>80</ul>", "- ~~80~~"),
        (
            "<b style='font-weight:normal'>plain <span style='font-weight:700'>bold</span></b>",
            "plain **bold**",
        ),
        ("<div role=heading aria-level=3>Berths</div>", "### Berths"),
        ("<ol type=a><li><b>sail</b></ol>", "- a. **sail**"),
    ],
)
def test_a_style_or_a_role_means_what_the_element_would(html, expected):
    assert read(html, markdown_of) == expected


@pytest.mark.parametrize(
    "unseen",
    [
        "<span class=tooltip>{}<span class=tooltiptext>A place to moor</span></span>",
        "<span class=rollover><a class=rollover-link>{}</a><span class=rollover-block>More</span></span>",
        "<span><span class=popover-content>More</span>{}</span>",
        "{}<span role=tooltip>More</span>",
        "{}<span style='font-size:0'>junk</span>",
        "{}<span style='position:absolute;left:-9999px'>junk</span>",
        "{}<span class=d-none>junk</span>",
        "<span class='hidden md:inline'>{}</span><span class=md:hidden>b.</span>",
        "<span class=tooltip><i></i><span class=tooltip-text>{}</span></span>",
    ],
)
def test_what_is_out_of_sight_stays_out_of_a_sentence(unseen):
    assert read(f"<p>A {unseen.format('berth')} is free") == "A berth is free"


def test_a_side_note_is_told_from_its_sentence():
    assert (
        read("<p>It dries<span class=sidenote>At springs.</span> by noon") == "It dries [At springs.] by noon"
    )


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("<td><svg aria-label=Yes></svg><td><svg><title>No</title></svg>", "Yes\tNo"),
        ("<td><i class=ok></i><span class=sr-only>Included</span><td><i title=No></i>", "Included\tNo"),
        ("<td><span aria-hidden=true>✓</span><td><i class='fa fa-times'></i>", "✓\t✗"),
        ("<td><input type=checkbox checked><td><input type=checkbox>", "[x]\t[ ]"),
        ("<td><input value=42 readonly><td><progress value=7 max=10></progress>", "42\t7/10"),
        ("<td><span class=sortkey>005</span>5<td><ol><li>one<li>two</ol>", "5\t1. one 2. two"),
        ("<td style='visibility:hidden'>x<td>y", "\ty"),
        ("<td rowspan=0>x<td>1<tr><td>2<tbody><tr><td>y<td>3", "x\t1\n\t2\ny\t3"),
        ("<td>x<td><table><tr><td>1<td>2</table>", "x\t1 2"),
        ("<tfoot><tr><td>Total<td>3</tfoot><tbody><tr><td>x<td>3", "x\t3\nTotal\t3"),
    ],
)
def test_each_cell_has_its_value_under_its_heading(cells, expected):
    assert read(TABLE.format(cells)) == f"A\tB\n{expected}"


def test_a_table_may_be_made_of_roles():
    row = "<div role=row><span role={0}>{1}</span><span role={0}>{2}</span></div>".format
    assert read(f"<div role=table>{row('columnheader', 'A', 'B')}{row('cell', 1, 2)}</div>") == "A\tB\n1\t2"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<ol type=a><li>x<li>y<ol type=i><li>z<li>w</ol></ol>", ["a. x", "b. y", "  i. z", "  ii. w"]),
        ("<ol type=A start=26><li>x<li>y</ol>", ["Z. x", "AA. y"]),
        ("<ol type=I><li value=49>x<li>y</ol>", ["XLIX. x", "L. y"]),
        ("<ol style='list-style-type: lower-alpha' reversed><li>x<li>y</ol>", ["b. x", "a. y"]),
        ("<ol start=-1><li>x<li>y</ol>", ["-1. x", "0. y"]),
        ("<ol style='list-style:none'><li>(a) x</ol>", ["- (a) x"]),
        ("<ol><li>x</li><ol><li>y</ol><li>z</ol>", ["1. x", "  1. y", "2. z"]),
        (
            "<ul><li><i class='fa fa-check'></i>Water<li><i class='bi bi-x'></i>Fuel</ul>",
            ["- ✓ Water", "- ✗ Fuel"],
        ),
    ],
)
def test_items_keep_their_markers(html, expected):
    assert read(html).split("\n\n") == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<div><code style='white-space: pre'>if a:\n    b</code></div>", "if a:\n    b"),
        ("<p style='white-space:pre-wrap'>ebb\n  <b>and</b> flood\n\nslack</p>", "ebb\n  and flood\n\nslack"),
        ("<p><span style='white-space:pre-line'>ebb\n  flood</span> and\nslack", "ebb\nflood and slack"),
        ("<code>if a:<br>&nbsp;&nbsp;b</code>", "if a:\n  b"),
        ("<code class=language-py>if a:\n  b</code>", "if a:\n  b"),
        ("<textarea readonly>if a:\n  b</textarea>", "if a:\n  b"),
        ("<pre><span style='user-select:none'>1</span>ls<span hidden>; rm x</span></pre>", "ls"),
        ("<pre>10<sup>6</sup> <del>old</del></pre>", "10^6 ~~old~~"),
    ],
)
def test_lines_are_kept_where_a_browser_keeps_them(html, expected):
    assert read(html) == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<span data-formula='h = a^2'><svg role=img></svg></span>", "h = a^2"),
        ("<span data-formula='rate*nights'>42</span>", "42"),
        ("<svg><g data-latex='h = a^2'></g></svg>", "h = a^2"),
        ("<svg><g data-mml-node=math></g></svg>", "[formula]"),
        ("<mjx-container class=MathJax><mjx-math></mjx-math></mjx-container>", "[formula]"),
        (
            "<mjx-container class=MathJax><math><msup><mi>a</mi><mn>2</mn></msup></math></mjx-container>",
            "a^2",
        ),
        ("<span class=MathJax>a2</span><script type=math/tex>a^2</script>", "a^2"),
        (KATEX.format("10" + STACK.format("msupsub", ROW.format(-3.063, 6))), "10^6"),
        (KATEX.format("x" + STACK.format("msupsub", ROW.format(-2.4, "i") + ROW.format(-3.1, 2))), "x_i^2"),
        (KATEX.format(STACK.format("mfrac", ROW.format(-2.6, "a+b") + ROW.format(-3.4, 1))), "(1/(a+b))"),
        ("<mml:math><mml:msup><mml:mn>10</mml:mn><mml:mn>6</mml:mn></mml:msup></mml:math>", "10^6"),
        ("<math><mn>2</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "2(1/2)"),
        ("<math><mfrac linethickness=0><mi>n</mi><mi>k</mi></mfrac></math>", "n choose k"),
        ("<math><mover><mi>x</mi><mo>¯</mo></mover><mphantom><mi>q</mi></mphantom></math>", "bar(x)"),
        ("<math><mi>f</mi><mfenced><mi>a</mi><mi>b</mi></mfenced></math>", "f(a, b)"),
        (
            "<math><mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts></math>",
            "_6^14C",
        ),
    ],
)
def test_a_formula_is_written_or_its_gap_is_marked(html, expected):
    assert read(f"<p>so {html} holds") == f"so {expected} holds"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<x-a><template shadowrootmode=open><pre>gauge init</pre></template>unslotted</x-a>", "gauge init"),
        (
            "<x-a><template shadowrootmode=closed><p><slot name=a>no</slot> <slot name=b>two</slot> <x-b>"
            "<template shadowrootmode=open>(<slot></slot>)</template><slot></slot></x-b></p></template>"
            "three<b slot=a>one</b></x-a>",
            "one two (three)",
        ),
        ("<iframe srcdoc='<p>Inside</p>'></iframe>", "Inside"),
        ("<iframe src=/script title=gauge.py></iframe>", "Embedded: gauge.py https://example.org/script"),
        ("<iframe src=https://example.org/ads/1></iframe><iframe src=/b width=1></iframe>", ""),
    ],
)
def test_what_a_page_holds_apart_is_read_or_named(html, expected):
    assert read(html) == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("$19<sup>99</sup>", "$19.99"),
        ("<sup>$</sup><b>1,299</b><sup>00</sup>", "$1,299.00"),
        ("€1.299<sup>95</sup>", "€1.299,95"),
        ("$449<sup>.99</sup> or 19<sup>,50</sup> €", "$449.99 or 19,50 €"),
        ("$19.<sup>99</sup> or 19€<sup>99</sup>", "$19.99 or 19€99"),
        ("$10<sup>12</sup> or 2<sup>64</sup>", "$10^12 or 2^64"),
        ("$19.99<sup>12</sup> or $19<sup><a href=#n>12</a></sup>", "$19.99^12 or $19[12]"),
    ],
)
def test_raised_cents_are_no_exponent(html, expected):
    assert read(f"<p>It costs {html}") == f"It costs {expected}"


def test_a_list_shows_its_boxes_if_one_is_ticked():
    items = "<ul><li><label><input type=checkbox> flares</label><li><input type=checkbox {}> charts</ul>"

    assert read(items.format("checked")) == "- [ ] flares\n\n- [x] charts"
    assert "[" not in read(items.format(""))


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<video controls src=a.mp4>No video.</video>", "Embedded video https://example.org/a.mp4"),
        ("<audio title=Horn><source src=a.ogg></audio>", "Embedded audio: Horn https://example.org/a.ogg"),
        ("<object data=a.pdf><embed src=a.pdf></object>", "Embedded file https://example.org/a.pdf"),
        ("<video autoplay loop muted src=a.mp4></video>", ""),
        ("<object data=a.swf></object><object data=logo.svg></object>", ""),
    ],
)
def test_recordings_and_files_are_named_but_not_backgrounds(html, expected):
    assert read(html) == expected


def test_a_frame_left_open_for_those_without_scripts_does_not_swallow_the_page():
    assert read("<noscript><iframe src=/count height=0 /></noscript><p>Low water") == "Low water"
