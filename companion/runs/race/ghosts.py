"""Whom an attempt can be raced against."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from heapq import nsmallest
from pathlib import Path
from typing import NamedTuple

from companion.errors import CompanionError
from companion.recording.timeline import Progress, Timeline, unreported
from companion.runs.attempts import EXIT, Attempt, Player, Replay, find_attempts
from companion.runs.history import History
from companion.runs.library import Library
from companion.runs.race.sum_of_best import as_one_attempt
from companion.runs.splits import quickest_way
from companion.runs.summaries import whose
from companion.times import game_time

Opener = Callable[[Attempt], Timeline]
MOST_TRIED = 3
"""If so many recordings in a row do not open, their folder is probably gone."""
NOBODY_PLAYED_IT = "Your best segments, joined at the checkpoints. Nobody played it in one go."


class Ghost(NamedTuple):
    name: str
    """Such as "your 7.18"."""
    replay: Replay
    remark: str = ""
    """What to know of a ghost that nobody played."""


class Own(StrEnum):
    BEST = "my best"
    SUM_OF_BEST = "my sum of best"
    PERFECT = "my route, played perfectly"
    """Made by the simulation; the others by `ghost_for`."""


class Friend(NamedTuple):
    """On each level, their best in the library."""

    name: str


class Rival(NamedTuple):
    """Attempts from one recording; on each level, the best of them is the ghost."""

    name: str
    timeline: Timeline
    attempts: Sequence[Attempt]

    @classmethod
    def open(cls, path: Path, progress: Progress = unreported) -> "Rival":
        timeline = Timeline.open(path, progress)
        attempts = find_attempts(timeline)
        if not attempts:
            raise CompanionError(f"{path.name} holds no attempt to race against.")
        return cls(timeline.description.player or path.stem, timeline, attempts)


Choice = Own | Friend | Rival


def ghost_for(
    attempt: Attempt, choice: Choice, library: Library, open_attempt: Opener = Attempt.open, *, all_prisms: bool = False
) -> Ghost:
    """An attempt is never its own best, and a simulated one races only simulated ones, unless a rival is chosen."""
    nobody = f"{choice.name} has no attempt at this level."
    if isinstance(choice, Rival):
        theirs = [each for each in choice.attempts if each.level_id == attempt.level_id]
        sound = [each for each in theirs if len(theirs) == 1 or not library.notes.of(each).struck]
        fitting = [each for each in sound if each.completed and each.every_prism and all_prisms]
        return Ghost(choice.name, _best_that_opens(fitting or sound, lambda _: choice.timeline, nobody))

    friend = choice.name if isinstance(choice, Friend) else None
    played = library.history(attempt.level_id, Player(friend, attempt.simulated)).attempts
    itself = library.find(attempt)
    others = History(attempt.level_id, [each for each in played if each is not itself and each.level_id is not None])
    if friend and len(others.attempts) < len(played):
        nobody = f"{friend} has no other attempt at this level."
    if all_prisms:
        others = others.of_kind(all_prisms=True)
    if friend is None:
        nobody = f"You have no other {'100% ' if all_prisms else ''}clear of this level yet."
    if choice is Own.SUM_OF_BEST:
        if not (replay := as_one_attempt(quickest_way(others.best_segments, EXIT), open_attempt)):
            raise CompanionError(nobody)
        return Ghost(f"your sum of best {game_time(replay.attempt.final_ticks)}", replay, NOBODY_PLAYED_IT)
    replay = _best_that_opens([each for each in others.attempts if friend or each.final_ticks], open_attempt, nobody)
    return Ghost(f"{whose(replay.attempt)} {game_time(replay.attempt.final_ticks) or 'furthest attempt'}", replay)


def _merit(attempt: Attempt) -> tuple[bool, int, bool, int]:
    """Least is best: cleared, quickest, and seen from its start; or else the one that got furthest."""
    if attempt.final_ticks is None:
        return True, -attempt.last_checkpoint, attempt.partial, -attempt.ticks
    return False, attempt.final_ticks, attempt.partial, 0


def _best_that_opens(attempts: Iterable[Attempt], open_attempt: Opener, nobody: str) -> Replay:
    for attempt in nsmallest(MOST_TRIED, attempts, key=_merit):
        try:
            return Replay(open_attempt(attempt), attempt)
        except CompanionError as error:
            nobody = str(error)
    raise CompanionError(nobody)
