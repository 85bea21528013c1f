"""Finding every occasion on which a recording tried a rule, or showed it at work."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from companion.game.layout import MINI_SIZE, Screen
from companion.judge.comparison import Comparison
from companion.judge.session import Session
from companion.judge.verdicts import Move, Verdict, Wall
from companion.level.paths import FINE
from companion.parallel.sync import Sync
from companion.recording.series import earlier, true_stretches
from companion.research.evidence.records import Occasions, Outcome
from companion.runs.attempts import find_attempts
from companion.sim import rules
from companion.sim.falling import drop_ticks
from companion.sim.rules import Rule
from companion.text import counted

GRADUAL_TICKS = 2
"""A cube that takes at least so many ticks to come down a wall sinks, rather than drops."""
SOON_AFTER_A_PAUSE = 3

Event = tuple[Rule[Any], Outcome, int]
"""A rule, what happened, and the index of the tick in which that was complete."""


def occasions_in(session: Session, synced: Sync | None = None) -> Iterator[tuple[Rule[Any], Occasions]]:
    for other in (False, True):
        comparison = session.cube(other).built_in
        yield from _of_published_rules(session.cube(other))
        yield from _of_single_ticks(session.cube(other))
        events = [*_drops(comparison), *_hangs(comparison), *_resizings(comparison), *_unknown_actions(comparison)]
        if not other:
            events += [*_returns_from_the_menu(comparison), *_of_the_parallel(synced or Sync())]
        gathered = defaultdict(list)
        for rule, outcome, index in events:
            gathered[rule, outcome].append(index)
        for (rule, outcome), indexes in gathered.items():
            yield rule, Occasions(outcome, np.array(indexes), other)


def _of_published_rules(comparison: Comparison) -> Iterator[tuple[Rule[Any], Occasions]]:
    """A user's rule can put one of their ticks right, but is itself to blame for any that it puts wrong."""
    move, built_in = comparison.move, comparison.built_in
    matched = (comparison.verdict == Verdict.MATCH) | (built_in.verdict == Verdict.MATCH)
    rolling, climbing = (move == Move.ROLLING) | (move == Move.TURNING), move == Move.CLIMBING
    mini = comparison.timeline.ticks.values(comparison.prefix + "size", 0, len(move)) == MINI_SIZE
    ticks: dict[Rule[None], np.ndarray] = {rules.OTHER_CUBE: rolling | climbing}
    if not comparison.other:
        ticks = {rules.ROLL: rolling & ~mini, rules.CLIMB: climbing, rules.MINICUBE: rolling & mini}
        ticks |= {rules.START: comparison.started, rules.PRISM: comparison.prism}
    for rule, where in ticks.items():
        yield rule, Occasions(Outcome(True), np.flatnonzero(where & matched), comparison.other)
        wrong = built_in.mismatches[(where & ~matched)[built_in.mismatches]]
        for number, indexes in _by_judgement(built_in, wrong):
            yield rule, Occasions(Outcome(False, errors=built_in.distinct[number].errors), indexes, comparison.other)


