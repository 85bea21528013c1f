"""The portable Windows folder's two programs."""

import struct

import pytest

from tests.packaging.portable import CONSOLE, WINDOWED
from tests.standin.harness import StandIn, needs_standin
from tests.windows.desktop import close_window, wait_for_window
from tests.windows.programs import Program, on_windows
from tests.windows.truth import assert_true_to, recorded, recordings_in, ticks_so_far

pytestmark = on_windows

DOUBLE_CLICK = {"stdin": None, "stdout": None, "stderr": None, "creationflags": 0x8}  # DETACHED_PROCESS


def test_it_holds_two_programs_and_pymems_licence(folder):
    assert {path.name for path in folder.rglob("*.exe")} == {WINDOWED, CONSOLE}
    assert "Pymem" in (folder / "THIRD-PARTY-LICENSES.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "subsystem"), [(WINDOWED, 2), (CONSOLE, 3)])
def test_only_one_has_a_console_and_neither_asks_for_an_administrator(folder, name, subsystem):
    program = (folder / name).read_bytes()
    (header,) = struct.unpack_from("<I", program, 0x3C)
    assert struct.unpack_from("<H", program, header + 92) == (subsystem,)
    assert b'level="asInvoker"' in program


@needs_standin
def test_a_double_click_opens_the_window_and_captures(folder, tmp_path):
    with Program(tmp_path, folder / WINDOWED, **DOUBLE_CLICK) as program:
        window = wait_for_window(program, "EDGE Companion")
        with StandIn(tmp_path, "--script", "roll:9999") as game:
            program.wait_until(lambda: ticks_so_far(tmp_path) >= 120, "four seconds of the game")
            close_window(program, window)
    [path] = recordings_in(tmp_path)
    assert_true_to(game.truth(), recorded(path), midway=True)


def test_the_windowed_program_hears_from_its_sampler(folder, tmp_path):
    with Program(tmp_path, folder / WINDOWED, "demo", **DOUBLE_CLICK) as program:
        window = wait_for_window(program, "EDGE Companion – simulated")
        program.wait_until(lambda: ticks_so_far(tmp_path) >= 30, "a second of the demo")
        close_window(program, window)
    # The window arranges its panels, and so saves their sizes, only if it has had ticks to show.
    assert "sizes" in (tmp_path / "home" / "settings" / "window.ini").read_text(encoding="utf-8")


def test_a_dropped_recording_is_replayed(folder, tmp_path, demo_recording):
    with Program(tmp_path, folder / WINDOWED, demo_recording, **DOUBLE_CLICK) as program:
        close_window(program, wait_for_window(program, f"EDGE Companion – {demo_recording.name} – simulated"))


@pytest.mark.parametrize("name", ["damaged.edgerec", "holiday.jpg"])
def test_any_other_dropped_file_is_refused_in_a_dialog(folder, tmp_path, name):
    (tmp_path / name).write_bytes(b"not a recording")
    with Program(tmp_path, folder / WINDOWED, tmp_path / name, **DOUBLE_CLICK) as program:
        close_window(program, wait_for_window(program, "EDGE Companion"), exit_code=2)
