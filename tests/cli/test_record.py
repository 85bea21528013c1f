"""`record`, `watch` and `export` as they are typed."""

import pytest

from companion import open_recording
from companion.capture.link import SamplerLink
from companion.capture.live_session import LiveSession
from companion.capture.sampler import Plan
from companion.game.layout import STANDARD
from companion.judge.session import Session
from companion.memory.chains import Chain
from companion.memory.values import ValueType
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from tests.capture.test_privacy import layout_of, stored
from tests.support.commands import refusal, run

TABLE = """<CheatTable><CheatEntries><CheatEntry><ID>1</ID><Description>"name"</Description>
<VariableType>String</VariableType><Length>4</Length><Address>edge.exe+1F9064</Address>
</CheatEntry></CheatEntries></CheatTable>"""


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("record", "--demo", "--ticks", 1, "-o", "OUT.CSV"), "does not write .CSV files"),
        (("record", "--demo", "--seconds", "nan"), "must be a number of seconds"),
        (("watch", "--demo", "--pid", 5), "does not go with --pid"),
    ],
)
def test_what_makes_no_sense_is_refused(arguments, words, home):
    assert words in refusal(*(home / each if each == "OUT.CSV" else each for each in arguments))
    assert list(home.glob("*.CSV")) == []


def test_private_fields_need_the_flag_to_be_recorded_and_again_to_be_exported(tmp_path):
    (tmp_path / "a.CT").write_text(TABLE, encoding="utf-8")
    record = ("record", "--demo", "--ticks", 20, "--table", tmp_path / "a.CT", "-o")
    assert "--keep-private, as they may be personal: name" in run(*record, tmp_path / "plain.edgerec").stderr
    run(*record, tmp_path / "kept.edgerec", "--keep-private")
    said = run("export", tmp_path / "kept.edgerec", "-o", tmp_path / "cut.edgerec", "--player", "Zoë").stderr
    assert "Left out" in said
    assert [stored(tmp_path / f"{name}.edgerec") for name in ("plain", "kept", "cut")] == [set(), {"name"}, set()]
    assert Timeline.open(tmp_path / "cut.edgerec").description.player == "Zoë"


def test_one_table_can_be_closed_and_another_opened_while_recording(tmp_path):
    first, second = (layout_of({name: (Chain(at), ValueType())}) for name, at in (("a", 0x1F9064), ("b", 0x1F9040)))
    link = SamplerLink(Plan(layout=first, simulated=True, folder=tmp_path))
    live = LiveSession(Session(Timeline(Description())))
    steps = [
        ("a", True, lambda: link.watch(STANDARD)),
        ("a", False, lambda: link.watch(second)),
        ("b", True, link.stop),
    ]
    for message in link:
        live.receive([message])
        ticks = live.session.timeline.ticks
        if steps and live.session.final_length > 3 and steps[0][0] in ticks.layout.fields:
            name, readable, then = steps[0]
            if ticks.readable(name)[-3:].tolist() == [readable] * 3:
                then()
                steps.pop(0)
    link.close()
    (path,) = tmp_path.iterdir()
    a, b = (Timeline.open(path).ticks.readable(name) for name in "ab")
    assert (a[0], b[-1], (a & b).any(), open_recording(path).losses) == (True, True, False, [])
