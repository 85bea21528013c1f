"""A simulated route on its level, to play and to scrub: in what-if, and as the window of `play --plot`."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QSlider, QWidget

from companion.level.model import Level
from companion.parallel.what_if import Outcome
from companion.sim.constants import Constants
from companion.sim.state import DEAD, FALLING, VALUES, value_title
from companion.times import TICKS_PER_SECOND, game_time
from companion.ui import theme
from companion.ui.level_view import colours
from companion.ui.level_view.scene import Marker, Route, Sign
from companion.ui.level_view.simulated import beside, figure_of, moment_of, route_through, underside
from companion.ui.level_view.widget import LevelView
from companion.ui.widgets import choice, column, fitting, label, row, tool_button

RATES = (0.1, 0.25, 0.5, 1, 2, 4)


class Playback(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._outcome = Outcome([], [])
        self.view = LevelView()
        self.view.route_clicked.connect(self._route_clicked)
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer, interval=round(1000 / TICKS_PER_SECOND))
        self._timer.timeout.connect(self._advance)
        self.play = tool_button("play", self.toggle_play, "Play or pause")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.valueChanged.connect(self._show)
        rate = choice((f"{each:g}×" for each in RATES), self._use_rate, "How fast it plays")
        rate.setCurrentIndex(RATES.index(1))
        self.reading = label(faint=True, wrap=True, scale=theme.SMALL)
        self.reading.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        transport = row(self.play, rate, self.slider, grow=self.slider)
        self.setLayout(column(self.view, transport, self.reading, margin=theme.TIGHT, grow=self.view))

    def as_window(self, title: str) -> "Playback":
        self.setWindowTitle(f"{title} (simulated)")
        keys = {"Space": self.toggle_play, "Left": partial(self.step, -1), "Right": partial(self.step, 1)}
        keys |= {"Home": partial(self.go_to, 0), "End": partial(self.go_to, self.slider.maximum())}
        for key, action in keys.items():
            QShortcut(QKeySequence(key), self).activated.connect(action)
        self.resize(fitting(self, 1100, 760))
        return self

    def show_play(self, level: Level, outcome: Outcome, constants: Constants, against: Route | None = None) -> None:
        self._outcome = outcome
        self.view.show_level(level)
        ours = route_through([world.player or world.other for world in outcome.worlds], constants)
        original = [beside(against)._replace(colour=colours.current().simulated)] if against else []
        self.view.show_routes([*original, ours], ("slow", "fullspeed"))
        self.view.show_markers(list(_markers(outcome)))
        self.slider.setMaximum(len(outcome.worlds) - 1)
        self._show(self.slider.value())

    def toggle_play(self) -> None:
        if not self._timer.isActive() and self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self._set_playing(not self._timer.isActive())

    def go_to(self, tick: int) -> None:
        self._set_playing(False)
        self.slider.setValue(tick)

    def step(self, ticks: int) -> None:
        self.go_to(self.slider.value() + ticks)

    def _route_clicked(self, number: int, tick: int) -> None:
        if number == len(self.view.routes) - 1:  # the other is the original, whose ticks are not ours
            self.go_to(tick)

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
        if self.view.level is None:
            return
        world = self._outcome.worlds[index]
        cubes = [figure_of(each) for each in (world.player, world.other) if each]
        self.view.show_moment(moment_of(self.view.level, world, cubes))
        motion = world.main_cube.motion
        values = ", ".join(f"{value_title(name)} {value}" for name, value in zip(VALUES, motion.state, strict=True))
        self.reading.setText(f"{game_time(world.tick)}, tick {world.tick}: {motion.doing}, {values}")


def _markers(outcome: Outcome) -> Iterator[Marker]:
    """Where each fatal fall began, and where the route first rests on each guess."""
    grounded = [cube for cube in outcome.cubes if cube.motion.doing is not FALLING]
    deaths = Counter(underside(before) for before, cube in pairwise(grounded) if cube.motion.doing is DEAD)
    for place, times in deaths.items():
        yield Marker(place, Sign.DEATH, times, "It dies from here")
    for rule, tick in outcome.guesses().items():
        if (cube := outcome.cubes[tick - 1]).motion.doing is not FALLING:  # a pin in mid-air would point at nothing
            yield Marker(underside(cube), Sign.NOTE, text=f"From here it rests on {rule.title} ({rule.grade})")
