"""Cutting a timeline into attempts, and taking each one's figures from its ticks."""

from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from companion.errors import CompanionError
from companion.game.layout import Screen
from companion.recording.columns import Columns
from companion.recording.timeline import Timeline
from companion.runs.attempts.attempt import Attempt, Ending, Mark
from companion.runs.attempts.identity import TRAIL_STEP, trail_of
from companion.runs.attempts.screens import in_credits, in_menu, outside_level, screens_shown, waits, when_chosen
from companion.runs.attempts.setbacks import find_setbacks, place_at, place_on_ground
from companion.runs.attempts.timing import counted_time, steadied

NEXT_TICK_WITHIN = 100
"""Milliseconds. A tick seen this soon after another is the next one, whatever the game's counter says."""
SHORTEST_CLEAR_SCREEN = 0.3
"""Seconds. A hole in the recording that is shorter than this hides no clear."""
MAX_ATTEMPTS = 20_000
"""In one recording: a retry every two seconds for eleven hours."""
MAX_EVENTS = 100_000
"""Splits and setbacks in one recording."""
MAX_CHECKPOINTS = 1000
"""Changes of checkpoint in one attempt; later ones give no split."""
EVENTFUL = (
    *("screen", "level_id", "level_prisms", "level_clear", "checkpoint", "deaths", "prisms"),
    *("edging", "total_edge_time", "x", "y", "z", "action", "total_steps"),
)
"""While none of these changes, an attempt only grows longer."""


class TooEventful(CompanionError):
    """More attempts, splits or deaths than anybody plays."""


def find_attempts(timeline: Timeline, start: int = 0, stop: int | None = None) -> list[Attempt]:
    """`start` must be where an attempt begins. Ticks from `stop` on are taken as not yet played."""
    stop = len(timeline) if stop is None else stop
    if start >= stop:
        return []
    ticks = timeline.ticks
    edges = np.concatenate(([start], _cuts(timeline, start, stop), [stop]))
    lasts = edges[1:] - 1
    # The levels behind the menus and the credits play themselves.
    played = np.logical_or.reduceat(~outside_level(ticks.values("screen", start, stop)), edges[:-1] - start)
    kept = np.flatnonzero(played & (ticks["timer"][lasts] > 0) & (ticks["level_id"][lasts] != -1))
    if len(kept) > MAX_ATTEMPTS:
        raise TooEventful(f"The recording holds {len(kept):,} attempts; the limit is {MAX_ATTEMPTS:,}.")
    firsts = pairwise([*edges[kept].tolist(), stop])
    attempts = []
    events = 0
    for (first, following), end in zip(firsts, edges[kept + 1].tolist(), strict=True):
        attempts.append(attempt := _attempt(timeline, first, end, following, has_next=following < stop))
        if (events := events + len(attempt.checkpoints) + len(attempt.setbacks)) > MAX_EVENTS:
            raise TooEventful(f"The recording holds more splits and deaths than the limit of {MAX_EVENTS:,}.")
    return attempts


