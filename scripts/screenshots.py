"""Takes pictures of the window. It needs Pillow, and a screen of 1920 by 1080 such as `xvfb-run` can give.

With no options it makes the manual's pictures and the README's animation, all of the simulated game. With `--review` it
takes every place instead, in both themes and at four sizes, for looking over the design.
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

from companion.capture.messages import Rows, Stage, Status
from companion.capture.saving.recorder import Recorder
from companion.capture.simulated import record_demo, record_history
from companion.demo.course import DEMO_LEVEL
from companion.demo.save import made_up_save
from companion.game.layout import STANDARD
from companion.home import folders
from companion.judge.session import Session
from companion.opening.levels import known_levels
from companion.recording.timeline import Timeline
from companion.runs.attempts import Player
from companion.runs.library import load_library
from companion.ui import theme
from companion.ui.lab.what_if import WhatIf
from companion.ui.model.source import Source
from companion.ui.request import Request
from companion.ui.start import application
from companion.ui.window import MainWindow

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs" / "images"
SIZES = ((1280, 800), (1920, 1080), (900, 600), (480, 800))
PLACES = ("Physics", "Race", "Research", "All levels", "Attempts", "Compare attempts", "Runs", "Rules", "Simulate")
DEMO_TICKS = 1650
A_PARTING = 120
"""The index of a tick in the demo's second turn."""
ANIMATED_SIZE, ANIMATED_WIDTH = (1100, 720), 70
TICKS_A_FRAME, FRAME_TIME = 3, 200
"""The animation plays at half the game's speed. Its frames last so many milliseconds."""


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
        window.context.documents.replay(window.workspace.session, attempt.start)
        window.workspace.go_to(attempt.start + round(share * (attempt.stop - 1 - attempt.start)))


def review(window: MainWindow, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for colours, (width, height) in product(("Dark", "Light"), SIZES):
        go_into_a_race(window, 0.6)
        theme.choose(colours)
        window.resize(width, height)
        for name in PLACES:
            show(window, name)
            picture_of(window).save(
                folder / f"{name}-{colours}-{width}.png".lower().replace(" ", "-"), compress_level=1
            )
            for area in window.findChildren(QScrollArea):
                if area.isVisible() and (excess := area.horizontalScrollBar().maximum()):
                    print(f"{name}, {width} wide: something is {excess} pixels too wide")
        window.open("Race")
        window.action("reset layout").trigger()


def runners_places(window: MainWindow) -> None:
    go_into_a_race(window, 0.6)
    for name, place in (("race", "Race"), ("level", "Attempts"), ("records", "All levels"), ("runs", "Runs")):
        show(window, place)
        save(window, name)


def researchers_places(window: MainWindow) -> None:
    window.context.documents.open(demo_recording())
    window.workspace.go_to(A_PARTING)
    for name, place in (("replay", "Physics"), ("research", "Research"), ("rules", "Rules")):
        show(window, place)
        save(window, name)
    show(window, "Simulate")
    window.findChildren(WhatIf)[0].perfectly.click()
    save(window, "simulate")


def overlay(window: MainWindow) -> None:
    window.overlay.shown.set(True)  # it shows only what is live
    window.action("demo").trigger()
    wait(window, 9000)
    save(window, "overlay", window.overlay)


def animate(window: MainWindow) -> None:
    """The demo, live: it parts from the simulation in a turn, that is taken up, and the next turns stay in step."""
    recorded, workspace = Timeline.open(demo_recording()), window.workspace
    rows = [recorded.ticks.raw(index) for index in range(len(recorded))]
    source = Source(Session(Timeline(recorded.description)), Status(Stage.ATTACHED, simulated=True))
    source.viewport.width = ANIMATED_WIDTH
    workspace.show(source)
    window.resize(*ANIMATED_SIZE)
    show(window, "Physics")

    def play(first: int, last: int) -> Iterator[Image.Image]:
        """The last frame is held for a moment."""
        for stop in range(first, last + 1, TICKS_A_FRAME):
            workspace.receive(source, [Rows(rows[len(source.session) : stop], None)])
            window.context.surveyor.refresh(share=1)
            wait(window, 350)
            yield picture_of(window).convert("RGB")
        yield from [picture_of(window).convert("RGB")] * (2000 // FRAME_TIME)

    frames = [*play(A_PARTING - 20, A_PARTING - 20), *play(A_PARTING - 17, A_PARTING + 1)]
    window.action("take up").trigger()
    wait(window)
    frames += play(A_PARTING + 1, A_PARTING + 1)
    frames += play(A_PARTING + 4, A_PARTING + 43)
    window.action("published").trigger()
    window.resize(*SIZES[0])
    # One palette for all frames lets the file hold only what changes between them.
    samples = frames[:: len(frames) // 6]
    sheet = Image.new("RGB", (frames[0].width, frames[0].height * len(samples)))
    for number, frame in enumerate(samples):
        sheet.paste(frame, (0, number * frame.height))
    palette = sheet.quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(IMAGES / "window.gif", save_all=True, append_images=rest, duration=FRAME_TIME, loop=0, optimize=True)


def demo_recording() -> Path:
    """The demo's opening."""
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
        session = Session.open(options.recording or day_of_the_best())
        window = MainWindow(Request(replay=session))
        window.context.saves.made_up = made_up_save()
        if options.levels:
            window.workspace.use_levels(known_levels(options.levels))
        theme.choose("Dark")
        window.show()
        wait(window, 600)
        if options.review:
            review(window, options.review)
        else:
            runners_places(window)
            researchers_places(window)
            animate(window)
            overlay(window)
        window.close()


if __name__ == "__main__":
    main()
