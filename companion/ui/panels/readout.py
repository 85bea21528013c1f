"""The figures at the cursor."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from companion.game.clock import game_time, real_time
from companion.judge.verdicts import Verdict
from companion.sim.state import State
from companion.ui import theme
from companion.ui.model.reading import forecast_at, ghost_gap, observed_at, signed, verdict_sentence
from companion.ui.panel import Context, Panel
from companion.ui.panels.cube_view import CubeView
from companion.ui.widgets import STRETCH, Line, column, label, row, tint

NAMES = ("Speed", "Angle", "Angle speed", "Steps since prism", "Boost timer")
HINTS = (
    "How hard the cube is pushed each tick. It grows until fullspeed.",
    "How far the cube has rolled over its edge. It lands at about 127,000.",
    "How much the angle grows each tick.",
    "The more steps since a prism, the slower the cube speeds up.",
    "Ticks left in which steps do not count against the last prism.",
)
NONE = "–"


def _ticks(count: int | None) -> str:
    return NONE if count is None else f"{count:,} tick{'s' * (count != 1)}"


class Readout(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self.cube = CubeView(context)
        self.clock, self.details = Line(scale=1.7, bold=True), Line()
        self.real_clock, self.gap, self.gap_note = Line(), Line(scale=2.2, bold=True, room_for="+000"), Line()
        self.clock.setToolTip("The game's clock. Its second is 22 ticks, so it runs faster than real time.")
        self.verdict = label(wrap=True)
        self.verdict.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.apart = Line()
        self.gap_note.setFixedHeight(self.gap.sizeHint().height())  # so that nothing jumps when a ghost appears

        values = QGridLayout()
        values.setVerticalSpacing(2)
        self.headings = [Line(right=True, room_for="Difference") for _ in range(3)]
        self.cells = [[Line(right=True) for _ in self.headings] for _ in NAMES]
        for line, cells in enumerate([self.headings, *self.cells]):
            for place, cell in enumerate(cells, 1):
                values.addWidget(cell, line, place)
        for line, (name, hint) in enumerate(zip(NAMES, HINTS, strict=True), 1):
            values.addWidget(title := label(name), line, 0)
            title.setToolTip(hint)

        ahead = QGridLayout()
        ahead.setVerticalSpacing(0)
        self.ahead = [Line(bold=True) for _ in range(3)]
        for place, name in enumerate(("Lands in", "Fullspeed in", "Boost left")):
            ahead.addWidget(label(name, faint=True), 0, place)
            ahead.addWidget(self.ahead[place], 1, place)
            ahead.setColumnStretch(place, 1)

        clocks = column(self.clock, self.real_clock, self.details, STRETCH)
        clocks.setSpacing(1)
        race = row(self.gap, self.gap_note, grow=self.gap_note)
        self.setLayout(
            column(row(clocks, self.cube, grow=clocks), race, values, self.apart, self.verdict, ahead, margin=8)
        )
        self.follow(self.refresh, workspace.cursor_moved, workspace.verdicts_changed, workspace.ghosts.changed)

    def refresh(self) -> None:
        workspace, cursor = self.workspace, self.workspace.viewport.cursor
        if cursor is None:
            return
        ticks, comparison, colours = workspace.timeline.ticks, workspace.comparison, theme.current()
        timer, total = ticks.at("timer", cursor) or 0, ticks.at("level_prisms", cursor)
        self.clock.show_text(game_time(timer))
        self.real_clock.show_text(f"real time {real_time(timer)}  ·  tick {ticks.at('tick', cursor)}", colours.faint)
        prisms = f"{ticks.at('prisms', cursor)}" + ("" if total is None else f" of {total}")
        self.details.show_text(f"prisms {prisms}  ·  deaths {ticks.at('deaths', cursor)}", colours.faint)

        mismatch = comparison.verdict[cursor] == Verdict.MISMATCH
        self.verdict.setText(verdict_sentence(comparison, cursor))
        tint(
            self.verdict, colours.bad if mismatch else colours.good if not comparison.verdict[cursor] else colours.faint
        )

        live, forecast = observed_at(comparison, cursor), forecast_at(comparison, cursor)
        self._show_values(cursor, live)
        self.ahead[0].show_text(_ticks(forecast.ticks_to_landing if forecast else None))
        to_fullspeed = forecast.ticks_to_fullspeed if forecast else None
        self.ahead[1].show_text("reached" if to_fullspeed == 0 else _ticks(to_fullspeed))
        self.ahead[2].show_text(_ticks(max(live.prism_boost_timer, 0) if live else None))
        self._show_gap()

    def _show_values(self, cursor: int, live: State | None) -> None:
        workspace, colours = self.workspace, theme.current()
        comparison, second = workspace.comparison, workspace.viewport.second
        self.apart.setVisible(second is not None)
        if second is None:
            headings, other = ("Live", "Predicted", "Difference"), comparison.predicted_at(cursor)
        else:
            second, position = min(second, len(comparison) - 1), workspace.timeline.position
            headings, other = ("Cursor", "Second", "Difference"), observed_at(comparison, second)
            apart = abs(int(position[cursor] - position[second]))
            self.apart.show_text(f"{_ticks(apart)} apart: {game_time(apart)} game, {real_time(apart)} real")
        for heading, text in zip(self.headings, headings, strict=True):
            heading.show_text(text, colours.faint)
        for value, (first, middle, last) in enumerate(self.cells):
            first.show_text(str(live[value]) if live else NONE)
            middle.show_text(str(other[value]) if other else NONE)
            difference = live[value] - other[value] if live and other else None
            colour = colours.faint if not difference else colours.bad if second is None else None
            last.show_text(NONE if difference is None else signed(difference).replace(",", ""), colour)

    def _show_gap(self) -> None:
        workspace, colours = self.workspace, theme.current()
        racing = bool(workspace.ghosts.rival or workspace.ghosts.race_best)
        self.gap.setVisible(workspace.ghosts.race() is not None)
        self.gap_note.setVisible(racing)
        gap, race = ghost_gap(workspace), workspace.ghosts.race()
        self.gap.show_text(
            NONE if gap is None else signed(gap), colours.faint if not gap else colours.bad if gap > 0 else colours.good
        )
        if race is None:
            self.gap_note.show_text(
                "No ghost yet: it needs another clear of this level"
                if workspace.ghosts.race_best
                else "The ghost has no attempt at this level",
                colours.faint,
            )
            return
        ghost = race.ghost.attempt
        name = "simulated ghost" if ghost.simulated else "ghost"
        final = "" if ghost.final_ticks is None else f" ({game_time(ghost.final_ticks)})"
        standing = "against" if not gap else "ahead of" if gap < 0 else "behind"
        self.gap_note.show_text(f"ticks, {standing} the {name}{final}", colours.faint)
