"""With a table open, text, byte arrays and other keys are shown, but stored and shared only when asked for."""

import struct
from dataclasses import replace

import pytest
from mcap.reader import make_reader

from companion import open_recording
from companion.capture.sampler import Plan
from companion.capture.saving.recorder import Recorder
from companion.game.build import STANDARD_BUILD, Build
from companion.game.layout import STANDARD
from companion.game.watches import with_table
from companion.memory.chains import Chain
from companion.memory.cheat_table.reader import Entry
from companion.memory.values import ValueType
from companion.opening import open_session
from companion.opening.names import define_channel
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from tests.capture.test_sampler import playing
from tests.support.recordings import all_rows, row, write
from tests.support.snapshot import Snapshot
from tests.support.virtual_game import final_rows, sample

BASE, KEYBOARD, NAME, SCORE, POINTER = 0x400000, 0x1F8BD0, 0x1F8000, 0x1F7000, 0x1F7100
H_KEY, DOWN = KEYBOARD + ord("H"), 0x5A
BYTE = ValueType("u8")
PRIVATE = {
    "text": (Chain(NAME), ValueType("text", 24)),
    "wide text": (Chain(NAME + 32), ValueType("wide_text", 8)),
    "byte array": (Chain(NAME + 64), ValueType("bytes", 8)),
    "number over a text": (Chain(NAME + 2), ValueType()),
    "number over a text, by its absolute address": (Chain(BASE + NAME + 4, in_module=False), ValueType()),
    "number over a text, through a pointer": (Chain(POINTER + 8, (4,)), ValueType()),
    "key": (Chain(H_KEY), BYTE),
    "key as a bit": (Chain(H_KEY + 2), ValueType("bits", 1, 1)),
    "W and its neighbours": (Chain(KEYBOARD + ord("W")), ValueType()),
    "number that ends in the keyboard": (Chain(KEYBOARD - 3), ValueType()),
    "key by its absolute address": (Chain(BASE + H_KEY, in_module=False), BYTE),
    "key through a pointer": (Chain(POINTER, (ord("H"),)), BYTE),
}
HARMLESS = {"score": (Chain(SCORE), ValueType()), "far score": (Chain(POINTER + 4, (0,)), ValueType())}


def layout_of(kinds):
    return with_table(STANDARD, [Entry(n, name, (), *kinds[name]) for n, name in enumerate(kinds)])


LAYOUT = layout_of(PRIVATE | HARMLESS)


def typed_at(shift=0):
    def script(image):
        image.put(BASE + KEYBOARD + shift, bytes([DOWN]) * 256)
        image.put(BASE + NAME, b"somebody\0old secret".ljust(32, b"\0") + "sömebody".encode("utf-16-le"))
        image.put(BASE + NAME + 64, b"somebody")
        image.put(BASE + POINTER, struct.pack("<III", BASE + KEYBOARD + shift, BASE + SCORE, BASE + NAME))
        image.word(BASE + SCORE, 77)
        if image.now > 0.5:
            playing(image)

    return Snapshot(shift=shift, script=script)


def capture(folder, game, layout=LAYOUT, **plan):
    """The rows that were shown live, and the recording."""
    recorder = Recorder(folder)
    rows = final_rows(sample(game, Plan(until_exit=True, layout=layout, **plan), recorder))
    return rows, recorder.written[0]


def with_values(rows, layout=LAYOUT):
    return {name for each in rows for name, value in layout.values(each).items() if value is not None} - {
        *STANDARD.fields
    }


def stored(path):
    timeline = Timeline.open(path)
    return with_values(all_rows(timeline), timeline.description.layout)


def test_they_are_shown_but_not_stored(tmp_path):
    shown, path = capture(tmp_path, typed_at())
    assert with_values(shown) == {*PRIVATE, *HARMLESS}
    assert stored(path) == {*HARMLESS}
    rows = all_rows(Timeline.open(path))
    assert b"body" not in b"".join(rows)
    assert (rows[-1][STANDARD.size :].count(DOWN), STANDARD.value(rows[-1], "key_w")) == (0, DOWN)


