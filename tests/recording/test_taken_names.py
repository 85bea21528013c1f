"""A user's field keeps its values when a column of ours has since taken its name."""

import pytest

from companion import open_recording
from companion.game.layout import STANDARD
from companion.game.rows import Field, Layout
from companion.memory.values import ValueType
from companion.recording import named_fields
from companion.recording.description import Description
from tests.support.recordings import row, write

NAMES = pytest.mark.parametrize("name", ["rule", "move", "other_move", "verdict_code", "key_left"])


def timer_as(name):
    return Field(name, "world", STANDARD.fields["timer"].offset, ValueType())


@NAMES
def test_a_named_field(tmp_path, name):
    with named_fields.FIELDS.editing() as stored:
        stored.append(timer_as(name))
    write(tmp_path / "a.edgerec", [row(tick=1, timer=70)])
    assert open_recording(tmp_path / "a.edgerec").columns()[name + "_field"].tolist() == [70]


@NAMES
def test_a_tables_entry_in_a_recording(tmp_path, name):
    layout = Layout(STANDARD.blocks.values(), [timer_as(name), *STANDARD.fields.values()])
    write(tmp_path / "a.edgerec", [row(tick=1, timer=70)], Description(layout))
    columns = open_recording(tmp_path / "a.edgerec").columns()
    assert (columns[name + "_field"].tolist(), isinstance(columns["move"][0], str)) == ([70], True)
