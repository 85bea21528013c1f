"""Choosing a process, and working out which build of the game it is."""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

from companion.capture.messages import Stage
from companion.errors import CompanionError
from companion.game.build import Build, confirm_rest, read_field, recognise, search
from companion.game.layout import Screen
from companion.memory.reader import AccessDenied, Module, ProcessGone
from companion.memory.system import Process, System

SEARCH_INTERVAL, LONGEST_SEARCH_INTERVAL = 0.25, 0.9
SEARCH_SHARE = 0.02
"""Of one core."""
UNKNOWN_AFTER = STARTING_SECONDS = 1.0


class Clock(Protocol):
    def perf_counter(self) -> float: ...
    def sleep(self, seconds: float, /) -> None: ...


class RealClock:
    """It counts the time for which the computer sleeps, as a run's timer must. Linux's usual clock leaves that out."""

    sleep = staticmethod(time.sleep)

    def __init__(self) -> None:
        self.perf_counter: Callable[[], float] = time.perf_counter
        if sys.platform == "linux":
            self.perf_counter = partial(time.clock_gettime, time.CLOCK_BOOTTIME)


class Game(NamedTuple):
    process: Process
    module: Module
    passed_over: tuple[int, ...] = ()


def attach(system: System, pid: int | None = None) -> Game | None:
    """The newest game that can be read; None while there is none, or it is still being loaded."""
    pids = [pid] if pid is not None else system.find()
    denied = None
    for candidate in pids:
        try:
            process = system.open(candidate)
        except AccessDenied as error:
            denied = denied or error
            continue
        except ProcessGone:
            if pid is not None:
                raise
            continue
        if module := process.module():
            return Game(process, module, tuple(other for other in pids if other != candidate))
        alive = process.alive()
        process.close()
        if pid is not None and not alive:
            raise ProcessGone(pid)
    if denied:
        raise denied
    return None


def not_the_game(pid: int) -> CompanionError:
    return CompanionError(f"Process {pid} is not a 32-bit Windows program, so it cannot be EDGE.")


def identify_patiently(game: Game, clock: Clock) -> Build:
    """The build as far as it can be told, allowing for pointers that are null just after the game starts."""
    process, module, _ = game
    deadline = clock.perf_counter() + STARTING_SECONDS
    while True:
        build = recognise(process, module) or search(process, module) or confirm_rest(process, module.base, None)
        if build.complete or clock.perf_counter() >= deadline:
            return build
        clock.sleep(0.1)


def in_a_level(game: Game, build: Build) -> bool:
    pointer = build.interface_pointer
    screen = None if pointer is None else read_field(game.process, game.module.base, pointer, "screen")
    return screen in (Screen.LEVEL, Screen.PAUSED, Screen.CLEAR)


class Recogniser:
    """Keeps trying until every pointer is confirmed: before the first level there may be no cube to find."""

    def __init__(self, game: Game, now: float) -> None:
        self.build = Build()
        self.stage = Stage.UNCONFIRMED
        self._game = game
        self._next_search = now + SEARCH_INTERVAL / 2
        self._next_check = self._no_level_at = now

    def update(self, clock: Clock) -> None:
        if self.build.complete or (now := clock.perf_counter()) < self._next_check:
            return
        process, module, _ = self._game
        if self.build.confirmed:
            found = confirm_rest(process, module.base, self.build.world_pointer)
            self.build = Build(
                found.world_pointer,
                self.build.level_pointer or found.level_pointer,
                self.build.interface_pointer or found.interface_pointer,
            )
            self._next_check = now + min((now - self._no_level_at) / 4, 1.0)
            return
        self.build = recognise(process, module) or confirm_rest(process, module.base, None)
        playing = in_a_level(self._game, self.build)
        usual_menu = None not in (self.build.level_pointer, self.build.interface_pointer) and not playing
        if not self.build.confirmed and not usual_menu and now >= self._next_search:
            self.build = search(process, module) or self.build
            pause = max(SEARCH_INTERVAL, (clock.perf_counter() - now) / SEARCH_SHARE)
            self._next_search = now + min(pause, LONGEST_SEARCH_INTERVAL)
        if self.build.confirmed or not playing:
            self._no_level_at = now
        unknown = now - self._no_level_at > UNKNOWN_AFTER
        self.stage = Stage.ATTACHED if self.build.confirmed else Stage.UNKNOWN_BUILD if unknown else Stage.UNCONFIRMED
