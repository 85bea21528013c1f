"""The main window: it holds the pages together."""

import time
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from companion.home import folders
from companion.ui import dialogs, theme
from companion.ui.contents import PAGES
from companion.ui.menus import Menus
from companion.ui.model.setting import Setting
from companion.ui.overlay import Overlay
from companion.ui.panel import Context, Holder, Panel
from companion.ui.request import Request
from companion.ui.shell.stage import Stage
from companion.ui.shell.status import Banner, StatusBar
from companion.ui.unsaved import UnsavedTicks
from companion.ui.widgets import STRETCH, Switch, action_button, column, fitting, holding, row, spaced, tool_button

PLAYBACK_INTERVAL, READ_AFTER = 16, 300
"""Milliseconds. The recordings are read once the window has been drawn."""
SMALLEST = (440, 480)
KINDS = {"any%": "Bests, ghosts and advice count every clear (Ctrl+P)", "100%": "Only clears with every prism (Ctrl+P)"}


class MainWindow(QMainWindow):
    def __init__(self, request: Request) -> None:
        settings = QSettings(str(folders.settings() / "window.ini"), QSettings.Format.IniFormat)
        theme.choose(str(settings.value("colours", "System")))
        super().__init__()
        self.setAcceptDrops(True)
        self.context = context = Context(self, settings, request.pid, self.open, self.notify)
        self.workspace, self.jobs = context.workspace, context.jobs
        self._unsaved = UnsavedTicks(self, self.workspace, context.sources)
        self._page = Setting(settings, "page", "Live")
        self.menus = Menus(self.menuBar(), context, self.panel, lambda: self.current == "Live")
        self.overlay = Overlay(context, self.menus.overlay)
        self.banner = Banner(context)
        self.status_bar = StatusBar(context, self.banner.notice)
        self.kind = Switch(KINDS, lambda kind: context.all_prisms.set(kind == "100%"))
        self.overlay_button = action_button("float", context.actions["overlay"], "Overlay")
        self.pages = {page.name: Holder(page.maker, context) for page in PAGES}
        self.stage = cast(Stage, self.pages["Live"].panel)
        self.rail = {
            page.name: tool_button(page.icon, partial(self.open, page.name), page.hint, page.name) for page in PAGES
        }
        self._stack = QStackedWidget()
        self._lay_out()

        self._playback, self._played_at = QTimer(self, interval=PLAYBACK_INTERVAL), 0.0
        self._playback.setTimerType(Qt.TimerType.PreciseTimer)
        self._playback.timeout.connect(self._play)
        self.workspace.cursor_moved.connect(self._start_or_stop_playing)
        self.workspace.source_changed.connect(self._show_title)
        self.overlay.shown.changed.connect(self._update_seen)
        context.colours.changed.connect(self._recolour)
        context.redraws.add(self, self._show_kind, context.all_prisms.changed)
        QApplication.styleHints().colorSchemeChanged.connect(self._recolour)
        self.setMinimumSize(*SMALLEST)  # or else the wide layout would not let the window become narrow in one step
        self.resize(fitting(self, 1280, 800))
        if isinstance(geometry := settings.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self._begin(request)

    @property
    def current(self) -> str:
        """The name of the page in front."""
        return self._page.value

    def action(self, name: str) -> QAction:
        return self.context.actions[name]

    def panel(self, name: str) -> Panel:
        """A page or a docked panel, built if it has not been."""
        return (self.pages.get(name) or self.stage.docks.panels[name].holder).panel

    def open(self, name: str) -> None:
        """Brings a page to the front, or a part of one. Layouts and docked panels are the parts of Live."""
        page = next((each.name for each in PAGES if name in (each.name, *each.parts)), "Live")
        self._page.set(page)
        self._stack.setCurrentWidget(self.pages[page])
        self.rail[page].setChecked(True)
        self.panel(page).setFocus()
        if name != page:
            self.panel(page).show_part(name)
        self.menus.update()

    def notify(self, text: str) -> None:
        self.banner.notify(text)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.WindowStateChange, QEvent.Type.PaletteChange) and "_playback" in vars(self):
            self._update_seen()
            self.context.redraws.mark_all()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        styles = Qt.ToolButtonStyle
        is_narrow = self.width() < theme.NARROW
        self.overlay_button.setVisible(not is_narrow)
        for stop in self.rail.values():
            stop.setToolButtonStyle(styles.ToolButtonIconOnly if is_narrow else styles.ToolButtonTextUnderIcon)
            stop.setFixedWidth(34 if is_narrow else self.fontMetrics().horizontalAdvance("Simulate") + theme.MARGIN)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        for url in event.mimeData().urls():
            if url.isLocalFile():
                dialogs.reporting(self, partial(self.context.documents.open, Path(url.toLocalFile())))()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._unsaved.hold_up_closing():
            event.ignore()
            return
        context, settings = self.context, self.context.settings
        settings.setValue("geometry", self.saveGeometry())
        settings.setValue("plots/fields", self.workspace.plots.plotted)
        settings.setValue("plots/lanes", self.workspace.plots.arrangement())
        self.stage.put_away()
        settings.sync()
        context.redraws.close()
        self._playback.stop()
        self.overlay.close()
        self._unsaved.report(context.sources.close())

    def _lay_out(self) -> None:
        for name, stop in self.rail.items():
            self._stack.addWidget(self.pages[name])
            stop.setObjectName("rail")
            stop.setCheckable(True)
            stop.setAutoExclusive(True)
            stop.setFont(theme.font(theme.SMALL))
            stop.setIconSize(QSize(20, 20))
        self._corner = holding(row(self.overlay_button, self.kind))
        self._corner.setContentsMargins(0, 0, theme.GAP, 0)
        self._corner.setMinimumHeight(self.overlay_button.sizeHint().height())  # which a narrow window hides
        self.menuBar().setCornerWidget(self._corner)
        content = spaced(0, column(self.banner, self._stack, grow=self._stack))
        body = row(spaced(2, column(*self.rail.values(), STRETCH)), content, grow=content)
        whole = spaced(theme.TIGHT, column(body, self.status_bar, grow=body))
        whole.setContentsMargins(theme.GAP, theme.TIGHT, theme.GAP, 2)
        self.setCentralWidget(holding(whole))

    def _begin(self, request: Request) -> None:
        context, settings = self.context, self.context.settings
        self.workspace.use_model(request.model, request.model_name)
        plotted = [str(name) for name in settings.value("plots/fields", [], list)]  # type: ignore[attr-defined]
        dialogs.reporting(self, partial(context.fields.load, plotted))()
        self.workspace.plots.restore(str(settings.value("plots/lanes", "")))
        context.documents.inputs.update(request.inputs)
        context.fields.keep_private = request.keep_private
        context.fields.use_table(request.entries)
        if request.rival:
            context.documents.race(request.rival)
        if request.replay is not None:
            context.documents.replay(request.replay, only_its_start=request.only_its_start)
        elif request.demo:
            self.action("demo").trigger()
        else:
            context.sources.watch_game()
            self.open(self.current if self.current in self.pages else "Live")
        QTimer.singleShot(READ_AFTER, self, context.library.load)

    def _show_kind(self) -> None:
        self.kind.buttons["100%" if self.context.all_prisms.value else "any%"].setChecked(True)

    def _recolour(self) -> None:
        theme.choose(self.context.colours.value)

    def _update_seen(self) -> None:
        self.context.sources.set_seen(not self.isMinimized() or self.overlay.shown.value)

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
