"""The attempts at one level: everybody's, and each player's with their bests."""

from collections.abc import Sequence
from functools import cached_property

from companion.runs.bests import Bests, BestSegment, Segment, best_segments, bests_among
from companion.runs.entry import Entry


class History:
    """One player's attempts at one level, oldest first, less those struck out. All are real, or all simulated."""

    def __init__(self, level_id: int | None, entries: Sequence[Entry] = ()) -> None:
        self.level_id, self.entries = level_id, entries

    @property
    def simulated(self) -> bool:
        return bool(self.entries) and self.entries[0].attempt.simulated

    @cached_property
    def bests(self) -> Bests:
        """None on a level that could not be told, since its attempts may be at different levels."""
        return bests_among(self.entries if self.level_id is not None else ())

    @cached_property
    def segments(self) -> dict[Segment, BestSegment]:
        return best_segments(self.entries if self.level_id is not None else ())


class LevelAttempts:
    """Everybody's attempts at one level, each once and oldest first."""

    def __init__(self, level_id: int | None, entries: Sequence[Entry] = ()) -> None:
        self.level_id, self.entries = level_id, entries
        players: dict[tuple[str | None, bool], list[Entry]] = {}
        for entry in entries:
            if not entry.note.struck:
                players.setdefault((entry.friend, entry.attempt.simulated), []).append(entry)
        self._histories = {key: History(level_id, theirs) for key, theirs in players.items()}

    def history(self, friend: str | None = None, *, simulated: bool = False) -> History:
        return self._histories.get((friend, simulated)) or History(self.level_id)

    def usual_history(self, friend: str | None = None) -> History:
        """The real attempts, or where there are none the simulated ones."""
        return self._histories.get((friend, False)) or self.history(friend, simulated=True)

    @property
    def players(self) -> list[tuple[str | None, bool]]:
        """What `history` takes, for each history that there is: the user's first, and real before simulated."""
        return sorted(self._histories, key=lambda player: (player[0] or "", player[1]))

    @property
    def friends(self) -> set[str]:
        return {name for name, _ in self._histories if name is not None}
