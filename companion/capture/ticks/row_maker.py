"""From decided looks to rows and doubts, counting the ticks that no gap would show."""

from companion.capture.messages import Rows
from companion.capture.ticks.look import Look, row_of
from companion.capture.ticks.tearing import SteadyLook
from companion.game.rows import IS_TICK, STARTS_RUN
from companion.recording.doubts import Doubt, Reason


class RowMaker:
    def __init__(self, origin: float, *, starts_run: bool) -> None:
        self.held_back = False
        """Whether what is new should wait for more that is about to come."""
        self._anything_new = False
        self.tentative: bytes | None = None
        self._origin, self._starts_run = origin, starts_run
        self._final: list[bytes] = []
        self._doubts: list[Doubt] = []
        self._missed = 0
        self._dropped_since_kept = 0

    @property
    def news(self) -> bool:
        """Whether there is anything to take."""
        return self._anything_new and not self.held_back

    def offer(self, seen: SteadyLook) -> None:
        """Shows the newest tick before it is final."""
        self.tentative, self._anything_new = self._tick_row(seen), True

    def keep_tick(self, seen: SteadyLook) -> None:
        self._final.append(self._tick_row(seen))
        if self._starts_run:
            self._missed += self._dropped_since_kept
        self._starts_run, self._dropped_since_kept = False, 0
        self.tentative, self._anything_new = None, True

    def drop_tick(self) -> None:
        self._dropped_since_kept += 1
        self.tentative, self._anything_new = None, True

    def keep_between(self, seen: SteadyLook) -> None:
        self._final.append(row_of(seen.look, seen.extras, 0, seen.first - self._origin))
        self._anything_new = True

    def doubt(self, look: Look, reason: Reason, first: float, last: float) -> None:
        self._doubts.append(Doubt(reason, first - self._origin, last - first, row_of(look, b"", 0, 0)))

    def count_missed_before_start(self, ticks: int) -> None:
        if self._starts_run:
            self._missed += ticks

    def finish(self) -> None:
        self._missed += self._dropped_since_kept
        self._dropped_since_kept, self._anything_new, self.held_back = 0, True, False

    def take(self) -> tuple[Rows, list[Doubt], int]:
        """What is new: rows, doubts, and the ticks missed before the first row or after the last."""
        taken = Rows(self._final, self.tentative), self._doubts, self._missed
        self._final, self._doubts, self._missed, self._anything_new = [], [], 0, False
        return taken

    def _tick_row(self, seen: SteadyLook) -> bytes:
        flags = IS_TICK | STARTS_RUN if self._starts_run else IS_TICK
        return row_of(seen.look, seen.extras, flags, seen.first - self._origin)
