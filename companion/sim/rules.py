"""Every rule of the simulation: its name, how well it is known, what it says, and what it might be instead.

The simulation runs a rule's alternative that the model has chosen, and the judge tries them all. The counts, the
open questions, the guided check and the manual's table all come from here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from companion.sim.constants import Constants
from companion.sim.rolling import roll_tick
from companion.sim.state import State

Does = TypeVar("Does")


class Grade(StrEnum):
    PUBLISHED = "published"
    """On the EDGE wiki, or in the level format's public notes."""
    INFERRED = "inferred"
    """The key scripts in the game's levels need it."""
    GUESSED = "guessed"
    NOT_KNOWN = "not known"
    """There is not even a guess. The simulation marks the tick, and goes on as if nothing had happened."""


PUBLISHED, INFERRED, GUESSED, NOT_KNOWN = Grade


class Alternative(NamedTuple, Generic[Does]):
    name: str
    """As a model file gives it."""
    does: Does
    accepted: bool = False
    """The question is wide open, so until a model settles it, a tick that fits this is a match too."""


class Task(NamedTuple):
    """What the guided check asks of a player, to have a rule tried."""

    title: str
    how: str
    needed: int = 1
    blocks: int | None = None
    """For a drop, its height."""


@dataclass(frozen=True, eq=False, repr=False)
class Rule(Generic[Does]):
    title: str
    grade: Grade
    statement: str
    occasions: str = "times"
    """What it is tried on, to follow "held in 3 of 5"."""
    reason: str = ""
    """Why the judge calls a tick unmodelled when the rule fails in it."""
    alternatives: tuple[Alternative[Does], ...] = ()
    """The first is what the statement says."""
    tasks: tuple[Task, ...] = ()
    needs_level: bool = False
    """Only the parallel simulation can try it."""

    @property
    def is_unsure(self) -> bool:
        return self.grade is GUESSED or self.grade is NOT_KNOWN

    def __repr__(self) -> str:
        return f"<{self.title}>"


_level_rule: Callable[..., Rule[None]] = partial(Rule, needs_level=True)


def _start_speed(speed: int, constants: Constants) -> int:
    return constants.start_speed


def _same_speed(speed: int, constants: Constants) -> int:
    return speed


def _half_the_gain(speed: int, constants: Constants) -> int:
    return constants.start_speed + (speed - constants.start_speed) // 2


def _no_speed(speed: int, constants: Constants) -> int:
    return 0


def _upright(landed: State, constants: Constants) -> tuple[int, int]:
    return constants.start_angle, 0


def _as_it_landed(landed: State, constants: Constants) -> tuple[int, int]:
    return landed.angle, landed.angle_speed


def _from_the_start_angle(landed: State, constants: Constants) -> tuple[int, int]:
    return constants.start_angle, landed.angle_speed


ROLL: Rule[None] = Rule(
    "rolling",
    PUBLISHED,
    "With the key held, speed pushes the cube over its edge against gravity",
    "ticks",
    tasks=(Task("Roll from rest", "Stand still, then hold a key for five blocks or more, a few times.", 90),),
)
START: Rule[None] = Rule("starting", PUBLISHED, "A movement from rest begins at the start speed and angle", "starts")
CLIMB: Rule[None] = Rule(
    "climbing",
    PUBLISHED,
    "A climb has two halves, and speed does not grow in the first",
    "ticks",
    tasks=(Task("Climb", "Roll up a step that is one block high, three times.", 36),),
)
PRISM: Rule[None] = Rule(
    "prisms",
    PUBLISHED,
    "A prism resets the count of steps and fills the boost timer",
    "prisms",
    tasks=(Task("Take a prism", "Roll through prisms with the key held.", 2),),
)
MINICUBE: Rule[None] = Rule(
    "the minicube",
    PUBLISHED,
    "A minicube has its own speed, and takes three steps to a block",
    "ticks",
    tasks=(Task("Shrink", "Shrink, and roll two blocks as the minicube.", 24),),
)
OTHER_CUBE: Rule[None] = Rule(
    "other cubes",
    PUBLISHED,
    "A trigger starts a holocube or darkcube, which gains speed without limit",
    "ticks",
    tasks=(Task("Meet a darkcube", "Let a darkcube or holocube roll some steps.", 40),),
)

