import random
import struct
import tracemalloc

import pytest

from companion.game.layout import STANDARD
from companion.game.rows import IS_TICK, STARTS_RUN, Field
from companion.memory.values import ValueType
from companion.recording.timeline import Timeline
from tests.support.recordings import row, timeline_of, write


@pytest.mark.parametrize("at_a_time", [1, 3, 11])
def test_gaps_are_counted_but_not_a_restart_or_a_leap_of_over_nine_hours(at_a_time):
    rows = [row(tick=tick) for tick in (10, 11, 14, 15, 1, 2, 2, 1_000_003, 2_000_003, 2_000_005, 2_000_006)]
    rows[-2] = bytes([IS_TICK | STARTS_RUN]) + rows[-2][1:]
    timeline = timeline_of([])
    for first in range(0, len(rows), at_a_time):
        timeline.append(rows[first : first + at_a_time])
    assert timeline.span.tolist() == [0, 1, 3, 1, 0, 1, 0, 0, 1_000_000, 0, 1]
    assert timeline.position.tolist() == [10, 11, 14, 15, 16, 17, 18, 19, 1_000_019, 1_000_020, 1_000_021]
    assert timeline.missed == 2 + 999_999


def test_taking_back_a_tick_takes_back_its_gap():
    timeline = timeline_of([row(tick=1), row(tick=5)])
    timeline.drop_last_tick()
    timeline.append([row(tick=2)])
    assert (timeline.ticks["tick"].tolist(), timeline.missed) == ([1, 2], 0)


def test_the_nearest_tick_to_a_place_in_a_gap():
    timeline = timeline_of([row(tick=tick) for tick in (10, 11, 20)])
    assert [timeline.index_at(place) for place in (-5, 10.4, 10.6, 15, 16, 99)] == [0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize(("kind", "code"), [("u8", "B"), ("i16", "h"), ("u32", "I"), ("i64", "q")])
@pytest.mark.parametrize("offset", [0x20, 0x21, 0x22, 0x23])
def test_any_offset_can_be_read_later_as_any_type(tmp_path, kind, code, offset):
    chance, at = random.Random(offset), STANDARD.marker["cube"] + 4
    rows = []
    for tick in range(300):
        plain = row(is_tick=tick % 7 != 0, tick=tick)
        rows.append(plain[:at] + chance.randbytes(0x40) + plain[at + 0x40 :])
    timeline = Timeline.open(write(tmp_path / "old.edgerec", rows[:100]))
    timeline.add_fields([Field("found", "cube", offset, ValueType(kind))])
    assert len(timeline.ticks["found"]) == 85
    for each in rows[100:]:
        timeline.append([each])
    expected = [struct.unpack_from("<" + code, each, at + offset)[0] for each in rows if each[0]]
    assert timeline.ticks["found"].tolist() == expected
    assert timeline.ticks.part(50, 250, ["found"])["found"].tolist() == expected[50:250]


def test_live_rows_are_kept_in_far_less_than_their_raw_size():
    timeline, rows = timeline_of([]), [row(tick=tick) for tick in range(5000)]
    tracemalloc.start()
    timeline.append(rows)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < len(rows) * STANDARD.size / 3
