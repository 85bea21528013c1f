"""The main window: it holds the pages together and decides when they are redrawn."""

import sys
import time
from functools import cached_property, partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QEvent, QSettings, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from companion import folders
from companion.capture.launch import Ancestor
from companion.capture.messages import Stage
from companion.judge.session import Session
from companion.recording import named_fields
from companion.ui import dialogs
from companion.ui.documents import Documents
from companion.ui.lab.calculator import Calculator
from companion.ui.lab.charts import Charts
from companion.ui.lab.evidence_page import EvidencePage
from companion.ui.lazy_tabs import LazyTabs
from companion.ui.menus import Menus
from companion.ui.model.status import problems, status_line, tally
from companion.ui.model.workspace import Workspace
from companion.ui.overlay import Overlay
from companion.ui.panels.attempts_page import AttemptsPage
from companion.ui.panels.plots_page import PlotsPage
from companion.ui.panels.welcome import Welcome
from companion.ui.request import Request
from companion.ui.sources import Sources
from companion.ui.widgets import Line, column, fitting, holding, label, tooltip

# In milliseconds.
FIGURES_INTERVAL = 200
"""While the cursor moves by itself. Nobody reads figures faster, and they cost more than the plots."""
PLAYBACK_INTERVAL, NOTICE_TIME = 16, 8000
BANNER_STYLE = "background: #ffe6a8; color: #3d2b00; padding: 6px 10px;"


class _Home(QStackedWidget):
    def refresh(self) -> None:
        cast(Welcome | PlotsPage, self.currentWidget()).refresh()


