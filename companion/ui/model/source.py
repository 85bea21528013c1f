"""One thing that the window can show: the game, the demo or a recording."""

from bisect import bisect_right
from collections.abc import Iterable

from companion.capture.live_session import LiveSession
from companion.capture.messages import Message, Status
from companion.judge.session import Session
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt
from companion.runs.attempts.finding import LiveAttempts
from companion.sim.model import Model
from companion.ui.model.viewport import USUAL_WIDTH, Viewport


class Source(LiveSession):
    """A recording has no status, and receives no messages."""

    def __init__(self, session: Session, status: Status | None = None) -> None:
        super().__init__(session, status)
        self._begin(USUAL_WIDTH)

    @classmethod
    def live(cls, model: Model, *, simulated: bool) -> "Source":
        return cls(Session(Timeline(Description(simulated=simulated)), model), Status(simulated=simulated))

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
        session = self.session
        super().receive(messages)
        if self.session is not session:
            self._begin(self.viewport.width)

    def _begin(self, width: float) -> None:
        self.viewport = Viewport(self.session.timeline, live=self.status is not None, width=width)
        self._attempts = LiveAttempts(self.session.timeline)
