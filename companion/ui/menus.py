"""The menus and their keys."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from companion.rates import TICKS_PER_SECOND
from companion.sim.constants import PUBLISHED
from companion.ui import dialogs, theme
from companion.ui.actions import add_choice
from companion.ui.doctor_dialog import DoctorDialog
from companion.ui.model.viewport import Viewport

if TYPE_CHECKING:
    from companion.ui.window import MainWindow

MOUSE = """On the plots:

Click: move the cursor
Right-click, or Shift and click: place the second cursor
Drag: pan, or move a cursor
Wheel: zoom

The keys are listed in the Playback and View menus. L returns to live."""
ABOUT = """EDGE Companion {}

The rules and the memory map are from the EDGE wiki, by robin-mu. EDGE is Mobigame's.

This program has been tested against a stand-in and one real memory snapshot, not against the running game. \
A recording of real play would help us."""


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        self.for_plots: list[QAction] = []
        """Those that need a tick on show. Their plain keys belong to the other pages otherwise."""
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        self._playback(bar.addMenu("&Playback"))
        self._view(bar.addMenu("&View"))
        self._compare(bar.addMenu("&Compare"))
        bar.addMenu(window.overlay.menu)
        self._help(bar.addMenu("&Help"))

    def _add(self, menu: QMenu, name: str, text: str, work: Callable[[], object], *keys: str) -> QAction:
        action = self.actions[name] = menu.addAction(text)
        action.setShortcuts([QKeySequence(key) for key in keys])
        run = dialogs.reporting(self._window, work)
        action.triggered.connect(lambda: run())
        return action

    def _add_move(self, menu: QMenu, name: str, text: str, move: Callable[[Viewport], object], *keys: str) -> None:
        workspace = self._window.workspace

        def run() -> None:
            move(workspace.viewport)
            workspace.changed()

        self.for_plots.append(self._add(menu, name, text, run, *keys))

    def _add_open(self, menu: QMenu, name: str, text: str, kind: str, *keys: str) -> None:
        def run() -> None:
            if path := self._window.documents.ask(text.rstrip("…"), kind):
                self._window.open(path)

        self._add(menu, name, text, run, *keys)

    def _file(self, menu: QMenu) -> None:
        window, documents = self._window, self._window.documents
        self._add(menu, "game", "Watch the game", window.watch_game, "Ctrl+G")
        self._add(menu, "demo", "Play the demo", window.play_demo, "Ctrl+D")
        menu.addSeparator()
        self._add_open(menu, "open", "Open a recording…", dialogs.RECORDINGS, "Ctrl+O")
        self.recent = menu.addMenu("Recent recordings")
        self.recent.aboutToShow.connect(self._list_recent)
        self._add(menu, "folder", "Show my recordings folder", documents.show_recordings_folder)
        menu.addSeparator()
        self._add_open(menu, "table", "Open a Cheat Engine table…", dialogs.TABLES)
        self._add(menu, "levels", "Choose the levels folder…", documents.choose_levels_folder)
        exports = menu.addMenu("Export")
        self.for_plots += [
            self._add(exports, "export all", "The whole recording…", documents.export_all, "Ctrl+E"),
            self._add(exports, "export attempt", "The attempt under the cursor…", documents.export_attempt),
            self._add(exports, "export between", "Between the cursors…", documents.export_between_cursors),
            self._add(
                exports,
                "export picture",
                "The plots as a picture…",
                lambda: documents.export_picture(window.plots.stack),
            ),
        ]
        self._add(exports, "export table", "The fields as a Cheat Engine table…", documents.export_table)
        menu.addSeparator()
        self._add(menu, "quit", "Quit", window.close, "Ctrl+Q")

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._window.documents.recent():
            self.recent.addAction(
                path.name.replace("&", "&&"), dialogs.reporting(self._window, partial(self._window.open, path))
            )
        if self.recent.isEmpty():
            self.recent.addAction("None yet").setEnabled(False)

    def _playback(self, menu: QMenu) -> None:
        move = partial(self._add_move, menu)
        move("play", "Play or pause", Viewport.toggle_play, "Space", "K")
        move("live", "Back to live, or to the end", Viewport.follow, "L", "End")
        move("start", "To the start", lambda view: view.seek(0), "Home")
        menu.addSeparator()
        move("back", "One tick back", lambda view: view.step(-1), "Left", ",")
        move("forward", "One tick on", lambda view: view.step(1), "Right", ".")
        move("second back", "One second back", lambda view: view.step(-TICKS_PER_SECOND), "Shift+Left")
        move("second on", "One second on", lambda view: view.step(TICKS_PER_SECOND), "Shift+Right")
        move("previous mismatch", "Previous mismatch", lambda _: self._to_mismatch(forward=False), "P", "Shift+N")
        move("next mismatch", "Next mismatch", lambda _: self._to_mismatch(forward=True), "N")
        menu.addSeparator()
        move("faster", "Faster", lambda view: view.change_rate(1), "Up", "]")
        move("slower", "Slower", lambda view: view.change_rate(-1), "Down", "[")
        menu.addSeparator()
        move("second cursor", "Put the second cursor here", lambda view: setattr(view, "second", view.cursor), "B")
        move("one cursor", "Remove the second cursor", lambda view: setattr(view, "second", None), "Esc")

    def _to_mismatch(self, *, forward: bool) -> None:
        if not self._window.workspace.go_to_mismatch(forward=forward):
            self._window.notify(f"There is no {'later' if forward else 'earlier'} mismatch.")

    def _view(self, menu: QMenu) -> None:
        window = self._window
        for name, text, key in (("other cube", "Other cube", "O"), ("differences", "Differences", "D")):
            action = self._add(menu, name, text, window.workspace.changed, key)
            action.setCheckable(True)
            action.toggled.connect(partial(self._switch, name.replace(" ", "_")))
            self.for_plots.append(action)
        self.actions["differences"].setToolTip("Plot live minus predicted (D)")
        menu.addSeparator()
        self._add_move(menu, "zoom in", "Zoom in", lambda view: view.zoom(1 / 1.5), "+", "=")
        self._add_move(menu, "zoom out", "Zoom out", lambda view: view.zoom(1.5), "-")
        self._add_move(menu, "show all", "Show everything", Viewport.show_all, "F")
        menu.addSeparator()
        self.colours = add_choice(menu.addMenu("Colours"), theme.CHOICES, window.settings, "colours", self._recolour)
        if self.colours.checkedAction().text() != "System":
            self._recolour()

    def _switch(self, setting: str, checked: bool) -> None:
        setattr(self._window.workspace, setting, checked)
        self._window.workspace.changed()

    def _recolour(self) -> None:
        theme.choose(self.colours.checkedAction().text())

    def _compare(self, menu: QMenu) -> None:
        window, workspace = self._window, self._window.workspace
        self._add(menu, "best ghost", "Race my best", partial(window.race_best, True))
        self._add(menu, "file ghost", "Race a recording…", window.documents.choose_rival)
        self._add(menu, "no ghost", "Race nobody", partial(window.race_best, False))
        menu.addSeparator()
        self._add_open(menu, "model", "Try other constants…", dialogs.MODELS)
        self._add(menu, "published", "Use the published constants", lambda: workspace.use_constants(PUBLISHED, ""))

    def _help(self, menu: QMenu) -> None:
        def tell(text: str) -> None:
            dialogs.message_box(self._window, text, QMessageBox.Icon.NoIcon).open()

        self._add(menu, "mouse", "Mouse and keys", partial(tell, MOUSE), "F1")
        self._add(menu, "doctor", "Check the connection to the game…", self._doctor)
        self._add(menu, "about", "About", lambda: tell(ABOUT.format(version("edge-companion"))))

    def _doctor(self) -> None:
        status = self._window.workspace.game.status
        dialog = DoctorDialog(self._window, status.pid if status else None)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.show()
