"""The standing as lines of text, for the Race layout's timer and for the overlay."""

from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from companion.game.layout import Screen
from companion.judge.session import Session
from companion.level.catalogue import Levels
from companion.runs.progress.steps import in_steps, landings
from companion.runs.splits import Pace, Split, pace_of
from companion.runs.standing import Contest, RunStanding
from companion.runs.summaries import mark_name, prisms
from companion.text import counted
from companion.times import TICKS_PER_SECOND, Clock, game_time
from companion.ui.model.compact_lanes import KEYS
from companion.ui.model.reading import observed_at
from companion.ui.model.source import Source
from companion.ui.model.standings import Standings

SPLITS_SHOWN, LOOK_BACK = 4, 600
NEW_BEST_STAYS = 4 * TICKS_PER_SECOND
"""Into a retry, since runners leave the clear screen at once."""


class Style(Enum):
    HEADING = auto()
    CLOCK = auto()
    FIGURE = auto()
    BAR = auto()
    SPLIT = auto()
    KEYS = auto()


ITEMS = {
    "Level": Style.HEADING,
    "Timer": Style.CLOCK,
    "Prisms": Style.SPLIT,
    "Gap": Style.FIGURE,
    "Best": Style.FIGURE,
    "Splits": Style.SPLIT,
    "Run": Style.FIGURE,
    "Run splits": Style.SPLIT,
    "Best possible": Style.FIGURE,
    "Speed": Style.BAR,
    "Boost left": Style.BAR,
    "Steps since prism": Style.FIGURE,
    "Last step": Style.FIGURE,
    "Keys": Style.KEYS,
}
OF_THE_CUBE = ("Speed", "Boost left", "Steps since prism", "Last step")
OF_THE_RUN = ("Run", "Run splits", "Best possible")


class Item(NamedTuple):
    """One line. The same choice of items always gives the same styles, so the overlay keeps its size in OBS."""

    name: str
    text: str = "–"
    gap: str = ""
    """Written before the text. It takes the pace's colour; with no gap, the text does."""
    pace: Pace | None = None
    share: float = 0.0
    """How full its bar is."""
    faint: bool = False
    held: frozenset[str] | None = None
    """For the keys, the fields of those that are down."""
    style: Style = Style.FIGURE


Said = Iterator[tuple[str, Item]]
"""Lines, each with the name of the item that it belongs to."""


def board(standings: Standings, source: Source, names: Collection[str], *, newest: bool) -> list[Item]:
    """Of the tick under the source's cursor, or of the `newest` tick while its game is being played."""
    session, said = source.session, list[tuple[str, Item]]()
    index = len(session) - 1 if newest else source.viewport.cursor or 0
    is_now = source.is_playing and (newest or source.viewport.following)
    if len(session) and (is_now or not newest):
        said += _physics(session, index, names, is_now)
        if (attempt := source.attempt_at(index)) and list(names) != ["Keys"]:
            contest = standings.contest(source, attempt)
            said += _standing(contest, index, standings.last_clear if is_now else None)
            if any(name in names for name in OF_THE_RUN):
                said += _run(standings.run(source, contest, index, now=is_now), contest.book.levels)
    waiting = "Waiting for a level" if source.status and source.status.pid else "Waiting for EDGE"
    blanks = {"Level": Item(waiting, "", faint=True), "Timer": Item("", faint=True), "Keys": Item("", held=frozenset())}
    items = []
    for name, style in ITEMS.items():
        if name in names:
            lines = [item for of, item in said if of == name]
            if name in ("Splits", "Run splits"):
                lines += [Item("", "")] * (SPLITS_SHOWN - len(lines))
            items += [item._replace(style=style) for item in lines or [blanks.get(name, Item(name))]]
    if newest and session.timeline.description.simulated:
        items.append(Item("SIMULATED", "", pace=Pace.BEST_SEGMENT, style=Style.SPLIT))
    return items


def last_step_ticks(session: Session, index: int) -> int | None:
    start, stop = max(index - LOOK_BACK, 0), index + 1
    timeline = session.timeline
    rolling, landed = in_steps(session.player, start, stop), landings(session.player, start, stop)
    for end in np.flatnonzero(landed)[-1:]:
        for before in np.flatnonzero((landed | ~rolling)[:end])[-1:]:
            return int(timeline.position[start + end] - timeline.position[start + before])
    return None


