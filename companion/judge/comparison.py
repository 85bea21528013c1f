"""A judgement for every tick of one cube, as columns. Live ticks and whole recordings go the same way."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec.structs import replace

from companion.game.layout import MINI_SIZE, OTHER
from companion.game.tick import Tick
from companion.judge.judge import NOTHING_KNOWN, Pair, judge
from companion.judge.routine import Routines
from companion.judge.ticks import TickReader, likenesses
from companion.judge.verdicts import NO_VALUES, Belief, Judgement, Move, Verdict
from companion.recording.series import Growing
from companion.recording.timeline import Timeline
from companion.sim import rules
from companion.sim.model import DEFAULT, Model
from companion.sim.moves import Motion
from companion.sim.rules import Rule
from companion.sim.state import VALUES, State

BATCH = 8192
MOST_REMEMBERED, MOST_REMEMBERED_LIVE = 120_000, 2000
"""Pairs of ticks whose judgement is kept, in case they come again."""
_INT32 = np.iinfo(np.int32)
_MISMATCH = int(Verdict.MISMATCH)
_NOTES = _VERDICT, _MOVE, _PHASE, _LANDED, _PRISM, _STARTED, _MISSED = range(7)


class Comparison:
    def __init__(self, timeline: Timeline, *, other: bool = False, model: Model = DEFAULT) -> None:
        self.timeline, self.other, self.model = timeline, other, model
        self.prefix = OTHER if other else ""
        self._reader = TickReader(timeline, other=other)
        # Few judgements differ, so each is kept once, and a tick has its number.
        self.distinct: list[Judgement] = []
        self._numbers: dict[Judgement, int] = {}
        self._notes_by_number = Growing(len(_NOTES), np.int8)
        self._beliefs: dict[Belief, int] = {}
        self._belief_numbers: list[int] = []
        """For each judgement, the number of the first that had the same belief."""
        self._remembered_live: dict[object, int] = {}
        self._routines = Routines(model)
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
        """(values, ticks). Meaningful only where it `predicts`."""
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
    def missed(self) -> np.ndarray:
        """Where the prediction was wrong: a mismatch, or a rule that failed."""
        return self._notes.column(_MISSED).view(bool)

    @property
    def single(self) -> np.ndarray:
        """Where the game made just one update since the tick before."""
        timer = self.timeline.ticks.values("timer", 0, len(self))
        advance = np.diff(timer, prepend=timer[:1])
        return np.asarray((self.timeline.span[: len(self)] == 1) & (advance >= 0) & (advance <= 1))

    @property
    def mismatches(self) -> np.ndarray:
        """Their indexes."""
        return self._mismatches.column(0)

    def judged(self, start: int = 0, stop: int | None = None) -> np.ndarray:
        return self.verdict[start:stop] <= _MISMATCH

    def predicts(self, start: int = 0, stop: int | None = None) -> np.ndarray:
        """Where there is a prediction: in a match, a mismatch, and a tick in which a rule failed."""
        return np.asarray(self.judged(start, stop) | self.missed[start:stop])

    def where(self, test: Callable[[Judgement], object]) -> np.ndarray:
        """For each tick, whether its judgement passes a test."""
        return np.asarray(np.array([bool(test(each)) for each in self.distinct])[self.numbers])

    def by_rule(self, *wanted: Rule[Any]) -> np.ndarray:
        """Where one of the rules gave a match, or failed."""
        return self.where(lambda judgement: judgement.rule in wanted)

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
        values, (setting,) = self._reader.read(index, index + 1)
        return self._reader.tick(State(*values.ravel().tolist()), setting)

    def observed_at(self, index: int) -> State:
        return self.tick_at(index).values

    def predicted_at(self, index: int) -> State | None:
        return (
            State(*self._predicted.data[:, index].tolist())
            if self.verdict[index] <= _MISMATCH or self.missed[index]
            else None
        )

    def motion_at(self, index: int) -> Motion:
        """The game's cube as the simulation would hold it, to play on from."""
        tick, cube = self.tick_at(index), self.judgement_at(index).belief.cube
        return replace(cube, state=tick.values, mini=tick.size == MINI_SIZE, scripted=self.other)

    def pair_at(self, index: int, model: Model | None = None) -> Pair:
        """For a tick that has one before it, to try other models on."""
        old, new = self.tick_at(index - 1), self.tick_at(index)
        return Pair(old, new, self.judgement_at(index - 1).belief, (model or self.model).built_in, self.other)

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

    def _judge(self, start: int, stop: int, remembered: dict[object, int]) -> None:
        values, settings = self._reader.read(max(start - 1, 0), stop)
        if not start:  # nothing comes before the first tick, so it stands in for its own predecessor
            values, settings = np.concatenate((values[:, :1], values), axis=1), [settings[0], *settings]
        # For a live tick, working out its likeness would cost more than it saves.
        alike = likenesses(values, self.model.constants) if stop - start > 1 else [values.tobytes()]

        number = int(self.numbers[start - 1]) if start else 0
        belief_numbers, numbers, rows = self._belief_numbers, [], values.T
        for at, likeness in enumerate(alike):
            key = belief_numbers[number], settings[at], settings[at + 1], likeness
            number = remembered.get(key) or self._judged(rows[at : at + 2], key, remembered)
            numbers.append(number)
        self._keep(start, np.array(numbers), values[:, 1:])

    def _judged(self, rows: np.ndarray, key: tuple[int, bytes, bytes, bytes], remembered: dict[object, int]) -> int:
        """The number of a tick's judgement. `rows` are the values of the tick before, and its own."""
        old_values, values = map(State._make, rows.tolist())
        before, old_setting, setting = situation = key[:3]
        if number := self._routines.find(situation, old_values, values):
            return remembered.setdefault(key, number)
        belief, tick = self.distinct[before].belief, self._reader.tick
        judgement = judge(tick(old_values, old_setting), tick(values, setting), belief, self.model, other=self.other)
        number = self._number_of(judgement)
        if judgement.routine:
            self._routines.add(situation, old_values, values, belief, judgement, number)
        # How far a counter is off may depend on where it stands, which a likeness leaves out.
        if (judgement.errors or NO_VALUES)[3:] == (belief.errors or NO_VALUES)[3:] == (0, 0):
            remembered[key] = number
        return number

    def _keep(self, start: int, numbers: np.ndarray, values: np.ndarray) -> None:
        if new := self.distinct[self._notes_by_number.length :]:
            self._notes_by_number.append(np.array([_notes_of(each) for each in new], np.int8).T)
        notes = self._notes_by_number.data.take(numbers, axis=1)
        # A match predicted exactly what was seen.
        (missed,) = notes[_MISSED].nonzero()
        if len(missed):
            errors = np.array([self.distinct[number].errors for number in numbers[missed].tolist()])
            values[:, missed] = (values[:, missed] - errors.T).clip(_INT32.min, _INT32.max)
            self._mismatches.append(missed[notes[_VERDICT, missed] == _MISMATCH] + start)
        self._tick_numbers.append(numbers)
        self._notes.append(notes)
        self._predicted.append(values)

    def _number_of(self, judgement: Judgement) -> int:
        number = self._numbers.setdefault(judgement, len(self.distinct))
        if number == len(self.distinct):
            self.distinct.append(judgement)
            self._belief_numbers.append(self._beliefs.setdefault(judgement.belief, number))
        return number


def _notes_of(judgement: Judgement) -> tuple[int, ...]:
    started, missed = judgement.rule is rules.START, judgement.misses is not None
    return judgement.verdict, judgement.move, judgement.phase, judgement.landed, judgement.prism, started, missed
