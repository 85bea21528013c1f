import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from companion.memory.system import LAUNCHED
from tests.support.recordings import record_simulated

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test touches the user's own recordings or settings."""
    folder = tmp_path_factory.mktemp("home")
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
    """2,000 ticks of the simulated game: four whole attempts, with three deliberate faults, and a fifth begun."""
    return Path(shutil.copy(_demo_original, tmp_path))
