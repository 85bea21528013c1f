"""Figures to take in at a glance."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from companion.ui import theme
from companion.ui.glossary import explain
from companion.ui.widgets.boxes import Flow
from companion.ui.widgets.text import LEFT, tooltip

BAR_HEIGHT, NOTE_WIDTH = 6, 120


def draw_bar(painter: QPainter, place: QRectF, share: float, colour: QColor) -> None:
    """A bar across the middle of the place, filled to a share between 0 and 1."""
    bar = QRectF(place.left(), place.center().y() - BAR_HEIGHT / 2, place.width(), BAR_HEIGHT)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.translucent(theme.current().guide, 0.3))
    painter.drawRoundedRect(bar, BAR_HEIGHT / 2, BAR_HEIGHT / 2)
    if share > 0:
        bar.setWidth(max(bar.width() * min(share, 1), 2))
        painter.setBrush(colour)
        painter.drawRoundedRect(bar, BAR_HEIGHT / 2, BAR_HEIGHT / 2)
    painter.restore()


class Tile(QWidget):
    """A name, a large figure and, with `noted`, a line beneath. It is as wide as its name and `room_for` need."""

    def __init__(
        self,
        name: str,
        hint: str = "",
        *,
        room_for: str = "0:00.00",
        noted: bool = False,
        scale: float = theme.FIGURE,
        in_panel: bool = False,
    ) -> None:
        super().__init__()
        self.name, self.note = name, ""
        self._text, self._room_for = "–", room_for
        self._colour: QColor | None = None
        self._small, self._large = theme.font(theme.SMALL), theme.font(scale, bold=True)
        self._noted, self._in_panel, self._hint = noted, in_panel, hint or explain(name)
        self.setToolTip(tooltip(self._hint))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def show_value(self, text: str, note: str = "", colour: QColor | None = None) -> None:
        if (text, note, colour) != (self._text, self.note, self._colour):
            self._text, self.note, self._colour = text, note, colour
            self.setAccessibleName(f"{self.name}: {text} {note}")
            self.setToolTip(tooltip(self._hint) + tooltip(note))  # the note may not fit
            self.update()

    def sizeHint(self) -> QSize:
        small, large = QFontMetrics(self._small), QFontMetrics(self._large)
        width = max(
            small.horizontalAdvance(self.name), large.horizontalAdvance(self._room_for), NOTE_WIDTH * self._noted
        )
        return QSize(width + 2 * theme.MARGIN + 2, small.height() * (1 + self._noted) + large.height() + 2 * theme.GAP)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        lines: list[tuple[str, QFont, QColor]] = [
            (self.name, self._small, colours.faint),
            (self._text, self._large, self._colour or colours.text),
            (self.note, self._small, colours.faint),
        ]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colours.raised if self._in_panel else colours.background)
            painter.drawRoundedRect(self.rect(), theme.RADIUS, theme.RADIUS)
            top, width = theme.GAP, self.width() - 2 * theme.MARGIN
            for text, font, colour in lines:
                painter.setFont(font)
                painter.setPen(colour)
                metrics = painter.fontMetrics()
                shortened = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
                painter.drawText(QRectF(theme.MARGIN, top, width, metrics.height()), LEFT, shortened)
                top += metrics.height()


class Tiles(QWidget):
    """A row of tiles that wraps. `tiles["Best"]` is the tile of that name."""

    def __init__(self, *tiles: Tile) -> None:
        super().__init__()
        self._tiles = {tile.name: tile for tile in tiles}
        self.setLayout(Flow(*tiles, fill=True))

    def __getitem__(self, name: str) -> Tile:
        return self._tiles[name]


class Badge(QWidget):
    """A word or two on a tinted ground, such as "Simulated". With no text it takes no room."""

    def __init__(self) -> None:
        super().__init__()
        self._text, self._colour = "", QColor()
        self.setFont(theme.font(theme.SMALL, bold=True))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.hide()

    def text(self) -> str:
        return self._text

    def show_text(self, text: str, colour: QColor) -> None:
        if (text, colour) != (self._text, self._colour):
            self._text, self._colour = text, colour
            self.setAccessibleName(text)
            self.setToolTip(tooltip(explain(text)))
            self.setVisible(bool(text))
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        return self.fontMetrics().size(Qt.TextFlag.TextSingleLine, self._text) + QSize(2 * theme.GAP, 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.mixed(theme.current().background, self._colour, 0.14))
            painter.drawRoundedRect(self.rect(), self.height() / 2, self.height() / 2)
            painter.setPen(self._colour)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._text)
