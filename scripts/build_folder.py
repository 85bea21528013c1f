"""Builds this system's portable folder, and its archive, in dist/. See docs/building.md."""

import argparse
import os
import shutil
import subprocess
import sys
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from licences import COMMON_LICENCES, gnu_texts, write_licences

ROOT = Path(__file__).resolve().parent.parent
ON_WINDOWS = sys.platform == "win32"
SYSTEM = "windows" if ON_WINDOWS else "linux"
WORK = ROOT / "build" / f"pyinstaller-{SYSTEM}"
FOLDER = ROOT / "dist" / SYSTEM / "EDGE Companion"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--licences", type=Path, default=COMMON_LICENCES, help="a folder holding GPL-3 and LGPL-3")
    texts = gnu_texts(parser.parse_args().licences)
    if sys.platform not in ("win32", "linux"):
        sys.exit("There is a portable folder for Windows and for Linux only.")
    try:
        project, freezer = distribution("edge-companion"), distribution("pyinstaller")
    except PackageNotFoundError:
        sys.exit("Install the project and PyInstaller first: python -m pip install -e . pyinstaller")
    # A zip would lose Linux's links and its right to execute.
    kind, suffix = ("zip", "zip") if ON_WINDOWS else ("gztar", "tar.gz")
    archive = ROOT / "dist" / f"edge-companion-{project.version}-{SYSTEM}.{suffix}"
    archive.unlink(missing_ok=True)  # a failed build must not leave the last one looking new

    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    if ON_WINDOWS:
        draw_icon(WORK / "icon.ico")
    freeze()
    shutil.copy(ROOT / "LICENSE", FOLDER / "LICENSE.txt")
    system_libraries = (WORK / "system-libraries.txt").read_text(encoding="utf-8").splitlines()
    write_licences(FOLDER, texts, project, freezer, list(map(Path, system_libraries)))
    shutil.move(shutil.make_archive(str(WORK / "archive"), kind, FOLDER.parent, FOLDER.name), archive)
    print(f"Built {archive.relative_to(ROOT)} ({archive.stat().st_size / 1e6:.0f} MB)")


def draw_icon(path: Path) -> None:
    from PySide6.QtGui import QGuiApplication

    from companion.ui.icons import program_icon

    application = QGuiApplication(["build", "-platform", "offscreen"])
    if not program_icon().pixmap(256).save(str(path)):
        sys.exit("Qt could not write the icon.")
    application.shutdown()


def freeze() -> None:
    spec = Path(__file__).with_name("folder.spec")
    options = ["--noconfirm", "--log-level=WARN", f"--workpath={WORK}", f"--distpath={FOLDER.parent}"]
    # pyqtgraph's hook starts Qt to see which binding is in use.
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen", "PYQTGRAPH_QT_LIB": "PySide6"}
    if subprocess.run([sys.executable, "-m", "PyInstaller", *options, str(spec)], env=environment).returncode:
        sys.exit("PyInstaller failed, for the reason above.")


if __name__ == "__main__":
    main()
