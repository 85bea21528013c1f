"""The keys that steer the cube, drawn as they lie on the keyboard."""

from collections.abc import Collection

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from companion.recording.timeline import Timeline
from companion.ui import theme

_CAPS = {
    "key_w": ("W", 1, 0), "key_a": ("A", 0, 1), "key_s": ("S", 1, 1), "key_d": ("D", 2, 1),
    "key_up": ("↑", 4.5, 0), "key_left": ("←", 3.5, 1), "key_down": ("↓", 4.5, 1), "key_right": ("→", 5.5, 1),
}  # fmt: skip
"""Each key's field, with its letter, column and row."""
COLUMNS, ROWS = 6.5, 2


def held_at(timeline: Timeline, index: int) -> frozenset[str] | None:
    """The fields of those keys that are down. None if the keys were not recorded."""
    if timeline.ticks.at("key_w", index) is None:
        return None
    return frozenset(field for field in _CAPS if timeline.ticks.at(field, index))


def draw_keys(painter: QPainter, place: QRectF, held: Collection[str] | None, colours: theme.Theme) -> None:
    """As large as fits, in the middle of the place. `held` names fields. A held key is lit and sits lower."""
    if held is None:
        painter.setPen(colours.faint)
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter, "The keys were not recorded")
        return
    pitch = min(place.width() / COLUMNS, place.height() / ROWS)
    left, top = place.center().x() - pitch * COLUMNS / 2, place.center().y() - pitch * ROWS / 2
    side, travel, corner = 0.88 * pitch, 0.08 * pitch, 0.16 * pitch
    font = theme.font(bold=True)
    font.setPixelSize(max(round(0.38 * pitch), 1))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setFont(font)
    for field, (letter, across, down) in _CAPS.items():
        cap = QRectF(left + across * pitch + (pitch - side) / 2, top + down * pitch, side, side - travel)
        base, pressed = cap.translated(0, travel), field in held
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colours.accent if pressed else colours.border)
        painter.drawRoundedRect(base, corner, corner)
        if not pressed:
            painter.setBrush(colours.raised)
            painter.drawRoundedRect(cap, corner, corner)
        painter.setPen(colours.on_accent if pressed else colours.faint)
        painter.drawText(base if pressed else cap, Qt.AlignmentFlag.AlignCenter, letter)
    painter.restore()
