"""One attempt against another: the gap, speeds and keys on one axis, both on the level, and their splits."""

import time

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent

from companion.errors import CompanionError
from companion.recording.timeline import Timeline
from companion.runs import summaries
from companion.runs.attempts import START, Attempt, Replay
from companion.runs.race.ghosts import Ghost, Own, needed_for
from companion.runs.race.versus import Track, Versus
from companion.runs.splits import Split as MarkSplit
from companion.times import TICKS_PER_SECOND, game_time
from companion.ui import theme
from companion.ui.level_view.scene import Moment, Role
from companion.ui.level_view.widget import LevelView
from companion.ui.model.discretion import without_user_name
from companion.ui.model.route import figure_at, route_of, setback_markers
from companion.ui.model.standing import gap_in_words
from companion.ui.panel import Context
from companion.ui.panels.splits import GAP_HINT, gap_cell
from companion.ui.runner.page import LEAST_HEIGHT, NOTHING_YET, FillingSplit, RunnerPage
from companion.ui.runner.versus_chart import VersusChart
from companion.ui.widgets import (
    Badge,
    Column,
    Flow,
    Line,
    Split,
    Table,
    card,
    choice,
    column,
    label,
    refill,
    row,
    tool_button,
)

LATEST_OFFERED = 100
"""Besides bests, starred attempts and those chosen on the Attempts page."""
FRAME = 16
"""Milliseconds."""
SPLIT_COLUMNS = (
    "Split",
    Column("This", True),
    Column("Other", True),
    Column("Gap", True, GAP_HINT),
    Column("Change", True, "Gained (−) or lost (+) since the split before"),
)


