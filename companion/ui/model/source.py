"""One thing that the window can show: the game, the demo or a recording."""

import time
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from companion.capture.live_session import LiveSession
from companion.capture.messages import Message, Stage, Status
from companion.game.rows import milliseconds_of
from companion.judge.session import Session
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt
from companion.runs.attempts.finding import LiveAttempts
from companion.sim.model import Model
from companion.ui.model.viewport import USUAL_WIDTH, Viewport

NO_GAME = (Stage.WAITING, Stage.REFUSED, Stage.ENDED)


class Outline(NamedTuple):
    """What is known of a source's attempts. It stays the same while the last one only grows."""

    attempts: int = 0
    is_playing: bool = False
    how_the_last_ended: object = None


class Source(LiveSession):
    """A recording has no status, and receives no messages."""

    def __init__(self, session: Session, status: Status | None = None) -> None:
        super().__init__(session, status)
        self._heard_at = time.monotonic()
        self._ended: Session | None = None
        self._begin(USUAL_WIDTH)

    @classmethod
    def live(cls, model: Model, *, simulated: bool) -> "Source":
        return cls(Session(Timeline(Description(simulated=simulated)), model), Status(simulated=simulated))

    @property
    def is_playing(self) -> bool:
        """The session of a game that has ended is not, even once the next game is attached."""
        return self.status is not None and self.status.stage not in NO_GAME and self.session is not self._ended

    def now(self) -> float:
        """In seconds since 1970, by the recording's own clock."""
        timeline = self.session.timeline
        return timeline.clock(milliseconds_of(timeline.last_row() or b"")) + time.monotonic() - self._heard_at

    def outline(self) -> Outline:
        for last in self.attempts()[-1:]:
            return Outline(len(self.attempts()), self.is_playing, (last.ending, last.final_ticks, last.left_the_levels))
        return Outline()

    def attempts(self) -> list[Attempt]:
        return self._attempts.all(self.session.final_length)

    def attempt_at(self, index: int | None) -> Attempt | None:
        attempts = self.attempts()
        if index is None or not attempts:
            return None
        found = attempts[max(bisect_right(attempts, index, key=lambda each: each.start) - 1, 0)]
        # The newest tick is not in an attempt until it is final.
        return found if found.start <= index <= found.stop - (index < self.session.final_length) else None

    def receive(self, messages: Iterable[Message]) -> None:
        session, rows = self.session, len(self.session.timeline.store)
        super().receive(messages)
        if self.session is not session:
            self._begin(self.viewport.width)
        if len(self.session.timeline.store) != rows:
            self._heard_at = time.monotonic()
        if not self.is_playing and len(self.session.timeline.store):
            self._ended = self.session

    def _begin(self, width: float) -> None:
        self.viewport = Viewport(self.session.timeline, live=self.status is not None, width=width)
        self._attempts = LiveAttempts(self.session.timeline)
