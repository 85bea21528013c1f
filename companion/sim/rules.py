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

    def __init__(self, title: str, grade: Grade, statement: str) -> None:
        self.title, self.grade, self.statement = title, grade, statement
