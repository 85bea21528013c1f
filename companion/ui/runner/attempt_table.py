"""The table of one level's attempts."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QTimer

from companion.game.clock import game_time
from companion.level.catalogue import Levels
from companion.runs import summaries
from companion.runs.attempts import Attempt
from companion.runs.entry import Entry
from companion.runs.history import LevelAttempts
from companion.ui import theme
from companion.ui.runner.page import NOTHING_YET
from companion.ui.widgets import Cell, Column, Table

COLUMNS = (
    Column("#", True, "Attempts at this level, counted from the first"),
    Column("When"),
    Column("Result"),
    Column("Final time", True, "The game's timer less edge time. Your bests are in gold"),
    Column("Rank"),
    Column("Prisms", True),
    Column("Deaths", True),
    Column("Game time", True),
    Column("Real time", True),
    Column("Edge time", True),
    Column("Splits"),
    Column("Note", stretch=True),
)
_SORTED_BY: dict[str, Callable[[Attempt], float]] = {
    "#": lambda attempt: attempt.began,
    "When": lambda attempt: attempt.began,
    "Final time": lambda attempt: attempt.final_ticks or np.inf,
    "Game time": lambda attempt: attempt.ticks,
    "Real time": lambda attempt: attempt.elapsed_seconds,
}


class AttemptTable(Table):
    """Oldest first, so that a new attempt moves no row."""

    def __init__(self) -> None:
        super().__init__(COLUMNS, empty=NOTHING_YET)
        self.entries: Sequence[Entry] = ()
        self._level_id: int | None = None

    def selected_entries(self) -> list[Entry]:
        places = {index.row() for index in self.selectionModel().selectedRows()}
        return [self.entries[self._rows.number_at(place)] for place in sorted(places)]

    def show_level(self, level: LevelAttempts, levels: Levels, chosen: Entry | None, playing: Entry | None) -> None:
        """`playing` is the attempt in progress, as it is now."""
        same_level, self._level_id = level.level_id == self._level_id, level.level_id
        self.entries = entries = level.entries
        histories = (level.history(), level.history(simulated=True))
        bests = {id(best) for history in histories for best in history.bests[:2] if best}

        def cells(number: int) -> Sequence[object]:
            entry = entries[number]
            now = playing if playing and playing.attempt.began == entry.attempt.began else entry
            return _cells(number, now, levels, best=id(entry) in bests)

        def sort_values(column: int) -> np.ndarray | None:
            value = _SORTED_BY.get(COLUMNS[column].heading)
            return np.array([value(entry.attempt) for entry in entries]) if value else None

        bar, had = self.verticalScrollBar(), len(self)
        at_foot = bar.value() == bar.maximum()
        self.show_lazily(len(entries), cells, grown=same_level, sort_values=sort_values)
        number = next((at for at in reversed(range(len(entries))) if entries[at] is chosen), None)
        moved = number != self.current
        if moved:
            self.select(number, scroll=False)
        if (moved or (at_foot and len(entries) > had)) and not (same_level and self.underMouse()):
            QTimer.singleShot(0, self, self._scroll_to_latest)  # once Qt has laid the new rows out

    def _scroll_to_latest(self) -> None:
        """As near to the foot as leaves the chosen attempt in view."""
        self.scrollToBottom()
        self.scrollTo(self.currentIndex())


def _cells(number: int, entry: Entry, levels: Levels, *, best: bool) -> list[Cell]:
    attempt, note, colours = entry.attempt, entry.note, theme.current()
    when, result, final, *others, splits = summaries.cells(entry, levels)
    ink = colours.faint if note.struck or not (attempt.completed or entry.in_progress) else None
    named = ", ".join(f"{summaries.mark_name(mark)} at {game_time(ticks)}" for mark, ticks in attempt.splits)
    return [
        Cell(
            str(number + 1), colour=colours.faint, hint=f"Attempt {entry.number} of {entry.path.name or 'this sitting'}"
        ),
        Cell(when, colour=ink),
        Cell(
            result if entry.friend is None else f"{result}, by {entry.friend}",
            colour=colours.accent if entry.in_progress else ink,
        ),
        Cell(final, colour=colours.gold if best else ink, bold=best, icon="trophy" if best else ""),
        *(Cell(text, colour=ink) for text in others),
        Cell(splits if len(attempt.splits) <= 4 else f"{len(attempt.splits)} checkpoints", colour=ink, hint=named),
        Cell(" ".join(note.text.split()), icon="starred" if note.starred else "", sort=0 if note.starred else None),
    ]
