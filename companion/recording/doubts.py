"""Looks at the game that were doubted and set aside. A recording keeps them, to show how the game writes its ticks."""

import struct
from enum import IntEnum
from typing import NamedTuple

MAX_DOUBTS = 100_000
"""In one recording. Later ones are not kept: by then they only repeat the lesson."""
_HEADER = struct.Struct("<HHI")
"""In place of a row's flags and time: the reason, how long the look lasted, and the time."""
_UNITS_PER_SECOND = 10_000
_LONGEST = 2**16 - 1


class Reason(IntEnum):
    """Why a look was not kept as a tick. The numbers are stored, and `docs/recording-format.md` explains each."""

    UNKNOWN = 0
    STILL_CHANGING = 1
    UNFINISHED = 2
    START_OF_NEXT = 3
    SEEN_TOO_BRIEFLY = 4
    TIMER_OUT_OF_STEP = 5
    VALUE_STOOD_STILL = 6
    NEXT_TICK_OVERDUE = 7
    HOLDS_PART_OF_NEXT = 8
    CHANGE_OF_EITHER_TICK = 9

    @classmethod
    def _missing_(cls, value: object) -> "Reason":
        return cls.UNKNOWN

    @property
    def cost_a_tick(self) -> bool:
        """Whether it was the best look at its tick, which therefore counts as missed."""
        return self >= Reason.SEEN_TOO_BRIEFLY


class Doubt(NamedTuple):
    reason: Reason
    seconds: float
    """When it was first seen, since the recording started."""
    lasted: float
    """For how many seconds it was seen to stay the same."""
    row: bytes
    """Read its values with `layout.value`. It holds no keys, and nothing of a table."""

    def to_row(self) -> bytes:
        lasted = min(round(self.lasted * _UNITS_PER_SECOND), _LONGEST)
        return _HEADER.pack(self.reason, lasted, round(self.seconds * 1000) % 2**32) + self.row[_HEADER.size :]

    @classmethod
    def from_row(cls, row: bytes) -> "Doubt":
        reason, lasted, milliseconds = _HEADER.unpack_from(row)
        return cls(Reason(reason), milliseconds / 1000, lasted / _UNITS_PER_SECOND, row)
