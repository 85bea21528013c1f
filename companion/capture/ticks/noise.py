"""Telling the game's ticks from bytes that change for other reasons, such as with each drawn frame."""

import numpy as np

from companion.capture.ticks.look import BLOCKS, Look
from companion.game.layout import STANDARD
from companion.game.rows import WORD

CHANGES_PER_TICK, NOISY_EXCESS = 1.3, 8
"""A word may change 1.3 times a tick. Once it is 8 changes over that allowance, it is noise."""

_ABSENT = [bytes(block.size) for block in BLOCKS]
_NAMED = {
    (field.block, (field.offset - STANDARD.blocks[field.block].start) // WORD) for field in STANDARD.fields.values()
}
_UNNAMED = np.array([(block.name, n) not in _NAMED for block in BLOCKS for n in range(block.size // WORD)])


def _words(look: Look) -> np.ndarray:
    return np.frombuffer(b"".join([data or absent for data, absent in zip(look, _ABSENT, strict=True)]), "<u4")


class Noise:
    """A burst writes a word once, so one that changes more often than the game ticks says nothing of bursts.

    Such words are still recorded. A named field is never taken for noise.
    """

    def __init__(self) -> None:
        self.found = False
        self._excess = np.zeros(len(_UNNAMED))
        self._heeded = np.ones(len(_UNNAMED), bool)

    def differences(self, old: Look, new: Look) -> np.ndarray:
        """For each word, whether it differs and is not noise."""
        return np.asarray((_words(old) != _words(new)) & self._heeded)

    def matters(self, old: Look, new: Look, periods: float) -> bool:
        """Learns from a change that came `periods` ticks after the last, and says whether it is more than noise."""
        changed = _words(old) != _words(new)
        self._excess = np.maximum(self._excess - CHANGES_PER_TICK * periods, 0) + changed
        if self._excess.max() > NOISY_EXCESS:
            self._heeded &= ~(_UNNAMED & (self._excess > NOISY_EXCESS))
            self.found = not self._heeded.all()
        return bool((changed & self._heeded).any()) or old.count(None) != new.count(None)
