"""Ranking the places in the raw bytes, to find where the game keeps something."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from companion.errors import CompanionError
from companion.expressions.column import Column
from companion.game.rows import WORD, Field
from companion.judge.session import Session
from companion.memory.values import NUMBERS
from companion.recording.columns import words_of
from companion.recording.field_source import RAW_BLOCKS
from companion.recording.timeline import Timeline
from companion.research.places import Reading, readings
from companion.research.queries import whole_column
from companion.research.raw_bytes import tick_batches

PIECE_HANDICAP = 0.05
"""A piece of a word is listed in the word's place only if it scores this much better."""


class Place(NamedTuple):
    block: str
    offset: int
    type: str
    field: str | None
    """Its name, if it has one."""
    score: float
    """From 0 to 1."""
    name: str
    """What reads it in an expression."""
    changes: int
    """The ticks in which it changed."""
    detail: str


class _Batch(NamedTuple):
    """One reading's values in some ticks. The first of them only serves as the tick before the second."""

    number: int
    ticks: slice
    values: np.ndarray
    paired: np.ndarray
    """For each tick but the first: it follows the one before, and both could be read."""

    def changed(self) -> np.ndarray:
        bits = self.values.view(f"u{self.values.itemsize}")  # as floats, NaN would differ from itself
        return np.asarray((bits[1:] != bits[:-1]) & self.paired)


def find_places(session: Session, when: str | None, follows: str | None, *, unnamed: bool = False) -> list[Place]:
    """Best first. With neither expression, every place that changes and has no name."""
    if when is not None and follows is not None:
        raise CompanionError("Look for what changes with a condition or for what follows a value, not both at once.")
    if when is not None:
        places = coinciding(session.timeline, whole_column(session, when))
    elif follows is not None:
        places = following(session.timeline, whole_column(session, follows))
    else:
        places = alive_and_unnamed(session.timeline, len(session))
    return [place for place in places if not (unnamed and place.field)]


def coinciding(timeline: Timeline, condition: Column) -> list[Place]:
    """Scored by the correlation between changing and the condition: 1 changes when it holds, and only then."""
    found, holds = readings(timeline, len(condition.values)), condition.holds()
    if not holds.any():
        raise CompanionError("The condition holds in no tick of this recording, so nothing can coincide with it.")
    # A condition that is unavailable, such as a comparison with no prediction, counts as one that does not hold.
    counts = np.zeros((len(found), 4))
    for batch in _batches(timeline, found, len(holds)):
        changed, held = batch.changed(), holds[batch.ticks][1:] & batch.paired
        counts[batch.number] += [np.count_nonzero(each) for each in (batch.paired, changed, held, changed & held)]
    ticks, changes, held, both = counts.T
    with np.errstate(all="ignore"):
        spread = np.sqrt(changes * (ticks - changes) * held * (ticks - held))
        scores = np.where(held == ticks, both / ticks, (ticks * both - changes * held) / spread)
    details = [
        f"changed in {both:,.0f} of {held:,.0f} ticks where it holds, and in {changes - both:,.0f} others"
        for _, changes, held, both in counts
    ]
    return _ranked(found, scores, changes, details)


def following(timeline: Timeline, target: Column) -> list[Place]:
    """Scored by the correlation of the values, averaged with that of their changes: any two counters rise together."""
    if target.is_text:
        raise CompanionError("Only a number can be followed: compare the text with something.")
    known = target.values[target.present]
    if not len(known) or (known == known[0]).all():
        raise CompanionError("That value never changes in this recording, so nothing can follow it.")
    found, wanted = readings(timeline, len(target.values)), target.values - known.mean()
    of_values, of_changes = ([_Correlation() for _ in found] for _ in range(2))
    changes = np.zeros(len(found))
    with np.errstate(all="ignore"):
        for batch in _batches(timeline, found, len(wanted)):
            present, theirs, ours = target.present[batch.ticks], wanted[batch.ticks], batch.values.astype(float)
            usable = batch.paired & present[1:] & present[:-1]
            kept = slice(None) if usable.all() else usable
            of_values[batch.number].add(ours[1:][kept], theirs[1:][kept])
            of_changes[batch.number].add((ours[1:] - ours[:-1])[kept], (theirs[1:] - theirs[:-1])[kept])
            changes[batch.number] += np.count_nonzero(batch.changed())
        scores = np.array([abs(a.result() + b.result()) / 2 for a, b in zip(of_values, of_changes, strict=True)])
        details = [f"moves by about {each.slope():.4g} for each 1" for each in of_values]
    return _ranked(found, scores, changes, details)


