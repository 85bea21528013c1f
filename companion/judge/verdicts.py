"""What can be said of a tick."""

from enum import IntEnum, IntFlag


class Verdict(IntEnum):
    """All but the first two are `unmodelled`, and name what in the game's state puts the tick outside the rules."""

    MATCH = 0
    MISMATCH = 1
    STANDING = 2
    FALLING = 3
    RESIZING = 4
    UNKNOWN_ACTION = 5
    BALANCING_ON_AN_EDGE = 6
    ROLLING_BACK = 7
    RESPAWN = 8
    FIRST_TICK_SEEN = 9
    LONG_GAP = 10
    NOT_IN_PLAY = 11
    UNREADABLE = 12
    NO_SUCH_CUBE = 13
    KEY_LET_GO = 14
    """Or changed, in mid-step, while the cube still rolls forward."""

    @property
    def word(self) -> str:
        return self.name.lower() if self <= Verdict.MISMATCH else "unmodelled"

    @property
    def reason(self) -> str:
        return "" if self <= Verdict.MISMATCH else self.name.lower().replace("_", " ")


class Event(IntFlag):
    """What the player did or the cube went through in a tick."""

    STARTED = 1
    PRISM = 2
    LANDED = 4
    """A step, or half of a climb, ended."""
    UNDISTURBED = 8
    """The cube was rolling a tick ago and still is, and nothing in the game's state suspends the rules."""
