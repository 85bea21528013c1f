"""The design in one place: colours by what they mean, sizes and spacings, for dark and light.

The plots' hues are from Okabe and Ito's palette for colour-blind readers, and the splits' follow LiveSplit.
Colour is never the only sign: put a word, a sign or a shape beside it.
"""

from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import NamedTuple, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from companion.runs.splits import Pace

# Spacings and sizes, in pixels.
TIGHT, GAP, MARGIN = 4, 8, 12
RADIUS, ICON = 6, 18
NARROW = 760
"""In a window narrower than this, things stand above each other instead of side by side."""
LOW = 660
"""In a window lower than this, fewer panels stand above each other."""

# Sizes of text, as multiples of the system's.
SMALL, HEADING, FIGURE = 0.9, 1.2, 1.6


class Theme(NamedTuple):
    window: QColor
    """Behind and between the panels."""
    background: QColor
    """Of a panel, a table or a plot."""
    stripe: QColor
    raised: QColor
    """Of a button, a tile or the empty part of a bar."""
    hover: QColor
    border: QColor
    guide: QColor
    """Axes and level lines."""
    text: QColor
    faint: QColor
    disabled: QColor
    accent: QColor
    """What is chosen, and the main thing to press."""
    on_accent: QColor
    selection: QColor
    highlight: QColor
    """Behind something that has just changed."""
    live: QColor
    predicted: QColor
    forecast: QColor
    ghost: QColor
    good: QColor
    bad: QColor
    warning: QColor
    """Also marks what is simulated."""
    ahead: QColor
    ahead_but_losing: QColor
    behind: QColor
    behind_but_gaining: QColor
    gold: QColor
    """A best segment, or a new best."""

    def of_rank(self, rank: str | None) -> QColor:
        best: dict[str | None, QColor] = {"S+": self.gold, "S": self.good, "A": self.accent, "B": self.forecast}
        return best.get(rank, self.faint)

    def of_pace(self, pace: Pace | None) -> QColor | None:
        """LiveSplit's colour for a split. An even one has none."""
        colours: dict[Pace | None, QColor] = {
            Pace.BEST_SEGMENT: self.gold,
            Pace.AHEAD_GAINING: self.ahead,
            Pace.AHEAD_LOSING: self.ahead_but_losing,
            Pace.BEHIND_GAINING: self.behind_but_gaining,
            Pace.BEHIND_LOSING: self.behind,
        }
        return colours.get(pace)


_LIGHT_AND_DARK = {
    "window": ("#e9ecf2", "#0c0e13"),
    "background": ("#ffffff", "#151820"),
    "stripe": ("#f6f7fa", "#191d26"),
    "raised": ("#eff2f6", "#212632"),
    "hover": ("#dde3ec", "#2c3342"),
    "border": ("#d5dae3", "#2a303d"),
    "guide": ("#bcc3cf", "#434b5b"),
    "text": ("#1a1f29", "#e7eaf0"),
    "faint": ("#596375", "#97a1b3"),
    "disabled": ("#9aa3b2", "#636d7f"),
    "accent": ("#0b68c4", "#55bdff"),
    "on_accent": ("#ffffff", "#06121d"),
    "selection": ("#d8e9fb", "#1b3650"),
    "highlight": ("#ffe9b3", "#54410f"),
    "live": ("#004a80", "#a5dcff"),
    "predicted": ("#f7c874", "#96650a"),
    "forecast": ("#a8457e", "#e59ac4"),
    "ghost": ("#009e73", "#21c496"),
    "good": ("#007a59", "#3ed0a2"),
    "bad": ("#c93c00", "#ff7a45"),
    "warning": ("#8a5a00", "#f2b84b"),
    "ahead": ("#007d28", "#2fd865"),
    "ahead_but_losing": ("#4a7d59", "#8fd6a4"),
    "behind": ("#c41200", "#ff5a4a"),
    "behind_but_gaining": ("#a85850", "#e59a92"),
    "gold": ("#946c00", "#ffd23f"),
}
LIGHT = Theme(**{name: QColor(light) for name, (light, _) in _LIGHT_AND_DARK.items()})
DARK = Theme(**{name: QColor(dark) for name, (_, dark) in _LIGHT_AND_DARK.items()})
CHOICES = ("System", "Light", "Dark")
_FILES = Path(__file__).with_name("design")
_in_use: Theme | None = None


def current() -> Theme:
    return _in_use or LIGHT


def choose(name: str) -> None:
    """Dresses every window. A system that states no preference gets the dark colours."""
    global _in_use
    if name == "System":
        name = "Light" if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Light else "Dark"
    colours = LIGHT if name == "Light" else DARK
    if colours is _in_use:
        return
    _in_use = colours
    app = cast(QApplication, QApplication.instance())
    app.setStyleSheet("")  # a widget under a style sheet keeps the palette that it began with
    app.setPalette(_palette(colours))
    app.setStyleSheet(_style_sheet(colours))


def font(scale: float = 1.0, *, bold: bool = False) -> QFont:
    """The system's font, with digits of one width so that figures line up and do not jitter."""
    chosen = QApplication.font()
    chosen.setPointSizeF(chosen.pointSizeF() * scale)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    chosen.setFeature(QFont.Tag("tnum"), 1)
    return chosen


def translucent(colour: QColor | str, opacity: float) -> QColor:
    colour = QColor(colour)
    colour.setAlphaF(opacity)
    return colour


def mixed(first: QColor | str, second: QColor | str, share: float) -> QColor:
    """`share` is how much of the second there is."""
    one, other = (cast(Sequence[float], QColor(each).getRgbF()) for each in (first, second))
    return QColor.fromRgbF(*(a + share * (b - a) for a, b in zip(one, other, strict=True)))


def _palette(colours: Theme) -> QPalette:
    palette, role = QPalette(colours.raised, colours.window), QPalette.ColorRole
    texts = (role.Text, role.WindowText, role.ButtonText, role.HighlightedText, role.ToolTipText)
    for each, colour in (
        *((text, colours.text) for text in texts),
        (role.Base, colours.background),
        (role.AlternateBase, colours.stripe),
        (role.PlaceholderText, colours.faint),
        (role.Highlight, colours.selection),
        (role.Accent, colours.accent),
        (role.Link, colours.accent),
        (role.ToolTipBase, colours.raised),
    ):
        palette.setColor(each, colour)
    for text in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, text, colours.disabled)
    return palette


def _style_sheet(colours: Theme) -> str:
    names = {name: colour.name() for name, colour in colours._asdict().items()}
    sheet = Template((_FILES / "style.qss").read_text("utf-8"))
    return sheet.substitute(names, radius=f"{RADIUS}px", gap=f"{GAP}px", files=_FILES.as_posix())
