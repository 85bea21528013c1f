"""A route played from typed keys, on a level or on none, and told move by move."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from companion.errors import CompanionError
from companion.level.model import Level
from companion.sim import rules
from companion.sim.actor import Actor
from companion.sim.language import parse_route
from companion.sim.model import Model
from companion.sim.moves import Motion, move_word
from companion.sim.play import play_keys
from companion.sim.route import travel
from companion.sim.rules import Grade, Rule
from companion.sim.state import FINISHED
from companion.sim.world import World


class Piece(NamedTuple):
    """A step, or a stretch of standing, falling or resizing."""

    name: str
    ticks: int
    ends_at: int
    speed: int
    grade: Grade
    """That of the least known rule which it used."""


class Outcome(NamedTuple):
    cubes: list[Actor]
    """The player's, after each tick from the first."""
    worlds: list[World]
    """From tick 0. Empty with no level."""
    stopped: str = ""
    """Why the simulation ended before the keys did."""

    @property
    def finished(self) -> bool:
        return bool(self.cubes) and self.cubes[-1].motion.doing is FINISHED

    def guesses(self) -> dict[Rule[Any], int]:
        """Each guessed or unknown rule that the route rests on, with the tick at which it first does."""
        found: dict[Rule[Any], int] = {}
        for tick, cube in enumerate(self.cubes, 1):
            for rule in cube.rules:
                if rule.is_unsure:
                    found.setdefault(rule, tick)
        return found

    def pieces(self) -> Iterator[Piece]:
        used, first = set[Rule[Any]](), 0
        for tick, (cube, following) in enumerate(zip(self.cubes, [*self.cubes[1:], None], strict=True), 1):
            used.update(cube.rules)
            word = move_word(cube.motion)
            if cube.motion.ended_a_step:
                word = "climb" if rules.CLIMB in used else "step"
            elif following and (cube.motion.in_step or move_word(following.motion) == word):
                continue
            marks = [name for name, rule in (("prism", rules.PRISM), ("turn", rules.TURN)) if rule in used]
            grade = max((rule.grade for rule in used), key=list(Grade).index, default=Grade.PUBLISHED)
            yield Piece(", ".join([*marks, word]), tick - first, tick, cube.motion.state.speed, grade)
            used, first = set(), tick


def what_if(keys: str, level: Level | None, start: Motion, model: Model) -> Outcome:
    """`start` is for a route with no level. Raises CompanionError for keys or a rule that cannot be played at all."""
    legs = parse_route(keys)
    if level is None:
        return Outcome(travel(start, legs, model), [])
    played, worlds, stopped = play_keys(level, legs, model), list[World](), ""
    try:
        worlds.extend(played)
    except CompanionError as error:
        stopped = str(error)
    return Outcome([world.main_cube for world in worlds[1:]], worlds, stopped)
