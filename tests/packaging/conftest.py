import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.packaging.portable import ARCHIVE, CONSOLE, ON_WINDOWS
from tests.windows.desktop import UNDER_WINE
from tests.windows.programs import run


def pytest_collection_modifyitems(items):
    if os.environ.get("EDGE_COMPANION_PACKAGING") != "1":
        for item in items:
            if item.path.is_relative_to(Path(__file__).parent):
                item.add_marker(pytest.mark.skip("slow: set EDGE_COMPANION_PACKAGING=1"))


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    downloads = tmp_path_factory.mktemp("player") / "Meine Würfel 立方体"
    shutil.unpack_archive(ARCHIVE, downloads)
    if UNDER_WINE:  # numpy cannot use Wine's own
        shutil.copy(Path(sys.base_prefix) / "ucrtbase.dll", downloads / "EDGE Companion")
    return downloads / "EDGE Companion"


@pytest.fixture
def folder(unpacked, monkeypatch):
    """The portable folder, unpacked as a player would, with our Python off the path."""
    monkeypatch.setenv("PATH", str(Path(os.environ["SYSTEMROOT"], "System32")) if ON_WINDOWS else "/usr/bin:/bin")
    return unpacked


@pytest.fixture
def demo_recording(folder, tmp_path):
    path = tmp_path / "mein Lauf ü.edgerec"
    run(tmp_path, folder / CONSOLE, "record", "--demo", "--ticks", 600, "-o", path)
    return path
