"""The guided check: what a player should do, how often it has been seen, and what it showed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from companion.evidence.behaviours import answers_of, behaviours
from companion.evidence.rule_records import drops, rule_records, trials_in
from companion.game.layout import MINI_SIZE, Screen
from companion.judge.comparison import Comparison
from companion.judge.session import Session
from companion.judge.verdicts import Move, Verdict
from companion.recording.series import earlier, true_stretches
from companion.runs.attempts import find_attempts
from companion.sim.falling import drop_ticks
from companion.sim.rules import Rule
from companion.sim.state import Phase

LONG_ROLL = 30
"""Ticks."""
SOON_AFTER_A_PAUSE = 3
DROPS = ((1, "one block"), (2, "two blocks"), (3, "three blocks"))


class Task(NamedTuple):
    title: str
    how: str
    needed: int
    seen_at: Sequence[int]
    """The index of the tick in which each occurrence was complete."""
    showed: str
    surprising: bool
    """The game differed from the rules."""

    @property
    def done(self) -> bool:
        return len(self.seen_at) >= self.needed

    @property
    def progress(self) -> str:
        return "done" if self.done else f"{len(self.seen_at)} of {self.needed}"


class _Remark(NamedTuple):
    text: str
    surprising: bool = False


def checklist(session: Session) -> list[Task]:
    """Occurrences are counted whether or not they match, so a game that differs from the rules can finish it too."""
    play = _Play(session)
    return [*play.rolling(), *play.climbing_and_falling(), *play.things()]


def _task(title: str, how: str, needed: int, seen_at: Iterable[int], *remarks: _Remark) -> Task:
    seen, said = [int(index) for index in seen_at], [each.text for each in remarks if each.text]
    showed = " ".join(f"{text[0].upper()}{text[1:]}." for text in said) if seen else ""
    return Task(title, how, needed, seen, showed, bool(seen) and any(each.surprising for each in remarks))


def _fit(comparison: Comparison, where: np.ndarray) -> _Remark:
    judged = int(np.count_nonzero(where & comparison.judged()))
    wrong = int(np.count_nonzero(where[comparison.mismatches]))
    return _Remark(f"{judged - wrong:,} of {judged:,} ticks matched" if judged else "", bool(wrong))


def _lengths(ticks: Iterable[int]) -> str:
    return " or ".join(str(length) for length, _ in Counter(ticks).most_common(4)) + " ticks"


class _Play:
    def __init__(self, session: Session) -> None:
        self._timeline, self._player, self._other = session.timeline, session.player.built_in, session.other.built_in
        self._records, self._behaviours = rule_records(trials_in(session)), behaviours(answers_of(self._player))

    def rolling(self) -> list[Task]:
        player, mini = self._player, self._timeline.ticks["size"] == MINI_SIZE
        moving = np.isin(player.move, (Move.ROLLING, Move.CLIMBING, Move.TURNING, Move.LET_GO))
        long_rolls = [first + LONG_ROLL - 1 for first, end in true_stretches(moving) if end - first >= LONG_ROLL]
        rolling_back = true_stretches(player.move == Move.FALLING_BACK)[:, 1]
        return [
            _task(
                *("Roll from rest", "Stand still, then hold a key for five blocks or more.", 3, long_rolls),
                _fit(player, (player.move == Move.ROLLING) & ~mini),
                self._answer("first_moving_tick", "the first moving tick shows"),
            ),
            _task(
                *("Turn", "While rolling, change to a key at right angles.", 3, self._tried(Rule.TURN)),
                self._record(Rule.TURN),
                self._record(Rule.TURN_ANGLE_SPEED),
            ),
            _task(
                *("Tap", "Tap a key so briefly that the cube falls back.", 3, rolling_back[rolling_back < len(player)]),
                self._record(Rule.LET_GO),
                self._answer("speed_when_let_go", "speed, with the key let go:"),
            ),
            _task(
                *("Stop", "Let go, wait until the cube stands, and roll on.", 3, self._tried(Rule.STOP)),
                self._record(Rule.STOP),
                self._answer("last_landing", "the last landing shows"),
            ),
        ]

    def climbing_and_falling(self) -> list[Task]:
        player = self._player
        climbs = np.flatnonzero(player.landed & (player.phase == Phase.SECOND_HALF))
        hanging = np.isin(player.move, (Move.HANGING, Move.SINKING))
        hangs = [end for _, end in true_stretches(hanging) if end < len(player)]
        return [
            _task(
                *("Climb", "Roll up a step that is one block high.", 3, climbs),
                _fit(player, player.move == Move.CLIMBING),
                self._answer("second_half_action", "the second half shows action"),
            ),
            *self._drops(),
            _task(
                *("Hang on a wall", "Push against a wall two blocks high for a second, then let go.", 1, hangs),
                self._record(Rule.HANG),
                self._record(Rule.SINK),
            ),
        ]

    def things(self) -> list[Task]:
        player, other, mini = self._player, self._other, self._timeline.ticks["size"] == MINI_SIZE
        resizings = [end - first for first, end in true_stretches(player.move == Move.RESIZING) if end < len(player)]
        returns = self._returns_from_the_menu()
        deaths = f"it counted as a death in {sum(returns.values())} of {len(returns)}"
        return [
            _task(
                *("Take a prism", "Roll through prisms with the key held.", 2, np.flatnonzero(player.prism)),
                self._answer("prism_timing", "it is collected"),
                self._answer("prism_count", "the world's count moves"),
            ),
            _task(
                *("Shrink", "Shrink, and roll two blocks as the minicube.", 6, np.flatnonzero(player.landed & mini)),
                _fit(player, mini),
                _Remark(f"resizing took {_lengths(resizings)}" if resizings else ""),
            ),
            _task(
                *("Meet a darkcube", "Let a darkcube or holocube roll some steps.", 5, np.flatnonzero(other.landed)),
                _fit(other, np.ones(len(other), bool)),
            ),
            _task(
                *("Go back to a checkpoint", "Pass one, roll on, pause, and choose the last checkpoint.", 1, returns),
                _Remark(deaths),
            ),
        ]

    def _drops(self) -> list[Task]:
        falling, height = self._player.verdict == Verdict.FALLING, self._timeline.ticks["z"]
        began = {int(end): int(first) for first, end in true_stretches(falling)}
        whole = [(began[end], end) for end, _ in drops(self._player)]
        tasks = []
        for blocks, words in DROPS:
            lengths = {end: end - first for first, end in whole if height[first - 1] - height[end] == blocks}
            expected = drop_ticks(blocks)
            remark = f"it took {_lengths(lengths.values())}; the rules say {expected}"
            how = f"Roll off a ledge that is {words} high."
            tasks.append(_task(f"Drop {words}", how, 1, lengths, _Remark(remark, set(lengths.values()) != {expected})))
        return tasks

    def _returns_from_the_menu(self) -> dict[int, bool]:
        """By the index of the tick back at the checkpoint: whether a death was counted."""
        timeline = self._timeline
        paused_rows = timeline.between.rows[timeline.between["screen"] == Screen.PAUSED]
        after_pause = np.zeros(len(timeline) + 1, bool)
        after_pause[timeline.ticks.rows.searchsorted(paused_rows)] = True
        after_pause[:-1] |= earlier(timeline.ticks["screen"] == Screen.PAUSED)  # the counter may run while paused
        return {
            setback.stop: setback.died
            for attempt in (find_attempts(timeline) if after_pause.any() else ())
            for setback in attempt.setbacks
            if after_pause[max(setback.stop - SOON_AFTER_A_PAUSE, 0) : setback.stop + 1].any()
        }

    def _tried(self, rule: Rule) -> np.ndarray:
        return np.flatnonzero(self._player.where(lambda each: any(trial.rule is rule for trial in each.trials)))

    def _record(self, rule: Rule) -> _Remark:
        record = self._records[rule]
        return _Remark(f"“{rule.statement}” {record.phrase()}" if record.tried else "", bool(record.failed))

    def _answer(self, question: str, lead: str) -> _Remark:
        seen = self._behaviours[question].seen
        return _Remark(f"{lead} {' or '.join(seen)}" if seen else "")
