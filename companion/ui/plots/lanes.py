"""The widget that draws a picture's lanes.

It lies over one pyqtgraph view, which has the mouse. Five linked views with an axis each would cost several times as
much a frame.
"""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from companion.ui import theme
from companion.ui.model.picture import Ink, Lane, Mark, Picture
from companion.ui.plots import hover, strokes
from companion.ui.plots.backdrop import Backdrop
from companion.ui.plots.bands import draw_bands
from companion.ui.plots.cover import Cover
from companion.ui.plots.scales import Scale, heights, scales
from companion.ui.plots.strokes import STRIP, colour_of, thin_pen

BEHIND_CURVES = (Mark.GAP, Mark.ATTEMPT)
POINTS_FROM = 8
"""Each tick gets a dot once ticks are this many pixels apart."""
CLOSE_BUTTON = 20
CURSOR_STYLES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine)
SETTLING = 150
"""Smooth lines take several times as long, so they wait until the picture has been still for so many milliseconds."""
SMOOTH = QPainter.RenderHint.Antialiasing


class Lanes(Cover):
    rearranged = Signal()
    """The lanes' places, scales or titles have changed."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.picture = Picture(0, 1, (), {})
        self.scales: list[Scale] = []
        self.overflow = 0
        """How many pixels of lanes do not fit."""
        self.pointer: QPointF | None = None
        self.drop_line: float | None = None
        """Where a lane that is being dragged would go."""
        self.name_place: Callable[[float], str] = lambda place: f"tick {place:.0f}"
        self._font = theme.font()
        self._backdrop = Backdrop([], 0)
        self._arrangement: object = None
        self._smoothed: QPixmap | None = None
        self._settling = QTimer(self, singleShot=True, interval=SETTLING)
        self._settling.timeout.connect(self._smooth)

    def show_picture(self, picture: Picture, line_height: float, scrolled: int) -> None:
        self.picture = picture
        room = self.height() - STRIP
        each = heights(picture.lanes, room, line_height)
        self.overflow = max(round(sum(each) - room), 0)
        self.scales = scales(picture.lanes, each, STRIP - min(scrolled, self.overflow), line_height)
        arrangement = self.scales, [(lane.title, lane.guides) for lane in picture.lanes], self.geometry()
        if arrangement != self._arrangement:
            self._arrangement, self._backdrop = arrangement, Backdrop(self.in_sight(), self.width())
            self.rearranged.emit()
        self.draw_afresh()

    def draw_afresh(self) -> None:
        """Quickly now, and smoothly once nothing has changed for a moment."""
        self._smoothed = None
        self._settling.start()
        self.update()

    def pixels(self, x: np.ndarray) -> np.ndarray:
        """Places on the axis as pixels from the left. Far ones are brought nearer, since Qt is slow with them."""
        width = self.width()
        pixels = (x - self.picture.left) * (width / self.picture.width)
        return np.asarray(np.minimum(np.maximum(pixels, -8 * width), 9 * width))

    def in_sight(self) -> list[tuple[Lane, Scale]]:
        height = self.height()
        lanes = zip(self.picture.lanes, self.scales, strict=True)
        return [(lane, scale) for lane, scale in lanes if scale.bottom > STRIP and scale.top < height]

    def answers(self) -> tuple[int, list[hover.Answer]] | None:
        """The place under the pointer, and what each lane in sight says there."""
        if self.pointer is None or not self.rect().contains(self.pointer.toPoint()):
            return None
        place = round(self.picture.left + self.pointer.x() / self.width() * self.picture.width)
        return place, [hover.answer(lane, place) for lane, _ in self.in_sight()]

    def paint(self, painter: QPainter) -> None:
        if self._smoothed and self._smoothed.devicePixelRatio() == self.devicePixelRatioF():
            painter.drawPixmap(0, 0, self._smoothed)
        else:
            self.paint_picture(painter, smooth=False)
        if self.drop_line is not None:
            line = QRectF(0, min(self.drop_line, self.height() - 2) - 1, self.width(), 3)
            painter.fillRect(line, theme.current().accent)
        elif answers := self.answers():
            self._draw_answers(painter, *answers)

    def paint_picture(self, painter: QPainter, *, smooth: bool) -> None:
        colours, picture, area, lanes = theme.current(), self.picture, self.rect(), self.in_sight()
        painter.setFont(self._font)
        self._backdrop.draw_stripes(painter)
        self._draw_marks(painter, behind=True)
        for lane, scale in lanes:
            if bands := lane.bands:
                draw_bands(painter, bands, self.pixels(bands.left), self.pixels(bands.right), scale, area.width())
        self._backdrop.draw_guides(painter)
        painter.setRenderHint(SMOOTH, smooth)
        for ink in Ink:
            self._draw_curves(painter, ink, lanes)
        painter.setRenderHint(SMOOTH, False)
        self._dim_other_attempts(painter)
        self._backdrop.draw_words(painter)
        if self.overflow:  # lanes that are scrolled up pass under the row of marks
            painter.fillRect(QRectF(0, 0, area.width(), STRIP), colours.background)
        self._draw_marks(painter, behind=False)
        self._draw_notes(painter)
        for place, style in zip(picture.cursors, CURSOR_STYLES, strict=False):
            x = float(self.pixels(np.array(place)))
            painter.setPen(QPen(colours.text, 0, style))
            painter.drawLine(QLineF(x, 0, x, area.height()))

    def _smooth(self) -> None:
        """The smooth picture is kept, so that moving the pointer over it is quick."""
        if self.isVisible() and not self.size().isEmpty():
            smoothed = QPixmap(self.size() * self.devicePixelRatioF())
            smoothed.setDevicePixelRatio(self.devicePixelRatioF())
            smoothed.fill(theme.current().background)
            with QPainter(smoothed) as painter:
                self.paint_picture(painter, smooth=True)
            self._smoothed = smoothed
            self.update()

    def _draw_curves(self, painter: QPainter, ink: Ink, lanes: list[tuple[Lane, Scale]]) -> None:
        """The lines of all lanes are drawn as one, with a break after each: a call costs more than its points do."""
        colours, gap = theme.current(), np.array([np.nan])
        dotted = ink is Ink.LIVE and self.width() >= POINTS_FROM * self.picture.width
        xs, ys, points = [], [], []
        for lane, scale in lanes:
            for curve in lane.curves:
                if curve.ink is ink and curve.thinned:
                    strokes.draw_envelope(painter, ink, self.pixels(curve.x), scale.pixels(curve.y), colours)
                elif curve.ink is ink and len(curve.x):
                    x, y = curve.x, scale.pixels(curve.y)
                    points.append((x, y))
                    if lane.stepped:
                        x, y = strokes.as_steps(x, y)
                    xs += [x, x[-1:]]
                    ys += [y, gap]
        if xs:
            strokes.draw_line(painter, ink, self.pixels(np.concatenate(xs)), np.concatenate(ys), colours)
        if dotted:
            for x, y in points:
                strokes.draw_points(painter, colours.live, self.pixels(x), y, 2.75)

    def _draw_marks(self, painter: QPainter, *, behind: bool) -> None:
        for mark, places in self.picture.marks.items():
            if places.size and (mark in BEHIND_CURVES) == behind:
                painter.setRenderHint(SMOOTH, mark in strokes.SHAPES)
                strokes.draw_marks(painter, mark, self.pixels(places), QRectF(self.rect()), theme.current())
        painter.setRenderHint(SMOOTH, False)

    def _dim_other_attempts(self, painter: QPainter) -> None:
        if self.picture.opened:
            area, veil = self.rect(), theme.translucent(theme.current().background, 0.65)
            start, end = self.pixels(np.array(self.picture.opened)).clip(0, area.width()).tolist()
            painter.fillRect(QRectF(0, 0, start, area.height()), veil)
            painter.fillRect(QRectF(end, 0, area.width() - end, area.height()), veil)

    def _draw_notes(self, painter: QPainter) -> None:
        """Each bookmark's words, as far as the next bookmark."""
        notes, colours, metrics = self.picture.notes, theme.current(), painter.fontMetrics()
        if not notes:
            return
        lefts = self.pixels(np.array([place for place, _ in notes])).tolist()
        for (_, note), left, right in zip(notes, lefts, [*lefts[1:], self.width()], strict=True):
            if note and right - left > 50:
                text = metrics.elidedText(note, Qt.TextElideMode.ElideRight, int(min(right - left - 20, 260)))
                box = QRectF(left + 7, 0, metrics.horizontalAdvance(text) + 6, STRIP)
                painter.fillRect(box, colours.background)
                painter.setPen(colours.accent)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine, text)

    def _draw_answers(self, painter: QPainter, place: int, answers: list[hover.Answer]) -> None:
        assert self.pointer is not None
        colours, area, x = theme.current(), self.rect(), self.pixels(np.array([place]))
        painter.setFont(self._font)
        painter.setPen(thin_pen(colours.faint))
        painter.drawLine(QLineF(x[0], 0, x[0], area.height()))
        painter.setRenderHint(SMOOTH)
        for (lane, scale), answer in zip(self.in_sight(), answers, strict=True):
            for ink, value in sorted(answer.points.items(), key=lambda item: item[0] is Ink.LIVE):
                y = scale.pixels(np.array([value]))
                strokes.draw_points(painter, colours.background, x, y, 5.5)
                strokes.draw_points(painter, colour_of(ink, colours), x, y, 4)
            if answer.text and scale.top >= STRIP:
                hover.draw_chip(painter, answer.text, x[0], scale.top + 1, area.width() - CLOSE_BUTTON)
            if lane.name and scale.top <= self.pointer.y() < scale.bottom:
                middle = QPointF(area.width() - CLOSE_BUTTON / 2, scale.top + CLOSE_BUTTON / 2 + 1)
                painter.setPen(QPen(colours.faint, 1.5))
                painter.drawLines([QLineF(-4, -4 * way, 4, 4 * way).translated(middle) for way in (-1, 1)])
        note = hover.note_near(self.picture, place, 6 * self.picture.width / area.width())
        hover.draw_chip(painter, "  ·  ".join(filter(None, (self.name_place(place), note))), x[0], 0, area.width())
