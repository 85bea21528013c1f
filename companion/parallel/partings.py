"""Where the simulation and the game part: the rule to blame, and what each of them did."""

from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from companion.game.layout import Action
from companion.judge.comparison import Comparison
from companion.judge.verdicts import Move, Verdict
from companion.level.model import Level, Point
from companion.level.paths import FINE
from companion.level.places import places
from companion.parallel.seen import SeenCube, does_the_same, is_shoved
from companion.sim import rules, terrain
from companion.sim.actor import Actor
from companion.sim.falling import DEATH_HEIGHT, drop_ticks
from companion.sim.moves import move_word
from companion.sim.rules import Rule
from companion.sim.state import CAUSAL_ORDER, DEAD, FALLING, FLAT, GROWING, SHRINKING, STANDING, value_title
from companion.sim.world import PlatformRun, World
from companion.text import counted

DROPS = (rules.SHORT_DROP, rules.LONG_DROP)
LONGEST_STRETCH = 2000
"""Ticks that are searched for the end of a fall or a throw."""


class Parting(NamedTuple):
    row: int
    """Its index among the ticks."""
    tick: int
    level_id: int
    rule: Rule[Any]
    expected: str
    seen: str
    where: str = ""
    """The cube's block and the level's timer, from which the level's file tells what was around it."""
    other: bool = False
    """Whether it is about the other cube."""
    fell_from: int | None = None
    """For a drop onto fixed ground, the height that it began at."""
    length: tuple[int, int] | None = None
    """What it teaches: the blocks of a drop, or 0 for resizing, and the ticks that the game took."""

    @property
    def outcome(self) -> str:
        cube = "the other cube: " if self.other else ""
        if self.length:
            return f"{cube}{self.seen}, not {self.expected.removesuffix(' ticks').split()[-1]}"
        return f"{cube}{self.seen}; the simulation had {self.expected}"

    def as_json(self) -> dict[str, Any]:
        shown = {name: getattr(self, name) for name in ("tick", "level_id", "expected", "seen", "where")}
        cube = "other" if self.other else "player"
        return shown | {"rule": self.rule.title, "grade": self.rule.grade.value, "cube": cube}


