"""What the ticks say of each constant, found by undoing the rules.

No published value is assumed. Gravity, the start angle and the divisors are settled first, because
with them each tick shows which way every threshold went.
"""

import numpy as np

from companion.research.evidence.intervals import Claim, Interval, agreed, exactly
from companion.research.evidence.transitions import Transitions
from companion.sim.constants import PUBLISHED, STALE_STEPS
from companion.sim.rolling import ANGLE_UNIT, UNITS_IN_A_STEP
from companion.sim.state import Phase

LARGEST_DIVISOR = 64
TIPPED = np.array([False, False, True, True])
PUSHED = np.array([False, True, False, True])
"""The four ways that a tick can go: gravity forward or back, speed added or not."""


def intervals(moves: Transitions) -> dict[str, Interval]:
    before, seen, weight = moves.before, moves.seen, moves.weight
    shows_start = moves.start & (seen.angle_speed == 0)
    from_rest = moves.start | (before.angle_speed == 0)
    in_the_air = ~moves.landed & ~shows_start & (seen.angle > 0)
    flat, halfway, climbed = (moves.landed & (moves.phase == phase) for phase in Phase)

    start_angle = agreed(
        PUBLISHED.start_angle,
        weight,
        exactly(shows_start | halfway, seen.angle),
        exactly(in_the_air & from_rest, seen.angle - seen.angle_speed),
    )
    angle = np.where(from_rest, start_angle.best, before.angle)
    angle_speed = np.where(moves.start, 0, before.angle_speed)
    in_the_air &= seen.angle == angle + seen.angle_speed
    # Each tick allows two values, as speed was or was not added. Only the true one is common to all.
    gained = seen.angle_speed - angle_speed
    gravity = agreed(
        PUBLISHED.gravity, weight, exactly(in_the_air, abs(gained - seen.speed)), exactly(in_the_air, abs(gained))
    )
    ways = angle_speed + np.where(TIPPED, gravity.best, -gravity.best)[:, None] + PUSHED[:, None] * seen.speed
    landing_divisor = _divisor(PUBLISHED.landing_divisor, moves, ways, flat)
    climb_divisor = _divisor(PUBLISHED.climb_divisor, moves, ways, climbed)

    # A tick tells something if exactly one way fits. A landing hides the angle that it reached, so the
    # one that it began from must be sound.
    fits = ways // np.select((flat, climbed), (landing_divisor.best, climb_divisor.best), 1) == seen.angle_speed
    telling = (fits.sum(axis=0) == 1) & (in_the_air | (flat | halfway | climbed) & moves.follows_on)
    way = fits.argmax(axis=0)
    tipped, pushed, angle_speed = TIPPED[way], PUSHED[way], ways[way, np.arange(len(way))]
    reached = angle + angle_speed
    may_be_first_half = halfway | moves.climbing & ~moves.landed & (moves.phase != Phase.SECOND_HALF)
    # Failsafe 4 shows on which side of the limit a landing was.
    carried = (reached // ANGLE_UNIT - UNITS_IN_A_STEP) * ANGLE_UNIT
    could_carry = telling & (flat | climbed) & ~pushed & (carried != 0)
    # A speed is believed where the angle speed bears it out: in this tick, and in the one before.
    earlier = moves.earlier_angle_speed + before.speed + np.array([[-gravity.best], [gravity.best]])
    divisors = np.array([1, landing_divisor.best, climb_divisor.best])[:, None, None]
    borne_out = (
        moves.follows_on & fits[PUSHED].any(axis=0) & (earlier // divisors == before.angle_speed).any(axis=(0, 1))
    )
    return {
        "tipping_angle": agreed(
            PUBLISHED.tipping_angle,
            weight,
            Claim(telling & tipped, high=angle),
            Claim(telling & ~tipped & ~may_be_first_half, low=angle + 1),
        ),
        "landing_angle": agreed(
            PUBLISHED.landing_angle,
            weight,
            Claim(telling & moves.landed, high=reached - 1),
            Claim(telling & ~moves.landed, low=reached),
        ),
        "angle_speed_limit": agreed(
            PUBLISHED.angle_speed_limit,
            weight,
            Claim(telling & pushed, low=angle_speed + 1),
            # A speed that fell may have done so only after it was held against the limit.
            Claim(telling & ~pushed & moves.surely_held & (seen.speed >= before.speed), high=angle_speed + seen.speed),
            Claim(could_carry & (seen.angle == carried), high=angle_speed - 1),
            Claim(could_carry & (seen.angle == 0), low=angle_speed),
        ),
        "gravity": gravity,
        "start_angle": start_angle,
        "landing_divisor": landing_divisor,
        "climb_divisor": climb_divisor,
        "boost_length": _boost_length(moves, moves.prism & ~shows_start),
        **_speeds(moves, may_be_first_half | ~borne_out),
    }


def _divisor(published: int, moves: Transitions, ways: np.ndarray, landings: np.ndarray) -> Interval:
    ways, seen, weight = ways[:, landings], moves.seen.angle_speed[landings], moves.weight[landings]
    claims = (
        Claim((ways // divisor == seen).any(axis=0), divisor, divisor) for divisor in range(1, LARGEST_DIVISOR + 1)
    )
    return agreed(published, weight, *claims)


def _boost_length(moves: Transitions, updated_with_a_prism: np.ndarray) -> Interval:
    """A timer first seen at 99 is a length of 100 before the update, or of 99 after it.

    Only a prism collected before the update changes that same tick's acceleration, which settles it.
    """
    gained, timer = moves.seen.speed - moves.before.speed, moves.seen.prism_boost_timer
    comparable = moves.prism & ~moves.start & ~moves.mini & ~moves.other & (moves.previous_gain > 0)
    comparable &= (moves.before.steps_since_last_prism > 0) & (gained > 0)
    early, late = (
        int(moves.weight[comparable & sure].sum())
        for sure in (gained > moves.previous_gain, gained <= moves.previous_gain)
    )
    claim = Claim(updated_with_a_prism, timer + (early > late), timer + (early >= late))
    return agreed(PUBLISHED.boost_length, moves.weight, claim)


def _speeds(moves: Transitions, doubtful: np.ndarray) -> dict[str, Interval]:
    speed, gained, weight = moves.seen.speed, moves.seen.speed - moves.before.speed, moves.weight
    rolling_on = ~moves.start & ~moves.prism
    normal = rolling_on & ~moves.mini & ~moves.other & ~doubtful
    growing = normal & (gained > 0)
    limit = agreed(PUBLISHED.speed_limit, weight, exactly(normal & (gained == 0), speed), Claim(growing, low=speed))
    found = {
        "speed_limit": limit,
        "minicube_speed": agreed(
            PUBLISHED.minicube_speed, weight, exactly(rolling_on & moves.mini & ~moves.other, speed)
        ),
        "other_acceleration": agreed(PUBLISHED.other_acceleration, weight, exactly(rolling_on & moves.other, gained)),
    }
    steps, capped = np.clip(moves.before.steps_since_last_prism, 0, STALE_STEPS), speed >= limit.best
    for count, published in enumerate(PUBLISHED.acceleration):
        at = growing & (steps == count)
        found[f"acceleration_{count}"] = agreed(
            published, weight, exactly(at & ~capped, gained), Claim(at & capped, low=gained)
        )
    return found
