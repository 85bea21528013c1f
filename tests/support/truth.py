"""Holding a recording against the stand-in's own log."""

from typing import NamedTuple

from companion.api import Recording, model_of
from companion.judge.comparison import Comparison
from companion.opening import open_session
from tests.standin.harness import StandIn
from tests.support.commands import started, wait_to_say
from tests.support.recordings import VALUES

LOGGED = (*VALUES, *(f"other_{name}" for name in VALUES), "action", "timer", "prisms", "deaths", "x", "y", "z")


class Audit(NamedTuple):
    missed: list
    """Not counting ticks that the stand-in hid by running the next at once."""
    wrong: list
    invented: list
    faults: list
    unfound: list
    false_alarms: list
    judged_share: float
    player: Comparison


def audit(path, truth, model=None):
    session = open_session(path, model_of(model))
    recording = Recording(session)
    columns = {name: values.tolist() for name, values in recording.columns().items()}
    index = {tick: at for at, tick in enumerate(columns["tick"])}
    assert len(index) == len(columns["tick"]), "a tick was recorded twice"
    held = [line for line in truth if line["tick"] in index]
    report = recording.compare()
    alarms = {each.tick for each in report.player.mismatches + report.other.mismatches}
    faults = {line["tick"] for line in truth if line["fault"]}
    # A fault in a missed tick can only show in the next one held.
    explained = faults | {min((t for t in index if t > tick), default=0) for tick in faults - index.keys()}
    rolling = [columns["verdict"][index[line["tick"]]] for line in held if line["rolling"]]
    return Audit(
        missed=[line["tick"] for line in truth if line["tick"] not in index and not line["hidden"]],
        wrong=[line["tick"] for line in held if any(columns[k][index[line["tick"]]] != line[k] for k in LOGGED)],
        invented=sorted(index.keys() - {line["tick"] for line in truth}),
        faults=sorted(faults),
        unfound=sorted(tick for tick in faults - alarms if tick in index and tick - 1 in index),
        false_alarms=sorted(alarms - explained),
        judged_share=sum(verdict != "unmodelled" for verdict in rolling) / max(len(rolling), 1),
        player=session.player,
    )


def record_standin(folder, *switches, options=()):
    """Runs the stand-in to its end under `record`. Returns the recording's path and the log."""
    with StandIn(folder, *switches, wait=True) as game:
        path = game.log.with_name("run.edgerec")
        with started("record", "--pid", game.pid, "-o", path, *options) as recorder:
            wait_to_say(recorder, "Attached")
            game.go()
            game.wait(timeout=3600)
            _, messages = recorder.communicate(timeout=60)
            assert recorder.returncode == 0, messages
    return path, game.truth()