class LiveAttempts:
    """The attempts of a timeline that may still grow, kept up to date at the cost of the last one only."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._all: list[Attempt] = []
        self._seen = (0, 0)
        self._refused = False

    def all(self, stop: int) -> list[Attempt]:
        """Up to tick `stop`, which leaves out a tick that may still be corrected."""
        timeline = self._timeline
        if self._seen != (len(timeline.store), stop) and not self._refused:
            self._seen = len(timeline.store), stop
            last = self._all.pop() if self._all else None
            longer = last and _one_tick_longer(timeline, last, stop)
            try:
                self._all += [longer] if longer else find_attempts(timeline, last.start if last else 0, stop)
            except TooEventful as error:  # its ticks can still be looked at
                self._refused = True
                timeline.losses.append(f"{error} None are listed.")
        return self._all


def _one_tick_longer(timeline: Timeline, attempt: Attempt, stop: int) -> Attempt | None:
    """The usual case in live play, which needs no second look at the whole attempt."""
    ticks = timeline.ticks
    new = attempt.stop
    if stop != new + 1 or attempt.ending is not Ending.UNFINISHED or timeline.span[new] != 1:
        return None
    timer = int(ticks["timer"][new])
    if timer != attempt.ticks + 1 or timer % TRAIL_STEP == 0 or ticks["screen"][new] != Screen.LEVEL.value:
        return None
    if len(timeline.between) and timeline.between.rows[-1] > ticks.rows[new - 1]:
        return None
    if any(before != now for before, now in (ticks.values(name, new - 1, stop).tolist() for name in EVENTFUL)):
        return None
    return replace(attempt, stop=stop, ticks=timer, last_timer=timer, ended=timeline.clock(ticks.milliseconds[new]))


def _cuts(timeline: Timeline, start: int, stop: int) -> np.ndarray:
    """The ticks that begin a new attempt: the timer has started again, or the level has changed."""
    ticks = timeline.ticks
    timer, counter = (ticks.values(name, start, stop).astype(np.int64) for name in ("timer", "tick"))
    span = timeline.span[start + 1 : stop]
    elapsed = np.diff(timer)
    in_step = elapsed == np.diff(counter)
    # Where the timer and the counter part ways over a gap that is longer than the timer, the level began again unseen.
    hides_restart = ~in_step & ((span == 0) | ((timer[1:] <= span) & (span > 1)))
    hides_restart &= (elapsed != 1) | (np.diff(ticks.milliseconds[start:stop]) > NEXT_TICK_WITHIN)
    cuts = (elapsed < 0) | hides_restart
    level = ticks.values("level_id", start, stop)
    known = ticks.readable("level_id", start, stop)
    cuts |= (level[1:] != level[:-1]) & known[1:] & known[:-1]
    cuts |= np.diff(in_credits(ticks.values("screen", start, stop)))

    rows = timeline.between_ticks(start, stop - 1)
    left_level = timeline.between.rows[rows][outside_level(timeline.between["screen"][rows])]
    # A menu ends an attempt, unless the timer then carries straight on, as after a visit from the pause screen.
    before_menu = ticks.rows[start:stop].searchsorted(left_level) - 1
    cuts[before_menu] |= ~in_step[before_menu]
    return np.flatnonzero(cuts) + start + 1


def _attempt(timeline: Timeline, start: int, stop: int, following: int, *, has_next: bool) -> Attempt:
    """`following` is the next attempt's first tick, or else the end of the ticks."""
    ticks = timeline.ticks
    between = timeline.between
    last = stop - 1
    level_id = ticks.at("level_id", last) or ticks.at("level_id", start)
    clear_screens = _clear_screens(timeline, last)
    # The game may tick on after it has shown the clear.
    playing_until = start + int(np.flatnonzero(~_shows_clear(ticks, slice(start, stop))).max(initial=-1)) + 1
    cleared = playing_until < stop or bool(clear_screens)
    cleared_at = None
    if playing_until < stop:
        if timeline.span[playing_until] == 1:
            cleared_at = timeline.clock(ticks.milliseconds[playing_until])
    elif clear_screens and between["tick"][clear_screens[0]] == ticks["tick"][last]:
        cleared_at = timeline.clock(between.milliseconds[clear_screens[0]])

    # The clear screen is shown after the last tick, so its figures are the final ones.
    columns, row = (between, clear_screens[-1]) if clear_screens else (ticks, last)
    timer = int(columns["timer"][row])
    final = _final_time(columns, row, on_time=bool(clear_screens) or timeline.span[last] == 1) if cleared else None

    finish = min(playing_until, last)
    screens, seconds = screens_shown(timeline, finish, following, to_end=not has_next)
    if cleared:
        ending = Ending.CLEAR
    elif has_next and seconds[0] > SHORTEST_CLEAR_SCREEN and _origin(ticks, following) > ticks["tick"][last]:
        ending = Ending.UNFINISHED  # play went on unseen, and may have ended in a clear
    elif in_menu(screens).any() or (has_next and ticks.at("level_id", following) != level_id):
        ending = Ending.QUIT
    elif has_next and timeline.span[following] > 0:
        ending = Ending.RETRY
    else:
        ending = Ending.UNFINISHED

    return Attempt(
        level_id=level_id,
        simulated=timeline.description.simulated,
        first_origin=_origin(ticks, start),
        last_origin=_origin(ticks, last),
        first_timer=int(ticks["timer"][start]),
        last_timer=int(ticks["timer"][last]),
        began=timeline.clock(ticks.milliseconds[start]),
        ended=timeline.clock(ticks.milliseconds[last]),
        final_ticks=final,
        trail=trail_of(timeline, start, stop),
        start=start,
        stop=stop,
        ending=ending,
        ticks=timer,
        edge_ticks=int(columns["total_edge_time"][row]),
        prisms=int(columns["prisms"][row]),
        level_prisms=ticks.at("level_prisms", last),
        deaths=int(columns["deaths"][row]),
        checkpoints=_checkpoints(timeline, start, stop, timer, final),
        setbacks=find_setbacks(timeline, start, stop, cleared=cleared),
        last_place=place_on_ground(timeline, start, stop),
        last_checkpoint=int(ticks["checkpoint"][last]),
        chosen_at=when_chosen(timeline, start),
        cleared_at=cleared_at,
        during=waits(*screens_shown(timeline, start, finish, to_end=False)),
        after=waits(screens, seconds),
        left_the_levels=bool((in_menu(screens) | in_credits(screens)).any()),
    )


