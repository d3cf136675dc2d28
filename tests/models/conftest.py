import json

import pytest
from click.testing import CliRunner

from seekread_tui.cli.group import seekread
from tests.support.models import KEY
from tests.support.settings import configure


@pytest.fixture(autouse=True)
def models(home, server, monkeypatch):
    """Every model, and DuckDuckGo, is at the loopback server."""
    for name in ("ANTHROPIC", "OPENAI"):
        monkeypatch.setenv(f"{name}_API_KEY", KEY)
        monkeypatch.setenv(f"{name}_BASE_URL", server.url)
    configure({"local.base_url": server.url, "duckduckgo.base_url": server.url})


@pytest.fixture
def run():
    return lambda *arguments: CliRunner().invoke(seekread, arguments, catch_exceptions=False)


@pytest.fixture
def ask(run):
    """What `search --json` prints, with that backend's own report and hints brought to the top."""

    def search(backend, query="how are tasks cancelled", *options):
        result = run("search", query, "--backend", backend, "--json", *options)
        assert KEY not in result.output
        found = json.loads(result.stdout)
        extras = {"hints": found["hints"][backend], "status": result.exit_code}
        return found | found["backends"][backend] | extras

    return search
