"""The bookmarks of what is on show."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from psygnal import Signal

from companion.errors import CompanionError
from companion.judge.session import Session
from companion.recording import bookmarks
from companion.recording.bookmarks import MAX_NOTE_LENGTH, Bookmark
from companion.ui.model.discretion import without_user_name

if TYPE_CHECKING:
    from companion.ui.model.workspace import Workspace


@dataclass
class _Kept:
    saved: list[Bookmark] = field(default_factory=list)
    unsaved: dict[int, Bookmark | None] = field(default_factory=dict)
    """Changes that are not in the file yet, by row. None is a removal."""
    trouble: str = ""


def _belongs(bookmark: Bookmark, session: Session) -> bool:
    counter = session.timeline.ticks["tick"]
    return 0 <= bookmark.row < len(counter) and int(counter[bookmark.row]) == bookmark.tick


class Bookmarks:
    changed = Signal()

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._kept: WeakKeyDictionary[Session, _Kept] = WeakKeyDictionary()
        workspace.source_changed.connect(self._read)
        workspace.status_changed.connect(self._save_if_possible)

    @property
    def trouble(self) -> str:
        """Why the bookmarks on show are not safe in a file, if they are not."""
        if self._workspace.session.path is None:
            return "This is not being recorded, so its bookmarks last only while it is open."
        return self._current.trouble

    def all(self) -> list[Bookmark]:
        """In order. Any that were made for another recording of the same name stay in the file, unseen."""
        kept = self._current
        by_row = {each.row: each for each in kept.saved if _belongs(each, self._workspace.session)} | kept.unsaved
        return sorted(filter(None, by_row.values()))

    def note_at(self, row: int) -> str | None:
        return next((each.note for each in self.all() if each.row == row), None)

    def put(self, session: Session, row: int, note: str) -> None:
        """The session is named because another may come on show while the user types the note."""
        tick = int(session.timeline.ticks["tick"][row])
        self._kept.setdefault(session, _Kept()).unsaved[row] = Bookmark(row, tick, note.strip()[:MAX_NOTE_LENGTH])
        self._save(session)

    def remove(self, row: int) -> None:
        self._current.unsaved[row] = None
        self._save(self._workspace.session)

    @property
    def _current(self) -> _Kept:
        return self._kept.setdefault(self._workspace.session, _Kept())

    def _read(self) -> None:
        kept, path = self._current, self._workspace.session.path
        try:
            kept.saved = bookmarks.load(path) if path else []
        except CompanionError as error:
            kept.trouble = without_user_name(str(error))
        self.changed.emit()

    def _save(self, session: Session) -> None:
        """The file is read again first, since another window may have added to it."""
        kept, path = self._kept[session], session.path
        try:
            if path:
                others = [
                    each for each in bookmarks.load(path) if not (each.row in kept.unsaved and _belongs(each, session))
                ]
                bookmarks.save(path, every := [*others, *filter(None, kept.unsaved.values())])
                kept.saved, kept.unsaved, kept.trouble = every, {}, ""
        except CompanionError as error:
            kept.trouble = without_user_name(str(error))
            raise
        finally:
            self.changed.emit()

    def _save_if_possible(self) -> None:
        """A game's recording gets its file a moment after its first ticks."""
        if self._current.unsaved:
            with suppress(CompanionError):  # `trouble` says it
                self._save(self._workspace.session)
