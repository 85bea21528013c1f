"""Attempts written as a line of letters, so that a test shows what was played."""

from datetime import UTC, datetime, timedelta

from companion.game.rows import HEADER
from companion.recording.description import Description
from companion.runs.attempts import Replay, find_attempts
from companion.runs.library import Library
from companion.runs.library.notes import change_note
from tests.support.recordings import row, timeline_of, write

STEPS = {"e": (1, 0), "w": (-1, 0), "s": (0, 1), "n": (0, -1), ".": (0, 0)}
NOON = datetime(2026, 5, 1, 12, tzinfo=UTC)
TICKS_A_LETTER, EDGE_TICKS = 6, 12


class _Game:
    def __init__(self, level_id, prisms):
        self.level_prisms = prisms
        self.rows, self.frames, self.counter, self.level_id = [], 0, 0, level_id

    def show(self, is_tick, frames=1, **values):
        self.counter += is_tick
        self.state["timer"] += is_tick
        data = bytearray(row(is_tick, tick=self.counter, **self.state | values))
        HEADER.pack_into(data, 0, HEADER.unpack_from(data)[0], round(self.frames * 1000 / 30))
        self.rows.append(bytes(data))
        self.frames += frames

    def play(self, route):
        self.state = state = dict.fromkeys(("timer", "x", "y", "deaths", "total_edge_time", "prisms"), 0)
        state |= {"checkpoint": -1, "level_id": self.level_id, "level_prisms": self.level_prisms}
        self.show(False, 3, screen=16, level_id=-1)
        self.show(True)
        saved = {"x": 0, "y": 0}
        for letter, following in zip(route, route[1:] + " ", strict=True):
            if letter in "eswn.!<":
                for _ in range(TICKS_A_LETTER - 1):
                    self.show(True, action=int(letter != "."))
                if letter == "<":
                    self.show(False, 30, screen=18)
                step = STEPS.get(letter)
                state |= {"x": state["x"] + step[0], "y": state["y"] + step[1]} if step else saved
                state["deaths"] += letter == "!"
                saved = self.reach(following) or saved
                self.show(True, action=int(letter != "."))
            elif letter in "Eu":
                for count in range(1, EDGE_TICKS + 1):
                    saved = (count == EDGE_TICKS // 2 and self.reach(following)) or saved
                    self.show(True, edging=1, edge_time=count, action=1)
                state["total_edge_time"] += EDGE_TICKS * (letter == "E")
            elif letter == ">":
                saved = saved | {"x": saved["x"] + 2}
            elif letter == "p":
                self.show(False, 150, screen=18)
            elif letter == "*":
                state["prisms"] += 1
            elif letter == "X":
                self.show(False, 60, screen=19, level_clear=1, final_time=state["timer"] - state["total_edge_time"])
            elif letter == "M":
                self.show(False, 90, screen=4, level_id=-1)

    def reach(self, letter):
        if letter != "C" and not letter.isdigit():
            return None
        self.state["checkpoint"] = self.state["checkpoint"] + 1 if letter == "C" else int(letter)
        return {axis: self.state[axis] for axis in "xy"}


def rows_playing(*routes, level_id=309, prisms=1):
    """One attempt for each route. After a first tick, each of these letters takes six ticks:

    e, w, s, n: a step; `.`: standing; `!`: a death; `<`: back to the checkpoint from a pause of one second.
    E is an edge of 12 ticks that the game credits when it ends, and u one that it does not. C reaches the next
    checkpoint, and a digit that one, at the end of the step before or half way through the edge before.
    `>` puts that checkpoint's respawn two blocks further east.
    `*` takes a prism; p pauses for 5 s; X clears the level for 2 s; M is a menu for 3 s.
    A route given as (level id, letters) changes the level.
    """
    game = _Game(level_id, prisms)
    for route in routes:
        game.level_id, letters = route if isinstance(route, tuple) else (game.level_id, route)
        game.play(letters)
    return game.rows


def run_of(route):
    timeline = timeline_of(rows_playing(route), started=NOON)
    return Replay(timeline, *find_attempts(timeline))


def record(path, *routes, hour=0, level_id=309, prisms=1, **description):
    path.parent.mkdir(parents=True, exist_ok=True)
    description = Description(started=NOON + timedelta(hours=hour), **description)
    return write(path, rows_playing(*routes, level_id=level_id, prisms=prisms), description)


def noted(library, attempt, **changes):
    change_note(attempt, **changes)
    return Library(library.recordings)
