"""The wheel, and an install from a git URL, each in a new environment far from the checkout."""

import json
import subprocess
import sys
import venv

import pytest

from tests.packaging.portable import assert_holds_the_manual
from tests.paths import FIXTURES, ROOT
from tests.windows.programs import Program, run
from tests.windows.truth import recorded, ticks_so_far

INSTALL_PATIENCE = 1200


@pytest.fixture(scope="module", params=["wheel", "git"])
def command(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    venv.create(folder / "env", with_pip=True)
    programs = folder / "env" / ("Scripts" if sys.platform == "win32" else "bin")

    def pip(*arguments):
        command = [programs / "python", "-m", "pip", "--quiet", *arguments]
        subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, timeout=INSTALL_PATIENCE, check=True)

    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        pip("wheel", "--no-deps", ROOT)
        [source] = folder.glob("edge_companion-*.whl")
    pip("install", "--no-compile", "--constraint", ROOT / ".ci" / "pins.txt", source)
    return programs / "edge-companion"


def test_it_holds_the_manual(command):
    assert_holds_the_manual(next(command.parents[1].glob("**/site-packages/companion")))


def test_it_records_the_demo_and_knows_the_levels(command, tmp_path):
    run(tmp_path, command, "record", "--demo", "--ticks", 600, "-o", "demo.edgerec")
    assert len(recorded(tmp_path / "demo.edgerec")) == 600
    attempts = json.loads(run(tmp_path, command, "attempts", FIXTURES / "version-1.edgerec", "--json").output)
    assert attempts[0]["level"] == "1st contact"  # level 309, from levels.csv


@pytest.mark.skipif(sys.platform == "win32", reason="ends the window with SIGTERM")
def test_it_opens_the_window_on_the_demo(command, tmp_path):
    """On a real screen: in CI, that shows that the listed system packages are enough."""
    with Program(tmp_path, command, "demo") as program:
        program.wait_until(lambda: ticks_so_far(tmp_path) >= 60, "two seconds of the demo")
        program.process.terminate()
        assert program.finish() == 0
    # The window arranges its panels, and so saves their sizes, only if it has had ticks to show.
    assert "sizes" in (tmp_path / "home" / "settings" / "window.ini").read_text(encoding="utf-8")
