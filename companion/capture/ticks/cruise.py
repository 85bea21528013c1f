"""Following a steady game with two looks a tick: one in the quiet middle of its frame, and a check before the next.

A process that has just woken runs slowly, so this loop does as little as it can. It leaves the making of rows to its
caller, and ends at anything unexpected without deciding what that means.
"""

from collections.abc import Iterator

from companion.capture.attach import Clock
from companion.capture.ticks.look import Look, Looker, counter_of, fields_getter, timer_of
from companion.capture.ticks.noise import Noise
from companion.capture.ticks.rhythm import NUDGE, Rhythm
from companion.capture.ticks.schedule import FIRST_CHECK, LAST_CHECK, LEEWAY
from companion.capture.ticks.tearing import TURNING, SteadyLook, may_be_in_a_level

BEAT_CHECKED_EVERY = 12
"""In one tick of so many, a third look asks whether the tick has come by its time. That holds the beat."""

_clocks_of = fields_getter("tick", "timer")
_turn_of = fields_getter("action", "angle")


def cruise(
    looker: Looker, rhythm: Rhythm, noise: Noise, clock: Clock, newest: SteadyLook, before: Look
) -> Iterator[SteadyLook]:
    """The ticks that follow `newest` on the beat. By the time that one comes, the one before has been seen twice."""
    sleep, now, period = clock.sleep, clock.perf_counter, rhythm.period
    delay = max(FIRST_CHECK * period, rhythm.slack + LEEWAY * period)
    counter, timer = counter_of(newest.look), timer_of(newest.look)
    timer_step = int(may_be_in_a_level(newest.look))

    def unchanged_at(moment: float) -> bool:
        sleep(max(moment - now(), 0))
        if looker.still_shows(newest.look):
            return True
        return noise.found and not noise.differences(newest.look, looker.look()).any()

    if newest.last < (middle := rhythm.due - period + delay):  # it was timed, and has had only the look at its arrival
        if not unchanged_at(middle):
            return
        newest.last = middle
    while True:
        old, due = newest.look, rhythm.due
        if not unchanged_at(due - (1 - LAST_CHECK) * period):
            return
        newest.last = due
        counter += 1
        timer += timer_step
        if counter % BEAT_CHECKED_EVERY == 0:
            # Asked a little early, so that the beat errs on the late side, and the check before it comes no sooner.
            rhythm.nudge(later=unchanged_at(due + rhythm.slack / 2 - NUDGE))
        sleep(max(due + delay - now(), 0))
        look, seen = looker.look(), now()
        if seen > due + LAST_CHECK * period or not _follows(before, old, look, (counter, timer)):
            return
        rhythm.due += rhythm.period
        before, newest = old, SteadyLook(look, looker.extras(look, is_tick=True), due, due, seen)
        yield newest


def _follows(before: Look, old: Look, new: Look, clocks: tuple[int, int]) -> bool:
    """Whether `new` is plainly the next tick of the same level, with no sign of being unfinished."""
    return (
        new.world is not None
        and _clocks_of(new.world) == clocks
        and new.level == old.level
        and new.interface == old.interface
        and _keeps_turning(before.cube, old.cube, new.cube)
        and _keeps_turning(before.other, old.other, new.other)
    )


def _keeps_turning(before: bytes | None, old: bytes | None, new: bytes | None) -> bool:
    """False if a cube has come or gone, or stands still in mid-roll, as it would in an unfinished tick."""
    if not (before and old and new):
        return before == old == new
    action, angle = _turn_of(new)
    return action not in TURNING or (action, angle) != _turn_of(old) or angle == _turn_of(before)[1]
