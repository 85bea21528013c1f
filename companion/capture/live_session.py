"""The sampler's messages, applied to a session. The window, `watch` and the API all follow a game through this."""

from collections.abc import Iterable

from companion.capture.messages import Began, Described, Doubted, Message, Rows, Status
from companion.game.rows import Field
from companion.judge.session import Session
from companion.recording.description import Description
from companion.recording.timeline import Timeline


class LiveSession:
    def __init__(self, session: Session, status: Status | None = None) -> None:
        self.session = session
        """Replaced for each run of the game, once the new run has something to show."""
        self.status = status
        self._coming: Description | None = None
        self._added: dict[str, Field] = {}

    def add_fields(self, fields: Iterable[Field]) -> None:
        """Names more of the recorded bytes, in later runs of the game too."""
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
                final = waiting.final if waiting else []
                final.extend(message.final)
                waiting = Rows(final, message.tentative)
            else:
                self._take(waiting)
                waiting = None
                self._note(message)
        self._take(waiting)

    def _note(self, message: Status | Began | Described | Doubted) -> None:
        if isinstance(message, Status):
            self.status = message
            self._note_path()
        elif isinstance(message, Doubted):
            if not self._coming:
                self.session.timeline.add_doubts(message.doubts)
        elif isinstance(message, Began) or self._coming:
            self._coming = message.description
        else:
            self.session.timeline.describe(message.description)

    def _take(self, rows: Rows | None) -> None:
        if rows is None:
            return
        if self._coming and (rows.final or rows.tentative):
            timeline = Timeline(self._coming)
            timeline.add_fields(self._added.values())
            timeline.channels = self.session.timeline.channels
            self.session, self._coming = Session(timeline, self.session.model), None
            self._note_path()
        self.session.take(*rows)

    def _note_path(self) -> None:
        if self.status and self.status.recording and not self._coming:
            self.session.path = self.status.recording
