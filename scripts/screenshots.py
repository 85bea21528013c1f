"""Takes pictures of the window. It needs Pillow, and a screen of 1920 by 1080 such as `xvfb-run` can give.

With no options it makes the manual's pictures and the README's animation, all of the simulated game. With `--review` it
takes every layout and page instead, in both themes and at three sizes, for looking over the design.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QScrollArea, QWidget

from companion.capture.saving.recorder import Recorder
from companion.capture.simulated import record_demo
from companion.capture.simulated_history import record_history
from companion.demo.course import DEMO_LEVEL
from companion.game.layout import STANDARD
from companion.home import folders
from companion.judge.session import Session
from companion.opening.levels import known_levels
from companion.runs.attempts import Player
from companion.runs.library import load_library
from companion.ui import theme
from companion.ui.request import Request
from companion.ui.start import application
from companion.ui.window import MainWindow

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs" / "images"
SIZES = ((1280, 800), (1920, 1080), (480, 800))
DEMO_TICKS = 1650
TICKS_A_FRAME, FRAME_TIME = 3, 100
"""The animation plays at the game's own speed. Its frames last so many milliseconds."""


def wait(window: MainWindow, milliseconds: int = 250) -> None:
    while True:
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()
        if not window.jobs.running:
            return


def picture_of(widget: QWidget) -> Image.Image:
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return Image.frombytes("RGBA", (image.width(), image.height()), bytes(image.constBits()))


def show(window: MainWindow, name: str) -> None:
    window.open(name)
    wait(window)


def save(window: MainWindow, name: str, widget: QWidget | None = None) -> None:
    """Only if the manual shows it."""
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    if any(f"images/{name}.png" in page.read_text("utf-8") for page in pages):
        wait(window)
        picture = picture_of(widget or window)
        if widget is None:  # a palette halves the file, but would spoil the overlay's see-through edges
            picture = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, 2, dither=Image.Dither.NONE)
        picture.save(IMAGES / f"{name}.png", optimize=True)


def go_into_a_race(window: MainWindow, share: float) -> None:
    """Into the quickest clear of the recording's first level."""
    attempts = window.workspace.source.attempts()
    clears = [each for each in attempts if each.final_ticks and each.level_id == attempts[0].level_id]
    for attempt in sorted(clears, key=lambda each: each.final_ticks or 0)[:1] or attempts[:1]:
        window.replay(window.workspace.session, attempt.start)
        window.workspace.go_to(attempt.start + round(share * (attempt.stop - 1 - attempt.start)))


def review(window: MainWindow, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    go_into_a_race(window, 0.6)
    for colours, (width, height) in product(("Dark", "Light"), SIZES):
        theme.choose(colours)
        window.resize(width, height)
        for name in window.rail.stops:
            show(window, name)
            picture_of(window).save(folder / f"{name}-{colours}-{width}.png".lower(), compress_level=1)
            for area in window.findChildren(QScrollArea):
                if area.isVisible() and (excess := area.horizontalScrollBar().maximum()):
                    print(f"{name}, {width} wide: something is {excess} pixels too wide")


def manual(window: MainWindow) -> None:
    workspace = window.workspace
    window.resize(*SIZES[0])
    go_into_a_race(window, 0.6)
    show(window, "Run")
    save(window, "race")
    go_into_a_race(window, 0.2)
    for name in (*window.pages, "Research"):
        show(window, name)
        save(window, name.lower())
    show(window, "Bytes")
    save(window, "bytes")

    theme.choose("Light")
    show(window, "Physics")
    window.race_best(False)
    window.open_file(demo_recording())
    workspace.go_to(0)
    workspace.go_to_mismatch(forward=True)
    workspace.viewport.zoom(0.4)
    save(window, "replay")

    recording = workspace.session  # the overlay shows only what is live
    window.overlay.shown.setChecked(True)
    window.play_demo()
    wait(window, 9000)
    save(window, "overlay", window.overlay)
    window.overlay.shown.setChecked(False)
    window.replay(recording, 0)


def animate(window: MainWindow) -> None:
    """The end of a race in the Run layout, and then its start as physics."""
    window.resize(*SIZES[0])
    frames = [*play(window, "Run", 0.7, 1), *play(window, "Physics", 0.05, 0.17, zoom=0.35)]
    # One palette for all frames lets the file hold only what changes between them.
    samples = frames[:: len(frames) // 6]
    sheet = Image.new("RGB", (frames[0].width, frames[0].height * len(samples)))
    for number, frame in enumerate(samples):
        sheet.paste(frame, (0, number * frame.height))
    palette = sheet.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(IMAGES / "window.gif", save_all=True, append_images=rest, duration=FRAME_TIME, loop=0, optimize=True)


def play(window: MainWindow, layout: str, begin: float, end: float, zoom: float = 1) -> Iterator[Image.Image]:
    """From one share of the race to another. The last frame is held for a moment."""
    show(window, layout)
    go_into_a_race(window, end)
    last = window.workspace.viewport.cursor or 0
    go_into_a_race(window, begin)
    window.workspace.viewport.zoom(zoom)
    wait(window)
    for index in reversed(range(last, window.workspace.viewport.cursor or 0, -TICKS_A_FRAME)):
        window.workspace.go_to(index)
        wait(window, 30)
        yield picture_of(window).convert("RGB")
    yield from [picture_of(window).convert("RGB")] * (1500 // FRAME_TIME)


def demo_recording() -> Path:
    """The demo's opening, which has deliberate faults."""
    recorder = Recorder(folders.recordings())
    record_demo(recorder, STANDARD, lambda ticks: ticks < DEMO_TICKS)
    return recorder.written[0]


def day_of_the_best() -> Path:
    """Makes some days of simulated play, and gives the one that holds the best time."""
    library = load_library(record_history(folders.recordings()))
    best = library.history(DEMO_LEVEL.id, Player(simulated=True)).any_percent
    assert best
    return best.path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--review", type=Path, metavar="FOLDER", help="where to put a picture of every page")
    parser.add_argument("--recording", type=Path, help="for the review: show this instead of the simulated game")
    parser.add_argument("--levels", type=Path, metavar="FOLDER", help="for the review: the game's levels folder")
    options = parser.parse_args()
    if (options.recording or options.levels) and not options.review:
        parser.error("the manual shows only the simulated game: add --review")
    application()
    with tempfile.TemporaryDirectory(prefix="edge-") as home:
        os.environ["EDGE_COMPANION_HOME"] = home
        window = MainWindow(Request(replay=Session.open(options.recording or day_of_the_best())))
        if options.levels:
            window.workspace.use_levels(known_levels(options.levels))
        theme.choose("Dark")
        window.show()
        window.race_best(True)
        if options.review:
            review(window, options.review)
        else:
            animate(window)
            manual(window)
        window.close()


if __name__ == "__main__":
    main()
