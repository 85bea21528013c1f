"""No command overwrites one of its inputs, and none takes two output formats."""

import shutil

import pytest

from companion.cli.app import app, run
from companion.cli.options import Output
from companion.errors import CompanionError
from companion.recording.description import Description
from companion.recording.writer import RecordingWriter
from tests.paths import FIXTURES

pytestmark = pytest.mark.portability


def refused(*arguments):
    with pytest.raises(CompanionError) as error:
        run([*map(str, arguments)])
    return str(error.value)


@pytest.mark.parametrize("spelling", ["same", "relative", "hard link"])
def test_a_recording_is_not_replaced_by_its_own_model(demo_file, monkeypatch, spelling):
    monkeypatch.chdir(demo_file.parent)
    (demo_file.parent / "model.toml").hardlink_to(demo_file)
    output = {"same": demo_file, "relative": f"./{demo_file.name}", "hard link": "model.toml"}[spelling]
    before = demo_file.read_bytes()
    assert "being read" in refused("evidence", demo_file, "--write-model", output, "--force")
    assert demo_file.read_bytes() == before


def test_a_model_or_a_table_is_an_input_too(demo_file, tmp_path):
    model = tmp_path / "model.csv"
    model.write_text("gravity = 2400")
    assert "being read" in refused("export", demo_file, "--model", model, "-o", model, "--force")
    table = shutil.copy(FIXTURES / "sample.CT", tmp_path / "table.edgerec")
    assert "being read" in refused("record", "--demo", "--ticks", 5, "--table", table, "-o", table, "--force")
    assert (model.read_text(), table.read_bytes()) == ("gravity = 2400", (FIXTURES / "sample.CT").read_bytes())


def test_another_file_is_still_replaced_with_force(demo_file, tmp_path):
    (output := tmp_path / "out.csv").write_text("old")
    run(["export", str(demo_file), "-o", str(output), "--force"])
    assert output.read_text(encoding="utf-8").startswith("tick,")


def test_every_command_that_can_replace_a_file_declares_which():
    forcing = [each for each in app.commands.values() if any(option.name == "force" for option in each.params)]
    assert len(forcing) >= 3
    assert [each.name for each in forcing if not any(isinstance(option, Output) for option in each.params)] == []


def test_two_formats_are_refused(demo_file):
    assert refused("evidence", demo_file, "--json", "--markdown") == "Choose one of --json and --markdown."


@pytest.mark.parametrize("name", ["OTHER.EDGEREC", "other.csv"])
def test_no_other_format_is_written_over_a_recording(demo_file, tmp_path, name):
    other = shutil.copy(demo_file, tmp_path / name)
    commands = [
        ("runs", FIXTURES / "go-to-exit.edgerec", "--lss"),
        ("suggest", demo_file, "--finding", 2, "-o"),
        ("evidence", demo_file, "--write-model"),
    ]
    for command in commands + [("export", demo_file, "-o")] * name.endswith("csv"):
        assert "is a recording" in refused(*command, other, "--force")
    assert other.read_bytes() == demo_file.read_bytes()


def test_a_recording_that_is_being_made_is_not_replaced(demo_file, tmp_path):
    writer = RecordingWriter.create(tmp_path / "live.edgerec", Description())
    assert "being recorded to" in refused("export", demo_file, "-o", writer.path, "--force")
    writer.close()
    run(["export", str(demo_file), "-o", str(writer.path), "--force"])
