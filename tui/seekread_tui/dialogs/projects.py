"""Choosing or starting a project, and filing work in one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from seekread.library.projects import Contents, Items, Project
from seekread.projects import describe
from seekread_providers.text import one_line
from seekread_tui.dialogs.ask import Choice, Choose

if TYPE_CHECKING:
    from seekread_tui.app import SeekreadApp

_FIRST_ONE = "A project keeps one piece of work's queries, pages and quotes."


class _Pick(NamedTuple):
    project: Project | None = None
    new_name: str = ""
    moving: bool = False


class _ChooseProject(Choose[_Pick]):
    """A name that no project has starts one."""

    def __init__(self, title: str, choices: Sequence[Choice[_Pick]], known: Sequence[Contents]) -> None:
        super().__init__(title, choices, "" if known else _FIRST_ONE, narrowing=True)
        self.placeholder = "Type to narrow, or to name a new project" if known else "Type a name"
        self._known = {each.project.name.casefold(): each.project for each in known}

    def matching(self, typed: str) -> list[Choice[_Pick]]:
        name = one_line(typed)
        found = [each for each in self._choices if _is_meant(each, name.casefold())]
        if project := self._known.get(name.casefold()):
            return sorted(found, key=lambda each: each.value.project != project)
        return [*found, Choice(f"Start the project “{name}”", _Pick(new_name=name))]


def _is_meant(choice: Choice[_Pick], typed: str) -> bool:
    """A project by any part of its name, and a row such as "No project" by its beginning."""
    label = choice.label.casefold()
    return typed in label if choice.value.project else label.startswith(typed)


async def choose_project(app: SeekreadApp) -> bool:
    """Whether the project has changed."""
    projects = app.core.projects
    known, before = await projects.listed(), projects.chosen
    choices = [
        Choice(each.project.name, _Pick(each.project), "in use" if each.project == before else describe(each))
        for each in known
    ]
    choices += [Choice("No project", _Pick())] if before else []
    if (pick := await app.push_screen_wait(_ChooseProject("Project", choices, known))) is None:
        return False
    await projects.choose(project := await _resolved(app, pick))
    app.say(
        f"What you ask, read and quote is now filed in {project.name}."
        if project
        else "You are in no project."
    )
    return project != before


async def file_items(app: SeekreadApp, items: Items, what: str, *, shown_in: Project | None) -> bool:
    """Ask where they go, and say whether they went. Only from a project's own list can they leave it."""
    known = await app.core.projects.listed()
    others = [each.project for each in known if each.project != shown_in]
    others.sort(key=lambda project: project != app.core.projects.chosen)
    choices = [
        Choice(project.name, _Pick(project), f"and keep in {shown_in.name}" if shown_in else "")
        for project in others
    ]
    if shown_in:
        # The first row does no harm, since a second Enter lands on it.
        choices = choices or [Choice(f"Keep in {shown_in.name}", _Pick(shown_in))]
        choices += [Choice(f"Move to {project.name}", _Pick(project, moving=True)) for project in others]
        choices.append(Choice(f"Take out of {shown_in.name}", _Pick(moving=True), "it stays in the library"))
    if (pick := await app.push_screen_wait(_ChooseProject(f"File {what} in", choices, known))) is None:
        return False
    project = await _resolved(app, pick)
    await app.core.projects.file(items, project, moving=pick.moving)
    done = f"{'Moved' if pick.moving else 'Filed'} {what} {'to' if pick.moving else 'in'}"
    app.say(f"{done} {project.name}." if project else f"Took {what} out of the project.")
    return True


async def _resolved(app: SeekreadApp, pick: _Pick) -> Project | None:
    return await app.core.projects.find(pick.new_name, may_start=True) if pick.new_name else pick.project
