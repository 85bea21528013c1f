"""The figures at the cursor."""

from PySide6.QtWidgets import QGridLayout

from companion.judge.verdicts import Verdict
from companion.runs.summaries import prisms
from companion.sim.state import State
from companion.text import counted
from companion.times import game_time
from companion.ui import theme
from companion.ui.glossary import explain
from companion.ui.model.picture import TITLES
from companion.ui.model.reading import forecast_at, forecast_refusal, observed_at, signed, verdict_sentence
from companion.ui.panel import Context, Panel
from companion.ui.widgets import STRETCH, Line, Remark, column, label, row, tooltip

NONE = "–"


def _ticks(count: int | None) -> str:
    return NONE if count is None else counted(count, "tick")


class Readout(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self.clock, self.details = Line(scale=theme.FIGURE, bold=True, room_for="0:00.00"), Line(faint=True)
        self.clock.setToolTip(tooltip(explain("timer")))
        self.verdict = Remark(lines=2)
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

        layout = column(
            row(self.clock, self.details, grow=self.details), values, self.apart, self.verdict, ahead, STRETCH
        )
        layout.setContentsMargins(theme.MARGIN, theme.TIGHT, theme.MARGIN, theme.TIGHT)
        layout.setSpacing(theme.TIGHT)
        self.setLayout(layout)
        self.follow(self._redraw, workspace.cursor_moved, workspace.verdicts_changed, workspace.attempt_changed)

    def _redraw(self) -> None:
        workspace, cursor = self.workspace, self.workspace.viewport.cursor
        if cursor is None:
            return
        comparison, colours = workspace.comparison, theme.current()
        self._show_clock(cursor)

        match, mismatch = (comparison.verdict[cursor] == each for each in (Verdict.MATCH, Verdict.MISMATCH))
        refusal = forecast_refusal(comparison)
        self.verdict.say(
            verdict_sentence(comparison, cursor), colours.bad if mismatch else colours.good if match else None
        )

        live, forecast = observed_at(comparison, cursor), forecast_at(comparison, cursor)
        self._show_values(cursor, live)
        self.ahead[0].show_text("no forecast" if refusal else _ticks(forecast.ticks_to_landing if forecast else None))
        self.ahead[0].setToolTip(refusal and tooltip(refusal))
        to_fullspeed = forecast.ticks_to_fullspeed if forecast else None
        self.ahead[1].show_text("reached" if to_fullspeed == 0 else _ticks(to_fullspeed))
        self.ahead[2].show_text(_ticks(max(live.prism_boost_timer, 0) if live else None))

    def _show_clock(self, cursor: int) -> None:
        ticks, attempt = self.workspace.timeline.ticks, self.workspace.attempt
        if attempt and attempt.final_ticks is not None and cursor == attempt.stop - 1:
            self.clock.show_text(game_time(attempt.final_ticks), theme.current().accent)
            note = "final time"
        else:
            self.clock.show_text(game_time(ticks.at("timer", cursor)))
            note = f"{prisms(ticks.at('prisms', cursor) or 0, ticks.at('level_prisms', cursor))} prisms"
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
