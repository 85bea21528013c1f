"""What the ticks say of each constant, found by undoing the rules.

No published value is assumed. Gravity, the start angle and the divisors are settled first, because
with them each tick shows which way every threshold went.
"""

from typing import NamedTuple

import numpy as np

from companion.analysis.intervals import Interval, agreed, at_least, at_most, exactly
from companion.analysis.transitions import Transitions
from companion.physics.constants import PUBLISHED, STALE_STEPS
from companion.physics.cube import ANGLE_UNIT, UNITS_IN_A_STEP
from companion.physics.simulate import Phase

LARGEST_DIVISOR = 64
TIPPED = np.array([[False], [False], [True], [True]])
PUSHED = np.array([[False], [True], [False], [True]])
"""The four ways a tick can go: gravity forward or back, speed added or not."""


class _Ticks(NamedTuple):
    """A selection of the transitions."""

    angle: np.ndarray
    """Before the tick, after failsafe 1."""
    speed: np.ndarray
    seen_angle: np.ndarray
    seen_angle_speed: np.ndarray
    ways: np.ndarray
    """(4, ticks): the angle speed before any landing, for each way the tick can have gone."""


def intervals(moves: Transitions) -> dict[str, Interval]:
    before, seen = moves.before, moves.seen
    shows_start = moves.start & (seen.angle_speed == 0)
    from_rest = moves.start | (before.angle_speed == 0)
    in_the_air = ~moves.landed & ~shows_start & (seen.angle > 0)
    halfway = moves.landed & (moves.phase == Phase.FIRST_HALF.value)

    start_angle = agreed(
        PUBLISHED.start_angle,
        exactly(seen.angle[shows_start | halfway]),
        exactly((seen.angle - seen.angle_speed)[in_the_air & from_rest]),
    )
    angle = np.where(from_rest, start_angle.best, before.angle)
    angle_speed = np.where(moves.start, 0, before.angle_speed)
    in_the_air &= seen.angle == angle + seen.angle_speed
    gravity = _gravity((seen.angle_speed - angle_speed)[in_the_air], seen.speed[in_the_air])

    def select(chosen: np.ndarray) -> _Ticks:
        ways = angle_speed[chosen] + np.where(TIPPED, gravity.best, -gravity.best) + PUSHED * seen.speed[chosen]
        return _Ticks(angle[chosen], seen.speed[chosen], seen.angle[chosen], seen.angle_speed[chosen], ways)

    # A landing hides the angle that it reached, so the tick before must vouch for the one it began from.
    sound_landing = moves.landed & (np.roll(in_the_air, 1) | (before.angle == 0))
    flat, climbed = (select(sound_landing & (moves.phase == p.value)) for p in (Phase.FLAT, Phase.SECOND_HALF))
    landing_divisor, climb_divisor = (
        _divisor(PUBLISHED.landing_divisor, flat),
        _divisor(PUBLISHED.climb_divisor, climbed),
    )

    thresholds = _Thresholds()
    may_be_first_half = moves.climbing & (moves.phase != Phase.SECOND_HALF.value)
    thresholds.note(select(in_the_air & ~may_be_first_half), 1, landed=False, gravity_tells=True)
    thresholds.note(select(in_the_air & may_be_first_half), 1, landed=False, gravity_tells=False)
    thresholds.note(select(sound_landing & halfway), 1, landed=True, gravity_tells=False)
    thresholds.note(flat, landing_divisor.best, landed=True, gravity_tells=True)
    thresholds.note(climbed, climb_divisor.best, landed=True, gravity_tells=True)
    return {
        "tipping_angle": agreed(PUBLISHED.tipping_angle, *thresholds.tipping),
        "landing_angle": agreed(PUBLISHED.landing_angle, *thresholds.landing),
        "angle_speed_limit": agreed(PUBLISHED.angle_speed_limit, *thresholds.limit),
        "gravity": gravity,
        "start_angle": start_angle,
        "landing_divisor": landing_divisor,
        "climb_divisor": climb_divisor,
        "boost_length": _boost_length(moves),
        **_speeds(moves, may_be_first_half | halfway),
    }


def _gravity(gained: np.ndarray, speed: np.ndarray) -> Interval:
    """Each tick allows two values, as speed was or was not added; only the true one is common to all."""
    both = agreed(PUBLISHED.gravity, exactly(abs(gained - speed)), exactly(abs(gained)[speed != 0]))
    agreeing = both.ticks - both.dissenting
    return Interval(both.published, both.low, both.high, len(gained), max(len(gained) - agreeing, 0))


