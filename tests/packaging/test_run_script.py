"""run.py, on a small project of the same shape that installs in seconds."""

import shutil
import signal
import sys

import pytest

from tests.paths import ROOT
from tests.windows.programs import Program, run

PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[project]
name = "companion"
version = "1"
optional-dependencies.test = ["pytest", "pytest-xdist"]
"""
MAIN = """
import sys, time
print(__file__, sys.argv[1:], flush=True)
if sys.argv[1:] == ["wait"]:
    try:
        print("waiting", file=sys.stderr, flush=True)
        time.sleep(100)
    except KeyboardInterrupt:
        sys.exit(7)
sys.exit(3 if "fail" in sys.argv else 0)
"""
TESTS = """
import os, pytest
def test_good(): pass
def test_in_parallel(): assert "PYTEST_XDIST_WORKER" in os.environ and "FAIL_FIRST" not in os.environ
@pytest.mark.realtime
def test_apart(): assert "FAIL_SECOND" not in os.environ
"""
FILES = {
    "pyproject.toml": PROJECT,
    "companion/__init__.py": "",
    "companion/__main__.py": MAIN,
    "companion/ui/start.py": "PACKAGES = 'install libegl1.'",
    "tests/test_plain.py": TESTS,
    "tests/ui/test_window.py": "import PySide6",
}
INSTALL_PATIENCE = 600


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "my checkout"
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    shutil.copy(ROOT / "run.py", folder)
    return folder


def attempt(project, *arguments, **env):
    """The exit code, whether it installed, and what it printed."""
    with Program(project.parent, sys.executable, project / "run.py", *arguments, env=env) as program:
        code = program.wait(INSTALL_PATIENCE)
    assert b'run.py", line' not in program.messages  # pip may print a traceback, but the script may not
    return code, b"Installing into" in program.messages, program.output.decode().strip()


def test_it_installs_once_and_again_only_after_a_change(project):
    main = project / "companion" / "__main__.py"
    assert attempt(project, "demo", "a b") == (0, True, f"{main} ['demo', 'a b']")
    assert attempt(project, "fail")[:2] == (3, False)
    (project / "pyproject.toml").write_text(PROJECT + "# changed")
    assert attempt(project)[:2] == (0, True)

    moved = project.rename(project.with_name("elsewhere"))
    code, installed, output = attempt(moved)
    assert (code, installed) == (0, True)
    assert output.startswith(str(moved))


def test_a_failed_install_is_tried_again(project):
    (project / "pyproject.toml").write_text(PROJECT + "dependencies = 5")
    assert attempt(project) == (2, True, "")
    assert attempt(project, "launch", "--", sys.executable, "-c", "print(7)")[1:] == (True, "7")
    (project / "pyproject.toml").write_text(PROJECT)
    assert attempt(project)[:2] == (0, True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack Qt's libraries")
def test_without_qt_the_other_tests_run_and_the_packages_are_named(project):
    assert attempt(project)[0] == 0
    program = run(project.parent, sys.executable, project / "run.py", "test", "-k", "good", timeout=INSTALL_PATIENCE)
    assert b"1 passed" in program.output
    assert program.messages.endswith(b"install libegl1.\n")
    assert attempt(project, "test")[:2] == (0, False)
    assert [attempt(project, "test", **{name: "1"})[0] for name in ("FAIL_FIRST", "FAIL_SECOND")] == [1, 1]
    assert attempt(project)[:2] == (0, False)


@pytest.mark.skipif(sys.platform != "linux", reason="the launch option is for Linux")
def test_after_a_python_upgrade_the_game_starts_and_the_next_run_installs_again(project):
    launch = (project / ".venv" / "bin" / "edge-companion", "launch", "--no-window", "--", "echo", "the game")
    assert attempt(project)[0] == 0
    assert b"['launch', '--no-window', '--', 'echo', 'the game']" in run(project.parent, *launch).output

    [packages] = project.glob(".venv/lib/python3*")
    packages.rename(packages.with_name("python3.0"))  # where an older Python would have left them
    with Program(project.parent, *launch) as program:
        assert (program.wait(), program.output) == (0, b"the game\n")
    assert attempt(project)[:2] == (0, True)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_reaches_the_command(project):
    def as_in_a_terminal():  # a shell's background jobs inherit an ignored SIGINT
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with Program(project, sys.executable, "run.py", "wait", preexec_fn=as_in_a_terminal) as program:
        program.wait_to_say("waiting")
        program.process.send_signal(signal.SIGINT)
        assert program.finish() == 7


def test_an_old_python_is_told_what_is_needed(project):
    pretend = "import runpy, sys; sys.version_info = (3, 10, 9); runpy.run_path('run.py', run_name='__main__')"
    with Program(project, sys.executable, "-c", pretend) as program:
        assert program.finish() == 2
    assert b"needs Python 3.11 or later" in program.messages
    assert not (project / ".venv").exists()
