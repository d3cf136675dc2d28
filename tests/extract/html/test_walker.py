from urllib.parse import urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seekread.extract.html.views import blocks_of, parse, parse_page
from seekread_providers.text import clean

URL = "https://example.org/guide/page.html"


def whole(html, url=URL):
    return blocks_of(parse_page(html, readings=True)[0], url, "whole")[0]


def texts(html):
    return [block.text for block in whole(html)]


def spans(html, url=URL):
    return [(s.kind, b.text[s.start : s.end], s.target) for b in whole(html, url) for s in b.spans]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p> one\n  two <b> three </b>four</p>", ["one two three four"]),
        ("one<br>two<br> <br>three", ["one\ntwo", "three"]),
        ("<div>before<p>inside</p>after</div>", ["before", "inside", "after"]),
        ("un<b>broken</b>, hy&shy;phen", ["unbroken, hyphen"]),
        ("<span>Price</span><span>12</span> <a href=a>up</a><a href=b>down</a>", ["Price 12 up down"]),
        ("<a href=a>Start now</a><span>Already with us?</span>", ["Start now Already with us?"]),
        ("<h1>Oars<span>Made of seasoned ash</span></h1>", ["Oars Made of seasoned ash"]),
        ("<span>was</span><s>$12</s>, Java<span>Script</span>", ["was $12, JavaScript"]),
        ("<div class=slick-cloned>Last</div><div>First</div><div>Last</div>", ["First", "Last"]),
        ("<details><summary class=hideme>Expand description</summary>Text</details>", ["Text"]),
        ("10<sup>6</sup>, e<sup>n + 1</sup>, 1<sup>st</sup>", ["10^6, e^(n + 1), 1st"]),
        ("H<sub>2</sub>O and x<sub>i</sub>", ["H₂O and x_i"]),
        ("so<sup><a href=#n>1</a></sup> it<sup><a href=#m>[2]</a></sup>", ["so[1] it[2]"]),
        ("<q>yes</q> <ruby>漢<rp>(</rp><rt>kan</rt><rp>)</rp></ruby>", ["“yes” 漢(kan)"]),
        ("<ul><li><input type=checkbox disabled checked> done", ["[x] done"]),
        ("<img alt='A map'><noscript><img alt='A map'></noscript>", ["A map"]),
        ("<body><noscript><p>For those without scripts</p></noscript>", ["For those without scripts"]),
        ("<h2>Title<a href=#t>¶</a></h2><h2><a href=#u>Linked</a></h2>", ["Title", "Linked"]),
        ("<h2>One<div>line</div><button>Copy</button></h2>", ["One line"]),
        ("a&#27;[31m&#x202e;b<pre>c&#7;d</pre>", ["a[31mb", "cd"]),
    ],
)
def test_text_reads_as_in_a_browser(html, expected):
    assert texts(html) == expected


@pytest.mark.parametrize(
    "hidden",
    [
        "<p hidden>no</p>",
        "<p style='color: red; DISPLAY : none'>no</p>",
        "<span class='x sr-only'>no</span>",
        "<span aria-hidden=true>»</span>",
        "<script>no</script><style>no</style><template>no</template><!-- no --><select><option>no</select>",
    ],
)
def test_what_is_hidden_is_left_out(hidden):
    assert texts(f"<p>yes</p>{hidden}") == ["yes"]


def test_what_a_click_reveals_is_kept():
    assert texts("<div role=tabpanel hidden>tab</div><p hidden=until-found>found</p>") == ["tab", "found"]


def test_spans_nest_and_continue_across_blocks():
    assert spans("<b>bold <a href=x><code>link</code> </a></b><i><p>one</p><p>two</p></i>") == [
        ("strong", "bold link", ""),
        ("link", "link", "https://example.org/guide/x"),
        ("code", "link", ""),
        ("emphasis", "one", ""),
        ("emphasis", "two", ""),
    ]


def test_links_resolve_against_the_base():
    assert (
        spans("<base href=/v2/><a href=' a b.html#c '>x</a>")[0][2] == "https://example.org/v2/a%20b.html#c"
    )


