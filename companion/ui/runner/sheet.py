"""Every level's records on one sheet: the game's own, and the bests among recordings."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from companion.game.save_file import RANKS_BY_NUMBER
from companion.level.catalogue import PACKS, RANKS
from companion.runs.attempts import Player
from companion.runs.progress.records import CUSTOM, LevelRecord, record_sheet, totals
from companion.times import TICKS_PER_GAME_SECOND, game_time
from companion.ui import dialogs, theme
from companion.ui.panel import Context, Panel
from companion.ui.runner.practise import Practise
from companion.ui.widgets import (
    Badge,
    Cell,
    Column,
    Flow,
    Remark,
    Split,
    Table,
    Tile,
    button,
    card,
    choice,
    column,
    refill,
    tooltip,
)

COLUMNS = (
    Column("Code", optional=True),
    Column("Level", stretch=True),
    Column("Rank"),
    Column("Best", True, room_for="0:00.00"),
    Column("Next rank", hint="How much quicker you must be. Sort by it to see which are within reach.", stretch=True),
    Column("Saved", True, "The game's record: your best among the clears with the most prisms.", optional=True),
    Column("Prisms", True, "In the saved record.", optional=True, room_for="20 of 20"),
    Column("Recorded", True, "Your quickest recorded clear.", optional=True),
    Column("Attempts", True, optional=True),
)


def rank_cell(rank: str | None) -> Cell:
    return Cell(rank or "", RANKS_BY_NUMBER.index(rank) if rank else None, theme.current().of_rank(rank), bold=True)


class _RankBars(QWidget):
    """A bar for each level of a pack, as tall as its rank."""

    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumHeight(24)
        self.records: Sequence[LevelRecord] = ()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.picked.emit(self.records[int(event.position().x() / self.width() * len(self.records))])

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, pitch = theme.current(), self.width() / max(len(self.records), 1)
        with QPainter(self) as painter:
            for number, record in enumerate(self.records):
                steps = RANKS_BY_NUMBER.index(record.rank) + 1 if record.rank else 0.5
                height = self.height() * steps / len(RANKS_BY_NUMBER)
                bar = QRectF(number * pitch, self.height() - height, pitch - 1, height)
                painter.fillRect(bar, colours.of_rank(record.rank) if record.rank else colours.border)


class Sheet(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.source = choice([], context.saves.choose, "Where the saved records come from")
        self.source.setPlaceholderText("Which account is yours?")
        self.badge, self.notice = Badge(), Remark()
        self.packs = {name: Tile(name, "Your best times, added up.") for name in (*PACKS.values(), CUSTOM)}
        self._bars = {name: _RankBars() for name in self.packs}
        self.table, self.practise = Table(COLUMNS, self._cells), Practise(context)
        self.table.chosen.connect(self._open)
        for name, bars in self._bars.items():
            self.packs[name].lines.addSpacing(theme.TIGHT)
            self.packs[name].lines.addWidget(bars)
            bars.picked.connect(self._open)
        top = Flow(self.source, button("Open a save…", self._ask_for_save, "The file is only read."), self.badge)
        both = Split(card("", self.table), card("Practise this", self.practise), shares=(7, 3))
        self.setLayout(column(top, self.notice, Flow(*self.packs.values(), fill=True), both, grow=both))
        self.setFocusProxy(self.table)
        self.follow(self._redraw, context.library.changed, self.workspace.source_changed)

    @property
    def _player(self) -> Player:
        """The demo has a made-up player, who gives way to a save that the user opens."""
        return Player(simulated=self.workspace.timeline.description.simulated and not self.context.saves.prefers_opened)

    def _open(self, record: LevelRecord) -> None:
        self.context.level.set(str(record.level_id))

    def _ask_for_save(self) -> None:
        if path := dialogs.ask_for_save(self):
            self.context.documents.open(path)

    def _redraw(self) -> None:
        book, player = self.context.library.book, self._player
        self._show_source()
        sheet = record_sheet(book.saves[player], book.library, book.levels, simulated=player.simulated)
        for name, tile in self.packs.items():
            records = self._bars[name].records = [record for record in sheet if record.pack == name]
            pack, bests = totals(name, records), list(filter(None, map(book.best, records)))
            ranks = ", ".join(f"{count} {rank}" for rank, count in pack.ranks.items() if count)
            tile.show_value(game_time(sum(bests) or None), ranks)
            tile.name.show_text(f"{name}: {len(bests)} of {pack.levels} cleared")
            tile.setToolTip(tile.toolTip() + tooltip(pack.in_words()))
            tile.setVisible(bool(records))
            tile.update()
        self.table.show_items(sheet)
        self.practise.show_across(book, [record.history for record in sheet if record.history.attempts])

    def _show_source(self) -> None:
        saves, simulated = self.context.saves, self._player.simulated
        refill(self.source, saves.choices, -1 if saves.chosen is None else saves.chosen)
        self.source.setVisible(bool(saves.choices) and not simulated)
        self.badge.show_simulated(simulated)
        self.notice.say("" if simulated else saves.note, theme.current().warning)

    def _cells(self, record: LevelRecord) -> tuple[object, ...]:
        book, faint = self.context.library.book, theme.current().faint
        code, name, saved, prisms, any_percent, hundred_percent, *_ = record.cells()
        return (
            Cell(code, colour=faint),
            Cell(name, name.casefold(), None if record.rank else faint),
            rank_cell(record.rank),
            Cell(game_time(book.best(record)), bold=True),
            _next_rank(record),
            saved,
            Cell(prisms, record.saved and record.saved.prisms, faint),
            hundred_percent if book.all_prisms else any_percent,
            len(book.attempts(record.level_id, self._player)) or "",
        )


def _next_rank(record: LevelRecord) -> Cell:
    if wanted := record.next_rank:
        return Cell(str(wanted), wanted.needs_prisms + wanted.ticks / (wanted.ticks + wanted.threshold + 1))
    ticks, thresholds = record.best_with_every_prism, record.info.thresholds
    if (
        record.rank == RANKS[0]
        and ticks
        and thresholds
        and (spare := thresholds[0] * TICKS_PER_GAME_SECOND - ticks) >= 0
    ):
        return Cell(f"{game_time(spare)} inside S+", "", theme.current().faint)
    return Cell("")
