"""The page with the docks: what is on show above them, the transport below, and a welcome until there is a tick."""

from bisect import bisect_right
from functools import cached_property

from PySide6.QtWidgets import QStackedLayout

from companion.ui import theme
from companion.ui.contents import LAYOUTS, Layout
from companion.ui.panel import Context, Panel
from companion.ui.panels.ghost_chooser import GhostChooser
from companion.ui.panels.transport import Transport
from companion.ui.panels.welcome import Welcome
from companion.ui.shell.docks import Docks, Shape
from companion.ui.widgets import Badge, Line, column, holding, label, row, tooltip


class Stage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        saved = context.settings.value("layout/current")
        self.current = next((layout for layout in LAYOUTS if layout.name == saved), LAYOUTS[0])
        self._shape = Shape.WIDE
        self.welcome, self.transport, self.ghost = Welcome(context), Transport(context), GhostChooser(context)
        self.level, self.simulated, self.mode = label(scale=theme.HEADING, bold=True), Badge(), Badge()
        self.level.setMinimumWidth(1)  # a long name is cut short, and never widens the window
        self.attempt = Line(faint=True)
        self.attempt.setToolTip(tooltip("Counted within this recording. Page Up and Page Down go to the others."))
        heading = row(self.mode, self.level, self.attempt, self.simulated, self.ghost, grow=self.attempt)
        heading.addStrut(self.ghost.sizeHint().height())
        self._middle = column()
        self._playing = holding(column(heading, self._middle, self.transport, grow=self._middle))
        self._either = QStackedLayout(self)
        self._either.addWidget(self.welcome)
        self._either.addWidget(self._playing)
        workspace = self.workspace
        self.follow(self._redraw, workspace.cursor_moved, workspace.ticks_added, workspace.levels_changed)
        self.follow(self._show_attempt, workspace.attempt_changed, workspace.attempts_changed)

    @cached_property
    def docks(self) -> Docks:
        """Built when first needed, so that the waiting window opens sooner."""
        docks = Docks(self.context, self.current, self._shape)
        self._middle.addWidget(docks)
        return docks

    def use(self, layout: Layout) -> None:
        self.current = layout
        self.context.settings.setValue("layout/current", layout.name)
        self._arrange()

    def set_shape(self, shape: Shape) -> None:
        """What a narrow window leaves out is still in the menus."""
        self._shape, narrow = shape, shape is Shape.NARROW
        self.ghost.setVisible(not narrow)
        self.transport.set_narrow(narrow)
        self._arrange()

    def put_away(self) -> None:
        if self._middle.count():
            self.docks.save()
            self.docks.close_floating()

    def _arrange(self) -> None:
        if self._middle.count():
            self.docks.use(self.current, self._shape)

    def _show_attempt(self) -> None:
        attempt, attempts = self.workspace.attempt, self.workspace.source.attempts()
        number = bisect_right(attempts, attempt.start, key=lambda each: each.start) if attempt else 0
        self.attempt.show_text(f"attempt {number:,} of {len(attempts):,}" if attempt else "")

    def _redraw(self) -> None:
        workspace, colours = self.workspace, theme.current()
        timeline, viewport = workspace.timeline, workspace.viewport
        # A table's entries can be read in a menu, before there is a tick.
        if not (len(timeline) or (workspace.fields.entries and len(timeline.store))):
            self._either.setCurrentWidget(self.welcome)
            return
        self.docks.show()
        self._either.setCurrentWidget(self._playing)
        cursor = viewport.cursor
        self.level.setText("" if cursor is None else workspace.levels.info(timeline.ticks.at("level_id", cursor)).name)
        self.simulated.show_text("Simulated" if timeline.description.simulated else "", colours.warning)
        if viewport.following:
            self.mode.show_text("Live", colours.good)
        else:
            self.mode.show_text("Looking back" if viewport.live else "Replay", colours.accent)