@pytest.mark.parametrize(
    "href", ["javascript:go()", "file:///notes.txt", "data:text/html,x", "http://[", "https:"]
)
def test_only_web_links_are_links(href):
    assert spans(f"<a href='{href}'>x</a>", "http://example.org/") == []


def test_a_file_may_link_to_files():
    assert spans("<a href=b.html>x</a>", "file:///notes/a.html") == [("link", "x", "file:///notes/b.html")]


def test_lists_quotations_and_definitions_nest():
    html = """<ol start=3><li><p>a<p>b<ul><li>c</ul><li value=9><blockquote>d</blockquote><li></ol>
        <dl><dt>e<dd>f<pre>g</pre></dl><figure><figcaption>h</figure><ol reversed><li>i<li>j</ol>"""
    assert [(b.text, b.kind, b.within, b.marker) for b in whole(html)] == [
        ("a", "paragraph", "-", "3."),
        ("b", "paragraph", "-", ""),
        ("c", "paragraph", "--", "-"),
        ("d", "paragraph", "->", "9."),
        ("e", "term", "", ""),
        ("f", "paragraph", ":", ""),
        ("g", "code", ":", ""),
        ("h", "caption", "", ""),
        ("i", "paragraph", "-", "2."),
        ("j", "paragraph", "-", "1."),
    ]


def test_fragments_lead_to_their_blocks():
    html = "<p>a<section id=s><h2 id=h>b</h2><p>c <a name=n></a></section><pre id=p>d</pre><p>e"
    assert [block.anchors for block in whole(html)] == [(), ("s", "h"), ("n",), ("p",), ()]


@pytest.mark.parametrize(
    "html",
    [
        "<pre>\nif a:\n\n    b\n</pre>",
        "<pre>if a:<br><br>&nbsp;&nbsp;&nbsp;&nbsp;b<button>Copy</button></pre>",
        "<pre><div>if a:</div><div></div><div>    b</div></pre>",
        "<pre><div>if a:</div>\n<div></div>\n<div>    b</div></pre>",
        "<pre><span class=linenos>1</span>if a:\n<span class=linenos>2</span>\n    b</pre>",
        "<pre><div>1</div><div>if a:</div><div>2</div><div></div><div>3</div><div>    b</div></pre>",
        "<table><tr><td><pre>1\n2\n3</pre><td><pre>if a:\n\n    b</pre></table>",
        "<table class=js-file-line-container>\n<tr>\n<td class=blob-num>1"
        "<td>if a:<tr><td><tr><td>    b</table>",
    ],
)
def test_code_keeps_its_lines_whatever_the_highlighter(html):
    assert [(block.kind, block.text) for block in whole(html)] == [("code", "if a:\n\n    b")]


@pytest.mark.parametrize(
    ("html", "language"),
    [
        ("<pre><code class='hljs language-Rust'>x</code></pre>", "rust"),
        ("<div class=highlight-python3><div class=highlight><pre>x</pre></div></div>", "python3"),
        ("<pre data-lang='c++'>x</pre>", "c++"),
        ("<pre class=language-none>x</pre>", ""),
    ],
)
def test_code_has_its_language(html, language):
    assert whole(html)[0].language == language


def test_spanning_cells_stay_under_their_headings():
    html = """<table><caption>Sizes</caption><tr><th>a<th>b<th>c
        <tr><td rowspan=2>1<td colspan=2>2<tr><td><p>3<p>4<td>5<br>6<tr><td colspan=2>7<td>8</table>"""
    assert [(b.text, b.first_row, b.header) for b in whole(html)] == [
        ("Sizes", False, False),
        ("a\tb\tc", True, True),
        ("1\t2", False, False),
        ("\t3 4\t5 6", False, False),
        ("7\t\t8", False, False),
    ]


def test_a_huge_span_is_bounded():
    assert len(whole("<table><tr><th colspan=999999999 rowspan=999999999>a<th>b</table>")[0].text) < 100


def test_a_table_for_layout_is_not_a_table():
    html = "<table><tr><td>menu<td><h2>Title</h2><table><tr><td>a<td>b<tr><td>c<td>d</table></table>"
    assert [block.kind for block in whole(html)] == ["paragraph", "heading", "row", "row"]


