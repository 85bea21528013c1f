"""Runs the real window and times it from inside. Prints one line of JSON."""

import itertools
import json
import os
import random
import statistics
import sys
import time
from pathlib import Path


def report(result):
    print(json.dumps(result), flush=True)


def first_paint():
    """Through the command itself. Nothing is imported ahead of it that it would not import."""
    from PySide6.QtCore import QTimer

    from companion.cli import main
    from companion.ui.start import application

    app = application()

    def check():
        if any(window.isExposed() for window in app.topLevelWindows()):
            app.processEvents()
            report(time.time())
            app.exit()

    timer = QTimer(interval=5, timeout=check)
    timer.start()
    sys.argv = ["edge-companion", "--pid", str(os.getpid())]
    main()


def open_window(request, layout="Physics", size=(1280, 800)):
    from companion.ui.start import application

    app = application()
    from companion.ui.window import MainWindow

    window = MainWindow(request)
    window.setGeometry(0, 0, *size)
    window.show()
    window.open(layout)
    return app, window


def live(pid, layout):
    """After a line on standard input it notes when each tick is on screen. A second reports that, and minimises."""
    from PySide6.QtCore import QEvent, QObject, QSocketNotifier, Qt, QTimer

    from companion.ui.request import Request

    app, window = open_window(Request(pid=int(pid)), layout)
    painted = {}

    class Watcher(QObject):
        def eventFilter(self, stack, event):
            if event.type() == QEvent.Type.Paint and (cursors := stack.lanes.picture.cursors):
                tick = int(cursors[0])
                QTimer.singleShot(0, lambda: painted.setdefault(tick, time.time_ns()))  # after it is flushed
            return False

    def begin():
        assert window.panel("Level").view.level, "the level's file was not found"
        assert window.context.beside.world_at(window.workspace.viewport.cursor), "the simulation is not running"
        if layout == "Physics":
            window.panel("Plots").stack.installEventFilter(watcher)

    def finish():
        report(list(painted.items()))
        window.setWindowState(Qt.WindowState.WindowMinimized)

    watcher, orders, steps = Watcher(), QSocketNotifier(0, QSocketNotifier.Type.Read), [begin, finish]
    orders.activated.connect(lambda: os.read(0, 1) and steps.pop(0)())
    app.exec()


def plain_live(path):
    """The baseline: five plain pyqtgraph plots of the last 240 ticks, 30 times a second, until a line of input.

    It reports the share of a core that this takes. On a busy machine it drops frames, so those drawn are counted.
    """
    from PySide6.QtCore import QSocketNotifier, Qt, QTimer
    from PySide6.QtWidgets import QApplication

    from companion.judge.session import Session

    app, session = QApplication([]), Session.open(Path(path))
    _widget, tick = plain_plots(session)
    ends, used = itertools.cycle(range(240, len(session))), []

    def frame():
        used.append(time.process_time())
        tick(next(ends))

    timer = QTimer(interval=33, timerType=Qt.TimerType.PreciseTimer, timeout=frame)
    timer.start()
    orders = QSocketNotifier(0, QSocketNotifier.Type.Read)
    orders.activated.connect(app.quit)
    app.exec()
    used = used[-400:]
    report(100 * 30 * (used[-1] - used[0]) / (len(used) - 1))


def opening(path):
    """Seconds from File > Open until the first attempt is painted, and until all of the recording is there."""
    from companion.ui.request import Request

    app, window = open_window(Request(pid=os.getpid()))
    app.processEvents()
    began = time.perf_counter()
    window.context.documents.open(Path(path))
    times = []
    for waiting in (lambda: not window.workspace.attempt, lambda: window.jobs.running):
        while waiting():
            app.processEvents()
            time.sleep(0.005)
        for _ in range(4):
            app.processEvents()
        times.append(time.perf_counter() - began)
    report(times)


def wait_until(app, condition):
    while app.processEvents() or not condition():
        time.sleep(0.002)


def finding():
    from companion.ui.request import Request

    began = time.perf_counter()
    app, window = open_window(Request(demo=True))
    wait_until(app, lambda: window.workspace.timeline and window.panel("Plots").in_step.take_up.isVisible())
    report(time.perf_counter() - began)
    window.close()


def what_if():
    """The cube is dropped where the most platforms pass, which is where a tick costs most. Its first press changes."""
    from dataclasses import replace

    from companion.level.catalogue import Levels
    from companion.level.file import read_level
    from companion.level.model import Point
    from companion.level.places import places
    from companion.ui.request import Request
    from tests.benchmarks.play import wandering

    def busiest_column(level):
        return max(((len(passing), column) for column, passing in places(level).platforms.items()), default=(0,))

    files = sorted(Path(os.environ["EDGE_COMPANION_REFERENCE_DATA"], "levels").rglob("level*.bin"))
    app, window = open_window(Request(pid=os.getpid()), "Simulate")
    page, results = window.panel("Simulate").what_if, {}
    for level in sorted(map(read_level, files), key=busiest_column)[-3:]:
        level = replace(level, spawn=Point(*busiest_column(level)[1], level.size.z + 2))
        window.workspace.use_levels(Levels(None, [level]))
        page.level, times = level, []
        page.playback.show()
        for ticks in range(1, 9):
            began, cpu = time.perf_counter(), time.process_time()
            page.keys.setPlainText(f"wait {ticks}\n{wandering(1800)}")
            wait_until(app, lambda: not window.jobs.running)
            window.repaint()
            times.append((1000 * (time.perf_counter() - began), 1000 * (time.process_time() - cpu)))
            assert len(page.outcome.cubes) > 1800
        results[level.name] = [statistics.median(each) for each in zip(*times, strict=True)]
    report(results)


