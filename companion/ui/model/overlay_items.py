"""What the overlay says. It is always of the newest tick of the live game, whatever the window shows."""

from collections.abc import Callable, Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from companion.game.layout import Action, Screen
from companion.judge.session import Session
from companion.runs.progress.steps import landings
from companion.runs.splits import Pace, Split, pace_of
from companion.runs.summaries import mark_name
from companion.times import Clock, game_time
from companion.ui.model.live_standing import LiveStanding
from companion.ui.model.reading import observed_at

ITEMS = (
    "Level",
    "Timer",
    "Best",
    "Gap",
    "Splits",
    "Run",
    "Speed",
    "Boost left",
    "Steps since prism",
    "Last step",
    "Keys",
)
PRESETS = {
    "For runners": ("Level", "Timer", "Best", "Gap", "Splits", "Keys"),
    "For whole runs": ("Level", "Timer", "Best", "Gap", "Run"),
    "For physics": ("Speed", "Boost left", "Steps since prism", "Last step", "Keys"),
}
SPLITS_SHOWN, LOOK_BACK = 4, 600
NONE = "–"


class Style(Enum):
    HEADING = auto()
    CLOCK = auto()
    FIGURE = auto()
    BAR = auto()
    SPLIT = auto()
    KEYS = auto()


class Item(NamedTuple):
    """One line. The same choice of items always gives the same styles, so the overlay keeps its size in OBS."""

    name: str
    text: str = NONE
    style: Style = Style.FIGURE
    gap: str = ""
    """Written before the text. It takes the pace's colour; with no gap, the text does."""
    pace: Pace | None = None
    share: float = 0.0
    """How full its bar is."""
    faint: bool = False
    held: frozenset[str] | None = None
    """The keys' fields; None if they are not known."""


def overlay_items(standing: LiveStanding, names: Collection[str], key_fields: Sequence[str]) -> list[Item]:
    session = standing.session
    lines: dict[str, Callable[[], list[Item]]] = {
        "Level": lambda: [_heading(standing)],
        "Timer": lambda: [_timer(standing)],
        "Best": lambda: [_best(standing)],
        "Gap": lambda: [_gap(standing)],
        "Splits": lambda: _splits(standing.splits),
        "Run": lambda: [_run(standing)],
        "Keys": lambda: [Item("Keys", "", Style.KEYS, held=_held(session, key_fields))],
    }
    return [
        item
        for name in ITEMS
        if name in names
        for item in (lines[name]() if name in lines else [_value(session, name)])
    ]


def last_step_ticks(session: Session, index: int) -> int | None:
    start, stop = max(index - LOOK_BACK, 0), index + 1
    timeline, player = session.timeline, session.player
    action = timeline.ticks.values("action", start, stop)
    rolling = (action == Action.MOVING.value) | (action == Action.CLIMBING.value)
    landed = landings(player, start, stop)
    # The game may hide a last landing behind zeros.
    landed[1:] |= (
        ~rolling[1:]
        & rolling[:-1]
        & (timeline.ticks.values("angle", start, index) > player.model.constants.tipping_angle)
    )
    for end in np.flatnonzero(landed)[-1:]:
        for before in np.flatnonzero((landed | ~rolling)[:end])[-1:]:
            return int(timeline.position[start + end] - timeline.position[start + before])
    return None


def _heading(standing: LiveStanding) -> Item:
    if standing.attempt is None:
        return Item("Waiting for a level" if standing.attached else "Waiting for EDGE", "", Style.HEADING, faint=True)
    return Item(standing.level_name, f"attempt {standing.number:,}" if standing.number else "", Style.HEADING)


def _timer(standing: LiveStanding) -> Item:
    session, result = standing.session, standing.result
    if session is None or standing.attempt is None:
        return Item("", NONE, Style.CLOCK, faint=True)
    pace = None if standing.gap is None else pace_of(standing.gap)
    if result:
        pace = Pace.BEST_SEGMENT if result.best_in else pace
        return Item(result.rank or "", game_time(result.final_ticks), Style.CLOCK, pace=pace)
    return Item(
        "", game_time(session.timeline.ticks.at("timer", len(session.timeline) - 1) or 0), Style.CLOCK, pace=pace
    )


def _best(standing: LiveStanding) -> Item:
    if new := standing.new_best:
        return Item(new.best_words(), game_time(new.final_ticks), pace=Pace.BEST_SEGMENT)
    return Item("Best", NONE if standing.best is None else game_time(standing.best))


def _gap(standing: LiveStanding) -> Item:
    name, gap = f"Gap to {standing.against}", standing.gap
    return Item(name) if gap is None else Item(name, game_time(gap, signed=True), pace=pace_of(gap))


def _splits(rows: Sequence[Split]) -> list[Item]:
    """The latest splits and the next one."""
    reached = max((number for number, row in enumerate(rows, 1) if row.ours is not None), default=0)
    first = max(min(reached + 1, len(rows)) - SPLITS_SHOWN, 0)
    items = [
        Item(
            mark_name(row.mark).capitalize(),
            game_time(row.theirs if row.ours is None else row.ours) or NONE,
            Style.SPLIT,
            game_time(row.gap, signed=True),
            row.pace,
            faint=row.ours is None,
        )
        for row in rows[first : first + SPLITS_SHOWN]
    ]
    return items + [Item("", "", Style.SPLIT)] * (SPLITS_SHOWN - len(items))


def _run(standing: LiveStanding) -> Item:
    run = standing.run
    if run is None:
        return Item("Run")
    gap = Clock.REAL.text(run.gap, signed=True)
    return Item("Run", Clock.REAL.text(run.ours) or NONE, gap=gap, pace=run.pace)


def _value(session: Session | None, name: str) -> Item:
    style = Style.BAR if name in ("Speed", "Boost left") else Style.FIGURE
    state = None if session is None else observed_at(session.player, len(session.timeline) - 1)
    if session is None or state is None:
        return Item(name, NONE, style)
    if name == "Speed":
        return Item(name, str(state.speed), style, share=state.speed / max(session.constants.speed_limit, 1))
    if name == "Boost left":
        boost = max(state.prism_boost_timer, 0)
        return Item(name, str(boost), style, share=boost / max(session.constants.boost_length, 1))
    if name == "Steps since prism":
        return Item(name, str(state.steps_since_last_prism))
    length = last_step_ticks(session, len(session.timeline) - 1)
    return Item(name, f"{length} ticks" if length else NONE)


def _held(session: Session | None, key_fields: Sequence[str]) -> frozenset[str] | None:
    """Keys are read only with a tick, so on any other screen than a level's the last tick's are out of date."""
    row = None if session is None else session.timeline.last_row()
    if session is None or row is None or session.timeline.description.layout.value(row, "screen") != Screen.LEVEL:
        return frozenset()
    held = {field: session.timeline.ticks.at(field, len(session.timeline) - 1) for field in key_fields}
    known = any(value is not None for value in held.values())
    return frozenset(field for field, value in held.items() if value) if known else None
