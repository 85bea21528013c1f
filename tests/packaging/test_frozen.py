"""The zip that scripts/build_windows.py made, unpacked as a player would, where no Python can be found."""

import json
import os
import shutil
import struct
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from tests.paths import FIXTURES, ROOT
from tests.standin.harness import StandIn, needs_standin
from tests.windows.desktop import UNDER_WINE, close_window, wait_for_window
from tests.windows.programs import Program, on_windows, run
from tests.windows.truth import assert_true_to, recorded, recordings_in, ticks_so_far

pytestmark = on_windows

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
ZIP = ROOT / "dist" / f"edge-companion-{VERSION}-windows.zip"
WINDOWED, CONSOLE = "EDGE Companion.exe", "edge-companion.exe"
DOUBLE_CLICK = {"stdin": None, "stdout": None, "stderr": None, "creationflags": 0x8}  # DETACHED_PROCESS


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    downloads = tmp_path_factory.mktemp("player") / "Meine Würfel 立方体"
    with zipfile.ZipFile(ZIP) as archive:
        archive.extractall(downloads)
    if UNDER_WINE:  # numpy cannot use Wine's own
        shutil.copy(Path(sys.base_prefix) / "ucrtbase.dll", downloads / "EDGE Companion")
    return downloads / "EDGE Companion"


@pytest.fixture(autouse=True)
def without_python(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(os.environ["SYSTEMROOT"]) / "System32"))


@pytest.fixture
def demo_recording(folder, tmp_path):
    path = tmp_path / "mein Lauf ü.edgerec"
    run(tmp_path, folder / CONSOLE, "record", "--demo", "--ticks", 600, "-o", path)
    return path


def test_the_zip_holds_two_programs_their_licences_and_no_unused_qt():
    with zipfile.ZipFile(ZIP) as archive:
        paths = [Path(name).relative_to("EDGE Companion") for name in archive.namelist()]
        assert archive.read("EDGE Companion/LICENSE.txt") == (ROOT / "LICENSE").read_bytes()
        notices = archive.read("EDGE Companion/THIRD-PARTY-LICENSES.txt").decode()
    assert {str(path) for path in paths if path.suffix == ".exe"} == {WINDOWED, CONSOLE}
    assert [name for name in ("Python 3", "PySide6", "LGPL", "numpy", "Pymem") if name not in notices] == []
    assert [path for path in paths if path.name.startswith(("Qt6Qml", "Qt6Network", "opengl32sw", "direct_url"))] == []


@pytest.mark.parametrize(("name", "subsystem"), [(WINDOWED, 2), (CONSOLE, 3)])
def test_only_one_has_a_console_and_neither_asks_for_an_administrator(folder, name, subsystem):
    program = (folder / name).read_bytes()
    (header,) = struct.unpack_from("<I", program, 0x3C)
    assert struct.unpack_from("<H", program, header + 92) == (subsystem,)
    assert b'level="asInvoker"' in program


def test_it_knows_its_version(folder, tmp_path):
    assert run(tmp_path, folder / CONSOLE, "--version").output.decode().strip() == VERSION


def test_the_commands_find_their_libraries_and_data(folder, tmp_path, demo_recording):
    program = folder / CONSOLE
    run(tmp_path, program, "export", demo_recording, "-o", "run.mcap")
    assert (tmp_path / "run.mcap").read_bytes().startswith(b"\x89MCAP0")
    attempts = json.loads(run(tmp_path, program, "attempts", FIXTURES / "version-1.edgerec", "--json").output)
    assert attempts[0]["level"] == "1st contact"  # level 309, from levels.csv
    with Program(tmp_path, program, "watch", "--demo") as watcher:
        watcher.wait_until(lambda: b"angle speed" in watcher.output, "the panel")


@needs_standin
def test_the_console_program_records_the_game(folder, tmp_path):
    with (
        StandIn(tmp_path, "--tear", "--ticks", 200, wait=True) as game,
        Program(tmp_path, folder / CONSOLE, "record", "--until-exit", "-o", "run.edgerec") as recorder,
    ):
        recorder.wait_to_say("Attached")
        game.go()
        game.wait()
        assert recorder.finish() == 0
    assert_true_to(game.truth(), recorded(tmp_path / "run.edgerec"))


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
    # The window saves this only if it has had ticks to plot.
    assert "splitter" in (tmp_path / "home" / "settings" / "window.ini").read_text(encoding="utf-8")


def test_a_dropped_recording_is_replayed(folder, tmp_path, demo_recording):
    with Program(tmp_path, folder / WINDOWED, demo_recording, **DOUBLE_CLICK) as program:
        close_window(program, wait_for_window(program, f"EDGE Companion – {demo_recording.name} – simulated"))


@pytest.mark.parametrize("name", ["damaged.edgerec", "holiday.jpg"])
def test_any_other_dropped_file_is_refused_in_a_dialog(folder, tmp_path, name):
    (tmp_path / name).write_bytes(b"not a recording")
    with Program(tmp_path, folder / WINDOWED, tmp_path / name, **DOUBLE_CLICK) as program:
        close_window(program, wait_for_window(program, "EDGE Companion"), exit_code=2)
