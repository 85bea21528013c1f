"""The portable Linux folder, started as Steam starts it."""

import os
import shlex
import subprocess

import pytest

from tests.packaging.portable import CONSOLE
from tests.standin.harness import StandIn, needs_standin
from tests.support.commands import linux_only
from tests.windows.programs import Program, run, users_environment
from tests.windows.truth import assert_true_to, recorded, recordings_in, ticks_so_far

pytestmark = linux_only


@pytest.fixture
def steams_variables(tmp_path):
    (tmp_path / "libQt6Core.so.6").write_bytes(b"another Qt")
    return {"LD_LIBRARY_PATH": str(tmp_path), "SYSTEM_LD_LIBRARY_PATH": ""}


def test_every_library_is_in_the_folder_or_on_any_desktop(folder):
    inside = folder / "_internal"
    libraries = [path for path in inside.rglob("*.so*") if not path.is_symlink()]
    found = subprocess.run(["ldd", *libraries], env=os.environ | {"LD_LIBRARY_PATH": inside}, capture_output=True)
    assert b"not found" not in found.stdout
    assert (inside / "libxcb-cursor.so.0").exists()
    assert "libxcb-cursor0" in (folder / "THIRD-PARTY-LICENSES.txt").read_text(encoding="utf-8")
    # An older copy of these would keep the player's graphics driver from loading.
    assert [path for path in libraries if path.name.startswith(("libstdc++", "libgcc_s", "libGL", "libX11"))] == []


@pytest.mark.parametrize("under_steam", [True, False])
def test_the_game_gets_the_environment_that_we_were_given(folder, tmp_path, steams_variables, under_steam):
    given = steams_variables if under_steam else {}
    output = run(tmp_path, folder / CONSOLE, "launch", "--no-window", "--", "env", "-0", env=given).output
    seen = dict(line.split("=", 1) for line in os.fsdecode(bytes(output)).split("\0")[:-1])
    assert seen == users_environment(tmp_path, **given)


@needs_standin
def test_its_launch_option_opens_the_window_records_and_ends_with_the_game(folder, tmp_path, steams_variables):
    option = run(tmp_path, folder / CONSOLE, "launch", "--steam-option").output.decode()
    game = StandIn(tmp_path, "--script", "roll:9999")
    (stop := tmp_path / "stop").touch()
    until_stopped = ["sh", "-c", '"$@" & while [ -e "$0" ]; do sleep 0.1; done; kill -9 $!', str(stop), *game.command]
    line = option.replace("%command%", shlex.join(until_stopped))
    wine = {name: value for name, value in game.env.items() if name.startswith("WINE")}
    with Program(tmp_path, "sh", "-c", f"exec {line}", env=wine | steams_variables) as steam:
        try:
            steam.wait_until(lambda: ticks_so_far(tmp_path) >= 90, "three seconds of the game")
        finally:
            stop.unlink()
        assert steam.finish() == 0
    assert b"without a window" not in steam.messages
    assert (tmp_path / "home" / "settings" / "window.ini").exists()
    [path] = recordings_in(tmp_path)
    assert_true_to(game.truth(), recorded(path)[:60], midway=True)
