"""The parallel simulation, and a verdict for each tick of one cube.

While the game matches, the simulation's state is the game's own; after a mismatch it is anchored to the
game again. So each tick is predicted from the one before, and any number can be judged at once. Live
ticks and whole recordings go through the same code, and get the same verdicts.
"""

# mypy: disable-error-code="arg-type,comparison-overlap"
import numpy as np

from companion.game.layout import MINI_SIZE, OTHER, Action
from companion.game.rows import WORD
from companion.judge.array_tick import tick
from companion.judge.context import LONGEST_SPAN, NO_INPUT_YET, Context, carried_forward, context, setting
from companion.judge.scripts import IMPOSSIBLE, Outcome, Situation, closest, scripts_for
from companion.judge.verdicts import Event, Verdict
from companion.recording.columns import words_of
from companion.recording.growing import Growing
from companion.recording.timeline import Timeline
from companion.sim.constants import PUBLISHED, Constants
from companion.sim.state import VALUES, Phase, State

BATCH = 8192
MAX_CELLS = 2**17
"""Scripts times ticks that are run at once."""
NOT_SECOND, SECOND, EITHER = range(3)
"""What is known of the next tick: the half of a climb is not in memory, so it is tracked."""
_VERDICT, _PHASE, _EVENTS, _HALF, _ASTRAY = range(5)
_MISMATCH, _FIRST_HALF = int(Verdict.MISMATCH), int(Phase.FIRST_HALF)
_STARTED, _PRISM, _LANDED, _UNDISTURBED = map(int, Event)
_INT32 = np.iinfo(np.int32)


