"""Jumps of the cursor: by attempt, death, finding and bookmark."""

from collections.abc import Callable, Iterable

from companion.errors import CompanionError
from companion.evidence.findings import Findings
from companion.runs.attempts import Attempt
from companion.ui.model.workspace import Workspace

Jump = Callable[[Workspace, bool], bool]
"""Given whether to go forward, it says whether there was anywhere to go."""


def arrive_at(workspace: Workspace, index: int) -> None:
    """At an attempt's first tick, the attempt is opened."""
    attempt = workspace.source.attempt_at(index)
    workspace.go_to(index)
    if attempt and attempt.start == index:
        _open(workspace, attempt, index)


def fit_attempt(workspace: Workspace) -> None:
    if (attempt := workspace.attempt) is None:
        raise CompanionError("The cursor is not in an attempt.")
    _open(workspace, attempt, workspace.viewport.cursor or 0)


def toggle_loop(workspace: Workspace) -> None:
    viewport, looping = workspace.viewport, workspace.viewport.looping
    if not viewport.opened:
        fit_attempt(workspace)
    viewport.set_looping(not looping)


def to_attempt(workspace: Workspace, forward: bool) -> bool:
    """Going back from the middle of an attempt opens that one, as a music player does with a track."""
    attempts = {attempt.start: attempt for attempt in workspace.source.attempts()}
    start = _nearest(workspace, attempts, forward)
    if start is not None:
        _open(workspace, attempts[start], start)
    return start is not None


def to_death(workspace: Workspace, forward: bool) -> bool:
    return _go(workspace, deaths(workspace, 0, len(workspace.timeline)), forward)


def to_finding(workspace: Workspace, forward: bool) -> bool:
    """To where each finding first shows, passing over its repeats."""
    return _go(
        workspace,
        [each.indexes[0] for each in Findings(workspace.session) if each.other == workspace.other_cube],
        forward,
    )


def to_bookmark(workspace: Workspace, forward: bool) -> bool:
    return _go(workspace, [bookmark.row for bookmark in workspace.bookmarks.all()], forward)


def deaths(workspace: Workspace, start: int, stop: int) -> list[int]:
    """The ticks at which the game counted one."""
    count = workspace.timeline.ticks.values("deaths", start, stop)
    return list((start + 1 + (count[1:] > count[:-1]).nonzero()[0]).tolist())


def _open(workspace: Workspace, attempt: Attempt, cursor: int) -> None:
    workspace.viewport.open(range(attempt.start, attempt.stop), min(cursor, attempt.stop - 1))


def _nearest(workspace: Workspace, indexes: Iterable[int], forward: bool) -> int | None:
    cursor = workspace.viewport.cursor or 0
    if forward:
        return min((index for index in indexes if index > cursor), default=None)
    return max((index for index in indexes if index < cursor), default=None)


def _go(workspace: Workspace, indexes: Iterable[int], forward: bool) -> bool:
    if (index := _nearest(workspace, indexes, forward)) is not None:
        workspace.go_to(index)
    return index is not None