@pytest.mark.parametrize(
    "html",
    [
        "<span class=katex><math><semantics><mi>x</mi>"
        "<annotation encoding='application/x-tex'>x^2</annotation>"
        "</semantics></math><span aria-hidden=true>x2</span></span>",
        r"<span class=mwe-math-element><span style='display:none'><math alttext='{\displaystyle x^2}'></math>"
        "</span><img alt=x^2></span>",
        "<span class=MathJax_Preview>x2</span><script type=math/tex>x^2</script>",
        r"<span class=math>\(x^2\)</span>",
        "<math><msup><mi>x</mi><mn>2</mn></msup></math>",
    ],
)
def test_a_formula_comes_once_as_its_source(html):
    assert texts(f"so {html} is") == ["so x^2 is"]
    assert spans(f"so {html} is") == [("math", "x^2", "")]


@pytest.mark.parametrize("view", ["main", "whole"])
@pytest.mark.parametrize("tag", ["div", "blockquote", "b", "sup", "nav", "span class=math", "ul><li"])
def test_endless_nesting_loses_nothing(tag, view):
    blocks, _ = blocks_of(parse(f"<p>start</p>{f'<{tag}>' * 3000}end"), URL, view)
    assert "end" in blocks[-1].text or (tag, view) == ("nav", "main")
    assert blocks[0].text == "start"
    assert len(blocks[-1].within) <= 12


def test_a_megabyte_on_one_line():
    line = "word " * 200_000
    assert texts(f"<p>{line}<pre>{line}") == [line.strip()] * 2


TAGS = "p div b a li ol ul table tr td th pre h2 sup sub math dd dt nav code q span button caption aside x-y"
ATTRIBUTES = [
    "",
    " href=#x",
    " colspan=3",
    " rowspan=2",
    " class=math",
    " id=fn&#27;",
    " value=2",
    " class=cooked",
]
PIECES = st.one_of(
    st.builds("<{}{}>".format, st.sampled_from(TAGS.split()), st.sampled_from(ATTRIBUTES)),
    st.sampled_from([f"</{tag}>" for tag in TAGS.split()]),
    st.sampled_from(["<br>", "<hr>", "<img alt='a\tb'>", "&#27;", "&#13;", " ", "\t", "2", "word"]),
    st.text(max_size=5),
)


@given(st.lists(PIECES, max_size=60).map("".join), st.sampled_from(["main", "whole", "readability"]))
def test_any_markup_gives_sound_blocks(html, view):
    for block in blocks_of(parse(html), URL, view)[0]:
        assert block.text == clean(block.text)
        assert block.text.strip() or block.kind == "rule"
        assert "\t" not in block.text or block.kind in ("code", "row")
        for span in block.spans:
            assert 0 <= span.start < span.end <= len(block.text)
            assert "\t" not in block.text[span.start : span.end]


def test_a_warning_is_set_apart_under_its_title():
    html = "<div class='admonition warning'><p class=admonition-title>Warning<p>Slippery.</div><p>After"
    assert [(block.text, block.within) for block in whole(html)] == [
        ("Warning", ">"),
        ("Slippery.", ">"),
        ("After", ""),
    ]
    assert spans(html) == [("strong", "Warning", "")]


@pytest.mark.parametrize(
    ("items", "markers"),
    [
        (["1 Ebb", "1.1 Neap", "▪ Slack", "2 Flow"], ["-"] * 4),
        (["1 cup of flour", "3 eggs"], ["1.", "2."]),
        (["1 cup of flour", "Salt"], ["1.", "2."]),
    ],
)
def test_a_list_that_numbers_itself_is_not_numbered_twice(items, markers):
    blocks = whole("<ol>" + "".join(f"<li>{item}" for item in items))
    assert [(block.marker, block.text) for block in blocks] == list(zip(markers, items, strict=True))


@pytest.mark.parametrize("href", ["/a/b.html", "/a/", "/a/../b", "/./a", "//example.net/a", "/a?b#c", "/"])
def test_a_link_from_the_root_resolves_as_the_standard_says(href):
    assert spans(f"<a href='{href}'>here</a>") == [("link", "here", urljoin(URL, href))]


def test_words_are_counted_in_a_script_without_spaces():
    assert blocks_of(parse("<p>" + "潮汐" * 20), URL, "whole")[1].words == 20
