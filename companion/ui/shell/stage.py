"""The page with the docks: what is on show above them, the transport below, and a welcome until there is a tick."""

from PySide6.QtWidgets import QStackedLayout

from companion.ui import theme
from companion.ui.panel import Context, Panel
from companion.ui.panels.ghost_chooser import GhostChooser
from companion.ui.panels.transport import Transport
from companion.ui.panels.welcome import Welcome
from companion.ui.shell.docks import Docks
from companion.ui.widgets import Badge, Line, column, holding, row


class Stage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.welcome, self.docks, self.transport = Welcome(context), Docks(context), Transport(context)
        self.level, self.simulated, self.mode = Line(scale=theme.HEADING, bold=True), Badge(), Badge()
        self.ghost = GhostChooser(context)
        heading = row(self.mode, self.level, self.simulated, self.ghost, grow=self.level)
        self._playing = holding(column(heading, self.docks, self.transport, grow=self.docks))
        self._either = QStackedLayout(self)
        self._either.addWidget(self.welcome)
        self._either.addWidget(self._playing)
        workspace = self.workspace
        self.follow(self._redraw, workspace.cursor_moved, workspace.ticks_added, workspace.levels_changed)

    def _redraw(self) -> None:
        workspace, colours = self.workspace, theme.current()
        timeline, viewport = workspace.timeline, workspace.viewport
        # A table's entries can be read in a menu, before there is a tick.
        has_content = bool(len(timeline) or (workspace.fields.entries and len(timeline.store)))
        self._either.setCurrentWidget(self._playing if has_content else self.welcome)
        cursor = viewport.cursor
        self.level.show_text(
            "" if cursor is None else workspace.levels.info(timeline.ticks.at("level_id", cursor)).name
        )
        self.simulated.show_text("Simulated" if timeline.description.simulated else "", colours.warning)
        if viewport.following:
            self.mode.show_text("Live", colours.good)
        else:
            self.mode.show_text("Looking back" if viewport.live else "Replay", colours.accent)
