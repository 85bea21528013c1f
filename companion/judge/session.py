"""A timeline with both cubes' verdicts, kept in step as rows arrive."""

from pathlib import Path

from companion.judge.columns import JudgedSource
from companion.judge.comparison import Comparison
from companion.judge.user_rules import RuledComparison
from companion.judge.verdicts import Verdict
from companion.recording.timeline import Timeline
from companion.sim.constants import Constants
from companion.sim.model import DEFAULT, Model
from companion.sim.user_rules import refuse_circles


class Session:
    def __init__(
        self, timeline: Timeline, model: Model = DEFAULT, path: Path | None = None, *, lazily: bool = False
    ) -> None:
        """With `lazily`, a cube is not judged until its verdicts are asked for: many questions need none."""
        self.timeline, self.model, self.path, self._lazily = timeline, model, path, lazily
        self.corrections = 0
        """How often the newest tick has been taken back after it was shown."""
        self._tentative: bytes | None = None
        """The newest tick's row, while the sampler may still correct it."""
        self._built_in: dict[bool, Comparison] = {}
        """Each cube's verdicts without the user's rules. Here and in `_with_rules`, True is the other cube."""
        self.use(model)

    @classmethod
    def open(cls, path: Path, model: Model = DEFAULT) -> "Session":
        return cls(Timeline.open(path), model, path)

    def __len__(self) -> int:
        return len(self.timeline)

    @property
    def final_length(self) -> int:
        """The ticks that will not change."""
        return len(self) - (self._tentative is not None)

    @property
    def constants(self) -> Constants:
        return self.model.constants

    @property
    def player(self) -> Comparison:
        return self.cube(False)

    @property
    def other(self) -> Comparison:
        return self.cube(True)

    def cube(self, other: bool) -> Comparison:
        if other not in self._with_rules:
            comparison = self._built_in_cube(other)
            if any(rule.is_for(other=other) for rule in self.model.rules):
                comparison = RuledComparison(comparison, self.model, self.rule_source)
            self._with_rules[other] = comparison
        return self._with_rules[other]

    def use(self, model: Model) -> None:
        if model.built_in != self.model.built_in:  # while only rules are edited, the built-in verdicts stay
            self._built_in = {}
        self.model = model
        self._with_rules: dict[bool, Comparison] = {}
        self.rule_source = JudgedSource(self.timeline, model.constants, self._built_in_cube)
        """What the names in a user's rule stand for."""
        for other in () if self._lazily else (False, True):
            self.cube(other)

    def adopt(self, judged: "Session", shared: int) -> None:
        """Like `use`, but takes over the work done on a copy, whose first `shared` ticks are this session's."""
        self.model = judged.model
        self._built_in = {other: judged._built_in_cube(other) for other in (False, True)}
        for comparison in self._built_in.values():
            comparison.move_to(self.timeline, shared)
        self.use(judged.model)

    def check_rules(self) -> None:
        """Raises CompanionError if one of the user's rules cannot be used on this timeline."""
        for rule in self.model.rules:
            rule.check(self.rule_source)
        refuse_circles(self.model.rules, self.rule_source.values_behind)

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
        for comparison in self._comparisons():
            comparison.update()
        if tentative and (_must_wait(self.player) or _must_wait(self.other)):
            self._drop_last()
            tentative = None
        self._tentative = tentative

    def _built_in_cube(self, other: bool) -> Comparison:
        if other not in self._built_in:
            self._built_in[other] = Comparison(self.timeline, other=other, model=self.model.built_in)
        return self._built_in[other]

    def _comparisons(self) -> list[Comparison]:
        """Those made so far. The built-in ones come first, since the user's rules look at their verdicts."""
        return list(dict.fromkeys([*self._built_in.values(), *self._with_rules.values()]))

    def _drop_last(self) -> None:
        self.timeline.drop_last_tick()
        for comparison in self._comparisons():
            comparison.truncate(len(self))


def _must_wait(comparison: Comparison) -> bool:
    judgement = comparison.judgement_at(-1)
    return judgement.verdict is Verdict.MISMATCH or judgement.provisional
