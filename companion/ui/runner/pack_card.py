"""A pack of levels at a glance: its total time, and a bar for each level that is as tall as its rank."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from companion.game.save_file import RANKS_BY_NUMBER
from companion.runs.progress.records import LevelRecord, PackTotals, totals
from companion.times import game_time
from companion.ui import theme
from companion.ui.widgets import LEFT, RIGHT, tooltip

BARS_HEIGHT, WIDEST_BAR, LEAST_WIDTH = 30, 18, 188


def rank_colour(rank: str | None) -> QColor:
    colours = theme.current()
    best = {"S+": colours.gold, "S": colours.good, "A": colours.accent, "B": colours.forecast}
    return colours.border if rank is None else best.get(rank, colours.faint)


class PackCard(QWidget):
    picked = Signal(int)
    """A click on a level's bar gives its id."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.totals: PackTotals = totals(name, [])
        self._records: Sequence[LevelRecord] = ()
        self._name, self._figure = theme.font(bold=True), theme.font(theme.FIGURE, bold=True)
        self._small = theme.font(theme.SMALL)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_records(self, records: Sequence[LevelRecord]) -> None:
        self._records, self.totals = records, totals(self.totals.name, records)
        self.setAccessibleName(self._in_words())
        self.setVisible(bool(records))
        self.update()

    def sizeHint(self) -> QSize:
        text = sum(QFontMetrics(font).height() for font in (self._name, self._figure, self._small))
        return QSize(LEAST_WIDTH, text + BARS_HEIGHT + 2 * theme.TIGHT + 2 * theme.MARGIN)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        text = self._in_words()
        if self._bars().contains(event.pos()):
            record = self._record_at(event.pos().x())
            text = f"{record.info.name}: {game_time(record.best) or 'not cleared'} {record.rank or ''}"
        QToolTip.showText(event.globalPos(), tooltip(text), self)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.picked.emit(self._record_at(event.position().x()).level_id)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, pack = theme.current(), self.totals
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colours.background)
            painter.drawRoundedRect(self.rect(), theme.RADIUS, theme.RADIUS)
            self._draw_bars(painter)
            line = QRectF(
                theme.MARGIN, theme.MARGIN, self.width() - 2 * theme.MARGIN, QFontMetrics(self._name).height()
            )
            painter.setFont(self._small)
            painter.setPen(colours.faint)
            painter.drawText(line, RIGHT, f"{pack.best.levels} of {pack.levels} cleared")
            painter.setFont(self._name)
            painter.setPen(colours.text)
            painter.drawText(line, LEFT, pack.name)
            painter.setFont(self._figure)
            line = QRectF(line.left(), line.bottom(), line.width(), painter.fontMetrics().height())
            painter.drawText(line, LEFT, game_time(pack.best.ticks) if pack.best.levels else "–")
            painter.setFont(self._small)
            line = QRectF(
                line.left(), self._bars().bottom() + theme.TIGHT, line.width(), painter.fontMetrics().height()
            )
            for rank, count in pack.ranks.items():
                width = painter.fontMetrics().horizontalAdvance(text := f"{count} {rank}")
                if count and width <= line.width():
                    painter.setPen(rank_colour(rank))
                    painter.drawText(line, LEFT, text)
                    line.setLeft(line.left() + width + theme.MARGIN)

    def _draw_bars(self, painter: QPainter) -> None:
        place = self._bars()
        pitch = place.width() / max(len(self._records), 1)
        for number, record in enumerate(self._records):
            steps = 0 if record.rank is None else RANKS_BY_NUMBER.index(record.rank) + 1
            height = max(place.height() * steps / len(RANKS_BY_NUMBER), 3)
            left, right = (round(place.left() + each * pitch) for each in (number, number + 1))
            gap = 2 if pitch > 8 else 1 if pitch > 3 else 0
            # The light theme's colours are dark enough for text, which makes a muddy fill.
            brighten = record.rank is not None and theme.current() is theme.LIGHT
            painter.setBrush(rank_colour(record.rank).lighter(150 if brighten else 100))
            painter.drawRect(QRectF(left, place.bottom() - height, right - left - gap, height))

    def _bars(self) -> QRectF:
        top = theme.MARGIN + QFontMetrics(self._name).height() + QFontMetrics(self._figure).height() + theme.TIGHT
        width = min(self.width() - 2 * theme.MARGIN, WIDEST_BAR * len(self._records))
        return QRectF(theme.MARGIN, top, width, BARS_HEIGHT)

    def _record_at(self, x: float) -> LevelRecord:
        place, count = self._bars(), len(self._records)
        return self._records[min(max(int((x - place.left()) / place.width() * count), 0), count - 1)]

    def _in_words(self) -> str:
        return f"{self.totals.name}: your quickest clear of each level, added up. {self.totals.in_words()}"
