"""Which stretch of the tick axis is shown, where the cursors are, and playback."""

from psygnal import Signal

from companion.recording.timeline import Timeline
from companion.times import TICKS_PER_SECOND

RATES = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
USUAL_WIDTH, NARROWEST = 240.0, 10.0
MARGIN = 0.02
"""The share of the view that is left empty beside what is fitted in it."""
ANCHOR = 0.82
"""Where across the view a moving cursor stays, leaving room for the forecast."""


class Viewport:
    changed = Signal()
    """Sent by every method that changes anything."""

    def __init__(self, timeline: Timeline, *, live: bool, width: float = USUAL_WIDTH) -> None:
        self._timeline = timeline
        self.live = self.following = live
        self.playing = False
        self.rate = 1.0
        self.width = width
        self.second: int | None = None
        self.opened: range | None = None
        """The indexes of the attempt that is open: play stops or loops at its end. Leaving it closes it."""
        self._loop = False
        self._cursor = 0
        self._playhead = float(timeline.position[0]) if len(timeline) else 0.0
        self._left = self._playhead - MARGIN * width

    @property
    def cursor(self) -> int | None:
        """The index of the tick under the cursor; None while there are no ticks."""
        last = len(self._timeline) - 1
        return None if last < 0 else last if self.following else min(self._cursor, last)

    @property
    def left(self) -> float:
        if self.following and len(self._timeline):
            return float(self._timeline.position[-1]) - ANCHOR * self.width
        return self._left

    @property
    def moving(self) -> bool:
        return self.playing or self.following

    @property
    def looping(self) -> bool:
        return self._loop and self.opened is not None

    def open(self, indexes: range, cursor: int) -> None:
        """Fits an attempt in the view."""
        self._stop_following()
        first, last = self._timeline.position[[indexes[0], indexes[-1]]].tolist()
        self.opened, self.width = indexes, max((last - first) / (1 - 2 * MARGIN), NARROWEST)
        self._left = (first + last - self.width) / 2
        self.seek(cursor)

    def set_looping(self, looping: bool) -> None:
        self._loop = looping
        self.changed.emit()

    def between_cursors(self) -> tuple[int, int] | None:
        """The indexes from one cursor to the other, as a start and a stop."""
        if self.cursor is None or self.second is None:
            return None
        return min(self.cursor, self.second), min(max(self.cursor, self.second) + 1, len(self._timeline))

    def follow(self) -> None:
        self.playing = False
        if self.live:
            if self.opened:  # the width was the attempt's, not the user's choice
                self.opened, self.width = None, USUAL_WIDTH
            self.following = True
            self.changed.emit()
        else:
            self.seek(len(self._timeline) - 1)

    def seek(self, index: int) -> None:
        """Moves the cursor, and the view if the cursor would leave it."""
        if not len(self._timeline):
            return
        self._stop_following()
        self._cursor = max(0, min(index, len(self._timeline) - 1))
        self._playhead = float(self._timeline.position[self._cursor])
        if self.opened and self._cursor not in self.opened:
            self.opened = None
        if not self._left <= self._playhead <= self._left + self.width:
            self._left = max(self._playhead - self.width / 2, float(self._timeline.position[0]) - MARGIN * self.width)
        self.changed.emit()

    def place_second(self, index: int | None) -> None:
        self.second = index
        self.changed.emit()

    def step(self, ticks: int) -> None:
        self.playing = False
        self.seek((self.cursor or 0) + ticks)

    def toggle_play(self) -> None:
        if self.moving:
            self.step(0)
        else:
            self.play()

    def play(self) -> None:
        """At the end, it begins again."""
        if self.opened and self.cursor == self.opened[-1]:
            self.seek(self.opened[0])
        elif not self.live and self.cursor == len(self._timeline) - 1:
            self.seek(0)
        self.playing = self.cursor is not None
        self.changed.emit()

    def change_rate(self, notches: int) -> None:
        self.set_rate(RATES[max(0, min(RATES.index(self.rate) + notches, len(RATES) - 1))])

    def set_rate(self, rate: float) -> None:
        self.rate = rate
        self.changed.emit()

    def move_to(self, timeline: Timeline) -> None:
        """To the whole of a recording whose start was on show. Ticks keep their indexes."""
        self._timeline = timeline

    def advance(self, seconds: float) -> None:
        if not self.playing:
            return
        position = self._timeline.position
        self._playhead += seconds * TICKS_PER_SECOND * self.rate
        # The last tick is on show for as long as any other before a loop begins again.
        if self.opened and self._playhead >= position[self.opened[-1]] + self._loop:
            self.playing = self._loop
            self.seek(self.opened[0] if self._loop else self.opened[-1])
            return
        if not self.opened and self._playhead >= position[-1]:
            self.follow()
            return
        self._cursor = int(position.searchsorted(int(self._playhead), "right")) - 1
        following = position[min(self._cursor + 1, len(position) - 1)]
        if following - self._playhead > TICKS_PER_SECOND:  # nobody wants to watch a long gap
            self._playhead = float(following - TICKS_PER_SECOND)
        end_in_sight = self.opened and position[self.opened[-1]] <= self._left + self.width
        if not self._left <= self._playhead <= self._left + (1 if end_in_sight else ANCHOR) * self.width:
            self._left = self._playhead - ANCHOR * self.width
        self.changed.emit()

    def look_at(self, left: float, width: float) -> None:
        """Pans or zooms. Zooming keeps up with a live game; panning leaves it."""
        if not len(self._timeline):
            return
        first, last = self._timeline.position[[0, -1]].tolist()
        zoomed = abs(width - self.width) > 1e-6 * width
        allowed = max(NARROWEST, min(width, max(1.3 * (last - first), 4 * USUAL_WIDTH)))
        if not zoomed:
            self._stop_following()
            self.playing = False
        elif allowed == self.width:
            return
        self.width = allowed
        self._left = max(first - 0.9 * allowed, min(left, last - 0.1 * allowed))
        self.changed.emit()

    def zoom(self, factor: float) -> None:
        self.look_at(self._playhead - (self._playhead - self.left) * factor, self.width * factor)

    def show_all(self) -> None:
        if len(self._timeline):
            first, last = self._timeline.position[[0, -1]].tolist()
            share = ANCHOR - MARGIN if self.following else 1 - 2 * MARGIN
            self.opened, self.width = None, max((last - first) / share, NARROWEST)
            self._left = first - MARGIN * self.width
            self.changed.emit()

    def _stop_following(self) -> None:
        if self.following and (cursor := self.cursor) is not None:
            self._left, self._cursor = self.left, cursor
            self._playhead = float(self._timeline.position[cursor])
            self.following = False
