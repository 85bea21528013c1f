"""The table of one level's attempts."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QTimer

from companion.level.catalogue import Levels
from companion.runs import summaries
from companion.runs.attempts import Attempt, Player
from companion.runs.library import Library
from companion.text import printable
from companion.times import game_time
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
        self.entries: Sequence[Attempt] = ()
        self._level_id: int | None = None

    def selected_entries(self) -> list[Attempt]:
        places = {index.row() for index in self.selectionModel().selectedRows()}
        return [self.entries[self._rows.number_at(place)] for place in sorted(places)]

    def show_level(
        self, library: Library, level_id: int | None, levels: Levels, chosen: Attempt | None, playing: Attempt | None
    ) -> None:
        """`playing` is the attempt in progress, as it is now."""
        same_level, self._level_id = level_id == self._level_id, level_id
        self.entries = entries = library.levels.get(level_id, [])
        histories = (library.history(level_id), library.history(level_id, Player(simulated=True)))
        bests = {id(best) for history in histories for best in (history.any_percent, history.hundred_percent) if best}

        def cells(number: int) -> Sequence[object]:
            entry = entries[number]
            now = playing if playing and playing.began == entry.began else entry
            return _cells(number, now, levels, best=id(entry) in bests)

        def sort_values(column: int) -> np.ndarray | None:
            value = _SORTED_BY.get(COLUMNS[column].heading)
            return np.array([value(entry) for entry in entries]) if value else None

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


def _cells(number: int, attempt: Attempt, levels: Levels, *, best: bool) -> list[Cell]:
    note, colours = attempt.note, theme.current()
    when, result, final, *others, splits = summaries.cells(attempt, levels).values()
    ink = colours.faint if note.struck or not (attempt.completed or attempt.in_progress) else None
    named = ", ".join(
        f"{summaries.mark_name(mark.checkpoint)} at {game_time(mark.ticks)}" for mark in attempt.checkpoints
    )
    return [
        Cell(
            str(number + 1),
            colour=colours.faint,
            hint=f"Attempt {attempt.number} of {attempt.path.name or 'this sitting'}",
        ),
        Cell(when, colour=ink),
        Cell(
            result if attempt.friend is None else f"{result}, by {attempt.friend}",
            colour=colours.accent if attempt.in_progress else ink,
        ),
        Cell(final, colour=colours.gold if best else ink, bold=best, icon="trophy" if best else ""),
        *(Cell(text, colour=ink) for text in others),
        Cell(splits if len(attempt.splits) <= 4 else f"{len(attempt.splits)} checkpoints", colour=ink, hint=named),
        Cell(printable(note.text), icon="starred" if note.starred else "", sort=0 if note.starred else None),
    ]
