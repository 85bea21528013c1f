from companion.capture.saving.recorder import Recorder
from companion.recording import chunks
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from tests.support.recordings import row
from tests.support.virtual_game import VirtualGame, final_rows, sample, statuses


def play(recorder, ticks):
    for tick in ticks:
        recorder.add([row(tick=tick)], tick / 30)
        recorder.tend(tick / 30)


def held(path):
    return Timeline.open(path).ticks["tick"].tolist()


def test_the_file_is_never_a_second_behind(tmp_path):
    recorder = Recorder(tmp_path)
    for tick in range(1, 100):
        play(recorder, [tick])
        assert tick - len(held(recorder.path)) < 28
    recorder.close()


def test_the_disk_is_not_written_for_every_tick(tmp_path):
    recorder, sizes = Recorder(tmp_path), set()
    for tick in range(1, 91):
        play(recorder, [tick])
        sizes.add(recorder.path.stat().st_size)
    recorder.close()
    assert 3 <= len(sizes) <= 6  # in three seconds


def test_two_companions_starting_in_the_same_second_get_a_file_each(tmp_path):
    recorders, description = [Recorder(tmp_path), Recorder(tmp_path)], Description()
    for number, recorder in enumerate(recorders):
        recorder.describe(description)
        play(recorder, [number + 1])
    for recorder in recorders:
        recorder.close()
    assert sorted(map(held, tmp_path.iterdir())) == [[1], [2]]


def test_a_folder_that_cannot_be_written_is_reported_and_capture_goes_on(tmp_path):
    (tmp_path / "taken").touch()
    game = VirtualGame(100)
    messages = sample(game, recorder=Recorder(tmp_path / "taken" / "recordings"))
    assert "Cannot write" in statuses(messages)[-1].recording_problem
    assert len(final_rows(messages)) > len(game.truth)


def test_a_file_near_the_readers_limit_is_followed_by_another(tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "MAX_ROWS", 2000)
    recorder = Recorder(tmp_path)
    play(recorder, range(1, 5000))
    recorder.close()
    assert len(recorder.written) == 3
    assert [tick for path in recorder.written for tick in held(path)] == list(range(1, 5000))


def test_a_recording_whose_writer_died_is_carried_on(tmp_path):
    first = Recorder(tmp_path)
    play(first, range(1, 50))
    path, kept = first.path, first.path.read_bytes()
    first.close()
    path.write_bytes(kept)
    before = held(path)

    second = Recorder(tmp_path)
    second.resume(path, Description())
    play(second, range(60, 70))
    second.close()
    assert (held(path), Timeline.open(path).losses) == ([*before, *range(60, 70)], [])
