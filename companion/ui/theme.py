"""Colours for light and dark. The hues are from Okabe and Ito's palette for colour-blind readers."""

from typing import NamedTuple

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication


class Theme(NamedTuple):
    background: QColor
    stripe: QColor
    text: QColor
    faint: QColor
    guide: QColor
    live: QColor
    predicted: QColor
    forecast: QColor
    ghost: QColor
    bad: QColor
    good: QColor
    highlight: QColor


LIGHT = Theme(
    *map(QColor, ("#ffffff", "#f3f5f8", "#1c2026", "#5d6672", "#bcc3cc")),
    *map(QColor, ("#004a80", "#f7c874", "#a8457e", "#009e73", "#c93c00", "#007a59", "#ffe6a8")),
)
DARK = Theme(
    *map(QColor, ("#14171c", "#1b1f26", "#e6e9ee", "#9aa4b2", "#454d59")),
    *map(QColor, ("#a5dcff", "#96650a", "#e59ac4", "#21c496", "#ff7a45", "#21c496", "#6b5212")),
)
CHOICES = ("System", "Light", "Dark")


def current() -> Theme:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def choose(name: str) -> None:
    """An empty palette hands the choice back to the system."""
    palette = QPalette()
    if name != "System":
        theme, window = (DARK, QColor("#23272f")) if name == "Dark" else (LIGHT, QColor("#eceff3"))
        palette = QPalette(window.lighter(125 if name == "Dark" else 104), window)
        role = QPalette.ColorRole
        for each, colour in (
            *((text, theme.text) for text in (role.Text, role.WindowText, role.ButtonText)),
            (role.Base, theme.background),
            (role.AlternateBase, theme.stripe),
            (role.PlaceholderText, theme.faint),
            (role.Highlight, QColor("#2f6fb3")),
            (role.HighlightedText, QColor("white")),
        ):
            palette.setColor(each, colour)
        for text in (role.Text, role.WindowText, role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, text, theme.guide.lighter(130 if name == "Dark" else 85))
    QApplication.setPalette(palette)
