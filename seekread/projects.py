"""Choosing, starting, renaming and deleting projects. The parts file their own work under the current one."""

from contextlib import suppress
from difflib import get_close_matches
from unicodedata import normalize

from seekread.errors import LibraryError
from seekread.library import Library, outline, projects
from seekread.library.outline import Heading
from seekread.library.projects import Contents, Items, Project
from seekread.settings.current import CurrentSettings
from seekread.settings.parsing import unwrap
from seekread.wording import counted
from seekread_providers.errors import UsageError
from seekread_providers.text import one_line

LONGEST_NAME = 80


def parse_name(typed: str) -> str:
    name = normalize("NFC", one_line(unwrap(typed)))
    if not 0 < len(name) <= LONGEST_NAME:
        raise UsageError(f"A project's name has from 1 to {LONGEST_NAME} characters.")
    return name


def describe(contents: Contents) -> str:
    amounts = (
        counted(contents.queries, "query", "queries"),
        counted(contents.pages, "page"),
        counted(contents.quotes, "quote"),
    )
    return ", ".join(amounts)


class Projects:
    def __init__(self, current: CurrentSettings, library: Library) -> None:
        self._current, self._library = current, library
        self.chosen: Project | None = None

    async def listed(self) -> list[Contents]:
        return await self._library.run(projects.listed)

    async def find(self, typed: str, *, may_start: bool = False) -> Project:
        name = parse_name(typed)
        if project := await self._library.run(projects.named, name):
            return project
        if may_start:
            return await self._library.run(projects.start, name)
        names = {each.project.name.casefold(): each.project.name for each in await self.listed()}
        nearest = get_close_matches(name.casefold(), names, n=1, cutoff=0)
        advice = f"The nearest is “{names[nearest[0]]}”." if nearest else "There are no projects yet."
        raise UsageError(f"There is no project “{name}”.", advice)

    def enter(self, project: Project | None) -> None:
        """From now on, work is filed under it."""
        self.chosen, self._current.project = project, project.id if project else None

    async def choose(self, project: Project | None) -> None:
        """As `enter`, for the app, which comes back to its last project."""
        self.enter(project)
        await self._library.run(projects.remember, self._current.project)

    async def resume(self) -> None:
        """Put the app in the project that it was started with, or else in the one that it was last in."""
        if self.chosen:
            await self.choose(self.chosen)
        elif self._library.path and self._library.path.exists():
            self.enter(await self._library.run(projects.remembered))

    async def catch_up(self) -> str:
        """Follow another running copy's renaming or deleting of the current project, and say what it did."""
        if not (before := self.chosen):
            return ""
        now: Project | None = before
        with suppress(LibraryError):  # whatever next needs the library says what is wrong
            now = await self._library.run(projects.numbered, before.id)
        if now == before or self.chosen != before:
            return ""
        self.enter(now)
        if now:
            return f"“{before.name}” has been renamed “{now.name}”."
        return (
            f"“{before.name}” has been deleted, so you are in no project. Its work is still in the library."
        )

    async def rename(self, project: Project, typed: str) -> Project:
        renamed = Project(project.id, parse_name(typed))
        if not await self._library.run(projects.rename, project.id, renamed.name):
            raise UsageError(f"There is already a project “{renamed.name}”.", "Choose another name.")
        if self.chosen == project:
            self.enter(renamed)
        return renamed

    async def headings(self, project: Project) -> list[str]:
        parts = await self._library.run(outline.parts, project.id)
        return [part.text for part in parts if isinstance(part, Heading)]

    async def delete(self, project: Project) -> None:
        """Its queries, pages, quotes and notes stay in the library."""
        await self._library.run(projects.delete, project.id)
        if self.chosen == project:
            self.enter(None)

    async def file(self, items: Items, destination: Project | None, *, moving: bool = False) -> None:
        """A query brings its pages and quotes. With `moving`, they leave the current project."""
        origin = self._current.project if moving else None
        await self._library.run(projects.move, items, origin, destination.id if destination else None)
