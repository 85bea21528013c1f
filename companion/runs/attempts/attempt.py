"""An attempt, and an attempt together with its ticks."""

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from companion.errors import CompanionError
from companion.level.catalogue import Levels, rank
from companion.level.model import Point
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from companion.runs.attempts.identity import Identity, trail_of
from companion.runs.attempts.screens import Waits
from companion.runs.attempts.setbacks import Setback
from companion.runs.attempts.timing import CountedTime, counted_time

START, EXIT = -1, -2
"""In place of a checkpoint's number, which counts from 0."""
LATEST_START = 6
"""An attempt first seen with its timer past this is partial."""


class Ending(StrEnum):
    CLEAR = "clear"
    RETRY = "retry"
    QUIT = "quit"
    UNFINISHED = "unfinished"
    """Still being played, or its end was not recorded."""


class Mark(NamedTuple):
    """A point at which an attempt is timed."""

    checkpoint: int
    ticks: int
    """The timer less edge time."""
    at: int
    """The tick's index in the timeline."""
    place: Point = Point(0, 0, 0)
    prisms: int = 0


class Note(NamedTuple):
    struck: bool = False
    """It is listed, but counts in no best and no figure."""
    starred: bool = False
    text: str = ""


class Maker(NamedTuple):
    """What a recording says of where it came from. Its copies and cut-outs say the same."""

    owner: str | None = None
    player: str | None = None
    started: str = ""

    @classmethod
    def of(cls, description: Description) -> "Maker":
        return cls(description.owner, description.player, description.started.isoformat())


class Player(NamedTuple):
    """Times are compared only within one of these. With no arguments it is the user, playing the real game."""

    friend: str | None = None
    simulated: bool = False

    def order(self) -> tuple[bool, str]:
        """Real before simulated, and then the user before friends."""
        return self.simulated, self.friend or ""


class Attempt(Identity, frozen=True, omit_defaults=True):
    """A death does not end one: the game's timer runs on."""

    start: int
    stop: int
    """Its ticks' indexes in the timeline."""
    ending: Ending
    ticks: int
    """The level timer at its end."""
    edge_ticks: int
    prisms: int
    level_prisms: int | None
    deaths: int
    checkpoints: tuple[Mark, ...]
    """Those whose first arrival was seen."""
    setbacks: tuple[Setback, ...]
    last_place: Point
    """Where the cube last had ground under it."""
    last_checkpoint: int
    chosen_at: float | None
    """When "go" was chosen for it, or else when its level began to load. None if neither was seen, as for a retry."""
    cleared_at: float | None
    """When the game first showed the clear, if that moment was seen."""
    during: Waits
    after: Waits
    """From its clear, or its last tick, to the next attempt's first or to the end of the recording."""
    left_the_levels: bool
    """A menu or the credits came up in that time."""

    # The library fills in the rest.
    path: Path = Path()
    number: int = 0
    """Its place in that file, from 1: what `export --attempt` takes."""
    maker: Maker = Maker()
    friend: str | None = None
    """The name of whoever played it; None for the user."""
    note: Note = Note()
    growing: bool = False
    """It is the last attempt of a recording that is still being made."""

    @property
    def completed(self) -> bool:
        return self.ending is Ending.CLEAR

    @property
    def is_reset(self) -> bool:
        return self.ending in (Ending.RETRY, Ending.QUIT)

    @property
    def in_progress(self) -> bool:
        return self.growing and self.ending is Ending.UNFINISHED

    @property
    def partial(self) -> bool:
        """Capture began after the attempt did."""
        return self.first_timer > LATEST_START

    @property
    def every_prism(self) -> bool:
        return self.level_prisms is not None and self.prisms >= self.level_prisms

    @property
    def player(self) -> Player:
        return Player(self.friend, self.simulated)

    @property
    def elapsed_seconds(self) -> float:
        """From the first tick seen to the last, by the wall clock, so with any pauses."""
        return round(max(self.ended - self.began, 0.0), 3)

    @property
    def splits(self) -> tuple[tuple[int, int], ...]:
        """The number and the time of each of `checkpoints`."""
        return tuple((mark.checkpoint, mark.ticks) for mark in self.checkpoints)

    @property
    def marks(self) -> list[Mark]:
        """The start, each checkpoint, and the exit if it has a final time."""
        marks = [Mark(START, 0, self.start), *self.checkpoints]
        return marks if self.final_ticks is None else [*marks, Mark(EXIT, self.final_ticks, self.stop - 1)]

    def rank(self, levels: Levels) -> str | None:
        thresholds = levels.info(self.level_id).thresholds
        if self.final_ticks is None or thresholds is None:
            return None
        return rank(thresholds, self.final_ticks, self.every_prism)

    def counted_time(self, timeline: Timeline) -> CountedTime:
        return counted_time(timeline, self.start, self.stop, self.ticks, self.final_ticks)

    def is_in(self, timeline: Timeline) -> bool:
        return (
            self.stop <= len(timeline)
            and timeline.clock(timeline.ticks.milliseconds[self.start]) == self.began
            and timeline.ticks["tick"][self.start] == self.first_origin + self.first_timer
            and trail_of(timeline, self.start, self.stop) == self.trail
        )

    def open(self) -> Timeline:
        timeline = Timeline.open(self.path)
        if not self.is_in(timeline):
            raise CompanionError(f"{self.path.name} has changed since it was listed.")
        return timeline


class Replay(NamedTuple):
    """An attempt with its ticks."""

    timeline: Timeline
    attempt: Attempt

    def values(self, name: str) -> np.ndarray:
        return self.timeline.ticks.values(name, self.attempt.start, self.attempt.stop)
