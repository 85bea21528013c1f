"""How the simulated game marks the ticks that it gets wrong on purpose."""

from companion.game.rows import Field
from companion.memory.values import ValueType

FAULT_MARK = Field("deliberate_fault", "world", 0x8, ValueType())
FAULTY = 0xFA017
"""The mark's value in a tick that the simulated game gets wrong on purpose. The real game has no such mark."""
