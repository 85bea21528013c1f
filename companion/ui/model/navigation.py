"""Jumps of the cursor, and opening the attempt that it is in."""

from collections.abc import Sequence

import numpy as np

from companion.errors import CompanionError
from companion.research.evidence.findings import Findings
from companion.runs.attempts import Attempt
from companion.ui.model.workspace import Workspace

Indexes = Sequence[int] | np.ndarray


def arrive_at(workspace: Workspace, index: int) -> None:
    """At an attempt's first tick, the attempt is opened."""
    workspace.go_to(index)
    if workspace.attempt and workspace.attempt.start == index:
        fit_attempt(workspace)


def attempt_at_cursor(workspace: Workspace) -> Attempt:
    if (attempt := workspace.attempt) is None:
        raise CompanionError("The cursor is not in an attempt.")
    return attempt


def fit_attempt(workspace: Workspace) -> None:
    attempt = attempt_at_cursor(workspace)
    workspace.viewport.open(range(attempt.start, attempt.stop), min(workspace.viewport.cursor or 0, attempt.stop - 1))


def toggle_loop(workspace: Workspace) -> None:
    viewport, looping = workspace.viewport, workspace.viewport.looping
    if not viewport.opened:
        fit_attempt(workspace)
    viewport.set_looping(not looping)


def nearest(indexes: Indexes, cursor: int, *, forward: bool, round_the_end: bool = False) -> int | None:
    """Of ticks in any order, the first after the cursor or the last before it."""
    indexes = np.sort(indexes)
    ahead = indexes[indexes > cursor] if forward else indexes[indexes < cursor]
    if round_the_end and not len(ahead):
        ahead = indexes
    return int(ahead[0 if forward else -1]) if len(ahead) else None


def first_of_each_finding(workspace: Workspace) -> list[int]:
    return [each.indexes[0] for each in Findings(workspace.session) if each.other == workspace.other_cube]


def deaths(workspace: Workspace, start: int, stop: int) -> list[int]:
    """The ticks at which the game counted one."""
    count = workspace.timeline.ticks.values("deaths", start, stop)
    return list((start + 1 + (count[1:] > count[:-1]).nonzero()[0]).tolist())
