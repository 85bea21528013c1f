"""The archive that scripts/build_folder.py made for this system."""

import sys
import tomllib

from tests.paths import ROOT

ON_WINDOWS = sys.platform == "win32"
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
ARCHIVE = ROOT / "dist" / f"edge-companion-{VERSION}-{'windows.zip' if ON_WINDOWS else 'linux.tar.gz'}"
WINDOWED, CONSOLE = "EDGE Companion.exe", "edge-companion.exe" if ON_WINDOWS else "edge-companion"


def assert_holds_the_manual(package):
    pages = [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").rglob("*.*")]
    assert [page.name for page in pages if not (package / "manual" / page.relative_to(ROOT)).is_file()] == []
