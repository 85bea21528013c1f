"""Choosing whom to race."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from companion.errors import CompanionError
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt, find_attempts
from companion.runs.race import Run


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
