"""Telling a whole tick from a torn one, which was read while the game was writing it.

We assume that the game writes a tick in a burst, and can stall in the middle of it. A change seen under an unchanged
counter is then either the rest of this tick or the start of the next. Which words come before the counter may differ
from tick to tick, so each change is judged by its own words and time, never by the order seen so far. If those do not
tell, the tick is dropped. None is dropped for breaking the cube's rules, so a game that does is recorded as it is.
"""

from collections import deque
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from companion.capture.ticks.look import Look, counter_of, getter, level_of, screen_of, timer_of
from companion.capture.ticks.noise import Noise
from companion.capture.ticks.rhythm import Rhythm
from companion.game.layout import OTHER, STANDARD, Action, Screen
from companion.recording.doubts import Reason

LONG_MEMORY, SHORT_MEMORY = 3000, 90
"""For how many ticks a stall makes us careful about what is kept, and about what is shown early."""
LONGEST_STALL = 0.75
"""As a share of a period. A longer one is believed only on other evidence."""
TRUSTED_FOR = 3
"""A kept tick is used to check at most this many later ones. If it was itself torn, it would fail every one."""
TURNING = (Action.MOVING, Action.CLIMBING)

_NAMED = [getter(field.name) for field in STANDARD.fields.values() if field.block in Look._fields]
_OF_EACH_CUBE = [
    [getter(prefix + name) for name in ("action", "angle", "angle_speed", "prism_boost_timer")]
    for prefix in ("", OTHER)
]


@dataclass(slots=True)
class SteadyLook:
    """A look that stayed the same for a while."""

    look: Look
    extras: bytes
    absent: float
    """When the game was last seen to show something else."""
    first: float
    last: float


class Side(Enum):
    """Whose writing a change under an unchanged counter is."""

    THIS_TICK = auto()
    NEXT_TICK = auto()


class Choice(NamedTuple):
    """What became of the looks that were seen under one value of the counter."""

    tick: SteadyLook | None
    """None if it was never seen whole."""
    doubted: list[tuple[SteadyLook, Reason]]
    later: list[SteadyLook]
    """Changes that came after the tick."""


def scene_changed(old: Look, new: Look) -> bool:
    """A pause, a menu, loading or a retry."""
    return screen_of(old) != screen_of(new) or _level_changed(old, new)


def _level_changed(old: Look, new: Look) -> bool:
    return (
        level_of(old) != level_of(new)
        or timer_of(new) < timer_of(old)
        or new.world is None
        or (new.cube is None and old.cube is not None)
    )


def may_be_in_a_level(look: Look) -> bool:
    """In some builds the screen cannot be read."""
    return look.interface is None or screen_of(look) == Screen.LEVEL


def play_begins(old: Look, new: Look) -> bool:
    entered = screen_of(old) != Screen.LEVEL == screen_of(new)
    return entered or (timer_of(new) == 1 and may_be_in_a_level(new))


def play_breaks_off(old: Look, new: Look) -> bool:
    """The pause or clear screen has come up, with the level still in place."""
    stopped = screen_of(old) == Screen.LEVEL and screen_of(new) in (Screen.PAUSED, Screen.CLEAR)
    return stopped and not _level_changed(old, new)


def _named_values(look: Look) -> list[int]:
    return [get(look) for get in _NAMED]


def _value_stood_still(before: Look, one: Look, two: Look, after: Look | None) -> bool:
    """Whether a value that moves every tick is the same in two ticks, though it moves around them."""
    values = [timer_of]
    for action_of, angle_of, angle_speed_of, boost_of in _OF_EACH_CUBE:
        if all(action_of(look) in TURNING for look in (one, two)):
            values.append(angle_of)
            if after:
                values.append(boost_of)
                # A balancing cube may keep its angle speed, but then that speed explains how far it turned.
                if angle_of(two) - angle_of(one) != angle_speed_of(two):
                    values.append(angle_speed_of)
    return any(get(before) != get(one) == get(two) and (not after or get(after) != get(two)) for get in values)


