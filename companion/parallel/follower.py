"""Plays one attempt beside the game, on the keys that the judge found. It adds no physics: it only calls `step`."""

from operator import sub
from typing import Any, NamedTuple

from msgspec.structs import replace

from companion.game.layout import MINI_SIZE, Action, Screen
from companion.judge.exemptions import LONGEST_SPAN
from companion.judge.session import Session
from companion.judge.verdicts import Verdict
from companion.level.model import Level, Point
from companion.level.paths import fine
from companion.level.places import places
from companion.parallel.partings import DROPS, Parting, Split, in_hindsight
from companion.parallel.seen import (
    Seen,
    SeenCube,
    does_the_same,
    has_the_same_values,
    is_in_the_same_place,
    is_shoved,
    seen_ticks,
)
from companion.runs.summaries import mark_name
from companion.sim import rules, terrain, things
from companion.sim.actor import Actor
from companion.sim.model import Model
from companion.sim.play import check_playable
from companion.sim.rules import Rule
from companion.sim.state import DEAD, FALLING, FINISHED
from companion.sim.step import arrive, step
from companion.sim.world import World, new_world

SETTLING_TICKS = 3
"""The game may count a prism, a checkpoint or a death a tick early or late, so a difference must last this long."""
ONE_CAUSE_TICKS = 45
"""A platform that is late, or pushes, parts the two again and again. Within this many ticks that is one parting."""
MOST_IMPOSSIBLE_PLACES = 5
"""A cube that rests in this many places where the level's file has no floor is in another level."""
NO_CHECKPOINT = -1
COUNTED = {
    "prisms": rules.PRISM,
    "checkpoint": rules.CHECKPOINT,
    "deaths": rules.DEATH,
    "other cubes": rules.OTHER_CUBE,
}
DEPEND_ON_THE_PAST = (*COUNTED.values(), rules.BUTTON, rules.RIDE, rules.FALLING_PLATFORM, rules.PUSHED, rules.RESPAWN)
UNSEEN_AT_FIRST = (rules.BUTTON, rules.UNDO, rules.SEQUENCE, rules.FALLING_PLATFORM, rules.NEWER_KEY)
"""Rules whose effect does not show in the tick that uses them, so that staying in step then is no trial."""
JOINED = "Joined in mid-level: which buttons were pressed and which prisms taken before then is not known."


class Use(NamedTuple):
    """A rule of the level was used to its end, with no parting."""

    rule: Rule[Any]
    row: int
    """Its index among the ticks."""
    held: bool | None = True
    """None where nothing could have shown it wrong."""
    remark: str = ""


