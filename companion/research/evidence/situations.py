"""The kinds of moment that a game may treat in its own way. Findings are told in terms of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from companion.game.layout import MINI_SIZE
from companion.judge.comparison import Comparison
from companion.judge.verdicts import Wall
from companion.recording.series import earlier
from companion.sim import rules
from companion.sim.state import FALLING, Phase


@dataclass(frozen=True)
class Situation:
    name: str
    """Short, such as "landing of a climb"."""
    plural: str
    """To follow "in 3 of 5"."""
    ticks: np.ndarray
    """True for each judged tick that is one of its occurrences."""

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.ticks))


def situations(comparison: Comparison) -> list[Situation]:
    """The first holds every tick that could be predicted wrongly."""
    ticks, prefix, phase = comparison.timeline.ticks, comparison.prefix, comparison.phase
    count, landed = len(comparison), comparison.landed
    pushed = comparison.judged() & comparison.where(
        lambda judgement: not judgement.belief.let_go and judgement.belief.wall is not Wall.HUNG
    )
    pushed |= comparison.missed
    climb_landing = landed & (phase == Phase.SECOND_HALF)
    step_landing = landed & (phase != Phase.FIRST_HALF)
    new_step = earlier(comparison.where(lambda judgement: not judgement.belief.cube.in_step))
    turn = comparison.by_rule(rules.TURN)
    after_a_fall = earlier(comparison.where(lambda judgement: judgement.belief.cube.doing is FALLING))
    after_a_fall |= comparison.by_rule(rules.ROLL_ON)
    speed, boost = (ticks.values(prefix + name, 0, count) for name in ("speed", "prism_boost_timer"))

    moments = [
        ("rolling", "rolling ticks", pushed),
        ("flat step", "ticks of a flat step", phase == Phase.FLAT),
        ("climb", "ticks of a climb", phase != Phase.FLAT),
        ("first half of a climb", "ticks in the first half of a climb", phase == Phase.FIRST_HALF),
        ("second half of a climb", "ticks in the second half of a climb", phase == Phase.SECOND_HALF),
        ("first tick", "first ticks from rest", comparison.started),
        ("turn", "turns", turn),
        ("turn after a landing", "turns straight after a landing", turn & ~after_a_fall),
        ("after a fall", "first ticks after a fall", after_a_fall),
        ("straight on after a fall", "first ticks straight on after a fall", after_a_fall & ~turn),
        ("start of a step", "first ticks of a step", new_step),
        ("start of a climb", "first ticks of a climb", new_step & (phase == Phase.FIRST_HALF)),
        ("after a landing", "ticks after a landing", earlier(step_landing)),
        ("straight on after a landing", "ticks straight on after a landing", earlier(step_landing) & ~turn),
        ("after a climb", "ticks after a climb", earlier(climb_landing)),
        ("key pressed again", "ticks with the key pressed again", earlier(~pushed & comparison.judged()) & ~new_step),
        ("landing", "landings", step_landing),
        ("landing of a flat step", "landings of a flat step", landed & (phase == Phase.FLAT)),
        ("landing of a climb", "landings of a climb", climb_landing),
        ("halfway up a climb", "ticks halfway up a climb", landed & (phase == Phase.FIRST_HALF)),
        ("landing or halfway up a climb", "landings and ticks halfway up a climb", landed),
        ("prism", "ticks with a prism", comparison.prism),
        ("after a prism", "ticks after a prism", earlier(comparison.prism)),
        ("end of a boost", "ticks in which the boost ran out", earlier(boost == 1)),
        ("boost", "ticks with boost", earlier(boost > 1)),
        ("fullspeed", "ticks at fullspeed", earlier(speed == comparison.model.constants.speed_limit)),
        ("after a gap", "ticks after a gap", ~comparison.single),
    ]
    found = [Situation(name, plural, where & pushed) for name, plural, where in moments]
    mini = ticks.values(prefix + "size", 0, count) == MINI_SIZE
    if not mini.any():
        return found
    return found + [
        Situation(f"{each.name}, {cube}", f"{each.plural} as {words}", each.ticks & of_size)
        for cube, words, of_size in (("minicube", "a minicube", mini), ("full size", "a full-size cube", ~mini))
        for each in found
    ]
