"""A choice of the user's that is remembered for the next start."""

from typing import Generic, TypeVar, cast

from psygnal import Signal
from PySide6.QtCore import QSettings

Value = TypeVar("Value", str, bool)


class Setting(Generic[Value]):
    changed = Signal()

    def __init__(self, settings: QSettings, key: str, default: Value) -> None:
        self._settings, self._key = settings, key
        self.value: Value = cast(Value, settings.value(key, default, type(default)))

    def set(self, value: Value) -> None:
        self._settings.setValue(self._key, value)
        if value != self.value:
            self.value = value
            self.changed.emit()
