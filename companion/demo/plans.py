"""What the demo's player sets out to do: a fixed tour of everything, and attempts that vary with skill."""

from collections.abc import Iterator
from itertools import cycle
from random import Random
from typing import NamedTuple

from companion.demo.course import DEMO_LEVEL, DEMO_LEVELS, FAR_QUAY, FERRY, NEAR_QUAY, PLANKS, STAIRS
from companion.demo.player import AwaitPlatform, Intent, Pause, Planned, Played
from companion.level.model import Level

Intents = tuple[Intent, ...]
Visit = tuple[Planned | Played, ...]
"""Attempts that follow each other with no return to the menu."""

CROSSING: Intents = (AwaitPlatform(FERRY, NEAR_QUAY), "south", AwaitPlatform(FERRY, FAR_QUAY), "south")
DETOUR = "south 4 steps, west 3 steps, south 2 steps, east 3 steps"
GIVING_UP: Intents = ("let go, wait 12", Pause(25))


class Segment(NamedTuple):
    """The ways to get from one checkpoint to the next."""

    good: tuple[Intents, ...]
    clumsy: tuple[Intents, ...]
    deadly: str | None = None
    """It rolls off the level."""


SEGMENTS = {
    DEMO_LEVEL: (
        Segment(
            good=(("east 9 steps",),),
            clumsy=(("east 2 steps, wait 9, east 7 steps",), ("east 3, let go, south 2, east 9 steps",)),
        ),
        Segment(
            good=(("east", DETOUR), ("east", DETOUR), ("east, south 6 steps",)),
            clumsy=(("east, east 16, let go", DETOUR), ("east, south 2 steps, wait 14, south 4 steps",)),
            deadly="east, south 3 steps, east",
        ),
        Segment(
            good=(("east 8 steps, south", *CROSSING),),
            clumsy=(("east 4 steps, wait 12, east 5 steps, wait 4, west, south", *CROSSING),),
            deadly="east, wait 22",
        ),
        Segment(
            good=(("west 21 steps",),),
            clumsy=(("wait 8, west 14 steps, wait 16, west 7 steps",), ("south, wait 3, north, west 21 steps",)),
            deadly="west 2 steps, north",
        ),
    ),
    STAIRS: (
        Segment(good=(("east 8 steps",),), clumsy=(("east 3 steps, east 2, let go, wait 5, east 5 steps",),)),
        Segment(
            good=(("south 5 steps, west 4 steps",),),
            clumsy=(("south 4 steps, wait 10, west 3 steps, south, west",),),
            deadly="south 6 steps",
        ),
    ),
    PLANKS: (
        Segment(good=(("east 7 steps",),), clumsy=(("east, wait 15, east 6 steps",),), deadly="east 3 steps, wait 22"),
        Segment(
            good=(("south 5 steps, west 5 steps",),),
            clumsy=(("east, wait 6, west, south 5 steps, west 5 steps",),),
            deadly="south 7 steps",
        ),
    ),
}

TOUR: Visit = tuple(
    Planned(DEMO_LEVEL, intents)
    for intents in (
        (
            f"wait 6, east 10 steps, {DETOUR}, east 4 steps, wait 14, east 5 steps, wait 20, west, south",
            *CROSSING,
            "west 2 steps, north, wait 45, west 21 steps",
        ),
        (
            "wait 4, east 3, let go, wait 20, south 2, east 10 steps, south 2 steps, wait 9",
            "south 4 steps, east 3",
            *GIVING_UP,
        ),
        ("wait 2, east 10 steps, east 34, let go", DETOUR, "east 8 steps, south", *CROSSING, "west 21 steps"),
        (
            "wait 3, east 10 steps, south 6 steps, east 8 steps, wait 17, south",
            *CROSSING,
            Pause(25),
            "west 16 steps, wait 8, west 5 steps",
        ),
    )
)
"""A clear with a death, a retry, a clear with a hang, and a clear with a pause."""


def attempt(level: Level, skill: float, chance: Random, *, may_give_up: bool = True) -> Planned:
    """`skill` goes from 0, a beginner's, to 1."""
    intents: list[Intent] = []
    for segment in SEGMENTS[level]:
        if segment.deadly and chance.random() < 0.3 * (1 - skill):
            intents += [segment.deadly, "let go"]
            if may_give_up and chance.random() < 0.6:
                return Planned(level, (*intents, *GIVING_UP))
        intents.append(f"wait {int(chance.random() * (30 - 24 * skill))}")
        intents += chance.choice(segment.good if chance.random() < 0.2 + 0.8 * skill else segment.clumsy)
    return Planned(level, tuple(intents))


def whole_run(skill: float, chance: Random) -> Visit:
    return tuple(attempt(level, skill, chance, may_give_up=False) for level in DEMO_LEVELS)


def endless_play() -> Iterator[Visit]:
    """The tour, then whole runs and practice, and round again. It is the same every time."""
    chance = Random(0)
    visits = [TOUR]
    for skill in (0.9, 0.5, 0.7):
        visits += [whole_run(skill, chance), tuple(attempt(DEMO_LEVEL, skill, chance) for _ in range(2))]
    return cycle(visits)


def days_of_practice(days: int) -> list[list[Visit]]:
    """The visits of each day, by a player who improves. It is the same every time."""
    chance, history = Random(1), []
    for day in range(days):
        skill = (day + 0.5) / days
        practice = tuple(attempt(DEMO_LEVEL, skill, chance) for _ in range(4))
        visits = [practice, whole_run(skill, chance)]
        if day % 2:  # a run that is given up in its second level
            first = attempt(DEMO_LEVEL, skill, chance, may_give_up=False)
            visits.insert(1, (first, Planned(STAIRS, ("east 5 steps, north", *GIVING_UP))))
        history.append(visits)
    return history
