"""The numbers in the cube's rules."""

from dataclasses import dataclass

STALE_STEPS = 22
"""A level starts at this count of steps since a prism, and acceleration falls no further beyond it."""


@dataclass(frozen=True, slots=True)
class Constants:
    """The defaults are the EDGE wiki's figures. Its tipping and landing angles are guesses."""

    tipping_angle: int = 57344
    landing_angle: int = 126976
    angle_speed_limit: int = 61440
    gravity: int = 2457
    start_angle: int = 4096
    start_speed: int = 4505
    speed_limit: int = 8192
    minicube_speed: int = 16384
    other_acceleration: int = 26
    landing_divisor: int = 10
    climb_divisor: int = 6
    boost_length: int = 100
    acceleration: tuple[int, ...] = tuple((102300 - 4536 * steps) // 100 for steps in range(STALE_STEPS + 1))
    """Speed gained in a tick, indexed by steps since a prism."""


PUBLISHED = Constants()
