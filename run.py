"""Runs EDGE Companion from this folder, installing what it needs into .venv first.

python run.py                  the window, waiting for the game
python run.py demo             or any other command of edge-companion
python run.py test             the tests: most in parallel, then those that need a quiet machine
python run.py test ARGS        pytest, with those arguments
"""

import os
import sys


def give_up(message: str) -> None:
    """Steam may be waiting for this script to start the game, and the game must start whatever happens."""
    sys.stderr.write(message + "\n")
    sys.stderr.flush()
    if sys.argv[1:2] == ["launch"] and "--" in sys.argv[:-1]:
        game = sys.argv[sys.argv.index("--") + 1 :]
        try:
            os.execvp(game[0], game)
        except OSError:
            sys.stderr.write("Cannot start " + game[0] + ".\n")
    sys.exit(2)


# Before anything that an old Python would stumble over.
if sys.version_info < (3, 11):  # noqa: UP036
    give_up("EDGE Companion needs Python 3.11 or later, and this is " + sys.version.split()[0] + ".")

import hashlib
import shlex
import shutil
import signal
import subprocess
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
STAMP = VENV / "edge-companion-installed.txt"
INTERRUPTED = 130
NO_TESTS = 5
"""pytest's exit code when none was selected."""
# Real-time tests mostly wait, so a few at once leave the machine quiet. Only on Linux does each see just its own game.
# Without Wine there are too few of them to be worth starting workers.
REALTIME_WORKERS = 3 if sys.platform == "linux" and shutil.which("wine") else 0
PASSES = (
    ["-m", "not realtime", "--dist=worksteal", "--numprocesses=auto"],
    ["-m", "realtime", "--dist=worksteal", f"--numprocesses={REALTIME_WORKERS}"],
)
# pip's own script would die before it reached the game, once the Python that it was installed for has been upgraded.
COMMAND = """\
#!/bin/sh
python={python}
if [ "$1" = launch ] && ! "$python" -I -c "import companion"; then
    echo "EDGE Companion must be installed again, by running run.py. The game starts without it." >&2
    for argument; do
        shift
        [ "$argument" = -- ] && exec "$@"
    done
fi
exec "$python" -P -m companion "$@"
"""


def main(arguments: list[str]) -> NoReturn:
    testing = arguments[:1] == ["test"]
    try:
        prepare(testing)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        give_up(f"Cannot set up {VENV}: {error}.")
    if testing:
        run_tests(arguments[1:])
    become([PYTHON, "-P", "-m", "companion", *arguments])


def prepare(testing: bool) -> None:
    # The install is editable, so it depends on where this folder is, but not on the code in it.
    state = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    installed = STAMP.read_text(errors="replace").split() if STAMP.exists() and Path(PYTHON).exists() else []
    # An upgraded Python no longer finds what was installed for the old one.
    if state in installed and ("test" in installed or not testing) and works("import companion"):
        return
    STAMP.unlink(missing_ok=True)
    say(f"Installing into {VENV}. This happens once, and takes a minute or so.")
    if not works("import pip, sys; sys.exit(sys.version_info < (3, 11))"):
        python = os.path.realpath(sys.executable)  # not a link inside the folder that is about to be cleared
        step([python, "-m", "venv", "--clear", "--without-pip", str(VENV)], f"Cannot create {VENV}.")
        step([PYTHON, "-m", "ensurepip"], "This Python comes without pip: on Debian or Ubuntu install python3-venv.")
    project = ".[test]" if testing else "."
    step(
        [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--editable", project],
        "The install failed, for the reason above. Run the same command to try again.",
    )
    if sys.platform == "linux":
        command = VENV / "bin" / "edge-companion"
        command.write_bytes(os.fsencode(COMMAND.format(python=shlex.quote(PYTHON))))
        command.chmod(0o755)
    STAMP.write_text(f"{state} test" if testing else state)


def run_tests(arguments: list[str]) -> NoReturn:
    os.chdir(ROOT)
    # Each worker and each command that a test starts would compile all that it imports again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's idle threads spin on the other workers' cores
    pytest = [PYTHON, "-m", "pytest"]
    has_qt = sys.platform != "linux" or works("import PySide6.QtWidgets")
    if not has_qt:
        pytest += ["-p", "no:pytest-qt", "--ignore=tests/ui", "-W", "ignore::pytest.PytestConfigWarning"]
    codes = []
    for selection in [arguments] if arguments else PASSES:
        codes.append(wait_for([*pytest, *selection]))
        if codes[-1] not in (0, 1, NO_TESTS):  # interrupted, or pytest itself failed
            break
    if not has_qt:
        from companion.ui.start import PACKAGES

        say(f"The window's tests were left out, because Qt lacks system libraries: {PACKAGES}")
    ran = [code for code in codes if code != NO_TESTS]
    sys.exit(next(filter(None, ran), 0) if ran else NO_TESTS)


def works(code: str) -> bool:
    try:
        return subprocess.run([PYTHON, "-I", "-c", code], stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
    except OSError:
        return False


def step(command: list[str], failure: str) -> None:
    # Standard output is kept for the command's data.
    if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        give_up(failure)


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


if __name__ == "__main__":
    main(sys.argv[1:])
