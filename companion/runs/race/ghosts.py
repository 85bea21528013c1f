"""Whom an attempt can be raced against."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from companion.errors import CompanionError
from companion.recording.timeline import Progress, Timeline, unreported
from companion.runs.attempts import EXIT, Attempt, Player, Replay, find_attempts
from companion.runs.history import History
from companion.runs.library import Library
from companion.runs.race.sum_of_best import as_one_attempt
from companion.runs.splits import quickest_way
from companion.runs.summaries import attempt_name
from companion.times import game_time

Opener = Callable[[Attempt], Timeline]


class NoGhost(CompanionError):
    """There is nobody of the chosen kind to race on this level."""


class Ghost(NamedTuple):
    name: str
    """Such as "your any% 7.18"."""
    replay: Replay
    remark: str = ""
    """What to know of a ghost that nobody played."""


class Own(StrEnum):
    ANY_PERCENT = "my any%"
    HUNDRED_PERCENT = "my 100%"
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
        return Ghost(choice.name, _best_that_opens(sound, lambda _: choice.timeline, nobody))
    if isinstance(choice, Friend):
        best = _best_that_opens(_others(attempt, library, all_prisms, choice.name).attempts, open_attempt, nobody)
        return Ghost(attempt_name(best.attempt), best)

    others = _others(attempt, library, all_prisms)
    remark = ""
    nobody = "You have no other clear of this level yet."
    if choice is Own.SUM_OF_BEST:
        remark = "Your best segments, joined at the checkpoints. Nobody played it in one go."
        if not (replay := as_one_attempt(quickest_way(others.best_segments, EXIT), open_attempt)):
            raise NoGhost(nobody)
    else:
        if choice is Own.HUNDRED_PERCENT:
            nobody = "You have no other clear of this level with every prism yet."
        replay = _best_that_opens(_clears(others, choice), open_attempt, nobody)
    whose = "your simulated" if attempt.simulated else "your"
    return Ghost(f"{whose} {choice.removeprefix('my ')} {game_time(replay.attempt.final_ticks)}", replay, remark)


def _others(attempt: Attempt, library: Library, all_prisms: bool, friend: str | None = None) -> History:
    if attempt.level_id is None:
        return History(None)
    itself = library.find(attempt)
    history = library.history(attempt.level_id, Player(friend, attempt.simulated))
    others = History(attempt.level_id, [each for each in history.attempts if each != itself])
    return others.of_kind(all_prisms=True) if all_prisms else others


def _clears(history: History, choice: Own) -> list[Attempt]:
    clears = [attempt for attempt in history.attempts if attempt.final_ticks is not None]
    return [attempt for attempt in clears if attempt.every_prism] if choice is Own.HUNDRED_PERCENT else clears


def _merit(attempt: Attempt) -> tuple[bool, int, bool, int]:
    """Least is best: cleared, quickest, and seen from its start; or else the one that got furthest."""
    if attempt.final_ticks is None:
        return True, -attempt.last_checkpoint, attempt.partial, -attempt.ticks
    return False, attempt.final_ticks, attempt.partial, 0


def _best_that_opens(attempts: Iterable[Attempt], open_attempt: Opener, nobody: str) -> Replay:
    for attempt in sorted(attempts, key=_merit):
        try:
            return Replay(open_attempt(attempt), attempt)
        except CompanionError as error:
            nobody = str(error)
    raise NoGhost(nobody)
