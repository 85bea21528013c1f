"""The demo's level, and the attempts that its player makes at it.

A route is a list of words:

    x3 y3 X3 Y3   roll three blocks along +x, +y, -x, -y     ^x   climb one block
    v             fall to the block below                     P C  a prism, a checkpoint on the last block
    S G           shrink, grow                                .17  stand for 17 ticks
    e20           edge for 20 ticks                           b    let go mid-step and roll back
    !y            roll off the side and die                   p    pause
    ?speed        a deliberate fault in that value            R    retry
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from companion.level.model import Checkpoint, Level, Point, Prism, Resizer

HEADINGS = {"Y": (1, 0, -1), "y": (2, 0, 1), "X": (3, -1, 0), "x": (4, 1, 0)}
"""The game's number for each direction, and its step in x and y."""
SPAWN = Point(1, 2, 1)
DARKCUBE_START, DARKCUBE_BEAT = Point(4, 10, 1), 7

_DETOUR, _DIRECT = "y2 x3 P x3 Y2", "x6"
ATTEMPTS = (
    f".6 x6 P x5 y4 C ^y y2 P x2 ?speed x1 {_DETOUR} C x2 .17 ^x ^x x2 v y4 S y2 X3 G X2 P C"
    " X3 !y X3 y3 X9 b X4 ?angle_speed y2 X3 P X2",
    f".4 x6 P x5 .9 y4 C ^y y2 P x3 {_DIRECT} C x1 b .12 R",
    f".2 x6 P x5 y4 C ^y y2 P x3 {_DETOUR} C x2 ^x ^x x2 v y4 S y2 X3 G X2 P C X3 y3 e24 X13 y2 X3 P X2",
    f".3 x6 P x5 y4 C ^y y2 P x3 {_DIRECT} C x2 ^x ^x x2 v y4 p S y2 X3 G X2 P C"
    " X3 y3 X5 ?prism_boost_timer X8 .8 y2 X3 P X2",
)


class Move(NamedTuple):
    kind: str
    """`roll`, `climb`, or the word's first character."""
    argument: str
    to: Point
    prism: bool = False
    checkpoint: bool = False


def moves(route: str) -> list[Move]:
    """The route one block at a time."""
    found: list[Move] = []
    at = checkpoint = SPAWN
    for word in route.split():
        head, rest = word[0], word[1:]
        if head == "P":
            found[-1] = found[-1]._replace(prism=True)
        elif head == "C":
            found[-1], checkpoint = found[-1]._replace(checkpoint=True), at
        elif head in HEADINGS:
            for _ in range(int(rest)):
                found.append(Move("roll", head, at := beside(at, head)))
        elif head == "^":
            found.append(Move("climb", rest, at := beside(at, rest)._replace(z=at.z + 1)))
        else:
            at = {"v": at._replace(z=at.z - 2), "!": checkpoint}.get(head, at)
            found.append(Move(head, rest, at))
    return found


def beside(at: Point, heading: str) -> Point:
    _, dx, dy = HEADINGS[heading]
    return Point(at.x + dx, at.y + dy, at.z)


def _floor(every_move: list[Move]) -> Iterator[Point]:
    yield SPAWN
    yield from (DARKCUBE_START._replace(x=DARKCUBE_START.x + n) for n in range(DARKCUBE_BEAT + 1))
    for move, following in zip(every_move, [*every_move[1:], every_move[0]], strict=True):
        if following.kind != "v":
            yield move.to


def _level() -> Level:
    every_move = [move for route in ATTEMPTS for move in moves(route)]
    floor = list(_floor(every_move))
    size = Point(*(np.max(floor, axis=0) + np.array((2, 2, 0))).tolist())
    solid = np.zeros(size[::-1], bool)
    for x, y, z in floor:
        solid[:z, y, x] = True
    return Level(
        id=999_001,
        name="demo course",
        size=size,
        thresholds=(23, 26, 30, 40, 60),
        solid=solid,
        spawn=SPAWN,
        exit=every_move[-1].to,
        prisms=tuple(dict.fromkeys(Prism(move.to) for move in every_move if move.prism)),
        checkpoints=tuple(dict.fromkeys(Checkpoint(m.to, m.to.z, 0, 0) for m in every_move if m.checkpoint)),
        platforms=(),
        falling_platforms=(),
        resizers=tuple(dict.fromkeys(Resizer(m.to, m.kind == "G") for m in every_move if m.kind in "SG")),
    )


DEMO_LEVEL = _level()