def test_when_asked_they_are_stored_but_never_a_key_in_a_menu_nor_what_follows_a_text(tmp_path):
    _, path = capture(tmp_path, typed_at(), keep_private=True)
    timeline = Timeline.open(path)
    assert stored(path) == {*PRIVATE, *HARMLESS}
    assert b"secret" not in b"".join(all_rows(timeline))
    assert len(timeline.between) > 0
    assert not any(timeline.between.readable(name).any() for name in PRIVATE if "key" in name)


@pytest.mark.parametrize("keep_private", [False, True])
def test_in_a_moved_build_the_keyboard_is_not_recorded_in_menus_or_unasked(tmp_path, keep_private):
    layout = layout_of({"key": (Chain(BASE + H_KEY + 0x2000, in_module=False), BYTE)})
    timeline = Timeline.open(capture(tmp_path, typed_at(0x2000), layout, keep_private=keep_private)[1])
    assert (len(timeline.between) > 0, timeline.between.readable("key").any()) == (True, False)
    assert timeline.ticks.readable("key").any() == keep_private


def test_typing_in_a_menu_leaves_not_even_its_rhythm(tmp_path):
    game = Snapshot(script=lambda image: image.put(BASE + NAME, b"x" * int(image.now * 10)))
    shown, path = capture(tmp_path, game)
    assert (len(shown) > 10, len(Timeline.open(path).between)) == (True, 1)


@pytest.mark.parametrize("suffix", [".edgerec", ".csv", ".mcap"])
def test_sharing_leaves_them_out_unless_asked_again(tmp_path, suffix):
    def text(path):
        if suffix == ".mcap":
            with path.open("rb") as file:
                return b"".join(message.data for _, _, message in make_reader(file).iter_messages())
        return path.read_bytes() if suffix == ".csv" else b"".join(all_rows(Timeline.open(path)))

    recording = open_recording(capture(tmp_path, typed_at(), keep_private=True)[1])
    assert set(recording.private_names) == {*PRIVATE}
    recording.export(plain := tmp_path / f"plain{suffix}")
    recording.export(asked := tmp_path / f"asked{suffix}", keep_private=True)
    assert (b"somebody" in text(plain), b"somebody" in text(asked)) == (False, True)
    if suffix == ".edgerec":
        assert stored(plain) == {*HARMLESS}
        assert set(open_recording(asked).private_names) == {*PRIVATE}


def test_a_channel_derived_from_a_private_field_is_left_out_too(tmp_path):
    path = capture(tmp_path, typed_at(), keep_private=True)[1]
    define_channel(open_session(path), "loud", "key * 1000003")
    assert DOWN * 1000003 in open_recording(path).columns("loud")["loud"]
    open_recording(path).export(tmp_path / "a.csv")
    assert str(DOWN * 1000003) not in (tmp_path / "a.csv").read_text(encoding="utf-8")


KEYS_ONLY = layout_of({name: kind for name, kind in PRIVATE.items() if "key" in name} | HARMLESS)


@pytest.mark.parametrize(
    ("layout", "build", "kept"),
    [
        (KEYS_ONLY, STANDARD_BUILD, {*HARMLESS}),
        (KEYS_ONLY, Build(0x1FB064, 0x1FB040, 0x1FB080), {"score"}),
        (LAYOUT, STANDARD_BUILD, {"score"}),
    ],
    ids=["keys", "keys in a moved build", "texts"],
)
def test_an_older_recording_is_shared_without_what_may_be_keys_or_text(tmp_path, layout, build, kept):
    shown, _ = capture(tmp_path, typed_at(), layout)
    old = write(tmp_path / "old.edgerec", shown, Description(layout, builds=(build,), private=None))
    open_recording(old).export(tmp_path / "cut.edgerec", 3, 9)
    assert stored(tmp_path / "cut.edgerec") == kept


def test_text_whose_table_has_been_closed_is_not_shared(tmp_path):
    layout = layout_of({"text": PRIVATE["text"]})
    unnamed = replace(Description(), layout=STANDARD.extended(layout.blocks.values()))
    path = write(tmp_path / "a.edgerec", [row(tick=1) + struct.pack("<I24s", 1, b"somebody")], unnamed)
    open_recording(path).export(tmp_path / "cut.edgerec")
    assert b"somebody" not in b"".join(all_rows(Timeline.open(tmp_path / "cut.edgerec")))
