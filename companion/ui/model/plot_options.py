"""What the user has chosen to plot."""

from psygnal import Signal

MAX_PLOTTED = 6


class PlotOptions:
    changed = Signal()

    def __init__(self) -> None:
        self.differences = False
        self.plotted: list[str] = []
        """Fields shown below the five values."""

    def show_differences(self, shown: bool) -> None:
        self.differences = shown
        self.changed.emit()

    def plot(self, name: str, *, shown: bool) -> None:
        self.plotted = ([each for each in self.plotted if each != name] + [name] * shown)[-MAX_PLOTTED:]
        self.changed.emit()