class MainWindow(QMainWindow):
    def __init__(self, request: Request) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.settings = QSettings(str(folders.settings() / "window.ini"), QSettings.Format.IniFormat)
        self.workspace = workspace = Workspace(request.constants, request.model_name)
        ancestor = Ancestor() if request.launched and sys.platform == "linux" else None
        self.sources = Sources(self, workspace, request.pid, ancestor)
        self.documents = Documents(self, workspace, self.sources, self.settings)
        self.overlay = Overlay(workspace, self.settings)
        self.menus = Menus(self)
        self._home, self.welcome = _Home(), Welcome(workspace, self.action)
        self._home.addWidget(self.welcome)
        self.pages = LazyTabs(
            {
                "Plots": lambda: self._home,
                "Attempts": self._attempts_page,
                "Calculator": partial(Calculator, workspace),
                "Charts": partial(Charts, workspace),
                "Evidence": partial(EvidencePage, workspace),
            },
            self._turn_page,
        )
        self.banner, self.status, self._notice = label(wrap=True), Line(), ""
        self.banner.setStyleSheet(BANNER_STYLE)
        self.statusBar().addWidget(self.status, 1)
        self.tally = Line(right=True, room_for="0,000,000 ticks held, 0,000 missed")
        self.statusBar().addPermanentWidget(self.tally)
        self.statusBar().setContentsMargins(6, 0, 0, 0)
        self.setCentralWidget(holding(column(self.banner, self.pages, grow=self.pages)))

        self._soon, self._figures = self._timer(0, self.refresh), self._timer(FIGURES_INTERVAL, self._refresh_figures)
        self._playback, self._played_at = self._timer(PLAYBACK_INTERVAL, self._play), 0.0
        self._notice_ends = self._timer(NOTICE_TIME, partial(self.notify, ""))
        workspace.on_change = self._soon.start
        self.sources.advanced.connect(self._advance)
        self.resize(fitting(self, 1280, 800))
        self.restoreGeometry(self._saved("geometry"))
        self._begin(request)

    @cached_property
    def plots(self) -> PlotsPage:
        page = PlotsPage(self.workspace, self.action)
        page.restoreState(self._saved("plots/splitter"))
        page.side.setCurrentIndex(int(str(self.settings.value("plots/side", 0, int))))
        self._home.addWidget(page)
        return page

    def action(self, name: str) -> QAction:
        return self.menus.actions[name]

    def watch_game(self) -> None:
        self.sources.watch_game()
        self.pages.open("Plots")

    def play_demo(self) -> None:
        self.sources.play_demo()
        self.pages.open("Plots")

    def open(self, path: Path) -> None:
        self.documents.open(path)
        if path.suffix.lower() == ".ct":
            self.plots.side.open("Fields")
            self.notify(f"Opened {path.name}. Its entries are in the Fields list.")
        if path.suffix.lower() != ".toml":
            self.pages.open("Plots")

    def race_best(self, racing: bool) -> None:
        self.settings.setValue("race_best", racing)
        self.workspace.race_against(best=racing)
        if racing:
            self.sources.load_library()

    def notify(self, text: str) -> None:
        self._notice = text
        if text:
            self._notice_ends.start()
        self._soon.start()

    def refresh(self) -> None:
        self._refresh_plots()
        self._refresh_figures()
        if self.workspace.viewport.playing and not self._playback.isActive():
            self._played_at = time.perf_counter()
            self._playback.start()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.WindowStateChange, QEvent.Type.PaletteChange) and "_soon" in vars(self):
            self._update_seen()
            self._soon.start()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        for url in event.mimeData().urls():
            if url.isLocalFile():
                dialogs.reporting(self, partial(self.open, Path(url.toLocalFile())))()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.settings.setValue("geometry", self.saveGeometry())
        self.settings.setValue("plots/fields", self.workspace.plotted)
        if "plots" in vars(self):
            self.settings.setValue("plots/splitter", self.plots.saveState())
            self.settings.setValue("plots/side", self.plots.side.currentIndex())
        self.settings.sync()
        self.workspace.on_change = lambda: None
        for timer in self.findChildren(QTimer, options=Qt.FindChildOption.FindDirectChildrenOnly):
            timer.stop()
        self.overlay.close()
        self.sources.close()

    def _begin(self, request: Request) -> None:
        workspace = self.workspace
        dialogs.reporting(self, lambda: workspace.named.extend(named_fields.load()))()
        workspace.plotted = [str(name) for name in self.settings.value("plots/fields", [], list)]  # type: ignore[attr-defined]
        workspace.use_table(request.entries)
        best = bool(self.settings.value("race_best", request.demo, bool)) and not request.rival
        workspace.race_against(request.rival, best=best)
        if request.replay is not None:
            self.documents.replay(request.replay)
        elif request.demo:
            self.sources.play_demo()
        else:
            self.sources.watch_game()
        if best and not request.demo:
            self.sources.load_library()
        self.overlay.shown.toggled.connect(self._update_seen)
        self.refresh()

    def _saved(self, key: str) -> QByteArray:
        value = self.settings.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    def _timer(self, interval: int, work: object) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=interval, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(work)
        return timer

    def _attempts_page(self) -> QWidget:
        page = AttemptsPage(self.workspace)
        page.replay.connect(self._replay_from)
        return page

    def _replay_from(self, session: Session, index: int) -> None:
        if session is not self.workspace.session:
            self.documents.replay(session)
        self.workspace.go_to(index)
        self.pages.open("Plots")

    def _turn_page(self) -> None:
        if self.pages.current == "Attempts":
            self.sources.load_library()
        self._soon.start()

    def _update_seen(self) -> None:
        self.sources.set_seen(not self.isMinimized() or self.overlay.shown.isChecked())

    def _play(self) -> None:
        now, viewport = time.perf_counter(), self.workspace.viewport
        viewport.advance(now - self._played_at)
        self._played_at = now
        if viewport.playing:
            self._playback.start()
        self._advance()

    def _advance(self) -> None:
        status = self.workspace.source.status
        if status and status.stage is Stage.RESTARTING:
            self.notify(
                "The capture process stopped unexpectedly and was started again. Any lost ticks count as missed."
            )
        self._refresh_plots()
        if not self._figures.isActive():
            self._figures.start()

    def _refresh_plots(self) -> None:
        self.overlay.refresh()
        if len(self.workspace.timeline) and not self.isMinimized() and self.pages.current == "Plots":
            self.plots.refresh_plots()

    def _refresh_figures(self) -> None:
        if self.isMinimized():
            return
        workspace, timeline = self.workspace, self.workspace.timeline
        # Watches can be read in a menu, before there is a tick.
        has_content = bool(len(timeline) or (workspace.entries and len(timeline.store)))
        self._home.setCurrentWidget(self.plots if has_content else self.welcome)
        for action in self.menus.for_plots:
            action.setEnabled(bool(len(timeline)) and self.pages.current == "Plots")
        self.pages.refresh()
        self.status.show_text(status_line(workspace))
        self.tally.show_text(tally(workspace))
        self.status.setToolTip(tooltip(str(workspace.session.path or folders.recordings())))
        warnings = "\n".join(filter(None, [*problems(workspace), self._notice]))
        self.banner.setText(warnings)
        self.banner.setVisible(bool(warnings))
        name = workspace.session.path.name if workspace.source.status is None and workspace.session.path else ""
        simulated = "simulated" if timeline.description.simulated else ""
        self.setWindowTitle(" – ".join(filter(None, (dialogs.TITLE, name, simulated))))
