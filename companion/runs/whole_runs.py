"""Runs: levels played one after another, from choosing a level until the return to the menus."""

from collections.abc import Iterable, Sequence
from enum import Enum
from functools import cache, cached_property
from itertools import groupby, pairwise
from math import ceil
from typing import NamedTuple

from companion.level.catalogue import packs
from companion.rates import TICKS_PER_GAME_SECOND, TICKS_PER_SECOND
from companion.runs.attempts import Attempt
from companion.runs.entry import Entry
from companion.runs.identity import CLOCK_SLACK, LONGEST_UNSEEN_PAUSE
from companion.runs.screens import Waits

UNSEEN_TICKS = range(-2, TICKS_PER_SECOND)
"""The ticks that may be missing between two recordings of one run: more could hide a whole attempt.

The range starts below 0 since the game's timer and its counter may be read a little apart.
"""
QUICKEST_MENU_VISIT = 2
"""Seconds. In less unseen time than this, nobody went to the menus and chose another level."""


class Clock(Enum):
    """The two ways to time a run, each with how many of its units make a second."""

    REAL = 1000
    """The wall clock, in milliseconds."""
    GAME = TICKS_PER_GAME_SECOND
    """The sum of the levels' final times, in ticks."""

    def text(self, time: int | None, *, signed: bool = False) -> str:
        """Rounded down to hundredths, as the game does it."""
        if time is None:
            return ""
        minutes, hundredths = divmod(abs(time) * 100 // self.value, 6000)
        hours, minutes = divmod(minutes, 60)
        text = f"{hours}:{minutes:02}:{hundredths / 100:05.2f}".lstrip("0:")
        sign = "−" if time < 0 else "+" if signed and time > 0 else ""
        return f"{sign}0{text}" if text.startswith(".") else sign + text


class Player(NamedTuple):
    friend: str | None = None
    simulated: bool = False


ME = Player()


class RunLevel(NamedTuple):
    """A run's attempts at one level. All but the last were retried."""

    entries: Sequence[Entry]

    @property
    def last(self) -> Attempt:
        return self.entries[-1].attempt

    @property
    def elapsed_seconds(self) -> float:
        return round(max(self.last.ended - self.entries[0].attempt.began, 0.0), 3)


class WholeRun:
    def __init__(self, entries: Sequence[Entry]) -> None:
        """Thousands are made at once, so whatever is not needed to list one is worked out later."""
        self.in_progress = entries[-1].growing and not _left_the_levels(entries[-1].attempt)
        self._entries = entries = _up_to_last_clear(entries)
        self.first = entries[0].attempt
        self.player, self.began = Player(entries[0].friend, self.first.simulated), self.first.began
        self.partial = self.first.partial
        """Capture began after the run did, so its real time is not known."""
        self.completed = entries[-1].attempt.completed
        lasts = [one for one, following in pairwise(entries) if one.attempt.level_id != following.attempt.level_id]
        lasts.append(entries[-1])
        self.level_ids = tuple(entry.attempt.level_id or 0 for entry in lasts)
        self._clears = lasts if self.completed else lasts[:-1]
        self.cleared = len(self._clears)
        self.struck = any(entry.note.struck for entry in self._clears)
        """One of its clears is struck out."""

    @cached_property
    def levels(self) -> list[RunLevel]:
        return [RunLevel(list(each)) for _, each in groupby(self._entries, lambda entry: entry.attempt.level_id)]

    @property
    def attempts(self) -> list[Attempt]:
        return [entry.attempt for entry in self._entries]

    @property
    def elapsed_seconds(self) -> float:
        return round(max(self._entries[-1].attempt.ended - self.began, 0.0), 3)

    @property
    def final_ticks(self) -> int | None:
        return self.splits(Clock.GAME)[-1] if self.completed else None

    def segments(self, clock: Clock) -> list[int | None]:
        """For each level cleared, the time since the clear before it. None where that is not known."""
        return self._real_segments if clock is Clock.REAL else self._game_segments

    def splits(self, clock: Clock) -> list[int | None]:
        """For each level cleared, the time since the run began."""
        if clock is Clock.REAL:
            start, *clears = self._moments
            return [_between(start, clear) for clear in clears]
        total: int | None = 0
        splits = []
        for segment in self._game_segments:
            total = None if total is None or segment is None else total + segment
            splits.append(total)
        return splits

    def spent(self, levels: int | None = None) -> dict[str, float]:
        """Where the real time of its first so many levels went, in seconds. The parts add up to the whole."""
        kept = self.levels[:levels]
        attempts = [entry.attempt for level in kept for entry in level.entries]
        waited = [each.during for each in attempts] + [each.after for each in attempts[:-1]]
        waits = Waits(*map(sum, zip(*waited, strict=True)))
        playing = sum(each.elapsed_seconds - sum(each.during) for each in attempts)
        retried = sum(
            entry.attempt.elapsed_seconds - sum(entry.attempt.during) for level in kept for entry in level.entries[:-1]
        )
        parts = {
            "playing": playing - retried,
            "retries": retried,
            "menus": waits.menus + waits.clear_screen,
            "loading": waits.loading,
            "paused": waits.paused,
        }
        # Each attempt's last tick is on screen for a frame, and between two recordings nothing is seen at all.
        parts["other"] = attempts[-1].ended - self.began - sum(parts.values())
        return {name: round(max(seconds, 0.0), 3) for name, seconds in parts.items()}

    @cached_property
    def _game_segments(self) -> list[int | None]:
        return [entry.attempt.final_ticks for entry in self._clears]

    @cached_property
    def _real_segments(self) -> list[int | None]:
        return [_between(before, now) for before, now in pairwise(self._moments)]

    @cached_property
    def _moments(self) -> list[int | None]:
        """The wall clock in milliseconds at its start and at each clear; None where that was not seen."""
        # A few first ticks that were missed count at the game's own pace, so that missing them gains nothing.
        missed = max(self.first.identity.first_timer - 1, 0)
        start = None if self.partial else round(1000 * self.began) - ceil(1000 * missed / TICKS_PER_SECOND)
        clears = (entry.attempt for entry in self._clears)
        return [start, *(round(1000 * clear.ended) if clear.end_seen else None for clear in clears)]


def _between(earlier: int | None, later: int | None) -> int | None:
    return None if earlier is None or later is None else later - earlier


def find_runs(entries: Iterable[Entry], *, least_levels: int = 2) -> list[WholeRun]:
    """`entries` holds each attempt once, oldest first. Retrying a single level is practice, and no run."""
    chains: list[list[Entry]] = []
    by_recording: dict[tuple[str | None, str], list[Entry]] = {}
    by_player: dict[tuple[str | None, bool], list[Entry]] = {}
    for entry in entries:
        if entry.attempt.level_id is None:
            continue
        recording, player = (entry.friend, entry.maker.started), (entry.friend, entry.attempt.simulated)
        for chain in (by_recording.get(recording), by_player.get(player)):
            if chain and _carries_on(chain[-1], entry):
                chain.append(entry)
                break
        else:
            chain = [entry]
            chains.append(chain)
        by_recording[recording] = by_player[player] = chain
    return [WholeRun(each) for each in chains if len({entry.attempt.level_id for entry in each}) >= least_levels]


def _up_to_last_clear(entries: Sequence[Entry]) -> Sequence[Entry]:
    """Another go at the last level, begun after clearing it and then given up, is no part of the run."""
    for place in reversed(range(len(entries))):
        if entries[place].attempt.level_id != entries[-1].attempt.level_id:
            break
        if entries[place].attempt.completed:
            return entries[: place + 1]
    return entries


def _left_the_levels(attempt: Attempt) -> bool:
    """Which menu screen is the level list is not known, so any menu counts as it."""
    return bool(attempt.menus_after) or attempt.after.credits > 0


def _carries_on(earlier: Entry, later: Entry) -> bool:
    before, after = earlier.attempt, later.attempt
    same_level = before.level_id == after.level_id
    if _left_the_levels(before) or not (same_level or before.completed) or before.simulated != after.simulated:
        return False
    if later.number == earlier.number + 1 and later.path == earlier.path:
        return True
    # In another file. The game's tick counter runs only in levels, so it shows whether anything was played between.
    unseen_ticks = after.identity.first_origin - (before.identity.last_origin + before.ticks)
    gap = after.began - after.identity.first_timer / TICKS_PER_SECOND - before.ended
    unseen_seconds = gap - sum(before.after)
    if unseen_ticks not in UNSEEN_TICKS or gap < -CLOCK_SLACK or unseen_seconds > LONGEST_UNSEEN_PAUSE:
        return False
    return same_level or unseen_seconds < QUICKEST_MENU_VISIT or _next_levels().get(before.level_id) == after.level_id


@cache
def _next_levels() -> dict[int | None, int]:
    return {level: following for pack in packs().values() for level, following in pairwise(pack)}
