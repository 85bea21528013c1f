import csv
import json
import shutil
import struct

import pytest
from mcap.reader import make_reader

from companion import CompanionError, open_recording
from companion.export import table
from companion.game.layout import STANDARD
from companion.game.rows import Block, Field
from companion.home import folders
from companion.judge.session import Session
from companion.memory.chains import Chain
from companion.memory.values import ValueType
from companion.recording.description import Description
from companion.recording.owner import this_user
from companion.recording.timeline import Timeline
from tests.support.recordings import VALUES, row, standin_fixture, write
from tests.support.truth import LOGGED

SOURCE, TRUTH = standin_fixture("version-1")


def exported(source, path, *stretch, **options):
    open_recording(source).export(path, *stretch, **options)
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(autouse=True)
def _several_parts(monkeypatch):
    monkeypatch.setattr(table, "PART_ROWS", 100)


def test_csv_has_a_row_for_each_tick_with_what_the_game_held(tmp_path):
    lines = exported(SOURCE, tmp_path / "a.csv")
    assert [[int(line[name]) for name in ("tick", *LOGGED)] for line in lines] == [
        [line[name] for name in ("tick", *LOGGED)] for line in TRUTH
    ]
    assert set(STANDARD.fields) < set(lines[0])
    for line in lines:
        predicted = [line[f"predicted_{name}"] for name in VALUES]
        assert (predicted == [line[name] for name in VALUES]) == (line["verdict"] == "match")
        assert (line["verdict"] == "unmodelled") == bool(line["reason"])
        assert (predicted == [""] * 5) == (line["verdict"] == "unmodelled" and not line["rule"])
    assert {line["simulated"] for line in lines} == {"1"}


def test_one_row_is_the_same_as_its_line_in_the_export(tmp_path):
    lines, session = exported(SOURCE, tmp_path / "a.csv"), Session.open(SOURCE)
    for index in range(0, len(lines), 13):
        cells = {name: "" if value is None else str(value) for name, value in table.row(session, index).items()}
        assert list(cells.items()) == list(lines[index].items())


def test_mcap_reads_back_with_its_schema(tmp_path):
    open_recording(SOURCE).export(tmp_path / "a.mcap")
    with (tmp_path / "a.mcap").open("rb") as file:
        messages = list(make_reader(file, validate_crcs=True).iter_messages())
    schema, channel, first = messages[0]
    kinds = {name: each["type"] for name, each in json.loads(schema.data)["properties"].items()}
    assert (schema.encoding, channel.message_encoding, kinds["speed"], kinds["verdict"]) == (
        *("jsonschema", "json", "integer", "string"),
    )
    ticks = [json.loads(message.data) for _, _, message in messages]
    assert [[tick[name] for name in LOGGED] for tick in ticks] == [[line[name] for name in LOGGED] for line in TRUTH]
    assert all(None not in tick.values() and tick.keys() <= kinds.keys() for tick in ticks)
    assert messages[30][2].log_time - first.log_time == 10**9


def test_a_stretch_cut_out_is_a_recording_of_just_that(tmp_path, demo_file):
    whole = open_recording(demo_file)
    attempt = whole.attempts()[2]
    whole.export(tmp_path / "cut.edgerec", attempt.start, attempt.stop)
    cut = open_recording(tmp_path / "cut.edgerec")
    assert (cut.simulated, cut.losses, len(cut)) == (True, [], attempt.ticks)
    assert [(each.final_ticks, each.splits) for each in cut.attempts()] == [(attempt.final_ticks, attempt.splits)]


@pytest.fixture
def strangers_file(tmp_path):
    kinds = {"=cmd|' /C calc'!A0": ValueType("text", 16), 'a,"b";@c': ValueType("f32")}
    fields = [Field(name, "extra", 16 * n, kind) for n, (name, kind) in enumerate(kinds.items())]
    layout = STANDARD.extended([Block("extra", Chain(0), ((0, 20),))], fields)
    cells = [(b" =1+1\n%s", 20.66), (b"-2;+3", float("-inf")), (b"plain", -0.5)]
    rows = [row(tick=n) + struct.pack("<I16sf", 1, *each) for n, each in enumerate(cells)]
    return write(tmp_path / "a.edgerec", rows, Description(layout))


def test_a_strangers_text_stays_text(tmp_path, strangers_file):
    lines = exported(strangers_file, tmp_path / "a.csv", keep_private=True)
    assert list(lines[0])[-2:] == ["'=cmd|' /C calc'!A0", 'a,"b";\'@c']
    assert [list(line.values())[-2:] for line in lines] == [["' =1+1 %s", "20.66"], ["'-2;'+3", ""], ["plain", "-0.5"]]


def test_mcap_keeps_odd_names_and_text_and_leaves_out_what_json_cannot_say(tmp_path, strangers_file):
    open_recording(strangers_file).export(tmp_path / "a.mcap", keep_private=True)
    with (tmp_path / "a.mcap").open("rb") as file:
        ticks = [json.loads(message.data) for _, _, message in make_reader(file).iter_messages()]
    assert [tick["=cmd|' /C calc'!A0"] for tick in ticks] == [" =1+1\n%s", "-2;+3", "plain"]
    assert [tick.get('a,"b";@c', "absent") for tick in ticks] == [pytest.approx(20.66), "absent", -0.5]


@pytest.mark.parametrize("suffix", [".csv", ".mcap", ".edgerec"])
def test_a_failed_export_leaves_what_was_there(tmp_path, suffix):
    def fail(done, total):
        raise OSError(28, "No space left on device")

    target = tmp_path / f"out{suffix}"
    target.write_text("precious")
    with pytest.raises(CompanionError, match="No space left"):
        open_recording(SOURCE).export(target, overwrite=True, progress=fail)
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(target, "precious")]


@pytest.mark.parametrize("suffix", [".csv", ".mcap", ".edgerec"])
def test_a_recording_with_no_ticks_exports(tmp_path, suffix):
    open_recording(write(tmp_path / "empty.edgerec", [])).export(tmp_path / f"out{suffix}")
    assert (tmp_path / f"out{suffix}").stat().st_size > 100


def test_a_recording_is_never_exported_onto_itself(demo_file):
    with pytest.raises(CompanionError, match="being read"):
        open_recording(demo_file).export(demo_file, 0, 5, overwrite=True)


def test_mcap_has_a_number_beside_each_verdict(tmp_path):
    open_recording(SOURCE).export(tmp_path / "a.mcap")
    with (tmp_path / "a.mcap").open("rb") as file:
        ticks = [json.loads(message.data) for _, _, message in make_reader(file).iter_messages()]
    assert {(each["verdict"], each["verdict_code"]) for each in ticks} == {
        ("match", 1),
        ("unmodelled", 0),
        ("mismatch", -1),
    }


def test_a_negative_start_counts_from_the_end_in_every_format(tmp_path):
    last = open_recording(SOURCE).columns("tick")["tick"][-10:].tolist()
    open_recording(SOURCE).export(tmp_path / "a.edgerec", -10)
    assert open_recording(tmp_path / "a.edgerec").columns("tick")["tick"].tolist() == last
    assert [int(line["tick"]) for line in exported(SOURCE, tmp_path / "a.csv", -10)] == last


def test_an_old_recording_becomes_mine_only_if_it_is_among_mine(tmp_path):
    folders.recordings().mkdir(parents=True)
    for source, owner in ((SOURCE, None), (shutil.copy(SOURCE, folders.recordings()), this_user())):
        open_recording(source).export(tmp_path / "a.edgerec", 0, 50, overwrite=True)
        assert Timeline.open(tmp_path / "a.edgerec").description.owner == owner
