"""The main window: it holds the pages together."""

import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSettings, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from companion.game.save_file import is_named_as_save
from companion.home import folders
from companion.judge.session import Session
from companion.runs.race.ghosts import Own
from companion.ui import dialogs, theme
from companion.ui.contents import DOCKS, LAYOUTS, PAGES, PHYSICS_PAGES, RUNNER_PAGES
from companion.ui.documents import Documents
from companion.ui.jobs import Jobs
from companion.ui.judging import BackgroundJudge
from companion.ui.menus import Menus
from companion.ui.model import navigation
from companion.ui.model.announcer import Announcer
from companion.ui.model.beside import Beside
from companion.ui.model.workspace import Workspace
from companion.ui.overlay import Overlay
from companion.ui.panel import Context, Panel, Redraws
from companion.ui.panels.ghost_chooser import race, remembered_ghost
from companion.ui.request import Request
from companion.ui.shell.docks import Shape
from companion.ui.shell.page import TitledPage
from companion.ui.shell.rail import Rail
from companion.ui.shell.stage import Stage
from companion.ui.shell.status import Banner, StatusBar
from companion.ui.sources import Sources
from companion.ui.surveyor import Surveyor
from companion.ui.unsaved import UnsavedTicks
from companion.ui.widgets import column, fitting, holding, row

PLAYBACK_INTERVAL = 16
"""Milliseconds."""
SMALLEST = (440, 480)


