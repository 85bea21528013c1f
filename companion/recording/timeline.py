"""A run of the game as columns. Live capture, the demo and a replay all fill one of these."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from companion.errors import CompanionError
from companion.expressions.syntax import Expression
from companion.game.layout import STANDARD
from companion.game.rows import IS_TICK, STARTS_RUN, WORD, Field, Layout, milliseconds_of, moved_in_time
from companion.game.tick import DIRECTION_KEYS
from companion.game.watches import renamed
from companion.recording.columns import FLAGS_WORD, TIME_WORD, Columns, words_of
from companion.recording.description import USUAL_FIELDS, Description
from companion.recording.doubts import MAX_DOUBTS, Doubt
from companion.recording.packing import Pack, as_words
from companion.recording.reader import read_contents
from companion.recording.row_store import RowStore
from companion.recording.series import Growing

MAX_GAP = 1_000_000
"""A counter that leaps further than this (nine hours) has jumped; those ticks were never played."""
START_SIZE = 2**19
"""The bytes that `Timeline.open_start` reads: a few minutes of play."""
PAUSE_BETWEEN = 1000
"""Milliseconds. Each start of the game counts its time from 0, so it is moved to this long after the one before."""
UNPACKED_ON_OPENING = (*USUAL_FIELDS, *DIRECTION_KEYS)

Progress = Callable[[int, int], None]
"""Told the work done and the total. It may raise to cancel."""


def unreported(done: int, total: int) -> None:
    """For when nobody follows the progress."""


class Timeline:
    def __init__(
        self,
        description: Description,
        packs: Sequence[Pack] = (),
        losses: Sequence[str] = (),
        doubts: Sequence[Pack] = (),
        progress: Progress = unreported,
        unpack: Iterable[str] = UNPACKED_ON_OPENING,
    ) -> None:
        """Fields that are not in `unpack` are unpacked when first asked for, which takes another pass over the rows."""
        self.description = description
        self.losses = list(losses)
        """What is missing from the file that this was read from."""
        self._channels: Mapping[str, Expression] = {}
        self.store = RowStore(packs)
        self._doubts = RowStore(doubts)
        words = np.array(sorted({FLAGS_WORD, TIME_WORD} | words_of(description.layout, ("tick", *unpack))))
        self.ticks = Columns(self.store, description.layout, words)
        self.between = Columns(self.store, description.layout, words)
        """Rows for changes that came with no tick: menus, pause, loading, the clear screen."""
        self._axis = Growing(2, np.int64, len(self.store))
        self._missed_in_gaps = 0
        self.ticks.reserve(len(self.store))
        for first, batch in self.store.batches(words, 0, len(self.store)):
            self._sort(first, batch, picked=True)
            progress(first + batch.shape[1], len(self.store))
        self._extend_axis()

    @classmethod
    def open(
        cls, path: Path, progress: Progress = unreported, unpack: Iterable[str] = UNPACKED_ON_OPENING
    ) -> "Timeline":
        contents = read_contents(path)
        return cls(contents.description, contents.packs, contents.losses, contents.doubts, progress, unpack)

    @classmethod
    def open_start(cls, path: Path) -> "Timeline | None":
        """The first minutes of a long recording, to show while `open` reads it all. Its ticks keep their indices.

        None if the file is short, or its start cannot be read alone.
        """
        with suppress(OSError, CompanionError):
            if path.stat().st_size > 8 * START_SIZE:
                contents = read_contents(path, START_SIZE)
                return cls(contents.description, contents.packs, contents.losses, contents.doubts)
        return None

    def __len__(self) -> int:
        return len(self.ticks)

    @property
    def channels(self) -> Mapping[str, Expression]:
        """The user's derived channels, by name. Each may use those before it."""
        return self._channels

    @channels.setter
    def channels(self, channels: Mapping[str, Expression]) -> None:
        self._channels = channels
        self._use(self.description)

    @property
    def missed(self) -> int:
        """Ticks that the game played and that are not held."""
        return self._missed_in_gaps + self.description.missed_at_ends

    @property
    def position(self) -> np.ndarray:
        """Each tick's place on an axis that follows the game's counter but never runs back."""
        return self._axis.column(0)

    @property
    def span(self) -> np.ndarray:
        """Ticks since the one held before: 1, more after a gap, and 0 where nothing leads up to it."""
        return self._axis.column(1)

    def clock(self, milliseconds: int) -> float:
        """A row's time, in seconds since 1970."""
        return self.description.started.timestamp() + int(milliseconds) / 1000

    def between_ticks(self, first: int, last: int) -> slice:
        """Those of `between` that came after one tick and before another. Either may lie just outside the ticks."""
        ticks = self.ticks.rows
        between = self.between.rows
        low = between.searchsorted(ticks[first]) if first >= 0 else 0
        high = between.searchsorted(ticks[last]) if last < len(ticks) else len(between)
        return slice(int(low), int(high))

    def copier(self) -> Callable[[], "Timeline"]:
        """Quickly takes the rows as they are now. The slow part, making a copy of them, may then run in any thread."""
        description = self.description
        channels = self.channels
        losses = list(self.losses)
        packs = self.store.packs()
        doubts = self._doubts.packs()

        def make() -> Timeline:
            copy = Timeline(description, packs, losses, doubts)
            copy.channels = channels
            return copy

        return make

    def index_at(self, position: float) -> int:
        """The held tick nearest to a place on the axis."""
        axis = self.position
        after = min(int(axis.searchsorted(int(position + 0.5))), len(axis) - 1)
        return after - 1 if after > 0 and position - axis[after - 1] < axis[after] - position else after

    def last_row(self) -> bytes | None:
        return self.store.row(len(self.store) - 1, self.ticks.layout.size // WORD) if len(self.store) else None

    def append(self, rows: Iterable[bytes]) -> None:
        rows = list(rows)
        if not rows:
            return
        first = len(self.store)
        for row in rows:
            self.store.append(row)
        self._sort(first, as_words(rows).T, picked=False)
        self._extend_axis()

    def doubts(self) -> Iterator[Doubt]:
        """The looks that were set aside, oldest first."""
        rows = self._doubts.rows(0, len(self._doubts), self.description.layout.size // WORD)
        return map(Doubt.from_row, islice(rows, MAX_DOUBTS))

    def add_doubts(self, doubts: Iterable[Doubt]) -> None:
        for doubt in islice(doubts, max(MAX_DOUBTS - len(self._doubts), 0)):
            self._doubts.append(doubt.to_row())

    def drop_last_tick(self) -> None:
        """Takes back the newest row, which must be a tick."""
        self._missed_in_gaps -= max(int(self.span[-1]) - 1, 0)
        self.store.drop_last()
        self.ticks.truncate(len(self) - 1)
        self._axis.truncate(len(self))

    def describe(self, description: Description) -> None:
        """Takes on a later description of the same rows. Fields named since opening are kept."""
        kept = self.description.layout.fields.values()
        self._use(replace(description, layout=description.layout.extended(fields=kept)))

    def add_fields(self, fields: Iterable[Field]) -> None:
        """Names more of the bytes that the rows already hold."""
        self._use(replace(self.description, layout=self.description.layout.extended(fields=fields)))

    def remove_field(self, name: str) -> None:
        layout = self.description.layout
        kept = (field for field in layout.fields.values() if field.name != name)
        self._use(replace(self.description, layout=Layout(layout.blocks.values(), kept)))

    def _use(self, description: Description) -> None:
        """A field that came with a table or a recording gives way to a channel of its name, as `NAME_field`."""
        layout = description.layout
        if clashing := (layout.fields.keys() & self._channels) - STANDARD.fields.keys():
            fields = (renamed(each) if name in clashing else each for name, each in layout.fields.items())
            description = replace(description, layout=Layout(layout.blocks.values(), fields))
        self.description = description
        self.ticks.use(description.layout)
        self.between.use(description.layout)

    def _sort(self, first: int, words: np.ndarray, *, picked: bool) -> None:
        rows = np.arange(first, first + words.shape[1])
        is_tick = (words[FLAGS_WORD] & IS_TICK) != 0
        if is_tick.all():
            self.ticks.add(rows, words, picked=picked)
        else:
            self.ticks.add(rows[is_tick], words[:, is_tick], picked=picked)
            self.between.add(rows[~is_tick], words[:, ~is_tick], picked=picked)

    def _extend_axis(self) -> None:
        done = self._axis.length
        if done == len(self):
            return
        counter = self.ticks.values("tick", max(done - 1, 0)).astype(np.int64)
        span = counter[1:] - counter[:-1]
        if not done:
            span = np.concatenate(([0], span))
        span *= (span > 0) & (span <= MAX_GAP) & (self.ticks.word(FLAGS_WORD)[done:] & STARTS_RUN == 0)
        advance = np.maximum(span, 1).cumsum()
        self._missed_in_gaps += int(advance[-1]) - len(span)
        origin = self.position[-1] if done else counter[0] - 1
        self._axis.append(np.array((origin + advance, span)))


def joined(parts: Sequence[Timeline]) -> Timeline:
    """Play from several starts of the game as one timeline, so that a restart costs the guided check nothing."""
    if len(parts) == 1:
        return parts[0]
    whole = Timeline(replace(parts[0].description, layout=STANDARD))
    shift = 0
    for part in parts:
        rows = [moved_in_time(row, shift) for row in part.store.rows(0, len(part.store), STANDARD.size // WORD)]
        if len(part):
            first = part.ticks.rows[0]
            rows[first] = bytes([rows[first][0] | STARTS_RUN]) + rows[first][1:]
        whole.append(rows)
        whole.add_doubts(each._replace(seconds=each.seconds + shift / 1000) for each in part.doubts())
        shift = milliseconds_of(rows[-1]) + PAUSE_BETWEEN if rows else shift
    return whole
