"""A small board that stays on top of the game, and never takes the keyboard from it."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QColor, QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMenu

from companion.ui import desktop, theme
from companion.ui.model.board import ITEMS
from companion.ui.model.setting import Setting
from companion.ui.panel import Context
from companion.ui.panels.board import Board
from companion.ui.widgets.menus import add_choice, add_switch

PRESETS = {
    "For runners": ("Level", "Timer", "Best", "Gap", "Splits", "Keys"),
    "For whole runs": ("Level", "Timer", "Gap", "Run", "Run splits", "Best possible"),
    "For physics": ("Speed", "Boost left", "Steps since prism", "Last step", "Keys"),
}
WIDTH, CORNER = 250, 10
SIZES = {"Small": 0.8, "Medium": 1.0, "Large": 1.4, "Very large": 2.0}
SOLID = QColor(12, 14, 19)
KEY_COLOURS = {"Green, to key out in OBS": QColor("#00ff00"), "Magenta, to key out in OBS": QColor("#ff00ff")}
BACKGROUNDS = {
    "See-through": QColor(12, 14, 19, 215),
    "None": QColor(0, 0, 0, 1),  # a fully clear window could not be dragged
    "Solid": SOLID,
    **KEY_COLOURS,
}
COLOURS = theme.DARK._replace(text=QColor("white"), faint=QColor("#c4ccd9"))
KEYABLE = COLOURS._replace(
    ahead=QColor("#56b4e9"),
    ahead_but_losing=QColor("#a5d4ef"),
    behind=QColor("#ff8c42"),
    behind_but_gaining=QColor("#ffbf96"),
)
"""None of these is near green or magenta, which OBS would cut out."""
NUMBERED_IN_SETTINGS = ("Speed", "Boost left", "Steps since prism", "Last step", "Gap", "Keys")
OFF_UNLESS_CHOSEN = ("Prisms", "Run splits", "Best possible")
FIRST_PLACE = QPoint(100_000, 360)
"""As far right as the screen goes, and so clear of the window's navigation."""
RAISE_INTERVAL = 2000
"""Milliseconds. A game that goes full screen puts itself above every window, even those that stay on top."""
NO_COMPOSITOR = "This desktop cannot show see-through windows, so the overlay is solid."
NOT_ON_TOP = "Wayland lets no window keep itself on top: choose “Always on top” in the overlay's window menu."


class Overlay(Board):
    is_live, margin = True, theme.MARGIN

    def __init__(self, context: Context, menu: QMenu) -> None:
        super().__init__(context, ())
        self.setWindowTitle("EDGE Companion overlay")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self._backdrop, self._grabbed, self._menu = SOLID, QPoint(), menu
        self._raising = QTimer(self, interval=RAISE_INTERVAL)
        self._raising.timeout.connect(self._stay_on_top)
        settings = context.settings
        keys = {name: f"overlay/{name.lower()}" for name in ITEMS}
        keys |= {name: f"overlay/item{number}" for number, name in enumerate(NUMBERED_IN_SETTINGS)}
        is_new = "overlay" not in settings.childGroups()  # whoever has used it before keeps what it showed
        self.switches = {name: Setting(settings, key, name not in OFF_UNLESS_CHOSEN) for name, key in keys.items()}
        if is_new:
            self.use_items(PRESETS["For runners"])
        self.shown = Setting(settings, "overlay/shown", False)
        self.click_through = Setting(settings, "overlay/click_through", False)
        self.size_name = Setting(settings, "overlay/size", "Medium")
        self.background = Setting(settings, "overlay/background", "See-through")
        context.actions["overlay"] = add_switch(menu, "Show the overlay", self.shown, "Ctrl+Shift+O")
        add_switch(menu, "Let clicks through", self.click_through)
        add_choice(menu.addMenu("Size"), SIZES, self.size_name)
        add_choice(menu.addMenu("Background"), BACKGROUNDS, self.background)
        menu.addSeparator()
        for name, names in PRESETS.items():
            menu.addAction(name, partial(self.use_items, names))
        menu.addSeparator()
        for name, switch in self.switches.items():
            add_switch(menu, name, switch)
        for switch in (self.shown, self.click_through, *self.switches.values()):
            switch.changed.connect(self._apply)
        for choice in (self.size_name, self.background):
            choice.changed.connect(self._apply)
        self.shown.changed.connect(self._say_limits)
        self.background.changed.connect(self._say_limits)
        self._apply()

    def use_items(self, names: Collection[str]) -> None:
        for name, switch in self.switches.items():
            switch.set(name in names)

    def colours(self) -> theme.Theme:
        return KEYABLE if self.background.value in KEY_COLOURS else COLOURS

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
        self._menu.popup(event.globalPos())

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous():  # from the task bar
            self.shown.set(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def paintEvent(self, event: QPaintEvent) -> None:
        corner = 0 if self._backdrop.alpha() == 255 else CORNER * self.scale
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._backdrop)
            painter.drawRoundedRect(self.rect(), corner, corner)
        super().paintEvent(event)

    def _say_limits(self) -> None:
        if self.shown.value and desktop.is_wayland():
            self.context.notify(NOT_ON_TOP)
        elif self.shown.value and self._backdrop != BACKGROUNDS.get(self.background.value):
            self.context.notify(NO_COMPOSITOR)

    def _place(self) -> None:
        place = self.context.settings.value("overlay/place")
        self.move(desktop.wholly_on_screen(QRect(place if isinstance(place, QPoint) else FIRST_PLACE, self.size())))

    def _stay_on_top(self) -> None:
        if self.isVisible() and not QApplication.activePopupWidget() and not self.underMouse():
            self.raise_()

    def _apply(self) -> None:
        if not self.shown.value:
            self._raising.stop()
            self.hide()
            return
        chosen, kind = BACKGROUNDS.get(self.background.value, SOLID), Qt.WindowType
        self._backdrop = chosen if chosen.alpha() == 255 or desktop.can_see_through() else SOLID
        flags = kind.FramelessWindowHint | kind.WindowStaysOnTopHint | kind.WindowDoesNotAcceptFocus
        if chosen.alpha() == 255:  # OBS lists only ordinary windows
            flags |= kind.Window
        else:  # out of the task bar, and out of the hands of X11's window manager, which puts a full screen above all
            flags |= kind.Tool | kind.X11BypassWindowManagerHint if desktop.is_x11() else kind.Tool
        if self.click_through.value:
            flags |= kind.WindowTransparentForInput
        translucent, attribute = self._backdrop.alpha() < 255, Qt.WidgetAttribute.WA_TranslucentBackground
        if flags != self.windowFlags() or translucent != self.testAttribute(attribute):
            self.hide()
            self.destroy()  # the system fixes a window's translucency when it makes the window
            self.setAttribute(attribute, translucent)
            self.setAttribute(Qt.WidgetAttribute.WA_NoSystemBackground, translucent)
            self.setWindowFlags(flags)
        self.is_outlined = self._backdrop in (BACKGROUNDS["None"], *KEY_COLOURS.values())
        self.scale = SIZES.get(self.size_name.value, 1)
        self.names, self.items = [name for name, switch in self.switches.items() if switch.value], []
        self.setFixedWidth(round(WIDTH * self.scale))
        self.redraw()
        self.update()
        self._place()
        self.show()
        if desktop.is_x11() or QApplication.platformName() == "windows":
            self._raising.start()