def _by_judgement(comparison: Comparison, indexes: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    indexes = indexes[np.argsort(comparison.numbers[indexes], kind="stable")]
    numbers, firsts = np.unique(comparison.numbers[indexes], return_index=True)
    return zip(numbers.tolist(), np.split(indexes, firsts[1:]), strict=False)


def _of_single_ticks(with_rules: Comparison) -> Iterator[tuple[Rule[Any], Occasions]]:
    comparison = with_rules.built_in
    overruled = with_rules.where(lambda each: each.user_rules and not each.errors)
    overruled &= comparison.where(lambda each: each.errors)
    for number, indexes in _by_judgement(comparison, np.flatnonzero(comparison.where(lambda each: each.trials))):
        judgement = comparison.distinct[number]
        for rule, held, fitted in judgement.trials:
            outcome = Outcome(held, fitted, None if held else judgement.errors)
            yield rule, Occasions(outcome, indexes[~overruled[indexes]], comparison.other)
            yield rule, Occasions(outcome._replace(overruled=True), indexes[overruled[indexes]], comparison.other)


def _seen_whole(comparison: Comparison, where: np.ndarray) -> list[tuple[int, int]]:
    """The stretches of True that have no tick missing, in them or on either side."""
    span = comparison.timeline.span
    stretches = true_stretches(where).tolist()
    return [(first, end) for first, end in stretches if end < len(where) and (span[first : end + 1] == 1).all()]


def _column(comparison: Comparison, name: str) -> np.ndarray:
    return comparison.timeline.ticks[comparison.prefix + name]


def _lasted(comparison: Comparison, first: int, end: int) -> int:
    """In the game's own updates, of which a frame may hold two."""
    timer = comparison.timeline.ticks["timer"]
    return int(timer[end - 1]) - int(timer[first - 1])


def _took(what: str, blocks: int, ticks: int, expected: int) -> Outcome:
    remark = "" if ticks == expected else f"{what} took {counted(ticks, 'tick')}, not {expected}"
    return Outcome(ticks == expected, remark=remark, length=(blocks, ticks))


def _drops(comparison: Comparison) -> Iterator[Event]:
    """Falls off a ledge onto fixed ground. The height may change only in the tick after the fall."""
    ticks, single, rolled_off = comparison.timeline.ticks, comparison.single, earlier(comparison.landed)
    for first, end in _seen_whole(comparison, comparison.move == Move.FALLING):
        survived = ticks["deaths"][end] == ticks["deaths"][first - 1] and ticks["timer"][end] > ticks["timer"][first]
        put_back = comparison.judgement_at(first).belief.controls is None
        if put_back or not (rolled_off[first] and survived and single[first] and single[end]):
            continue
        x, y, z = (_column(comparison, f"fine_{axis}")[first - 1 : end + 1] for axis in "xyz")
        blocks = int(_column(comparison, "z")[first - 1]) - int(_column(comparison, "z")[end])
        # A platform leaves the cube between two heights, lifts it back up, or takes it along.
        met_a_platform = z[0] % FINE or z[-1] % FINE or z.min() < z[-1] or (x[1], y[1]) != (x[-2], y[-2])
        if blocks > 0 and not met_a_platform:
            expected = drop_ticks(blocks, comparison.model)
            outcome = _took(f"a drop of {counted(blocks, 'block')}", blocks, _lasted(comparison, first, end), expected)
            yield rules.SHORT_DROP if blocks == 1 else rules.LONG_DROP, outcome, end
        elif z.min() == z.max():
            yield rules.SHORT_DROP, Outcome(None, remark="a fall left the height as it was", counts=False), end


def _resizings(comparison: Comparison) -> Iterator[Event]:
    single = comparison.single
    for first, end in _seen_whole(comparison, comparison.move == Move.RESIZING):
        if single[first] and single[end]:
            yield rules.RESIZE, _took("it", 0, _lasted(comparison, first, end), comparison.model.resize_ticks), end


def _hangs(comparison: Comparison) -> Iterator[Event]:
    """A hang is recognised by its rule, so that rule is only ever seen. Whether the cube keeps still can be tried."""
    on_a_wall = comparison.where(lambda each: each.belief.wall is Wall.HUNG)
    key_shown = comparison.where(lambda each: each.key_shown_held)
    for first, end in _seen_whole(comparison, on_a_wall):
        if comparison.timeline.span[first - 1] != 1:
            continue  # the rest of a hang that a gap has cut in two
        yield rules.HANG, Outcome(None), end
        # A key's byte may be a tick late, so the last tick with it down is left out.
        held_for = int(np.append(key_shown[first:end], False).argmin()) - 1
        if held_for > 1:
            angles = _column(comparison, "angle")[first : first + held_for]
            still = bool((angles == comparison.model.constants.landing_angle).all())
            remark = "" if still else f"the angle was from {angles.min()} to {angles.max()}"
            yield rules.HANG_VALUES, Outcome(still, remark=remark), end
        sank = bool(np.count_nonzero(comparison.move[first:end] == Move.SINKING) >= GRADUAL_TICKS)
        # Another key may put the cube down at once, and so does a respawn.
        after = comparison.judgement_at(end)
        let_go = after.keys == (None,) and after.move is not Move.FALLING and after.belief.controls is not None
        if not after.landed and (sank or let_go):
            yield rules.SINK, Outcome(sank), end


def _unknown_actions(comparison: Comparison) -> Iterator[Event]:
    action = _column(comparison, "action")[: len(comparison)]
    for first, end in true_stretches(
        (comparison.verdict == Verdict.UNKNOWN_ACTION) & (comparison.move == Move.UNKNOWN)
    ).tolist():
        before, after = max(first - 1, 0), min(end, len(action) - 1)
        x, y, z = (int(_column(comparison, axis)[after]) - int(_column(comparison, axis)[before]) for axis in "xyz")
        height = f" and {abs(z)} {'up' if z > 0 else 'down'}" if z else ""
        lasted = counted(int(comparison.timeline.span[first + 1 : end].sum()) + 1, "tick")
        remark = (
            f"action {action[first]} lasted {lasted}, and the cube went {counted(abs(x) + abs(y), 'block')}{height}"
        )
        yield rules.UNKNOWN_ACTION, Outcome(None, remark=remark), first


def _returns_from_the_menu(comparison: Comparison) -> Iterator[Event]:
    timeline = comparison.timeline
    paused_rows = timeline.between.rows[timeline.between["screen"] == Screen.PAUSED]
    after_pause = np.zeros(len(timeline) + 1, bool)
    after_pause[timeline.ticks.rows.searchsorted(paused_rows)] = True
    after_pause[:-1] |= earlier(timeline.ticks["screen"] == Screen.PAUSED)  # the counter may run while paused
    for attempt in find_attempts(timeline) if after_pause.any() else ():
        for setback in attempt.setbacks:
            if after_pause[max(setback.stop - SOON_AFTER_A_PAUSE, 0) : setback.stop + 1].any():
                remark = "it counted as a death" if setback.died else "no death was counted"
                yield rules.LAST_CHECKPOINT, Outcome(None, remark=remark), min(setback.stop, len(timeline) - 1)


def _of_the_parallel(synced: Sync) -> Iterator[Event]:
    for rule, index, held, remark in synced.used:
        if rule.grade is not rules.NOT_KNOWN:
            yield rule, Outcome(held, remark=remark), index
    for parting in synced.partings:
        rule = parting.rule
        # The judge has counted the failures of the other rules already, but for a drop from where a life begins.
        if rule.needs_level:
            outcome = Outcome(None if rule.grade is rules.NOT_KNOWN else False, remark=parting.outcome, parting=True)
        else:
            outcome = Outcome(None, length=parting.length, parting=True, counts=False)
        yield rule, outcome, parting.row
