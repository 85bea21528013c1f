"""Kills at random moments, a frozen window, and a sampler that dies."""

import os
import random
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from companion.errors import CompanionError
from companion.recording.timeline import Timeline
from tests.standin.harness import StandIn, needs_standin
from tests.support.commands import children, is_running, linux_only, started, wait_to_say, wait_until
from tests.support.truth import audit

pytestmark = [needs_standin, linux_only]
ROLL_FOR_EVER = ("--script", "level:309 roll:100000")
ONE_SECOND = 30


def last_tick(path):
    try:
        return int(Timeline.open(path).ticks["tick"].max(initial=0))
    except CompanionError:
        return 0


def recording_in(home):
    return wait_until(lambda: next((path for path in home.glob("recordings/*") if last_tick(path)), None))


def check_copy(path, game, played):
    """The file alone, in another folder, opens and lacks at most a second."""
    copy = shutil.copy(path, game.log.with_name(f"copy-{os.urandom(4).hex()}.edgerec"))
    assert played - last_tick(copy) <= ONE_SECOND
    found = audit(copy, game.truth())
    assert found.wrong == found.invented == found.false_alarms == []


def test_a_killed_recorder_loses_under_a_second(tmp_path):
    def kill_one(number):
        path = tmp_path / f"{number}.edgerec"
        with started("record", "--pid", game.pid, "-o", path) as recorder:
            wait_until(lambda: last_tick(path))
            time.sleep(random.Random(number).uniform(0, 1.0))
            played = game.truth()[-1]["tick"]
            recorder.kill()
        return path, played

    with StandIn(tmp_path, "--tear", *ROLL_FOR_EVER) as game, ThreadPoolExecutor(2) as pool:
        game.wait_for_tick(15)
        for path, played in list(pool.map(kill_one, range(int(os.environ.get("STANDIN_KILLS", 6))))):
            check_copy(path, game, played)


@pytest.mark.parametrize("victim", ["window", "window and sampler", "game"])
def test_killing_the_window_or_the_game_loses_under_a_second_and_leaves_no_orphan(tmp_path, home, victim):
    with StandIn(tmp_path, "--tear", *ROLL_FOR_EVER) as game, started("--pid", game.pid) as window:
        path, (sampler,) = recording_in(home), children(window.pid)
        time.sleep(random.Random(victim).uniform(0.3, 1.5))
        played = game.truth()[-1]["tick"]
        for pid in {"window": [window.pid], "game": [game.pid]}.get(victim, [window.pid, sampler]):
            os.kill(pid, signal.SIGKILL)
        wait_until(lambda: not is_running(sampler), 10)
        check_copy(path, game, played)


def test_a_frozen_window_costs_no_ticks(tmp_path, home):
    with StandIn(tmp_path, *ROLL_FOR_EVER) as game, started("--pid", game.pid) as window:
        path = recording_in(home)
        window.send_signal(signal.SIGSTOP)
        frozen_at = game.truth()[-1]["tick"]
        wait_until(lambda: last_tick(path) > frozen_at + 100)  # more than a pipe holds
        window.send_signal(signal.SIGCONT)
        window.terminate()
        assert window.wait(30) == 0
        missed = [tick for tick in audit(path, game.truth()).missed if frozen_at < tick < frozen_at + 100]
    assert len(missed) <= 2
    assert Timeline.open(path).losses == []


def test_a_sampler_that_dies_is_started_again_on_the_same_file(tmp_path, home):
    with StandIn(tmp_path, *ROLL_FOR_EVER) as game, started("--pid", game.pid) as window:
        path = recording_in(home)
        began = Timeline.open(path).description.started
        os.kill(*children(window.pid), signal.SIGKILL)
        killed_at = game.truth()[-1]["tick"]
        wait_until(lambda: last_tick(path) > killed_at + 10)
        assert list(path.parent.iterdir()) == [path]
        assert (Timeline.open(path).missed > 0, Timeline.open(path).description.started) == (True, began)
        assert audit(path, game.truth()).false_alarms == []


@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_polite_signal_ends_the_recording_whole(tmp_path, ending):
    path = tmp_path / "a.edgerec"
    with StandIn(tmp_path, *ROLL_FOR_EVER) as game, started("record", "--pid", game.pid, "-o", path) as recorder:
        wait_until(lambda: last_tick(path))
        recorder.send_signal(getattr(signal, ending))
        wait_to_say(recorder, "Recorded")
        assert recorder.wait(30) == 0
    assert Timeline.open(path).losses == []
