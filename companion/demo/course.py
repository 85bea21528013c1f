"""The demo's levels, which are of our own design. In a map, a digit is the height of a cube that stands there."""

from typing import Any

import numpy as np

from companion.level.model import (
    Button,
    Checkpoint,
    Direction,
    Event,
    EventKind,
    FallingPlatform,
    KeyEvent,
    Level,
    OtherCube,
    Platform,
    Point,
    Prism,
    Resizer,
    Waypoint,
)


def level_from_map(heights: str, **contents: Any) -> Level:
    """Each row of the map runs east, and the next row is south of it. A dot is empty space."""
    tops = np.array([[int(each) for each in row.replace(".", "0")] for row in heights.split()])
    solid = np.arange(tops.max())[:, None, None] < tops
    solid.flags.writeable = False
    return Level(size=Point(*solid.shape[::-1]), solid=solid, **contents)


def _prisms(*places: tuple[int, int, int]) -> tuple[Prism, ...]:
    return tuple(Prism(Point(*place)) for place in places)


def _laps(count: int) -> tuple[KeyEvent, ...]:
    """A key script that goes round a square of four steps a side, and rests at each corner."""
    hold, side = 32, 42
    events = []
    for number, way in enumerate([Direction.EAST, Direction.SOUTH, Direction.WEST, Direction.NORTH] * count):
        events += [KeyEvent(number * side, way, True), KeyEvent(number * side + hold, way, False)]
    return (*events, KeyEvent(4 * count * side, Direction.WEST, True))


FERRY, BRIDGE = 0, 1
NEAR_QUAY, FAR_QUAY = Point(19, 10, 3), Point(19, 13, 3)

DEMO_LEVEL = level_from_map(
    """
    ..........4466........
    3333.....44466........
    33333333344466........
    3333.....444..........
    ..........44..........
    ..........33..........
    .22222..3333..........
    .2...2..3..3..333.333.
    .2.3.2..3333..333.333.
    .2...2........333.333.
    .22222................
    ......................
    ......................
    ....111...............
    ...111111111111111333.
    ....111....111.111333.
    """,
    id=999_002,
    name="demo heights",
    thresholds=(20, 22, 24, 28, 36),
    spawn=Point(1, 2, 6),
    exit=Point(5, 14, 1),
    prisms=_prisms((5, 2, 3), (8, 7, 3), (16, 8, 3), (14, 14, 1), (9, 14, 1)),
    checkpoints=(Checkpoint(Point(10, 2, 4), 5), Checkpoint(Point(11, 8, 3), 4), Checkpoint(Point(19, 14, 3), 4)),
    platforms=(
        Platform(
            (Waypoint(NEAR_QUAY, 0, 16), Waypoint(FAR_QUAY, 15, 16), Waypoint(NEAR_QUAY, 15, 0)),
            loops_to=0,
            full_height=False,
        ),
        Platform((Waypoint(Point(17, 8, 2)), Waypoint(Point(17, 8, 3), 8)), starts_with_level=False),
    ),
    falling_platforms=(FallingPlatform(Point(12, 8, 3)), FallingPlatform(Point(13, 8, 3))),
    buttons=(Button(Point(15, 8, 3), events=(0,)),),
    events=(Event(EventKind.PLATFORM, BRIDGE),),
    resizers=(Resizer(Point(16, 14, 1), grows=False), Resizer(Point(12, 14, 1), grows=True)),
    other_cubes=(OtherCube(trigger=Point(1, 2, 3), start=Point(1, 6, 2), script=_laps(8), dark=True),),
)

STAIRS = level_from_map(
    """
    111.......
    1111122344
    111.....44
    ........33
    ........33
    .....11222
    ....111122
    .....11...
    """,
    id=999_003,
    name="demo stairs",
    thresholds=(7, 8, 9, 11, 15),
    spawn=Point(1, 1, 4),
    exit=Point(5, 6, 1),
    prisms=_prisms((3, 1, 1), (9, 4, 3)),
    checkpoints=(Checkpoint(Point(9, 1, 4), 5),),
)

PLANKS = level_from_map(
    """
    222....222
    222....222
    222....222
    ..........
    ..........
    ..111..222
    ..11111222
    ..111..222
    """,
    id=999_004,
    name="demo planks",
    thresholds=(6, 7, 9, 11, 15),
    spawn=Point(1, 1, 5),
    exit=Point(3, 6, 1),
    prisms=_prisms((4, 1, 2), (8, 5, 2)),
    checkpoints=(Checkpoint(Point(8, 1, 2), 3),),
    falling_platforms=tuple(
        FallingPlatform(Point(x, y, 2)) for x, y in ((3, 1), (4, 1), (5, 1), (6, 1), (8, 3), (8, 4))
    ),
)

DEMO_LEVELS = (DEMO_LEVEL, STAIRS, PLANKS)
"""In the order of a whole run."""

EARLIER_DEMO_LEVEL = level_from_map(
    """
    .............................
    .............................
    .111111111111................
    ............1................
    ............1................
    ............1................
    ............1................
    ............2................
    ............2................
    ............2222222222223442.
    ....11111111...2.....2.....2.
    ...............2222222.....2.
    ...........................2.
    ...........................2.
    ...........................2.
    ...................222222222.
    ...................2.........
    ...................2.........
    ......22222222222222.........
    ......2......................
    .222222......................
    """,
    id=999_001,
    name="demo course",
    thresholds=(23, 26, 30, 40, 60),
    spawn=Point(1, 2, 1),
    exit=Point(1, 20, 2),
    prisms=_prisms((7, 2, 1), (12, 9, 2), (18, 11, 2), (22, 15, 2), (3, 20, 2)),
    checkpoints=(Checkpoint(Point(12, 6, 1), 1), Checkpoint(Point(21, 9, 2), 2), Checkpoint(Point(22, 15, 2), 2)),
    resizers=(Resizer(Point(27, 13, 2), grows=False), Resizer(Point(24, 15, 2), grows=True)),
)
"""No longer played, but stored recordings of it need its name, ranks and map."""
