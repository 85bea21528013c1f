"""Some of a timeline's rows, field by field."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from companion.game.rows import WORD, Field, Layout
from companion.memory.values import NUMBERS, ValueType
from companion.recording.packing import pick
from companion.recording.row_store import RowStore
from companion.recording.series import Growing

FLAGS_WORD = 0
TIME_WORD = 1


def words_of(layout: Layout, names: Iterable[str]) -> set[int]:
    """The words of a row that hold the fields, and those that say whether they could be read."""
    words = set()
    for name in names:
        field = layout.fields[name]
        at = layout.place(field)
        words.add(layout.marker_of(field) // WORD)
        words.update(range(at // WORD, (at + field.type.size - 1) // WORD + 1))
    return words


class _Place(NamedTuple):
    marker: int
    """The word that says whether the field could be read."""
    word: int
    shift: int
    """Bytes into that word."""
    type: ValueType
    dtype: str | None
    """If its values are a plain view of that one word."""


def _place_of(field: Field, layout: Layout) -> _Place:
    word, shift = divmod(layout.place(field), WORD)
    kind = field.type
    viewable = kind.kind in NUMBERS and kind.size <= WORD and shift % kind.size == 0
    return _Place(layout.marker_of(field) // WORD, word, shift, kind, NUMBERS[kind.kind] if viewable else None)


class Columns:
    """A field is unpacked when first asked for, and kept up to date from then on.

    Arrays handed out are views: they are good until the next row is added.
    """

    def __init__(self, store: RowStore, layout: Layout, words: np.ndarray | None = None) -> None:
        self.layout = layout
        self._store = store
        self._rows = Growing(1, np.int32)
        self._groups: list[tuple[np.ndarray, Growing]] = []
        self._words: dict[int, tuple[Growing, int]] = {}
        self._places: dict[str, _Place] = {}
        self._stacks: dict[tuple[int, ...], list[tuple[Growing, np.ndarray, np.ndarray]]] = {}
        if words is not None:
            self._add_group(words)

    def __len__(self) -> int:
        return self._rows.length

    @property
    def rows(self) -> np.ndarray:
        """Each one's index among all the rows of the timeline."""
        return self._rows.column(0)

    @property
    def milliseconds(self) -> np.ndarray:
        """Since the recording started."""
        return self.word(TIME_WORD)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.values(name)

    def values(self, name: str, start: int = 0, stop: int | None = None) -> np.ndarray:
        """Zero where the field could not be read: see `readable`."""
        return self._read(self._locate(name), start, stop)

    def readable(self, name: str, start: int = 0, stop: int | None = None) -> np.ndarray:
        return np.asarray(self.word(self._locate(name).marker)[start:stop] == 1)

    def unnamed(self, field: Field, start: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
        """`values` and `readable` for a field that is not in the layout, but lies in its blocks."""
        place = _place_of(field, self.layout)
        return self._read(place, start, stop), self.word(place.marker)[start:stop] == 1

    def at(self, name: str, index: int) -> int | None:
        """One whole-number value, or None where it could not be read."""
        return int(self.values(name, index, index + 1)[0]) if self.readable(name, index, index + 1)[0] else None

    def word(self, word: int) -> np.ndarray:
        if word not in self._words:
            self.load_words({word})
        group, index = self._words[word]
        return group.column(index)

    def stacked(self, words: tuple[int, ...], start: int, stop: int) -> np.ndarray:
        """A new (words, rows) array of signed numbers. It is quick even for one row, which a live tick needs."""
        if words not in self._stacks:
            self.load_words(set(words))
            places: dict[Growing, list[tuple[int, int]]] = {}
            for line, word in enumerate(words):
                group, index = self._words[word]
                places.setdefault(group, []).append((line, index))
            self._stacks[words] = [
                (group, np.array(pairs)[:, 0], np.array(pairs)[:, 1]) for group, pairs in places.items()
            ]
        stack = np.empty((len(words), stop - start), "<u4")
        for group, lines, indexes in self._stacks[words]:
            stack[lines] = group.data[indexes, start:stop]
        return stack.view("<i4")

    def raw(self, index: int) -> bytes:
        return self._store.row(int(self.rows[index]), self.layout.size // WORD)

    def load(self, names: Iterable[str]) -> None:
        """Unpacks several fields in one pass."""
        if new := [name for name in names if name not in self._places]:
            self.load_words(words_of(self.layout, new))

    def part(self, start: int, stop: int, names: Iterable[str]) -> "Columns":
        """A stretch with the given fields unpacked, which this object then does not have to keep."""
        part = Columns(self._store, self.layout)
        part._rows.append(self.rows[start:stop])
        part.load_words(words_of(self.layout, names))
        return part

    def use(self, layout: Layout) -> None:
        self.layout = layout
        self._places.clear()

    def reserve(self, length: int) -> None:
        for _, group in self._groups:
            group.reserve(length)

    def add(self, rows: np.ndarray, words: np.ndarray, *, picked: bool) -> None:
        """Appends rows, given as a (words, rows) array: whole, or already cut down to the loaded words."""
        self._rows.append(rows)
        for wanted, group in self._groups:
            group.append(words if picked else pick(words, wanted))

    def truncate(self, length: int) -> None:
        self._rows.truncate(length)
        for _, group in self._groups:
            group.truncate(length)

    def _locate(self, name: str) -> _Place:
        if name not in self._places:
            self.load([name])
            self._places[name] = _place_of(self.layout.fields[name], self.layout)
        return self._places[name]

    def _read(self, place: _Place, start: int, stop: int | None) -> np.ndarray:
        _, word, shift, kind, dtype = place
        if dtype:
            column = self.word(word)[start:stop].view(dtype)
            return column if column.itemsize == WORD else column[shift // column.itemsize :: WORD // column.itemsize]
        words = [self.word(word + n)[start:stop] for n in range((shift + kind.size - 1) // WORD + 1)]
        return kind.column(np.stack(words, axis=1).view(np.uint8)[:, shift : shift + kind.size])

    def _add_group(self, words: np.ndarray) -> Growing:
        group = Growing(len(words), "<u4", len(self))
        self._groups.append((words, group))
        self._words |= {word: (group, index) for index, word in enumerate(words.tolist())}
        return group

    def load_words(self, words: set[int]) -> None:
        """Unpacks several words in one pass."""
        missing = np.array(sorted(words - self._words.keys()))
        if not len(missing):
            return
        group = self._add_group(missing)
        rows = self.rows
        if len(rows):
            for first, batch in self._store.batches(missing, int(rows[0]), int(rows[-1]) + 1):
                low, high = np.searchsorted(rows, np.array([first, first + batch.shape[1]], rows.dtype))
                group.append(batch if high - low == batch.shape[1] else batch[:, rows[low:high] - first])
