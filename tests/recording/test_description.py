"""What a recording says about its owner, and about fields that it does not hold."""

import json

import pytest

from companion.api import open_recording
from companion.game.layout import STANDARD
from companion.home import folders
from companion.recording.description import Description
from companion.recording.owner import this_user
from companion.recording.timeline import Timeline
from tests.paths import FIXTURES
from tests.support.recordings import row, write

ARROWS = ("key_left", "key_up", "key_right", "key_down")


def test_the_arrows_lie_at_their_virtual_key_codes():
    assert [STANDARD.fields[name].offset - 0x1F8BD0 for name in ARROWS] == [0x25, 0x26, 0x27, 0x28]


@pytest.mark.parametrize(("file", "name"), [("version-1.edgerec", "key_up"), ("no-keys-block.edgerec", "key_w")])
def test_a_key_that_was_not_recorded_is_unavailable_also_in_a_cut_out(file, name, tmp_path):
    open_recording(FIXTURES / file).export(tmp_path / "cut.edgerec", 5, 50)
    for path in (FIXTURES / file, tmp_path / "cut.edgerec"):
        ticks = Timeline.open(path).ticks
        assert not ticks.readable(name).any()
        assert ticks.at(name, 7) is None
        assert ticks.layout.value(ticks.raw(7), name) is None


def test_an_owner_id_is_made_once_and_differs_between_users(monkeypatch, tmp_path):
    mine = this_user()
    assert len(mine) == 32
    assert this_user() == mine
    monkeypatch.setenv("EDGE_COMPANION_HOME", str(tmp_path / "friend"))
    assert this_user() not in (mine, None)


def test_there_is_no_owner_id_where_it_cannot_be_kept():
    folders.settings().parent.mkdir(parents=True, exist_ok=True)
    folders.settings().write_text("a file where the folder should be")
    assert this_user() is None


def test_a_cut_out_keeps_its_owner_and_player(tmp_path):
    source = write(tmp_path / "a.edgerec", [row(tick=n) for n in range(9)], Description(owner="ab12", player="Zoë"))
    open_recording(source).export(tmp_path / "cut.edgerec", 2, 5)
    description = Timeline.open(tmp_path / "cut.edgerec").description
    assert (description.owner, description.player) == ("ab12", "Zoë")


def test_an_old_file_has_no_owner():
    description = Timeline.open(FIXTURES / "version-1.edgerec").description
    assert (description.owner, description.player) == (None, None)


def test_a_strangers_name_is_one_short_plain_line():
    content = json.loads(Description().to_json()) | {"player": "a\x1b[2J\nb" + "c" * 500}
    assert Description.from_json(json.dumps(content).encode()).player == "a [2J b" + "c" * 57
