"""One thing that the window can show: the game, the demo or a recording."""

from bisect import bisect_right
from collections.abc import Iterable

from companion.capture.messages import Began, Described, Message, Rows, Status
from companion.game.rows import Field
from companion.judge.session import Session
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt, Attempts
from companion.sim.constants import Constants
from companion.ui.model.viewport import USUAL_WIDTH, Viewport


class Source:
    def __init__(self, session: Session, status: Status | None = None) -> None:
        self.status = status
        """None for a recording."""
        self._coming: Description | None = None
        self._added: dict[str, Field] = {}
        self._begin(session, USUAL_WIDTH)

    @classmethod
    def live(cls, constants: Constants, *, simulated: bool) -> "Source":
        return cls(Session(Timeline(Description(simulated=simulated)), constants), Status(simulated=simulated))

    def attempts(self) -> list[Attempt]:
        return self._attempts.all(self.session.final_length)

    def attempt_at(self, index: int | None) -> Attempt | None:
        attempts = self.attempts()
        if index is None or not attempts:
            return None
        found = attempts[max(bisect_right(attempts, index, key=lambda each: each.start) - 1, 0)]
        # The newest tick is not in an attempt until it is final.
        return found if found.start <= index <= found.stop - (index < self.session.final_length) else None

    def add_fields(self, fields: Iterable[Field]) -> None:
        self._added |= {field.name: field for field in fields}
        self.session.timeline.add_fields(self._added.values())

    def remove_field(self, name: str) -> None:
        self._added.pop(name, None)
        self.session.timeline.remove_field(name)

    def receive(self, messages: Iterable[Message]) -> None:
        """However many rows have piled up, they are judged in one go."""
        waiting: Rows | None = None
        for message in messages:
            if isinstance(message, Rows):
                waiting = Rows([], None) if waiting is None else waiting
                waiting.final.extend(message.final)
                waiting = waiting._replace(tentative=message.tentative)
                continue
            self._take(waiting)
            waiting = None
            if isinstance(message, Status):
                self.status = message
            elif isinstance(message, Began) or (isinstance(message, Described) and self._coming):
                self._coming = message.description
            else:
                self.session.timeline.describe(message.description)
        self._take(waiting)

    def _take(self, rows: Rows | None) -> None:
        if rows is None:
            return
        # The last run stays on screen until the new one has something to show.
        if self._coming and (rows.final or rows.tentative):
            self._begin(Session(Timeline(self._coming), self.session.constants), self.viewport.width)
            self._coming = None
        self.session.take(*rows)
        if self.status and self.status.recording:
            self.session.path = self.status.recording

    def _begin(self, session: Session, width: float) -> None:
        self.session = session
        self.viewport = Viewport(session.timeline, live=self.status is not None, width=width)
        self._attempts = Attempts(session.timeline)
        self.add_fields(())
