"""A judgement for every tick of one cube, as columns. Live ticks and whole recordings go the same way."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from companion.game.layout import OTHER
from companion.game.tick import Tick
from companion.judge.judge import NOTHING_KNOWN, judge
from companion.judge.ticks import TickReader, as_bytes, five_values, likenesses
from companion.judge.verdicts import Belief, Judgement, Move, Verdict
from companion.recording.growing import Growing
from companion.recording.timeline import Timeline
from companion.sim.constants import PUBLISHED, Constants
from companion.sim.rules import Rule
from companion.sim.state import VALUES, Phase, State

BATCH = 8192
MOST_REMEMBERED, MOST_REMEMBERED_LIVE = 120_000, 2000
"""Pairs of ticks whose judgement is kept, in case they come again."""
_INT32 = np.iinfo(np.int32)
_MISMATCH = int(Verdict.MISMATCH)
_NOTES = _VERDICT, _MOVE, _PHASE, _LANDED, _PRISM, _STARTED = range(6)


class Comparison:
    def __init__(self, timeline: Timeline, *, other: bool = False, constants: Constants = PUBLISHED) -> None:
        self.timeline, self.other, self.constants = timeline, other, constants
        self.prefix = OTHER if other else ""
        self._reader = TickReader(timeline, other=other)
        # Few judgements differ, so each is kept once, and a tick has its number.
        self.distinct: list[Judgement] = []
        self._numbers: dict[Judgement, int] = {}
        self._notes_by_number = Growing(len(_NOTES), np.int8)
        self._beliefs: dict[Belief, int] = {}
        self._belief_numbers: list[int] = []
        self._remembered_live: dict[tuple[int, bytes], int] = {}
        self._number_of(Judgement(Verdict.FIRST_TICK_SEEN, Move.UNKNOWN, NOTHING_KNOWN))

        self._tick_numbers = Growing(1, np.int32, len(timeline))
        self._notes = Growing(len(_NOTES), np.int8, len(timeline))
        self._predicted = Growing(len(VALUES), np.int32, len(timeline))
        self._mismatches = Growing(1, np.int32)
        self.update()

    def __len__(self) -> int:
        return self._notes.length

    @property
    def built_in(self) -> "Comparison":
        """The same without the user's rules."""
        return self

    @property
    def numbers(self) -> np.ndarray:
        """For each tick, the place of its judgement in `distinct`."""
        return self._tick_numbers.column(0)

    @property
    def predicted(self) -> np.ndarray:
        """(values, ticks). Meaningful only where the verdict is a match or a mismatch."""
        return self._predicted.data

    @property
    def verdict(self) -> np.ndarray:
        return self._notes.column(_VERDICT)

    @property
    def move(self) -> np.ndarray:
        return self._notes.column(_MOVE)

    @property
    def phase(self) -> np.ndarray:
        return self._notes.column(_PHASE)

    @property
    def landed(self) -> np.ndarray:
        """Where a step ended, or the first half of a climb did."""
        return self._notes.column(_LANDED).view(bool)

    @property
    def prism(self) -> np.ndarray:
        return self._notes.column(_PRISM).view(bool)

    @property
    def started(self) -> np.ndarray:
        """The first tick of a movement from rest."""
        return self._notes.column(_STARTED).view(bool)

    @property
    def mismatches(self) -> np.ndarray:
        """Their indexes."""
        return self._mismatches.column(0)

    def judged(self, start: int = 0, stop: int | None = None) -> np.ndarray:
        return self.verdict[start:stop] <= _MISMATCH

    def where(self, test: Callable[[Judgement], object]) -> np.ndarray:
        """For each tick, whether its judgement passes a test."""
        return np.asarray(np.array([bool(test(each)) for each in self.distinct])[self.numbers])

    def by_rule(self, *rules: Rule) -> np.ndarray:
        """Where one of the rules gave a match, or failed."""
        return self.where(lambda judgement: judgement.rule in rules)

    def rule_titles(self, start: int, stop: int) -> np.ndarray:
        """For each tick, the rule that it was held against, or nothing."""
        numbers, places = np.unique(self.numbers[start:stop], return_inverse=True)
        return np.asarray(np.array([self.distinct[each].rule_title for each in numbers.tolist()], object)[places])

    def tally(self, where: np.ndarray | slice = slice(None)) -> Counter[Judgement]:
        counts = np.bincount(self.numbers[where]).tolist()
        return Counter({self.distinct[number]: count for number, count in enumerate(counts) if count})

    def judgement_at(self, index: int) -> Judgement:
        return self.distinct[int(self.numbers[index])]

    def tick_at(self, index: int) -> Tick:
        index %= len(self.timeline)
        (data,) = as_bytes(self._reader.read(index, index + 1))
        return self._reader.decode(data)

    def observed_at(self, index: int) -> State:
        return self.tick_at(index).values

    def predicted_at(self, index: int) -> State | None:
        return State(*self._predicted.data[:, index].tolist()) if self.verdict[index] <= _MISMATCH else None

    def phase_after(self, index: int) -> Phase:
        """The phase that the tick after this one is most likely in."""
        return self.judgement_at(index).belief.phase

    def update(self) -> None:
        """Judges the ticks that the timeline has gained."""
        done, total = len(self), len(self.timeline)
        if 0 < done < total and self.judgement_at(done - 1).provisional:
            self.truncate(done := done - 1)
        live = total - done == 1
        remembered = self._remembered_live if live else {}
        for start in range(done, total, BATCH):
            if len(remembered) > (MOST_REMEMBERED_LIVE if live else MOST_REMEMBERED):
                remembered.clear()
            self._judge(start, min(start + BATCH, total), remembered)

    def move_to(self, timeline: Timeline, shared: int) -> None:
        """Goes on with another timeline, whose first `shared` ticks are the same as those judged so far."""
        self.timeline, self._reader = timeline, TickReader(timeline, other=self.other)
        self.truncate(shared)
        self.update()

    def truncate(self, length: int) -> None:
        for columns in (self._tick_numbers, self._notes, self._predicted):
            columns.truncate(length)
        self._mismatches.truncate(int(self.mismatches.searchsorted(np.int32(length))))

    def _judge(self, start: int, stop: int, remembered: dict[tuple[int, bytes], int]) -> None:
        words = self._reader.read(max(start - 1, 0), stop)
        if not start:  # nothing comes before the first tick, so it stands in for its own predecessor
            words = np.concatenate((words[:, :1], words), axis=1)
        ticks, decode = as_bytes(words), self._reader.decode
        # For a live tick, working out its likeness would cost more than it saves.
        alike = likenesses(words, self.constants) if stop - start > 1 else [b"".join(ticks)]

        number = int(self.numbers[start - 1]) if start else 0
        distinct, belief_numbers, constants, other = self.distinct, self._belief_numbers, self.constants, self.other
        numbers, old = [], None
        for at, likeness in enumerate(alike):
            key, new = (belief_numbers[number], likeness), None
            known = remembered.get(key)
            if known is None:
                new, belief = decode(ticks[at + 1]), distinct[number].belief
                judgement = judge(old or decode(ticks[at]), new, belief, constants, other=other)
                known = self._number_of(judgement)
                # A mismatch holds the counters' true values, so neither it nor what follows is like any other.
                if judgement.miss is None and belief.expected is None:
                    remembered[key] = known
            numbers.append(known)
            number, old = known, new
        self._keep(start, np.array(numbers), five_values(words)[:, 1:])

    def _keep(self, start: int, numbers: np.ndarray, values: np.ndarray) -> None:
        notes = self._notes_by_number.data.take(numbers, axis=1)
        # A match predicted exactly what was seen.
        (mismatches,) = (notes[_VERDICT] == _MISMATCH).nonzero()
        for at in mismatches.tolist():
            miss = self.distinct[numbers[at]].miss
            assert miss
            values[:, at] = [max(_INT32.min, min(value, _INT32.max)) for value in miss.predicted]
        if len(mismatches):
            self._mismatches.append(mismatches + start)
        self._tick_numbers.append(numbers)
        self._notes.append(notes)
        self._predicted.append(values)

    def _number_of(self, judgement: Judgement) -> int:
        number = self._numbers.setdefault(judgement, len(self.distinct))
        if number == len(self.distinct):
            self.distinct.append(judgement)
            self._belief_numbers.append(self._beliefs.setdefault(judgement.belief, number))
            started = judgement.rule is Rule.START
            notes = (judgement.verdict, judgement.move, judgement.phase, judgement.landed, judgement.prism, started)
            self._notes_by_number.append(np.array(notes)[:, None])
        return number
