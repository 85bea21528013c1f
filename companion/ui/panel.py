"""The contract that every page and panel keeps.

A panel is a `Panel`, made from a `Context` alone, and listed in `contents.py`.

- It is built when it is first shown, so its module is not even imported before then.
- It takes the models that it needs from the context, and changes them only through their methods.
- It never calls another panel.
- It says with `follow` which signals each of its redraws depends on, and never compares old state with new.
- A redraw runs when the panel is first shown, when the colours change, and after any of its signals: once, however many
  were sent, and never while the panel is hidden. Redraws that are due together run in the order of their `follow`.
- Work that may take longer than a frame goes to `context.jobs`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name

from psygnal import SignalInstance
from PySide6.QtCore import QEvent, QObject, QSettings, Qt, QTimer
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QWidget

from companion.ui import dialogs
from companion.ui.documents import Documents
from companion.ui.jobs import Jobs
from companion.ui.model.models import Models
from companion.ui.model.setting import Setting
from companion.ui.model.workspace import Workspace
from companion.ui.sources import Sources
from companion.ui.widgets import column, scrolling

FIGURES_INTERVAL = 200
"""Milliseconds between redraws while ticks stream by. Nobody reads figures faster."""


@dataclass(eq=False)
class _Redraw:
    widget: QWidget
    work: Callable[[], object]
    every_frame: bool
    due: bool = True
    urgent: bool = True


class Redraws(QObject):
    """Runs the redraws that are due, once control returns to Qt."""

    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._all: list[_Redraw] = []
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._later = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._soon.timeout.connect(lambda: self._run(only_urgent=True))
        self._later.timeout.connect(self._run_all)
        workspace.source_changed.connect(lambda: self._later.start(0))

    def add(
        self, widget: QWidget, work: Callable[[], object], *signals: SignalInstance, every_frame: bool = False
    ) -> None:
        redraw = _Redraw(widget, work, every_frame)
        self._all.append(redraw)
        for signal in signals:
            signal.connect(lambda signal=signal: self._mark(redraw, signal), max_args=0)
        self._soon.start()

    def catch_up(self, widget: QWidget) -> None:
        """For a widget that is about to be seen, so that its first picture is never stale."""
        for redraw in [each for each in self._all if each.widget is widget and each.due]:
            self._do(redraw)

    def mark_all(self) -> None:
        for redraw in self._all:
            redraw.due = redraw.urgent = True
        self._soon.start()

    def close(self) -> None:
        self._all.clear()

    def _mark(self, redraw: _Redraw, signal: SignalInstance) -> None:
        if redraw.urgent or not self._all:
            return
        workspace, redraw.due = self._workspace, True
        streaming = signal in (workspace.ticks_added, workspace.live_advanced) or (
            signal is workspace.cursor_moved and workspace.viewport.moving
        )
        redraw.urgent = redraw.every_frame or not streaming
        timer = self._soon if redraw.urgent else self._later
        if not timer.isActive():
            timer.start(0)

    def _run_all(self) -> None:
        """While ticks stream by, the first is shown at once, and after that one in every `FIGURES_INTERVAL`."""
        if any(redraw.due and redraw.widget.isVisible() and not redraw.urgent for redraw in self._all):
            self._later.start(FIGURES_INTERVAL)
        self._run(only_urgent=False)

    def _run(self, *, only_urgent: bool) -> None:
        for redraw in self._all.copy():
            wanted = redraw.urgent if only_urgent else redraw.due
            if wanted and redraw.widget.isVisible() and not redraw.widget.window().isMinimized():
                self._do(redraw)

    def _do(self, redraw: _Redraw) -> None:
        redraw.due = redraw.urgent = False
        redraw.work()


class Context(Models):
    """All that a panel may use: the models, and these."""

    def __init__(
        self,
        window: QWidget,
        settings: QSettings,
        pid: int | None,
        show: Callable[[str], None],
        notify: Callable[[str], None],
    ) -> None:
        super().__init__(settings, Jobs(lambda sentence: dialogs.message_box(window, sentence).open()))
        self.window = window
        """The parent for dialogs."""
        self.open = show
        """Brings a page, a part of one, a layout or a panel to the front, by its name in `contents.py`."""
        self.notify = notify
        """Says a sentence at the foot of the window for a few seconds."""
        self.colours = Setting(settings, "colours", "System")
        self.redraws = Redraws(window, self.workspace)
        self.sources = Sources(window, self, pid)
        self.documents = Documents(window, self, self.sources, show, notify)
        self.actions: dict[str, QAction] = {}
        """The menus' entries, by their names in `menus.py`."""


class _OnlyWithFocus(QObject):
    """The wheel scrolls the page. It must not change a box that the pointer happens to pass over."""

    def eventFilter(self, box: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and box is not QApplication.focusWidget():
            event.ignore()
            return True
        return False


_ONLY_WITH_FOCUS = _OnlyWithFocus()


class Panel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context, self.workspace = context, context.workspace

    def showEvent(self, event: QShowEvent) -> None:
        for box in (*self.findChildren(QAbstractSpinBox), *self.findChildren(QComboBox)):
            box.installEventFilter(_ONLY_WITH_FOCUS)
            if box.focusPolicy() == Qt.FocusPolicy.WheelFocus:
                box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        super().showEvent(event)
        self.context.redraws.catch_up(self)

    def follow(self, redraw: Callable[[], object], *signals: SignalInstance, every_frame: bool = False) -> None:
        """While ticks stream by, a redraw runs five times a second, unless it is wanted in `every_frame`."""
        self.context.redraws.add(self, redraw, *signals, every_frame=every_frame)

    def show_part(self, name: str) -> None:
        """For a page with parts: brings one to the front, and gives it the keyboard."""


class Holder(QWidget):
    """The place of a panel that may not have been built yet. What does not fit is scrolled to."""

    def __init__(self, maker: str, context: Context) -> None:
        super().__init__()
        self._maker, self._context = maker, context
        self._inside = column()
        self.setLayout(column(scrolling(self._inside)))

    @cached_property
    def panel(self) -> Panel:
        panel: Panel = resolve_name(f"companion.ui.{self._maker}")(self._context)
        # An opaque panel spares Qt from painting all that is behind it.
        panel.setBackgroundRole(self.backgroundRole())
        panel.setAutoFillBackground(True)
        self._inside.addWidget(panel)
        return panel

    def showEvent(self, event: QShowEvent) -> None:
        self.panel.show()