class ComparePage(RunnerPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.versus: Versus | None = None
        self.place = 0.0
        """The cursor, as the first attempt's level timer."""
        self._shown: object = None
        self._rows: list[MarkSplit] = []
        self._firsts: list[Attempt] = []
        self._others: list[Attempt | Own] = []
        self.first_box = choice([], lambda number: self.selection.choose(self._firsts[number]), "This attempt")
        self.other_box = choice([], self._choose_other, "The other attempt, or a ghost")
        self.swap = tool_button("compare", self._swap, "Swap the two")
        hint = "By place, the other attempt is shifted so that both come to each block together"
        self.line_up = choice(["line up by place", "line up by time"], lambda _: self._draw(), hint)
        self.play = tool_button("play", self._play_or_pause, "Play both on the level")
        self.chart, self.view, self.splits = VersusChart(), LevelView(), Table(SPLIT_COLUMNS)
        self.ours_badge, self.theirs_badge, self.reading = Badge(), Badge(), Line(bold=True)
        self.remark = label(faint=True, wrap=True, scale=theme.SMALL)
        self.chart.pointed.connect(self.go_to)
        self.view.route_clicked.connect(self._route_clicked)
        self.splits.chosen.connect(self._go_to_split)
        for touched in (self.chart.pointed, self.view.route_clicked, self.splits.chosen, self.play.clicked):
            touched.connect(lambda *_: self.selection.hold())
        self._playing, self._played_at = QTimer(self, interval=FRAME), 0.0
        self._playing.timeout.connect(self._advance)

        for part in (self.view, self.splits):
            part.setMinimumHeight(LEAST_HEIGHT)
        controls = row(self.play, self.reading, self.line_up, grow=self.reading)
        names = Flow(self.ours_badge, self.theirs_badge)
        charts = card("", column(names, self.chart, controls, self.remark, grow=self.chart))
        charts.setMinimumHeight(3 * LEAST_HEIGHT)
        side = Split(card("", self.view), card("Splits", self.splits), shares=(3, 2), upright=True)
        both = FillingSplit(charts, side, shares=(3, 2))
        choosing = Flow(self.level_box, self.first_box, label("against", faint=True), self.other_box, self.swap)
        self.setLayout(column(choosing, both, grow=both))
        self.follow(self._forget, self.workspace.levels_changed, self.workspace.model_changed)
        self.follow(self._redraw, self.selection.changed, self.workspace.levels_changed, self.workspace.model_changed)

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()

    def go_to(self, place: float) -> None:
        if not (versus := self.versus):
            return
        self.place = place = min(max(place, 0), self._end(versus))
        ours, theirs = versus.ours, versus.theirs_by_time
        at = ours.index_at(place)
        figures = (
            figure_at(ours.replay.timeline, at),
            figure_at(theirs.replay.timeline, theirs.index_at(place), Role.GHOST),
        )
        self.view.show_moment(Moment([figure for figure in figures if figure]))
        self.chart.show_cursor(place)
        gap = versus.gaps[at - ours.replay.attempt.start]
        words = "" if np.isnan(gap) else f"  ·  {gap_in_words(int(gap))} the other"
        self.reading.show_text("At " + game_time(int(place)) + words)

    def _forget(self) -> None:
        self._shown = None

    def _redraw(self) -> None:
        library, entry, against = self.workspace.library.current, self.selection.entry, self.selection.against
        self._offer(entry, against)
        if entry is None:
            self._fail(NOTHING_YET)
            return
        entry = self.workspace.library.up_to_date(entry)
        others = [against] if isinstance(against, Attempt) else needed_for(entry, against, library)
        wanted = (entry, against, others, self.selection.segment)
        if wanted == self._shown:
            return
        self._shown = wanted

        def compare(opened: list[Timeline]) -> None:
            timelines = {id(each): timeline for each, timeline in zip(others, opened[1:], strict=True)}

            def timeline_of(each: Attempt) -> Timeline:
                return timelines[id(each)] if id(each) in timelines else self.workspace.library.timeline_of(each)

            ours = Replay(opened[0], entry)
            if isinstance(against, Attempt):
                self._show(entry, ours, Ghost(summaries.attempt_name(against), Replay(opened[1], against)))
                return
            try:
                self._show(entry, ours, self.workspace.ghosts.make(ours, against, timeline_of))
            except CompanionError as error:
                self._fail(without_user_name(str(error)))

        self.open_entries([entry, *others], compare, self._fail)

    def _offer(self, entry: Attempt | None, against: Attempt | Own) -> None:
        attempts = self.selection.attempts
        histories = self.workspace.library.current.players(self.selection.level_id).values()
        special = {
            id(each)
            for each in (
                entry,
                against,
                *(best for one in histories for best in (one.any_percent, one.hundred_percent)),
            )
        }
        older = len(attempts) - LATEST_OFFERED
        offered = [
            (number, each)
            for number, each in enumerate(attempts)
            if number >= older or each.note.starred or id(each) in special
        ][::-1]
        names = [
            f"#{number + 1}  {summaries.attempt_name(each)[:60]}" + "  ★" * each.note.starred
            for number, each in offered
        ]
        self._firsts = [each for _, each in offered]
        self._others = [*Own, *self._firsts]
        refill(self.first_box, names, self._firsts.index(entry) if entry else -1)
        refill(self.other_box, [*(each.value for each in Own), *names], self._others.index(against))
        self.swap.setEnabled(isinstance(against, Attempt))

    def _choose_other(self, number: int) -> None:
        if entry := self.selection.entry:
            self.selection.choose(entry, self._others[number])

    def _swap(self) -> None:
        if isinstance(against := self.selection.against, Attempt):
            self.selection.choose(against, self.selection.entry)

    def _fail(self, why: str) -> None:
        self.versus, self.splits.empty = None, why
        self._pause()
        self.chart.clear()
        self.splits.show_rows([])
        self.view.show_visited(np.zeros((0, 3)))
        self.view.show_routes([])
        self.view.show_markers([])
        self.view.show_moment(Moment())
        self.ours_badge.show_text("", theme.current().accent)
        self.theirs_badge.show_text("", theme.current().ghost)
        self.reading.show_text(why)
        self.remark.hide()

    def _show(self, entry: Attempt, ours: Replay, ghost: Ghost) -> None:
        self.versus, colours = Versus(ours, ghost.replay), theme.current()
        self.ours_badge.show_text(f"This: {summaries.attempt_name(entry)[:60]}", colours.accent)
        self.theirs_badge.show_text(f"Other: {ghost.name[:60]}", colours.ghost)
        self.remark.setText(ghost.remark)
        self.remark.setVisible(bool(ghost.remark))

        routes = [route_of(ghost.replay)._replace(dashed=True), route_of(ours)._replace(colour=colours.accent.name())]
        level_id = entry.level_id
        if level := None if level_id is None else self.workspace.levels.file(level_id):
            self.view.show_level(level)
        else:
            self.view.show_visited(np.concatenate([route.points for route in routes]))
        self.view.show_routes(routes)
        self.view.show_markers(setback_markers(entry))

        history = self.workspace.library.current.history(entry.level_id, entry.player)
        self._rows = history.splits(entry, ghost.replay.attempt)
        self.splits.empty = "Neither attempt reached a checkpoint or the exit."
        self.splits.show_rows([_split_cells(each) for each in self._rows])
        self._draw()

    def _draw(self) -> None:
        if versus := self.versus:
            self.chart.show_versus(versus, self._theirs(versus))
            arrivals, end = versus.ours.arrivals(), self._end(versus)
            here, there = self.selection.segment or (START, None)
            first, last = arrivals.get(here, 0), end if there is None else arrivals.get(there, end)
            self.chart.show_stretch(first, last, end)
            self.go_to(first)

    def _theirs(self, versus: Versus) -> Track:
        return versus.theirs_by_time if self.line_up.currentIndex() else versus.theirs_by_place

    def _end(self, versus: Versus) -> float:
        return float(max(versus.ours.across[-1], self._theirs(versus).across[-1]))

    def _route_clicked(self, number: int, index: int) -> None:
        if versus := self.versus:
            track = versus.ours if number else versus.theirs_by_time
            self.go_to(track.across[index - track.replay.attempt.start])

    def _go_to_split(self, number: int) -> None:
        if self.versus:
            self.go_to(self.versus.ours.arrivals().get(self._rows[number].mark, self.place))

    def _play_or_pause(self) -> None:
        if self._playing.isActive() or not self.versus:
            self._pause()
            return
        if self.place >= self._end(self.versus):
            self.go_to(0)
        self._played_at = time.perf_counter()
        self._playing.start()
        self.play.show_icon("pause")

    def _pause(self) -> None:
        self._playing.stop()
        self.play.show_icon("play")

    def _advance(self) -> None:
        before, self._played_at = self._played_at, time.perf_counter()
        self.go_to(self.place + (self._played_at - before) * TICKS_PER_SECOND)
        if not self.versus or self.place >= self._end(self.versus):
            self._pause()


def _split_cells(split: MarkSplit) -> tuple[object, ...]:
    times = (game_time(ticks) or "–" for ticks in (split.ours, split.theirs))
    change = game_time(split.change, signed=True)
    return summaries.mark_name(split.mark).capitalize(), *times, gap_cell(split), change