def _origin(ticks: Columns, index: int) -> int:
    """What the game's tick counter showed when the attempt of that tick began."""
    return int(ticks["tick"][index]) - int(ticks["timer"][index])


def _shows_clear(columns: Columns, rows: slice) -> np.ndarray:
    return np.asarray((columns["screen"][rows] == Screen.CLEAR.value) | (columns["level_clear"][rows] != 0))


def _clear_screens(timeline: Timeline, last: int) -> list[int]:
    """The rows after an attempt's last tick that show its clear."""
    ticks = timeline.ticks
    between = timeline.between
    rows = timeline.between_ticks(last, last + 1)
    timer = between["timer"][rows]
    # After missed ticks, a clear screen may belong to a later attempt. It does if its timer fits into the gap.
    unseen = between["tick"][rows].astype(np.int64) - int(ticks["tick"][last])
    ours = np.logical_and.accumulate(~outside_level(between["screen"][rows]))
    ours &= (timer >= ticks["timer"][last]) & (unseen >= 0) & (unseen < timer)
    return list((np.flatnonzero(ours & _shows_clear(between, rows)) + rows.start).tolist())


def _final_time(columns: Columns, row: int, *, on_time: bool) -> int | None:
    """The game's own figure if it is sound, or else the timer less edge time, unless that was seen late."""
    timer, edge, final = (int(columns[name][row]) for name in ("timer", "total_edge_time", "final_time"))
    on_clear_screen = columns["screen"][row] == Screen.CLEAR
    if 0 < final <= timer and (on_clear_screen or final == timer - edge):
        return final
    return timer - edge if (on_time or on_clear_screen) and 0 <= edge < timer else None


def _checkpoints(timeline: Timeline, start: int, stop: int, timer: int, final: int | None) -> tuple[Mark, ...]:
    ticks = timeline.ticks
    checkpoint = steadied(ticks.values("checkpoint", start, stop))
    changes = np.flatnonzero((checkpoint[1:] != checkpoint[:-1]) & (checkpoint[1:] >= 0)) + 1
    if not len(changes):
        return ()
    time = counted_time(timeline, start, stop, timer, final)
    span = timeline.span[start:stop]
    joined_late = ticks["timer"][start] > 1
    first_gap = 0 if joined_late else int(np.flatnonzero(span[1:] != 1).min(initial=len(span))) + 1
    reached = {int(checkpoint[0]) if joined_late else -1}
    splits = []
    for index in changes[:MAX_CHECKPOINTS].tolist():
        number = int(checkpoint[index])
        at = start + index
        # Coming to a lower checkpoint may be coming back to one that was first reached in a gap.
        first_arrival = number not in reached and (index < first_gap or number > max(reached))
        if first_arrival and span[index] == 1 and time.known[index]:
            splits.append(Mark(number, int(time.ticks[index]), at, place_at(timeline, at), int(ticks["prisms"][at])))
        reached.add(number)
    return tuple(splits)
