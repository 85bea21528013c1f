"""What reaches the pixels."""

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter

from companion.ui.model.picture import Ink
from companion.ui.plots.strokes import draw_line

pytestmark = pytest.mark.usefixtures("qapp")
SIDE = 200


def inked(ink, x, y, scale=1):
    """Which pixels were drawn on, as [row, column]."""
    image = QImage(SIDE * scale, SIDE * scale, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(scale)
    image.fill(0)
    with QPainter(image) as painter:
        draw_line(painter, ink, np.array(x, float), np.array(y, float))
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1) != 0


@pytest.mark.parametrize("scale", [1, 2])
@pytest.mark.parametrize(("ink", "width"), [(Ink.LIVE, 2), (Ink.PREDICTED, 6)])
def test_a_line_has_its_width_whether_level_or_steep(ink, width, scale):
    pixels = inked(ink, [10, 50, 100, 100], [20, 20, 20, 180], scale)
    assert pixels[:, 50 * scale].sum() == pixels[100 * scale].sum() == width * scale


@pytest.mark.parametrize("ink", Ink)
def test_nothing_is_drawn_across_a_break(ink):
    columns = inked(ink, [10, 50, 100, 150, 190], [20, 90, np.nan, 90, 90]).any(axis=0)
    assert columns[10:50].any()
    assert not columns[56:144].any()
    assert columns[150:190].any()


def test_a_tick_between_two_gaps_is_a_dot():
    rows, columns = np.nonzero(inked(Ink.LIVE, [10, 100, 190], [np.nan, 50, np.nan]))
    assert (set(rows), set(columns)) == ({49, 50}, {99, 100})


def test_the_ghost_stays_dashed_where_ticks_are_close_together():
    x = np.arange(0, SIDE, 2)
    assert 0.5 < inked(Ink.GHOST, x, 50 + x / 20).any(axis=0).mean() < 0.9
