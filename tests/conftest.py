import gc
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from companion.memory.system import LAUNCHED
from tests.paths import ROOT
from tests.standin.harness import needs_standin
from tests.support.recordings import record_simulated

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


# These are about files, streams, encodings and processes throughout, which is where Windows differs.
DIFFERENT_ON_WINDOWS = (
    *("tests/export/", "tests/recording/test_file.py", "tests/memory/test_table_writer.py"),
    *("tests/capture/test_recorder.py", "tests/test_api.py", "tests/ui/test_live.py", "tests/windows/"),
)


@pytest.hookimpl(tryfirst=True)  # before -m selects by the marks
def pytest_collection_modifyitems(items):
    for item in items:
        path = item.path.relative_to(ROOT).as_posix()
        if path.startswith(DIFFERENT_ON_WINDOWS):
            item.add_marker(pytest.mark.portability)
        follows_the_standin = needs_standin.mark in item.iter_markers() and hasattr(item.module, "StandIn")
        if path.startswith("tests/windows/") or (follows_the_standin and not path.startswith("tests/standin/")):
            item.add_marker(pytest.mark.realtime)


def pytest_collection_finish():
    gc.freeze()  # or each collection of garbage goes through every library and test that was imported


@pytest.fixture(scope="session")
def _homes(tmp_path_factory):
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def home(_homes, monkeypatch):
    """No test touches the user's own recordings or settings."""
    folder = Path(tempfile.mkdtemp(dir=_homes))  # pytest's own way lists all earlier folders each time
    monkeypatch.setenv("EDGE_COMPANION_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def own_games_only(monkeypatch):
    """A test finds only the games that this test run started, not a real one or those of a run beside it."""
    if sys.platform == "linux":
        monkeypatch.setenv(LAUNCHED, str(os.getpid()))


@pytest.fixture
def reference_data():
    """The folder of other people's files, which never enter the repository."""
    folder = os.environ.get("EDGE_COMPANION_REFERENCE_DATA")
    if not folder:
        pytest.skip("EDGE_COMPANION_REFERENCE_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def _demo_original(tmp_path_factory):
    return record_simulated(tmp_path_factory.mktemp("demo") / "demo.edgerec", 2000)


@pytest.fixture
def demo_file(_demo_original, tmp_path):
    """2,000 ticks of the simulated game: four whole attempts, and a fifth begun."""
    return Path(shutil.copy(_demo_original, tmp_path))
