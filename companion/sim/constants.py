"""The numbers in the cube's rules."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from operator import length_hint

from companion.arguments import checked_call, whole_number, wrong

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

    def __post_init__(self) -> None:
        """Refuses what no arithmetic could use. The narrower limits of a model are `check_model`'s."""
        table: object = self.acceleration
        count = STALE_STEPS + 1
        if not isinstance(table, Collection) or isinstance(table, Mapping) or length_hint(table) != count:
            raise wrong("acceleration", f"a list of {count} whole numbers", table)
        # numpy's integers become Python's, which cannot overflow. A frozen class is set through `object`.
        object.__setattr__(self, "acceleration", tuple(whole_number("acceleration", each) for each in table))
        for name in (field.name for field in fields(Constants) if field.name != "acceleration"):
            value = whole_number(name, getattr(self, name))
            if name.endswith("_divisor") and value < 1:
                raise wrong(name, "1 or more", value)
            object.__setattr__(self, name, value)


Constants.__init__ = checked_call(Constants.__init__)  # type: ignore[method-assign]
PUBLISHED = Constants()
