"""The values under the pointer."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from companion.ui import icons, theme
from companion.ui.model.picture import Curve, Ink, Lane
from companion.ui.plots.lanes import Lanes
from companion.ui.plots.strokes import CENTRED, SMOOTH, colour_of, draw_points

PADDING, CLOSE_BUTTON, NOTE_REACH = 5, 20, 6


def _figure(value: float) -> str:
    return (f"{value:.0f}" if value.is_integer() and abs(value) < 1e15 else f"{value:.7g}").replace("-", "−")


def _values(curve: Curve, place: int) -> tuple[float, float] | None:
    """The lowest and highest that the curve has there. They differ only in a wide view."""
    bucket = np.diff(curve.x).min(initial=np.inf) if curve.thinned else 1
    found = curve.y[..., (curve.x <= place) & (place < curve.x + bucket)]
    found = found[~np.isnan(found)]
    return (float(found.min()), float(found.max())) if found.size else None


def answer(lane: Lane, place: int, names: Mapping[object, str]) -> str:
    """A curve that agrees with the observed one is not repeated. `names` has what the legend calls each ink."""
    if lane.bands:
        kinds = lane.bands.kinds[(lane.bands.left <= place) & (place < lane.bands.right)]
        return lane.bands.looks[kinds[0]].word if len(kinds) else ""
    found = {curve.ink: values for curve in lane.curves if (values := _values(curve, place))}
    words: list[str] = []
    for ink, (low, high) in found.items():
        text = _figure(low) if low == high else f"{_figure(low)} to {_figure(high)}"
        if ink is Ink.LIVE or len(lane.curves) == 1:
            words.insert(0, text)
        elif found[ink] != found.get(Ink.LIVE):
            words.append(f"{names[ink]} {text}")
    return "  ·  ".join(words)


def draw_answers(painter: QPainter, lanes: Lanes, pointer: QPointF) -> None:
    colours, place = theme.current(), round(lanes.place_at(pointer.x()))
    x, right = lanes.pixel(place), lanes.area.right() - CLOSE_BUTTON

    def draw_chip(text: str, top: float) -> None:
        """To the right of the pointer, or to its left where there is no room."""
        metrics = painter.fontMetrics()
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, lanes.width - 2 * CLOSE_BUTTON)
        length = metrics.horizontalAdvance(text) + 2 * PADDING
        left = x + 7 if x + 7 + length < right else max(x - 7 - length, lanes.left)
        chip = QRectF(round(left) + 0.5, top + 0.5, length, metrics.height() + 2)
        painter.setPen(colours.guide)
        painter.setBrush(colours.raised)
        painter.drawRoundedRect(chip, 4, 4)
        painter.setPen(colours.text)
        painter.drawText(chip, CENTRED, text)

    painter.setClipRect(lanes.area)
    lanes.draw_upright(painter, place, QPen(colours.faint, 0))
    painter.setRenderHint(SMOOTH)
    for lane, scale in lanes.in_sight:
        for curve in reversed(lane.curves):
            if not curve.thinned:
                y = scale.pixels(curve.y[curve.x == place])
                draw_points(painter, colours.background, np.full(len(y), x), y, 5.5)
                draw_points(painter, colour_of(curve.ink), np.full(len(y), x), y, 4)
        if (text := answer(lane, place, dict(lanes.picture.keys))) and scale.top >= lanes.top:
            draw_chip(text, scale.top + 1)
        if lane.name and scale.top <= pointer.y() < scale.bottom:
            icons.draw(painter, "close", QRectF(right + 2, scale.top + 3, 16, 16), colours.faint)
    notes = [note for at, note in lanes.picture.notes if note and abs(lanes.pixel(at) - x) <= NOTE_REACH]
    draw_chip("  ·  ".join([lanes.picture.axis.name_place(place), *notes[:1]]), lanes.area.top())
