"""The window on the Windows desktop, not on Qt's offscreen platform."""

from tests.standin.harness import StandIn, needs_standin
from tests.windows.desktop import close_window, ending, family, wait_for_window
from tests.windows.programs import COMPANION, Program, on_windows
from tests.windows.truth import assert_true_to, recorded, recordings_in, ticks_so_far

pytestmark = on_windows


def test_it_opens_on_the_demo(tmp_path):
    with Program(tmp_path, *COMPANION, "demo") as program:
        window = wait_for_window(program, "EDGE Companion – simulated")
        program.wait_until(lambda: ticks_so_far(tmp_path) >= 30, "a second of the demo")
        close_window(program, window)


@needs_standin
def test_it_finds_and_records_the_game(tmp_path):
    with Program(tmp_path, *COMPANION) as program:
        window = wait_for_window(program, "EDGE Companion")
        with StandIn(tmp_path, "--script", "roll:9999") as game:
            program.wait_until(lambda: ticks_so_far(tmp_path) >= 120, "four seconds of the game")
            close_window(program, window)
            assert game.running
    [path] = recordings_in(tmp_path)
    assert_true_to(game.truth(), recorded(path), midway=True)


def test_when_it_is_killed_its_sampler_finishes_the_recording(tmp_path):
    with Program(tmp_path, *COMPANION, "demo") as program:
        program.wait_until(lambda: ticks_so_far(tmp_path) >= 10, "ten ticks")
        with ending(family(program.pid)):
            program.process.kill()
    [path] = recordings_in(tmp_path)
    assert len(recorded(path)) >= 10
