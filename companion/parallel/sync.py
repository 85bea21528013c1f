"""The parallel simulation over a whole recording."""

from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from companion.judge.session import Session
from companion.level.catalogue import Levels
from companion.level.model import Level
from companion.parallel.follower import JOINED, Follower, Use
from companion.parallel.partings import Parting
from companion.recording.timeline import Progress, unreported
from companion.runs.attempts import Attempt, find_attempts

AT_ONCE = 8192
"""Ticks that are followed before asking whether this is the right level at all."""


@dataclass
class Sync:
    ticks: int = 0
    """Those that the simulation ran beside."""
    in_step: int = 0
    partings: list[Parting] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What could not be followed, and why."""
    used: list[Use] = field(default_factory=list, repr=False)
    attempts: list[tuple[Level, range]] = field(default_factory=list, repr=False)
    """The level and the indexes of each that was followed."""
    simulated: bool = False

    def as_json(self) -> dict[str, Any]:
        partings = [each.as_json() for each in self.partings]
        return {name: getattr(self, name) for name in ("ticks", "in_step", "notes", "simulated")} | {
            "partings": partings
        }


def no_file(levels: Levels, level_id: int | None) -> str:
    name = levels.info(level_id).name
    return (
        f"There is no file for {name} in {levels.folder}." if levels.folder else f"No level file is known for {name}."
    )


def another_level(name: str) -> str:
    return f"The file for {name} is not the level that was played: it may be a mod's, or the mobile game's."


def sync(session: Session, levels: Levels, progress: Progress = unreported) -> Sync:
    """Raises CompanionError for a rule of the user's that no simulation can follow."""
    notes: dict[str, None] = {}
    followed: dict[int, list[Sync]] = {}
    for attempt in find_attempts(session.timeline):
        level = None if attempt.level_id is None else levels.file(attempt.level_id)
        if level is None:
            notes[no_file(levels, attempt.level_id)] = None
        elif (wrong := another_level(levels.info(level.id).name)) not in notes:
            if one := _of_attempt(level, session, attempt, progress):
                notes |= dict.fromkeys(one.notes)
                followed.setdefault(level.id, []).append(one)
            else:
                notes[wrong] = None
                followed.pop(level.id, None)
    parts = list(chain(*followed.values()))
    return Sync(
        ticks=sum(each.ticks for each in parts),
        in_step=sum(each.in_step for each in parts),
        partings=sorted((parting for each in parts for parting in each.partings), key=lambda each: each.row),
        notes=list(notes),
        used=[use for each in parts for use in each.used],
        attempts=[attempt for each in parts for attempt in each.attempts],
        simulated=session.timeline.description.simulated,
    )


def _of_attempt(level: Level, session: Session, attempt: Attempt, progress: Progress) -> Sync | None:
    """None if it was played on another level than this one."""
    follower = Follower(level, session, attempt.start)
    while follower.stop < attempt.stop and not follower.is_another_level:
        progress(follower.stop, len(session))
        follower.follow(min(follower.stop + AT_ONCE, attempt.stop))
    if follower.is_another_level:
        return None
    if attempt.completed:
        follower.note_the_clear(attempt.ticks)
    notes = [JOINED] if follower.joined else []
    rows = range(attempt.start, attempt.stop)
    return Sync(len(rows), sum(follower.agreed), follower.partings, notes, follower.used, [(level, rows)])
