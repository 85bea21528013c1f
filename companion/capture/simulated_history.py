"""Recordings of some days' simulated practice, so that the demo has records, progress and runs to show."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from companion.capture.saving.recorder import Recorder
from companion.capture.simulated import record_demo
from companion.demo.plans import days_of_practice
from companion.errors import CompanionError
from companion.game.layout import STANDARD

DAYS = 6


def record_history(folder: Path, days: int = DAYS) -> list[Path]:
    """Writes a recording for each day up to yesterday into a scratch folder, and returns them, the oldest first."""
    now, written = datetime.now(UTC).replace(microsecond=0), []
    for day, visits in enumerate(days_of_practice(days)):
        recorder = Recorder(folder)
        record_demo(recorder, STANDARD, lambda _ticks: True, visits, started=now - timedelta(days=days - day))
        if recorder.problem:
            raise CompanionError(recorder.problem)
        written += recorder.written
    return written
