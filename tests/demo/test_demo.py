from companion import open_recording
from companion.demo.course import DEMO_LEVEL


def test_the_demo_shows_everything_and_goes_wrong_only_on_purpose(demo_file):
    recording = open_recording(demo_file)
    columns, report = recording.columns(), recording.compare()
    assert set(columns["action"]) == {0, 1, 2, 3, 6, 7}
    assert (set(columns["size"]), columns["deaths"].max(), columns["prisms"].max()) == ({1, 3}, 1, 5)
    assert [each.ending for each in recording.attempts()] == ["clear", "retry", "clear", "clear", "unfinished"]
    assert [list(each.fields) for each in report.player.mismatches] == [
        ["speed"],
        ["angle_speed"],
        ["prism_boost_timer"],
    ]
    assert all(each.cause.text.startswith("deliberate fault") for each in report.player.mismatches)
    assert (report.other.mismatched, report.other.matched > 1000, report.simulated) == (0, True, True)


def test_the_cube_stands_on_the_demos_level(demo_file):
    columns = open_recording(demo_file).columns()
    standing = {tuple(columns[axis][at] for axis in "xyz") for at in (columns["action"] == 0).nonzero()[0]}
    assert len(standing) > 3
    assert all(DEMO_LEVEL.heights()[y, x] == z for x, y, z in standing)
