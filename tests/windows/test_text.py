"""Paths and output in other people's languages and code pages."""

import pytest

from tests.windows.programs import COMPANION, Program, on_windows, run
from tests.windows.truth import recorded

pytestmark = on_windows

NAME = "Würfel игра 立方体"


@pytest.mark.parametrize("encoding", ["cp437", "cp1252", "cp932"])
def test_any_path_can_be_written_and_named_in_a_legacy_code_page(tmp_path, encoding):
    folder, legacy = tmp_path / NAME, {"PYTHONIOENCODING": encoding}
    folder.mkdir()
    recording, table = folder / f"{NAME}.edgerec", folder / f"{NAME}.csv"
    recorder = run(folder, *COMPANION, "record", "--demo", "--ticks", 100, "-o", recording, env=legacy)
    run(folder, *COMPANION, "export", recording, "-o", table, env=legacy)
    assert NAME.encode(encoding, "backslashreplace") in recorder.messages
    assert len(recorded(recording)) == 100
    assert table.read_bytes().count(b"\n") == 101
    assert b"\r" not in table.read_bytes()


def test_the_panel_of_watch_is_drawn_in_a_legacy_code_page(tmp_path):
    with Program(tmp_path, *COMPANION, "watch", "--demo", env={"PYTHONIOENCODING": "cp1252"}) as watcher:
        watcher.wait_until(lambda: b"missed" in watcher.output, "the panel")
    assert b"angle speed" in watcher.output
    assert b"\\u" not in watcher.output


def test_the_data_folder_may_be_in_any_language(tmp_path):
    run(tmp_path, *COMPANION, "record", "--demo", "--ticks", 50, env={"EDGE_COMPANION_HOME": str(tmp_path / NAME)})
    [path] = (tmp_path / NAME / "recordings").iterdir()
    assert len(recorded(path)) == 50
