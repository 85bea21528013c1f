"""A timeline with both cubes' verdicts, kept in step as rows arrive."""

from pathlib import Path

from companion.judge.comparison import Comparison
from companion.judge.verdicts import Verdict
from companion.recording.timeline import Timeline
from companion.sim.constants import PUBLISHED, Constants


class Session:
    def __init__(self, timeline: Timeline, constants: Constants = PUBLISHED, path: Path | None = None) -> None:
        self.timeline, self.path = timeline, path
        self.corrections = 0
        """How often the newest tick has been taken back after it was shown."""
        self._tentative: bytes | None = None
        self.use(constants)

    @classmethod
    def open(cls, path: Path, constants: Constants = PUBLISHED) -> "Session":
        return cls(Timeline.open(path), constants, path)

    def __len__(self) -> int:
        return len(self.timeline)

    @property
    def final_length(self) -> int:
        """The ticks that will not change."""
        return len(self) - (self._tentative is not None)

    def use(self, constants: Constants) -> None:
        self.constants = constants
        self.player = Comparison(self.timeline, constants=constants)
        self.other = Comparison(self.timeline, other=True, constants=constants)

    def take(self, final: list[bytes], tentative: bytes | None = None) -> None:
        """Adds rows from the sampler.

        A tentative tick is shown at once unless it is a mismatch: that is what a torn tick looks like,
        so it waits until the sampler has confirmed it. So does one whose verdict depends on the next.
        """
        if self._tentative is not None:
            if final and final[0] == self._tentative:
                final = final[1:]
            else:
                self._drop_last()
                self.corrections += 1
        self.timeline.append([*final, tentative] if tentative else final)
        self.player.update()
        self.other.update()
        if tentative and (_must_wait(self.player) or _must_wait(self.other)):
            self._drop_last()
            tentative = None
        self._tentative = tentative

    def _drop_last(self) -> None:
        self.timeline.drop_last_tick()
        self.player.truncate(len(self))
        self.other.truncate(len(self))


def _must_wait(comparison: Comparison) -> bool:
    judgement = comparison.judgement_at(-1)
    return judgement.verdict is Verdict.MISMATCH or judgement.provisional
