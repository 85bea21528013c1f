"""Steam's environment, the launch option, and the game's Linux build."""

import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from companion.capture.attach import attach
from companion.capture.attach.doctor import diagnose
from companion.capture.launch import environment
from companion.capture.launch.steam_option import launch_option
from companion.memory.reader import NativeBuild
from companion.memory.system import this_system
from tests.support.commands import linux_only, refusal, run

pytestmark = linux_only
OVERLAY = ":/steam/ubuntu12_32/gameoverlayrenderer.so:/steam/ubuntu12_64/gameoverlayrenderer.so"


@pytest.mark.parametrize(
    ("given", "ours"),
    [
        ({"LD_LIBRARY_PATH": "/steam:QT", "SYSTEM_LD_LIBRARY_PATH": "/mine"}, {"LD_LIBRARY_PATH": "/mine"}),
        ({"LD_LIBRARY_PATH": "/steam", "SYSTEM_LD_LIBRARY_PATH": ""}, {}),
        ({"LD_LIBRARY_PATH": "/steam", "SYSTEM_LD_LIBRARY_PATH": "QT"}, {}),
        ({"LD_LIBRARY_PATH": "QT:/python"}, {"LD_LIBRARY_PATH": "/python"}),
        ({"LD_PRELOAD": OVERLAY}, {}),
        ({"LD_PRELOAD": "/mine.so " + OVERLAY}, {"LD_PRELOAD": "/mine.so"}),
        ({"LD_LIBRARY_PATH": "/a::/b", "A": "b"}, {"LD_LIBRARY_PATH": "/a::/b", "A": "b"}),
    ],
)
def test_the_companion_sheds_only_what_steam_added_and_other_qts(tmp_path, given, ours):
    (tmp_path / "libQt6Core.so.6").touch()
    given = {name: value.replace("QT", str(tmp_path)) for name, value in given.items()}
    assert environment.for_the_companion(given) == ours
    assert environment.for_the_companion(ours) == ours, "it would start itself again for ever"


@pytest.mark.parametrize("before", [{}, {"LD_LIBRARY_PATH": "/steam"}])
def test_the_portable_folder_is_taken_off_the_library_path_and_its_own_variables_are_left(before):
    kept = {f"{name}_ORIG": value for name, value in before.items()}
    changed = kept | {"LD_LIBRARY_PATH": "/folder/_internal:/steam", "_PYI_ARCHIVE_FILE": "x"}
    assert environment.with_the_old_library_path(changed) == before | {"_PYI_ARCHIVE_FILE": "x"}


@pytest.fixture
def anna(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("machine")
    for name in ("USER", "LOGNAME"):
        monkeypatch.setenv(name, "anna")
    monkeypatch.setenv("HOME", str(folder / "home" / "anna"))
    return folder


def as_steam_runs(option):
    line = option.replace("%command%", "echo 'the game'")
    return subprocess.run(line, shell=True, capture_output=True, text=True, check=True).stdout.splitlines()[-1]


@pytest.mark.parametrize("place", ["home/anna/EDGE Companion", "run/media/anna/Bob's $card", "opt"])
def test_the_launch_option_reaches_the_program_and_names_no_user(anna, place):
    program = anna / place / "edge-companion"
    program.parent.mkdir(parents=True)
    program.write_text('#!/bin/sh\nprintf "[%s]" "$@"; echo\n')
    program.chmod(0o755)
    option = launch_option(program=program)
    assert "anna" not in option
    assert as_steam_runs(option) == "[launch][--][echo][the game]"


@pytest.mark.parametrize("text", [None, "#!/no/such/python\n", "#!/bin/sh\nexit 1\n"], ids=["moved", "gone", "broken"])
@pytest.mark.parametrize("window", [True, False])
def test_the_launch_option_starts_the_game_when_the_companion_cannot_run(anna, text, window):
    program = anna / "edge-companion"
    if text:
        program.write_text(text)
        program.chmod(0o755)
    assert as_steam_runs(launch_option(program=program, window=window)) == "the game"


def test_the_command_prints_the_option():
    printed = run("launch", "--steam-option", "--no-window").stdout
    assert printed.endswith("edge-companion launch --no-window -- %command%\n")


@contextmanager
def running(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(shutil.which("sleep"), path)
    with subprocess.Popen(["sleep", "60"], executable=path) as process:
        try:
            # Linux gives a process its program's name a moment after Popen has returned.
            name, deadline = Path("/proc", str(process.pid), "comm"), time.monotonic() + 30
            while name.read_text().rstrip("\n") != path.name[:15]:
                assert time.monotonic() < deadline
                time.sleep(0.005)
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("name", ["EDGE", "edge.bin.x86", "steamapps/common/EDGE/EdgeGame"])
def test_the_linux_build_is_recognised_and_the_cure_is_proton(tmp_path, name):
    with running(tmp_path / name) as native:
        for pid in (None, native.pid):
            assert "force the use of Proton" in diagnose(lambda: this_system("edge.exe"), pid).text()
            with pytest.raises(NativeBuild):
                attach(this_system("edge.exe"), pid)
        assert "Proton" in refusal("record", "--pid", native.pid)


@pytest.mark.parametrize("name", ["msedge", "edge-companion", "edgetpu"])
def test_other_programs_are_not_taken_for_it(tmp_path, name):
    with running(tmp_path / name):
        assert attach(this_system("edge.exe")) is None
