"""Telling a whole tick from a torn one.

We assume that the game writes a tick in a burst, and can be descheduled in the middle of it. A change seen under an
unchanged counter is then either the rest of this tick or the start of the next, depending on whether
the counter moves first or last. No tick is dropped for breaking the cube's rules, so a game that
does is still recorded as it is.
"""

from collections import deque
from dataclasses import dataclass

from companion.capture.look import Look, counter_of, getter, level_of, screen_of, timer_of
from companion.capture.restless import Restless
from companion.capture.rhythm import Rhythm
from companion.game.layout import OTHER, STANDARD, Action, Screen
from companion.sim.state import VALUES

LONG_MEMORY, SHORT_MEMORY = 3000, 90
"""For how many ticks a stall makes us careful about what is kept, and about what is shown early."""
FRESH = 3
"""For how many ticks a kept one is a witness. If it was itself torn, it would condemn every later one."""
ENOUGH_BURSTS = 8
"""To tell the order of writes by. A counter in the middle can pass for first or last in a few."""

_WRITTEN_IN_A_TICK = [getter(name) for name in ("timer", *VALUES, *(OTHER + name for name in VALUES))]
_NAMED = [getter(field.name) for field in STANDARD.fields.values() if field.block in Look._fields]
_OF_EACH_CUBE = [
    [getter(prefix + name) for name in ("action", "angle", "angle_speed", "prism_boost_timer")]
    for prefix in ("", OTHER)
]


@dataclass
class Sight:
    """A look that stayed the same for a while."""

    look: Look
    extras: bytes
    after: float
    """When the game last showed something else."""
    first: float
    last: float


def _named_values(look: Look) -> list[int | None]:
    return [get(look) for get in _NAMED]


def scene_changed(old: Look, new: Look) -> bool:
    """A pause, a menu, loading or a retry: never part of the tick before it."""
    return (
        screen_of(old) != screen_of(new)
        or level_of(old) != level_of(new)
        or (timer_of(new) or 0) < (timer_of(old) or 0)
        or new.world is None
        or (new.cube is None and old.cube is not None)
    )


def play_begins(old: Look, new: Look) -> bool:
    """The one change of scene that can come with a tick."""
    entered = screen_of(old) != Screen.LEVEL == screen_of(new)
    return entered or (timer_of(new) == 1 and screen_of(new) in (Screen.LEVEL, None))


def _stood_still(before: Look, one: Look, two: Look, after: Look | None) -> bool:
    """Whether a value that moves every tick is the same in two ticks, though it moves around them."""
    values = [timer_of]
    for action_of, angle_of, angle_speed_of, boost_of in _OF_EACH_CUBE:
        if all(action_of(look) in (Action.MOVING, Action.CLIMBING) for look in (one, two)):
            # A balancing cube may keep its angle speed; a stale one would not account for the turn.
            accounted = (angle_of(two) or 0) - (angle_of(one) or 0) == angle_speed_of(two)
            values += [angle_of] if not after else [angle_of, boost_of] + [angle_speed_of] * (not accounted)
    return any(get(before) != get(one) == get(two) and (not after or get(after) != get(two)) for get in values)


def _timer_strays(previous: Look, look: Look, following: Sight | None) -> bool:
    """The timer is out of step with the counter in this tick alone."""
    if following is None or (counter_of(look) or 0) - (counter_of(previous) or 0) > FRESH:
        return False
    before, now, after = ((timer_of(each) or 0) - (counter_of(each) or 0) for each in (previous, look, following.look))
    return before == after and abs(now - before) == 1