def _cube_froze(previous: Look, look: Look) -> bool:
    """Whether a cube in mid-turn has the very angle and angle speed of the tick before."""
    return any(
        angle_of(previous) == angle_of(look) != 0 and angle_speed_of(previous) == angle_speed_of(look) != 0
        for _, angle_of, angle_speed_of, _ in _OF_EACH_CUBE
    )


def _timer_out_of_step(previous: Look, look: Look, next_tick: SteadyLook | None) -> bool:
    """Whether the timer is one off from the counter, in this tick alone."""
    if next_tick is None or counter_of(look) - counter_of(previous) > TRUSTED_FOR:
        return False
    before, now, after = (timer_of(each) - counter_of(each) for each in (previous, look, next_tick.look))
    return before == after and abs(now - before) == 1


def _last_of_play(seen: list[SteadyLook]) -> int:
    """The index of the last look that is in play, or moved a cube or the timer. Later ones only change the screen."""
    play = [(each.look.cube, each.look.other, timer_of(each.look)) for each in seen]
    later = range(1, len(seen))
    return max((n for n in later if screen_of(seen[n].look) == Screen.LEVEL or play[n] != play[n - 1]), default=0)


class Tearing:
    """What this game's bursts have been seen to do, and the decisions that rest on it."""

    def __init__(self, rhythm: Rhythm, noise: Noise) -> None:
        self._rhythm, self._differences = rhythm, noise.differences
        self._ticks = 0
        self._stalls: deque[tuple[int, float]] = deque(maxlen=4)
        """In which tick each came, and its length."""
        self._whole_tick_stall_at = self._long_stall_at = -LONG_MEMORY
        self._last_whole: deque[Look] = deque([Look(), Look()], maxlen=2)
        self.before_burst = Look()
        """What the newest burst started from: the tick before, even if it was dropped, or a change with no tick."""

    @property
    def wait_before_showing(self) -> float:
        """How long a tick should stay unchanged before it is shown, given recent stalls."""
        recent = [length for at, length in self._stalls if self._ticks - at < SHORT_MEMORY]
        return 1.5 * max(recent) if len(recent) >= 3 else 0.0

    @property
    def long_stalls(self) -> bool:
        """Whether changes have lately come far from both ticks, so that their exact times matter."""
        return self._ticks - self._long_stall_at < SHORT_MEMORY

    def has_stalled_for(self, seconds: float) -> bool:
        return any(length > seconds and self._ticks - at < LONG_MEMORY for at, length in self._stalls)

    def looks_unfinished(self, look: Look) -> bool:
        return _value_stood_still(self._last_whole[0], self._last_whole[1], look, None)

    def keep(self, look: Look) -> None:
        """Notes a tick that is taken as whole."""
        self._ticks += 1
        self.before_burst = look
        self._last_whole.append(look)

    def choose(self, seen: list[SteadyLook], next_tick: SteadyLook | None, *, play_broke_off: bool) -> Choice:
        """Decides on all that was seen under one counter. `next_tick` is the next tick, if one came."""
        chosen, later = seen[0], seen[1:]
        doubted: list[tuple[SteadyLook, Reason]] = []
        may_finish = _last_of_play(seen) if play_broke_off else len(later)
        reason = None
        while len(doubted) < may_finish:
            side = self._side_of(chosen, later[0], next_tick)
            if side is Side.NEXT_TICK:
                break
            if side is None:
                reason = Reason.CHANGE_OF_EITHER_TICK
            if _named_values(chosen.look) != _named_values(later[0].look):
                self._stalls.append((self._ticks, later[0].first - chosen.first))
            doubted.append((chosen, Reason.UNFINISHED))
            chosen = later.pop(0)
        next_burst = later[0] if later else next_tick
        reason = reason or self._why_torn(seen[0], chosen, next_tick, next_burst, play_broke_off=play_broke_off)
        if reason:
            self._ticks += 1
            self.before_burst = chosen.look
            return Choice(None, [*doubted, (chosen, reason)], later)
        self.keep(chosen.look)
        return Choice(chosen, doubted, later)

    def _is_early(self, seen: SteadyLook) -> bool:
        """Whether it came clearly before the next tick was due."""
        return seen.first < self._rhythm.due - self._rhythm.period / 6

    def _side_of(self, held: SteadyLook, change: SteadyLook, next_tick: SteadyLook | None) -> Side | None:
        """None if it cannot be told: the change's words and its time disagree, or neither says anything."""
        period, early = self._rhythm.period, self._is_early(change)
        # A burst seldom writes a word twice, so a change is no part of a burst that writes the same words.
        touched = self._differences(held.look, change.look)
        written_before = self._also_written(touched, self.before_burst, held.look)
        since = change.first - held.first
        if next_tick is None or next_tick.first - change.first > 3 * period:
            belongs = early or since < period / 2 or timer_of(change.look) != timer_of(held.look)
            return Side.THIS_TICK if belongs and not written_before else Side.NEXT_TICK
        if early and since > period / 3:
            self._long_stall_at = self._ticks
        written_after = self._also_written(touched, change.look, next_tick.look)
        # A stall inside a burst is likely to be shorter than the sleep between two.
        until = next_tick.first - change.first
        nearer_this_tick = since < min(until, LONGEST_STALL * period)
        if written_before and not written_after:
            return None if nearer_this_tick else Side.NEXT_TICK
        if written_after and not written_before:
            return Side.THIS_TICK if early or until > period / 4 else None
        if _named_values(held.look) == _named_values(change.look):  # the tick's values are the same either way
            return Side.THIS_TICK if early or nearer_this_tick else Side.NEXT_TICK
        if nearer_this_tick:
            return Side.THIS_TICK if early or not self._rhythm.known else None
        may_be_a_stall = since < (LONGEST_STALL * period if early else period / 2)
        return None if may_be_a_stall else Side.NEXT_TICK

    def _also_written(self, words: np.ndarray, old: Look, new: Look) -> bool:
        """Whether the one burst between two looks wrote any of these words. False if there were more bursts."""
        one_burst = counter_of(new) - counter_of(old) == 1
        return one_burst and bool((words & self._differences(old, new)).any())

    def _why_torn(
        self,
        arrival: SteadyLook,
        chosen: SteadyLook,
        next_tick: SteadyLook | None,
        next_burst: SteadyLook | None,
        *,
        play_broke_off: bool,
    ) -> Reason | None:
        period, (older, previous) = self._rhythm.period, self._last_whole
        # A break in play is no stall: the tick before it is brief only because the screen changed.
        seen_briefly = chosen.last - chosen.first < period / 4 and not play_broke_off
        came_unseen = arrival.first - arrival.absent > period / 2
        left_unseen = next_tick is None or next_tick.first - chosen.last > period / 2
        overdue = -period if next_burst is None else next_burst.first - self._rhythm.due - period / 12
        timer_out_of_step = _timer_out_of_step(previous, chosen.look, next_tick)
        # A stall that ends just as the next tick is due leaves that one on time.
        may_have_stalled = overdue > 0 or (self.has_stalled_for(0) and _cube_froze(previous, chosen.look))
        if not (seen_briefly or came_unseen or may_have_stalled or timer_out_of_step):
            return None
        if seen_briefly and (came_unseen or left_unseen) and self.has_stalled_for(0):
            return Reason.SEEN_TOO_BRIEFLY
        if next_tick is None:
            return None
        if timer_out_of_step or _value_stood_still(older, previous, chosen.look, next_tick.look):
            self._stalls.append((self._ticks, period))
            if not left_unseen and timer_of(previous) == timer_of(chosen.look):
                self._whole_tick_stall_at = self._ticks
            return Reason.TIMER_OUT_OF_STEP if timer_out_of_step else Reason.VALUE_STOOD_STILL
        stalls_for_whole_ticks = self._ticks - self._whole_tick_stall_at < LONG_MEMORY
        if stalls_for_whole_ticks and overdue > self._rhythm.slack:
            return Reason.NEXT_TICK_OVERDUE
        if self._is_early(chosen) or not (seen_briefly or came_unseen) or scene_changed(chosen.look, next_tick.look):
            return None
        return Reason.HOLDS_PART_OF_NEXT if _value_stood_still(previous, chosen.look, next_tick.look, None) else None
