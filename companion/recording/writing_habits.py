"""How the game writes its ticks, as far as a recording's doubted looks show it."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from companion.game.layout import OTHER
from companion.recording.doubts import Doubt, Reason
from companion.recording.timeline import Timeline
from companion.sim.state import VALUES

WRITTEN_IN_A_TICK = ("timer", *VALUES, *(OTHER + name for name in VALUES))
ENOUGH_LOOKS = 8
"""To tell the order of writes by. A counter in the middle can pass for first or last in a few."""
MAX_EXAMINED = 5000


def clearly_more(these: int, those: int) -> bool:
    """Whether looks of one kind so outnumber the other kind that those can be put down to chance."""
    return these >= ENOUGH_LOOKS + 10 * those


@dataclass
class WritingHabits:
    reasons: Counter[Reason] = field(default_factory=Counter)
    counter_ahead: int = 0
    """Looks that showed a new tick's counter beside values of the tick before."""
    counter_behind: int = 0
    """Looks that showed the next tick's values beside the old counter."""
    longest_stall: float = 0.0
    """Seconds for which a half-written tick was seen to stay."""
    ticks_per_second: float | None = None

    @property
    def doubted(self) -> int:
        return self.reasons.total()

    @property
    def dropped(self) -> int:
        """Ticks that were seen, but never whole."""
        return sum(count for reason, count in self.reasons.items() if reason.cost_a_tick)

    @property
    def counter_order(self) -> str | None:
        """Where the counter is written: "first", "last" or "in the middle". None if too few looks show it."""
        if clearly_more(self.counter_ahead, self.counter_behind):
            return "first"
        if clearly_more(self.counter_behind, self.counter_ahead):
            return "last"
        return "in the middle" if min(self.counter_ahead, self.counter_behind) >= ENOUGH_LOOKS else None

    def sentences(self) -> list[str]:
        said = [f"The game played {self.ticks_per_second:.1f} ticks a second."] if self.ticks_per_second else []
        if not self.doubted:
            return [*said, "The recording holds no half-written tick, so the order of the game's writes is not known."]
        looks = f"ahead of the values in {self.counter_ahead:,} looks, and behind them in {self.counter_behind:,}"
        if self.counter_order:
            said.append(f"The tick counter is written {self.counter_order}: it was {looks}.")
        else:
            said.append(f"Too few looks show when the tick counter is written: it was {looks}.")
        if self.longest_stall:
            said.append(f"The longest stall inside a tick lasted at least {self.longest_stall * 1000:.1f} ms.")
        return [*said, f"Looks set aside: {self.doubted:,}. Ticks never seen whole: {self.dropped:,}."]


def writing_habits(timeline: Timeline) -> WritingHabits:
    habits = WritingHabits(Counter(doubt.reason for doubt in timeline.doubts()), ticks_per_second=_rate(timeline))
    times = timeline.ticks.milliseconds / 1000
    for doubt in islice(timeline.doubts(), MAX_EXAMINED):
        near = int(times.searchsorted(doubt.seconds))
        counter = timeline.description.layout.value(doubt.row, "tick")
        for index in range(max(near - 2, 0), min(near + 2, len(timeline))):
            if timeline.ticks.at("tick", index) == counter:
                ahead, behind = (_mixed_with(timeline, doubt, index, index + side) for side in (-1, 1))
                habits.counter_ahead += ahead and not behind
                habits.counter_behind += behind and not ahead
                if ahead or behind:
                    habits.longest_stall = max(habits.longest_stall, doubt.lasted)
    return habits


def _mixed_with(timeline: Timeline, doubt: Doubt, own: int, neighbour: int) -> bool:
    """Whether the look differs from its own tick, and only by showing values of the neighbouring one."""
    if not 0 <= neighbour < len(timeline) or timeline.span[max(own, neighbour)] != 1:
        return False
    ticks = timeline.ticks
    seen = {name: ticks.layout.value(doubt.row, name) for name in WRITTEN_IN_A_TICK}
    differing = [name for name in seen if seen[name] != ticks.at(name, own)]
    return bool(differing) and all(seen[name] == ticks.at(name, neighbour) for name in differing)


def _rate(timeline: Timeline) -> float | None:
    """Measured over stretches of a second, since single ticks come unevenly; the median leaves out pauses."""
    step = 30
    ticks = np.diff(timeline.position[::step])
    milliseconds = np.diff(timeline.ticks.milliseconds[::step])
    timed = milliseconds > 0
    return float(np.median(ticks[timed] * 1000 / milliseconds[timed])) if timed.any() else None
