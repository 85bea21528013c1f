"""Figures to take in at a glance."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy

from companion.ui import theme
from companion.ui.glossary import explain
from companion.ui.widgets.boxes import column, spaced
from companion.ui.widgets.text import Line, tooltip


class Tile(QFrame):
    """A name, a large figure and a line beneath."""

    def __init__(self, name: str, hint: str = "") -> None:
        super().__init__()
        self.setObjectName("card")
        self._hint = hint or explain(name)
        self.name = Line(scale=theme.SMALL, faint=True, room_for=name)
        self.figure = Line(scale=theme.FIGURE, bold=True, room_for="0:00:00.00")
        self.note = Line(scale=theme.SMALL, faint=True)
        self.name.show_text(name)
        self.lines = spaced(0, column(self.name, self.figure, self.note, margin=theme.GAP))
        self.setLayout(self.lines)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_value(self, text: str, note: str = "", colour: QColor | None = None) -> None:
        self.figure.show_text(text or "–", colour)
        self.note.show_text(note)
        self.setToolTip(tooltip(self._hint) + tooltip(note))  # the note may not fit


class Badge(QLabel):
    """A word or two on a tinted ground, such as "Simulated". With no text it takes no room."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.hide()
        self.setFont(theme.font(theme.SMALL, bold=True))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def show_text(self, text: str, colour: QColor) -> None:
        ground = theme.mixed(theme.current().background, colour, 0.14)
        style = f"Badge {{ color: {colour.name()}; background: {ground.name()}; border-radius: 9px; padding: 3px 6px }}"
        if (text, style) != (self.text(), self.styleSheet()):
            self.setStyleSheet(style)
            self.setText(text)
            self.setToolTip(tooltip(explain(text)))
            self.setVisible(bool(text))

    def show_simulated(self, simulated: bool) -> None:
        self.show_text("Simulated" if simulated else "", theme.current().warning)
