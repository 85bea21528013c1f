"""A small panel that stays on top of the game, and never takes the keyboard from it."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QColor, QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QMenu

from companion.runs.library import Library
from companion.runs.whole_runs import WholeRun, find_runs
from companion.ui import desktop
from companion.ui.actions import add_choice, add_switch
from companion.ui.model.live_standing import LiveStanding
from companion.ui.model.overlay_items import ITEMS, PRESETS, Item, overlay_items
from companion.ui.overlay_drawing import COLOURS, CORNER, KEYABLE, WIDTH, Drawing, height_of
from companion.ui.panel import Context, Panel
from companion.ui.widgets.keys import KEY_FIELDS

SIZES = {"Small": 0.8, "Medium": 1.0, "Large": 1.4, "Very large": 2.0}
SOLID = QColor(12, 14, 19)
KEY_COLOURS = {"Green, to key out in OBS": QColor("#00ff00"), "Magenta, to key out in OBS": QColor("#ff00ff")}
BACKGROUNDS = {
    "See-through": QColor(12, 14, 19, 215),
    "None": QColor(0, 0, 0, 1),  # a fully clear window could not be dragged
    "Solid": SOLID,
    **KEY_COLOURS,
}
NUMBERED_IN_SETTINGS = ("Speed", "Boost left", "Steps since prism", "Last step", "Gap", "Keys")
FIRST_PLACE = QPoint(40, 80)
RAISE_INTERVAL = 2000
"""Milliseconds. A game that goes full screen puts itself above every window, even those that stay on top."""
NO_COMPOSITOR = "This desktop cannot show see-through windows, so the overlay is solid."
NOT_ON_TOP = "Wayland lets no window keep itself on top: choose “Always on top” in the overlay's window menu."


class Overlay(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.setWindowTitle("EDGE Companion overlay")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        workspace = self.workspace
        self.items: list[Item] = []
        self._standing = LiveStanding(workspace)
        self._runs_found_in: Library | None = None
        self._simulated = False
        self._backdrop = SOLID
        self._grabbed = QPoint()
        self._raising = QTimer(self, interval=RAISE_INTERVAL)
        self._raising.timeout.connect(self._stay_on_top)
        self.menu = QMenu("&Overlay")
        self._fill_menu()
        news = (workspace.live_advanced, workspace.status_changed, workspace.library.changed, workspace.ghosts.changed)
        self.follow(self._compare, *news, workspace.levels_changed)
        self.follow(self._show_items, workspace.live_advanced, every_frame=True)
        self._apply()

    def use_items(self, names: Collection[str]) -> None:
        for name, switch in self.switches.items():
            switch.setChecked(name in names)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if desktop.is_wayland():
            self.windowHandle().startSystemMove()
        else:
            self.move(event.globalPosition().toPoint() - self._grabbed)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.context.settings.setValue("overlay/place", self.pos())
        self._place()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu.popup(event.globalPos())

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous():  # from the task bar
            self.shown.setChecked(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        backdrop, keyed = self._backdrop, self._backdrop in KEY_COLOURS.values()
        corner = 0 if backdrop.alpha() == 255 else CORNER * self._scale
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(backdrop)
            painter.drawRoundedRect(self.rect(), corner, corner)
            painter.scale(self._scale, self._scale)
            drawing = Drawing(painter, KEYABLE if keyed else COLOURS, outlined=keyed or backdrop == BACKGROUNDS["None"])
            drawing.draw(self.items, simulated=self._simulated)

    @property
    def _scale(self) -> float:
        return SIZES[self.size_choice.checkedAction().text()]

    def _fill_menu(self) -> None:
        menu, settings = self.menu, self.context.settings
        keys = {name: f"overlay/{name.lower()}" for name in ITEMS}
        keys |= {name: f"overlay/item{number}" for number, name in enumerate(NUMBERED_IN_SETTINGS)}
        if "overlay" not in settings.childGroups():  # whoever has used it before keeps what it showed
            for name, key in keys.items():
                settings.setValue(key, name in PRESETS["For runners"])
        apply = self._apply
        self.shown = add_switch(menu, "Show the overlay", settings, "overlay/shown", apply, shortcut="Ctrl+Shift+O")
        self.click_through = add_switch(menu, "Let clicks through", settings, "overlay/click_through", apply)
        self.size_choice = add_choice(menu.addMenu("Size"), list(SIZES), settings, "overlay/size", apply, "Medium")
        self.background = add_choice(
            menu.addMenu("Background"), list(BACKGROUNDS), settings, "overlay/background", apply
        )
        menu.addSeparator()
        self.presets = {name: menu.addAction(name, partial(self.use_items, names)) for name, names in PRESETS.items()}
        menu.addSeparator()
        self.switches = {
            name: add_switch(menu, name, settings, keys[name], self._compare, default=True) for name in ITEMS
        }
        self.shown.triggered.connect(self._say_limits)
        self.background.triggered.connect(self._say_limits)

    def _say_limits(self) -> None:
        if self.shown.isChecked() and desktop.is_wayland():
            self.context.notify(NOT_ON_TOP)
        elif self.shown.isChecked() and self._backdrop != BACKGROUNDS[self.background.checkedAction().text()]:
            self.context.notify(NO_COMPOSITOR)

    def _compare(self) -> None:
        """The slower work, which five times a second is enough for."""
        if not self.shown.isChecked():
            return
        library = self.workspace.library.contents
        if self.switches["Run"].isChecked() and library is not self._runs_found_in:
            self._runs_found_in = library
            self.context.jobs.run("", lambda _: find_runs(library.attempts), self._take_runs)
        self._standing.update()
        self._show_items()

    def _take_runs(self, runs: list[WholeRun]) -> None:
        self._standing.use_stored_runs(runs)
        self._compare()

    def _show_items(self) -> None:
        names = [name for name, switch in self.switches.items() if switch.isChecked()]
        items = overlay_items(self._standing, names, KEY_FIELDS)
        simulated = self.workspace.live.session.timeline.description.simulated
        if (items, simulated) != (self.items, self._simulated):
            self.items, self._simulated = items, simulated
            self.update()
        size = round(WIDTH * self._scale), round(height_of(items, simulated=simulated) * self._scale)
        if size != (self.width(), self.height()):
            self.setFixedSize(*size)
            self._place()

    def _place(self) -> None:
        place = self.context.settings.value("overlay/place")
        self.move(desktop.wholly_on_screen(QRect(place if isinstance(place, QPoint) else FIRST_PLACE, self.size())))

    def _stay_on_top(self) -> None:
        if self.isVisible() and not QApplication.activePopupWidget() and not self.underMouse():
            self.raise_()

    def _apply(self) -> None:
        if not self.shown.isChecked():
            self._raising.stop()
            self.hide()
            return
        chosen, kind = BACKGROUNDS[self.background.checkedAction().text()], Qt.WindowType
        self._backdrop = chosen if chosen.alpha() == 255 or desktop.can_see_through() else SOLID
        flags = kind.FramelessWindowHint | kind.WindowStaysOnTopHint | kind.WindowDoesNotAcceptFocus
        if chosen.alpha() == 255:  # OBS lists only ordinary windows
            flags |= kind.Window
        else:  # out of the task bar, and out of the hands of X11's window manager, which puts a full screen above all
            flags |= kind.Tool | kind.X11BypassWindowManagerHint if desktop.is_x11() else kind.Tool
        if self.click_through.isChecked():
            flags |= kind.WindowTransparentForInput
        translucent = self._backdrop.alpha() < 255
        if (flags, translucent) != (
            self.windowFlags(),
            self.testAttribute(Qt.WidgetAttribute.WA_TranslucentBackground),
        ):
            self.hide()
            self.destroy()  # the system fixes a window's translucency when it makes the window
            self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground, translucent)
            self.setAttribute(Qt.WidgetAttribute.WA_NoSystemBackground, translucent)
            self.setWindowFlags(flags)
        if not self.workspace.library.loaded:
            self.workspace.library.load()
        self._compare()
        self._place()
        self.show()
        self.update()
        if desktop.is_x11() or QApplication.platformName() == "windows":
            self._raising.start()