class Follower:
    def __init__(self, level: Level, session: Session, start: int, model: Model | None = None) -> None:
        """`start` is the index of the attempt's first tick. Raises CompanionError for a rule that it cannot follow."""
        self._model = model or session.model
        check_playable(level, self._model)
        self.level, self.session, self.start = level, session, start
        self.worlds: list[World] = []
        """For each tick so far. While the two are apart, its cube runs on alone or is None."""
        self.agreed = bytearray()
        self.used: list[Use] = []
        self.joined = False
        self._partings: list[Parting] = []
        self._impossible: set[Point] = set()
        self._world = self._first_world = new_world(level, self._model)
        self._alone: World | None = None
        self._last: Seen | None = None
        self._apart = self._other_apart = self._unsure = False
        """Unsure: a gap, or a platform at the last taking up, may have put the cube's place out."""
        self._apart_until = 0
        self._counts = _Counts()

    @property
    def stop(self) -> int:
        return self.start + len(self.worlds)

    @property
    def is_another_level(self) -> bool:
        prisms = self.session.timeline.ticks.at("level_prisms", self.start)
        return prisms not in (None, len(self.level.prisms)) or len(self._impossible) >= MOST_IMPOSSIBLE_PLACES

    @property
    def partings(self) -> list[Parting]:
        if self.is_another_level:
            return []
        return [in_hindsight(each, self.session.cube(each.other)) for each in self._partings]

    def last_parting(self, index: int) -> Parting | None:
        found = next((each for each in reversed(self._partings) if each.row <= index), None)
        return found and in_hindsight(found, self.session.cube(found.other))

    def follow(self, stop: int) -> None:
        """Goes on to that index. The ticks before it must be final."""
        for seen in seen_ticks(self.session.player, self.session.other, self.stop, max(stop, self.stop)):
            if not seen.player.size or seen.timer <= self._world.tick or self._is_over(seen):
                self.worlds.append(self.worlds[-1] if self.worlds else self._world)
            else:
                self._take_up(seen) if self._apart else self._keep_in_step(seen)
                alone = self._alone.player if self._alone else None
                self.worlds.append(replace(self._world, player=alone) if self._apart else self._world)
                self._last = seen
            self.agreed.append(not self._apart)

    def world_at(self, index: int) -> World:
        """It may be asked for one tick more than it has followed, which the sampler may still correct."""
        if index < self.stop:
            return self.worlds[index - self.start]
        keys = self.session.player.judgement_at(index).keys
        return step(
            self.level, self.worlds[-1] if self.worlds else self._world, keys[-1] if keys else None, self._model
        )

    def note_the_clear(self, timer: int) -> None:
        """The game's attempt ended at the exit, when its timer read this."""
        player = self._world.player
        if self._last and self._last.timer == timer and player and player.motion.doing is not FINISHED:
            self._add(self._last, rules.EXIT, "the level going on", "the level was cleared")

    def _is_over(self, seen: Seen) -> bool:
        """Whether the simulation is at the exit, and the game's cube is going nowhere either."""
        player = self._world.player
        return player is not None and player.motion.doing is FINISHED and seen.player.block == player.block

    def _played(self, world: World, seen: Seen) -> World:
        judgement, ticks = seen.player.judgement, seen.timer - world.tick
        if judgement.waited and ticks == 1 and world.player:
            waiting = replace(world.player, motion=replace(world.player.motion, landed=False), met=())
            waiting = _with_counters(waiting, seen.player)
            return replace(step(self.level, replace(world, player=None), None, self._model), player=waiting)
        if ticks > LONGEST_SPAN:
            world, ticks = replace(world, tick=seen.timer - 1), 1
        for key in ((None,) * ticks + judgement.keys)[-ticks:]:
            world = step(self.level, world, key, self._model)
        return world

    def _agrees(self, before: Actor, cube: Actor, seen: SeenCube) -> bool:
        if seen.judgement.waited:
            return True
        if not (does_the_same(cube, seen) and has_the_same_values(cube, seen, self._model.constants)):
            return False
        # When in a step the game moves the cube's place is not known, so it is compared between steps.
        if cube.motion.in_step or cube.motion.doing in (FALLING, DEAD) or rules.RESPAWN in cube.met:
            return True
        return is_in_the_same_place(cube, seen) or (cube.motion.landed and is_in_the_same_place(before, seen))

    def _keep_in_step(self, seen: Seen) -> None:
        earlier, last = self._world, self._last
        ticks = seen.timer - earlier.tick
        if ticks > LONGEST_SPAN:
            self.joined = self.joined or last is None
            self._go_apart(replace(earlier, tick=seen.timer), None)
            return
        world = self._played(earlier, seen)
        before, cube = earlier.main_cube, self._with_habits(earlier.main_cube, world.main_cube, seen)
        self._unsure = self._unsure or ticks > 1
        if before.motion.doing is not FINISHED and self._agrees(before, cube, seen.player):
            self._world = world if cube is world.player else replace(world, player=cube)
            # After a gap, what passed for a hidden landing may have been a stop.
            hid_a_landing = cube.motion.landed and seen.player.action == Action.STANDING
            self._unsure = self._unsure and (cube.motion.in_step or cube.motion.doing is FALLING or hid_a_landing)
            self._note_rules(before, cube, seen)
            self._compare_the_rest(earlier, seen)
            return
        if self._went_back_from_the_menu(seen):
            self._go_apart(replace(things.respawn(self.level, world), deaths=seen.deaths), None)
            return
        if before.motion.doing is FINISHED:
            self._add(seen, rules.EXIT, "the level ending", "the cube went on")
        elif not self._unsure:
            self._part(Split(self.level, world, before, cube, (last or seen).player, seen.player), seen)
        if not before.motion.in_step and before.motion.doing not in (FALLING, DEAD):
            self._go_apart(world, world)  # both cubes stood there, so its button stays pressed
            return
        # A simulated cube that landed sooner than the game's has set off what is there too soon.
        if before.motion.doing is FALLING and len(self.worlds) > 1:
            earlier = self.worlds[-2]
        self._go_apart(self._played(replace(earlier, player=None), seen), world)

    def _with_habits(self, before: Actor, cube: Actor, seen: Seen) -> Actor:
        """Takes over two habits of the game: a prism that shows a tick early or late, and a boost timer that waits."""
        values, judgement = seen.player.values, seen.player.judgement
        if cube.motion.state == values:
            return cube
        if rules.PRISM in cube.met and not judgement.prism:
            return _with_counters(cube, seen.player)
        counted_early = self._last and self._last.player.judgement.belief.prisms_due > 0
        if judgement.prism and (rules.PRISM in cube.met + before.met or counted_early) and not judgement.errors:
            if cube.motion.in_step or cube.motion.landed:
                return replace(cube, motion=cube.motion.with_state(values))
            return _with_counters(cube, seen.player)
        timer_waited = self._last and values.prism_boost_timer == self._last.player.values.prism_boost_timer
        return (
            _with_counters(cube, seen.player)
            if timer_waited and not cube.motion.in_step and not cube.motion.landed
            else cube
        )

    def _note_rules(self, before: Actor, cube: Actor, seen: Seen) -> None:
        for rule in before.rules:
            if rule.needs_level and rule not in cube.rules:
                self.used.append(Use(rule, seen.row, None if rule in UNSEEN_AT_FIRST else True))
                # A button's effect shows only when the cube rides what it set going.
                if rule is rules.RIDE and not self.level.platforms[before.carrier or 0].starts_with_level:
                    self.used.append(Use(rules.BUTTON, seen.row))

    def _compare_the_rest(self, earlier: World, seen: Seen) -> None:
        world, last = self._world, self._last
        if not (world.other and seen.other.size):
            self._other_apart = self._other_apart and bool(world.other or seen.other.size)
        elif (
            earlier.other
            and last
            and not self._other_apart
            and not self._agrees(earlier.other, world.other, seen.other)
        ):
            self._other_apart = True
            self._part(Split(self.level, world, earlier.other, world.other, last.other, seen.other), seen)

        checkpoint = NO_CHECKPOINT if world.saved.checkpoint is None else world.saved.checkpoint
        ours = (len(world.things.prisms), checkpoint, world.deaths, int(bool(world.other) and not self._other_apart))
        theirs = (seen.prisms, seen.checkpoint, seen.deaths, int(seen.other.size > 0 and not self._other_apart))
        for place in self._counts.newly_different(ours, theirs):
            name, rule = list(COUNTED.items())[place]
            first = replace(seen, row=seen.row - SETTLING_TICKS + 1)
            if rule is rules.CHECKPOINT:
                expected, shown = _checkpoint_name(checkpoint), f"the game had {_checkpoint_name(seen.checkpoint)}"
            else:
                expected, shown = f"{ours[place]}", f"the count of {name} was {theirs[place]}"
            self._add(first, rule, expected, shown)
            self._other_apart = self._other_apart or rule is rules.OTHER_CUBE
        # Even with no parting, since a difference that arose while the two were apart is never reported.
        if self._counts.have_settled:
            self._world = self._with_the_games_checkpoint(self._world, seen)

    def _went_back_from_the_menu(self, seen: Seen) -> bool:
        timeline, last = self.session.timeline, self._last
        if last is None or (seen.player.block == last.player.block and not seen.player.is_falling):
            return False
        first, stop = timeline.between.rows.searchsorted(timeline.ticks.rows[[last.row, seen.row]])
        return Screen.PAUSED in timeline.between.values("screen", first, stop)

    def _part(self, split: Split, seen: Seen) -> None:
        rule = split.blame()
        fell_from = split.fell_from([self._first_world, *self.worlds[-1000:]]) if rule in DROPS else None
        self._add(seen, rule, *split.outcomes(), other=split.cube.motion.scripted, fell_from=fell_from)

    def _add(self, seen: Seen, rule: Rule[Any], expected: str, shown: str, **more: Any) -> None:
        again = self._partings and self._partings[-1].rule is rule and seen.row - self._apart_until < ONE_CAUSE_TICKS
        if not (self.joined and rule in DEPEND_ON_THE_PAST) and not (again and rule in (rules.RIDE, rules.PUSHED)):
            tick = int(self.session.timeline.ticks["tick"][seen.row])
            x, y, z = (seen.other if more.get("other") else seen.player).block
            where = f"block {x}, {y}, {z} with the timer at {seen.timer}"
            self._partings.append(Parting(seen.row, tick, self.level.id, rule, expected, shown, where, **more))

    def _go_apart(self, world: World, alone: World | None) -> None:
        self._world, self._alone = replace(world, player=None), alone
        self._apart, self._unsure = True, False

    def _take_up(self, seen: Seen) -> None:
        """Puts a cube where the game's was a tick ago, and plays on. Even if that fails, it has pressed its buttons."""
        world, last = self._world, self._last
        self._apart_until = seen.row
        self._alone = self._alone and self._played(self._alone, seen)
        if seen.deaths > world.deaths:
            world = replace(things.respawn(self.level, world), player=None, deaths=seen.deaths)
            places_then = "as a death was counted the cube was at {}, {}, {}; the simulation respawns at {}, {}, {}"
            self.used.append(
                Use(rules.RESPAWN, seen.row, None, places_then.format(*seen.player.block, *world.saved.player.block))
            )
        before = last and seen.timer - last.timer == 1 and self._as_the_game_had_it(world, last, seen)
        if not before:
            self._world = self._played(world, seen)
            return
        world = arrive(self.level, replace(world, player=before), before, self._model)
        if world.main_cube.motion.doing is not FINISHED or seen.player.block != before.block:
            world = self._played(self._with_the_games_checkpoint(replace(world, player=before), seen), seen)
        cube = _with_counters(world.main_cube, seen.player)
        if seen.player.judgement.prism and seen.player.judgement.verdict is Verdict.MATCH:
            cube = replace(cube, motion=cube.motion.with_state(seen.player.values))
        on_a_late_platform = cube.carrier is not None and self._partings and self._partings[-1].rule is rules.RIDE
        self._apart = bool(on_a_late_platform) or not self._agrees(before, cube, seen.player)
        self._world = replace(world, player=None if self._apart else cube)
        self._unsure, self._counts = cube.carrier is not None, _Counts(known=False)

    def _as_the_game_had_it(self, world: World, last: Seen, seen: Seen) -> Actor | None:
        """The cube of the last tick, if it was between steps on a floor."""
        was, now = last.player, seen.player
        busy = now.is_falling or now.has_unknown_action or (was.is_resizing and now.is_resizing)
        if busy or was.judgement.belief.cube.in_step or seen.deaths != last.deaths:
            return None
        if self._partings and self._partings[-1].rule is rules.BUMPER and is_shoved(was, now):
            return None  # the throw goes on
        motion = replace(was.judgement.belief.cube, state=was.values, mini=now.size == MINI_SIZE, scripted=False)
        cube = Actor(was.position or fine(was.block), motion)
        floor = terrain.floor_below(self.level, world, cube)
        if floor and was.is_falling:  # its height may show only in the tick after a fall
            cube = replace(cube, position=cube.position._replace(z=floor.top.z))
        if floor and floor.top.z == cube.position.z and not terrain.solid_at(self.level, world, cube.middle):
            return replace(
                cube, position=terrain.put_on(cube, floor), carrier=None if was.is_falling else floor.platform
            )
        where = places(self.level)
        near = [(was.block.x + x, was.block.y + y) for x in (-1, 0, 1) for y in (-1, 0, 1)]
        if not any(column in where.platforms or column in where.falling_platforms for column in near):
            self._impossible.add(was.block)
        return None

    def _with_the_games_checkpoint(self, world: World, seen: Seen) -> World:
        if seen.checkpoint == NO_CHECKPOINT and world.saved.checkpoint is not None:
            return replace(world, saved=self._first_world.saved)
        if seen.checkpoint == world.saved.checkpoint or not 0 <= seen.checkpoint < len(self.level.checkpoints):
            return world
        return replace(things.save_at(self.level, world, world.main_cube, seen.checkpoint), player=world.player)