def _standing(contest: Contest, index: int, last: Contest | None) -> Said:
    time, result, gap, is_held, splits = contest.at(index)
    pace = None if gap is None or is_held else pace_of(gap)
    yield "Level", Item(contest.level, f"attempt {contest.number:,}")
    colour = Pace.BEST_SEGMENT if result and result.new_best else pace
    yield "Timer", Item((result and result.rank) or "", game_time(time), pace=colour)
    (timeline, attempt), book = contest.replay, contest.book
    taken, deaths, edge = (timeline.ticks.at(name, index) or 0 for name in ("prisms", "deaths", "total_edge_time"))
    if result:
        taken, deaths, edge = attempt.prisms, attempt.deaths, attempt.edge_ticks
    details = f"{prisms(taken, attempt.level_prisms)} prisms  ·  {counted(deaths, 'death')}"
    yield "Prisms", Item(f"{details}  ·  edge time {game_time(edge)}" if edge else details, "")

    if contest.rival:
        text = game_time(gap, signed=True) or "–"
        yield "Gap", Item(f"Gap to {contest.rival.name}", text, "held" if is_held else "", pace, faint=is_held)
    if last and (last.listed.level_id, last.number + 1) == (attempt.level_id, contest.number):
        result = result or (last.result if time < NEW_BEST_STAYS else None)
    if result and result.new_best:
        yield "Best", Item(result.new_best, "", pace=Pace.BEST_SEGMENT)
    else:
        yield "Best", Item(book.name_of_best(contest.record, contest.listed.player), game_time(contest.best) or "–")
    for item in _latest([mark_name(each.mark).capitalize() for each in splits], splits, Clock.GAME):
        yield "Splits", item


def _run(run: RunStanding | None, levels: Levels) -> Said:
    if run:
        clock, latest = run.clock, run.splits[max(run.cleared - 1, 0)]
        name = f"Run, {clock.name.lower()} time"
        yield "Run", Item(name, clock.text(run.time) or "–", clock.text(latest.gap, signed=True), latest.pace)
        yield "Best possible", Item("Best possible run", clock.text(run.best_possible) or "–")
        for item in _latest([levels.info(each).name for each in run.level_ids], run.splits, clock):
            yield "Run splits", item


def _latest(names: Sequence[str], splits: Sequence[Split], clock: Clock) -> Iterator[Item]:
    """The latest splits and the next one."""
    reached = max((number for number, each in enumerate(splits, 1) if each.ours is not None), default=0)
    for name, split in list(zip(names, splits, strict=True))[: max(reached + 1, SPLITS_SHOWN)][-SPLITS_SHOWN:]:
        time = clock.text(split.theirs if split.ours is None else split.ours) or "–"
        yield Item(name, time, clock.text(split.gap, signed=True), split.pace, faint=split.ours is None)


def _physics(session: Session, index: int, names: Collection[str], is_now: bool) -> Said:
    timeline, constants = session.timeline, session.constants
    # Keys are read only with a tick, so on any other screen than a level's the last tick's are out of date.
    if "Keys" in names and (
        not is_now or timeline.description.layout.value(timeline.last_row() or b"", "screen") == Screen.LEVEL
    ):
        if timeline.ticks.at("key_w", index) is None:
            yield "Keys", Item("The keys were not recorded", "")
        else:
            yield "Keys", Item("Keys", held=frozenset(key for key in KEYS if timeline.ticks.at(key, index)))
    if any(name in names for name in OF_THE_CUBE) and (state := observed_at(session.player, index)):
        boost = max(state.prism_boost_timer, 0)
        yield "Speed", Item("Speed", str(state.speed), share=state.speed / max(constants.speed_limit, 1))
        yield "Boost left", Item("Boost left", str(boost), share=boost / max(constants.boost_length, 1))
        yield "Steps since prism", Item("Steps since prism", str(state.steps_since_last_prism))
        if "Last step" in names and (length := last_step_ticks(session, index)):
            yield "Last step", Item("Last step", f"{length} ticks")
