"""The level's colours, for dark and light."""

from typing import NamedTuple

from companion.ui import theme

RAMP = ("#f0453a", "#ff8a2b", "#ffc933", "#b8e04a", "#3fd6c0", "#2fa8ff")
"""A route's shades, from slow or costly to quick."""
FALL = "#7f8ba3"


class Colours(NamedTuple):
    sky: str
    low_floor: str
    high_floor: str
    shadow: str
    """What a face turns towards as it gets less light."""
    rim: str
    platform: str
    falling_platform: str
    bumper: str
    button: str
    checkpoint: str
    resizer: str
    exit: str
    prism: str
    player: str
    other: str
    ghost: str
    simulated: str
    faint: str


DARK = Colours(
    sky=theme.DARK.background.name(),
    low_floor="#515d76",
    high_floor="#b1bed6",
    shadow="#0b0e18",
    rim="#dfe8f7",
    platform="#5578b8",
    falling_platform="#9a8468",
    bumper="#c96f4a",
    button="#ffc933",
    checkpoint="#f2f5fa",
    resizer="#c9a2ff",
    exit="#ffffff",
    prism="#4dffc3",
    player="#ff4f9e",
    other="#332d4a",
    ghost=theme.DARK.ghost.name(),
    simulated=theme.DARK.predicted.name(),
    faint=theme.DARK.faint.name(),
)
LIGHT = Colours(
    sky=theme.LIGHT.background.name(),
    low_floor="#b3bfd6",
    high_floor="#e6ecf7",
    shadow="#36425e",
    rim="#ffffff",
    platform="#93b6f2",
    falling_platform="#e6cda6",
    bumper="#f29b72",
    button="#f5b400",
    checkpoint="#2b3550",
    resizer="#7a45d6",
    exit="#2b3550",
    prism="#00b884",
    player="#ff3d94",
    other="#2a2638",
    ghost=theme.LIGHT.ghost.name(),
    simulated=theme.LIGHT.predicted.name(),
    faint=theme.LIGHT.faint.name(),
)


def current() -> Colours:
    return DARK if theme.current() is theme.DARK else LIGHT
