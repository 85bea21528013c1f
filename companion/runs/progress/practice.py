"""What to practise, ranked by the time that it costs in an average attempt."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from companion.runs.attempts import Attempt
from companion.runs.progress import LevelProgress, SegmentProgress, Spot
from companion.runs.summaries import segment_name
from companion.times import game_time

FEWEST_MISHAPS = 2
"""Once is no habit."""
FROM_EACH_LEVEL = 3
"""In the list across levels, so that one level does not fill it."""


class Advice(NamedTuple):
    kind: str
    """segment, deaths or resets."""
    what: str
    reason: str
    cost: int
    """Ticks in an average attempt."""
    example: Attempt
    about: SegmentProgress | Spot


def advice_for(progress: LevelProgress) -> list[Advice]:
    """The costliest first. Nothing until there are enough attempts to tell."""
    if not progress.enough or progress.history.level_id is None:
        return []
    found = []
    for each in progress.segments:
        if each.usual and each.saving:
            reason = f"You usually take {game_time(each.usual.time)}, and have done it in {game_time(each.best.time)}."
            found.append(
                Advice("segment", segment_name(*each.marks).capitalize(), reason, each.saving, each.usual.attempt, each)
            )
    for kind, spots, words in (
        ("deaths", progress.deaths, "You died or went back here {} times in {} attempts, losing {} each."),
        ("resets", progress.resets, "You gave up here in {} of {} attempts, about {} in."),
    ):
        for spot in spots:
            if (count := len(spot.mishaps)) >= FEWEST_MISHAPS:
                what = "{} at block {}, {}, {}".format(kind.capitalize(), *spot.place)
                reason = words.format(count, progress.attempts, game_time(round(spot.lost / count)))
                found.append(
                    Advice(kind, what, reason, round(spot.lost / progress.attempts), spot.typical.attempt, spot)
                )
    return _ranked(found)


def advice_across(levels: Sequence[LevelProgress]) -> list[Advice]:
    """Simulated attempts are ranked only where there are no real ones at all."""
    real = [each for each in levels if not each.history.simulated]
    return _ranked(advice for progress in real or levels for advice in advice_for(progress)[:FROM_EACH_LEVEL])


def _ranked(advice: Iterable[Advice]) -> list[Advice]:
    return sorted((each for each in advice if each.cost > 0), key=lambda each: -each.cost)
