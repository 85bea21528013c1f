"""The window of `play --plot`: a simulated route on its level, to play and to scrub."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QSlider, QWidget

from companion.level.model import Level
from companion.sim.actor import Actor, Doing
from companion.sim.constants import PUBLISHED, Constants
from companion.sim.world import World
from companion.times import TICKS_PER_SECOND, game_time
from companion.ui import theme
from companion.ui.level_view.scene import Marker, Sign
from companion.ui.level_view.simulated import figure_of, moment_of, route_through
from companion.ui.level_view.widget import LevelView
from companion.ui.model.picture import TITLES
from companion.ui.widgets import STRETCH, Flow, Line, choice, column, fitting, holding, label, row, tool_button

RATES = (0.1, 0.25, 0.5, 1, 2, 4)


class PlayWindow(QWidget):
    def __init__(self, level: Level, worlds: Sequence[World], constants: Constants = PUBLISHED) -> None:
        super().__init__()
        self._level, self._worlds = level, worlds
        self._cubes = [world.player or world.other for world in worlds]
        self.setWindowTitle(f"{level.name} (simulated)")

        self.view = LevelView()
        self.view.show_level(level)
        self.view.show_routes([route_through(self._cubes, constants)], ("slow", "fullspeed"))
        self.view.show_markers(_deaths(self._cubes))
        self.view.route_clicked.connect(lambda _route, tick: self.go_to(tick))

        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer, interval=round(1000 / TICKS_PER_SECOND))
        self._timer.timeout.connect(self._advance)
        self.play = tool_button("play", self.toggle_play, "Play or pause (Space)")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(len(worlds) - 1)
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.slider.valueChanged.connect(self._show)
        rate = choice((f"{each:g}×" for each in RATES), self._use_rate, "How fast it plays")
        rate.setCurrentIndex(RATES.index(1))
        self.clock = Line(right=True, room_for=f"tick {worlds[-1].tick}  ·  {game_time(worlds[-1].tick)} ")
        self.doing = Line(bold=True, room_for="shrinking ")
        self.values = [Line(bold=True, room_for="−000000") for _ in TITLES]
        self._lay_out(rate)

        keys = {"Space": self.toggle_play, "Left": partial(self.step, -1), "Right": partial(self.step, 1)}
        keys |= {"Home": partial(self.go_to, 0), "End": partial(self.go_to, len(worlds))}
        for key, action in keys.items():
            QShortcut(QKeySequence(key), self).activated.connect(action)
        self.resize(fitting(self, 1100, 760))
        self._show(0)

    def toggle_play(self) -> None:
        if not self._timer.isActive() and self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self._set_playing(not self._timer.isActive())

    def go_to(self, tick: int) -> None:
        self._set_playing(False)
        self.slider.setValue(tick)

    def step(self, ticks: int) -> None:
        self.go_to(self.slider.value() + ticks)

    def _lay_out(self, rate: QWidget) -> None:
        back = tool_button("back", partial(self.step, -1), "One tick back (Left)")
        forward = tool_button("forward", partial(self.step, 1), "One tick on (Right)")
        heading = row(label(self._level.name, scale=theme.HEADING, bold=True), label("Simulated", faint=True), STRETCH)
        named = (
            holding(row(label(title, faint=True), value)) for title, value in zip(TITLES, self.values, strict=True)
        )
        transport = row(back, self.play, forward, rate, self.slider, self.clock, grow=self.slider)
        self.setLayout(
            column(heading, self.view, transport, Flow(self.doing, *named), margin=theme.MARGIN, grow=self.view)
        )

    def _use_rate(self, number: int) -> None:
        self._timer.setInterval(round(1000 / (TICKS_PER_SECOND * RATES[number])))

    def _set_playing(self, playing: bool) -> None:
        self.play.show_icon("pause" if playing else "play")
        if playing:
            self._timer.start()
        else:
            self._timer.stop()

    def _advance(self) -> None:
        self.slider.setValue(self.slider.value() + 1)
        if self.slider.value() == self.slider.maximum():
            self._set_playing(False)

    def _show(self, index: int) -> None:
        world, cube = self._worlds[index], self._cubes[index]
        self.view.show_moment(moment_of(self._level, world, [figure_of(each) for each in world.cubes]))
        self.clock.show_text(f"tick {world.tick}  ·  {game_time(world.tick)}")
        self.doing.show_text(cube.doing if cube else "waiting")
        for number, line in enumerate(self.values):
            line.show_text(str(cube.state[number]) if cube else "")


def _deaths(cubes: Sequence[Actor | None]) -> list[Marker]:
    """Each where the fatal fall began."""
    markers, ledge = [], None
    for before, cube in pairwise(filter(None, cubes)):
        if before.doing not in (Doing.FALLING, Doing.DEAD):
            ledge = figure_of(before).centre() - (0, 0, figure_of(before).size / 2)
        if cube.doing is Doing.DEAD and before.doing is not Doing.DEAD and ledge is not None:
            markers.append(Marker(tuple(ledge.tolist()), Sign.DEATH))
    return markers