def _divisor(published: int, landings: _Ticks) -> Interval:
    count = len(landings.angle)
    cases, weights = np.unique(np.vstack((landings.ways, landings.seen_angle_speed)), axis=1, return_counts=True)
    support = np.array(
        [weights[(cases[:-1] // divisor == cases[-1]).any(axis=0)].sum() for divisor in range(1, LARGEST_DIVISOR + 1)]
    )
    if not support.max():
        return Interval(published)
    winners = np.flatnonzero(support == support.max()) + 1
    return Interval(published, int(winners[0]), int(winners[-1]), count, count - int(support.max()))


class _Thresholds:
    def __init__(self) -> None:
        self.tipping: list[tuple[np.ndarray | int, np.ndarray | int]] = []
        self.landing: list[tuple[np.ndarray | int, np.ndarray | int]] = []
        self.limit: list[tuple[np.ndarray | int, np.ndarray | int]] = []

    def note(self, ticks: _Ticks, divisor: int, *, landed: bool, gravity_tells: bool) -> None:
        """Takes bounds from the ticks that went exactly one of the four ways."""
        fits = ticks.ways // divisor == ticks.seen_angle_speed
        clear = fits.sum(axis=0) == 1
        way = fits.argmax(axis=0)[clear]
        tipped, pushed = TIPPED[way, 0], PUSHED[way, 0]
        angle, angle_speed = ticks.angle[clear], ticks.ways[way, np.flatnonzero(clear)]
        reached = angle + angle_speed
        self.tipping += [at_most(angle[tipped]), at_least(angle[~tipped & gravity_tells] + 1)]
        self.landing.append(at_most(reached - 1) if landed else at_least(reached))
        low, high = at_least(angle_speed[pushed] + 1), at_most((angle_speed + ticks.speed[clear])[~pushed])
        self.limit += [low, high]
        if landed and gravity_tells:  # failsafe 4 shows on which side of the limit a landing was
            carried, seen = (reached // ANGLE_UNIT - UNITS_IN_A_STEP) * ANGLE_UNIT, ticks.seen_angle[clear]
            telling = ~pushed & (carried != 0)
            self.limit += [at_most(angle_speed[telling & (seen == carried)] - 1)]
            self.limit += [at_least(angle_speed[telling & (seen == 0)])]


def prism_timing(moves: Transitions) -> tuple[np.ndarray, np.ndarray]:
    """The prisms that were surely collected before the update, and surely after it.

    The timer alone cannot tell, since its length may not be the published one. But only a prism
    collected before the update changes that tick's acceleration.
    """
    gained = moves.seen.speed - moves.before.speed
    speeding_up = ~moves.start & ~moves.mini & ~moves.other & (gained > 0)
    # In the tick before, the count of steps was the same unless the cube landed.
    comparable = np.roll(speeding_up & ~moves.landed & ~moves.prism, 1) & speeding_up & moves.prism
    comparable &= moves.before.steps_since_last_prism > 0
    return comparable & (gained > np.roll(gained, 1)), comparable & (gained == np.roll(gained, 1))


def _boost_length(moves: Transitions) -> Interval:
    timer = moves.seen.prism_boost_timer[moves.prism]
    early, late = (int(sure.sum()) for sure in prism_timing(moves))
    return agreed(PUBLISHED.boost_length, (timer + (early > late), timer + (early >= late)))


def _speeds(moves: Transitions, climbing: np.ndarray) -> dict[str, Interval]:
    speed, gained = moves.seen.speed, moves.seen.speed - moves.before.speed
    rolling_on = ~moves.start & ~moves.prism
    normal = rolling_on & ~moves.mini & ~moves.other & ~climbing
    limit = agreed(
        PUBLISHED.speed_limit, exactly(speed[normal & (gained == 0)]), at_least(speed[normal & (gained > 0)])
    )
    found = {
        "speed_limit": limit,
        "minicube_speed": agreed(PUBLISHED.minicube_speed, exactly(speed[rolling_on & moves.mini & ~moves.other])),
        "other_acceleration": agreed(PUBLISHED.other_acceleration, exactly(gained[rolling_on & moves.other])),
    }
    growing = normal & (gained > 0)
    steps = np.clip(moves.before.steps_since_last_prism[growing], 0, STALE_STEPS)
    gained, capped = gained[growing], speed[growing] >= limit.best
    for count, published in enumerate(PUBLISHED.acceleration):
        at = steps == count
        found[f"acceleration_{count}"] = agreed(published, exactly(gained[at & ~capped]), at_least(gained[at & capped]))
    return found
