from pathlib import Path

import pytest


@pytest.hookimpl(tryfirst=True)  # before -m selects by the marks
def pytest_collection_modifyitems(items):
    """Most of these tests play the stand-in, and on Windows each would find the others'."""
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.portability)
            item.add_marker(pytest.mark.realtime)
