"""Menu entries: declared as data, or remembering a setting."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu

if TYPE_CHECKING:
    from companion.ui.window import MainWindow


class Action(NamedTuple):
    name: str
    """Its key in `Context.actions`."""
    text: str
    run: Callable[["MainWindow"], object]
    """A `CompanionError` from it is shown to the user."""
    keys: Sequence[str] = ()
    enabled: Callable[["MainWindow"], bool] | None = None
    checked: Callable[["MainWindow"], bool] | None = None
    """For a switch: whether it is on."""


class Menu(NamedTuple):
    title: str
    entries: Sequence["Action | Menu | None"] = ()
    """None is a line between entries."""


def add_switch(
    menu: QMenu,
    text: str,
    settings: QSettings,
    key: str,
    changed: Callable[[], None],
    *,
    default: bool = False,
    shortcut: str = "",
) -> QAction:
    action = menu.addAction(text)
    action.setShortcut(shortcut)
    action.setCheckable(True)
    action.setChecked(bool(settings.value(key, default, bool)))
    action.toggled.connect(lambda checked: settings.setValue(key, checked))
    action.toggled.connect(lambda _: changed())
    return action


def add_choice(
    menu: QMenu, texts: Sequence[str], settings: QSettings, key: str, changed: Callable[[], None], default: str = ""
) -> QActionGroup:
    group, saved = QActionGroup(menu), settings.value(key)
    for text in texts:
        action = group.addAction(menu.addAction(text))
        action.setCheckable(True)
        action.setChecked(text == (saved if saved in texts else default or texts[0]))
    group.triggered.connect(lambda action: settings.setValue(key, action.text()))
    group.triggered.connect(lambda _: changed())
    return group
