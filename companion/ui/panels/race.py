"""The panels of the Race layout. They only draw what `runs/standing.py` has worked out."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QPainter, QPaintEvent

from companion.runs.splits import Pace, Split, pace_of
from companion.runs.standing import Contest, Standing
from companion.runs.summaries import mark_name, prisms
from companion.text import counted
from companion.times import Clock, game_time
from companion.ui import theme
from companion.ui.glossary import explain
from companion.ui.model.standings import CLOCK_INTERVAL, best_note
from companion.ui.panel import Context, Panel
from companion.ui.widgets import STRETCH, Badge, Cell, Column, Line, Remark, Table, Tile, column, row, spaced, tooltip
from companion.ui.widgets.keys import draw_keys, held_at

GAP = Column(
    "Gap",
    True,
    "Behind (+) or ahead (−). Green is ahead and red behind, paler if the last segment went the other way. "
    "Gold, with a star, is your best segment yet.",
)
TIME = Column("Time", True, "Yours once you are there; until then, in grey, the time to beat.")


def gap_cell(split: Split, clock: Clock) -> Cell:
    icon = "starred" if split.pace is Pace.BEST_SEGMENT else ""
    colour, hint = theme.current().of_pace(split.pace), (split.pace or "").capitalize()
    return Cell(clock.text(split.gap, signed=True), split.gap, colour, bold=True, icon=icon, hint=hint)


def _split_cells(name: str, split: Split, clock: Clock) -> tuple[Cell, ...]:
    faint = theme.current().faint
    if split.ours is None:
        return Cell(name, colour=faint), Cell(""), Cell(clock.text(split.theirs) or "–", colour=faint)
    return Cell(name), gap_cell(split, clock), Cell(clock.text(split.ours), bold=True)


def _show_splits(table: Table, rows: Sequence[tuple[Split, Sequence[object]]]) -> None:
    if rows != table.items:  # the cursor moves far more often than it passes a checkpoint
        table.show_items(rows)
        table.select(max((number for number, (split, _) in enumerate(rows, 1) if split.ours is not None), default=0))


class Timer(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.clock = Line(scale=theme.CLOCK, bold=True, room_for="00.00")
        self.clock.setToolTip(tooltip(explain("timer")))
        self.details, self.rank, self.new_best = Line(faint=True), Badge(), Badge()
        self.gap, self.best = Tile("Gap", in_panel=True), Tile("Best", in_panel=True)
        badges = spaced(2, column(STRETCH, row(STRETCH, self.rank), row(STRETCH, self.new_best), STRETCH))
        times = spaced(0, column(row(self.clock, badges, grow=self.clock), self.details))
        layout = column(times, STRETCH, row(self.gap, self.best))
        layout.setContentsMargins(theme.MARGIN, 0, theme.MARGIN, theme.GAP)
        self.setLayout(layout)
        changes = (self.workspace.cursor_moved, context.standings.changed)
        self.follow(self._show_clock, *changes, every_frame=True)
        self.follow(self._show_standing, *changes)

    def _show_clock(self) -> None:
        contest, cursor = self.context.standings.shown(), self.workspace.viewport.cursor or 0
        colour = theme.current().accent if contest and contest.result_at(cursor) else None
        self.clock.show_text(game_time(contest.time_at(cursor)) if contest else "–", colour)

    def _show_standing(self) -> None:
        contest, cursor, colours = self.context.standings.shown(), self.workspace.viewport.cursor or 0, theme.current()
        result = contest and contest.result_at(cursor)
        self.rank.show_text(f"Rank {result.rank}" if result and result.rank else "", colours.accent)
        self.new_best.show_text(result.new_best if result else "", colours.gold)
        if contest is None:
            self.details.show_text("The cursor is not in an attempt")
            self.gap.show_value("")
            self.best.show_value("")
            return
        attempt, ticks = contest.run.attempt, self.workspace.timeline.ticks
        taken, deaths, edge = (ticks.at(name, cursor) or 0 for name in ("prisms", "deaths", "total_edge_time"))
        if result:
            taken, deaths, edge = attempt.prisms, attempt.deaths, attempt.edge_ticks
        parts = [f"{prisms(taken, attempt.level_prisms)} prisms", counted(deaths, "death")]
        self.details.show_text("  ·  ".join([*parts, f"edge time {game_time(edge)}"] if edge else parts))
        self.best.show_value(game_time(contest.best), best_note(contest.record, self.context.library.book))
        self._show_gap(contest, contest.at(cursor))

    def _show_gap(self, contest: Contest, standing: Standing) -> None:
        colours, gap = theme.current(), standing.gap
        if gap is None:
            self.gap.show_value("", "not yet on its route" if contest.rival else "nobody to race yet")
        elif standing.is_held:
            self.gap.show_value(f"({game_time(gap, signed=True)})", "held: routes apart", colours.faint)
        else:
            words = "even" if gap == 0 else "behind" if gap > 0 else "ahead"
            self.gap.show_value(game_time(gap, signed=True), words, colours.of_pace(pace_of(gap)))


class Splits(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        theirs = Column("Ghost", True, optional=True)
        change = Column("Change", True, "Gained (−) or lost (+) since the split before", optional=True)
        self.table = Table((Column("Split", stretch=True), GAP, TIME, theirs, change), lambda each: each[1])
        self.table.chosen.connect(lambda each: self._go_to(each[0].mark))
        self.against = Remark(scale=theme.SMALL)
        self.setLayout(column(self.table, row(self.against, margin=theme.TIGHT), margin=theme.TIGHT, grow=self.table))
        self.follow(self._redraw, self.workspace.cursor_moved, context.standings.changed)

    def _redraw(self) -> None:
        contest, rows = self.context.standings.shown(), []
        for split in contest.at(self.workspace.viewport.cursor or 0).splits if contest else ():
            cells = _split_cells(mark_name(split.mark).capitalize(), split, Clock.GAME)
            more = ("", "") if split.ours is None else (game_time(split.theirs), game_time(split.change, signed=True))
            rows.append((split, (*cells, *more)))
        _show_splits(self.table, rows)
        rival = contest and contest.rival
        against = f"Against {rival.name}. {rival.remark}" if rival else ""
        self.against.say(f"{contest.remark} {against}".strip() if contest else "")

    def _go_to(self, mark: int) -> None:
        if attempt := self.workspace.attempt:
            for each in attempt.marks:
                if each.checkpoint == mark:
                    self.workspace.go_to(each.at)


class WholeRun(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.clock = Tile("Run", "In the clock and the category that are chosen in Runs.", in_panel=True)
        self.possible = Tile("Best possible", "If every level from here on is your best yet.", in_panel=True)
        self.table = Table((Column("Level", stretch=True), GAP, TIME), lambda each: each[1])
        self.setLayout(column(row(self.clock, self.possible), self.table, margin=theme.GAP))
        self._ticking = QTimer(self, singleShot=True, interval=CLOCK_INTERVAL)
        self._ticking.timeout.connect(self._redraw)
        standings = context.standings
        self.follow(self._redraw, self.workspace.cursor_moved, standings.changed, standings.run_changed)

    def _redraw(self) -> None:
        workspace, standings = self.workspace, self.context.standings
        contest, viewport = standings.shown(), workspace.viewport
        run = contest and standings.run(workspace.source, contest, viewport.cursor or 0, now=viewport.following)
        if not run:
            self.clock.show_value("")
            self.possible.show_value("")
            self.table.show_items([])
            return
        note = "its start was not seen" if run.time is None else self.context.runs.clock_name.value.lower()
        self.clock.show_value(run.clock.text(run.time), note)
        self.possible.show_value(run.clock.text(run.best_possible))
        names = [workspace.levels.info(each).name for each in run.level_ids]
        _show_splits(self.table, [(each, _split_cells(names[each.mark], each, run.clock)) for each in run.splits])
        if viewport.moving and self.isVisible():
            self._ticking.start()


class HeldKeys(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.held: frozenset[str] | None = None
        self.follow(self._redraw, self.workspace.cursor_moved, every_frame=True)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_keys(painter, QRectF(self.rect()), self.held, theme.current())

    def _redraw(self) -> None:
        cursor = self.workspace.viewport.cursor
        if (held := None if cursor is None else held_at(self.workspace.timeline, cursor)) != self.held:
            self.held = held
            self.update()
