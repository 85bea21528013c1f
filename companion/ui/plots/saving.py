"""The plots as a picture in a file, under a heading that says what they show."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from companion.errors import CompanionError
from companion.ui import theme
from companion.ui.model.picture import Picture
from companion.ui.plots.stack import Stack

FORMATS = ("PNG (*.png)", "SVG (*.svg)")
LEAST_SIZE = QSize(900, 500)
PNG_SCALE = 2
"""So that it stays sharp when it is posted and enlarged."""


class Sheet:
    """It has every lane, also those that are scrolled out of sight. `compose` is given a width in pixels."""

    def __init__(self, stack: Stack, compose: Callable[[int], Picture], title: str, details: str) -> None:
        size = stack.size().expandedTo(LEAST_SIZE)
        self.stack = stack = stack.still_copy(size, compose(PNG_SCALE * size.width()))
        self._title, self._details = title, details
        self._title_font, width = theme.font(theme.HEADING, bold=True), stack.width() - 2 * theme.MARGIN
        self._title_box = QRect(theme.MARGIN, theme.MARGIN, width, QFontMetrics(self._title_font).height() + 2)
        below = self._title_box.translated(0, self._title_box.height())
        lines = QFontMetrics(theme.font()).boundingRect(below, Qt.TextFlag.TextWordWrap, details)
        self._details_box = QRect(below.topLeft(), QSize(width, lines.height()))
        self._top = self._details_box.bottom() + theme.GAP
        self._size = stack.size() + QSize(0, self._top + theme.GAP)

    def __enter__(self) -> "Sheet":
        return self

    def __exit__(self, *_: object) -> None:
        self.stack.hide()
        self.stack.deleteLater()

    def draw_for(self, path: Path) -> Callable[[], bytes]:
        """Only the window's thread can draw. What this returns gives the file's bytes, and may run in any thread."""
        if path.suffix.lower() == ".png":
            return partial(_compressed, self._image())
        if path.suffix.lower() == ".svg":
            drawing = self._svg()
            return lambda: drawing
        raise CompanionError(f"Cannot tell the format from {path.name}: end the name in .png or .svg.")

    def _image(self) -> QImage:
        image = QImage(self._size * PNG_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(PNG_SCALE)
        image.setText("Title", self._title)
        image.setText("Description", self._details)
        with QPainter(image) as painter:
            self._paint(painter)
        return image

    def _svg(self) -> bytes:
        generator, buffer = QSvgGenerator(), QBuffer()
        generator.setOutputDevice(buffer)
        generator.setSize(self._size)
        generator.setViewBox(QRect(0, 0, self._size.width(), self._size.height()))
        generator.setResolution(self.stack.logicalDpiX())
        with QPainter(generator) as painter:
            self._paint(painter)
        return bytes(buffer.data().data())

    def _paint(self, painter: QPainter) -> None:
        colours, plots = theme.current(), QRectF(self.stack.rect())
        painter.fillRect(QRect(0, 0, self._size.width(), self._size.height()), colours.background)
        painter.setFont(self._title_font)
        painter.setPen(colours.text)
        painter.drawText(self._title_box, Qt.TextFlag.TextSingleLine, self._title)
        painter.setFont(theme.font())
        painter.setPen(colours.faint)
        painter.drawText(self._details_box, Qt.TextFlag.TextWordWrap, self._details)
        painter.translate(0, self._top)
        self.stack.scene().render(painter, plots, plots)
        lanes, axis = self.stack.lanes, self.stack.bottom_axis
        for part, paint in ((lanes, partial(lanes.paint_picture, smooth=True)), (axis, axis.paint)):
            painter.save()
            painter.translate(part.pos())
            painter.setClipRect(part.rect())
            paint(painter)
            painter.restore()


def _compressed(image: QImage) -> bytes:
    buffer = QBuffer()
    if not image.save(buffer, "PNG"):  # type: ignore[call-overload]
        raise CompanionError("The picture is too large to save: hide some lanes.")
    return bytes(buffer.data().data())
