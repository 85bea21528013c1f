"""Takes the manual's pictures, all of the simulated game."""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QWidget

from companion.capture.recorder import Recorder
from companion.capture.simulated import record_demo
from companion.game.layout import STANDARD
from companion.ui import theme
from companion.ui.request import Request
from companion.ui.start import application
from companion.ui.window import MainWindow

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"


def wait(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def save(widget: QWidget, name: str) -> None:
    wait(300)
    widget.grab().save(str(IMAGES / f"{name}.png"))


def take(home: Path) -> None:
    window = MainWindow(Request(demo=True))
    workspace = window.workspace
    window.race_best(False)
    window.show()
    while len(workspace.timeline) < 201:
        wait(20)
    window.refresh()
    window.grab().save(str(IMAGES / "live.png"))

    recorder = Recorder(home / "recordings")
    record_demo(recorder, STANDARD, lambda ticks: ticks < 3900)
    window.open(recorder.written[0])
    workspace.go_to_mismatch(forward=True)
    workspace.viewport.zoom(0.4)
    save(window, "replay")
    window.pages.open("Attempts")
    wait(500)
    save(window, "attempts")

    calculator = window.pages.open("Calculator")
    calculator.route.setText("flat 10")
    calculator.pin.click()
    calculator.route.setText("flat 1, prism, flat 11")
    save(window, "calculator")

    theme.choose("Dark")
    window.pages.open("Plots")
    window.plots.side.open("Bytes")
    workspace.plots.plot("action", shown=True)
    save(window, "bytes")
    workspace.plots.plot("action", shown=False)
    window.plots.side.open("Map")
    window.race_best(True)
    workspace.viewport.look_at(150, 240)
    workspace.go_to(290)
    save(window, "race")
    window.overlay.shown.setChecked(True)
    save(window.overlay, "overlay")
    window.close()


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    application()
    with tempfile.TemporaryDirectory(prefix="edge-") as home:
        os.environ["EDGE_COMPANION_HOME"] = home
        take(Path(home))


if __name__ == "__main__":
    main()