def rows_from(timeline, start, stop):
    import numpy as np

    for _, words in timeline.store.batches(np.arange(timeline.description.layout.size // 4), start, stop):
        yield from (row.tobytes() for row in np.ascontiguousarray(words.T))


def as_live(session, layout="Physics"):
    """The window, showing a session as if a sampler were feeding it."""
    from companion.capture.messages import Stage, Status
    from companion.ui.model.source import Source
    from companion.ui.request import Request

    app, window = open_window(Request(replay=session), layout)
    source = Source(session, Status(Stage.ATTACHED, simulated=True))
    window.workspace.show(source)
    for _ in range(30):
        app.processEvents()
        time.sleep(0.01)
    return app, window, source


def frame_times(app, steps, step, pause=0):
    """Milliseconds of the window's thread. With a pause between frames, timers do their work as they would live."""
    times = []
    for each in steps:
        began = time.thread_time()
        step(each)
        for _ in range(3):
            app.processEvents()
        times.append(1000 * (time.thread_time() - began))
        time.sleep(max(pause - times[-1] / 1000, 0))
    return times


def frames(path, layout):
    from companion.capture.messages import Rows
    from companion.judge.session import Session

    session = Session.open(Path(path))
    rows = [row for row in rows_from(session.timeline, 0, 620) if row[0] & 1]
    app, window, source = as_live(session, layout)
    workspace = window.workspace

    def tick(number):
        workspace.receive(source, [Rows(rows[max(number - 1, 0) : number], rows[number])])

    frame_times(app, range(250), tick)
    result = {"live": statistics.mean(frame_times(app, range(250, 450), tick, pause=1 / 30))}
    places = [random.Random(n).randrange(len(session)) for n in range(60)]
    result["scrub"] = statistics.median(frame_times(app, places, window.stage.transport.slider.setValue))
    zooming = frame_times(app, range(24), lambda _: workspace.viewport.zoom(1.5))
    result["zoom"] = statistics.median(zooming), max(zooming)
    report(result)
    window.close()


def plain_frames(path):
    from PySide6.QtWidgets import QApplication

    from companion.judge.session import Session

    app, session = QApplication([]), Session.open(Path(path))
    _widget, tick = plain_plots(session)
    report(statistics.mean(frame_times(app, range(240, 350), tick, pause=1 / 30)[10:]))


def plain_plots(session):
    """Five linked pyqtgraph plots, and what gives each its two curves for the 240 ticks up to an end."""
    import pyqtgraph as pg

    from companion.sim.state import VALUES

    widget, x, curves = pg.GraphicsLayoutWidget(), session.timeline.position, []
    plots = [widget.addPlot(row, 0) for row in range(len(VALUES))]
    for plot, name, predicted in zip(plots, VALUES, session.player.predicted, strict=True):
        plot.setXLink(plots[0] if plot is not plots[0] else None)
        curves += [(plot.plot(pen=pen), y) for pen, y in (("y", predicted), ("c", session.timeline.ticks[name]))]
    widget.setGeometry(0, 0, 1280, 800)
    widget.show()

    def tick(end):
        for curve, y in curves:
            curve.setData(x[end - 240 : end], y[end - 240 : end])
        plots[0].setXRange(x[end] - 240, x[end], padding=0)

    return widget, tick


def soak(path):
    from companion.capture.messages import Rows
    from companion.judge.session import Session
    from companion.recording.timeline import Timeline

    recorded = Timeline.open(Path(path))
    app, window, source = as_live(Session(Timeline(recorded.description)))

    def census():
        resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        counts = {
            name: len(list(Path("/proc/self", each).iterdir()))
            for name, each in (("handles", "fd"), ("threads", "task"))
        }
        return counts | {"bytes": resident, "ticks": len(source.session), "widgets": len(app.allWidgets())}

    early, total = None, len(recorded.store)
    for start in range(0, total, 200):
        window.workspace.receive(source, [Rows(list(rows_from(recorded, start, min(start + 200, total))), None)])
        app.processEvents()
        early = early or (census() if start >= total // 10 else None)
    report([early, census() | {"kept": kept_bytes(source.session) / len(source.session)}])


def kept_bytes(session):
    """The history itself: the packed rows, and every column's filled part."""
    from companion.recording.series import Growing

    timeline = session.timeline
    owners = (timeline, timeline.ticks, timeline.between, session.player, session.other)
    found = {id(each): each for owner in owners for each in vars(owner).values() if isinstance(each, Growing)}
    found |= {id(group): group for columns in owners[1:3] for _, group in columns._groups}
    return sum(each.data.nbytes for each in found.values()) + sum(len(each.payload) for each in timeline.store._packs)


if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    globals()[sys.argv[1]](*sys.argv[2:])
