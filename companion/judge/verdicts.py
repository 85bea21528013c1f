"""What can be said of a tick."""

from enum import IntEnum
from typing import NamedTuple

from companion.game.tick import Controls
from companion.sim.rules import Rule
from companion.sim.state import Phase, State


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
    HANGING_ON_A_WALL = 15
    SINKING_DOWN_A_WALL = 16
    ANOTHER_KEY_PRESSED = 17
    TURNING = 18
    AFTER_A_FALL = 19
    AFTER_A_STOP = 20

    @property
    def word(self) -> str:
        return self.name.lower() if self <= Verdict.MISMATCH else "unmodelled"

    @property
    def reason(self) -> str:
        return "" if self <= Verdict.MISMATCH else self.name.lower().replace("_", " ")


class Move(IntEnum):
    """What the cube is doing."""

    UNKNOWN = 0
    STANDING = 1
    ROLLING = 2
    CLIMBING = 3
    TURNING = 4
    LET_GO = 5
    """Still rolling forward, without the step's key."""
    FALLING_BACK = 6
    FALLING = 7
    HANGING = 8
    SINKING = 9
    BALANCING = 10
    RESIZING = 11

    @property
    def word(self) -> str:
        return self.name.lower().replace("_", " ")


class Stage(IntEnum):
    """Where in its movement a tick leaves the cube."""

    AT_REST = 0
    BETWEEN_STEPS = 1
    IN_MID_STEP = 2
    IN_A_FALL = 3


# Code that runs for every tick uses these bare names: Python 3.11 is slow to look a member up in its enum.
AT_REST, BETWEEN_STEPS, IN_MID_STEP, IN_A_FALL = Stage


class Wall(IntEnum):
    """Whether this step has been at the top of a wall, after which its values are not known."""

    NO = 0
    SLIPPED_BACK = 1
    HUNG = 2


class Belief(NamedTuple):
    """What the game's memory does not show, and the judge carries from one tick to the next."""

    stage: Stage = Stage.AT_REST
    phase: Phase = Phase.FLAT
    phase_is_sure: bool = True
    controls: Controls | None = None
    """As they were when the key last pushed the cube; None if that was not seen."""
    let_go: bool = False
    kept_speed: int = 0
    """The speed to go on with, while the game shows 0 or stands for a tick after a fall."""
    wall: Wall = Wall.NO
    balancing: bool = False
    prisms_due: int = 0
    """1 if the world has counted a prism that the cube has yet to show, and -1 the other way round."""
    expected: State | None = None
    """After a mismatch, what it should have shown. A return to that course is no second fault."""
    push_just_began: bool = False
    """This was the key's first tick, in which its byte may not show yet."""


class Trial(NamedTuple):
    """A rule that is not published met a tick which shows whether it is right."""

    rule: Rule
    held: bool


class Miss(NamedTuple):
    """The published tick that came closest to a mismatch."""

    began_from: State
    predicted: State


class Judgement(NamedTuple):
    """It holds no values unless it is a mismatch, so a few hundred different ones cover hours of play."""

    verdict: Verdict
    move: Move
    belief: Belief
    rule: Rule | None = None
    """The one that gave a match, or that failed."""
    phase: Phase = Phase.FLAT
    landed: bool = False
    """A step ended, or the first half of a climb did."""
    prism: bool = False
    trials: tuple[Trial, ...] = ()
    miss: Miss | None = None
    provisional: bool = False
    """The tick looks like a prism, and only the next one can say whether the world counted it."""
    key_shown_held: bool = False
    """A direction key is down, and the controls are as they were when the cube was last pushed."""
    user_rules: tuple[str, ...] = ()
    """The names of the user's own rules that predicted its values or, in a mismatch, that got one wrong."""
    unpredicted: tuple[str, ...] = ()
    """In a mismatch that only a user's rule judges: the values of which it says nothing."""

    @property
    def rule_title(self) -> str:
        if self.user_rules:
            return f"your rule: {'; '.join(self.user_rules)}"
        return self.rule.title if self.rule else ""
