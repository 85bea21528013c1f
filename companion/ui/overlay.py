"""A small panel that stays on top of the game, and never takes the keyboard from it."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QColor, QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QMenu

from companion.ui import desktop
from companion.ui.model.overlay_items import ITEMS, PRESETS, Item, is_in_a_level, overlay_items
from companion.ui.model.setting import Setting
from companion.ui.model.standings import CLOCK_INTERVAL
from companion.ui.overlay_drawing import COLOURS, CORNER, KEYABLE, WIDTH, Drawing, height_of
from companion.ui.panel import Context, Panel
from companion.ui.widgets.keys import held_at
from companion.ui.widgets.menus import add_choice, add_switch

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
OFF_UNLESS_CHOSEN = ("Run splits", "Best possible")
FIRST_PLACE = QPoint(100_000, 360)
"""As far right as the screen goes, and so clear of the window's navigation."""
RAISE_INTERVAL = 2000
"""Milliseconds. A game that goes full screen puts itself above every window, even those that stay on top."""
NO_COMPOSITOR = "This desktop cannot show see-through windows, so the overlay is solid."
NOT_ON_TOP = "Wayland lets no window keep itself on top: choose “Always on top” in the overlay's window menu."


class Overlay(Panel):
    def __init__(self, context: Context, menu: QMenu) -> None:
        super().__init__(context)
        self.setWindowTitle("EDGE Companion overlay")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        workspace, settings, standings = self.workspace, context.settings, context.standings
        self.items: list[Item] = []
        self.held: frozenset[str] | None = frozenset()
        self._simulated = False
        self._backdrop = SOLID
        self._grabbed = QPoint()
        self._raising = QTimer(self, interval=RAISE_INTERVAL)
        self._raising.timeout.connect(self._stay_on_top)
        self._ticking = QTimer(self, singleShot=True, interval=CLOCK_INTERVAL)
        self._ticking.timeout.connect(self._show_items)
        keys = {name: f"overlay/{name.lower()}" for name in ITEMS}
        keys |= {name: f"overlay/item{number}" for number, name in enumerate(NUMBERED_IN_SETTINGS)}
        if "overlay" not in settings.childGroups():  # whoever has used it before keeps what it showed
            for name, key in keys.items():
                settings.setValue(key, name in PRESETS["For runners"])
        self.switches = {name: Setting(settings, key, name not in OFF_UNLESS_CHOSEN) for name, key in keys.items()}
        self.shown = Setting(settings, "overlay/shown", False)
        self.click_through = Setting(settings, "overlay/click_through", False)
        self.size_name = Setting(settings, "overlay/size", "Medium")
        self.background = Setting(settings, "overlay/background", "See-through")
        self.menu = menu
        self._fill_menu()
        for setting in (self.shown, self.click_through, self.size_name, self.background):
            setting.changed.connect(self._apply)
        for setting in (self.shown, self.background):
            setting.changed.connect(self._say_limits)
        news = (workspace.live_advanced, standings.changed, standings.run_changed)
        self.follow(self._show_items, *news, *(each.changed for each in self.switches.values()), every_frame=True)
        self._apply()

    def use_items(self, names: Collection[str]) -> None:
        for name, switch in self.switches.items():
            switch.set(name in names)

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
            self.shown.set(False)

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
            drawing.draw(self.items, self.held, simulated=self._simulated)

    @property
    def _scale(self) -> float:
        return SIZES.get(self.size_name.value, 1)

    @property
    def _chosen_backdrop(self) -> QColor:
        return BACKGROUNDS.get(self.background.value, SOLID)

    def _fill_menu(self) -> None:
        menu = self.menu
        add_switch(menu, "Show the overlay", self.shown).setShortcut("Ctrl+Shift+O")
        add_switch(menu, "Let clicks through", self.click_through)
        add_choice(menu.addMenu("Size"), SIZES, self.size_name)
        add_choice(menu.addMenu("Background"), BACKGROUNDS, self.background)
        menu.addSeparator()
        for name, names in PRESETS.items():
            menu.addAction(name, partial(self.use_items, names))
        menu.addSeparator()
        for name, switch in self.switches.items():
            add_switch(menu, name, switch)

    def _say_limits(self) -> None:
        if self.shown.value and desktop.is_wayland():
            self.context.notify(NOT_ON_TOP)
        elif self.shown.value and self._backdrop != self._chosen_backdrop:
            self.context.notify(NO_COMPOSITOR)

    def _show_items(self) -> None:
        source = self.workspace.live
        timeline = source.session.timeline
        items = overlay_items(self.context, [name for name, switch in self.switches.items() if switch.value])
        in_a_level = source.is_playing and len(timeline) and is_in_a_level(source.session)
        held = held_at(timeline, len(timeline) - 1) if in_a_level else frozenset[str]()
        simulated = timeline.description.simulated
        if (items, held, simulated) != (self.items, self.held, self._simulated):
            self.items, self.held, self._simulated = items, held, simulated
            self.update()
        if source.is_playing and self.switches["Run"].value and self.isVisible():
            self._ticking.start()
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
        if not self.shown.value:
            self._raising.stop()
            self.hide()
            return
        chosen, kind = self._chosen_backdrop, Qt.WindowType
        self._backdrop = chosen if chosen.alpha() == 255 or desktop.can_see_through() else SOLID
        flags = kind.FramelessWindowHint | kind.WindowStaysOnTopHint | kind.WindowDoesNotAcceptFocus
        if chosen.alpha() == 255:  # OBS lists only ordinary windows
            flags |= kind.Window
        else:  # out of the task bar, and out of the hands of X11's window manager, which puts a full screen above all
            flags |= kind.Tool | kind.X11BypassWindowManagerHint if desktop.is_x11() else kind.Tool
        if self.click_through.value:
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
        self._show_items()
        self._place()
        self.show()
        self.update()
        if desktop.is_x11() or QApplication.platformName() == "windows":
            self._raising.start()
