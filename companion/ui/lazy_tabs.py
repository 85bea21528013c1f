"""Tabs whose pages are built when first shown, and refreshed only while they show."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QTabWidget, QWidget

from companion.ui.widgets import column, holding


class LazyTabs(QTabWidget):
    def __init__(self, makers: Mapping[str, Callable[[], QWidget]], on_switch: Callable[[], None]) -> None:
        super().__init__(documentMode=True)
        self._makers = makers
        self._pages: dict[str, Any] = {}
        self._holders = {name: column() for name in makers}
        for name, layout in self._holders.items():
            self.addTab(holding(layout), name)
        self.currentChanged.connect(lambda _: on_switch())

    @property
    def current(self) -> str:
        return list(self._makers)[self.currentIndex()]

    def page(self, name: str) -> Any:
        if name not in self._pages:
            self._pages[name] = self._makers[name]()
            self._holders[name].addWidget(self._pages[name])
        return self._pages[name]

    def open(self, name: str) -> Any:
        self.setCurrentIndex(list(self._makers).index(name))
        return self.page(name)

    def refresh(self) -> None:
        self.page(self.current).refresh()
