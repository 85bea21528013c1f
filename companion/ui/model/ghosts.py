"""Choosing whom to race."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from psygnal import Signal

from companion.errors import CompanionError
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt, find_attempts
from companion.runs.race import Race, Run

if TYPE_CHECKING:
    from companion.ui.model.workspace import Workspace


class Candidate(NamedTuple):
    attempt: Attempt
    timeline: Callable[[], Timeline]
    """Opened only if this one is chosen."""


class Rival(NamedTuple):
    """Attempts from one recording; on each level, the best of them is the ghost."""

    name: str
    timeline: Timeline
    attempts: Sequence[Attempt]

    @classmethod
    def open(cls, path: Path) -> "Rival":
        timeline = Timeline.open(path)
        attempts = find_attempts(timeline)
        if not attempts:
            raise CompanionError(f"{path.name} holds no attempt to race against.")
        return cls(path.stem, timeline, attempts)

    def candidates(self) -> list[Candidate]:
        return [Candidate(attempt, lambda: self.timeline) for attempt in self.attempts]


def choose_ghost(attempt: Attempt, candidates: Sequence[Candidate]) -> Run | None:
    """The best on the same level: seen from its start, cleared, quickest; or else the one that got furthest."""

    def merit(candidate: Candidate) -> tuple[bool, bool, int]:
        other = candidate.attempt
        return not other.completed, other.partial, other.final_ticks or -other.ticks

    for candidate in sorted((each for each in candidates if each.attempt.level_id == attempt.level_id), key=merit):
        try:
            timeline = candidate.timeline()
        except CompanionError:
            continue
        if candidate.attempt.stop <= len(timeline):
            return Run(timeline, candidate.attempt)
    return None


class Ghosts:
    changed = Signal()
    """`race()` may give another race: the rival, the library or the attempt under the cursor has changed."""

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.race_best = False
        self.rival: Rival | None = None
        self._race: Race | None = None
        self._chosen = False
        self._ghost_file: tuple[Path, Timeline] | None = None
        workspace.attempt_changed.connect(self._choose_again)
        workspace.library.changed.connect(self._choose_again)

    def race_against(self, rival: Rival | None = None, *, best: bool = False) -> None:
        self.rival, self.race_best = rival, best
        self._choose_again()

    def race(self) -> Race | None:
        """The attempt under the cursor against its ghost, if there is one."""
        attempt = self._workspace.attempt if self.rival or self.race_best else None
        if attempt is None:
            return None
        run = Run(self._workspace.timeline, attempt)
        if not self._chosen:
            ghost = choose_ghost(attempt, self.rival.candidates() if self.rival else self._own_clears(attempt))
            self._race, self._chosen = ghost and Race(run, ghost), True
        if self._race and self._race.run != run:
            self._race.update(run)
        return self._race

    def _choose_again(self) -> None:
        self._chosen = False
        self.changed.emit()

    def _own_clears(self, attempt: Attempt) -> list[Candidate]:
        source, library = self._workspace.source, self._workspace.library
        timeline = source.session.timeline
        found = [Candidate(each, lambda: timeline) for each in source.attempts() if each.start != attempt.start]
        if not attempt.simulated:
            found = found if library.showing_own else []
            earlier = [entry for entry in library.earlier_entries() if not entry.attempt.simulated]
            found += [Candidate(entry.attempt, partial(self._open_ghost, entry.path)) for entry in earlier]
        return [each for each in found if each.attempt.completed]

    def _open_ghost(self, path: Path) -> Timeline:
        if self._ghost_file is None or self._ghost_file[0] != path:
            self._ghost_file = path, Timeline.open(path)
        return self._ghost_file[1]
