"""Starting Qt, and saying plainly why it cannot start."""

import os
import signal
import socket
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from companion.capture import on_interrupt
from companion.errors import CompanionError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication, QWidget

    from companion.cog import Scenario
    from companion.level.model import Level
    from companion.sim.constants import Constants
    from companion.sim.world import World
    from companion.ui.request import Request

PACKAGES = (
    "on Debian or Ubuntu install libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon-x11-0 "
    "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0; on Fedora mesa-libEGL libxkbcommon-x11 "
    "xcb-util-cursor xcb-util-keysyms xcb-util-wm; on Arch or SteamOS libglvnd libxkbcommon-x11 xcb-util-cursor "
    "xcb-util-keysyms xcb-util-wm."
)
SWITCH_INTERVAL = 0.0005
"""Seconds between Python's switches of thread. Qt calls Python many times a frame, and waits this long for a
background job each time, so the usual 5 ms would make the window stutter."""


def run_main_window(request: "Request") -> bool:
    """Returns whether it found a game."""
    application()
    from companion.ui.window import MainWindow

    _run(window := MainWindow(request))
    return window.context.sources.found_a_game


def run_cog_window(name: str, scenario: "Scenario") -> None:
    application()
    from companion.ui.lab.cog_window import CogWindow

    _run(CogWindow(name, scenario))


def run_play_window(level: "Level", worlds: "Sequence[World]", constants: "Constants") -> None:
    application()
    from companion.parallel.what_if import Outcome
    from companion.ui.level_view.playback import Playback

    window = Playback()
    window.show_play(level, Outcome([world.main_cube for world in worlds[1:]], list(worlds)), constants)
    _run(window.as_window(level.name))


def show_failure(sentence: str) -> None:
    application()
    from companion.ui.dialogs import message_box

    message_box(None, sentence).exec()


def application() -> "QApplication":
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise CompanionError("There is no screen to open the window on; `record` and `watch` work without one.")
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        cure = PACKAGES if sys.platform == "linux" else "install EDGE Companion again."
        raise CompanionError(f"The window cannot open ({error}): {cure}") from error
    if isinstance(running := QApplication.instance(), QApplication):
        return running

    def explain(kind: QtMsgType, _context: object, _text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # Qt would abort on return
            cure = f"Check that the display can be reached; {PACKAGES}" if sys.platform == "linux" else ""
            os.write(2, f"The window cannot open: Qt could not start its platform plugin. {cure}\n".encode())
            os._exit(2)

    if os.environ.get("EDGE_COMPANION_PLAIN_DESKTOP"):  # Qt crashes on asking Wine 8 for its settings
        QApplication.setDesktopSettingsAware(False)
    # Handing small fills to other threads costs more than it saves, on cores that the game may need.
    os.environ.setdefault("QT_NO_GUI_THREADPOOL", "1")
    os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"  # whatever the user has chosen for other programs
    qInstallMessageHandler(explain)
    app = QApplication(["edge-companion"])
    qInstallMessageHandler(None)
    sys.setswitchinterval(SWITCH_INTERVAL)
    app.setApplicationName("EDGE Companion")
    app.setStyle("Fusion")  # it takes our colours alike on every system
    from companion.ui import theme

    theme.choose("System")
    return app


def _run(window: "QWidget") -> None:
    app = application()
    from PySide6.QtCore import QSocketNotifier, QTimer

    from companion.ui.icons import program_icon

    app.setWindowIcon(program_icon())
    window.show()
    # Python runs a signal's handler only when it next has control; a byte on this socket gives it that.
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.fileno())
    notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
    notifier.activated.connect(lambda: reader.recv(64))
    on_interrupt(lambda *_: QTimer.singleShot(0, lambda: app.exit(0)))
    with reader, writer:
        app.exec()
        window.close()
        notifier.setEnabled(False)
        signal.set_wakeup_fd(-1)
