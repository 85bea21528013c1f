"""Every rule of the simulation by name, with how well it is known."""

from enum import Enum, StrEnum


class Grade(StrEnum):
    PUBLISHED = "published"
    """On the EDGE wiki, or in the level format's public notes."""
    INFERRED = "inferred"
    """The key scripts in the game's levels need it."""
    GUESSED = "guessed"


class Rule(Enum):
    ROLL = "rolling", Grade.PUBLISHED, "With the key held, speed pushes the cube over its edge against gravity"
    START = "starting", Grade.PUBLISHED, "A movement from rest begins at the start speed and start angle"
    CLIMB = "climbing", Grade.PUBLISHED, "A climb has two halves, and speed does not grow in the first"
    STOP = "stopping", Grade.INFERRED, "A stop resets speed"
    LET_GO = "letting go", Grade.INFERRED, "With the key let go only gravity acts, so a tipped cube still lands"
    FALL_BACK = "falling back", Grade.INFERRED, "A cube that is let go before it tips falls back to rest"
    ABANDON = "abandoning a step", Grade.INFERRED, "Another key before the cube tips puts it back at rest"
    FINISH_STEP = "finishing a step", Grade.INFERRED, "Another key after the cube tips waits for the landing"
    TURN = "turning", Grade.INFERRED, "A turn resets speed"
    TURN_ANGLE_SPEED = "angle speed in a turn", Grade.GUESSED, "A turn resets angle speed"
    ROLL_ON = "rolling on after a fall", Grade.INFERRED, "Speed survives a fall, and angle speed does not"
    NEWER_KEY = "two keys", Grade.GUESSED, "The newer of two keys wins"
    WALL = "a block ahead", Grade.INFERRED, "A block ahead makes the move a climb"
    LOW_CEILING = "a block above and ahead", Grade.GUESSED, "A block above and ahead stops a flat roll"
    OVERHEAD = "a block overhead", Grade.GUESSED, "A block overhead stops any move"
    HANG = "hanging", Grade.INFERRED, "Against a wall two high the cube climbs to 90° and hangs"
    SINK = "sinking", Grade.INFERRED, "Let go in a climb, the cube sinks gradually"
    SINKING_LIMIT = "the speed of sinking", Grade.GUESSED, "A sinking cube turns back by at most 8192 a tick"
    HANG_VALUES = "values in a hang", Grade.GUESSED, "It hangs at the landing angle, with next to no angle speed"
    SHORT_DROP = "a short drop", Grade.INFERRED, "The cube rolls flat off a ledge, then drops one block in 5 ticks"
    LONG_DROP = "a long drop", Grade.GUESSED, "Two blocks take 9 ticks, three take 10, and more take 12"
    DEATH = "dying", Grade.PUBLISHED, "A cube that falls out of the level dies at height -20"
    RESPAWN = "respawning", Grade.GUESSED, "A tick later it is above its checkpoint, with things as they were then"
    CHECKPOINT = "checkpoints", Grade.GUESSED, "A checkpoint is taken once, within its radii and at its height"
    PRISM = "prisms", Grade.PUBLISHED, "A prism resets the count of steps and fills the boost timer"
    MINICUBE = "the minicube", Grade.PUBLISHED, "A minicube has its own speed, and takes three steps to a block"
    RESIZE = "resizing", Grade.GUESSED, "Resizing takes 8 ticks, and leaves the cube at rest in the block's middle"
    RIDE = "moving platforms", Grade.PUBLISHED, "A platform carries a cube that stands on it or climbs its side"
    LEAVE_PLATFORM = "leaving a platform", Grade.PUBLISHED, "The cube is put on the nearest block that holds it up"
    FALLING_PLATFORM = "falling platforms", Grade.PUBLISHED, "One goes a tick after its float time from the first touch"
    BUTTON = "buttons", Grade.PUBLISHED, "Any cube presses the button in its block, which sets off its events"
    UNDO = "leaving a button", Grade.GUESSED, "A button that undoes its events sends platforms back the way they came"
    SEQUENCE = "button sequences", Grade.GUESSED, "A sequence acts when all are down; one out of order lifts them all"
    OTHER_CUBE = "other cubes", Grade.PUBLISHED, "A trigger starts a holocube or darkcube, in time with its platform"
    ONE_OTHER_CUBE = "one other cube", Grade.GUESSED, "It replaces the one before; only a holocube can be started again"
    EXIT = "the exit", Grade.PUBLISHED, "The level ends when the cube is on the exit"

    __hash__ = object.__hash__  # quicker than an enum's own, and the judge hashes one for every tick

    def __init__(self, title: str, grade: Grade, statement: str) -> None:
        self.title, self.grade, self.statement = title, grade, statement
