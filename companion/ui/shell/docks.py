"""The panels that dock, float and close, and the layouts that arrange them."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow

from companion.ui import theme
from companion.ui.contents import CLOSED_WHEN_NARROW, DOCKS, Layout, Place
from companion.ui.panel import Context
from companion.ui.shell.docked_panel import DockedPanel

AREA = Qt.DockWidgetArea.LeftDockWidgetArea
ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
TWO_COLUMNS = ([[Place.MAIN], [Place.UNDER]], [[Place.TOP], [Place.SIDE], [Place.FOOT]])
"""A column is a list of rows. A row lists the places whose panels are its tabs."""
USUAL_HEIGHT = 650
Row = tuple[Place, list[DockedPanel]]


class Shape(StrEnum):
    NARROW = "narrow"
    WIDE = "wide"
    TALL = "tall"

    @classmethod
    def of(cls, window: QSize) -> "Shape":
        if window.width() < theme.NARROW:
            return cls.NARROW
        return cls.TALL if window.height() >= theme.TALL else cls.WIDE


class Docks(QMainWindow):
    """Each layout is remembered as the user left it, once for each shape of window in which it differs."""

    def __init__(self, context: Context, layout: Layout, shape: Shape) -> None:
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
        self.current, self._window_shape = layout, shape
        self._arranged = self._wanted_in_front = ""
        self._columns: list[list[Row]] = []
        self._own_sizes = False
        """Until the user moves something, the panels' sizes follow the window's as the layout says."""

    def use(self, layout: Layout, shape: Shape) -> None:
        self.current, self._window_shape = layout, shape
        self._arrange()

    def bring_forward(self, name: str) -> None:
        self._wanted_in_front = name
        if self._arranged == self._key:
            self._raise_wanted()

    def close_floating(self) -> None:
        for dock in self.panels.values():
            if dock.isFloating():
                dock.close()

    def save(self) -> None:
        if self._arranged:
            self._settings.setValue(self._arranged, self.saveState())
            self._settings.setValue(f"{self._arranged} own sizes", self._own_sizes)

    def reset(self) -> None:
        for dock in self.panels.values():
            dock.setFloating(False)
            self.removeDockWidget(dock)
        places = {entry.name: entry.places.get(self.current.name) for entry in DOCKS}
        if self._shape is Shape.TALL:
            places |= dict.fromkeys(self.current.foot_when_tall, Place.FOOT)
        elif self._shape is Shape.NARROW:
            places |= dict.fromkeys(CLOSED_WHEN_NARROW, None)
        grid = _one_column(self.current) if self._shape is Shape.NARROW else TWO_COLUMNS
        columns = [self._rows(column, places) for column in grid]
        columns = [rows for rows in columns if rows]
        heads = [rows[0][1][0] for rows in columns]
        for head in heads:
            self.addDockWidget(AREA, head, ACROSS)
        for rows in columns:
            for (_, above), (_, below) in pairwise(rows):
                self.splitDockWidget(above[0], below[0], DOWN)
        rows = [each for rows in columns for each in rows]
        for name, place in places.items():
            if place is None:  # it opens as a tab of the main place
                self.tabifyDockWidget(next(tabs for at, tabs in rows if at is Place.MAIN)[0], self.panels[name])
        for _, tabs in rows:
            for before, after in pairwise(tabs):
                self.tabifyDockWidget(before, after)
            for dock in tabs:
                dock.show()
            tabs[0].raise_()
        self._columns, self._own_sizes = columns, False
        self._size()

    def showEvent(self, event: QShowEvent) -> None:
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.buttons() and self.childAt(event.position()) is None:
            self._keep_sizes()  # the press is on a gap between panels, which drags
        return super().event(event)

    def _settle(self) -> None:
        """Once Qt has finished moving panels: shows those in front, and gives each title its tabs."""
        order = sorted(DOCKS, key=lambda entry: entry.places.get(self.current.name, Place.FOOT).value)
        for dock in self.panels.values():
            dock.show_if_in_front()
            beside = (
                [] if dock.isFloating() else [each for each in self.tabifiedDockWidgets(dock) if not each.isHidden()]
            )
            dock.title.show_tabs(
                [self.panels[each.name] for each in order if self.panels[each.name] in (dock, *beside)]
            )

    def _keep_sizes(self) -> None:
        self._own_sizes = True

    def _rows(self, column: Sequence[Sequence[Place]], places: dict[str, Place | None]) -> list[Row]:
        rows: list[Row] = [
            (together[0], [self.panels[name] for place in together for name in places if places[name] is place])
            for together in column
        ]
        return [(place, tabs) for place, tabs in rows if tabs]

    def _size(self) -> None:
        """The main place and the one beside it take what a larger window adds."""
        if self._own_sizes or not self._columns:
            return
        layout, columns = self.current, self._columns
        heads = [_in_front(rows[0][1]) for rows in columns]
        if len(heads) == 2:
            side = round(layout.side_width * max(self.window().width() / 1280, 1) ** 0.5)
            self.resizeDocks(heads, [max(self.width() - side - theme.GAP, 1), side], ACROSS)
        for rows in columns:
            heights = {place: layout.heights.get(place, USUAL_HEIGHT) for place, _ in rows}
            if Place.UNDER in heights:
                heights[Place.UNDER] = round(heights[Place.UNDER] * self.height() / USUAL_HEIGHT)
            growing = next((place for place in (Place.MAIN, Place.SIDE) if place in heights), rows[0][0])
            heights[growing] += self.height() - sum(heights.values()) - theme.GAP * (len(rows) - 1)
            self.resizeDocks(
                [_in_front(tabs) for _, tabs in rows], [max(height, 1) for height in heights.values()], DOWN
            )

    @property
    def _shape(self) -> Shape:
        no_different = self._window_shape is Shape.TALL and not self.current.foot_when_tall
        return Shape.WIDE if no_different else self._window_shape

    @property
    def _key(self) -> str:
        return f"layout/{self.current.name} {self._shape}"

    def _raise_wanted(self) -> None:
        """A panel may be asked for before there is a tick to show, and so before the layout is arranged."""
        if dock := self.panels.get(self._wanted_in_front):
            dock.show()
            dock.raise_()
        self._wanted_in_front = ""

    def _arrange(self) -> None:
        wanted = self._key
        if wanted == self._arranged or not self.isVisible():
            return
        self.save()
        self._arranged = wanted
        self.reset()
        if isinstance(state := self._settings.value(wanted), QByteArray):
            self.restoreState(state)
            self._own_sizes = bool(self._settings.value(f"{wanted} own sizes", False, bool))
            self._size()
        self._raise_wanted()


def _one_column(layout: Layout) -> tuple[list[list[Place]]]:
    apart = layout.apart_when_narrow
    above: list[list[Place]] = [[place] for place in apart if place is Place.TOP]
    below: list[list[Place]] = [[place] for place in apart if place is not Place.TOP]
    return ([*above, [place for place in Place if place not in apart], *below],)


def _in_front(tabs: Sequence[DockedPanel]) -> DockedPanel:
    return next((dock for dock in tabs if not dock.isHidden()), tabs[0])
