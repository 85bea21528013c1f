import pytest

from companion.capture.ticks.rhythm import Rhythm


def test_a_tick_seen_late_after_a_pause_does_not_skew_the_period():
    rhythm = Rhythm()
    for tick in range(60):
        if tick == 30:
            rhythm.interrupt()
        came = tick / 30 + 5 * (tick >= 30)
        rhythm.note(tick, came, came + 0.004 * (tick == 30))
        assert rhythm.period == pytest.approx(1 / 30)


@pytest.mark.parametrize(("game_late", "reader_late", "slack"), [(0.007, 0, 0.007), (0, 0.007, 0)])
def test_only_the_games_own_lateness_is_slack(game_late, reader_late, slack):
    rhythm = Rhythm()
    for tick in range(100):
        came = tick / 30 + game_late * (tick % 2)
        rhythm.note(tick, came, came + reader_late * (tick % 2))
    assert rhythm.slack == pytest.approx(slack, abs=1e-6)
