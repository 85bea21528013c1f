"""Ticks worked out by hand from the wiki's rules."""

from companion.judge.session import Session
from companion.judge.verdicts import Verdict
from tests.support.recordings import published_trace, rows_of, timeline_of

STANDING, MOVING, CLIMBING, FALLING, GROWING = 0, 1, 2, 3, 7


def tick(speed, angle, angle_speed, action=MOVING, steps=22, boost=0, direction=1, **more):
    values = {"speed": speed, "angle": angle, "angle_speed": angle_speed, "prism_boost_timer": boost}
    return values | {"steps_since_last_prism": steps, "action": action, "direction": direction} | more


def judged(*ticks):
    return Session(timeline_of(rows_of(ticks)))


def verdicts(session):
    return [Verdict(each) for each in session.player.verdict]


REST = tick(0, 0, 0, STANDING)
FIRST, SECOND, THIRD = tick(4530, 6169, 2073), tick(4555, 10340, 4171), tick(4580, 16634, 6294)
ONE_STEP = [each | {"direction": 1} for each in published_trace()[:11]]
"""It lands at speed 4755, 23 steps after a prism."""
FALL = [tick(4755, 0, 0, FALLING, steps=23)] * 2
