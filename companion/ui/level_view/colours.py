"""The level's colours, for dark and light."""

from typing import NamedTuple

from companion.ui import theme

RAMP = ("#f0453a", "#ff8a2b", "#ffc933", "#b8e04a", "#3fd6c0", "#2fa8ff")
"""A route's shades, from slow or costly to quick."""
FALL = "#7f8ba3"


class Colours(NamedTuple):
    low_floor: str
    high_floor: str
    shadow: str
    """What a face turns towards as it gets less light."""
    rim: str
    platform: str
    falling_platform: str
    bumper: str
    button: str
    goal: str
    """Of a checkpoint and the exit."""
    resizer: str
    prism: str
    player: str
    other: str
    ghost: str
    simulated: str


_LIGHT_AND_DARK = {
    "low_floor": ("#b3bfd6", "#515d76"),
    "high_floor": ("#e6ecf7", "#b1bed6"),
    "shadow": ("#36425e", "#0b0e18"),
    "rim": ("#ffffff", "#dfe8f7"),
    "platform": ("#93b6f2", "#5578b8"),
    "falling_platform": ("#e6cda6", "#9a8468"),
    "bumper": ("#f29b72", "#c96f4a"),
    "button": ("#f5b400", "#ffc933"),
    "goal": ("#2b3550", "#f2f5fa"),
    "resizer": ("#7a45d6", "#c9a2ff"),
    "prism": ("#00b884", "#4dffc3"),
    "player": ("#ff3d94", "#ff4f9e"),
    "other": ("#2a2638", "#332d4a"),
    "ghost": ("#009e73", "#21c496"),
    "simulated": ("#c77700", "#ffb627"),
}
LIGHT = Colours(**{name: light for name, (light, _) in _LIGHT_AND_DARK.items()})
DARK = Colours(**{name: dark for name, (_, dark) in _LIGHT_AND_DARK.items()})


def current() -> Colours:
    return DARK if theme.current() is theme.DARK else LIGHT
