"""Runs EDGE Companion from this folder, installing what it needs into .venv first.

python run.py                  the window, waiting for the game
python run.py demo             or any other command of edge-companion
python run.py test [ARGS]      the tests, with pytest's arguments
"""

import sys

# Before anything that an old Python would stumble over.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.stderr.write("EDGE Companion needs Python 3.11 or later, and this is " + sys.version.split()[0] + ".\n")
    sys.exit(2)

import hashlib
import os
import signal
import subprocess
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
STAMP = VENV / "edge-companion-installed.txt"
INTERRUPTED = 130


def main(arguments: list[str]) -> NoReturn:
    testing = arguments[:1] == ["test"]
    try:
        prepare(testing)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        fail(f"Cannot set up {VENV}: {error}.")
    if testing:
        run_tests(arguments[1:])
    become([PYTHON, "-P", "-m", "companion", *arguments])


def prepare(testing: bool) -> None:
    # The install is editable, so it depends on where this folder is, but not on the code in it.
    state = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    installed = STAMP.read_text(errors="replace").split() if STAMP.exists() and Path(PYTHON).exists() else []
    if state in installed and ("test" in installed or not testing):
        return
    STAMP.unlink(missing_ok=True)
    say(f"Installing into {VENV}. This happens once, and takes a minute or so.")
    if not works("import sys; sys.exit(sys.version_info < (3, 11))"):
        step([sys.executable, "-m", "venv", "--clear", "--without-pip", str(VENV)], f"Cannot create {VENV}.")
    if not works("import pip"):
        step([PYTHON, "-m", "ensurepip"], "This Python comes without pip: on Debian or Ubuntu install python3-venv.")
    project = ".[test]" if testing else "."
    step(
        [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--editable", project],
        "The install failed, for the reason above. Run the same command to try again.",
    )
    STAMP.write_text(f"{state} test" if testing else state)


def run_tests(arguments: list[str]) -> NoReturn:
    os.chdir(ROOT)
    pytest = [PYTHON, "-m", "pytest", *arguments]
    if sys.platform != "linux" or works("import PySide6.QtWidgets"):
        become(pytest)
    from companion.ui.start import PACKAGES

    code = wait_for([*pytest, "-p", "no:pytest-qt", "--ignore=tests/ui", "-W", "ignore::pytest.PytestConfigWarning"])
    say(f"The window's tests were left out, because Qt lacks system libraries: {PACKAGES}")
    sys.exit(code)


def works(code: str) -> bool:
    try:
        return subprocess.run([PYTHON, "-P", "-c", code], stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
    except OSError:
        return False


def step(command: list[str], failure: str) -> None:
    # Standard output is kept for the command's data.
    if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        fail(failure)


def become(command: list[str]) -> NoReturn:
    if sys.platform == "win32":  # its exec would return to the prompt at once
        sys.exit(wait_for(command))
    os.execv(command[0], command)


def wait_for(command: list[str]) -> int:
    # The terminal sends these to the child too, which decides how to end.
    for name in ("SIGINT", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: None)
    return subprocess.run(command).returncode


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def fail(message: str) -> NoReturn:
    say(message)
    sys.exit(2)


if __name__ == "__main__":
    main(sys.argv[1:])
