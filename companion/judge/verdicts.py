"""What can be said of a tick."""

from enum import IntEnum
from typing import Any, NamedTuple

from msgspec import Struct

from companion.game.tick import Controls
from companion.level.model import Direction
from companion.sim.moves import Motion
from companion.sim.rules import Rule
from companion.sim.state import FLAT, Phase, State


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


class Wall(IntEnum):
    """Whether this step has been at the top of a wall, after which its values are not known."""

    NO = 0
    SLIPPED_BACK = 1
    HUNG = 2


NO_VALUES = State(0, 0, 0, 0, 0)


class Belief(Struct, frozen=True):
    """What the game's memory does not show, and the judge carries from one tick to the next."""

    cube: Motion = Motion(NO_VALUES)
    """The simulation's cube, but for the five values."""
    phase_is_sure: bool = True
    controls: Controls | None = None
    """As they were when the key last pushed the cube; None if that was not seen."""
    keys_show: bool = False
    """The player is on the keyboard, so no key down means none held."""
    let_go: bool = False
    wall: Wall = Wall.NO
    balancing: bool = False
    prisms_due: int = 0
    """1 if the world has counted a prism that the cube has yet to show, and -1 the other way round."""
    errors: State | None = None
    """Those of a mismatch. A return to the course from before it is no second fault."""
    push_just_began: bool = False
    """This was the key's first tick, in which its byte may not show yet."""


class Trial(NamedTuple):
    """A rule that is not published met a tick which shows whether it is right."""

    rule: Rule[Any]
    held: bool
    """As the model has it."""
    fitted: tuple[str, ...] = ()
    """The names of the alternatives that give the tick."""


class Judgement(Struct, frozen=True):
    """It holds differences and no values, so a few thousand different ones cover hours of play."""

    verdict: Verdict
    move: Move
    belief: Belief
    keys: tuple[Direction | None, ...] = ()
    """What the player held, in each tick since the one before. Empty if a gap hides that."""
    rule: Rule[Any] | None = None
    """The one that gave a match, or that failed."""
    phase: Phase = FLAT
    landed: bool = False
    """A step ended, or the first half of a climb did."""
    prism: bool = False
    trials: tuple[Trial, ...] = ()
    errors: State | None = None
    """What was seen, less what the model predicts. A match has them only by an alternative that is not the model's."""
    provisional: bool = False
    """The tick looks like a prism, and only the next one can say whether the world counted it."""
    key_shown_held: bool = False
    """A direction key is down, and the controls are as they were when the cube was last pushed."""
    waited: bool = False
    """The cube showed the values that a step starts from, and made no move yet."""
    put_back: bool = False
    """The cube was put here by a respawn, a retry or a new level."""
    routine: bool = False
    """See `routine.py`."""
    user_rules: tuple[str, ...] = ()
    """The names of the user's own rules that predicted its values or, in a mismatch, that got one wrong."""
    unpredicted: tuple[str, ...] = ()
    """In a mismatch that only a user's rule judges: the values of which it says nothing."""

    @property
    def misses(self) -> State | None:
        """The errors of a mismatch, or of a rule that failed."""
        return None if self.verdict is Verdict.MATCH else self.errors

    @property
    def rule_title(self) -> str:
        if self.user_rules:
            return f"your rule: {'; '.join(self.user_rules)}"
        return self.rule.title if self.rule else ""
