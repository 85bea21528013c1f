"""The stacked plots, and their controls."""

from functools import partial

from PySide6.QtWidgets import QMenu, QToolButton

from companion.ui import theme
from companion.ui.glossary import explain
from companion.ui.model import axis, naming
from companion.ui.model.composer import Composer
from companion.ui.model.picture import TITLES, Ink, Mark
from companion.ui.model.plot_options import GAP_LANE, KEYS_LANE, MOVE_LANE, VALUE_LANES
from companion.ui.panel import Context, Panel
from companion.ui.panels.in_step import InStep
from companion.ui.plots.legend import Key
from companion.ui.plots.stack import Stack
from companion.ui.widgets import Flow, IconButton, action_button, choice, column

LANE_TITLES = dict(zip(VALUE_LANES, TITLES, strict=True))
LANE_TITLES |= {KEYS_LANE: "Keys", MOVE_LANE: "What the cube is doing", GAP_LANE: "Ticks behind the ghost"}
AGAINST = (
    "The broad line. Simulated: a cube that plays the level by itself on your keys, if the level's file is known. "
    "Predicted: each tick worked out from the game's own tick before."
)
USUAL_MARKS = (Mark.MISMATCH, Mark.PRISM, Mark.DEATH, Mark.STEP, Mark.ATTEMPT)


class Plots(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace, options = self.workspace, self.workspace.plots
        self._composer = Composer(workspace, context.beside)
        self.stack = Stack()
        self.stack.moved.connect(lambda left, width: workspace.viewport.look_at(left, width))
        self.stack.view.pointed.connect(self._point)
        self.stack.reshaped.connect(self._redraw)
        self.stack.handles.lane_moved.connect(lambda lane, above: options.move(lane, above))
        self.stack.handles.lane_resized.connect(lambda lane, weight: options.resize(lane, weight))
        self.stack.handles.lane_closed.connect(lambda lane: options.plot(lane, shown=False))
        self.stack.lanes.name_place = lambda place: axis.name_place(workspace.timeline, place)

        self.cube = choice(
            ["Your cube", "Other cube"], lambda number: workspace.show_other_cube(bool(number)), explain("other cube")
        )
        self.axis = choice(
            ["Ticks", "Level time"], lambda n: options.show_level_time(bool(n)), "What the axis shows (T)"
        )
        self.against = choice(["Simulated", "Predicted"], lambda n: options.show_free_running(not n), AGAINST)
        self.lanes_menu = QMenu(self)
        self.lanes_menu.aboutToShow.connect(self._list_lanes)
        lanes = IconButton(
            "list", "Show or hide lanes. Drag a title to move one, or a lower edge to resize it.", "Lanes"
        )
        lanes.setMenu(self.lanes_menu)
        lanes.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        differences = action_button("compare", context.actions["differences"], "Differences")
        bookmark = action_button("bookmark", context.actions["bookmark"], "Bookmark")
        controls = Flow(self.cube, self.against, self.axis, differences, lanes, bookmark)
        self.in_step = InStep(context)
        plots = column(self.in_step, column(controls, margin=theme.TIGHT), self.stack, grow=self.stack)
        plots.setSpacing(0)
        self.setLayout(plots)

        self.follow(self._show_choices, workspace.verdicts_changed, options.changed)
        self.follow(
            self._redraw,
            *(workspace.ticks_added, workspace.cursor_moved, workspace.verdicts_changed),
            *(options.changed, workspace.fields.changed, workspace.ghosts.changed, workspace.bookmarks.changed),
            context.beside.caught_up,
            every_frame=True,
        )
        self.follow(lambda: self.stack.bring_into_sight(options.newest), options.lane_added)

    def export_picture(self) -> None:
        """Of the plots as they are now, though a live game goes on while the user chooses a name."""
        from companion.ui.plots.saving import FORMATS, Sheet

        workspace, viewport = self.workspace, self.workspace.viewport
        self._redraw()
        edges = viewport.left, viewport.left + viewport.width
        start, stop = workspace.timeline.position.searchsorted(edges).tolist()
        if viewport.opened and viewport.opened.start < stop and viewport.opened.stop > start:
            start, stop = max(start, viewport.opened.start), min(stop, viewport.opened.stop)
        title, details = naming.subject(workspace, start, stop), naming.details(workspace, start, stop)
        with Sheet(self.stack, self._composer.compose, title, details) as sheet:
            documents, name = self.context.documents, naming.file_name(workspace, start, stop)
            if path := documents.ask_where_to_save("Save the plots", name, FORMATS):
                documents.save_in_background(path, sheet.draw_for(path))

    def _show_choices(self) -> None:
        workspace, level_time = self.workspace, self.workspace.plots.level_time
        self.cube.setCurrentIndex(workspace.other_cube)
        self.axis.setCurrentIndex(level_time)
        labels = axis.time_labels if level_time else axis.tick_labels
        self.stack.use_axis("time" if level_time else "tick", partial(labels, workspace.timeline))

    def _list_lanes(self) -> None:
        options, menu = self.workspace.plots, self.lanes_menu
        menu.clear()
        for name in options.lanes():
            action = menu.addAction(LANE_TITLES.get(name, name).replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(name not in options.hidden)
            action.triggered.connect(lambda shown, name=name: options.plot(name, shown=shown))
        menu.addSeparator()
        menu.addAction("Add a field…", lambda: self.context.open("Fields"))
        menu.addAction("Reset the lanes", lambda: options.reset())

    def _redraw(self) -> None:
        workspace = self.workspace
        if not len(workspace.timeline):
            return
        picture = self._composer.compose(self.stack.pixels)
        keys: list[Key] = [(None, "SIMULATED GAME")] if workspace.timeline.description.simulated else []
        keys += [(Ink.LIVE, "other cube, observed" if workspace.other_cube else "observed")]
        if not workspace.plots.differences:
            keys += [
                (Ink.PREDICTED, "simulated" if self._composer.shows_simulated else "predicted"),
                (Ink.FORECAST, "forecast"),
            ]
        if workspace.ghosts.race():
            keys.append((Ink.GHOST, "ghost"))
        keys += [(mark, mark.value) for mark in (*USUAL_MARKS, *[Mark.GAP] * bool(workspace.timeline.missed))]
        self.stack.show_picture(picture, keys)

    def _point(self, cursor: int, place: float) -> None:
        workspace = self.workspace
        if not len(workspace.timeline):
            return
        if cursor == 0:
            workspace.go_to(workspace.timeline.index_at(place))
        else:
            workspace.viewport.place_second(workspace.timeline.index_at(place))
