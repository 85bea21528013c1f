"""The numbers in the cube's published rules."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from operator import length_hint
from typing import Any, Self

from companion.arguments import whole_number, wrong
from companion.errors import CompanionError

STALE_STEPS = 22
"""A level starts at this count of steps since a prism, and acceleration falls no further beyond it."""


@dataclass(frozen=True)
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

    def __new__(cls, *values: object, **named: object) -> Self:
        """The Python API promises a CompanionError for every bad call, where `__init__` would raise a TypeError."""
        names = [field.name for field in fields(cls)]
        unwanted = [name for name in named if name not in names[len(values) :]]
        if unwanted or len(values) > len(names):
            what = ", ".join(unwanted) or "so many values"
            raise CompanionError(f"Constants() cannot take {what}; it takes each of these once: {', '.join(names)}.")
        return super().__new__(cls)

    def __post_init__(self) -> None:
        """Refuses what no arithmetic could use. The narrower limits of a model are `check_model`'s."""
        table: object = self.acceleration
        count = STALE_STEPS + 1
        if not isinstance(table, Collection) or isinstance(table, Mapping) or length_hint(table) != count:
            raise wrong("acceleration", f"a list of {count} whole numbers", table)
        # numpy's integers become Python's, which cannot overflow. A frozen class is set through `object`.
        object.__setattr__(self, "acceleration", tuple(whole_number("acceleration", each) for each in table))
        for name in CONSTANT_NAMES:
            value = whole_number(name, getattr(self, name))
            if name.endswith("_divisor") and value < 1:
                raise wrong(name, "1 or more", value)
            object.__setattr__(self, name, value)

    def by_name(self) -> dict[str, int]:
        """Every number, with the accelerations as `acceleration_0` and so on."""
        single = {name: getattr(self, name) for name in CONSTANT_NAMES}
        return single | dict(zip(ACCELERATIONS, self.acceleration, strict=True))

    def in_expressions(self, name: str) -> int:
        """What a constant's name stands for in a user's rule."""
        value: int = getattr(PUBLISHED if name in ALSO_FIELDS else self, name)
        return value

    def with_values(self, values: Mapping[str, int]) -> "Constants":
        """`values` are named as in `by_name`."""
        numbers: dict[str, Any] = self.by_name() | dict(values)
        acceleration = tuple(numbers.pop(name) for name in ACCELERATIONS)
        return replace(self, acceleration=acceleration, **numbers)


CONSTANT_NAMES = tuple(field.name for field in fields(Constants) if field.name != "acceleration")
"""The constants that are one number each. Expressions may use them."""
ALSO_FIELDS = ("gravity", "start_speed")
"""In an expression these name fields of the cube, which hold the published figures whatever the model says."""
ACCELERATIONS = tuple(f"acceleration_{steps}" for steps in range(STALE_STEPS + 1))
PUBLISHED = Constants()
_TITLES = {
    "angle_speed_limit": "angle-speed limit",
    "speed_limit": "fullspeed",
    "other_acceleration": "other cubes' acceleration",
    **{name: f"acceleration at {steps} steps" for steps, name in enumerate(ACCELERATIONS)},
    "acceleration_1": "acceleration at 1 step",
}


def title(constant: str) -> str:
    return _TITLES.get(constant, constant.replace("_", " "))
