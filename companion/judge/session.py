"""A timeline with both cubes' verdicts, kept in step as rows arrive."""

from pathlib import Path

from companion.game.layout import OTHER
from companion.judge.columns import JudgedSource
from companion.judge.comparison import Comparison
from companion.judge.user_rules import RuledComparison
from companion.judge.verdicts import Verdict
from companion.recording.timeline import Timeline
from companion.sim.constants import PUBLISHED, Constants
from companion.sim.user_rules import rules_of, with_rules


class Session:
    def __init__(self, timeline: Timeline, constants: Constants = PUBLISHED, path: Path | None = None) -> None:
        self.timeline, self.path = timeline, path
        self.corrections = 0
        """How often the newest tick has been taken back after it was shown."""
        self._tentative: bytes | None = None
        self._comparisons: list[Comparison] = []
        """In the order in which they are brought up to date: the two built-in ones first."""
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
        numbers, built_in = with_rules(constants, ()), self._comparisons[:2]
        # While rules are being edited, the built-in verdicts stay as they are.
        if not built_in or built_in[0].constants != numbers:
            built_in = [Comparison(self.timeline, other=other, constants=numbers) for other in (False, True)]
        self.player, self.other = self._comparisons = built_in
        self.rule_source = JudgedSource(self.player, self.other)
        """What the names in a user's rule stand for."""
        ruled = [name for rule in rules_of(constants) for name, _ in rule.formulas]
        if any(not name.startswith(OTHER) for name in ruled):
            self.player = RuledComparison(self.player, constants, self.rule_source)
            self._comparisons.append(self.player)
        if any(name.startswith(OTHER) for name in ruled):
            self.other = RuledComparison(self.other, constants, self.rule_source)
            self._comparisons.append(self.other)

    def check_rules(self) -> None:
        """Raises CompanionError if one of the user's rules cannot be used on this timeline."""
        for rule in rules_of(self.constants):
            rule.check(self.rule_source)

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
        for comparison in self._comparisons:
            comparison.update()
        if tentative and (_must_wait(self.player) or _must_wait(self.other)):
            self._drop_last()
            tentative = None
        self._tentative = tentative

    def _drop_last(self) -> None:
        self.timeline.drop_last_tick()
        for comparison in self._comparisons:
            comparison.truncate(len(self))


def _must_wait(comparison: Comparison) -> bool:
    judgement = comparison.judgement_at(-1)
    return judgement.verdict is Verdict.MISMATCH or judgement.provisional
