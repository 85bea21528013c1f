import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def reference_data():
    """The folder of other people's files, which never enter the repository."""
    from pathlib import Path

    folder = os.environ.get("EDGE_COMPANION_REFERENCE_DATA")
    if not folder:
        pytest.skip("EDGE_COMPANION_REFERENCE_DATA is not set")
    return Path(folder)
