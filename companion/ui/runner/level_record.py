"""One level of the sheet: how far each rank is, and the way to its attempts."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from companion.level.catalogue import RANKS, RANKS_NEEDING_EVERY_PRISM
from companion.runs.attempts import Attempt
from companion.runs.progress.records import LevelRecord
from companion.text import counted
from companion.times import TICKS_PER_GAME_SECOND, game_time
from companion.ui import theme
from companion.ui.runner.pack_card import rank_colour
from companion.ui.widgets import Cell, Column, Flow, Line, Table, Tile, button, column, row

COLUMNS = (
    Column("Rank"),
    Column("Needs", True, "The slowest final time that earns it. S and S+ also need every prism."),
    Column("To go", True, "How much quicker than your best that is.", stretch=True),
)


class LevelRecordView(QWidget):
    def __init__(self, replay: Callable[[Attempt], object], open_progress: Callable[[int], object]) -> None:
        super().__init__()
        self._record: LevelRecord | None = None
        self._replay = replay
        self.name, self.details = Line(scale=theme.HEADING, bold=True), Line(faint=True)
        self.best = Tile("Best", "Your quickest clear, in the save or in a recording.", noted=True, in_panel=True)
        self.rank = Tile("Rank", noted=True, in_panel=True)
        self.ranks = Table(COLUMNS, empty="The thresholds are in the level's file, which was not found.")
        self.ranks.setFixedHeight((len(RANKS) + 1) * self.ranks.verticalHeader().defaultSectionSize() + theme.GAP)
        self.any_percent = button("Replay any%", lambda: self._replay_best(every_prism=False))
        self.hundred_percent = button("Replay 100%", lambda: self._replay_best(every_prism=True))
        self.progress = button("Progress", lambda: self._record and open_progress(self._record.level_id))
        heading = column(self.name, self.details, margin=theme.TIGHT)
        heading.setSpacing(0)
        buttons = Flow(self.any_percent, self.hundred_percent, self.progress, fill=True)
        self.setLayout(column(heading, row(self.best, self.rank), self.ranks, buttons))

    def show_record(self, record: LevelRecord) -> None:
        self._record, bests, attempts = record, record.history, len(record.history.attempts)
        self.name.show_text(record.info.name)
        recorded = counted(attempts, "recorded attempt") if attempts else "nothing recorded yet"
        self.details.show_text(f"{record.info.code or record.pack}  ·  {recorded}")
        if record.best is None:
            self.best.show_value("–", "not cleared")
        else:
            self.best.show_value(game_time(record.best), "recorded" if record.best == record.any_percent else "saved")
        wanted = record.next_rank
        note = f"next: {wanted.rank}" if wanted else "the top" if record.rank == RANKS[0] else ""
        self.rank.show_value(record.rank or "–", note, rank_colour(record.rank) if record.rank else None)
        thresholds = zip(RANKS, record.info.thresholds or (), strict=False)
        self.ranks.show_rows([_cells(record, rank, seconds * TICKS_PER_GAME_SECOND) for rank, seconds in thresholds])
        self.any_percent.setEnabled(bests.any_percent is not None)
        self.hundred_percent.setEnabled(bests.hundred_percent is not None)
        self.progress.setEnabled(attempts > 0)

    def _replay_best(self, *, every_prism: bool) -> None:
        if self._record:
            bests = self._record.history
            if entry := bests.hundred_percent if every_prism else bests.any_percent:
                self._replay(entry)


def _cells(record: LevelRecord, rank: str, threshold: int) -> tuple[Cell | str, ...]:
    to_go = Cell("")
    if record.rank in RANKS[: RANKS.index(rank) + 1]:
        to_go = Cell("earned", colour=theme.current().faint)
    elif wanted := record.distance_to(rank):
        to_go = Cell(wanted.needs, bold=True)
    needs = Cell(game_time(threshold), hint="With every prism" * (rank in RANKS_NEEDING_EVERY_PRISM))
    return Cell(rank, RANKS.index(rank), rank_colour(rank), bold=True), needs, to_go
