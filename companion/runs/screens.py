"""Which screen the game showed, and for how long by the wall clock."""

from typing import NamedTuple

import numpy as np

from companion.game.layout import Screen
from companion.recording.columns import TIME_WORD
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
    ticks, between = timeline.ticks, timeline.between
    low = int(between.rows.searchsorted(ticks.rows[first]))
    high = int(between.rows.searchsorted(ticks.rows[last])) if last < len(ticks) else len(between)
    stop = last if to_end else last + 1
    order = np.concatenate((ticks.rows[first:stop], between.rows[low:high])).argsort(kind="stable")
    screens = np.concatenate((ticks.values("screen", first, stop), between.values("screen", low, high)))[order]
    clock = np.concatenate((ticks.word(TIME_WORD)[first:stop], between.word(TIME_WORD)[low:high]))[order] / 1000
    seconds = np.append(np.diff(clock).clip(0), 0.0)
    return (screens, seconds) if to_end else (screens[:-1], seconds[:-1])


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
