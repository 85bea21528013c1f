"""The Live page: what is on show, the docks and the transport, or a welcome while there is no play to follow."""

from functools import cached_property

from PySide6.QtGui import QResizeEvent

from companion.runs.library import is_at_home
from companion.ui import theme
from companion.ui.contents import LAYOUTS
from companion.ui.model.setting import Setting
from companion.ui.panel import Context, Panel
from companion.ui.panels.ghost_chooser import GhostChooser
from companion.ui.panels.transport import Transport
from companion.ui.panels.welcome import Welcome
from companion.ui.shell.docks import Docks
from companion.ui.widgets import Badge, Flow, Line, Switch, button, column, holding, label, row, scrolling

BY_NAME = {layout.name: layout for layout in LAYOUTS}


class Stage(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace, settings = self.workspace, context.settings
        self._stored = Setting(settings, "layout/current", "")
        self.current = next((each for each in LAYOUTS if each.stored_as == self._stored.value), LAYOUTS[0])
        raced_before = Setting(settings, "race_best", False).value
        self._ghost_shown = {
            name: Setting(settings, f"ghost/in {name}", raced_before or name == "Race") for name in BY_NAME
        }
        self.layouts = Switch({each.name: each.hint for each in LAYOUTS}, context.open)
        self.welcome, self.transport, self.ghost = Welcome(context), Transport(context), GhostChooser(context)
        self.level, self.simulated, self.mode = label(scale=theme.HEADING, bold=True), Badge(), Badge()
        self.level.setMinimumWidth(1)  # a long name is cut short, and never widens the window
        self.attempt = Line(faint=True, room_for="attempt 0,000")
        hint = "Copies the file to your recordings, and makes their best your ghost"
        self.keep = button("Keep and race", context.documents.keep_and_race, hint, primary=True)
        what = holding(row(self.mode, self.level, self.attempt, self.keep, self.simulated, grow=self.attempt))
        self._heading = holding(Flow(self.layouts, what, self.ghost, grow=what))
        self._waiting = scrolling(column(self.welcome))
        self._middle = column(self._waiting)
        self.setLayout(column(self._heading, self._middle, self.transport, grow=self._middle))
        self._arrange()
        context.standings.changed.connect(self._remember_ghost)
        changes = (workspace.cursor_moved, workspace.ticks_added, workspace.status_changed)
        self.follow(self._redraw, *changes, context.fields.changed)
        self.follow(self._name_attempt, workspace.attempt_changed, context.library.changed)

    @cached_property
    def docks(self) -> Docks:
        """Built when first needed, so that the waiting window opens sooner."""
        docks = Docks(self.context)
        docks.use(self.current, self.context.window.size())
        docks.hide()
        self._middle.addWidget(docks)
        return docks

    def show_part(self, name: str) -> None:
        """A layout, or a docked panel: in the first layout that has it, if this one does not."""
        if name not in BY_NAME:
            dock = self.docks.panels[name]
            if self.current.name not in dock.entry.places and dock.isHidden():
                self.show_part(next(iter(dock.entry.places)))
            self.docks.bring_forward(name)
        else:
            self.current = BY_NAME[name]
            self._stored.set(self.current.stored_as)
            self._arrange()
        if self._is_over:
            self.workspace.viewport.step(0)

    def put_away(self) -> None:
        if self._has_docks:
            self.docks.save()
            for dock in self.docks.panels.values():
                if dock.isFloating():
                    dock.close()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    @property
    def _has_docks(self) -> bool:
        return "docks" in vars(self)

    @property
    def _is_over(self) -> bool:
        """The game has ended, and the user is not looking back at it."""
        return self.workspace.viewport.following and not self.workspace.source.is_playing

    def _arrange(self) -> None:
        self.layouts.buttons[self.current.name].setChecked(True)
        self.transport.set_narrow(self.context.window.width() < theme.NARROW)
        self.context.standings.show_ghost(self._ghost_shown[self.current.name].value)
        if self._has_docks:
            self.docks.use(self.current, self.context.window.size())

    def _remember_ghost(self) -> None:
        setting, shown = self._ghost_shown[self.current.name], self.context.standings.shows_ghost
        if shown != setting.value:
            setting.set(shown)

    def _name_attempt(self) -> None:
        attempt, book, path = self.workspace.attempt, self.context.library.book, self.workspace.session.path
        friend = attempt and book.listed(attempt).friend
        number = f"attempt {book.number(attempt):,}" if attempt and self.context.library.loaded else ""
        self.attempt.show_text(f"{friend}'s {number}" if friend else number)
        self.keep.setVisible(bool(friend and path and not is_at_home(path) and path not in self.context.documents.kept))

    def _redraw(self) -> None:
        workspace, colours = self.workspace, theme.current()
        timeline, viewport, cursor = workspace.timeline, workspace.viewport, workspace.viewport.cursor
        # A table's entries can be read in a menu, before there is a tick.
        has_play = bool(len(timeline) or (self.context.fields.entries and len(timeline.store)))
        shows_play = has_play and not self._is_over
        self._heading.setVisible(has_play)
        self.transport.setVisible(has_play)
        self._waiting.setVisible(not shows_play)
        if shows_play or self._has_docks:
            self.docks.setVisible(shows_play)
        self.level.setText("" if cursor is None else workspace.levels.info(timeline.ticks.at("level_id", cursor)).name)
        self.simulated.show_simulated(timeline.description.simulated)
        if viewport.live and not workspace.source.is_playing:
            self.mode.show_text("Game ended", colours.faint)
        elif viewport.following:
            self.mode.show_text("Live", colours.good)
        else:
            self.mode.show_text("Looking back" if viewport.live else "Replay", colours.accent)