def alive_and_unnamed(timeline: Timeline, ticks: int) -> list[Place]:
    """Scored by the share of ticks in which they change."""
    found = [reading for reading in readings(timeline, ticks) if not reading.named]
    changes = np.zeros(len(found))
    for batch in _batches(timeline, found, ticks):
        changes[batch.number] += np.count_nonzero(batch.changed())
    details = [f"changed in {count:,.0f} of {ticks:,} ticks" for count in changes]
    return _ranked(found, changes / max(ticks - 1, 1), changes, details)


class _Correlation:
    """Pearson's, of pairs that arrive in batches."""

    def __init__(self) -> None:
        self._origin: float | None = None
        self._sums = np.zeros(6)

    def add(self, x: np.ndarray, y: np.ndarray) -> None:
        if len(x):
            # Measured from its first value, so that a large and nearly constant x loses no precision.
            self._origin = x[0] if self._origin is None else self._origin
            x = x - self._origin
            self._sums += (len(x), x.sum(), y.sum(), x @ x, y @ y, x @ y)

    def result(self) -> float:
        count, x, y, xx, yy, xy = self._sums
        spread = (count * xx - x * x) * (count * yy - y * y)
        return float((count * xy - x * y) / np.sqrt(spread)) if spread > 0 else 0.0

    def slope(self) -> float:
        count, x, y, _, yy, xy = self._sums
        return float((count * xy - x * y) / (count * yy - y * y))


def _batches(timeline: Timeline, found: list[Reading], ticks: int) -> Iterator[_Batch]:
    if not found:
        return
    layout = timeline.description.layout.extended(fields=[reading.field for reading in found])
    words = sorted(words_of(layout, [reading.field.name for reading in found]))
    line_of = {word: line for line, word in enumerate(words)}
    last = None
    for first, batch in tick_batches(timeline, np.array(words), 0, ticks):
        if last is not None:
            first, batch = first - 1, np.concatenate((last, batch), axis=1)
        last, here = batch[:, -1:], slice(first, first + batch.shape[1])
        paired = {}
        for block in {reading.field.block for reading in found}:
            readable = batch[line_of[layout.marker[block] // WORD]] == 1
            paired[block] = readable[1:] & readable[:-1] & (timeline.span[here][1:] == 1)
        for number, (field, _, _) in enumerate(found):
            word, shift = divmod(layout.place(field), WORD)
            yield _Batch(number, here, _values(field, batch[line_of[word] :], shift), paired[field.block])


def _values(field: Field, words: np.ndarray, shift: int) -> np.ndarray:
    """`words` begins with the one in which the field starts, `shift` bytes in."""
    kind = field.type
    if kind.kind in NUMBERS and kind.size == WORD and not shift:
        return np.ascontiguousarray(words[0]).view(NUMBERS[kind.kind])
    spanned = np.ascontiguousarray(words[: (shift + kind.size - 1) // WORD + 1].T)
    return kind.column(spanned.view(np.uint8)[:, shift : shift + kind.size])


def _ranked(found: list[Reading], scores: np.ndarray, changes: np.ndarray, details: list[str]) -> list[Place]:
    """The best reading of each stretch of bytes, best first."""
    scores = np.minimum(np.nan_to_num(scores), 1).round(6)
    taken: set[tuple[str, int]] = set()
    places = []
    for number in sorted(range(len(found)), key=lambda n: PIECE_HANDICAP * (not found[n].likeliest) - scores[n]):
        field, named, _ = found[number]
        covered = {(field.block, field.offset + n) for n in range(field.type.size)}
        if scores[number] > 0 and not covered & taken:
            taken |= covered
            where = field.block, field.offset, field.type.kind, field.name if named else None
            places.append(Place(*where, float(scores[number]), field.name, int(changes[number]), details[number]))
    return sorted(places, key=lambda place: (-place.score, RAW_BLOCKS.index(place.block), place.offset))