class Tearing:
    """What this game's bursts have been seen to do, and the decisions that rest on it."""

    def __init__(self, rhythm: Rhythm, restless: Restless) -> None:
        self._rhythm, self._differences = rhythm, restless.differences
        self._writes_before = self._writes_after = 0
        self._last_change: tuple[float, bool] = (-1.0, False)
        self._ticks = 0
        self._stalls: deque[tuple[int, float]] = deque(maxlen=4)
        self._whole_tick_stall = self._long_pause = -LONG_MEMORY
        self._kept: deque[Look] = deque([Look(), Look()], maxlen=2)
        self.before_burst = Look()
        """What the newest burst started from: the tick before, even if it was dropped, or a change with no tick."""

    def note_change(self, old: Look, new: Look, now: float) -> None:
        """Learns on which side of the counter the cube is written."""
        moved = counter_of(old) != counter_of(new)
        if not moved and all(get(old) == get(new) for get in _WRITTEN_IN_A_TICK):
            return
        then, had_moved = self._last_change
        if now - then < self._rhythm.period * 0.45:  # close enough to be one burst
            self._writes_before += moved and not had_moved
            self._writes_after += had_moved and not moved
        self._last_change = now, moved

    @property
    def counter_first(self) -> bool:
        return self._writes_after >= ENOUGH_BURSTS + 10 * self._writes_before

    @property
    def counter_last(self) -> bool:
        return self._writes_before >= ENOUGH_BURSTS + 10 * self._writes_after

    @property
    def caution(self) -> float:
        """How long a tick should stay unchanged before it is shown, given recent stalls."""
        recent = [length for at, length in self._stalls if self._ticks - at < SHORT_MEMORY]
        return 1.5 * max(recent) if len(recent) >= 3 else 0.0

    @property
    def needs_close_watch(self) -> bool:
        """Whether changes have lately come far from both ticks, so that their exact times matter."""
        return self._ticks - self._long_pause < SHORT_MEMORY

    def looks_unfinished(self, look: Look) -> bool:
        return _stood_still(self._kept[0], self._kept[1], look, None)

    def choose(self, sights: list[Sight], following: Sight | None) -> tuple[Sight | None, list[Sight]]:
        """Of all that was seen under one counter: the tick, and the changes that came after it.

        The tick is None if it was never seen whole. `following` is the next tick, if one came.
        """
        chosen, rest = sights[0], sights[1:]
        while rest and self._completes(chosen, rest[0], following):
            if _named_values(chosen.look) != _named_values(rest[0].look):
                self._stalls.append((self._ticks, rest[0].first - chosen.first))
            chosen = rest.pop(0)
        self._ticks += 1
        self.before_burst = chosen.look
        if self._torn(sights[0], chosen, following, rest[0] if rest else following):
            return None, rest
        self._kept.append(chosen.look)
        return chosen, rest

    def _completes(self, held: Sight, change: Sight, following: Sight | None) -> bool:
        """Whether a change is the rest of this tick, and not the start of the next."""
        period = self._rhythm.period
        early = change.first < self._rhythm.due - period / 6
        # A burst seldom writes a word twice, so the rest of this one touches only words that it had not yet changed.
        touched = self._differences(held.look, change.look)
        only_stale = not (touched & self._differences(self.before_burst, held.look)).any()
        if following is None or following.first - change.first > 3 * period:
            return early and only_stale
        if self.counter_first:
            return True
        since, until = change.first - held.first, following.first - change.first
        if early and since > period / 3:
            self._long_pause = self._ticks
        # A pause inside a burst is likely to be shorter than the sleep between two.
        soon = early and since < min(until, period / 2)
        if self.counter_last:
            return soon and only_stale
        if not only_stale:
            return soon
        # A word that the next tick goes on to change was not written by its start.
        adjacent = (counter_of(following.look) or 0) - (counter_of(held.look) or 0) == 1
        again = touched & self._differences(change.look, following.look) & adjacent
        if early:
            return soon or bool(again.any()) or self._writes_after > self._writes_before
        # On the beat, that is believed only of a word that moves in every tick.
        return until > period / 4 and bool((again & self._differences(*self._kept)).any())

    def _torn(self, arrival: Sight, chosen: Sight, following: Sight | None, next_burst: Sight | None) -> bool:
        period = self._rhythm.period
        brief = chosen.last - chosen.first < period / 4
        came_unseen = arrival.first - arrival.after > period / 2
        left_unseen = following is None or following.first - chosen.last > period / 2
        overdue = -period if next_burst is None else next_burst.first - self._rhythm.due - period / 12
        older, previous = self._kept
        timer_strays = _timer_strays(previous, chosen.look, following)
        if not (brief or came_unseen or overdue > 0 or timer_strays):
            return False
        stalls = bool(self._stalls) and self._ticks - self._stalls[-1][0] < LONG_MEMORY
        if brief and stalls and (came_unseen or left_unseen):
            return True
        if following is None:
            return False
        if timer_strays or _stood_still(older, previous, chosen.look, following.look):
            self._stalls.append((self._ticks, period))
            if not left_unseen and timer_of(previous) == timer_of(chosen.look):
                self._whole_tick_stall = self._ticks
            return True
        long_stalls = self._ticks - self._whole_tick_stall < LONG_MEMORY
        if long_stalls and not self.counter_last and overdue > self._rhythm.slack:
            return True
        holds_part_of_next = not scene_changed(chosen.look, following.look) and _stood_still(
            previous, chosen.look, following.look, None
        )
        # With the counter first, it is the next tick that is unfinished, and that one is still open to correction.
        return holds_part_of_next and not self.counter_first and (brief or came_unseen)
