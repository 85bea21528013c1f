"""Fields and channels share one table of names, in any letter case."""

import pytest

from companion import open_recording
from companion.errors import CompanionError
from companion.game.rows import Field
from companion.memory.values import ValueType
from companion.opening import empty_session
from companion.opening.names import define_channel, forget_channel, forget_field, name_field
from companion.recording import named_fields
from tests.paths import FIXTURES
from tests.support.plays import record


def field(name):
    return Field(name, "world", 0x10C, ValueType(), named_fields.GROUP)


@pytest.fixture(autouse=True)
def _names():
    name_field(empty_session(), field("Mine"))
    define_channel(empty_session(), "Pull", "MINE + 1")
    define_channel(empty_session(), "twice", "pull * 2")


@pytest.mark.parametrize("name", ["SPEED", "Verdict", "verdict_CODE", "Gravity", "pull", "mine", "Cube_1a0_i32"])
def test_a_name_is_refused_if_it_is_taken_in_any_letter_case(name):
    with pytest.raises(CompanionError, match="is taken"):
        define_channel(empty_session(), name, "1")
    with pytest.raises(CompanionError, match="is taken"):
        name_field(empty_session(), field(name))
    assert (list(named_fields.load_channels()), len(named_fields.load())) == (["Pull", "twice"], 1)


def test_a_name_that_another_companion_has_just_given_is_taken():
    session = empty_session()
    define_channel(empty_session(), "new", "1")
    with pytest.raises(CompanionError, match="is taken"):
        name_field(session, field("new"))


def test_a_field_may_take_the_name_of_its_own_place():
    name_field(empty_session(), field("world_10C_i32"))
    assert [each.name for each in named_fields.load()] == ["Mine", "world_10C_i32"]


def test_nothing_is_forgotten_while_a_channel_uses_it():
    for forget, name in ((forget_channel, "Pull"), (forget_channel, "PULL"), (forget_field, "Mine")):
        with pytest.raises(CompanionError, match="forget that one first"):
            forget(name)
    assert [list(forget_channel(name)) for name in ("TWICE", "Pull")] == [["Pull"], []]
    forget_field("Mine")
    assert named_fields.load() == []


def test_a_channel_is_defined_again_in_its_place(tmp_path):
    define_channel(empty_session(), "Pull", "5")
    assert set(open_recording(record(tmp_path / "a.edgerec", "e")).columns("twice")["twice"]) == {10}
    with pytest.raises(CompanionError, match="Unknown name"):
        define_channel(empty_session(), "Pull", "twice")


def test_a_tables_entry_does_not_replace_a_channel_of_its_name(tmp_path):
    table = tmp_path / "a.CT"
    table.write_text((FIXTURES / "path-in-description.CT").read_text().replace(r"from D:\Games\player\edge.CT", "Pull"))
    columns = open_recording(record(tmp_path / "a.edgerec", "e"), table=table).columns("Pull", "Pull_field")
    assert [each[:2].tolist() for each in columns.values()] == [[2, 3], [1, 2]]


def test_channels_have_limits():
    with named_fields.CHANNELS.editing() as stored:
        stored += [named_fields.Channel(f"c{number}", "1") for number in range(97)]
    define_channel(empty_session(), "the hundredth", "1")
    with pytest.raises(CompanionError, match="at most 100"):
        define_channel(empty_session(), "more", "1")