class Split(NamedTuple):
    """A cube that agreed with the game's in one tick, and does not in the next."""

    level: Level
    world: World
    before: Actor
    cube: Actor
    seen_before: SeenCube
    seen: SeenCube

    def blame(self) -> Rule[Any]:
        cube, seen, judgement, used = self.cube, self.seen, self.seen.judgement, self.cube.rules
        near_a_bumper = any(
            block in places(self.level).bumpers for block in (self.before.block, self.seen_before.block)
        )
        # Nobody knows which action a throw shows, so it may also pass for standing or falling.
        looks_thrown = seen.has_unknown_action or (cube.carrier is None and is_shoved(self.seen_before, seen))
        if near_a_bumper and looks_thrown:
            return rules.BUMPER
        if seen.has_unknown_action:
            return self._first(rules.PUSHED) or rules.UNKNOWN_ACTION
        # While the game's cube is still in the same fall, a simulated one that has died has only fallen faster.
        still_falling = self.seen_before.is_falling and seen.is_falling and seen.block.z <= self.seen_before.block.z
        in_a_fall = self.before.motion.doing is FALLING or (rules.DEATH in self.before.met and still_falling)
        if in_a_fall and self.seen_before.is_falling and (seen.is_falling or not does_the_same(cube, seen)):
            # If the game's cube fell just as fast, it is the platform beneath that is elsewhere.
            fell_as_fast = self.seen_before.position == self.before.position and not does_the_same(cube, seen)
            return (fell_as_fast and self._platform_rule(self.before.block)) or self._drop_rule()
        if rule := self._first(rules.RESPAWN, rules.CRUSH, rules.BUMPER, rules.PUSHED, rules.MINICUBE_CLIMB):
            return rule
        if self._is_stopped_in_a_platforms_way():
            return rules.PUSHED
        if seen.is_resizing or cube.motion.doing in (SHRINKING, GROWING):
            return rules.RESIZE
        if (cube.motion.doing in (FALLING, DEAD)) != seen.is_falling:
            return self._platform_rule(self.before.block) or self._by_its_place(rules.FLOOR)
        if judgement.user_rules and judgement.misses:
            return rules.YOURS
        if rule := self._first(rules.SINKING_LIMIT, rules.HANG_VALUES, rules.SINK):
            return rule
        for trial in judgement.trials:
            if not trial.held:
                return trial.rule
        if judgement.verdict is Verdict.MISMATCH:
            return rules.ROLL if judgement.phase is FLAT else rules.CLIMB
        way = judgement.keys[-1] if judgement.keys else None
        has_no_rule = not judgement.rule and judgement.verdict is not Verdict.AFTER_A_FALL
        if way and (not does_the_same(cube, seen) or cube.motion.doing is STANDING or has_no_rule):
            blocked = self._first(rules.OVERHEAD, rules.LOW_CEILING, rules.BLOCK_BEHIND)
            ahead = self.before.block.moved(way.dx, way.dy)
            return self._platform_rule(ahead) or blocked or self._by_its_place(rules.WALL)
        if cube.motion.state[3:] != seen.values[3:] and judgement.prism:
            return rules.PRISM
        if cube.carrier is not None or self.before.carrier is not None:
            return self._first(rules.LEAVE_PLATFORM) or rules.RIDE
        if cube.block[:2] in places(self.level).platforms:
            return rules.RIDE
        if self.before.block[:2] in places(self.level).platforms and cube.block != seen.block:
            return rules.PUSHED
        return self._by_its_place(used[0] if used and cube.block == seen.block else rules.FLOOR)

    def fell_from(self, worlds: list[World]) -> int | None:
        """The height in blocks, if the fall began at a whole one and no platform can cut it short."""
        cubes = (world.other if self.cube.motion.scripted else world.player for world in reversed(worlds))
        # The newest of them may just have ended this fall, so it is not where the fall began.
        earlier = (each for each in islice(cubes, 1, None) if each)
        began = next((each for each in earlier if each.motion.doing is not FALLING or not each.busy_ticks), None)
        if began is None or began.position.z % FINE or self._platform_rule(self.before.block) is rules.RIDE:
            return None
        return began.position.z // FINE

    def outcomes(self) -> tuple[str, str]:
        """What the simulated cube did, and what the game's did."""
        cube, seen = self.cube, self.seen
        if does_the_same(cube, seen):
            for name in CAUSAL_ORDER if cube.motion.in_step or seen.is_falling or cube.block == seen.block else ():
                ours, theirs = getattr(cube.motion.state, name), getattr(seen.values, name)
                if ours != theirs:
                    return f"{value_title(name)} {ours}", f"{value_title(name)} was {theirs}"
        position = seen.position if cube.carrier is not None else None
        here = _place(position, FINE) if position else _place(seen.block)
        ours = _place(cube.position, FINE) if position else _place(cube.block)
        return f"it {move_word(cube.motion)} at {ours}", f"the cube was {seen.judgement.move.word} at {here}"

    def _first(self, *wanted: Rule[Any]) -> Rule[Any] | None:
        return next((rule for rule in wanted if rule in self.cube.rules), None)

    def _by_its_place(self, rule: Rule[Any]) -> Rule[Any]:
        """Where resizing leaves a cube is only a guess, and it decides when the cube meets a wall or a ledge."""
        resized = self.cube.motion.mini or self.before.motion.doing in (SHRINKING, GROWING)
        return rules.RESIZE if resized else rule

    def _is_stopped_in_a_platforms_way(self) -> bool:
        before, paths = self.before.motion, places(self.level).platforms
        if self.cube.carrier is not None:
            return False
        if before.in_step and before.direction and self.seen.judgement.move is Move.STANDING:
            return self.before.block.moved(before.direction.dx, before.direction.dy)[:2] in paths
        return before.doing is self.cube.motion.doing is STANDING and self.cube.block[:2] in paths

    def _platform_rule(self, block: Point) -> Rule[Any] | None:
        where = places(self.level)
        passing = [self.world.things.platforms[index] for index in where.platforms.get(block[:2], ())]
        if passing or self.before.carrier is not None:
            return rules.BUTTON if passing and set(passing) == {PlatformRun()} else rules.RIDE
        return rules.FALLING_PLATFORM if block[:2] in where.falling_platforms else None

    def _drop_rule(self) -> Rule[Any]:
        floor = terrain.floor_below(self.level, self.world, self.before)
        left = self.before.position.z - (floor.top.z if floor else DEATH_HEIGHT)
        # A drop of one block ends within its first block, and the cube is marked with its rule until then.
        ends_in_this_block = left <= self.before.position.z % FINE or (left == 0 and not self.before.busy_ticks)
        return rules.SHORT_DROP if rules.SHORT_DROP in self.before.rules and ends_in_this_block else rules.LONG_DROP


