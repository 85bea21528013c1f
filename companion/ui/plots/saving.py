"""The plots as a picture in a file, under a heading that says what they show."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator

from companion.errors import CompanionError
from companion.ui import theme
from companion.ui.model.picture import Picture
from companion.ui.plots.backdrop import draw_backdrop
from companion.ui.plots.lanes import Lanes
from companion.ui.plots.stack import Stack

FORMATS = ("PNG (*.png)", "SVG (*.svg)")
LEAST_SIZE = QSize(900, 500)
PNG_SCALE = 2
"""So that it stays sharp when it is posted and enlarged."""
WRAPPED = Qt.TextFlag.TextWordWrap


class Sheet:
    """It has every lane, also those that are scrolled out of sight. `compose` is given a width in pixels."""

    def __init__(self, stack: Stack, compose: Callable[[int], Picture], title: str, details: str) -> None:
        size = stack.size().expandedTo(LEAST_SIZE)
        lay_out = partial(Lanes, compose(PNG_SCALE * size.width()))
        size += QSize(0, lay_out(size).overflow)
        self._lanes, self._title, self._details = lay_out(size), title, details
        self._dots_per_inch, metrics = stack.logicalDpiX(), QFontMetrics(theme.font())
        room = QRect(theme.MARGIN, theme.GAP + 2 * metrics.height(), size.width() - 2 * theme.MARGIN, 0)
        self._details_box = metrics.boundingRect(room, WRAPPED, details).adjusted(0, 0, theme.GAP, theme.GAP)
        self._whole = QRect(QPoint(), size + QSize(0, self._details_box.bottom()))

    def draw_for(self, path: Path) -> Callable[[], bytes]:
        """Only the window's thread can draw. What this returns gives the file's bytes, and may run in any thread."""
        if path.suffix.lower() == ".png":
            image = QImage(self._whole.size() * PNG_SCALE, QImage.Format.Format_RGB32)
            image.setDevicePixelRatio(PNG_SCALE)
            image.setText("Title", self._title)
            image.setText("Description", self._details)
            self._paint(image)
            return partial(_compressed, image)
        if path.suffix.lower() == ".svg":
            generator, buffer = QSvgGenerator(), QBuffer()
            generator.setOutputDevice(buffer)
            generator.setSize(self._whole.size())
            generator.setViewBox(self._whole)
            generator.setResolution(self._dots_per_inch)
            self._paint(generator)
            return partial(bytes, buffer.data().data())
        raise CompanionError(f"Cannot tell the format from {path.name}: end the name in .png or .svg.")

    def _paint(self, device: QPaintDevice) -> None:
        colours = theme.current()
        with QPainter(device) as painter:
            painter.fillRect(self._whole, colours.background)
            painter.setFont(theme.font(theme.HEADING, bold=True))
            painter.setPen(colours.text)
            painter.drawText(self._details_box.topLeft() - QPoint(0, theme.GAP), self._title)
            painter.setFont(theme.font())
            painter.setPen(colours.faint)
            painter.drawText(self._details_box, WRAPPED, self._details)
            painter.translate(0, self._details_box.bottom())
            draw_backdrop(painter, self._lanes)
            self._lanes.paint(painter, smooth=True)


def _compressed(image: QImage) -> bytes:
    buffer = QBuffer()
    if not image.save(buffer, "PNG"):  # type: ignore[call-overload]
        raise CompanionError("The picture is too large to save: hide some lanes.")
    return bytes(buffer.data().data())
