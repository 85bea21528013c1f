import shutil

from companion.runs import library
from companion.runs.library import load_library
from tests.support.recordings import standin_fixture


def test_the_index_spares_reading_again_but_is_only_a_cache(demo_file, home, monkeypatch):
    first = load_library([demo_file])
    assert len(first.entries) == 5
    with monkeypatch.context() as patch:
        patch.delattr(library, "Timeline")
        assert load_library([demo_file]) == first

    (index,) = (home / "cache").iterdir()
    for rubbish in ("", "[1]", index.read_text().replace("ticks", "tocks"), index.read_text()[:200]):
        index.write_text(rubbish)
        assert load_library([demo_file]) == first

    shutil.copy(standin_fixture("standin-evening")[0], demo_file)
    assert {entry.attempt.level_id for entry in load_library([demo_file]).entries} == {309}


def test_one_bad_file_does_not_hide_the_rest(demo_file, tmp_path):
    (tmp_path / "bad.edgerec").write_text("no")
    found = load_library([tmp_path / "bad.edgerec", demo_file])
    assert (len(found.entries), found.unreadable) == (5, ["bad.edgerec is not an EDGE Companion recording."])
