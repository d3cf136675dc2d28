"""Where the link to a text's next page may stand."""

import pytest

from seekread.document.model import Source
from seekread.extract.dispatch import extract
from tests.extract.html.test_content import PROSE, paragraphs

PAGER = "<nav><a href='?page=2'>2</a></nav>"


@pytest.mark.parametrize("ending", [f"{PAGER}</main>", f"</main>{PAGER}", f"</main><hr><div>{PAGER}"])
def test_the_next_page_is_found_in_the_main_part_or_after_it(ending):
    html = f"<!doctype html><title>Tides</title><main><h1>Tides</h1>{paragraphs(PROSE)}{ending}"
    notes = extract(Source("https://example.org/tides", html.encode())).notes
    assert notes == ("The text continues on another page: https://example.org/tides?page=2",)
