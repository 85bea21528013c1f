"""How an attempt stands at one tick: its clock, its splits and its result, against what came before it."""

from pathlib import Path
from typing import NamedTuple

from companion.game.clock import game_time
from companion.runs.attempts import Attempt
from companion.runs.bests import EXIT, START, marks_of
from companion.runs.entry import Entry
from companion.runs.library import History
from companion.ui.model.source import Source
from companion.ui.model.workspace import Workspace


class Result(NamedTuple):
    final_ticks: int
    rank: str | None
    best_in: str | None
    """The category in which it is a new best: "any%", "100%" or None."""
    saved: int | None
    """Ticks taken off the old best in that category, if there was one."""

    def best_words(self) -> str:
        if self.best_in is None:
            return ""
        what = "100% best" if self.best_in == "100%" else "best"
        return f"New {what}" + ("" if self.saved is None else f" by {game_time(self.saved)}")


class Split(NamedTuple):
    mark: int
    """A checkpoint's number, or EXIT."""
    ticks: int | None
    """None until it is reached."""
    theirs: int | None
    """The time that it is compared with."""
    previous_gap: int = 0
    best_segment: bool = False

    @property
    def gap(self) -> int | None:
        return None if self.ticks is None or self.theirs is None else self.ticks - self.theirs


def history_before(workspace: Workspace, source: Source, attempt: Attempt) -> History | None:
    """The user's earlier attempts at the level; some may be in it twice. None until the library has been read."""
    library = workspace.library
    if not library.loaded:
        return None
    kept = library.contents.history(attempt.level_id, simulated=attempt.simulated).entries
    entries = [entry for entry in kept if entry.attempt.ended < attempt.began]
    if is_own(workspace, source):
        entries += [
            Entry(source.session.path or Path(), each)
            for each in source.attempts()
            if each.start < attempt.start
            and each.level_id == attempt.level_id
            and not library.contents.notes.of(each.identity).struck
        ]
    return History(attempt.level_id, entries)


def is_own(workspace: Workspace, source: Source) -> bool:
    """A source that is not live is always the one on show."""
    return source.status is not None or workspace.library.showing_own


def has_finished(attempt: Attempt, cursor: int) -> bool:
    return attempt.final_ticks is not None and cursor >= attempt.stop - 1


def result_of(workspace: Workspace, source: Source, attempt: Attempt, before: History | None) -> Result | None:
    """None unless the level was cleared in a known time."""
    final = attempt.final_ticks
    if final is None:
        return None
    rank = attempt.rank(workspace.levels)
    struck = workspace.library.contents.notes.of(attempt.identity).struck
    if before is not None and attempt.level_id is not None and is_own(workspace, source) and not struck:
        categories = {"any%": before.bests.any_percent}
        if attempt.every_prism:
            categories["100%"] = before.bests.hundred_percent
        for name, best in categories.items():
            old = best.attempt.final_ticks if best else None
            if old is None or final < old:
                return Result(final, rank, name, None if old is None else old - final)
    return Result(final, rank, None, None)


def splits_at(
    source: Source, attempt: Attempt, cursor: int, against: Attempt | None, before: History | None
) -> list[Split]:
    """The marks reached by the cursor, and then those that `against` reached later."""
    checkpoints = set(source.session.timeline.ticks.values("checkpoint", attempt.start, cursor + 1).tolist())
    finished = has_finished(attempt, cursor)
    reached = [
        (mark, ticks) for mark, ticks in marks_of(attempt)[1:] if (finished if mark == EXIT else mark in checkpoints)
    ]
    theirs = dict(marks_of(against)[1:]) if against else {}
    bests = before.segments if before else {}
    splits, last_mark, last_ticks, last_gap = list[Split](), START, 0, 0
    for mark, ticks in reached:
        best = bests.get((last_mark, mark))
        split = Split(mark, ticks, theirs.get(mark), last_gap, best is not None and ticks - last_ticks < best.ticks)
        splits.append(split)
        last_mark, last_ticks, last_gap = mark, ticks, last_gap if split.gap is None else split.gap
    if finished:
        return splits
    passed = max((split.theirs for split in splits if split.theirs is not None), default=-1)
    to_come = [mark for mark, ticks in theirs.items() if ticks > passed and mark != EXIT and mark not in checkpoints]
    return [*splits, *(Split(mark, None, theirs.get(mark)) for mark in (*to_come, EXIT))]


def signed_time(ticks: int) -> str:
    return ("+" if ticks > 0 else "−" if ticks < 0 else "") + game_time(abs(ticks))


def gap_in_words(gap: int) -> str:
    """Such as "3 ticks behind"."""
    if not gap:
        return "level with"
    return f"{abs(gap):,} tick{'s' * (abs(gap) != 1)} {'behind' if gap > 0 else 'ahead of'}"
