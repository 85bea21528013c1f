"""Entries of a menu that change a setting."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu

from companion.ui.model.setting import Setting


def add_switch(menu: QMenu, text: str, setting: Setting[bool], key: str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(key)
    action.setCheckable(True)
    action.setChecked(setting.value)
    action.toggled.connect(setting.set)
    setting.changed.connect(lambda: action.setChecked(setting.value))
    return action


def add_choice(menu: QMenu, texts: Iterable[str], setting: Setting[str]) -> None:
    group = QActionGroup(menu)
    for text in texts:
        action = group.addAction(menu.addAction(text, partial(setting.set, text)))
        action.setCheckable(True)
        action.setChecked(text == setting.value)
