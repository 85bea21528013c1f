"""Whom an attempt can be raced against."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from companion.errors import CompanionError
from companion.game.clock import game_time
from companion.level.model import Level
from companion.recording.timeline import Progress, Timeline, unreported
from companion.runs.attempts import Attempt, find_attempts
from companion.runs.bests import best_segments, quickest_way
from companion.runs.entry import Entry
from companion.runs.library import Library
from companion.runs.perfect import played_perfectly
from companion.runs.race import Run
from companion.runs.stitched import sum_of_best_run
from companion.runs.summaries import attempt_name, time_or_dash
from companion.sim.constants import Constants

Opener = Callable[[Entry], Timeline]


class NoGhost(CompanionError):
    """There is nobody of the chosen kind to race on this level."""


class Ghost(NamedTuple):
    name: str
    """Such as "your any% 7.18"."""
    run: Run
    remark: str = ""
    """What to know of a ghost that nobody played."""


class Own(StrEnum):
    ANY_PERCENT = "my any%"
    HUNDRED_PERCENT = "my 100%"
    SUM_OF_BEST = "my sum of best"
    PERFECT = "my route, played perfectly"
    """Made by `perfect_ghost`; the others by `ghost_for`."""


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


def choice_name(choice: Choice) -> str:
    return choice.value if isinstance(choice, Own) else choice.name


def ghost_for(attempt: Attempt, choice: Choice, library: Library, open_entry: Opener = Entry.open) -> Ghost:
    """An attempt is never its own best, and a simulated one races only simulated ones, unless a rival is chosen."""
    if isinstance(choice, Rival):
        theirs = [each for each in choice.attempts if each.level_id == attempt.level_id]
        kept = [each for each in theirs if len(theirs) == 1 or not library.notes.of(each.identity).struck]
        if not kept:
            raise NoGhost(f"{choice.name} has no attempt at this level.")
        return Ghost(choice.name, Run(choice.timeline, min(kept, key=_merit)))

    if isinstance(choice, Friend):
        nobody = f"{choice.name} has no attempt at this level."
        entry, run = _best_that_opens(_others(attempt, library, choice.name), open_entry, nobody)
        return Ghost(attempt_name(entry), run)

    others = _others(attempt, library, None)
    nobody, remark = "You have no other clear of this level yet.", ""
    if choice is Own.SUM_OF_BEST:
        stitched = sum_of_best_run(others, open_entry)
        if stitched is None:
            raise NoGhost(nobody)
        run, remark = stitched, "Your best segments, joined at the checkpoints. Nobody played it in one go."
    else:
        clears = _clears(others, choice)
        if choice is Own.HUNDRED_PERCENT:
            nobody = "You have no other clear of this level with every prism yet."
        _, run = _best_that_opens(clears, open_entry, nobody)
    what = choice_name(choice).removeprefix("my ")
    return Ghost(f"your {'simulated ' * attempt.simulated}{what} {time_or_dash(run.attempt.final_ticks)}", run, remark)


def perfect_ghost(route: Run, level: Level | None, constants: Constants) -> Ghost:
    run, kept = played_perfectly(route, level, constants)
    remark = (
        "Simulated: the same route with no stop, key let go or death. It is no claim about the best route. "
        f"{game_time(kept)} of it is as recorded, where a rule is only guessed or not known."
    )
    if level is None:
        remark += " With no level file, a wait for a moving platform may have been left out."
    time = "" if run.attempt.final_ticks is None else f" {game_time(run.attempt.final_ticks)}"
    return Ghost(f"the simulated perfect route{time}", run, remark)


def needed_for(attempt: Attempt, choice: Own, library: Library) -> list[Entry]:
    """The attempts that `ghost_for` will open, so that this can be done beforehand."""
    others = [] if choice is Own.PERFECT else _others(attempt, library, None)
    if choice is Own.SUM_OF_BEST:
        best = best_segments(others)
        return [best[segment].entry for segment in quickest_way(best)]
    return sorted(_clears(others, choice), key=lambda each: _merit(each.attempt))[:1]


def _others(attempt: Attempt, library: Library, friend: str | None) -> list[Entry]:
    itself, history = library.find(attempt), library.history(attempt.level_id, friend, simulated=attempt.simulated)
    return [entry for entry in history.entries if entry is not itself] if attempt.level_id is not None else []


def _clears(entries: Iterable[Entry], choice: Own) -> list[Entry]:
    clears = [entry for entry in entries if entry.attempt.final_ticks is not None]
    return [entry for entry in clears if entry.attempt.every_prism] if choice is Own.HUNDRED_PERCENT else clears


def _merit(attempt: Attempt) -> tuple[bool, int, bool, int]:
    """Least is best: cleared, quickest, and seen from its start; or else the one that got furthest."""
    if attempt.final_ticks is None:
        return True, -attempt.last_checkpoint, attempt.partial, -attempt.ticks
    return False, attempt.final_ticks, attempt.partial, 0


def _best_that_opens(entries: Iterable[Entry], open_entry: Opener, nobody: str) -> tuple[Entry, Run]:
    for entry in sorted(entries, key=lambda each: _merit(each.attempt)):
        try:
            return entry, Run(open_entry(entry), entry.attempt)
        except CompanionError as error:
            nobody = str(error)
    raise NoGhost(nobody)
