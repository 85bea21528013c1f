"""The stand-in's own level, stated once: as text for `--map`, as a level file, and with routes through it."""

from typing import NamedTuple

from tests.level.level_builder import level_bytes, listed, pack


class Waypoint(NamedTuple):
    place: tuple
    travel_ticks: int
    pause_ticks: int


class Shuttle(NamedTuple):
    """A platform that goes to and fro for ever, at a tenth of a block a tick."""

    starts_with_level: bool
    home: tuple
    away: tuple
    pause_at_home: int
    pause_away: int

    def waypoints(self):
        travel_ticks = 10 * max(abs(end - start) for start, end in zip(self.home, self.away, strict=True))
        return [
            Waypoint(self.home, 0, self.pause_at_home),
            Waypoint(self.away, travel_ticks, self.pause_away),
            Waypoint(self.home, travel_ticks, 0),
        ]


LEVEL_ID = 950
HEIGHTS = (
    # The z of a cube that stands there. x runs to the right (`se`), and y down (`sw`).
    "33333333333......",
    "31111111113......",
    "31123411111......",
    "31111111111....11",
    "31212111111....11",
    "31111111113......",
    "31111111113......",
    "31111111113......",
    "33333311133......",
    ".................",
    ".................",
    ".................",
    ".................",
    "......111........",
    "......111........",
)
ROOF = (5, 1, 2)
"""A block that only the minicube can pass under."""
BLOCKS = [
    ROOF,
    *((x, y, z) for y, row in enumerate(HEIGHTS) for x, top in enumerate(row) if top != "." for z in range(int(top))),
]
SPAWN = (1, 2, 4)
EXIT = (7, 14, 1)
PRISMS = ((7, 2, 1), (16, 3, 1))
SHRINKER = (3, 1, 1)
GROWER = (7, 1, 1)
CHECKPOINT = (9, 3, 1)
RESPAWN_Z = 2
CHECKPOINT_RADII = (0, 1)
BUTTON = (7, 6, 1)
BUMPER = (1, 5, 1)
"""With `--throw` it fires east."""
BUMPER_DELAY = 10
BUMPER_RATE = 30
FERRY = Shuttle(True, home=(11, 3, 1), away=(14, 3, 1), pause_at_home=30, pause_away=30)
EXIT_FERRY = Shuttle(False, home=(7, 12, 1), away=(7, 9, 1), pause_at_home=10, pause_away=30)
"""The button starts it."""
PISTON = Shuttle(True, home=(4, 7, 2), away=(1, 7, 2), pause_at_home=150, pause_away=10)
PLATFORMS = (FERRY, EXIT_FERRY, PISTON)

_FROM_CHECKPOINT_TO_EXIT = "sw roll:3 nw roll:2 sw roll:2 wait roll wait roll:2 coast"
ROUTES = {
    # Up the stairs, off the three-block ledge, both prisms, the checkpoint, both ferries, the button and the exit.
    "tour": f"se roll:8 sw roll se roll wait roll wait roll:2 nw roll wait roll wait roll:2 {_FROM_CHECKPOINT_TO_EXIT}",
    # Ledges of one, two and three blocks.
    "ledges": "se roll:2 sw roll coast ne roll se roll sw roll nw roll ne roll se roll:3 coast",
    # A hang, no climb with a block behind, and no roll under the roof.
    "walls": "nw press:40 coast sw roll se roll:2 sw roll se press:10 ne roll se roll:3 ne roll:2 nw press:10",
    # Shrinks, passes under the roof and grows.
    "resize": "ne roll se roll:2 roll:12 roll coast",
    # A prism, the checkpoint, a death off the edge, and on from the respawn to the exit.
    "death": f"se roll:10 coast {_FROM_CHECKPOINT_TO_EXIT}",
    # Stands in front of the bumper for longer than its rate.
    "bumper": "sw roll:4 se roll ne roll stop:35 coast",
    # The piston pushes the cube to the wall and crushes it, before any checkpoint.
    "crush": "sw roll:5 se roll stop:170 coast",
}
"""Each begins at the spawn. `tour` and `death` end at the exit."""
EVERY_ROUTE = " retry ".join(ROUTES.values())

_EAST = 4
_FIRST_WAYPOINT = 1


def on_course(script):
    """The switches that play a script on this level."""
    entries = [
        ("id", LEVEL_ID),
        ("spawn", *SPAWN),
        ("exit", *EXIT),
        *(("block", *block) for block in BLOCKS),
        *(("prism", *prism) for prism in PRISMS),
        ("checkpoint", *CHECKPOINT, RESPAWN_Z, *CHECKPOINT_RADII),
        ("resizer", *SHRINKER, 0),
        ("resizer", *GROWER, 1),
        ("bumper", *BUMPER, _EAST, BUMPER_DELAY, BUMPER_RATE),
    ]
    for platform in PLATFORMS:
        entries.append(("platform", int(platform.starts_with_level), _FIRST_WAYPOINT))
        entries += [("waypoint", *place, *ticks) for place, *ticks in platform.waypoints()]
    entries.append(("button", *BUTTON, PLATFORMS.index(EXIT_FERRY)))
    return "--map", ";".join(" ".join(map(str, entry)) for entry in entries), "--script", script


def write_course(folder, *switches):
    """Writes the level file of a game with those switches, of which only `--throw` matters. Returns its path."""
    size = (len(HEIGHTS[0]), len(HEIGHTS), 1 + max(z for _, _, z in BLOCKS))
    bare = level_bytes(id=LEVEL_ID, name="stand-in", size=size, blocks=BLOCKS, spawn=SPAWN, exit=EXIT, prisms=PRISMS)
    # The builder has no timetables, buttons or bumpers, so the lists that follow the exit are written here.
    exit_point = pack("3h", *EXIT)
    before_lists = bare[: bare.rindex(exit_point) + len(exit_point)]
    theme_and_music = bare[-3:]
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"level{LEVEL_ID}.bin"
    path.write_bytes(before_lists + _lists(bumper_fires="--throw" in switches) + theme_and_music)
    return path


def _platform(platform):
    waypoints = [pack("3hHH", *place, *ticks) for place, *ticks in platform.waypoints()]
    starts = 2 if platform.starts_with_level else 0
    return pack("BBhBB", starts, _FIRST_WAYPOINT, -1, 1, len(waypoints)) + b"".join(waypoints)


def _bumper(fires):
    never = pack("hh", -1, -1)
    east = pack("hh", BUMPER_DELAY, BUMPER_RATE) if fires else never
    return pack("B3h", fires, *BUMPER) + never + east + never + never


def _lists(bumper_fires):
    stays_down = 2
    lists = {
        "platforms": map(_platform, PLATFORMS),
        "bumpers": [_bumper(bumper_fires)],
        "falling platforms": [],
        "checkpoints": [pack("3hhBB", *CHECKPOINT, RESPAWN_Z, *CHECKPOINT_RADII)],
        "camera triggers": [],
        "prisms": [pack("3hB", *prism, 1) for prism in PRISMS],
        "first unused": [],
        "events": [pack("BhH", 0, PLATFORMS.index(EXIT_FERRY), 0)],
        "buttons": [pack("3Bh3B3h", 1, 0, stays_down, -1, 0, 0, 0, *BUTTON) + listed([pack("H", 0)])],
        "other cubes": [],
        "resizers": [pack("3hBB", *SHRINKER, 1, 0), pack("3hBB", *GROWER, 1, 1)],
        "second unused": [],
    }
    return b"".join(map(listed, lists.values()))
