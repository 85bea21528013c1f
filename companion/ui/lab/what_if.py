"""The Simulate page, the one place to play a route: on a level or on none, from an attempt or from nothing."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QFontDatabase, QSyntaxHighlighter
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QSpinBox

from companion.demo.course import DEMO_LEVELS
from companion.level.catalogue import published_levels
from companion.level.model import Level
from companion.parallel.ghosts import simulated_rival
from companion.parallel.keys import typed_keys
from companion.parallel.perfect import perfect_keys
from companion.parallel.what_if import Outcome, what_if
from companion.runs.attempts import Replay
from companion.sim import rules
from companion.sim.constants import STALE_STEPS
from companion.sim.language import read_keys
from companion.sim.moves import Motion
from companion.sim.play import MAX_TICKS
from companion.sim.state import VALUES, State
from companion.text import counted
from companion.times import game_time
from companion.ui import dialogs, theme
from companion.ui.level_view.playback import Playback
from companion.ui.level_view.scene import Route
from companion.ui.model.navigation import attempt_at_cursor
from companion.ui.model.picture import Curve, Ink, Mark, Picture, at, keys_of, value_lanes
from companion.ui.model.route import route_of
from companion.ui.model.viewport import NARROWEST
from companion.ui.panel import Context, Holder, Panel
from companion.ui.plots.stack import Stack
from companion.ui.widgets import Column, Flow, Remark, Split, Table, button, card, choice, column, refill, tabs

EXAMPLE = "flat 4\nprism\nflat 6\nclimb 1\nturn\nflat 3\nfall 1\nflat 2\n"
PLACEHOLDER = "A move to a line, such as:\neast 3 steps\nwait 5\nnorth 20"
KEYS_FILES = "Typed keys (*.keys)"
CUBES = ("Normal cube", "Minicube", "Other cube")
WORDS = {
    "east 3 steps": "Hold a key until so many steps have landed",
    "east 20": "Hold it for 20 ticks",
    "wait 10": "No key for 10 ticks",
    "let go": "No key until the cube is at rest",
    "turn": "Go on to the right",
    "climb 1": "Climb a block",
    "fall 1": "With no level: drop a block",
    "prism": "With no level: take a prism",
    "shrink": "With no level: become a minicube",
    "grow": "With no level: grow back",
}


class Original(NamedTuple):
    """What a route is set against."""

    name: str
    ticks: int
    curves: list[Curve]
    """Of the five values."""
    route: Route | None


class _FaintComments(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        self.setFormat(len(text.partition("#")[0]), len(text), theme.current().faint)


class SimulatePage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.what_if, self.speeds = WhatIf(context), Holder("lab.charts:Charts", context)
        self.setLayout(column(tabs({"What if": self.what_if, "Speeds": self.speeds})))
        self.setFocusProxy(self.what_if.keys)


class WhatIf(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.level: Level | None = None
        self.outcome: Outcome | None = None
        self.original: Original | None = None
        self._level_ids: list[int | None] = []
        self._rolling: Motion | None = None
        self._edges: tuple[float, float] | None = None
        """The left edge and the width of the plots, once the user has zoomed or panned."""
        self.levels = choice(
            [], self._choose_level, "The level to play on. With none, the words say what the cube meets."
        )
        self.from_attempt = button(
            "From this &attempt",
            self._from_attempt,
            "The keys of the attempt under the cursor in Live",
            primary=True,
        )
        self.perfectly = button(
            "Played &perfectly",
            partial(self._from_attempt, perfectly=True),
            "Its steps, with no slip, death or needless wait",
        )
        self.cube = choice(CUBES, lambda _: self._start_from(None))
        self.steps = QSpinBox(prefix="Steps since a prism: ", maximum=9999, value=STALE_STEPS)
        self.boost = QSpinBox(prefix="Boost: ", maximum=9999)
        self.from_cursor = button("From the cursor", self._from_cursor, "Start from the cube's values in the plots")
        self._with_no_level = (self.cube, self.steps, self.boost, self.from_cursor)
        self.keys = QPlainTextEdit(EXAMPLE, placeholderText=PLACEHOLDER, tabChangesFocus=True)
        self.keys.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.keys.setMinimumWidth(self.keys.fontMetrics().horizontalAdvance("0") * 32)
        self.follow(_FaintComments(self.keys.document()).rehighlight)
        self.pin = button("Pin", self._toggle_pin, "Keep this route, then change the keys to compare the two")
        self.race = button("&Race it", self._race, "Make this route the ghost")
        self.answer, self.note = Remark(scale=1.15, bold=True), Remark()
        self.playback, self.stack = Playback(), Stack()
        self.table = Table(("Move", *(Column(name, True) for name in ("Ticks", "Total", "Speed")), "Rules"))
        self._lay_out()
        for box in (self.steps, self.boost):
            box.valueChanged.connect(lambda _: self._start_from(None))
        self.keys.textChanged.connect(self._play)
        self.stack.moved.connect(self._look_at)
        self.stack.pointed.connect(lambda _, place: self.playback.go_to(round(place)))
        self.playback.slider.valueChanged.connect(lambda: self._show_picture(self.stack.lanes.picture))
        self.follow(self._list_levels, self.workspace.levels_changed, self.workspace.attempts_changed)
        self.follow(self._play, self.workspace.model_changed)
        self.follow(self._enable, self.workspace.attempt_changed)

    def _lay_out(self) -> None:
        add, menu = button("Add", lambda: None, "Put a move in at the text's cursor"), QMenu(self)
        for words, hint in WORDS.items():
            menu.addAction(f"{words}\t{hint}", partial(self.keys.insertPlainText, f"{words}\n"))
        add.setMenu(menu)
        files = (button("Open…", self._open), button("Save…", self._save))
        typing = column(self.keys, Flow(add, self.pin, self.race, *files), margin=theme.GAP, grow=self.keys)
        plots = card("", tabs({"Plots": self.stack, "Moves": self.table}))
        parts = Split(card("Keys", typing), self.playback, plots, shares=(2, 3, 4))
        starts = Flow(self.levels, self.from_attempt, self.perfectly, *self._with_no_level)
        self.setLayout(column(starts, self.answer, self.note, parts, grow=parts))
        self.setContentsMargins(0, theme.GAP, 0, 0)

    def _list_levels(self) -> None:
        workspace = self.workspace
        played = [each.level_id for each in workspace.source.attempts() if each.level_id is not None]
        known = [each.id for each in DEMO_LEVELS] + list(published_levels() if workspace.levels.folder else ())
        chosen = self.level.id if self.level else None
        self._level_ids = list(dict.fromkeys([None, *played, *known, chosen]))
        names = ["No level", *(workspace.levels.info(each).name for each in self._level_ids[1:])]
        refill(self.levels, names, self._level_ids.index(chosen))

    def _enable(self) -> None:
        for widget in (self.from_attempt, self.perfectly, self.from_cursor):
            widget.setEnabled(self.workspace.attempt is not None)
        for start in self._with_no_level:
            start.setVisible(self.level is None)
        self.playback.setVisible(self.level is not None)
        self.race.setVisible(self.level is not None)

    def _choose_level(self, number: int) -> None:
        level_id = self._level_ids[number]
        self._list_levels()  # in case the level's file is not found
        self._use(None if level_id is None else self.workspace.level(level_id), "", None)

    def _use(self, level: Level | None, keys: str, original: Original | None) -> None:
        """Text that is replaced can be had back with Undo."""
        self.level, self.original, self._edges = level, original, None
        self.pin.setText("Unpin" if original else "Pin")
        if keys or (level and self.keys.toPlainText() == EXAMPLE):
            self.keys.selectAll()
            self.keys.insertPlainText(keys)
            self.keys.moveCursor(self.keys.textCursor().MoveOperation.Start)
        self._list_levels()
        self._enable()
        self._play()

    def _from_attempt(self, *, perfectly: bool = False) -> None:
        workspace, attempt = self.workspace, attempt_at_cursor(self.workspace)
        level, session = workspace.level(attempt.level_id), workspace.session
        keys = perfect_keys(session, attempt, level) if perfectly else typed_keys(session, attempt, workspace.levels)
        played = Replay(workspace.timeline, attempt)
        timer = played.values("timer").astype(float)
        curves = [Curve(Ink.PREDICTED, timer, played.values(name).astype(float)) for name in VALUES]
        self._use(level, keys, Original("the attempt", attempt.ticks, curves, route_of(played)))

    def _from_cursor(self) -> None:
        if (cursor := self.workspace.viewport.cursor) is not None:
            motion = self.workspace.comparison.motion_at(cursor)
            self.cube.setCurrentIndex(2 if motion.scripted else int(motion.mini))
            self.steps.setValue(motion.state.steps_since_last_prism)
            self.boost.setValue(motion.state.prism_boost_timer)
            self._start_from(motion)

    def _start_from(self, rolling: Motion | None) -> None:
        self._rolling = rolling
        self._play()

    def _toggle_pin(self) -> None:
        pinned = None
        if self.outcome and self.outcome.cubes and not self.original:
            route = self.playback.view.routes[-1] if self.level else None
            pinned = Original("the pinned route", len(self.outcome.cubes), _curves(self.outcome, Ink.PREDICTED), route)
        self._use(self.level, "", pinned)

    def _play(self) -> None:
        kind = self.cube.currentIndex()
        resting = Motion(State(0, 0, 0, self.steps.value(), self.boost.value()), mini=kind == 1, scripted=kind == 2)
        work = partial(what_if, self.keys.toPlainText(), self.level, self._rolling or resting, self.workspace.model)
        self.context.jobs.run(lambda _: work(), self._show, self._refuse, kind=self)

    def _refuse(self, sentence: str) -> None:
        """The picture stays, since a word that is half typed would make it flicker."""
        self.outcome = None
        self.answer.say(sentence, theme.current().bad)
        self.note.say("Below is the last route that could be played.")
        self.race.setEnabled(False)

    def _show(self, outcome: Outcome) -> None:
        self.outcome, original, colours = outcome, self.original, theme.current()
        ticks, guesses = len(outcome.cubes), outcome.guesses()
        answer = f"{game_time(ticks)} ({counted(ticks, 'tick')})"
        if self.level:
            answer = f"At the exit in {answer}" if outcome.finished else f"Ends after {answer}, short of the exit"
        if original and (outcome.finished or not self.level):
            saved = original.ticks - ticks
            answer += (
                f": {game_time(abs(saved))} {'quicker' if saved > 0 else 'slower'} than" if saved else ": the same as"
            )
            answer += f" {original.name}"
        self.answer.say(answer, colours.text)
        self.race.setEnabled(len(outcome.worlds) > 1)
        notes = ["Simulated, with no edge time taken off." if outcome.finished else "Simulated."]
        if self._rolling and not self.level:
            notes.append(f"It starts at speed {self._rolling.state.speed} and angle {self._rolling.state.angle}.")
        if guesses:
            listed = ", ".join(f"{rule.title} (from tick {tick})" for rule, tick in guesses.items())
            notes.append(f"It rests on guesses about {listed}.")
        self.note.say(" ".join([*notes, outcome.stopped]).strip(), colours.warning if outcome.stopped else None)
        self.table.show_items(list(outcome.pieces()))
        if self.level:
            self.playback.show_play(self.level, outcome, self.workspace.model.constants, original and original.route)
        self._draw(outcome, list(guesses.values()))

    def _draw(self, outcome: Outcome, guesses: list[int]) -> None:
        original, cubes = self.original, list(enumerate(outcome.cubes, 1))
        marks = {
            Mark.STEP: at([tick for tick, cube in cubes if cube.motion.ended_a_step]),
            Mark.PRISM: at([tick for tick, cube in cubes if rules.PRISM in cube.met]),
            Mark.GUESS: at(guesses),
        }
        by_ink, keys, longest = [_curves(outcome, Ink.LIVE)], [(Ink.LIVE, "these keys")], max(len(cubes), NARROWEST)
        if original:
            by_ink.append(original.curves)
            keys.append((Ink.PREDICTED, original.name))
            longest = max(longest, original.ticks)
        lanes = value_lanes(self.workspace.model.constants, list(zip(*by_ink, strict=True)))
        left, width = self._edges or (-0.02 * longest, 1.04 * longest)
        self._show_picture(Picture(left, width, lanes, marks, (*keys, *keys_of(*marks))))

    def _look_at(self, left: float, width: float) -> None:
        if NARROWEST <= width <= 2 * MAX_TICKS:
            self._edges = left, width
            self._show_picture(self.stack.lanes.picture._replace(left=left, width=width))

    def _show_picture(self, picture: Picture) -> None:
        self.stack.show_picture(picture._replace(cursors=[self.playback.slider.value()] if self.level else []))

    def _race(self) -> None:
        if self.level and self.outcome:
            self.context.documents.race(simulated_rival("your what-if", self.level, self.outcome.worlds))
            self.context.open("Race")

    def _open(self) -> None:
        if path := dialogs.ask_for_file(self, "Open typed keys", KEYS_FILES):
            self._use(self.level, read_keys(path), self.original)

    def _save(self) -> None:
        documents = self.context.documents
        if path := documents.ask_where_to_save("Save the keys", "route", [KEYS_FILES]):
            documents.save_in_background(path, self.keys.toPlainText().encode)


def _curves(outcome: Outcome, ink: Ink) -> list[Curve]:
    values = np.array([cube.motion.state for cube in outcome.cubes], float).reshape(-1, len(VALUES))
    return [Curve(ink, np.arange(1.0, len(values) + 1), each) for each in values.T]
