import sys

from tests.standin.harness import StandIn, needs_standin
from tests.windows.programs import COMPANION, Program, on_windows
from tests.windows.truth import assert_true_to, recorded, recordings_in

pytestmark = on_windows


def test_it_ends_when_the_command_fails(tmp_path):
    failing = (sys.executable, "-c", "raise SystemExit(3)")
    with Program(tmp_path, *COMPANION, "launch", "--no-window", "--", *failing) as program:
        assert program.finish() == 2
    assert b"ended with exit code 3" in program.messages


@needs_standin
def test_it_records_the_game_that_it_started_and_not_an_older_one(tmp_path):
    ours = StandIn(tmp_path, "--ticks", 60, wait=True)
    with (
        StandIn(tmp_path, wait=True) as older,
        Program(tmp_path, *COMPANION, "launch", "--no-window", "--", *ours.command) as program,
    ):
        program.wait_to_say("Attached")
        ours.go()
        assert program.finish() == 0
    assert f"process {older.pid})".encode() not in program.messages
    assert b"the newest of" not in program.messages
    [path] = recordings_in(tmp_path)
    assert_true_to(ours.truth(), recorded(path))
