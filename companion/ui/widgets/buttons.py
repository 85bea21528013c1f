"""Buttons and choices. A click on one leaves the keyboard with the window, so that Space still plays.

If what one does raises `CompanionError`, that is shown to the user.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QButtonGroup, QComboBox, QPushButton, QToolButton, QWidget

from companion.ui import icons, theme
from companion.ui.dialogs import reporting
from companion.ui.widgets.boxes import row, spaced
from companion.ui.widgets.text import tooltip

Button = TypeVar("Button", bound=QAbstractButton)


def _wired(widget: Button, action: Callable[[], object], hint: str) -> Button:
    widget.setToolTip(tooltip(hint))
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(reporting(widget, action))
    return widget


def button(text: str, action: Callable[[], object], hint: str = "", *, primary: bool = False) -> QPushButton:
    """A page has at most one `primary` button: the thing that most people came to do. Enter presses any."""
    widget = QPushButton(text, autoDefault=True)
    widget.setProperty("primary", primary)
    return _wired(widget, action, hint)


class Switch(QWidget):
    """A few buttons side by side, of which one is down."""

    def __init__(self, hints: Mapping[str, str], chosen: Callable[[str], object]) -> None:
        super().__init__()
        self.setObjectName("switch")
        self.buttons = {name: button(name, partial(chosen, name), hint) for name, hint in hints.items()}
        group = QButtonGroup(self)
        for each in self.buttons.values():
            each.setCheckable(True)
            group.addButton(each)
        self.setLayout(spaced(2, row(*self.buttons.values())))


def choice(texts: Iterable[str], chosen: Callable[[int], object], hint: str = "") -> QComboBox:
    """`chosen` hears of the user's choices only."""
    widget = QComboBox()
    widget.addItems(list(texts))
    widget.setToolTip(tooltip(hint))
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    widget.activated.connect(lambda number: reporting(widget, partial(chosen, number))())
    return widget


def refill(box: QComboBox, names: Sequence[str], current: int) -> None:
    """Gives a `choice` other texts. It changes as little as it can, since its list may be open."""
    if len(names) != box.count():
        box.clear()
        box.addItems(names)
    for number, name in enumerate(names):
        box.setItemText(number, name)
    box.setCurrentIndex(current)


class IconButton(QToolButton):
    def __init__(self, icon: str, hint: str, text: str = "") -> None:
        super().__init__()
        self.icon_name = ""
        self.setText(text)
        self.setToolTip(tooltip(hint))
        self.setAccessibleName(text or hint)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setIconSize(QSize(theme.ICON, theme.ICON))
        if text:
            self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.show_icon(icon)

    def show_icon(self, name: str) -> None:
        if name != self.icon_name:
            self.icon_name = name
            self.setIcon(icons.icon(name))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.icon_name:
            self.setIcon(icons.icon(self.icon_name))


def tool_button(icon: str, action: Callable[[], object], hint: str, text: str = "") -> IconButton:
    return _wired(IconButton(icon, hint, text), action, hint)


def action_button(icon: str, action: QAction, text: str = "") -> IconButton:
    """A button for an entry of the menus. Its tooltip names the key."""
    key = action.shortcut().toString()
    widget = tool_button(icon, action.trigger, f"{action.text()} ({key})" if key else action.text(), text)
    widget.setCheckable(action.isCheckable())
    widget.setChecked(action.isChecked())
    action.toggled.connect(widget.setChecked)
    return widget
