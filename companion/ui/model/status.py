"""What is going on, in words."""

from functools import lru_cache
from pathlib import Path

from companion.capture.messages import Stage
from companion.game.layout import SCREEN
from companion.ui.discretion import without_user_name
from companion.ui.model.source import Source
from companion.ui.model.workspace import Workspace

DOING = {"menu": "in a menu", "level clear": "on the clear screen", "credits": "in the credits"}
_discreet = lru_cache(maxsize=1)(without_user_name)
"""The status line is made five times a second, and seldom changes."""


def _short(path: Path) -> str:
    """The whole path holds the user's name, and the window may be on a stream."""
    return str(Path("…", path.parent.name, path.name))


def _scene(source: Source) -> str:
    timeline = source.session.timeline
    row = timeline.last_row()
    screen = row and timeline.description.layout.value(row, "screen")
    if not isinstance(screen, int):
        return ""
    label = SCREEN.labels.get(screen, f"on screen {screen}")
    return DOING.get(label, label)


def status_line(workspace: Workspace) -> str:
    source, timeline = workspace.source, workspace.timeline
    status, path = source.status, source.session.path
    if status is None:
        parts = [f"Replaying {path.name if path else 'a recording'}"]
        if workspace.game.status and workspace.game.status.recording:
            parts.append("the game is still being recorded")
    else:
        parts = [status.sentence()]
        if status.stage in (Stage.ATTACHED, Stage.UNCONFIRMED):
            parts.append(_scene(source))
        if status.recording_problem:
            parts.append("NOT SAVING")
        elif status.recording:
            parts.append(f"recording to {_short(status.recording)}")
        elif path and len(timeline):
            parts.append(f"saved as {_short(path)}")
    if workspace.model_name:
        parts.append(f"rules from {workspace.model_name}")
    return _discreet("  ·  ".join(filter(None, parts)))


def problems(workspace: Workspace) -> list[str]:
    """What the user must not miss."""
    found = list(workspace.timeline.losses)
    for source in dict.fromkeys((workspace.game, workspace.source)):
        if status := source.status:
            if status.recording_problem:
                waiting = f"{status.unsaved_ticks:,} ticks are kept in memory until writing works again."
                found.append(f"Not saving. {status.recording_problem} {waiting}")
            if status.lost_ticks:
                found.append(f"{status.lost_ticks:,} ticks were lost before they could be saved.")
            if status.stage in (Stage.UNKNOWN_BUILD, Stage.RESTARTING) or (
                status.problem and source is workspace.source
            ):
                found.append(status.sentence())
    return list(map(without_user_name, found))