class Comparison:
    def __init__(self, timeline: Timeline, *, other: bool = False, constants: Constants = PUBLISHED) -> None:
        self.timeline, self.other, self.constants = timeline, other, constants
        self.prefix = OTHER if other else ""
        self._predicted = Growing(len(VALUES), np.int32, len(timeline))
        self._notes = Growing(5, np.int8, len(timeline))
        self._step_input = Growing(1, np.int32, len(timeline))
        self._mismatches = Growing(1, np.int32)
        layout = timeline.description.layout
        self._setting = words_of(layout, setting(self.prefix))
        self._value_words = [layout.place(layout.fields[self.prefix + name]) // WORD for name in VALUES]
        self.update()

    def __len__(self) -> int:
        return self._notes.length

    @property
    def predicted(self) -> np.ndarray:
        """(values, ticks). Meaningful only where the verdict is a match or a mismatch."""
        return self._predicted.data

    @property
    def verdict(self) -> np.ndarray:
        return self._notes.column(_VERDICT)

    @property
    def phase(self) -> np.ndarray:
        return self._notes.column(_PHASE)

    @property
    def events(self) -> np.ndarray:
        return self._notes.column(_EVENTS)

    @property
    def mismatches(self) -> np.ndarray:
        """Their indexes."""
        return self._mismatches.column(0)

    def judged(self, start: int = 0, stop: int | None = None) -> np.ndarray:
        return self.verdict[start:stop] <= _MISMATCH

    def observed_at(self, index: int) -> State:
        return State(*[self.timeline.ticks.word(word).view("<i4").item(index) for word in self._value_words])

    def predicted_at(self, index: int) -> State | None:
        return State(*self._predicted.data[:, index].tolist()) if self.verdict[index] <= _MISMATCH else None

    def phase_after(self, index: int) -> Phase:
        """The phase that the tick after this one is most likely in."""
        if self._notes.data[_HALF, index] == SECOND:
            return Phase.SECOND_HALF
        return Phase.FLAT if self.events[index] & _LANDED else Phase(self.phase[index])

    def update(self) -> None:
        """Judges the ticks that the timeline has gained."""
        if 1 < len(self.timeline) == len(self) + 1:
            self._carry_on(len(self))
        while len(self) < len(self.timeline):
            self._judge(len(self), min(len(self) + BATCH, len(self.timeline)))

    def truncate(self, length: int) -> None:
        for columns in (self._predicted, self._notes, self._step_input):
            columns.truncate(length)
        self._mismatches.truncate(int(self.mismatches.searchsorted(np.int32(length))))

    def _carry_on(self, index: int) -> None:
        """A short cut for most live ticks, where numpy's overhead would double the delay before they are shown.

        If nothing has happened but that the cube stays put, or rolls on along the flat by the rules, the
        last tick's notes hold for this one. Anything else is left to `_judge`.
        """
        ticks = self.timeline.ticks
        verdict, phase, events, half, astray = self._notes.data[:, -1].tolist()
        timer_before, timer = ticks.values("timer", index - 1, index + 1).tolist()
        if self.timeline.span[index] != 1 or timer != timer_before + 1 or not ticks.unchanged(self._setting, index):
            return
        before, seen = self.observed_at(index - 1), self.observed_at(index)
        action, size = (ticks.values(self.prefix + name, index, index + 1).item() for name in ("action", "size"))
        if action not in (Action.MOVING, Action.CLIMBING) and min(before.angle_speed, seen.angle_speed) >= 0:
            events = 0
        elif (verdict, phase, astray) == (0, 0, 0) and half != SECOND and events & _UNDISTURBED:
            predicted, landed = tick(before, self.constants, mini=size == MINI_SIZE, other=self.other)
            if predicted != seen or action != Action.MOVING or (seen.angle <= before.angle) != landed:
                return
            events, half = _UNDISTURBED + _LANDED * landed, NOT_SECOND if landed else half
        else:
            return
        self._predicted.append(np.array(seen)[:, None])
        self._notes.append(np.array((verdict, phase, events, half, 0))[:, None])
        self._step_input.append(self._step_input.data[:, -1:])

    def _judge(self, start: int, stop: int) -> None:
        notes = self._notes.data[:, start - 1].tolist() if start else [0, 0, 0, EITHER, 0]
        step_input = int(self._step_input.data[0, start - 1]) if start else NO_INPUT_YET
        game = context(self.timeline, self.prefix, start, stop, step_input)
        runnable = game.barred == 0
        flat, climbed = self._run(game, np.flatnonzero(runnable), game.span, reach=1)

        astray = runnable & (flat.wrong > 0) & (climbed.wrong > 0)
        takes_climbed = climbed.wrong < flat.wrong
        landed = np.where(takes_climbed, climbed.landed, flat.landed)
        unsure = astray | ~runnable | (game.span > 1)
        half = np.where(unsure, EITHER, landed & ~takes_climbed & (flat.phase == _FIRST_HALF))
        half = carried_forward(half, unsure | landed | flat.started, notes[_HALF])
        half_before = np.concatenate(((notes[_HALF],), half[:-1]))
        takes_climbed = np.where(half_before == EITHER, takes_climbed, half_before == SECOND)
        takes_climbed &= climbed.wrong < IMPOSSIBLE
        best = Outcome(*(np.where(takes_climbed, b, a) for a, b in zip(flat, climbed, strict=True)))

        twice_astray = astray & np.concatenate(((notes[_ASTRAY] > 0,), astray[:-1]))
        if twice_astray.any():
            self._forgive_glitches(start, stop, np.flatnonzero(twice_astray), best)

        missed = np.where(game.excused, game.excused, _MISMATCH)
        verdict = np.where(runnable, missed * (best.wrong > 0), game.barred)
        undisturbed = runnable & (game.excused == 0) & (game.span == 1) & ~best.started
        landed = np.where(verdict == 0, best.landed & (game.span == 1), game.landed) | game.landed
        events = best.started * _STARTED + game.prism * _PRISM + landed * _LANDED + undisturbed * _UNDISTURBED
        self._predicted.append(np.minimum(np.maximum(best.predicted, _INT32.min), _INT32.max))
        self._notes.append(np.array((verdict, best.phase, events, half, astray)))
        self._step_input.append(game.step_input)
        self._mismatches.append(np.flatnonzero(verdict == _MISMATCH) + start)

    def _run(self, game: Context, ticks: np.ndarray, span: np.ndarray, reach: int) -> tuple[Outcome, Outcome]:
        """Runs the rules up to each of the given ticks, from the held tick `reach` before it."""
        length = len(span)
        outcomes = (_no_outcome(length), _no_outcome(length))
        kinds = (span * 8 + game.was_resting * 4 + game.may_start * 2 + game.prism)[ticks]
        for kind in np.flatnonzero(np.bincount(kinds)).tolist():
            situation = Situation(kind >> 3, bool(kind & 4), bool(kind & 2), bool(kind & 1))
            group, size = ticks[kinds == kind], MAX_CELLS // len(scripts_for(situation).phase)
            for first in range(0, len(group), size):
                at = group[first : first + size]
                before, seen = at + 1 - reach, at + 1
                found = closest(
                    situation,
                    game.values[:, before],
                    game.values[:, seen],
                    (game.climbing[before], game.climbing[seen]),
                    game.mini[at],
                    self.other,
                    self.constants,
                )
                if len(at) == length:
                    return found
                for outcome, part in zip(outcomes, found, strict=True):
                    for whole, values in zip(outcome, part, strict=True):
                        whole[..., at] = values
        return outcomes

    def _forgive_glitches(self, start: int, stop: int, ticks: np.ndarray, best: Outcome) -> None:
        """A value that is wrong for one tick only is one fault: its return to the old course is a match."""
        game = context(self.timeline, self.prefix, start - bool(start), stop, NO_INPUT_YET)
        at = ticks + bool(start)
        span = game.span + np.roll(game.span, 1)
        both = game._replace(
            was_resting=np.roll(game.was_resting, 1),
            may_start=game.may_start | np.roll(game.may_start, 1),
            prism=game.prism | np.roll(game.prism, 1),
        )
        for outcome in self._run(both, at[span[at] <= LONGEST_SPAN], span, reach=2):
            fits = outcome.wrong[at] == 0
            best.wrong[ticks[fits]] = 0
            best.predicted[:, ticks[fits]] = outcome.predicted[:, at[fits]]


def _no_outcome(length: int) -> Outcome:
    return Outcome(
        np.zeros((len(VALUES), length), np.int64),
        np.full(length, IMPOSSIBLE, np.int8),
        np.zeros(length, np.int8),
        np.zeros(length, bool),
        np.zeros(length, bool),
    )
