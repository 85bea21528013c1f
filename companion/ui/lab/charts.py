"""Charts of the tables, computed from the constants in use."""

from itertools import takewhile

from companion.errors import CompanionError
from companion.sim.constants import STALE_STEPS
from companion.tables.constant_speed import steady_rolls
from companion.tables.from_rest import time_to_fullspeed
from companion.ui import theme
from companion.ui.panel import Context, Panel
from companion.ui.widgets import Remark, Split, card, column
from companion.ui.widgets.chart import Chart

BY_SPEED = {
    "Ticks per step at a constant speed": ("ticks", "ticks, on average"),
    "The last angle before the cube tips": ("angle_before_tipping", "angle, on average"),
    "The last angle before the cube lands": ("angle_before_landing", "angle, on average"),
}
"""Each chart's title, with its field of a steady roll and the name of its axis."""
ABOVE, BELOW = (0.7, 1), (0.3, 0)
"""Where a dot's figure stands. Neighbours take turns, so that theirs do not run together."""
NO_FULLSPEED = "With this model the cube never reaches fullspeed, so the first chart is empty."
CONSTANT_SPEED = "The last three hold the speed constant, so they follow the constants and not your rules."


class Charts(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.fullspeed, self.by_speed, self.problem = Chart(), [Chart() for _ in BY_SPEED], Remark()
        cards = [card("How long fullspeed takes from rest", self.fullspeed), *map(card, BY_SPEED, self.by_speed)]
        grid = Split(Split(*cards[:2]), Split(*cards[2:]), upright=True)
        self.setLayout(column(self.problem, grid, grow=grid))
        self.follow(self._redraw, self.workspace.model_changed)

    def _redraw(self) -> None:
        model, accent = self.workspace.model, theme.current().accent
        try:
            rolls = steady_rolls(model.constants)
            # Waiting in vain is slow, and a staler prism gives no more speed, so the first such wait is the last.
            waits = takewhile(bool, (time_to_fullspeed(steps, model) for steps in range(STALE_STEPS + 1)))
            times = {steps: wait.ticks for steps, wait in enumerate(waits) if wait}
            self.problem.say(NO_FULLSPEED if not times else CONSTANT_SPEED if model.rules else "")
        except CompanionError as error:
            rolls, times = [], {}
            self.problem.say(str(error))
        for chart, (field, up) in zip(self.by_speed, BY_SPEED.values(), strict=True):
            chart.begin("speed", up)
            chart.line([each.speed for each in rolls], [getattr(each, field).average for each in rolls], accent)
        self.fullspeed.begin("steps since last prism", "ticks")
        self.fullspeed.dots(list(times), list(times.values()), accent)
        self.fullspeed.setYRange(0, max(times.values(), default=1), padding=0.12)
        for steps, ticks in times.items():
            if ticks != times.get(steps - 1):  # a row of equal dots needs its figure only once
                self.fullspeed.write(str(ticks), steps, ticks, BELOW if steps % 2 else ABOVE)
