"""The figures at the cursor."""

from PySide6.QtWidgets import QGridLayout

from companion.judge.verdicts import Verdict
from companion.runs.splits import pace_of
from companion.sim.state import State
from companion.text import counted
from companion.times import game_time
from companion.ui import theme
from companion.ui.glossary import explain
from companion.ui.model.picture import TITLES
from companion.ui.model.reading import forecast_at, forecast_refusal, ghost_gap, observed_at, signed, verdict_sentence
from companion.ui.model.standing import gap_in_words, has_finished
from companion.ui.panel import Context, Panel
from companion.ui.panels.cube_view import CubeView
from companion.ui.widgets import STRETCH, Line, column, label, row, tint, tooltip

NONE = "–"


def _ticks(count: int | None) -> str:
    return NONE if count is None else counted(count, "tick")


class Readout(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self.cube = CubeView(context)
        self.clock, self.details = Line(scale=theme.FIGURE, bold=True, room_for="0:00.00"), Line(faint=True)
        self.gap, self.gap_note = Line(scale=theme.FIGURE, bold=True, right=True), Line(faint=True)
        self.clock.setToolTip(tooltip(explain("game time")))
        self.gap.setToolTip(tooltip(f"{explain('gap')} Here it is in ticks."))
        self.verdict = label(wrap=True)
        self.verdict.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.apart = Line()

        values = QGridLayout()
        values.setVerticalSpacing(3)
        values.setContentsMargins(0, theme.TIGHT, 0, 0)
        self.headings = [Line(right=True, scale=theme.SMALL, room_for="Difference") for _ in range(3)]
        self.cells = [[Line(right=True) for _ in self.headings] for _ in TITLES]
        for line, cells in enumerate([self.headings, *self.cells]):
            for place, cell in enumerate(cells, 1):
                values.addWidget(cell, line, place)
        for line, name in enumerate(TITLES, 1):
            values.addWidget(label(name), line, 0)

        ahead = QGridLayout()
        ahead.setVerticalSpacing(0)
        self.ahead = [Line(bold=True) for _ in range(3)]
        for place, name in enumerate(("Lands in", "Fullspeed in", "Boost left")):
            ahead.addWidget(label(name, scale=theme.SMALL, faint=True), 0, place)
            ahead.addWidget(self.ahead[place], 1, place)
            ahead.setColumnStretch(place, 1)

        clocks = column(row(self.clock, self.gap, grow=self.gap), self.details, self.gap_note)
        clocks.setSpacing(2)
        layout = column(row(clocks, self.cube, grow=clocks), values, self.apart, self.verdict, ahead, STRETCH)
        layout.setContentsMargins(theme.MARGIN, theme.TIGHT, theme.MARGIN, theme.TIGHT)
        layout.setSpacing(theme.TIGHT)
        self.setLayout(layout)
        self.follow(self._redraw, workspace.cursor_moved, workspace.verdicts_changed, workspace.ghosts.changed)

    def _redraw(self) -> None:
        workspace, cursor = self.workspace, self.workspace.viewport.cursor
        if cursor is None:
            return
        comparison, colours = workspace.comparison, theme.current()
        self._show_clock(cursor)

        match, mismatch = (comparison.verdict[cursor] == each for each in (Verdict.MATCH, Verdict.MISMATCH))
        self.verdict.setText(verdict_sentence(comparison, cursor))
        refusal = forecast_refusal(comparison)
        tint(self.verdict, colours.bad if mismatch else colours.good if match else colours.faint)

        live, forecast = observed_at(comparison, cursor), forecast_at(comparison, cursor)
        self._show_values(cursor, live)
        self.ahead[0].show_text("no forecast" if refusal else _ticks(forecast.ticks_to_landing if forecast else None))
        self.ahead[0].setToolTip(refusal and tooltip(refusal))
        to_fullspeed = forecast.ticks_to_fullspeed if forecast else None
        self.ahead[1].show_text("reached" if to_fullspeed == 0 else _ticks(to_fullspeed))
        self.ahead[2].show_text(_ticks(max(live.prism_boost_timer, 0) if live else None))
        self._show_gap()

    def _show_clock(self, cursor: int) -> None:
        workspace, ticks = self.workspace, self.workspace.timeline.ticks
        # A tick that may still be corrected has no final time, and finding its attempt is slow.
        attempt = None if cursor >= workspace.session.final_length else workspace.attempt
        if attempt and attempt.final_ticks is not None and has_finished(attempt, cursor):
            rank = attempt.rank(workspace.levels)
            self.clock.show_text(game_time(attempt.final_ticks), theme.current().accent)
            note = "final time" + (f", rank {rank}" if rank else "")
        else:
            total = ticks.at("level_prisms", cursor)
            self.clock.show_text(game_time(ticks.at("timer", cursor) or 0))
            note = f"{ticks.at('prisms', cursor)}{'' if total is None else f' of {total}'} prisms"
        self.details.show_text(f"tick {ticks.at('tick', cursor)}  ·  {note}")

    def _show_values(self, cursor: int, live: State | None) -> None:
        workspace, colours = self.workspace, theme.current()
        comparison, second = workspace.comparison, workspace.viewport.second
        self.apart.setVisible(second is not None)
        if second is None:
            headings, other = ("Observed", "Predicted", "Difference"), comparison.predicted_at(cursor)
        else:
            second, position = min(second, len(comparison) - 1), workspace.timeline.position
            headings, other = ("Cursor", "Second", "Difference"), observed_at(comparison, second)
            apart = abs(int(position[cursor] - position[second]))
            self.apart.show_text(f"{_ticks(apart)} apart: {game_time(apart)} on the game's clock")
        for heading, text in zip(self.headings, headings, strict=True):
            heading.show_text(text, colours.faint)
        for value, (first, middle, last) in enumerate(self.cells):
            first.show_text(str(live[value]) if live else NONE)
            middle.show_text(str(other[value]) if other else NONE)
            difference = live[value] - other[value] if live and other else None
            colour = colours.faint if not difference else colours.bad if second is None else None
            last.show_text(NONE if difference is None else signed(difference).replace(",", ""), colour)

    def _show_gap(self) -> None:
        ghosts = self.workspace.ghosts
        gap, race = ghost_gap(self.workspace), ghosts.race()
        self.gap.show_text("" if gap is None else signed(gap), theme.current().of_pace(pace_of(gap or 0)))
        if race is None:
            self.gap_note.show_text(ghosts.why_not if ghosts.choice else "")
            return
        name = "the simulated ghost" if race.ghost.attempt.simulated else "the ghost"
        self.gap_note.show_text(f"not yet on the route of {name}" if gap is None else f"{gap_in_words(gap)} {name}")