# An alternative of these four takes the speed that the cube had, and gives the one that it goes on from.
# A stop has two such functions: for going on the same way as before, and for any other way.
STOP = Rule(
    "stopping",
    INFERRED,
    "A stop resets speed",
    "starts after a stop",
    "after a stop",
    (
        Alternative("resets speed", (_start_speed, _start_speed)),
        Alternative("keeps speed", (_same_speed, _same_speed), accepted=True),
        Alternative("keeps speed only straight on", (_same_speed, _start_speed), accepted=True),
    ),
    (Task("Stop", "Let go, wait until the cube stands, and roll on.", 3),),
)
TURN = Rule(
    "turning",
    INFERRED,
    "A turn resets speed",
    "turns",
    "turning",
    (
        Alternative("resets speed", _start_speed),
        Alternative("keeps speed", _same_speed, accepted=True),
        Alternative("keeps half of the speed gained", _half_the_gain),
    ),
    (Task("Turn", "While rolling, change to a key at right angles.", 3),),
)
ROLL_ON = Rule(
    "rolling on after a fall",
    INFERRED,
    "After a fall the cube rolls on at the speed that it fell with, and with no angle speed",
    "rolls on after a fall",
    "after a fall",
    (Alternative("keeps speed", _same_speed), Alternative("resets speed", _start_speed, accepted=True)),
)
PRESS_AGAIN = Rule(
    "pressing again",
    INFERRED,
    "Pressed again in mid-step, the key goes on from the speed that the cube had",
    "keys pressed again",
    "key let go",
    (
        Alternative("keeps speed", _same_speed),
        Alternative("resets speed", _start_speed, accepted=True),
        Alternative("begins at no speed", _no_speed, accepted=True),
    ),
)
TURN_ANGLE_SPEED = Rule(
    "angle speed in a turn",
    GUESSED,
    "A turn resets angle speed",
    "turns",
    "turning",
    # Each takes the values of the landing, and gives the angle and the angle speed that the turn begins from.
    (
        Alternative("is reset", _upright),
        Alternative("is kept", _as_it_landed, accepted=True),
        Alternative("is kept, from the start angle", _from_the_start_angle, accepted=True),
    ),
)
LET_GO = Rule(
    "letting go",
    INFERRED,
    "With the key let go only gravity acts, so a tipped cube still lands",
    "ticks with the key let go",
    "key let go",
    (Alternative("leaves it to gravity", partial(roll_tick, key_held=False)),),
)
# An alternative of these two says whether it happens at once.
FALL_BACK = Rule(
    "falling back",
    INFERRED,
    "A cube that is let go before it tips falls back to rest",
    "steps let go before tipping",
    "rolling back",
    (Alternative("rolls back", False), Alternative("is at rest at once", True, accepted=True)),
    (Task("Tap", "Tap a key so briefly that the cube falls back.", 3),),
)
ABANDON = Rule(
    "abandoning a step",
    INFERRED,
    "Another key before the cube tips puts it back at rest",
    "changes of key before tipping",
    "another key pressed",
    (Alternative("uses the tick", False), Alternative("begins the new step at once", True, accepted=True)),
)
SLIP_BACK = Rule(
    "slipping back",
    INFERRED,
    "A negative angle in a climb's second half puts the cube at the top of the first",
    "negative angles in a second half",
    "rolling back",
    (Alternative("goes to the first half", True), Alternative("stays in the second half", False, accepted=True)),
)
FINISH_STEP: Rule[None] = Rule(
    "finishing a step",
    INFERRED,
    "Another key after the cube tips waits for the landing",
    "ticks with another key after tipping",
    "another key pressed",
)
HANG: Rule[None] = Rule(
    "hanging",
    INFERRED,
    "Against a wall two high the cube climbs to 90° and hangs",
    "climbs that did not go over",
    tasks=(Task("Hang on a wall", "Push against a wall two blocks high for a second, then let go."),),
)
HANG_VALUES: Rule[None] = Rule("values in a hang", GUESSED, "A hanging cube stays at the landing angle", "hangs")
SINK: Rule[None] = Rule("sinking", INFERRED, "Let go in a hang, the cube sinks gradually", "hangs let go")
FALL_SPEED: Rule[None] = Rule("speed in a fall", INFERRED, "A falling cube keeps its speed", "ticks of a fall")
SHORT_DROP: Rule[None] = Rule(
    "a short drop",
    INFERRED,
    "The cube rolls flat off a ledge, then drops one block in 5 ticks",
    "drops of one block",
    tasks=(Task("Drop one block", "Roll off a ledge that is one block high.", blocks=1),),
)
LONG_DROP: Rule[None] = Rule(
    "a long drop",
    GUESSED,
    "Two blocks take 9 ticks and three take 10. Then a fall has a greatest speed, so that sixteen take 19",
    "longer drops",
    tasks=(
        Task("Drop two blocks", "Roll off a ledge that is two blocks high.", blocks=2),
        Task("Drop three blocks", "Roll off a ledge that is three blocks high.", blocks=3),
    ),
)
RESIZE: Rule[None] = Rule(
    "resizing", GUESSED, "Resizing takes 8 ticks, and leaves the cube at rest in the block's middle", "changes of size"
)
UNKNOWN_ACTION: Rule[None] = Rule("an unknown action", NOT_KNOWN, "What an action does that the memory map lacks")
LAST_CHECKPOINT: Rule[None] = Rule(
    "going back to a checkpoint",
    NOT_KNOWN,
    "Whether choosing the last checkpoint in the pause menu counts as a death",
    tasks=(Task("Go back to a checkpoint", "Pass one, roll on, pause, and choose the last checkpoint."),),
)