def _place(point: Point, unit: int = 1) -> str:
    return ", ".join(f"{round(each / unit, 2):g}" for each in point)


def in_hindsight(parting: Parting, comparison: Comparison) -> Parting:
    """With all that the game went on to do in that fall, change of size or throw."""
    ticks, prefix, model, rule = comparison.timeline.ticks, comparison.prefix, comparison.model, parting.rule
    start, stop = max(parting.row - LONGEST_STRETCH, 0), parting.row + LONGEST_STRETCH
    moves = comparison.move[start:stop]
    where = np.array([ticks.values(f"{prefix}fine_{axis}", start, start + len(moves)) for axis in "xyz"])
    actions = ticks.values(prefix + "action", start, start + len(moves))
    if rule in DROPS or rule is rules.RESIZE:
        during = moves == (Move.RESIZING if rule is rules.RESIZE else Move.FALLING)
        # A fall that shows as moving, with no speed, passes for standing until the height changes.
        during |= (moves == Move.STANDING) & (actions == Action.MOVING)
    elif rule.grade is rules.NOT_KNOWN:
        along_x, along_y, along_z = np.diff(where, prepend=where[:, :1]) != 0
        shoved = (moves == Move.STANDING) & (along_x | along_y | along_z)
        flew = (moves == Move.FALLING) & (along_x | along_y)
        during = (moves == Move.UNKNOWN) | shoved | flew
    else:
        return parting
    timer, deaths = (ticks.values(name, start, start + len(moves)) for name in ("timer", "deaths"))
    # A new life or attempt may begin with a fall, straight after the one that ended the last.
    cut = np.append(True, (np.diff(deaths) != 0) | (np.diff(timer) < 0))
    at = parting.row - start
    if at and (cut[at] or not during[at]):
        at -= 1
    (firsts,), (ends,) = np.nonzero((cut | ~np.roll(during, 1))[: at + 1]), np.nonzero((cut | ~during)[at + 1 :])
    if not during[at] or not len(ends):
        return parting
    first, end = int(firsts[-1]), at + 1 + int(ends[0])
    took = int(timer[end - 1] - timer[first]) + 1
    if rule is rules.RESIZE and took == model.resize_ticks:
        return parting  # it is about where the cube was left
    if rule is rules.RESIZE:
        expected = counted(model.resize_ticks, "tick")
        return parting._replace(expected=expected, seen=f"resizing took {counted(took, 'tick')}", length=(0, took))
    if rule.grade is rules.NOT_KNOWN:
        x, y, z = ((where[:, end] if moves[end] == Move.STANDING else where[:, end - 1]) - where[:, first - 1]) / FINE
        went = f"{x:+.3g}, {y:+.3g}, {z:+.3g} blocks along x, y and z"
        return parting._replace(seen=f"the cube went {went} in {counted(took, 'tick')}, under action {actions[at]}")
    if parting.fell_from is None or (cut[end] and deaths[end] == deaths[end - 1]):
        return parting
    blocks = parting.fell_from - (DEATH_HEIGHT // FINE if cut[end] else int(ticks[prefix + "z"][start + end]))
    if blocks < 1:
        return parting
    seen_whole = (comparison.timeline.span[start + first + 1 : start + end + 1] == 1).all()
    return parting._replace(
        expected=counted(drop_ticks(blocks, model), "tick"),
        seen=f"a drop of {counted(blocks, 'block')} took {counted(took, 'tick')}",
        length=(blocks, took) if seen_whole else None,
    )
