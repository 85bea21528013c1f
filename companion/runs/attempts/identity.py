"""Telling that two files hold the same play: a copy, a cut-out, or what a second companion recorded.

It rests on what was played and when, not on anything in a file's description, so it holds for every recording.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise, product
from typing import TypeVar

import numpy as np
from msgspec import Struct

from companion.recording.timeline import Timeline
from companion.sim.state import VALUES
from companion.times import TICKS_PER_SECOND

Play = TypeVar("Play", bound="Identity")

CLOCK_SLACK = 1.25
"""Seconds by which two recordings of one tick may differ: version 0.1.0 kept a recording's start to the second."""
SIMULATED_CLOCK_SLACK = 0.0005
"""Only one companion ever sees a simulated game, so every copy of a tick has the same time, to the millisecond."""
LONGEST_UNSEEN_PAUSE = 300
"""Seconds that may lie, beyond the ticks between them, between two parts of an attempt that share no tick."""
UNSEEN = " "
TRAIL_STEP = 16
"""See `Identity.trail`."""
TORN_SHARE = 0.1
"""Of two trails of one play, this share may differ, since either recording may hold a torn tick."""
NEAREST = 8
"""Copies of an attempt begin close together, so only so many neighbours in time are compared."""


class Identity(Struct, frozen=True, gc=False):
    """What an attempt is known by. Notes are stored under it, so its fields must stay as they are."""

    level_id: int | None
    simulated: bool
    first_origin: int
    last_origin: int
    """The game's tick counter less the level timer, at the first and the last tick. It is new for each attempt."""
    first_timer: int
    last_timer: int
    began: float
    ended: float
    """When its first and last tick were seen, in seconds since 1970."""
    final_ticks: int | None
    """None unless the level was cleared and the time of the clear was seen."""
    trail: str
    """A fingerprint of the play: a letter for the cube's state at every 16th tick, or a space if that was missed."""

    @property
    def origins(self) -> tuple[int, int]:
        return self.first_origin, self.last_origin

    def same_play(self, other: "Identity") -> bool:
        return (
            (self.first_origin in other.origins or self.last_origin in other.origins)
            and (self.level_id, self.simulated) == (other.level_id, other.simulated)
            and (None in (self.final_ticks, other.final_ticks) or self.final_ticks == other.final_ticks)
            and _clocks_agree(self, other)
            and _clocks_agree(other, self)
            and _trails_agree(self, other)
        )


def _slack(simulated: bool) -> float:
    return SIMULATED_CLOCK_SLACK if simulated else CLOCK_SLACK


def _clocks_agree(one: Identity, other: Identity) -> bool:
    """Whether no tick of `one` came after a later tick of `other`, and `other` can follow on from it."""
    ours = ((one.first_timer, one.began), (one.last_timer, one.ended))
    theirs = ((other.first_timer, other.began), (other.last_timer, other.ended))
    for (timer, clock), (their_timer, their_clock) in product(ours, theirs):
        if timer <= their_timer and clock > their_clock + _slack(one.simulated):
            return False
    unseen = other.first_timer - one.last_timer
    if unseen <= 0:
        return True
    return one.final_ticks is None and other.began - one.ended <= unseen / TICKS_PER_SECOND + LONGEST_UNSEEN_PAUSE


def _trails_agree(one: Identity, other: Identity) -> bool:
    lead = other.first_timer // TRAIL_STEP - one.first_timer // TRAIL_STEP
    ours = one.trail[max(lead, 0) :]
    theirs = other.trail[max(-lead, 0) :]
    if ours == theirs:
        return True
    pairs = [pair for pair in zip(ours, theirs, strict=False) if UNSEEN not in pair]
    return sum(a != b for a, b in pairs) <= TORN_SHARE * len(pairs)


def _digests(timeline: Timeline, indexes: np.ndarray | slice) -> np.ndarray:
    """A number below 2**31 for each tick, which differs wherever the cube's state does, but for chance."""
    digest = timeline.ticks["timer"][indexes].astype(np.int64)
    for name in (*VALUES, "x", "y", "z"):
        digest = (digest * 1_000_003 + timeline.ticks[name][indexes]) % (2**31 - 1)
    return digest


def trail_of(timeline: Timeline, start: int, stop: int) -> str:
    timer = timeline.ticks.values("timer", start, stop)
    sampled = np.flatnonzero(timer % TRAIL_STEP == 0)
    places = timer[sampled].astype(np.int64) // TRAIL_STEP - int(timer[0]) // TRAIL_STEP
    # Never longer than the ticks held, so a timer that leaps cannot make it huge.
    fits = (places >= 0) & (places < stop - start)
    letters = np.full(places[fits].max(initial=-1) + 1, ord(UNSEEN), np.uint8)
    letters[places[fits]] = ord("a") + _digests(timeline, sampled[fits] + start) % 26
    return letters.tobytes().decode()


def group_copies(plays: Iterable[tuple[Play, int]]) -> list[list[tuple[Play, int]]]:
    """The copies of each play together. Each comes with the number of its source."""
    groups: list[list[tuple[Play, int]]] = []
    by_origin: dict[int, list[tuple[Play, list[tuple[Play, int]]]]] = defaultdict(list)
    for ours, source in sorted(plays, key=lambda pair: pair[0].began):
        origins = set(ours.origins)
        earlier = (each for origin in origins for each in by_origin[origin][: -NEAREST - 1 : -1])
        match = next((each for each in earlier if ours.same_play(each[0])), None)
        group = match[1] if match else []
        if not match:
            groups.append(group)
        group.append((ours, source))
        if not match or ours.last_timer > match[0].last_timer:
            for origin in origins:
                by_origin[origin].append((ours, group))
    return groups


class SeenTicks:
    """Lets a tick count once, however many recordings hold it."""

    def __init__(self) -> None:
        self._seen: list[tuple[bool, np.ndarray, np.ndarray, np.ndarray]] = []
        """For each start of the game: whether it was simulated, and its ticks' clock, counter and digest."""

    def fresh(self, timeline: Timeline) -> np.ndarray:
        """For each tick, whether no timeline given before held it. Give the longest first: it has most context."""
        simulated = timeline.description.simulated
        slack = _slack(simulated)
        earlier = [each[1:] for each in self._seen if each[0] == simulated]
        fresh = np.ones(len(timeline), bool)
        # The counter only rises between one start of the game and the next.
        for start, stop in pairwise([*np.flatnonzero(timeline.span == 0).tolist(), len(timeline)]):
            clock = timeline.description.started.timestamp() + timeline.ticks.milliseconds[start:stop] / 1000
            counter = timeline.ticks.values("tick", start, stop)
            digest = _digests(timeline, slice(start, stop)).astype(np.int32)
            new = fresh[start:stop]
            for clocks, counters, digests in earlier:
                if clocks[0] - slack <= clock[-1] and clock[0] <= clocks[-1] + slack:
                    at = counters.searchsorted(counter).clip(max=len(counters) - 1)
                    new &= (counters[at] != counter) | (digests[at] != digest) | (abs(clocks[at] - clock) > slack)
            if new.any():
                self._seen.append((simulated, clock[new], counter[new], digest[new]))
        return fresh
