"""The level and the attempts that the Attempts, Progress and Compare pages are showing."""

from typing import TYPE_CHECKING

from psygnal import Signal

from companion.runs.attempts import Attempt
from companion.runs.race.ghosts import Own

if TYPE_CHECKING:
    from companion.ui.model.workspace import Workspace


class Selection:
    """Until the user picks something, it is the level being played or replayed, and its latest finished attempt."""

    changed = Signal()

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._chosen_level: list[int | None] = []
        """Empty until one is chosen. None is a level too: that of attempts whose level could not be told."""
        self._entry: Attempt | None = None
        self._against: Attempt | Own = Own.ANY_PERCENT
        self.segment: tuple[int, int] | None = None
        """The marks at the ends of the part of the attempt that the Compare page is to show."""
        self._level_at_cursor: int | None = None
        self._overtaken = False
        workspace.library.changed.connect(self.changed.emit)
        workspace.attempt_changed.connect(self._notice_attempt)

    @property
    def level_id(self) -> int | None:
        levels, at_cursor = self._workspace.library.current.levels, self._workspace.attempt
        for wanted in self._chosen_level + ([at_cursor.level_id] if at_cursor else []):
            if wanted in levels:
                return wanted
        return max(levels, key=lambda level_id: levels[level_id][-1].began, default=None)

    @property
    def attempts(self) -> list[Attempt]:
        """Everybody's, at that level."""
        return self._workspace.library.current.levels.get(self.level_id, [])

    @property
    def entry(self) -> Attempt | None:
        workspace, attempts = self._workspace, self.attempts
        at_cursor = workspace.attempt if workspace.source.status is None else None
        for wanted in (self._entry, at_cursor):
            if wanted and wanted.level_id == self.level_id and (found := workspace.library.current.find(wanted)):
                return found
        finished = (attempt for attempt in reversed(attempts) if not attempt.in_progress)
        return next(finished, attempts[-1] if attempts else None)

    @property
    def against(self) -> Attempt | Own:
        """What the Compare page sets the attempt against."""
        if isinstance(self._against, Own):
            return self._against
        attempt = self._against
        found = self._workspace.library.current.find(attempt) if attempt.level_id == self.level_id else None
        return found or Own.ANY_PERCENT

    def choose_level(self, level_id: int | None) -> None:
        if level_id != self.level_id:
            self._entry = self.segment = None
        self._chosen_level, self._overtaken = [level_id], False
        self.changed.emit()

    def choose(
        self, entry: Attempt, against: Attempt | Own | None = None, segment: tuple[int, int] | None = None
    ) -> None:
        self._chosen_level, self._entry, self._overtaken = [entry.level_id], entry, False
        self._against, self.segment = against or self._against, segment
        self.changed.emit()

    def hold(self) -> None:
        """The user is looking into the attempt, so a newer one must not take its place."""
        self._chosen_level, self._entry = [self.level_id], self.entry

    def catch_up(self) -> None:
        """For a page that is being opened: what was picked is dropped if another level has been played since."""
        if self._overtaken:
            self._chosen_level, self._overtaken = [], False
            self._entry = self.segment = None
            self.changed.emit()

    def _notice_attempt(self) -> None:
        attempt = self._workspace.attempt
        if attempt and attempt.level_id != self._level_at_cursor:
            self._level_at_cursor = attempt.level_id
            self._overtaken = any(each != attempt.level_id for each in self._chosen_level)
        if self._entry is None:
            self.changed.emit()
