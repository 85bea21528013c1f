"""A small panel that stays on top of the game, and never takes the keyboard from it."""

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QMenu

from companion.ui.actions import add_choice, add_switch
from companion.ui.model.overlay_items import ITEMS, Item, overlay_items
from companion.ui.panel import Context, Panel
from companion.ui.theme import DARK

SIZES = {"Small": 0.8, "Medium": 1.0, "Large": 1.4, "Very large": 2.0}
BACKGROUNDS = {
    "See-through": QColor(10, 12, 16, 130),
    "None": QColor(0, 0, 0, 1),  # a fully clear window could not be dragged
    "Green, to key out in OBS": QColor("#00ff00"),
    "Magenta, to key out in OBS": QColor("#ff00ff"),
}
WIDTH, LINE, PAD = 230, 28, 8
AHEAD, BEHIND = QColor("#56b4e9"), QColor("#ff8c42")
"""Neither is near a key colour."""


class Overlay(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.setWindowTitle("EDGE Companion overlay")
        workspace = self.workspace
        self._settings = settings = context.settings
        self.items: list[Item] = []
        self._simulated = False
        self._grabbed = QPoint()
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.menu = menu = QMenu("&Overlay")
        self.shown = add_switch(
            menu, "Show the overlay", settings, "overlay/shown", self._apply, shortcut="Ctrl+Shift+O"
        )
        self.click_through = add_switch(menu, "Let clicks through", settings, "overlay/click_through", self._apply)
        self.size_choice = add_choice(
            menu.addMenu("Size"), list(SIZES), settings, "overlay/size", self._apply, "Medium"
        )
        self.background = add_choice(
            menu.addMenu("Background"), list(BACKGROUNDS), settings, "overlay/background", self._apply
        )
        menu.addSeparator()
        self.switches = {
            name: add_switch(menu, name, settings, f"overlay/item{number}", self.refresh, default=True)
            for number, name in enumerate(ITEMS)
        }
        place = settings.value("overlay/place")
        self.move(place if isinstance(place, QPoint) and QApplication.screenAt(place) else QPoint(40, 80))
        self.follow(
            self.refresh, workspace.cursor_moved, workspace.verdicts_changed, workspace.ghosts.changed, every_frame=True
        )
        self._apply()

    def refresh(self) -> None:
        if not self.shown.isChecked():
            return
        items = overlay_items(self.workspace, [name for name, switch in self.switches.items() if switch.isChecked()])
        simulated = self.workspace.timeline.description.simulated
        if (items, simulated) != (self.items, self._simulated):
            self.items, self._simulated = items, simulated
            self.update()
        height = max(len(items) + 0.7 * simulated, 1) * LINE + 2 * PAD
        self.setFixedSize(round(WIDTH * self._scale), round(height * self._scale))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if QApplication.platformName() == "wayland":  # there a window cannot place itself
            self.windowHandle().startSystemMove()
        else:
            self.move(event.globalPosition().toPoint() - self._grabbed)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._settings.setValue("overlay/place", self.pos())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu.popup(event.globalPos())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._backdrop)
            painter.scale(self._scale, self._scale)
            for number, item in enumerate(self.items):
                line = QRectF(PAD, PAD + number * LINE, WIDTH - 2 * PAD, LINE - 5)
                if item.share is not None:
                    bar = QRectF(line.left(), line.bottom(), line.width(), 4)
                    painter.fillRect(bar, DARK.guide)
                    bar.setWidth(bar.width() * min(max(item.share, 0), 1))
                    painter.fillRect(bar, DARK.live)
                colour = BEHIND if item.sign > 0 else AHEAD if item.sign < 0 else QColor("white")
                self._write(painter, line, item.name, 14, QColor("white"), Qt.AlignmentFlag.AlignLeft)
                self._write(painter, line, item.text, 20, colour, Qt.AlignmentFlag.AlignRight)
            if self._simulated:
                line = QRectF(PAD, PAD + len(self.items) * LINE, WIDTH - 2 * PAD, 0.7 * LINE)
                self._write(painter, line, "SIMULATED", 12, BEHIND, Qt.AlignmentFlag.AlignLeft)

    @property
    def _scale(self) -> float:
        return SIZES[self.size_choice.checkedAction().text()]

    @property
    def _backdrop(self) -> QColor:
        return BACKGROUNDS[self.background.checkedAction().text()]

    def _write(
        self, painter: QPainter, line: QRectF, text: str, pixels: int, colour: QColor, side: Qt.AlignmentFlag
    ) -> None:
        font = self.font()
        font.setPixelSize(pixels)
        font.setBold(pixels > 14)
        painter.setFont(font)
        # A dark edge keeps it readable over the game's white levels.
        for pen, x, y in (*((QColor("black"), x, y) for x in (-1, 1) for y in (-1, 1)), (colour, 0, 0)):
            painter.setPen(pen)
            painter.drawText(line.translated(x, y), side | Qt.AlignmentFlag.AlignVCenter, text)

    def _apply(self) -> None:
        kind = Qt.WindowType
        # OBS does not list tool windows, but only they stay out of the task bar.
        flags = kind.Window if self._backdrop.alpha() == 255 else kind.Tool
        flags |= kind.FramelessWindowHint | kind.WindowStaysOnTopHint | kind.WindowDoesNotAcceptFocus
        if self.click_through.isChecked():
            flags |= kind.WindowTransparentForInput
        if flags != self.windowFlags():
            self.setWindowFlags(flags)
        self.refresh()
        self.setVisible(self.shown.isChecked())
        self.update()