def _checkpoint_name(index: int) -> str:
    return "no checkpoint" if index == NO_CHECKPOINT else mark_name(index)


def _with_counters(cube: Actor, seen: SeenCube) -> Actor:
    _, _, _, steps, boost = seen.values
    state = cube.motion.state._replace(steps_since_last_prism=steps, prism_boost_timer=boost)
    return replace(cube, motion=cube.motion.with_state(state))


class _Counts:
    """How the game's prisms, checkpoint, deaths and other cube stand against the simulation's."""

    def __init__(self, *, known: bool = True) -> None:
        self._settled: list[int] | None = [0] * len(COUNTED) if known else None
        self._latest, self._lasted = self._settled, 0

    @property
    def have_settled(self) -> bool:
        return self._lasted >= SETTLING_TICKS

    def newly_different(self, ours: tuple[int, ...], theirs: tuple[int, ...]) -> list[int]:
        """The places of those whose difference has changed, once the change has lasted."""
        differences = list(map(sub, theirs, ours))
        self._lasted = self._lasted + 1 if differences == self._latest else 1
        self._latest = differences
        if self._lasted != SETTLING_TICKS:
            return []
        before, self._settled = self._settled or differences, differences
        return [place for place, each in enumerate(differences) if each not in (0, before[place])]
