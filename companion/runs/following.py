"""The attempts of a timeline that is still growing."""

from dataclasses import replace

from companion.errors import CompanionError
from companion.game.layout import Screen
from companion.recording.columns import TIME_WORD
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt, Ending, find_attempts
from companion.runs.identity import TRAIL_STEP

EVENTFUL = (
    *("screen", "level_id", "level_prisms", "level_clear", "checkpoint", "deaths", "prisms"),
    *("edging", "total_edge_time", "x", "y", "z", "action", "total_steps"),
)
"""While none of these changes, an attempt only grows longer."""


class Attempts:
    """A timeline's attempts, kept up to date at the cost of the last one only."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._all: list[Attempt] = []
        self._seen: tuple[int, int | None] = (0, 0)
        self._refused = False

    def all(self, stop: int | None = None) -> list[Attempt]:
        """Up to tick `stop`, which leaves out a tick that may still be corrected."""
        timeline = self._timeline
        if self._seen != (len(timeline.store), stop) and not self._refused:
            self._seen = len(timeline.store), stop
            last = self._all.pop() if self._all else None
            longer = last and self._one_tick_longer(last, len(timeline) if stop is None else stop)
            try:
                self._all += [longer] if longer else find_attempts(timeline, last.start if last else 0, stop)
            except CompanionError as error:  # its ticks can still be looked at
                self._refused = True
                timeline.losses.append(f"{error} None are listed.")
        return self._all

    def _one_tick_longer(self, attempt: Attempt, stop: int) -> Attempt | None:
        """The usual case in live play, which needs no second look at the whole attempt."""
        ticks, between, new = self._timeline.ticks, self._timeline.between, attempt.stop
        if stop != new + 1 or attempt.ending is not Ending.UNFINISHED or self._timeline.span[new] != 1:
            return None
        timer = int(ticks["timer"][new])
        if timer != attempt.ticks + 1 or timer % TRAIL_STEP == 0 or ticks["screen"][new] != Screen.LEVEL.value:
            return None
        if len(between) and between.rows[-1] > ticks.rows[new - 1]:
            return None
        if any(before != now for before, now in (ticks.values(name, new - 1, stop).tolist() for name in EVENTFUL)):
            return None
        ended = self._timeline.description.started.timestamp() + int(ticks.word(TIME_WORD)[new]) / 1000
        identity = attempt.identity._replace(last_timer=timer, ended=ended)
        return replace(attempt, stop=stop, ticks=timer, ended=ended, end_seen=True, identity=identity)
