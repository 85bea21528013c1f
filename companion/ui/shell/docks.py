"""The panels that dock, float and close, and the layouts that arrange them."""

from collections.abc import Collection
from itertools import pairwise

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow

from companion.ui import theme
from companion.ui.contents import CLOSED_WHEN_NARROW, DOCKS, LAYOUTS, Layout, Place
from companion.ui.panel import Context
from companion.ui.shell.docked_panel import DockedPanel

AREA = Qt.DockWidgetArea.LeftDockWidgetArea
ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
TWO_COLUMNS = ((Place.MAIN, Place.UNDER), (Place.TOP, Place.SIDE, Place.FOOT))
ONE_COLUMN = ((Place.TOP, Place.MAIN, Place.FOOT),)
USUAL_WIDTH, USUAL_HEIGHT = 1280, 650
MERGED_WHEN_LOW = {Place.UNDER: Place.MAIN, Place.FOOT: Place.SIDE}
"""In a low window the panels of these places are tabs of the place above."""
LEAST_SIDE = 340
"""The width that the splits need."""
STATE_VERSION = 1
"""Arrangements from before there were Compare and Run splits panels have 0."""


class Docks(QMainWindow):
    """Each layout is remembered as the user left it, once for each shape of window: wide, low or narrow."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._settings = context.settings
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setDockOptions(QMainWindow.DockOption.AllowNestedDocks | QMainWindow.DockOption.AllowTabbedDocks)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._settle_soon = QTimer(self, singleShot=True, interval=0)
        self._settle_soon.timeout.connect(self._settle)
        self.panels = {entry.name: DockedPanel(entry, context) for entry in DOCKS}
        for dock in self.panels.values():
            self.addDockWidget(AREA, dock)
            dock.hide()
            dock.topLevelChanged.connect(self._keep_sizes)
            for signal in (dock.visibilityChanged, dock.topLevelChanged, dock.dockLocationChanged):
                signal.connect(lambda _: self._settle_soon.start())
        self._layout, self._shape = LAYOUTS[0], "wide"
        self._arranged = ""
        """The key in the settings of the arrangement on screen."""
        self._wanted: DockedPanel | None = None
        self._columns: list[dict[Place, list[DockedPanel]]] = []
        self._own_sizes = False
        """Until the user moves something, the panels' sizes follow the window's as the layout says."""

    def use(self, layout: Layout, window: QSize) -> None:
        self._layout = layout
        if window.width() < theme.NARROW:
            self._shape = "narrow"
        elif window.height() < theme.LOW:
            self._shape = "low"
        else:
            self._shape = "wide"
        self._arrange()

    def bring_forward(self, name: str) -> None:
        """A panel may be asked for before there is a tick to show, and so before the layout is arranged."""
        self._wanted = self.panels[name]
        self._arrange()

    def save(self) -> None:
        if self._arranged:
            self._settings.setValue(self._arranged, self.saveState(STATE_VERSION))
            self._settings.setValue(f"{self._arranged} own sizes", self._own_sizes)

    def reset(self, opened: Collection[DockedPanel] = ()) -> None:
        """Puts each panel in its place. Unless told which are open, the layout says."""
        opened = opened or list(filter(self._begins_open, self.panels.values()))
        by_place: dict[Place, list[DockedPanel]] = {}
        for dock in self.panels.values():
            dock.setFloating(False)
            self.removeDockWidget(dock)
        for dock in self._in_order():
            place = dock.entry.places.get(self._layout.name, Place.UNDER)
            if self._shape == "narrow" and place not in self._layout.apart_when_narrow:
                place = Place.MAIN
            elif self._shape == "low":
                place = MERGED_WHEN_LOW.get(place, place)
            by_place.setdefault(place, []).append(dock)
        grid = ONE_COLUMN if self._shape == "narrow" else TWO_COLUMNS
        self._columns = [{place: by_place[place] for place in column if place in by_place} for column in grid]
        heads = [[tabs[0] for tabs in column.values()] for column in self._columns]
        for column in heads:
            self.addDockWidget(AREA, column[0], ACROSS)
        for column in heads:
            for above, below in pairwise(column):
                self.splitDockWidget(above, below, DOWN)
        for tabs in by_place.values():
            for before, after in pairwise(tabs):
                self.tabifyDockWidget(before, after)
            for dock in reversed(tabs):
                if dock in opened:
                    dock.show()
                    dock.raise_()
        self._own_sizes = False
        self._size()

    def showEvent(self, event: QShowEvent) -> None:
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.buttons() and self.childAt(event.position()) is None:
            self._keep_sizes()  # the press is on a gap between panels, which drags
        return super().event(event)

    def _in_order(self) -> list[DockedPanel]:
        """As tabs: by the layout's places, and those that it has no place for last."""
        return sorted(self.panels.values(), key=lambda dock: dock.entry.places.get(self._layout.name, Place.FOOT).value)

    def _begins_open(self, dock: DockedPanel) -> bool:
        entry = dock.entry
        lacks_room = self._shape == "narrow" and entry.name in CLOSED_WHEN_NARROW
        return self._layout.name in entry.places and not entry.closed and not lacks_room

    def _settle(self) -> None:
        """Once Qt has finished moving panels: shows those in front, and gives each title its tabs."""
        for dock in self.panels.values():
            dock.holder.setVisible(dock.is_in_front)
            beside = [] if dock.isFloating() else self.tabifiedDockWidgets(dock)
            dock.show_tabs([each for each in self._in_order() if each is dock or (each in beside and each.isVisible())])

    def _keep_sizes(self) -> None:
        self._own_sizes = True

    def _size(self) -> None:
        """The main place and the one beside it take what a larger window adds."""
        if self._own_sizes:
            return
        heads = []
        for column in self._columns:
            shown = {place: dock for place, tabs in column.items() for dock in tabs if not dock.isHidden()}
            heights = {place: self._layout.heights.get(place, 0) for place in shown}
            if Place.UNDER in heights:
                heights[Place.UNDER] = heights[Place.UNDER] * self.height() // USUAL_HEIGHT
            if Place.TOP in heights:  # in a low window it must leave something for the panel below it
                heights[Place.TOP] = min(heights[Place.TOP], round(0.52 * self.height()))
            rest = max(self.height() - sum(heights.values()) - theme.GAP * (len(shown) - 1), 1)
            self.resizeDocks(list(shown.values()), [height or rest for height in heights.values()], DOWN)
            heads += list(shown.values())[:1]
        if len(heads) == 2:
            side = max(round(self._layout.side_width * (self.window().width() / USUAL_WIDTH) ** 0.5), LEAST_SIDE)
            self.resizeDocks(heads, [max(self.width() - side - theme.GAP, 1), side], ACROSS)

    def _restore(self, state: QByteArray, *, moved: bool) -> None:
        """Of an older arrangement in which the user never `moved` anything, only which panels are open is kept."""
        if not self.restoreState(state, STATE_VERSION) and self.restoreState(state):
            if not moved:
                self.reset([dock for dock in self.panels.values() if not dock.isHidden()])
            elif not (splits := self.panels["Splits"]).isFloating():
                self.tabifyDockWidget(splits, self.panels["Run splits"])
                splits.raise_()
                self.resizeDocks([self.panels["Timer"]], [self._layout.heights[Place.TOP]], DOWN)
        self._own_sizes = moved

    def _was_moved(self, key: str) -> bool:
        return bool(self._settings.value(f"{key} own sizes", False, bool))

    def _key(self, shape: str) -> str:
        return f"layout/{self._layout.stored_as} {shape}"

    def _shape_to_restore(self) -> str:
        """The window's own, or another's arrangement that can stand in until this shape has one."""
        if self._settings.contains(self._key(self._shape)):
            return self._shape
        if self._shape == "low" and self._was_moved(self._key("wide")):
            return "wide"
        # Version 0.2.0 kept tall windows apart, and that may be the only arrangement that a user has.
        return "tall" if self._shape == "wide" else self._shape

    def _arrange(self) -> None:
        if not self.isVisible():
            return
        key = self._key(self._shape)
        if key != self._arranged:
            self.save()
            self._arranged = key
            self.reset()
            stored = self._key(self._shape_to_restore())
            if isinstance(state := self._settings.value(stored), QByteArray):
                self._restore(state, moved=self._was_moved(stored))
        if dock := self._wanted:
            self._wanted = None
            dock.show()
            dock.raise_()
            self._settle()
            dock.holder.panel.setFocus()
        self._size()
