"""Pictures of a run: its pace against the best, and where its time went."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from companion.runs.splits import Split
from companion.times import Clock
from companion.ui import theme
from companion.ui.widgets import LEFT, RIGHT, tooltip

PARTS = {
    "playing": ("Playing", "accent"),
    "retries": ("Retries", "bad"),
    "menus": ("Menus", "forecast"),
    "loading": ("Loading", "good"),
    "paused": ("Paused", "warning"),
    "other": ("Other", "guide"),
}
"""Each part of `WholeRun.spent`, with its name and colour."""


class PaceChart(QWidget):
    """The gap to the best run after each level. As in LiveSplit's graph, behind is up."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._names: Sequence[str] = ()
        self._splits: Sequence[Split] = ()
        self._others: Sequence[Sequence[int]] = ()
        self._clock, self._low, self._high = Clock.REAL, -1.0, 1.0
        self.empty = ""
        self.setMinimumHeight(130)

    def show_pace(
        self, names: Sequence[str], splits: Sequence[Split], others: Sequence[Sequence[Split]], clock: Clock
    ) -> None:
        self._names, self._splits, self._clock = names, splits, clock
        self._others = [gaps for each in others if (gaps := _gaps(each))]
        # The chosen run sets the scale, so that one disastrous run among the others does not flatten it.
        reaches = sorted(max(map(abs, gaps)) for gaps in self._others)
        usual = reaches[len(reaches) // 2] if reaches else 0
        self._high = max(*_gaps(splits), usual, clock.value // 2)
        self._low = min(*_gaps(splits), -self._high / 5, 0)
        self.update()

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent) or not self._splits:
            return super().event(event)
        number = self._level_at(event.pos().x())
        gap = self._clock.text(self._splits[number].gap, signed=True)
        QToolTip.showText(event.globalPos(), tooltip(f"{self._names[number]} {gap}"), self)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._splits:
            self.picked.emit(self._level_at(event.position().x()))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, gaps = theme.current(), _gaps(self._splits)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colours.faint)
            if not gaps and not self._others:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.empty)
                return
            self._draw_axes(painter)
            painter.setClipRect(self._area().adjusted(-6, -6, 6, 6))
            painter.setPen(QPen(theme.translucent(colours.faint, 0.28), 1))
            for other in self._others:
                painter.drawPolyline(self._line(other))
            self._draw_run(painter, gaps)

    def _draw_run(self, painter: QPainter, gaps: Sequence[int]) -> None:
        colours, area, points = theme.current(), self._area(), self._line(gaps)
        zero = points[0].y()
        painter.save()
        painter.setPen(Qt.PenStyle.NoPen)
        for colour, top, bottom in ((colours.behind, area.top(), zero), (colours.ahead, zero, area.bottom())):
            painter.setClipRect(QRectF(area.left(), top, area.width(), bottom - top))
            painter.setBrush(theme.translucent(colour, 0.14))
            painter.drawPolygon(QPolygonF([*points, QPointF(points[-1].x(), zero)]))
        painter.restore()
        inks = [colours.of_pace(split.pace) or colours.text for split in self._splits if split.gap is not None]
        pieces = list(zip(pairwise(points), inks, strict=True))
        for (start, end), colour in pieces:
            painter.setPen(QPen(colour, 2))
            painter.drawLine(start, end)
        painter.setPen(QPen(colours.background, 1.5))
        for (_, end), colour in pieces:
            painter.setBrush(colour)
            painter.drawEllipse(end, 4, 4)

    def _draw_axes(self, painter: QPainter) -> None:
        colours, area = theme.current(), self._area()
        painter.setFont(theme.font(theme.SMALL))
        metrics, zero = painter.fontMetrics(), self._point(0, 0).y()
        for gap in (0, round(self._high), round(self._low)):
            y = self._point(0, gap).y()
            if gap == 0 or abs(y - zero) >= metrics.height():
                painter.setPen(QPen(colours.border if gap else colours.guide, 1))
                painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
                painter.setPen(colours.faint)
                text = self._clock.text(gap, signed=True) if gap else "best"
                painter.drawText(QRectF(0, y - 10, area.left() - theme.GAP, 20), RIGHT, text)
        free_until = self.width() + theme.MARGIN
        for number, name in reversed(list(enumerate(self._names, 1))):
            width = metrics.horizontalAdvance(name[:20])
            left = min(self._point(number, 0).x() - width / 2, self.width() - width)
            if left >= area.left() and left + width + theme.MARGIN <= free_until:
                painter.drawText(
                    QRectF(left, area.bottom() + theme.TIGHT, width + 1, metrics.height()), LEFT, name[:20]
                )
                free_until = round(left) - theme.GAP

    def _area(self) -> QRectF:
        left = self.fontMetrics().horizontalAdvance("+0:00.00") + theme.GAP
        return QRectF(self.rect()).adjusted(left, 10, -theme.MARGIN, -self.fontMetrics().height() - theme.GAP)

    def _point(self, cleared: int, gap: int) -> QPointF:
        area = self._area()
        down = (self._high - gap) / (self._high - self._low)
        return QPointF(area.left() + area.width() * cleared / len(self._names), area.top() + area.height() * down)

    def _line(self, gaps: Sequence[int]) -> list[QPointF]:
        return [self._point(cleared, gap) for cleared, gap in enumerate((0, *gaps))]

    def _level_at(self, x: float) -> int:
        area, count = self._area(), len(self._names)
        return min(max(round((x - area.left()) / area.width() * count), 1), count) - 1


def _gaps(splits: Sequence[Split]) -> list[int]:
    return [split.gap for split in splits if split.gap is not None]


class TimeSpent(QWidget):
    """One bar of the run's real time, over its parts in two columns."""

    BAR = 12

    def __init__(self) -> None:
        super().__init__()
        self.seconds: Mapping[str, float] = {}
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setToolTip(
            tooltip("Retries are the attempts that you gave up. Menus include clear screens. Other lies between these.")
        )

    def show_seconds(self, seconds: Mapping[str, float]) -> None:
        self.seconds = seconds
        self.setAccessibleName(", ".join(f"{name} {each:.2f} seconds" for name, each in seconds.items()))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(300, self.BAR + 2 * theme.GAP + len(PARTS) // 2 * self._line_height())

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, total = theme.current(), sum(self.seconds.values()) or 1
        left, width = float(theme.GAP), self.width() - 2 * theme.GAP
        with QPainter(self) as painter:
            painter.setFont(theme.font())
            painter.fillRect(QRectF(left, 0, width, self.BAR), colours.raised)
            for number, (part, (name, colour_name)) in enumerate(PARTS.items()):
                colour, seconds = getattr(colours, colour_name), self.seconds.get(part, 0.0)
                painter.fillRect(QRectF(left, 0, width * seconds / total, self.BAR), colour)
                left += width * seconds / total
                across, down = divmod(number, len(PARTS) // 2)
                top = self.BAR + theme.GAP + down * self._line_height()
                line = QRectF(
                    theme.GAP + across * (width / 2 + theme.GAP), top, width / 2 - theme.GAP, self._line_height()
                )
                painter.fillRect(QRectF(line.left(), line.center().y() - 4, 8, 8), colour)
                painter.setPen(colours.faint)
                painter.drawText(line.adjusted(14, 0, 0, 0), LEFT, name)
                painter.setPen(colours.text if seconds else colours.faint)
                painter.drawText(line, RIGHT, Clock.REAL.text(round(1000 * seconds)) if seconds else "–")

    def _line_height(self) -> int:
        return self.fontMetrics().height() + theme.TIGHT
