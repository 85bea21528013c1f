"""Following a steady game with two looks a tick: one in the quiet middle of its frame, and a check before the next.

A process that has just woken runs slowly, so this loop does as little as it can. It leaves the making of rows until
it returns, and returns at anything unexpected without deciding what that means.
"""

from collections.abc import Callable

from companion.capture.attach import Clock
from companion.capture.ticks.look import Look, Looker, fields_getter
from companion.capture.ticks.schedule import Schedule
from companion.capture.ticks.tearing import SteadyLook

_clocks_of = fields_getter("tick", "timer")
_angle_of = fields_getter("angle")


def cruise(
    looker: Looker,
    schedule: Schedule,
    clock: Clock,
    newest: SteadyLook,
    before: Look,
    going_on: Callable[[float], bool],
) -> list[SteadyLook]:
    """The ticks that follow `newest` on the beat. Each tick but the last has been seen twice, unchanged."""
    ticks: list[SteadyLook] = []
    for due, check_at, look_at, too_late in schedule.cruise_times():
        old = newest.look
        if newest.last < check_at:
            clock.sleep(max(check_at - clock.perf_counter(), 0))
            if not looker.still_shows(old):
                break
            newest.last = check_at
        clock.sleep(max(look_at - clock.perf_counter(), 0))
        look, now = looker.look(), clock.perf_counter()
        if now > too_late or not _follows(before, old, look):
            break
        before, newest = old, SteadyLook(look, looker.extras(look, is_tick=True), due, due, now)
        ticks.append(newest)
        if not going_on(now):
            break
    return ticks


def _follows(before: Look, old: Look, new: Look) -> bool:
    """Whether `new` is plainly the next tick of the same level, with no sign of being unfinished."""
    if not (old.world and new.world and new.level == old.level and new.interface == old.interface):
        return False
    counter, timer = _clocks_of(old.world)
    return (
        _clocks_of(new.world) == (counter + 1, timer + 1)
        and _keeps_turning(before.cube, old.cube, new.cube)
        and _keeps_turning(before.other, old.other, new.other)
    )


def _keeps_turning(before: bytes | None, old: bytes | None, new: bytes | None) -> bool:
    """False if a cube has come, gone or stopped: a stop is also what an unfinished tick looks like."""
    if not (before and old and new):
        return before == old == new
    return before == old or _angle_of(old) != _angle_of(new) or _angle_of(before) == _angle_of(old)
