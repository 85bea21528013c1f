"""The values under the pointer."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from companion.ui import theme
from companion.ui.model.picture import Curve, Ink, Lane, Picture

PADDING = 5


class Answer(NamedTuple):
    text: str
    points: dict[Ink, float]
    """The value that each curve has there, where it has just one."""


def figure(value: float) -> str:
    return (f"{value:.0f}" if float(value).is_integer() and abs(value) < 1e15 else f"{value:.7g}").replace("-", "−")


def _values(curve: Curve, place: int) -> tuple[float, float] | None:
    """The lowest and highest that the curve has there. They differ only in a wide view."""
    if curve.thinned:
        index = int(curve.x.searchsorted(place, "right")) - 1
        bucket = np.diff(curve.x).min(initial=np.inf)
        if index < 0 or place >= curve.x[index] + bucket:
            return None
        low, high = curve.y[:, index].tolist()
    else:
        found = curve.y[curve.x == place]
        low = high = float(np.fmax.reduce(found, initial=np.nan))
    return None if np.isnan(low) else (low, high)


def answer(lane: Lane, place: int) -> Answer:
    if lane.bands:
        kinds = lane.bands.kinds[(lane.bands.left <= place) & (place < lane.bands.right)]
        return Answer(lane.bands.looks[kinds[0]].word if len(kinds) else "", {})
    found = {curve.ink: values for curve in lane.curves if (values := _values(curve, place))}
    words = []
    for ink, (low, high) in sorted(found.items(), key=lambda item: item[0] is not Ink.LIVE):
        text = figure(low) if low == high else f"{figure(low)} to {figure(high)}"
        if ink is Ink.LIVE or len(lane.curves) == 1:
            words.append(text)
        elif found[ink] != found.get(Ink.LIVE):  # a curve that agrees with the observed one is not repeated
            words.append(f"{ink.name.lower()} {text}")
    return Answer("  ·  ".join(words), {ink: low for ink, (low, high) in found.items() if low == high})


def note_near(picture: Picture, place: float, reach: float) -> str:
    return next((text for at, text in picture.notes if abs(at - place) <= reach), "")


def draw_chip(painter: QPainter, text: str, x: float, top: float, width: float) -> None:
    """To the right of `x`, or to its left where there is no room."""
    colours, metrics = theme.current(), painter.fontMetrics()
    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(width) - 4 * PADDING)
    length = metrics.horizontalAdvance(text) + 2 * PADDING
    left = x + 7 if x + 7 + length < width else max(x - 7 - length, 0)
    chip = QRectF(round(left) + 0.5, round(top) + 0.5, length, metrics.height() + 2)
    painter.setPen(colours.guide)
    painter.setBrush(colours.raised)
    painter.drawRoundedRect(chip, 4, 4)
    painter.setPen(colours.text)
    painter.drawText(chip, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine, text)
