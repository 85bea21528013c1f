"""Saying what a stretch of ticks is, for an exported file's name and a picture's heading."""

import re

from companion.runs.attempts import Attempt
from companion.times import game_time
from companion.ui.model.workspace import Workspace

LONGEST_NAME = 100


def subject(workspace: Workspace, start: int, stop: int) -> str:
    """Such as "1st contact, attempt 2". Attempts are numbered as `attempts` and `export --attempt` number them."""
    within = _attempts_within(workspace, start, stop)
    levels = {workspace.levels.info(attempt.level_id).name for attempt in within.values()}
    if not within:
        return "no attempt"
    numbers = f"attempt {min(within)}" if len(within) == 1 else f"attempts {min(within)} to {max(within)}"
    return f"{levels.pop()}, {numbers}" if len(levels) == 1 else f"{len(levels)} levels, {numbers}"


def file_name(workspace: Workspace, start: int, stop: int) -> str:
    """With no suffix, and nothing that a file system could refuse or take for one."""
    description, counter = workspace.timeline.description, workspace.timeline.ticks["tick"]
    parts = [f"{description.started.astimezone():%Y-%m-%d %H%M}", subject(workspace, start, stop)[:LONGEST_NAME]]
    whole = [(each.start, each.stop) for each in _attempts_within(workspace, start, stop).values()]
    if start < stop and (start, stop) not in [(0, len(counter)), *whole]:
        parts.append(f"ticks {counter[start]} to {counter[stop - 1]}")
    if description.simulated:
        parts.append("simulated")
    return re.sub(r"[\W_]+", "-", " ".join(parts))


def details(workspace: Workspace, start: int, stop: int) -> str:
    timeline, race = workspace.timeline, workspace.ghosts.race()
    ticks, description = timeline.ticks, timeline.description
    parts = ["The other cube" if workspace.other_cube else "The player's cube"]
    if start < stop:
        parts.append(f"ticks {ticks['tick'][start]} to {ticks['tick'][stop - 1]}")
        if len(_attempts_within(workspace, start, stop)) == 1:
            parts.append("level time " + " to ".join(game_time(int(ticks["timer"][at])) for at in (start, stop - 1)))
    if race and race.ghost.attempt.final_ticks is not None:
        parts.append(f"against a ghost of {game_time(race.ghost.attempt.final_ticks)}")
    origin = "Simulated, not from the real game, on" if description.simulated else "Recorded on"
    rules = f"predicted by EDGE Companion with {workspace.model_name or 'the default model'}"
    return "  ·  ".join(parts) + f"\n{origin} {description.started.astimezone():%Y-%m-%d}  ·  {rules}"


def _attempts_within(workspace: Workspace, start: int, stop: int) -> dict[int, Attempt]:
    numbered = enumerate(workspace.source.attempts(), 1)
    return {number: attempt for number, attempt in numbered if attempt.start < stop and attempt.stop > start}
