"""How an attempt stands at one tick: its clock, its splits and its result, against what came before it."""

from typing import NamedTuple

from msgspec.structs import replace

from companion.runs.attempts import EXIT, Attempt, Player
from companion.runs.history import History, final_time
from companion.runs.splits import Split
from companion.text import counted
from companion.times import game_time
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


def history_before(workspace: Workspace, attempt: Attempt) -> History | None:
    """The user's earlier attempts at the level. None until the library has been read."""
    if not workspace.library.loaded:
        return None
    library = workspace.library.current
    itself, history = library.find(attempt), library.history(attempt.level_id, Player(simulated=attempt.simulated))
    earlier = [entry for entry in history.attempts if entry is not itself and entry.began <= attempt.began]
    return History(attempt.level_id, earlier)


def has_finished(attempt: Attempt, cursor: int) -> bool:
    return attempt.final_ticks is not None and cursor >= attempt.stop - 1


def result_of(workspace: Workspace, attempt: Attempt, before: History | None) -> Result | None:
    """None unless the level was cleared in a known time."""
    final = attempt.final_ticks
    if final is None:
        return None
    rank = attempt.rank(workspace.levels)
    entry = workspace.library.current.find(attempt)
    if before is not None and attempt.level_id is not None and entry and entry.friend is None and not entry.note.struck:
        categories = {"any%": before.any_percent}
        if attempt.every_prism:
            categories["100%"] = before.hundred_percent
        # The game's save knows clears that were never recorded. It has no dates, so it cannot speak of a replay.
        live = not attempt.simulated and any(
            each.began == attempt.began for each in reversed(workspace.live.attempts())
        )
        saved = workspace.saves.own_record(attempt.level_id) if live else None
        for name, best in categories.items():
            olds = [final_time(best)]
            # A saved time that equals this one may be this very clear.
            if saved and saved.ticks != final and (name == "any%" or saved.prisms >= attempt.prisms):
                olds.append(saved.ticks)
            old = min(filter(None, olds), default=None)
            if old is None or final < old:
                return Result(final, rank, name, None if old is None else old - final)
    return Result(final, rank, None, None)


def splits_at(attempt: Attempt, cursor: int, against: Attempt | None, before: History | None) -> list[Split]:
    """As they stood at the cursor: what came later has no time of ours yet. The last row is always the exit."""
    so_far = replace(
        attempt,
        checkpoints=tuple(mark for mark in attempt.checkpoints if mark.at <= cursor),
        final_ticks=attempt.final_ticks if has_finished(attempt, cursor) else None,
    )
    rows = (before or History(None)).splits(so_far, against)
    return rows if rows and rows[-1].mark == EXIT else [*rows, Split(EXIT)]


def gap_in_words(gap: int) -> str:
    """Such as "3 ticks behind"."""
    if not gap:
        return "even with"
    return f"{counted(abs(gap), 'tick')} {'behind' if gap > 0 else 'ahead of'}"