class MainWindow(QMainWindow):
    def __init__(self, request: Request) -> None:
        settings = QSettings(str(folders.settings() / "window.ini"), QSettings.Format.IniFormat)
        theme.choose(str(settings.value("colours", "System")))
        super().__init__()
        self.setAcceptDrops(True)
        self.settings: QSettings = settings
        self.workspace: Workspace = Workspace(request.model, request.model_name)
        workspace = self.workspace
        self.jobs: Jobs = Jobs(self, lambda sentence: dialogs.message_box(self, sentence).open())
        self._judge = BackgroundJudge(workspace, self.jobs)
        self.redraws = Redraws(self, workspace)
        self.sources: Sources = Sources(self, workspace, self.jobs, request.pid)
        self._unsaved = UnsavedTicks(self, workspace, self.sources)
        self.documents: Documents = Documents(self, workspace, self.sources, self.jobs, settings, self.notify)
        self.context: Context = Context(
            self,
            workspace,
            settings,
            self.jobs,
            self.redraws,
            self.documents,
            Beside(workspace),
            Surveyor(workspace, self.jobs),
            self.open,
            self.replay,
            self.notify,
        )
        context = self.context
        self.overlay: Overlay = Overlay(context)
        self.menus = Menus(self)
        self.stage: Stage = Stage(context)
        self.banner, self.status_bar = Banner(context), StatusBar(context)
        self._announcer = Announcer(workspace, self.banner.announce)
        self.rail = Rail((LAYOUTS, RUNNER_PAGES, PHYSICS_PAGES), self.open)
        self.pages: dict[str, TitledPage] = {entry.name: TitledPage(entry, context) for entry in PAGES}
        self._stack = QStackedWidget()
        self._lay_out()

        self._playback, self._played_at = QTimer(self, interval=PLAYBACK_INTERVAL), 0.0
        self._playback.setTimerType(Qt.TimerType.PreciseTimer)
        self._playback.timeout.connect(self._play)
        workspace.cursor_moved.connect(self._start_or_stop_playing)
        workspace.source_changed.connect(self._show_title)
        QApplication.styleHints().colorSchemeChanged.connect(self.recolour)
        self.setMinimumSize(*SMALLEST)  # or else the wide layout would not let the window become narrow in one step
        self.resize(fitting(self, 1280, 800))
        if isinstance(geometry := settings.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self._begin(request)

    @property
    def current(self) -> str:
        """The name of the layout or page in front."""
        return next(name for name, stop in self.rail.stops.items() if stop.isChecked())

    def action(self, name: str) -> QAction:
        return self.context.actions[name]

    def panel(self, name: str) -> Panel:
        """A page or a docked panel, built if it has not been."""
        return (self.pages.get(name) or self.stage.docks.panels[name]).holder.panel

    def open(self, name: str) -> None:
        """Brings a layout, a page or a docked panel to the front."""
        self._stack.setCurrentWidget(self.pages.get(name, self.stage))
        for layout in LAYOUTS:
            if layout.name == name:
                self.stage.use(layout)
        if any(dock.name == name for dock in DOCKS):
            self.stage.docks.bring_forward(name)
        self.rail.stops[name if name in self.pages else self.stage.current.name].setChecked(True)
        self.menus.update()

    def show_stage(self) -> None:
        self.open(self.stage.current.name)

    def watch_game(self) -> None:
        self.sources.watch_game()
        self.show_stage()

    def back_to_live(self) -> None:
        """A replay that was opened with no game being watched has only its own end to go to."""
        if self.workspace.source.status is None and self.sources.game:
            self.sources.watch_game()
        self.workspace.viewport.follow()

    def play_demo(self) -> None:
        self.sources.play_demo()
        if self.workspace.ghosts.choice is None:
            self.workspace.ghosts.race_against(remembered_ghost(self.context, usually=False))
        self.show_stage()

    def open_file(self, path: Path) -> None:
        self.documents.open(path)
        if is_named_as_save(path):
            self.open("Records")
        elif path.suffix.lower() == ".ct":
            self.open("Fields")
            self.notify(f"Opened {path.name}. Its entries are in the Fields list.")
        elif path.suffix.lower() != ".toml":
            self.show_stage()

    def replay(self, session: Session, index: int) -> None:
        if session is not self.workspace.session:
            self.documents.replay(session)
        navigation.arrive_at(self.workspace, index)
        self.show_stage()

    def race_best(self, racing: bool) -> None:
        race(self.context, Own.ANY_PERCENT if racing else None)

    def notify(self, text: str) -> None:
        self.banner.notify(text)

    def recolour(self) -> None:
        theme.choose(str(self.settings.value("colours", "System")))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.WindowStateChange, QEvent.Type.PaletteChange) and "_playback" in vars(self):
            self._update_seen()
            self.redraws.mark_all()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        shape = Shape.of(self.size())
        self.rail.set_narrow(shape is Shape.NARROW)
        self.stage.set_shape(shape)
        self.banner.toast.place()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        for url in event.mimeData().urls():
            if url.isLocalFile():
                dialogs.reporting(self, partial(self.open_file, Path(url.toLocalFile())))()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._unsaved.hold_up_closing():
            event.ignore()
            return
        self.settings.setValue("geometry", self.saveGeometry())
        self.settings.setValue("plots/fields", self.workspace.plots.plotted)
        self.settings.setValue("plots/lanes", self.workspace.plots.arrangement())
        self.stage.put_away()
        self.settings.sync()
        self.redraws.close()
        self._playback.stop()
        self.overlay.close()
        last_status = self.sources.close()
        self.jobs.close()
        self.sources.forget_history()
        self._unsaved.report(last_status)

    def _lay_out(self) -> None:
        for page in (self.stage, *self.pages.values()):
            self._stack.addWidget(page)
        content = column(self.banner, self._stack, grow=self._stack)
        content.setSpacing(0)
        body = row(self.rail, content, grow=content)
        whole = column(body, self.status_bar, grow=body)
        whole.setContentsMargins(theme.GAP, theme.TIGHT, theme.GAP, 2)
        whole.setSpacing(theme.TIGHT)
        self.setCentralWidget(holding(whole))

    def _begin(self, request: Request) -> None:
        workspace = self.workspace
        dialogs.reporting(self, workspace.fields.load)()
        workspace.plots.plotted = [str(name) for name in self.settings.value("plots/fields", [], list)]  # type: ignore[attr-defined]
        workspace.plots.restore(str(self.settings.value("plots/lanes", "")))
        self.documents.inputs.update(request.inputs)
        workspace.fields.keep_private = request.keep_private
        workspace.fields.use_table(request.entries)
        workspace.ghosts.race_against(request.rival or remembered_ghost(self.context, usually=False))
        if request.replay is not None:
            self.documents.replay(request.replay, only_its_start=request.only_its_start)
        elif request.demo:
            self.sources.play_demo()
        else:
            self.sources.watch_game()
        if workspace.ghosts.race_best:
            workspace.library.load()
        self.overlay.shown.toggled.connect(self._update_seen)
        self.show_stage()

    def _update_seen(self) -> None:
        self.sources.set_seen(not self.isMinimized() or self.overlay.shown.isChecked())

    def _start_or_stop_playing(self) -> None:
        if not self.workspace.viewport.playing:
            self._playback.stop()
        elif not self._playback.isActive():
            self._played_at = time.perf_counter()
            self._playback.start()

    def _play(self) -> None:
        before, self._played_at = self._played_at, time.perf_counter()
        self.workspace.viewport.advance(self._played_at - before)

    def _show_title(self) -> None:
        workspace = self.workspace
        name = workspace.session.path.name if workspace.source.status is None and workspace.session.path else ""
        simulated = "simulated" if workspace.timeline.description.simulated else ""
        self.setWindowTitle(" – ".join(filter(None, (dialogs.TITLE, name, simulated))))
