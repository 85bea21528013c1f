"""Saying what a stretch of ticks is, for an exported file's name and a picture's heading."""

import re

from companion.runs.attempts import Attempt
from companion.text import counted
from companion.times import game_time
from companion.ui.model.models import Models

LONGEST_NAME = 100


def subject(models: Models, start: int, stop: int) -> str:
    """Such as "1st contact, attempt 2"."""
    within, book = _attempts_within(models, start, stop), models.library.book
    levels = {book.levels.info(attempt.level_id).name for attempt in within}
    if len(levels) != 1:
        return f"{counted(len(levels), 'level')}, {counted(len(within), 'attempt')}" if within else "no attempt"
    first, last = book.number(within[0]), book.number(within[-1])
    return f"{levels.pop()}, attempt {first}" if first == last else f"{levels.pop()}, attempts {first} to {last}"


def file_name(models: Models, start: int, stop: int) -> str:
    """With no suffix, and nothing that a file system could refuse or take for one."""
    workspace = models.workspace
    description, counter = workspace.timeline.description, workspace.timeline.ticks["tick"]
    parts = [f"{description.started.astimezone():%Y-%m-%d %H%M}", subject(models, start, stop)[:LONGEST_NAME]]
    whole = [(each.start, each.stop) for each in _attempts_within(models, start, stop)]
    if start < stop and (start, stop) not in [(0, len(counter)), *whole]:
        parts.append(f"ticks {counter[start]} to {counter[stop - 1]}")
    if description.simulated:
        parts.append("simulated")
    return re.sub(r"[\W_]+", "-", " ".join(parts))


def details(models: Models, start: int, stop: int) -> str:
    workspace, race = models.workspace, models.standings.ghost()
    ticks, description = workspace.timeline.ticks, workspace.timeline.description
    parts = ["The other cube" if workspace.other_cube else "The player's cube"]
    if start < stop:
        parts.append(f"ticks {ticks['tick'][start]} to {ticks['tick'][stop - 1]}")
        if len(_attempts_within(models, start, stop)) == 1:
            parts.append("level time " + " to ".join(game_time(int(ticks["timer"][at])) for at in (start, stop - 1)))
    if race and race.ghost.attempt.final_ticks is not None:
        parts.append(f"against a ghost of {game_time(race.ghost.attempt.final_ticks)}")
    origin = "Simulated, not from the real game, on" if description.simulated else "Recorded on"
    rules = f"predicted by EDGE Companion with {workspace.model_name or 'the default model'}"
    return "  ·  ".join(parts) + f"\n{origin} {description.started.astimezone():%Y-%m-%d}  ·  {rules}"


def _attempts_within(models: Models, start: int, stop: int) -> list[Attempt]:
    return [each for each in models.workspace.source.attempts() if each.start < stop and each.stop > start]
