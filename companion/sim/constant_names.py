"""The constants' names in words."""

from companion.sim.constants import STALE_STEPS

_NAMES = {
    "angle_speed_limit": "angle-speed limit",
    "speed_limit": "fullspeed",
    "other_acceleration": "other cubes' acceleration",
    **{
        f"acceleration_{steps}": f"acceleration at {steps} step{'s' * (steps != 1)}" for steps in range(STALE_STEPS + 1)
    },
}


def title(constant: str) -> str:
    return _NAMES.get(constant, constant.replace("_", " "))
