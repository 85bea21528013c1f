"""The bookmarks of what is on show."""

from contextlib import suppress
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from psygnal import Signal

from companion.errors import CompanionError
from companion.judge.session import Session
from companion.recording import bookmarks
from companion.recording.bookmarks import MAX_NOTE_LENGTH, Bookmark
from companion.ui.discretion import without_user_name
from companion.ui.model.workspace import Workspace


@dataclass
class _Notes:
    """A session's bookmarks, by row."""

    saved: dict[int, str] = field(default_factory=dict)
    unsaved: dict[int, str | None] = field(default_factory=dict)
    """Changes that are not in the files yet. None is a removal."""
    trouble: str = ""


class Bookmarks:
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._by_session: WeakKeyDictionary[Session, _Notes] = WeakKeyDictionary()
        workspace.source_changed.connect(self._read)
        workspace.status_changed.connect(self._save_if_possible)

    @property
    def trouble(self) -> str:
        """Why the bookmarks on show are not safe in a file, if they are not."""
        if self._workspace.session.path is None:
            return "This is not being recorded, so its bookmarks last only while it is open."
        return self._current.trouble

    def all(self) -> list[Bookmark]:
        """In order."""
        notes, counter = self._current.saved | self._current.unsaved, self._workspace.timeline.ticks["tick"]
        return [Bookmark(row, int(counter[row]), note) for row, note in sorted(notes.items()) if note is not None]

    def note_at(self, row: int) -> str | None:
        return (self._current.saved | self._current.unsaved).get(row)

    def put(self, session: Session, row: int, note: str) -> None:
        """The session is named because another may come on show while the user types the note."""
        self._by_session.setdefault(session, _Notes()).unsaved[row] = note.strip()[:MAX_NOTE_LENGTH]
        self._save(session)

    def remove(self, row: int) -> None:
        self._current.unsaved[row] = None
        self._save(self._workspace.session)

    @property
    def _current(self) -> _Notes:
        return self._by_session.setdefault(self._workspace.session, _Notes())

    def _read(self) -> None:
        notes, path = self._current, self._workspace.session.path
        try:
            notes.saved = bookmarks.load(path, self._workspace.timeline) if path else {}
        except CompanionError as error:
            notes.trouble = without_user_name(str(error))
        self.changed.emit()

    def _save(self, session: Session) -> None:
        notes, path = self._by_session[session], session.path
        try:
            if path:
                bookmarks.change(path, session.timeline, notes.unsaved)
                self._by_session[session] = _Notes(bookmarks.load(path, session.timeline))
        except CompanionError as error:
            notes.trouble = without_user_name(str(error))
            raise
        finally:
            self.changed.emit()

    def _save_if_possible(self) -> None:
        """A game's recording gets its file a moment after its first ticks."""
        if self._current.unsaved:
            with suppress(CompanionError):  # `trouble` says it
                self._save(self._workspace.session)
