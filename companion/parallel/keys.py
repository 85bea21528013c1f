"""An attempt as typed keys, for people to edit and `play` to read."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from companion.errors import CompanionError
from companion.judge.session import Session
from companion.judge.verdicts import Move
from companion.level.catalogue import Levels
from companion.level.model import Direction, Point
from companion.parallel.seen import Seen, seen_ticks
from companion.runs.attempts import Attempt
from companion.runs.summaries import mark_name
from companion.sim import rules
from companion.sim.language import parse_route
from companion.sim.play import NotKnown, play_keys
from companion.sim.state import FIRST_HALF
from companion.text import counted, printable

GO_ON = "ignore unknowns  # such as bumpers"


class Press(NamedTuple):
    """One update of the game."""

    key: Direction | None
    seen: Seen
    """The tick that shows it, or the first after the gap that hides it."""
    ends_a_step: bool | None
    """None in a gap, where that was not seen."""
    carried: bool
    """Something that we cannot simulate moved the cube."""


def presses_of(session: Session, attempt: Attempt) -> list[Press]:
    """From the end of the fall with which the level begins."""
    if attempt.partial:
        raise CompanionError("That attempt was not recorded from its start, so its keys are not known.")
    presses: list[Press] = []
    last = None
    for seen in seen_ticks(session.player, session.other, attempt.start, attempt.stop):
        judgement, ticks = seen.player.judgement, seen.timer - (last.timer if last else 0)
        leapt = last and seen.deaths == last.deaths and distance(last.player.block, seen.player.block) > ticks + 1
        keys = (None,) if judgement.waited and ticks == 1 else judgement.keys or (judgement.belief.cube.direction,)
        ends_a_step = judgement.landed and judgement.phase is not FIRST_HALF if ticks == 1 else None
        if ticks > 0 and (presses or not seen.player.is_falling):
            keys = (keys[0],) * (ticks - len(keys) if presses else 0) + keys
            carried = seen.player.has_unknown_action or bool(leapt)
            presses += [Press(key, seen, ends_a_step, carried) for key in keys[-ticks:]]
        last = seen
    return _as_a_player_holds_them(presses)


def distance(one: Point, another: Point) -> int:
    return max(abs(one.x - another.x), abs(one.y - another.y))


def _as_a_player_holds_them(presses: list[Press]) -> list[Press]:
    """A key does nothing in a fall or while resizing, and any other key abandons a step. Those take the next one."""
    for at in reversed(range(len(presses) - 1)):
        press, following = presses[at], presses[at + 1].key
        judgement = press.seen.player.judgement
        idle = judgement.move in (Move.FALLING, Move.RESIZING) and press.ends_a_step is not None
        earlier = presses[at - 1].seen.player.judgement.belief.cube.direction
        turns = (
            judgement.rule is rules.ABANDON
            and press.key
            and earlier not in (following, following and following.opposite())
        )
        if following and (idle or turns):
            presses[at] = press._replace(key=following)
    return presses


def carried_to(place: Point, ticks: int) -> str:
    return f"carried to {place.x} {place.y} {place.z} in {counted(ticks, 'tick').replace(',', '')}"


def _lines(presses: list[Press]) -> Iterator[str]:
    before, done = None, 0
    for (key, carried), group in groupby(presses, lambda each: (None if each.carried else each.key, each.carried)):
        run = list(group)
        done += len(run)
        if carried:
            yield carried_to(presses[min(done, len(presses) - 1)].seen.player.block, len(run))
        elif key is None:
            yield f"wait {len(run)}"
        else:
            # Whole steps stay right when something before them is changed, where a count of ticks would not.
            ends = [at + 1 for at, each in enumerate(run) if each.ends_a_step]
            ends = ends if all(each.ends_a_step is not None for each in run) else []
            left, way = len(run) - (ends[-1] if ends else 0), key.name.lower()
            steps = f"{way} {len(ends)} step{'s' if len(ends) > 1 else ''}" if ends else ""
            yield ", ".join(filter(None, (steps, f"{way} {left}" if left else "")))
        for seen in (each.seen for each in run):
            if before and seen.prisms > before.prisms:
                yield f"# prism {seen.prisms}, at tick {seen.timer}"
            if before and seen.checkpoint != before.checkpoint:
                yield f"# {mark_name(seen.checkpoint)}, at tick {seen.timer}"
            if before and seen.deaths > before.deaths:
                yield f"# a death, at tick {seen.timer}"
            before = seen


def typed_keys(session: Session, attempt: Attempt, levels: Levels) -> str:
    lines = list(_lines(presses_of(session, attempt)))
    level = None if attempt.level_id is None else levels.file(attempt.level_id)
    needs_to_go_on = level is None
    try:
        for _ in play_keys(level, parse_route("\n".join(lines)), session.model.built_in) if level else ():
            pass
    except CompanionError as error:  # the keys are worth having even if the simulation loses its way on them
        needs_to_go_on = needs_to_go_on or isinstance(error, NotKnown)
    simulated = ", simulated" if session.timeline.description.simulated else ""
    heading = f"# {printable(levels.info(attempt.level_id).name)} (level {attempt.level_id}{simulated})"
    return "\n".join([heading, *([GO_ON] if needs_to_go_on else []), *lines]) + "\n"
