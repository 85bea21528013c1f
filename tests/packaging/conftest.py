import os
from pathlib import Path

import pytest


def pytest_collection_modifyitems(items):
    if os.environ.get("EDGE_COMPANION_PACKAGING") != "1":
        for item in items:
            if item.path.is_relative_to(Path(__file__).parent):
                item.add_marker(pytest.mark.skip("slow: set EDGE_COMPANION_PACKAGING=1"))
