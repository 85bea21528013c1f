"""The stacked plots: the user's lanes against the rules, and a few fixed ones against the ghost."""

from PySide6.QtWidgets import QMenu, QToolButton

from companion.runs.attempts import Attempt
from companion.ui import theme
from companion.ui.model import naming
from companion.ui.model.composer import Composer
from companion.ui.model.picture import TITLES
from companion.ui.model.plot_options import GAP_LANE, GHOST_KEYS_LANE, KEYS_LANE, MOVE_LANE, VALUE_LANES
from companion.ui.panel import Context, Panel
from companion.ui.panels.in_step import InStep
from companion.ui.plots.stack import Stack
from companion.ui.widgets import Flow, IconButton, button, choice, column, spaced

LANE_TITLES = dict(zip(VALUE_LANES, TITLES, strict=True))
LANE_TITLES |= {KEYS_LANE: "Keys", MOVE_LANE: "What the cube is doing", GAP_LANE: "Gap to the ghost"}
SWITCHES = ("predicted", "differences", "other cube", "level_time")
RACE_LANES = (GAP_LANE, VALUE_LANES[0], KEYS_LANE, GHOST_KEYS_LANE)


class _Lanes(Panel):
    """A stack that shows what is in view, and moves the view and the cursors."""

    def __init__(self, context: Context, composer: Composer) -> None:
        super().__init__(context)
        workspace = self.workspace
        self._composer = composer
        self.stack = Stack()
        self.stack.moved.connect(self._look_at)
        self.stack.pointed.connect(self._point)
        self.stack.reshaped.connect(self._redraw)
        self.follow(
            self._redraw,
            *(workspace.ticks_added, workspace.cursor_moved, workspace.verdicts_changed, workspace.plots.changed),
            *(context.fields.changed, context.standings.changed, context.bookmarks.changed, context.beside.behind),
            every_frame=True,
        )

    def _redraw(self) -> None:
        if self.workspace.timeline:
            self.stack.show_picture(self._composer.compose(self.stack.lanes.width))

    def _look_at(self, left: float, width: float) -> None:
        self.workspace.viewport.look_at(left, width)
        self.context.redraws.catch_up(self)  # the wheel's next notch zooms from the picture, and may be waiting

    def _point(self, cursor: int, place: float) -> None:
        workspace = self.workspace
        if workspace.timeline:
            move = workspace.viewport.place_second if cursor else workspace.go_to
            move(workspace.timeline.index_at(place))


class Compare(_Lanes):
    def __init__(self, context: Context) -> None:
        super().__init__(context, Composer(context, RACE_LANES))
        options = self.workspace.plots
        hint = "By place, the ghost is shifted so that both come to each block together"
        self.line_up = choice(
            ["line up by place", "line up by time"], lambda n: options.switch("ghost_by_time", bool(n)), hint
        )
        self.swap = button("Swap the two", self._swap, "Replay the ghost's attempt, against this one")
        controls = column(Flow(self.line_up, self.swap), margin=theme.TIGHT)
        self.setLayout(spaced(0, column(controls, self.stack, grow=self.stack)))
        self.follow(lambda: self.swap.setEnabled(bool(self._pair())), context.standings.changed)

    def _pair(self) -> tuple[Attempt, Attempt] | None:
        """The ghost's attempt and ours, if the ghost is one of the library's."""
        contest = self.context.standings.shown()
        theirs = contest and contest.rival and self.context.library.book.library.find(contest.rival.replay.attempt)
        return (theirs, contest.listed) if contest and theirs else None

    def _swap(self) -> None:
        if pair := self._pair():
            self.context.documents.compare(*pair)


class Plots(_Lanes):
    def __init__(self, context: Context) -> None:
        super().__init__(context, Composer(context))
        options = self.workspace.plots
        self.stack.lane_moved.connect(options.move)
        self.stack.lane_resized.connect(options.resize)
        self.stack.lane_closed.connect(lambda lane: options.plot(lane, shown=False))

        menu = QMenu(self)
        menu.addActions([context.actions[name] for name in SWITCHES])
        self.lanes_menu = menu.addMenu("Lanes")
        self.lanes_menu.aboutToShow.connect(self._list_lanes)
        hint = "What to plot. Drag a lane's title to move it, or its lower edge to resize it."
        show = IconButton("list", hint, "Show")
        show.setMenu(menu)
        show.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.in_step = InStep(context)
        self.in_step.top.addWidget(show)
        self.setLayout(spaced(0, column(self.in_step, self.stack, grow=self.stack)))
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
        title, details = naming.subject(self.context, start, stop), naming.details(self.context, start, stop)
        sheet, documents = Sheet(self.stack, self._composer.compose, title, details), self.context.documents
        if path := documents.ask_where_to_save("Save the plots", naming.file_name(self.context, start, stop), FORMATS):
            documents.save_in_background(path, sheet.draw_for(path))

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
        menu.addAction("Reset the lanes", options.reset)
