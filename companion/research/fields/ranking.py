"""Ranking the places in the raw bytes, to find where the game keeps something."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from companion.errors import CompanionError
from companion.expressions.column import Column
from companion.game.rows import WORD
from companion.judge.session import Session
from companion.recording.field_source import RAW_BLOCKS
from companion.recording.timeline import Timeline
from companion.research.fields.correlation import PROMISING, SAMPLE, Coincidence, Correlator
from companion.research.fields.places import Reading, readings
from companion.research.queries import whole_column

PIECE_HANDICAP = 0.05
"""One or two bytes of a 4-byte word are listed instead of the word only if they score this much better."""
NEAR_MISS, CONVINCING = 0.8, 0.7
"""A near miss that correlates less than CONVINCING is mostly chance, and would only crowd the list."""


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


def find_places(session: Session, when: str | None, follows: str | None, *, unnamed: bool = False) -> list[Place]:
    """Best first. With neither expression, every place that changes and has no name."""
    if when is not None and follows is not None:
        raise CompanionError("Look for what changes with a condition or for what follows a value, not both at once.")
    if when is not None:
        places = coinciding(session.timeline, whole_column(session, when))
    elif follows is not None:
        places = following(session.timeline, whole_column(session, follows))
    else:
        places = alive_and_unnamed(session.timeline)
    return [place for place in places if not (unnamed and place.field)]


def coinciding(timeline: Timeline, condition: Column) -> list[Place]:
    """Scored by the correlation between changing and the condition: 1 changes when it holds, and only then.

    A place that goes with the condition in another way, such as a tick late, gets NEAR_MISS of that correlation.
    """
    # A condition that is unavailable, such as a comparison with no prediction, counts as one that does not hold.
    holds = condition.holds()
    if not holds.any():
        raise CompanionError("The condition holds in no tick of this recording, so nothing can coincide with it.")
    paired, scored = _paired(timeline), []
    tests = {block: Coincidence(holds[1:], usable) for block, usable in paired.items()}
    for reading, values in readings(timeline):
        test, changed = tests[reading.field.block], _changed(values, paired[reading.field.block])
        score, detail = test.of("changed", changed)
        if score < NEAR_MISS:
            near_score, near_detail = test.best_near_miss(values, changed)
            if near_score >= CONVINCING and NEAR_MISS * near_score > score:
                score, detail = NEAR_MISS * near_score, near_detail
        scored.append(_Scored(reading, score, int(np.count_nonzero(changed)), detail))
    return _ranked(scored)


def following(timeline: Timeline, target: Column) -> list[Place]:
    """Scored by the correlation of the values, averaged with that of their changes: any two counters rise together."""
    if target.is_text:
        raise CompanionError("Only a number can be followed: compare the text with something.")
    known = target.values[target.present]
    if not len(known) or (known == known[0]).all():
        raise CompanionError("That value never changes in this recording, so nothing can follow it.")
    scored = []
    with np.errstate(all="ignore"):
        for block, in_block in groupby(readings(timeline), lambda each: each[0].field.block):
            paired = _paired(timeline)[block]
            usable = paired & target.present[1:] & target.present[:-1]
            of_values, of_changes = Correlator(target.values[1:], usable), Correlator(_steps(target.values), usable)
            sample = np.flatnonzero(usable)[:: max(np.count_nonzero(usable) // SAMPLE, 1)] + 1
            roughly = Correlator(target.values[sample], np.ones(len(sample), bool))
            for reading, values in in_block if usable.any() else ():
                if reading.likeliest or abs(roughly.fit(values[sample])[0]) >= PROMISING:
                    (alike, slope), (alike_in_changes, _) = of_values.fit(values[1:]), of_changes.fit(_steps(values))
                    score, changes = abs(alike + alike_in_changes) / 2, int(np.count_nonzero(_changed(values, paired)))
                    scored.append(_Scored(reading, score, changes, f"moves by about {slope:.4g} for each 1"))
    return _ranked(scored)


def alive_and_unnamed(timeline: Timeline) -> list[Place]:
    """Scored by the share of ticks in which they change."""
    paired, ticks, scored = _paired(timeline), len(timeline), []
    for reading, values in readings(timeline):
        if not reading.named:
            changes = int(np.count_nonzero(_changed(values, paired[reading.field.block])))
            scored.append(_Scored(reading, changes / ticks, changes, f"changed in {changes:,} of {ticks:,} ticks"))
    return _ranked(scored)


class _Scored(NamedTuple):
    reading: Reading
    score: float
    changes: int
    detail: str


def _paired(timeline: Timeline) -> dict[str, np.ndarray]:
    """For each tick but the first: it follows the one before, and the object could be read in both."""
    markers = timeline.description.layout.marker
    readable = {block: timeline.ticks.word(markers[block] // WORD) == 1 for block in RAW_BLOCKS}
    return {block: each[1:] & each[:-1] & (timeline.span[1:] == 1) for block, each in readable.items()}


def _changed(values: np.ndarray, paired: np.ndarray) -> np.ndarray:
    bits = np.ascontiguousarray(values).view(f"u{values.itemsize}")  # as floats, NaN would differ from itself
    return np.asarray((bits[1:] != bits[:-1]) & paired)


def _steps(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.subtract(values[1:], values[:-1], dtype=float))


def _ranked(scored: list[_Scored]) -> list[Place]:
    """The best reading of each stretch of bytes, best first."""
    taken: set[tuple[str, int]] = set()
    places = []
    for (field, named, _), score, changes, detail in sorted(
        scored, key=lambda each: PIECE_HANDICAP * (not each.reading.likeliest) - each.score
    ):
        covered = {(field.block, field.offset + n) for n in range(field.type.size)}
        if (score := round(score, 6)) > 0 and not covered & taken:
            taken |= covered
            where = field.block, field.offset, field.type.kind, field.name if named else None
            places.append(Place(*where, score, field.name, changes, detail))
    return sorted(places, key=lambda place: (-place.score, RAW_BLOCKS.index(place.block), place.offset))
