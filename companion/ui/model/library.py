"""The user's earlier attempts, as far as they have been read."""

from pathlib import Path
from typing import TYPE_CHECKING

from psygnal import Signal

from companion import folders
from companion.runs.entry import Entry
from companion.runs.library import Library

if TYPE_CHECKING:
    from companion.ui.model.workspace import Workspace


class LibraryModel:
    changed = Signal()
    progressed = Signal()
    wanted = Signal()
    """Somebody has asked for the recordings to be read."""

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.contents = Library()
        self.loaded = False
        """Until the recordings have been read once, no time can be called a best."""
        self.progress: tuple[int, int] | None = None
        """While it is being read: the recordings done, and their total."""

    def load(self) -> None:
        """Has the recordings read in the background; `changed` follows."""
        self.wanted.emit()

    def note_progress(self, done: int, total: int) -> None:
        self.progress = done, total
        self.progressed.emit()

    def take(self, contents: Library) -> None:
        self.contents, self.progress, self.loaded = contents, None, True
        self.progressed.emit()
        self.changed.emit()

    def earlier_entries(self) -> list[Entry]:
        """All but the recording that is on show, whose attempts are taken from memory."""
        shown = self._place_of_shown()
        return [entry for entry in self.contents.entries if entry.path != shown]

    @property
    def showing_own(self) -> bool:
        """Somebody else's recording holds none of the user's bests."""
        return self._workspace.source.status is not None or self._place_of_shown() is not None

    def _place_of_shown(self) -> Path | None:
        if (shown := self._workspace.session.path) is None:
            return None
        path, folder = shown.resolve(), folders.recordings().resolve()
        return folders.recordings() / path.relative_to(folder) if path.is_relative_to(folder) else None
