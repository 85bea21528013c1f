"""An attempt as the library knows it: where it is kept, whose it is, and what the user said of it."""

from pathlib import Path
from typing import NamedTuple

from companion.errors import CompanionError
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt, Ending
from companion.runs.identity import trail_of
from companion.runs.notes import NO_NOTE, Note
from companion.runs.owners import Maker


class Entry(NamedTuple):
    path: Path
    attempt: Attempt
    number: int = 1
    """Its place in that file, from 1: what `export --attempt` takes."""
    friend: str | None = None
    """The name of whoever played it; None for the user."""
    note: Note = NO_NOTE
    maker: Maker = Maker()
    growing: bool = False
    """It is the last attempt of a recording that is still being made."""

    @property
    def in_progress(self) -> bool:
        return self.growing and self.attempt.ending is Ending.UNFINISHED

    def is_in(self, timeline: Timeline) -> bool:
        attempt = self.attempt
        return (
            attempt.stop <= len(timeline)
            and timeline.description.started.isoformat() == self.maker.started
            and timeline.ticks["tick"][attempt.start] == attempt.identity.first_origin + attempt.identity.first_timer
            and trail_of(timeline, attempt.start, attempt.stop) == attempt.identity.trail
        )

    def open(self) -> Timeline:
        timeline = Timeline.open(self.path)
        if not self.is_in(timeline):
            raise CompanionError(f"{self.path.name} has changed since it was listed.")
        return timeline
