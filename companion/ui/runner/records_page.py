"""Every level's records on one sheet: the game's own, and the bests among recordings."""

from PySide6.QtGui import QResizeEvent

from companion.demo.save import made_up_save
from companion.level.catalogue import PACKS, RANKS
from companion.runs.progress.records import CUSTOM, LevelRecord, NextRank, record_sheet, within_reach
from companion.times import TICKS_PER_GAME_SECOND, game_time
from companion.ui import dialogs, theme
from companion.ui.panel import Context
from companion.ui.runner.level_record import LevelRecordView
from companion.ui.runner.pack_card import PackCard, rank_colour
from companion.ui.runner.page import RunnerPage
from companion.ui.widgets import (
    Badge,
    Cell,
    Column,
    Flow,
    Split,
    Table,
    button,
    card,
    choice,
    column,
    holding,
    label,
    refill,
    row,
    tint,
)

SIMULATED = "The demo's made-up player"
TIME = "0:00.00"
COLUMNS = (
    Column("Code"),
    Column("Level", stretch=True),
    Column("Rank"),
    Column(
        "Saved", True, "The game's own record: your best time among the clears with the most prisms.", room_for=TIME
    ),
    Column("Prisms", True, "In the saved record.", room_for="20 of 20"),
    Column("any%", True, "Your quickest recorded clear.", room_for=TIME),
    Column("100%", True, "Your quickest recorded clear with every prism.", room_for=TIME),
    Column("Next rank", hint="How much quicker you must be.", stretch=True),
)
WHEN_NARROW = ("Level", "Rank", "Saved", "any%", "100%")


