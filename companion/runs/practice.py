"""What to practise, ranked by the time that it costs in an average attempt."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from companion.game.clock import game_time
from companion.runs.bests import Segment
from companion.runs.entry import Entry
from companion.runs.history import History
from companion.runs.progress import Progress, Spot, progress_of
from companion.runs.setbacks import Place
from companion.runs.summaries import segment_name

FEWEST_MISHAPS = 2
"""Once is no habit."""
FROM_EACH_LEVEL = 3
"""In the list across levels, so that one level does not fill it."""


class Trouble(StrEnum):
    SEGMENT = "segment"
    DEATHS = "deaths"
    RESETS = "resets"


class Advice(NamedTuple):
    level_id: int | None
    trouble: Trouble
    what: str
    reason: str
    cost: int
    """Ticks in an average attempt."""
    example: Entry
    at: int | None = None
    """For a death or a reset: the index of the tick at which it was over in the example."""
    place: Place | None = None
    segment: Segment | None = None
    better: Entry | None = None
    """For a segment: the attempt that did it best."""


def advice_for(history: History) -> list[Advice]:
    """The costliest first. Nothing until there are enough attempts to tell."""
    progress = progress_of(history)
    if not progress.enough or history.level_id is None:
        return []
    found = [*_slow_segments(progress)]
    found += [_spot(progress, spot, Trouble.DEATHS) for spot in progress.deaths if len(spot.mishaps) >= FEWEST_MISHAPS]
    found += [_spot(progress, spot, Trouble.RESETS) for spot in progress.resets if len(spot.mishaps) >= FEWEST_MISHAPS]
    return _ranked(found)


def advice_across(histories: Iterable[History]) -> list[Advice]:
    """Simulated attempts are ranked only where there are no real ones at all."""
    histories = [each for each in histories if each.entries]
    real = [each for each in histories if not each.simulated]
    return _ranked(advice for history in real or histories for advice in advice_for(history)[:FROM_EACH_LEVEL])


def block_name(place: Place) -> str:
    return "block {}, {}, {}".format(*place)


def _ranked(advice: Iterable[Advice]) -> list[Advice]:
    return sorted((each for each in advice if each.cost > 0), key=lambda each: -each.cost)


def _slow_segments(progress: Progress) -> Iterator[Advice]:
    for each in progress.segments:
        if each.usual is not None and each.example:
            reason = f"You usually take {game_time(each.usual)}, and have done it in {game_time(each.best)}."
            yield Advice(
                progress.level_id,
                Trouble.SEGMENT,
                segment_name(each.segment).capitalize(),
                reason,
                each.usual - each.best,
                each.example,
                segment=each.segment,
                better=each.best_entry,
            )


def _spot(progress: Progress, spot: Spot, trouble: Trouble) -> Advice:
    count, latest = len(spot.mishaps), spot.mishaps[-1]
    each_time = game_time(round(spot.lost / count))
    if trouble is Trouble.DEATHS:
        reason = f"You died or went back here {count} times in {progress.attempts} attempts, losing {each_time} each."
    else:
        reason = f"You gave up here in {count} of {progress.attempts} attempts, about {each_time} in."
    what = f"{trouble.capitalize()} at {block_name(spot.place)}"
    cost = round(spot.lost / progress.attempts)
    return Advice(progress.level_id, trouble, what, reason, cost, latest.entry, latest.at, spot.place)
