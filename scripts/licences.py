"""The licences of everything in a portable folder, copied from the packages and the system that it is built from."""

import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path

COMMON_LICENCES = Path("/usr/share/common-licenses")
"""Debian's and Ubuntu's. Wine finds it too."""
# Their wheels hold no text of the licence that we use them under.
QT_NOTICE = """\
Qt and PySide6, copyright The Qt Company Ltd. and other contributors, are used unmodified under the GNU Lesser General
Public License, version 3. It is in LGPL-3.txt, and adds to the GNU General Public License in GPL-3.txt. Their source
is at https://code.qt.io, and the notices of the code within Qt at https://doc.qt.io/qt-6/licenses-used-in-qt.html.
You may replace their libraries, in the folders PySide6 and shiboken6 in _internal, with your own builds."""
QT_PACKAGES = ("pyside6", "shiboken6")


def gnu_texts(folder: Path) -> list[Path]:
    texts = [folder / "GPL-3", folder / "LGPL-3"]
    if not all(map(Path.is_file, texts)):
        sys.exit(f"Qt's licence must ship with it, but {folder} lacks GPL-3 or LGPL-3: name another with --licences.")
    return texts


def write_licences(
    folder: Path, gnu: list[Path], project: Distribution, freezer: Distribution, system_libraries: list[Path]
) -> None:
    for text in gnu:
        shutil.copyfile(text, folder / f"{text.name}.txt")
    bundled = {each.name.lower(): each for each in (*requirements(project), freezer)}
    notices = [
        QT_NOTICE,
        python_notice(),
        *(package_notice(each) for _, each in sorted(bundled.items())),
        *sorted(set(map(system_notice, system_libraries))),
    ]
    (folder / "THIRD-PARTY-LICENSES.txt").write_text(f"\n\n{'=' * 100}\n".join(notices), encoding="utf-8")


def requirements(package: Distribution) -> Iterator[Distribution]:
    from packaging.requirements import Requirement

    for requirement in map(Requirement, package.requires or []):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            yield (required := distribution(requirement.name))
            yield from requirements(required)


def package_notice(package: Distribution) -> str:
    title = f"{package.name} {package.version}"
    if package.name.lower().startswith(QT_PACKAGES):  # what their wheels may hold is the notice for paying customers
        return f"{title}\nUnder the LGPL, version 3, as said at the top."
    terms = package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or []
    texts = [
        _read(Path(str(file.locate())))
        for file in package.files or []
        if file.parts[0].endswith(".dist-info") and file.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))
    ]
    if not terms and not texts:
        terms = [each for each in package.metadata.get_all("Classifier") or [] if each.startswith("License")]
    if not terms and not texts:
        sys.exit(f"{title} names no licence, so it cannot be shipped.")
    links = package.metadata.get_all("Project-URL") or []
    return "\n".join([title, *terms, *links, "", *texts])


def python_notice() -> str:
    folders = (sys.base_prefix, sysconfig.get_path("stdlib"))
    licence = next(file for folder in folders for file in Path(folder).glob("LICENSE*.txt"))
    return f"Python {sys.version.split()[0]}\n\n{_read(licence)}"


def system_notice(library: Path) -> str:
    """From the Debian package that holds the library."""
    found = subprocess.run(
        ["dpkg", "--search", f"*/{library.parent.name}/{library.name}"], capture_output=True, text=True
    )
    if found.returncode:
        sys.exit(f"No Debian package holds {library}, so its licence is not known.")
    package = found.stdout.partition(":")[0]
    return f"{package}\n\n{_read(Path('/usr/share/doc', package, 'copyright'))}"


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
