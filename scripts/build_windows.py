"""Builds the portable Windows folder and its zip in dist/. See docs/building.md."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build" / "pyinstaller"
FOLDER = ROOT / "dist" / "EDGE Companion"
# Their wheels hold no licence text to copy.
QT_NOTICE = """\
Qt and PySide6 are used unmodified under the GNU Lesser General Public License, version 3
(https://www.gnu.org/licenses/lgpl-3.0.html). Their source is at https://code.qt.io. You may replace
their libraries, in _internal\\PySide6 and _internal\\shiboken6, with your own builds."""


def main() -> None:
    if sys.platform != "win32":
        sys.exit("This needs Windows Python. On Linux: .ci/wine python scripts/build_windows.py")
    try:
        project, freezer = distribution("edge-companion"), distribution("pyinstaller")
    except PackageNotFoundError:
        sys.exit("Install the project and PyInstaller first: python -m pip install -e . pyinstaller")
    archive = FOLDER.parent / f"edge-companion-{project.version}-windows.zip"
    archive.unlink(missing_ok=True)  # a failed build must not leave the last one looking new

    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    draw_icon(WORK / "icon.ico")
    freeze()
    shutil.copy(ROOT / "LICENSE", FOLDER / "LICENSE.txt")
    bundled = {each.name.lower(): each for each in (*requirements(project), freezer)}
    notices = [QT_NOTICE, python_notice(), *(notice(each) for _, each in sorted(bundled.items()))]
    (FOLDER / "THIRD-PARTY-LICENSES.txt").write_text(f"\n\n{'=' * 100}\n".join(notices), encoding="utf-8")
    shutil.move(shutil.make_archive(str(WORK / "folder"), "zip", FOLDER.parent, FOLDER.name), archive)
    print(f"Built {archive.relative_to(ROOT)} ({archive.stat().st_size / 1e6:.0f} MB)")


def draw_icon(path: Path) -> None:
    from PySide6.QtGui import QGuiApplication

    from companion.ui.icons import program_icon

    application = QGuiApplication(["build", "-platform", "offscreen"])
    if not program_icon().pixmap(256).save(str(path)):
        sys.exit("Qt could not write the icon.")
    application.shutdown()


def freeze() -> None:
    spec = Path(__file__).with_name("windows.spec")
    options = ["--noconfirm", "--log-level=WARN", f"--workpath={WORK}", f"--distpath={FOLDER.parent}"]
    # pyqtgraph's hook starts Qt to see which binding is in use.
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    if subprocess.run([sys.executable, "-m", "PyInstaller", *options, str(spec)], env=environment).returncode:
        sys.exit("PyInstaller failed, for the reason above.")


def requirements(package: Distribution) -> Iterator[Distribution]:
    from packaging.requirements import Requirement

    for requirement in map(Requirement, package.requires or []):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            yield (required := distribution(requirement.name))
            yield from requirements(required)


def notice(package: Distribution) -> str:
    terms = package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or []
    texts = [
        Path(str(file.locate())).read_text(encoding="utf-8", errors="replace")
        for file in package.files or []
        if file.parts[0].endswith(".dist-info") and file.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))
    ]
    links = package.metadata.get_all("Project-URL") or []
    return "\n".join([f"{package.name} {package.version}", *terms, *links, "", *texts])


def python_notice() -> str:
    licence = next(Path(sys.base_prefix).glob("LICENSE*.txt"))
    return f"Python {sys.version.split()[0]}\n\n{licence.read_text(encoding='utf-8', errors='replace')}"


if __name__ == "__main__":
    main()
