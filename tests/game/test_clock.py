import pytest

from companion.times import game_time, played_time


@pytest.mark.parametrize(
    ("ticks", "shown"), [(482, "21.90"), (158, "7.18"), (1, "0.04"), (21, "0.95"), (1343, "1:01.04")]
)
def test_the_games_clock_has_22_ticks_to_a_second_and_rounds_down(ticks, shown):
    assert game_time(ticks) == shown


def test_time_played_has_30():
    assert played_time(482) == "16.06"
