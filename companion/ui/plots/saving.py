"""The plots as a picture in a file, under a heading that says what they show."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from companion.errors import CompanionError
from companion.files import whole_or_nothing
from companion.ui import theme
from companion.ui.model.picture import Picture
from companion.ui.plots.stack import Stack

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

    def save(self, path: Path) -> None:
        if path.suffix.lower() not in (".png", ".svg"):
            raise CompanionError(f"Cannot tell the format from {path.name}: end the name in .png or .svg.")
        with whole_or_nothing(path, overwrite=True) as scratch:
            scratch.touch()  # Qt would fail without saying why
            if not (self._save_png(scratch) if path.suffix.lower() == ".png" else self._save_svg(scratch)):
                raise CompanionError(f"Cannot write {path}.")

    def _save_png(self, path: Path) -> bool:
        image = QImage(self._size * PNG_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(PNG_SCALE)
        image.setText("Title", self._title)
        image.setText("Description", self._details)
        with QPainter(image) as painter:
            self._paint(painter)
        return image.save(str(path))

    def _save_svg(self, path: Path) -> bool:
        generator = QSvgGenerator()
        generator.setFileName(str(path))
        generator.setSize(self._size)
        generator.setViewBox(QRect(0, 0, self._size.width(), self._size.height()))
        generator.setResolution(self.stack.logicalDpiX())
        with QPainter(generator) as painter:
            self._paint(painter)
        return path.read_bytes().rstrip().endswith(b"</svg>")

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
