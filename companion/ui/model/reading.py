"""The tick under the cursor, in figures and words."""

import math
from typing import NamedTuple

from companion.game.layout import MINI_SIZE
from companion.judge.causes import mismatch_at
from companion.judge.comparison import Comparison
from companion.judge.verdicts import Move, Verdict
from companion.sim.forecast import Forecast, forecast
from companion.sim.state import Cube, Phase, State
from companion.ui.model.workspace import Workspace

NOTHING_TO_SHOW = (Verdict.UNREADABLE, Verdict.NO_SUCH_CUBE)
KEY_HELD = (Move.ROLLING, Move.CLIMBING, Move.TURNING)


class Motion(NamedTuple):
    """What the rules need in order to go on from a tick."""

    state: State
    cube: Cube
    phase: Phase


def cube_at(comparison: Comparison, index: int) -> Cube:
    mini = comparison.timeline.ticks["size"][index] == MINI_SIZE
    return Cube.OTHER if comparison.other else Cube.MINI if mini else Cube.NORMAL


def observed_at(comparison: Comparison, index: int) -> State | None:
    return None if int(comparison.verdict[index]) in NOTHING_TO_SHOW else comparison.observed_at(index)


def motion_at(comparison: Comparison, index: int) -> Motion | None:
    """None unless the cube is rolling with the key held."""
    if int(comparison.move[index]) not in KEY_HELD:
        return None
    return Motion(comparison.observed_at(index), cube_at(comparison, index), comparison.phase_after(index))


def forecast_at(comparison: Comparison, index: int) -> Forecast | None:
    motion = motion_at(comparison, index)
    return forecast(*motion, comparison.constants) if motion else None


def verdict_sentence(comparison: Comparison, index: int) -> str:
    verdict = Verdict(comparison.verdict[index])
    if verdict is Verdict.MATCH:
        judgement = comparison.judgement_at(index)
        return f"Matches {'' if judgement.user_rules else 'the rule for '}{judgement.rule_title}"
    if verdict is Verdict.MISMATCH:
        return f"Mismatch: {mismatch_at(comparison, index).cause.text}"
    if verdict is Verdict.NO_SUCH_CUBE:
        return "This level has no other cube"
    if verdict is Verdict.UNKNOWN_ACTION:
        return f"Unmodelled: unknown action {comparison.timeline.ticks[comparison.prefix + 'action'][index]}"
    return f"Unmodelled: {verdict.reason}"


def ghost_gap(workspace: Workspace) -> int | None:
    """Ticks behind the ghost at the cursor."""
    race, cursor = workspace.ghosts.race(), workspace.viewport.cursor
    if race is None or cursor is None:
        return None
    index = min(cursor, race.run.attempt.stop - 1)
    gap = float(race.gaps(index, index + 1)[0])
    return None if math.isnan(gap) else int(gap)


def signed(number: int) -> str:
    return f"{number:+,}".replace("-", "−") if number else "0"
