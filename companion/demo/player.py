"""The demo's player, who follows a plan for each attempt by pressing keys."""

from collections.abc import Iterator
from typing import NamedTuple

from companion.expressions.syntax import parse
from companion.level.model import Level, Point
from companion.level.paths import fine
from companion.sim import platforms, rules
from companion.sim.language import parse_route
from companion.sim.model import Model
from companion.sim.play import drop_in, follow
from companion.sim.step import step
from companion.sim.user_rules import UserRule
from companion.sim.world import World

_CLIMBS_COST = UserRule(
    "a climb costs speed", parse("action == 2 and angle == 0"), (("speed", parse("predicted_speed - 300")),)
)
DEMO_MODEL = Model(rules=(_CLIMBS_COST,)).choosing(rules.TURN, "keeps half of the speed gained")
"""The demo is a game that differs from our guesses: by one listed alternative, and by one rule that nobody listed."""
STEP_TICKS = 11
"""A step from rest takes less."""


class AwaitPlatform(NamedTuple):
    """No key, until a platform is at a place and stays there for long enough to step on or off."""

    platform: int
    place: Point


class Pause(NamedTuple):
    frames: int


Intent = str | AwaitPlatform | Pause
"""Text is typed keys, as `play --keys` takes them."""


class Planned(NamedTuple):
    """An attempt. If its intents end before the exit, the player has given up."""

    level: Level
    intents: tuple[Intent, ...]


class Played(NamedTuple):
    """An attempt that has been simulated already."""

    level: Level
    worlds: tuple[World | None, ...]
    """Each thirtieth of a second, after a first that shows the level as it is loaded. None while it is paused."""


def play(plan: Planned) -> Played:
    level = plan.level
    worlds: list[World | None] = [*drop_in(level, DEMO_MODEL)]
    for intent in plan.intents:
        world = next(filter(None, reversed(worlds)))
        if isinstance(intent, str):
            worlds += follow(level, world, parse_route(intent), DEMO_MODEL)
        elif isinstance(intent, AwaitPlatform):
            worlds += _wait(level, world, intent)
        else:
            worlds += [None] * intent.frames
    return Played(level, tuple(worlds))


def _wait(level: Level, world: World, intent: AwaitPlatform) -> Iterator[World]:
    def is_there(in_ticks: int) -> bool:
        return platforms.position(level, world, intent.platform, ticks_ago=-in_ticks) == fine(intent.place)

    while not (is_there(0) and is_there(STEP_TICKS)):
        yield (world := step(level, world, None, DEMO_MODEL))
