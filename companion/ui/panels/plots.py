"""The stacked plots, and their controls."""

from companion.ui import theme
from companion.ui.glossary import explain
from companion.ui.model.composer import Composer
from companion.ui.model.picture import Ink, Mark
from companion.ui.panel import Context, Panel
from companion.ui.plots.legend import Key
from companion.ui.plots.stack import Stack
from companion.ui.widgets import STRETCH, action_button, choice, column, row


class Plots(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self._composer = Composer(workspace)
        self.stack = Stack()
        self.stack.moved.connect(lambda left, width: workspace.viewport.look_at(left, width))
        self.stack.view.pointed.connect(self._point)
        self.stack.reshaped.connect(self._redraw)
        self.stack.tick_axis.name = self._tick_name
        self.cube = choice(
            ["Your cube", "Other cube"], lambda number: workspace.show_other_cube(bool(number)), explain("other cube")
        )
        differences = action_button("compare", context.actions["differences"], "Differences")
        plots = column(row(self.cube, differences, STRETCH, margin=theme.TIGHT), self.stack, grow=self.stack)
        plots.setSpacing(0)
        self.setLayout(plots)
        self.follow(lambda: self.cube.setCurrentIndex(workspace.other_cube), workspace.verdicts_changed)
        self.follow(
            self._redraw,
            *(workspace.ticks_added, workspace.cursor_moved, workspace.verdicts_changed),
            *(workspace.plots.changed, workspace.fields.changed, workspace.ghosts.changed),
            every_frame=True,
        )

    def _redraw(self) -> None:
        workspace = self.workspace
        if not len(workspace.timeline):
            return
        keys: list[Key] = [(None, "SIMULATED")] if workspace.timeline.description.simulated else []
        keys += [(Ink.LIVE, "other cube, live" if workspace.other_cube else "live")]
        if not workspace.plots.differences:
            keys += [(Ink.PREDICTED, "predicted"), (Ink.FORECAST, "forecast")]
        if workspace.ghosts.race():
            keys.append((Ink.GHOST, "ghost"))
        keys += [(mark, mark.value) for mark in reversed(Mark) if mark is not Mark.GAP or workspace.timeline.missed]
        self.stack.show_picture(self._composer.compose(self.stack.pixels), keys)

    def _tick_name(self, place: float) -> str:
        """The game's own counter, which parts from the axis once it has restarted."""
        timeline = self.workspace.timeline
        if not len(timeline):
            return ""
        index = timeline.index_at(place)
        tick = int(timeline.ticks["tick"][index]) + round(place) - int(timeline.position[index])
        return str(tick) if tick >= 0 or index else ""

    def _point(self, cursor: int, place: float) -> None:
        workspace = self.workspace
        if not len(workspace.timeline):
            return
        if cursor == 0:
            workspace.go_to(workspace.timeline.index_at(place))
        else:
            workspace.viewport.place_second(workspace.timeline.index_at(place))