class RecordsPage(RunnerPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace, saves = self.workspace, self.workspace.saves
        self.sheet: list[LevelRecord] = []
        self._columns = list(COLUMNS)
        self._simulated = workspace.timeline.description.simulated and not saves.prefers_opened
        self.source = choice([], self._choose_source, "Where the saved records come from")
        self.badge, self.notice = Badge(), label(wrap=True)
        self.packs = {name: PackCard(name) for name in (*PACKS.values(), CUSTOM)}
        for each in self.packs.values():
            each.picked.connect(self._go_to_level)
        self.table, self.level = Table(COLUMNS), LevelRecordView(self.replay, self._open_progress)
        self.table.setMinimumHeight(260)
        self.table.current_changed.connect(lambda _: self._show_level())
        self.table.opened.connect(self._replay_best)
        self._reachable: list[tuple[LevelRecord, NextRank]] = []
        self.reach = Table([Column("Level", stretch=True), Column("To go", True), "Rank"])
        self.reach.setMinimumHeight(110)
        self.reach.chosen.connect(lambda number: self._go_to_level(self._reachable[number][0].level_id))
        self.totals = label(faint=True, scale=theme.SMALL, wrap=True)

        open_save = button("Open a save…", dialogs.reporting(self, self._ask_for_save), "The file is only read.")
        top = row(Flow(self.source, open_save, self.badge), self.note, grow=self.note)
        footer = row(self.totals, margin=theme.TIGHT)
        reach = card("Within reach", self.reach)
        side = holding(column(card("", self.level), reach, grow=reach))
        sheet = Split(card("", column(self.table, footer, grow=self.table)), side, shares=(8, 3))
        self.setLayout(column(top, self.notice, Flow(*self.packs.values(), fill=True), sheet, grow=sheet))
        workspace.source_changed.connect(self._follow_source)
        saves.file_opened.connect(self._show_real)
        changes = (saves.changed, workspace.source_changed, workspace.library.changed, workspace.levels_changed)
        self.follow(self._redraw, *changes)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        narrow = self.window().width() < theme.NARROW
        columns = [each for each in COLUMNS if each.heading in WHEN_NARROW or not narrow]
        if columns != self._columns:
            self._columns, selected = columns, self.table.current
            self.table.set_columns(columns)
            self.table.show_lazily(len(self.sheet), self._cells)
            self.table.select(selected)

    def _ask_for_save(self) -> None:
        if path := dialogs.ask_for_save(self):
            self.workspace.saves.open(path)

    def _follow_source(self) -> None:
        self._simulated = self.workspace.timeline.description.simulated

    def _show_real(self) -> None:
        self._simulated = False

    def _choose_source(self, number: int) -> None:
        saves = self.workspace.saves
        self._simulated = self.source.itemText(number) == SIMULATED
        if number < len(saves.choices):
            saves.choose(number)
        else:
            self._redraw()

    def _redraw(self) -> None:
        workspace, before = self.workspace, self._current
        self._show_source()
        save = made_up_save() if self._simulated else workspace.saves.save
        self.sheet = record_sheet(save, workspace.library.current, workspace.levels, simulated=self._simulated)
        for name, each in self.packs.items():
            each.show_records([record for record in self.sheet if record.pack == name])
        self.table.show_lazily(len(self.sheet), self._cells, grown=len(self.sheet) == len(self.table))
        cleared = [record.level_id for record in self.sheet if record.best is not None]
        self._reachable = within_reach(self.sheet)
        self.reach.empty = "No rank is left to earn." if cleared else "Clear a level, and its next rank appears here."
        self.reach.show_rows([_reach_cells(*each) for each in self._reachable], grown=True)
        stays = before is not None and (self.table.hasFocus() or before.level_id in cleared or not cleared)
        self._go_to_level(before.level_id if before and stays else next(iter(cleared), self.sheet[0].level_id))

    def _show_source(self) -> None:
        saves, colours = self.workspace.saves, theme.current()
        in_demo = self.workspace.timeline.description.simulated
        names = saves.choices or ["Your recordings"] * in_demo
        names += [SIMULATED] * in_demo
        self.source.setPlaceholderText("Which account is yours?" if saves.accounts else "No save")
        unchosen = 0 if in_demo and not saves.choices else -1
        chosen = unchosen if saves.chosen is None else saves.chosen
        refill(self.source, names, len(names) - 1 if self._simulated else chosen)
        self.badge.show_text("Simulated" * self._simulated, colours.warning)
        self.notice.setText("" if self._simulated else saves.note)
        self.notice.setVisible(bool(self.notice.text()))
        tint(self.notice, colours.warning)

    @property
    def _current(self) -> LevelRecord | None:
        number = self.table.current
        return self.sheet[number] if number is not None and number < len(self.sheet) else None

    def _go_to_level(self, level_id: int) -> None:
        number = next((number for number, each in enumerate(self.sheet) if each.level_id == level_id), 0)
        if number != self.table.current:
            self.table.select(number)
        self._show_level()

    def _show_level(self) -> None:
        if record := self._current:
            self.level.show_record(record)
            self.totals.setText(f"{record.pack} totals. {self.packs[record.pack].totals.in_words()}")

    def _replay_best(self, number: int) -> None:
        if best := self.sheet[number].history.any_percent:
            self.replay(best)

    def _open_progress(self, level_id: int) -> None:
        self.selection.choose_level(level_id)
        self.context.open("Progress")

    def _cells(self, number: int) -> list[Cell]:
        record, faint = self.sheet[number], theme.current().faint
        code, name, saved, prisms, any_percent, hundred_percent, rank, _ = record.cells()
        best = "" if record.best is None else game_time(record.best)
        cells = (
            Cell(code, colour=faint),
            Cell(name, name.casefold(), None if best else faint),
            Cell(rank, (*RANKS, rank).index(rank) if rank else None, rank_colour(record.rank), bold=True),
            Cell(saved, bold=saved == best),
            Cell(prisms, record.saved.prisms if record.saved else None, faint),
            Cell(any_percent, bold=any_percent == best),
            Cell(hundred_percent, bold=hundred_percent == best),
            _next_rank(record),
        )
        return [cell for cell, each in zip(cells, COLUMNS, strict=True) if each in self._columns]


def _reach_cells(record: LevelRecord, wanted: NextRank) -> tuple[Cell, ...]:
    to_go = Cell("prisms" if wanted.needs_prisms else game_time(wanted.ticks), hint=wanted.needs)
    return Cell(record.info.name), to_go, Cell(wanted.rank, RANKS.index(wanted.rank), rank_colour(wanted.rank), True)


def _next_rank(record: LevelRecord) -> Cell:
    if wanted := record.next_rank:
        return Cell(str(wanted), wanted.ticks)
    ticks, thresholds = record.best_with_every_prism, record.info.thresholds
    if record.rank != RANKS[0] or ticks is None or not thresholds:
        return Cell("")
    spare = thresholds[0] * TICKS_PER_GAME_SECOND - ticks
    return Cell(f"{game_time(spare)} inside S+" * (spare >= 0), "", theme.current().faint)
