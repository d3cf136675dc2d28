import pytest

from seekread.core import Core
from seekread.launch import Launch


@pytest.fixture
def settings(home):
    """Write the settings file."""

    def write(text):
        home.mkdir(exist_ok=True)
        (home / "settings.toml").write_text(text, encoding="utf-8")

    return write


@pytest.fixture
def ask():
    """Run one search in a Core of its own, and give its Outcome."""

    async def run(typed, **launch):
        async with Core(Launch(**launch)) as core:
            search = core.searcher.prepare(typed)
            await core.searcher.run(search)
            return search.outcome

    return run
