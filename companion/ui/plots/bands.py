"""Drawing a compact lane: a bar for each stretch, with its word where there is room."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from companion.ui import theme
from companion.ui.model.picture import Bands
from companion.ui.plots.scales import Scale
from companion.ui.plots.strokes import laid_out

INSET = 2
STRENGTH = 0.42
"""How much of its colour a bar has. The rest is the background's, so that text can be read on it."""


@lru_cache(maxsize=64)
def _softened(colour: int, background: int) -> QColor:
    return theme.mixed(QColor(background), QColor(colour), STRENGTH)


def draw_bands(painter: QPainter, bands: Bands, left: np.ndarray, right: np.ndarray, scale: Scale, width: int) -> None:
    colours, top, height = theme.current(), int(scale.top) + INSET, int(scale.bottom - scale.top) - 2 * INSET
    text_top, background = top + (height - painter.fontMetrics().height()) / 2, colours.background.rgb()
    painter.setPen(colours.faint if bands.excuse else colours.text)
    if bands.excuse:
        painter.drawStaticText(QPointF(6, text_top), laid_out(bands.excuse))
    for left_edge, right_edge, kind in zip(left.tolist(), right.tolist(), bands.kinds.tolist(), strict=True):
        start, end = max(round(left_edge), 0), min(round(right_edge), width)
        if end < start:  # out of sight
            continue
        word, tones = bands.looks[kind]
        length = end - start - 1 if end - start > 3 else max(end - start, 1)
        for number, tone in enumerate(tones):
            upper, lower = height * number // len(tones), height * (number + 1) // len(tones)
            painter.fillRect(
                start, top + upper, length, lower - upper, _softened(getattr(colours, tone).rgb(), background)
            )
        if length > 12 and (spare := length - laid_out(word).size().width()) >= 4:
            painter.drawStaticText(QPointF(start + min(spare / 2, 6), text_top), laid_out(word))
