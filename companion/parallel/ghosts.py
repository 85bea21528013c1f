"""Simulated routes as ghosts to race."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.capture.simulated import record_played
from companion.game.rows import WORD
from companion.judge.session import Session
from companion.level.model import Level
from companion.parallel.perfect import perfect_keys
from companion.parallel.what_if import what_if
from companion.recording.timeline import Timeline
from companion.runs.attempts import Replay, find_attempts
from companion.runs.race.ghosts import Ghost, Rival
from companion.sim.model import Model
from companion.sim.moves import Motion
from companion.sim.world import World
from companion.times import game_time

REMARK = "Simulated: the same steps with no slip, death or needless wait. It is no claim about the best route."


def simulated_rival(name: str, level: Level, worlds: Sequence[World]) -> Rival:
    with TemporaryDirectory(prefix="edge-companion-") as folder:
        record_played(path := Path(folder) / "simulated.edgerec", level, worlds, overwrite=False)
        return Rival.open(path)._replace(name=name)


def perfect_ghost(route: Replay, level: Level, model: Model) -> Ghost:
    # Only the attempt's own rows are judged, and not the rest of a long recording.
    timeline, attempt = route
    rows, alone = timeline.ticks.rows, Timeline(timeline.description)
    stop = int(rows[attempt.stop - 1]) + 1
    alone.append(timeline.store.rows(int(rows[attempt.start]), stop, timeline.description.layout.size // WORD))
    keys = perfect_keys(Session(alone, model), find_attempts(alone)[0], level)
    rival = simulated_rival("", level, what_if(keys, level, Motion(), model).worlds)
    played = rival.attempts[0]
    time = "" if played.final_ticks is None else f" {game_time(played.final_ticks)}"
    return Ghost(f"the simulated perfect route{time}", Replay(rival.timeline, played), REMARK)
