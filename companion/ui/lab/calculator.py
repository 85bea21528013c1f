"""Plan a route and see what the rules make of it, with no game."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox

from companion.errors import CompanionError
from companion.sim.constants import STALE_STEPS, Constants
from companion.sim.language import Leg, parse_route
from companion.sim.rolling import at_rest
from companion.sim.route import Journey, Piece, travel
from companion.sim.ruled_tick import check_simulable
from companion.sim.rules import Grade, Rule
from companion.sim.state import VALUES, Cube, Phase
from companion.times import game_time
from companion.ui import theme
from companion.ui.model.picture import Curve, Ink, Mark, Picture, at, value_lanes
from companion.ui.model.reading import Motion, cube_at, motion_at, observed_at
from companion.ui.panel import Context, Panel
from companion.ui.plots.legend import Key
from companion.ui.plots.stack import Stack
from companion.ui.widgets import Flow, Line, Split, Table, button, card, column, label, row

CUBES = {"Normal cube": Cube.NORMAL, "Minicube": Cube.MINI, "Other cube": Cube.OTHER}
ADDITIONS = {
    "Step": ("flat 1", "Roll on by a step"),
    "Climb": ("climb 1", "Climb a block"),
    "Turn": ("turn", "The next step goes another way"),
    "Fall": ("fall 1", "Drop by a block"),
    "Prism": ("prism", "Collect a prism before the next step"),
    "Shrink": ("shrink", "Become a minicube"),
    "Grow": ("grow", "Return to full size"),
    "Let go": ("hold 6, let go", "Hold the key for 6 ticks, then let go until the cube is at rest"),
    "Stop": ("stop 10", "No key for 10 ticks"),
}


class Plan(NamedTuple):
    text: str
    legs: list[Leg]
    start: Motion

    def journey(self, constants: Constants) -> Journey:
        return travel(self.start.state, self.legs, self.start.cube, constants, self.start.phase)


def _name(piece: Piece) -> str:
    return "prism, " * piece.after_prism + "turn, " * (Rule.TURN in piece.rules) + piece.kind


class Calculator(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self._rolling: Motion | None = None
        self._plan: Plan | None = None
        self._pinned: Plan | None = None
        self.cube, self.route = QComboBox(), QLineEdit("flat 4, prism, flat 6, climb 1, turn, flat 3, fall 1, flat 2")
        self.route.setCursorPosition(0)
        self.cube.addItems(list(CUBES))
        self.route.setPlaceholderText("For example: flat 5, prism, climb 2, stop 10, flat 3")
        self.steps = QSpinBox(prefix="Steps since last prism: ", maximum=9999, value=STALE_STEPS)
        self.boost = QSpinBox(prefix="Boost: ", maximum=9999)
        self.note, self.answer = Line(), Line(scale=1.15, bold=True)
        self.from_cursor = button(
            "Start from the cursor", self._start_from_cursor, "Take the cube's state from the plots"
        )
        self.pin = button("Pin this route", self._toggle_pin, "Keep it, then change the route to compare the two")
        self.stack, self.table = Stack(), Table(("Move", "Ticks", "Total", "Speed", "Rules"), [1, 2, 3])
        self.stack.pan_and_zoom_freely()
        for signal in (self.cube.activated, self.steps.valueChanged, self.boost.valueChanged):
            signal.connect(self._start_from_rest)
        self.route.textChanged.connect(self._calculate)

        start = (self.cube, self.steps, self.boost, self.from_cursor)
        additions = [button(text, partial(self._add, words), tip) for text, (words, tip) in ADDITIONS.items()]
        results = Split(card("", self.stack), card("", self.table), shares=(2, 1))
        route = row(label("Route"), self.route, self.pin, grow=self.route)
        adding = Flow(label("Add"), *additions)
        self.setLayout(column(Flow(*start), route, adding, self.answer, self.note, results, grow=results))
        self.follow(self._calculate, workspace.constants_changed)
        self.follow(self.refresh, workspace.cursor_moved)

    def refresh(self) -> None:
        self.from_cursor.setEnabled(self.workspace.viewport.cursor is not None)

    def _add(self, words: str) -> None:
        self.route.setText(", ".join(filter(None, (self.route.text().strip(" ,"), words))))

    def _start_from_rest(self) -> None:
        self._rolling = None
        self._calculate()

    def _start_from_cursor(self) -> None:
        comparison, cursor = self.workspace.comparison, self.workspace.viewport.cursor
        state = None if cursor is None else observed_at(comparison, cursor)
        if state and cursor is not None:
            self.cube.setCurrentIndex(list(CUBES.values()).index(cube_at(comparison, cursor)))
            self.steps.setValue(state.steps_since_last_prism)
            self.boost.setValue(state.prism_boost_timer)
            self._rolling = motion_at(comparison, cursor)
            self._calculate()

    def _toggle_pin(self) -> None:
        self._pinned = None if self._pinned else self._plan
        self.pin.setText("Unpin" if self._pinned else "Pin this route")
        self._calculate()

    def _calculate(self) -> None:
        constants = self.workspace.constants
        resting = at_rest(self.steps.value(), self.boost.value(), constants)
        start = self._rolling or Motion(resting, CUBES[self.cube.currentText()], Phase.FLAT)
        origin = f"rolling at speed {start.state.speed}, angle {start.state.angle}" if self._rolling else "from rest"
        self.note.show_text(f"Starts {origin}.", theme.current().faint)
        try:
            plan = Plan(self.route.text(), parse_route(self.route.text()), start)
            journey, pinned = plan.journey(constants), self._pinned and self._pinned.journey(constants)
        except CompanionError as error:
            self.answer.show_text(str(error), theme.current().bad)
            return
        self._plan, ticks = plan, len(journey.states)
        answer = f"{ticks} ticks ({game_time(ticks)} on the game's clock)"
        if pinned and self._pinned:
            saved = len(pinned.states) - ticks
            verdict = f"{abs(saved)} {'fewer' if saved > 0 else 'more'} than" if saved else "the same as"
            answer += f": {verdict} the pinned route ({self._pinned.text})"
        self.answer.show_text(answer)
        guessed = sorted({rule.title for each in journey.pieces for rule in each.rules if rule.grade is Grade.GUESSED})
        if guessed:
            self.note.show_text(f"Starts {origin}. Guessed rules used: {', '.join(guessed)}.", theme.current().faint)
        try:
            check_simulable(constants, other=start.cube is Cube.OTHER)
        except CompanionError as error:
            self.note.show_text(str(error), theme.current().warning)
        self.table.show_rows(
            [(_name(each), each.ticks, each.ends_at, each.state.speed, each.grade.value) for each in journey.pieces]
        )
        self._draw(journey, pinned, constants)

    def _draw(self, journey: Journey, pinned: Journey | None, constants: Constants) -> None:
        curves: list[list[Curve]] = [[] for _ in VALUES]
        for ink, each in ((Ink.LIVE, journey), (Ink.PREDICTED, pinned)):
            if each and each.states:
                for lane, values in zip(curves, np.array(each.states, float).T, strict=True):
                    lane.append(Curve(ink, np.arange(1.0, len(values) + 1), values))
        pieces = journey.pieces
        marks = {
            Mark.STEP: at(np.array([each.ends_at for each in pieces if each.kind in ("flat", "climb")])),
            Mark.PRISM: at(np.array([each.ends_at - each.ticks + 1 for each in pieces if each.after_prism])),
            Mark.CLIMB: np.array(
                [(each.ends_at - each.ticks, each.ends_at) for each in pieces if each.kind == "climb"]
            ).T,
        }
        keys: list[Key] = [(Ink.LIVE, "this route, simulated"), *([(Ink.PREDICTED, "pinned route")] if pinned else [])]
        longest = max(len(journey.states), len(pinned.states) if pinned else 0, 10)
        picture = Picture(0, 1.14 * longest, value_lanes(constants, curves), marks)
        self.stack.show_picture(picture, keys + [(mark, mark.value) for mark in marks])