SINKING_LIMIT = _level_rule(
    "the speed of sinking", GUESSED, "Against a wall two high, a sinking cube turns back by at most 8192 a tick"
)
NEWER_KEY = _level_rule("two keys", GUESSED, "The newer of two keys wins")
FLOOR = _level_rule("the floor", PUBLISHED, "A cube with any part over a floor is held up, and any other falls")
WALL = _level_rule("a block ahead", INFERRED, "A block ahead makes the move a climb")
BLOCK_BEHIND = _level_rule("a block behind", PUBLISHED, "There is no climb with a block behind")
LOW_CEILING = _level_rule("a block above and ahead", GUESSED, "A block above and ahead stops a flat roll")
OVERHEAD = _level_rule("a block overhead", GUESSED, "A block overhead stops any move")
DEATH = _level_rule("dying", PUBLISHED, "A cube that falls out of the level dies at height -20")
CRUSH = _level_rule("being crushed", PUBLISHED, "A cube that a platform leaves no room dies")
RESPAWN = _level_rule(
    "respawning",
    GUESSED,
    "A tick after its death the cube is above its checkpoint, with things as they were then",
    tasks=(Task("Respawn", "Pass a checkpoint, fall off the level, and roll on when you are back."),),
)
CHECKPOINT = _level_rule("checkpoints", GUESSED, "A checkpoint is taken once, within its radii and at its height")
RIDE = _level_rule(
    "moving platforms",
    PUBLISHED,
    "A platform keeps to its timetable, and carries a cube that stands on it or climbs its side",
    tasks=(Task("Ride a platform", "Roll onto a moving platform, stand on it while it moves, and roll off."),),
)
LEAVE_PLATFORM = _level_rule("leaving a platform", PUBLISHED, "The cube is put on the nearest block that holds it up")
FALLING_PLATFORM = _level_rule("falling platforms", PUBLISHED, "One goes a tick after its float time from first touch")
BUTTON = _level_rule(
    "buttons",
    PUBLISHED,
    "Any cube presses the button in its block, which sets off its events",
    tasks=(Task("Press a button", "Roll onto a button, and then ride what it set going."),),
)
UNDO = _level_rule("leaving a button", GUESSED, "A button that undoes its events sends platforms back as they came")
SEQUENCE = _level_rule("button sequences", GUESSED, "A sequence acts when all are down; one out of order lifts them")
ONE_OTHER_CUBE = _level_rule("one other cube", GUESSED, "It replaces the one before; only a holocube starts again")
EXIT = _level_rule("the exit", PUBLISHED, "The level ends when the cube is on the exit")
YOURS = _level_rule("your own rule", GUESSED, "A rule in your model file gives the values that it names")
BUMPER = _level_rule(
    "bumpers",
    NOT_KNOWN,
    "When a bumper throws the cube, how far and how fast",
    tasks=(Task("Be thrown", "Stand in front of a bumper until it throws you."),),
)
PUSHED = _level_rule(
    "being pushed",
    NOT_KNOWN,
    "What a platform or a darkcube does to a cube in its way",
    tasks=(Task("Be pushed", "Stand in the way of a moving block, with room behind you."),),
)
CARRIED = _level_rule("being carried", NOT_KNOWN, "What moves a cube that typed keys only put somewhere")
OPPOSITE_KEY = _level_rule("the opposite key", NOT_KNOWN, "What the opposite key does in mid-step")
MINICUBE_CLIMB = _level_rule("the minicube's climbs", NOT_KNOWN, "How the minicube climbs")

RULES: dict[str, Rule[Any]] = {name.lower(): rule for name, rule in globals().items() if isinstance(rule, Rule)}
"""All of the above, by the names that JSON gives them."""
