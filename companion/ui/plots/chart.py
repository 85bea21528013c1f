"""An ordinary pyqtgraph plot that follows the theme."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent

from companion.ui import theme


class Chart(pg.PlotWidget):
    def __init__(self, across: str = "", up: str = "") -> None:
        super().__init__(enableMenu=False)
        self._names = {"bottom": across, "left": up}
        self.restyle()

    def name_axis(self, side: str, name: str) -> None:
        if name != self._names[side]:
            self._names[side] = name
            self.restyle()

    def from_above(self) -> None:
        self.setAspectLocked(True)
        self.invertY(True)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and "_names" in vars(self):
            self.restyle()

    def restyle(self) -> None:
        colours = theme.current()
        self.setBackground(colours.background)
        for side, name in self._names.items():
            axis = self.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(colours.guide)
            axis.setTextPen(colours.faint)
            axis.setLabel(name or None, color=colours.text.name())
