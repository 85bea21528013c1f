"""Which screen the game showed, and for how long by the wall clock."""

from typing import NamedTuple

import numpy as np

from companion.game.layout import GO_BUTTONS, GO_CHOSEN, Screen
from companion.recording.columns import Columns
from companion.recording.timeline import Timeline


class Waits(NamedTuple):
    """Seconds by the wall clock on each kind of screen where the player is not playing."""

    paused: float = 0.0
    clear_screen: float = 0.0
    menus: float = 0.0
    loading: float = 0.0
    credits: float = 0.0


def in_menu(screen: np.ndarray) -> np.ndarray:
    return np.asarray((screen >= Screen.FIRST_MENU.value) & (screen < Screen.LOADING.value))


def in_credits(screen: np.ndarray) -> np.ndarray:
    return np.asarray((screen > Screen.CLEAR.value) & (screen <= Screen.LAST_CREDITS.value))


def outside_level(screen: np.ndarray) -> np.ndarray:
    return np.asarray(in_menu(screen) | (screen == Screen.LOADING.value) | in_credits(screen))


def screens_shown(timeline: Timeline, first: int, last: int, *, to_end: bool) -> tuple[np.ndarray, np.ndarray]:
    """The screen of every row from tick `first` up to tick `last`, and the seconds until the row after it."""
    ticks = timeline.ticks
    between = timeline.between
    played = slice(first, last if to_end else last + 1)
    rows = timeline.between_ticks(first, last)
    order = np.concatenate((ticks.rows[played], between.rows[rows])).argsort()
    screens = np.concatenate((ticks["screen"][played], between["screen"][rows]))[order]
    clock = np.concatenate((ticks.milliseconds[played], between.milliseconds[rows]))[order] / 1000
    seconds = np.append(np.diff(clock).clip(0), 0.0)
    return (screens, seconds) if to_end else (screens[:-1], seconds[:-1])


def when_chosen(timeline: Timeline, start: int) -> float | None:
    """When "go" was chosen for the attempt that begins at that tick, or else when its level began to load."""
    between = timeline.between
    rows = timeline.between_ticks(start - 1, start)
    screens = between["screen"][rows]
    menus = in_menu(screens)
    after_menus = np.flatnonzero(menus).max(initial=0)
    loading = np.flatnonzero(screens[after_menus:] == Screen.LOADING.value) + after_menus
    if not len(loading):
        return None
    chosen = loading[0]
    for row in reversed(range(loading[0])):
        if not menus[row]:  # "go" was not seen being chosen
            break
        if not _go_is_chosen(between, rows.start + row):
            chosen = row + 1
            break
    return timeline.clock(between.milliseconds[rows][chosen])


def _go_is_chosen(between: Columns, index: int) -> bool:
    layout = between.layout
    buttons = [name for name, block in layout.blocks.items() if block.chain in GO_BUTTONS.values()]
    return any(layout.block_bytes(between.raw(index), name) == bytes([GO_CHOSEN]) for name in buttons)


def waits(screens: np.ndarray, seconds: np.ndarray) -> Waits:
    if (screens == Screen.LEVEL.value).all():
        return Waits()

    def on(shown: np.ndarray) -> float:
        return round(float(seconds[shown].sum()), 3)

    return Waits(
        paused=on(screens == Screen.PAUSED.value),
        clear_screen=on(screens == Screen.CLEAR.value),
        menus=on(in_menu(screens)),
        loading=on(screens == Screen.LOADING.value),
        credits=on(in_credits(screens)),
    )
