"""Capturing the simulated game, through the same pointer chains as the real one."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from companion.capture.saving.recorder import Recorder
from companion.capture.ticks.look import Looker, counter_of, row_of
from companion.demo.game import SimulatedGame
from companion.demo.plans import Visit, days_of_practice
from companion.demo.player import Played
from companion.errors import CompanionError
from companion.files import whole_or_nothing
from companion.game.build import STANDARD_BUILD
from companion.game.layout import STANDARD
from companion.game.rows import IS_TICK, STARTS_RUN, Layout
from companion.level.model import Level
from companion.memory.image import MemoryImage
from companion.recording.description import Description
from companion.recording.owner import this_user
from companion.recording.writer import RecordingWriter
from companion.sim.world import World
from companion.times import TICKS_PER_SECOND


class LiveDemo(MemoryImage):
    """The simulated game in real time. It is also the sampler's clock, and plays while the sampler sleeps."""

    perf_counter = staticmethod(time.perf_counter)

    def __init__(self) -> None:
        super().__init__()
        self._frames = SimulatedGame(self).frames()
        self._due = time.perf_counter()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)
        now = time.perf_counter()
        if now >= self._due:
            next(self._frames)
            self._due = max(self._due + 1 / TICKS_PER_SECOND, now + 0.5 / TICKS_PER_SECOND)


def record_demo(
    recorder: Recorder,
    layout: Layout,
    going_on: Callable[[int], bool],
    visits: Iterable[Visit] | None = None,
    started: datetime | None = None,
) -> None:
    """Records as fast as it can, for as long as `going_on(ticks so far)` and the visits last.

    The simulated game writes a tick all at once, so there is nothing to wait out.
    """
    image = MemoryImage()
    looker = Looker(image, image.module(), STANDARD_BUILD, layout)
    description = Description(layout, simulated=True, builds=(STANDARD_BUILD,), owner=this_user())
    recorder.describe(replace(description, started=started or description.started))
    ticks, last = 0, None
    for frame, _ in enumerate(SimulatedGame(image).frames(visits)):
        look, now = looker.look(), frame / TICKS_PER_SECOND
        is_tick = last is not None and counter_of(look) != counter_of(last)
        if recorder.problem or (is_tick and not going_on(ticks)):
            break
        if look != last:
            flags = (IS_TICK | (0 if ticks else STARTS_RUN)) if is_tick else 0
            recorder.add([row_of(look, looker.extras(look, is_tick), flags, now)], now)
        recorder.tend(now)
        ticks, last = ticks + is_tick, look
    recorder.close()


def record_played(path: Path, level: Level, worlds: Iterable[World], *, overwrite: bool) -> None:
    """A recording of one simulated attempt, to replay or race."""
    with whole_or_nothing(path, overwrite=overwrite) as scratch:
        writer = RecordingWriter.create(scratch, Description(simulated=True))
        _record_visits(Recorder(writer=writer), [(Played(level, tuple(worlds)),)])


def record_history(folder: Path, days: int = 6) -> list[Path]:
    """Some days' practice up to yesterday, the oldest first, so that the demo has records, progress and runs."""
    now, recorder = datetime.now(UTC).replace(microsecond=0), Recorder(folder)
    for day, visits in enumerate(days_of_practice(days)):
        _record_visits(recorder, visits, now - timedelta(days=days - day))
    return recorder.written


def _record_visits(recorder: Recorder, visits: Iterable[Visit], started: datetime | None = None) -> None:
    record_demo(recorder, STANDARD, lambda _ticks: True, visits, started)
    if recorder.problem:
        raise CompanionError(recorder.problem)
