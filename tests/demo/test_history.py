import time

from companion import open_recording
from companion.capture.simulated import record_history
from companion.demo.course import DEMO_LEVELS
from companion.runs.library import load_library


def test_the_history_is_simulated_varied_and_spread_over_days(tmp_path):
    paths = record_history(tmp_path / "history", days=2)
    attempts = load_library(paths).attempts
    assert len(attempts) == 2 * (4 + 3) + 2
    assert {each.level_id for each in attempts} == {level.id for level in DEMO_LEVELS}
    assert {each.completed for each in attempts} == {True, False}
    assert any(each.deaths for each in attempts)
    assert [round((time.time() - attempts[at].began) / 86400) for at in (0, -1)] == [2, 1]
    for path in paths:
        assert open_recording(path).compare().simulated
