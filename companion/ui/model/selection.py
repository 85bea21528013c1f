"""The level and the attempts that the Attempts, Progress and Compare pages are showing."""

from typing import TYPE_CHECKING

from psygnal import Signal

from companion.runs.bests import Segment
from companion.runs.entry import Entry
from companion.runs.ghosts import Own
from companion.runs.history import LevelAttempts

if TYPE_CHECKING:
    from companion.ui.model.workspace import Workspace


class Selection:
    """Until the user picks something, it is the level being played or replayed, and its latest finished attempt."""

    changed = Signal()

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._level: LevelAttempts | None = None
        self._entry: Entry | None = None
        self._against: Entry | Own = Own.ANY_PERCENT
        self.segment: Segment | None = None
        """The part of the attempt that the Compare page is to show."""
        self._level_at_cursor: int | None = None
        self._overtaken = False
        workspace.library.changed.connect(self.changed.emit)
        workspace.attempt_changed.connect(self._notice_attempt)

    @property
    def level(self) -> LevelAttempts:
        workspace, library = self._workspace, self._workspace.library.current
        for wanted in (self._level, workspace.attempt):
            if wanted is not None and wanted.level_id in library.levels:
                return library.levels[wanted.level_id]
        latest = max(library.levels.values(), key=lambda each: each.entries[-1].attempt.began, default=None)
        return latest or LevelAttempts(None)

    @property
    def entry(self) -> Entry | None:
        workspace, library, level = self._workspace, self._workspace.library.current, self.level
        at_cursor = workspace.attempt if workspace.source.status is None else None
        for wanted in (self._entry and self._entry.attempt, at_cursor):
            if wanted and wanted.level_id == level.level_id and (found := library.find(wanted)):
                return found
        finished = (entry for entry in reversed(level.entries) if not entry.in_progress)
        return next(finished, level.entries[-1] if level.entries else None)

    @property
    def against(self) -> Entry | Own:
        """What the Compare page sets the attempt against."""
        if isinstance(self._against, Own):
            return self._against
        attempt = self._against.attempt
        found = self._workspace.library.current.find(attempt) if attempt.level_id == self.level.level_id else None
        return found or Own.ANY_PERCENT

    def choose_level(self, level_id: int | None) -> None:
        if level_id != self.level.level_id:
            self._entry = self.segment = None
        self._level, self._overtaken = LevelAttempts(level_id), False
        self.changed.emit()

    def choose(self, entry: Entry, against: Entry | Own | None = None, segment: Segment | None = None) -> None:
        self._level, self._entry, self._overtaken = LevelAttempts(entry.attempt.level_id), entry, False
        self._against, self.segment = against or self._against, segment
        self.changed.emit()

    def hold(self) -> None:
        """The user is looking into the attempt, so a newer one must not take its place."""
        self._level, self._entry = LevelAttempts(self.level.level_id), self.entry

    def catch_up(self) -> None:
        """For a page that is being opened: what was picked is dropped if another level has been played since."""
        if self._overtaken:
            self._level, self._entry, self.segment, self._overtaken = None, None, None, False
            self.changed.emit()

    def _notice_attempt(self) -> None:
        attempt = self._workspace.attempt
        if attempt and attempt.level_id != self._level_at_cursor:
            self._level_at_cursor = attempt.level_id
            self._overtaken = self._level is not None and self._level.level_id != attempt.level_id
        if self._entry is None:
            self.changed.emit()
