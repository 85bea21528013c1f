import random
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.capture.messages import Began, Described, Stage
from companion.capture.sampler import Plan
from companion.capture.saving.recorder import Recorder
from companion.game.build import Build
from companion.game.layout import STANDARD
from companion.game.watches import with_table
from companion.judge.session import Session
from companion.memory.cheat_table.reader import read_table
from companion.memory.reader import AccessDenied
from companion.memory.system import System
from companion.recording.timeline import Timeline
from companion.research.evidence.gathering import NamedRecording
from companion.research.evidence.report import report
from companion.runs.attempts import Replay, find_attempts
from companion.runs.progress.budget import budget_of
from companion.runs.race import Race
from tests.paths import FIXTURES
from tests.support.evidence import gathered
from tests.support.recordings import timeline_of
from tests.support.snapshot import Snapshot
from tests.support.virtual_game import VirtualGame, final_rows, sample, statuses

REAL_VALUES = {
    "tick": 23170,
    "timer": 482,
    "final_time": 482,
    "prisms": 3,
    "checkpoint": 1,
    "level_clear": 1,
    "edging": 0,
    "x": 11,
    "y": 12,
    "z": 1,
    "speed": 0,
    "angle": 0,
    "angle_speed": 0,
    "total_steps": 33,
    "steps_since_last_prism": 0,
    "prism_boost_timer": 52,
    "other_speed": 0,
    "level_id": 309,
    "level_prisms": 5,
    "screen": 19,
}


def last_values(messages, layout=STANDARD):
    return layout.values(final_rows(messages)[-1])


def playing(image):
    """A script that makes the snapshot tick, in a level."""
    image.word(image.at["interface"] + 0x50, 17)
    image.word(image.at["world"] + 4, 23170 + int(image.now * 30))
    image.word(image.at["world"] + 0x10C, 482 + int(image.now * 30))


@pytest.mark.parametrize("lift", [0, 0x80001000 - 0x08DF8B70], ids=["as seen", "above 2 GiB"])
def test_the_real_snapshot_is_read_through_the_chains(lift):
    assert last_values(sample(Snapshot(lift=lift))).items() >= REAL_VALUES.items()


def test_only_named_keys_are_kept_and_only_with_a_tick_in_a_level():
    def typing(image):
        image.put(image.base + 0x1F8BD0, b"\x5a" * 256)
        if image.now > 0.5:
            playing(image)

    rows = final_rows(sample(Snapshot(script=typing)))
    assert {(STANDARD.value(row, "screen"), STANDARD.value(row, "key_w")) for row in rows} == {(19, None), (17, 0x5A)}
    assert STANDARD.block_bytes(rows[-1], "keys").count(0x5A) == 12


def test_text_in_the_level_object_is_not_recorded():
    game = Snapshot()
    game.put(game.at["level"] + 0x38, b"C:\\Users\\somebody\\levels")
    assert b"somebody" not in b"".join(final_rows(sample(game)))


def test_a_pointer_that_goes_null_comes_back_and_moves():
    def script(image):
        image.put(0x30000000, image.read(image.at["cube"], 0x200) or b"")
        image.word(0x30000000 + 0x168, 7)
        image.word(
            image.at["world"] + 0x34, (image.at["cube"], 0, image.at["cube"], 0x30000000)[min(int(image.now * 4), 3)]
        )

    rows = final_rows(sample(Snapshot(script=script)))
    assert [STANDARD.value(row, "prism_boost_timer") for row in rows] == [52, None, 52, 7]


def test_it_waits_survives_failed_listings_and_follows_a_restart_at_another_base(tmp_path):
    clock = Snapshot(ends=float("inf"))

    class Replay(Snapshot):
        def alive(self):
            self.now = clock.now
            playing(self)
            return clock.now < self.ends

        def module(self):
            return super().module() if clock.now > self.ends - 0.7 else None

    runs = {1: Replay(ends=2), 2: Replay(base=0x1000000, ends=4)}
    runs[1].pid, runs[2].pid = runs
    system = System(lambda: [pid for pid, run in runs.items() if run.ends - 1 < clock.now < run.ends], runs.get)
    messages = sample(clock, Plan(seconds=5), Recorder(tmp_path), system)

    assert sum(isinstance(message, Began) for message in messages) == 2
    assert {status.pid for status in statuses(messages) if status.stage is Stage.ATTACHED} == {1, 2}
    timelines = [Timeline.open(path) for path in tmp_path.iterdir()]
    assert [(len(each) > 10, each.missed, each.losses) for each in timelines] == [(True, 0, [])] * 2


def test_the_newest_of_two_is_taken_and_the_choice_is_shown():
    game = Snapshot()
    game.pid = 20
    attached = statuses(sample(game, system=System(lambda: [20, 10], {20: game}.get)))[1]
    assert "process 20, the newest of 2" in attached.sentence()


def test_access_denied_is_not_the_same_as_not_running():
    def refuse(pid):
        raise AccessDenied("Access denied: do this.")

    seen = statuses(sample(Snapshot(), Plan(seconds=1), system=System(lambda: [7], refuse)))
    assert [status.sentence() for status in seen[:2]] == ["Waiting for EDGE to start", "Access denied: do this."]


@pytest.mark.parametrize("shift", [0x2000, -0x1F40])
def test_a_moved_build_is_found_past_a_decoy_and_its_keys_are_unavailable(shift):
    game = Snapshot(shift=shift, script=playing)
    game.word(game.base + 0x1F9064 - 0x100, game.at["world"])
    messages = sample(game)
    found = [each.description.builds for each in messages if isinstance(each, Described)][-1]
    assert found == (Build(0x1F9064 + shift, 0x1F9040 + shift, 0x1F9080 + shift),)
    values = last_values(messages)
    assert (values["level_id"], values["prism_boost_timer"], values["key_w"]) == (309, 52, None)
    assert STANDARD.value(final_rows(messages)[0], "tick") < 23170 + 30


def test_a_decoy_at_the_usual_place_does_not_win():
    game = Snapshot(shift=0x2000)
    game.word(game.base + 0x1F9064, game.at["world"])
    assert last_values(sample(game))["level_id"] == 309


def test_what_cannot_be_confirmed_in_a_moved_build_is_unavailable():
    game = Snapshot(shift=0x2000)
    game.word(game.base + 0x1F9040 + 0x2000, 0x12345)
    values = last_values(sample(game))
    assert (values["level_id"], values["screen"], values["timer"]) == (None, 19, 482)


def test_a_build_that_fails_the_signature_shows_no_values():
    game = Snapshot(script=playing, ends=3)
    game.word(game.at["cube"] + 0x194, 1)
    messages = sample(game)
    assert Stage.UNKNOWN_BUILD in {status.stage for status in statuses(messages)}
    assert {STANDARD.value(row, name) for row in final_rows(messages) for name in ("tick", "speed")} == {None}


def test_before_the_first_level_the_build_is_unconfirmed_not_wrong():
    game = Snapshot(ends=3)
    game.put(game.at["cube"], bytes(0x200))
    game.word(game.at["interface"] + 0x50, 2)
    assert {status.stage for status in statuses(sample(game))} == {Stage.WAITING, Stage.UNCONFIRMED, Stage.ENDED}


def test_a_watch_is_unavailable_until_its_chain_resolves():
    entries = [entry for entry in read_table(FIXTURES / "sample.CT") if entry.id == 10]
    layout, chain = with_table(STANDARD, entries), entries[0].chain

    def script(image):
        if image.now > 0.5:
            address = image.base + chain.start
            for hop, offset in enumerate(chain.offsets, 1):
                image.word(address, hop << 28)
                address = (hop << 28) + offset
            image.word(address, 77)

    rows = final_rows(sample(Snapshot(script=script), Plan(until_exit=True, layout=layout)))
    assert [layout.value(row, entries[0].description) for row in rows] == [None, 77]


def test_entries_inside_captured_objects_cost_no_read():
    inside = [entry for entry in read_table(FIXTURES / "sample.CT") if entry.id in (1, 2, 4, 5, 6, 11)]
    plain, watched = VirtualGame(60), VirtualGame(60)
    sample(plain)
    sample(watched, Plan(until_exit=True, layout=with_table(STANDARD, inside)))
    assert (len(inside), watched.reads) == (6, plain.reads)


@settings(max_examples=6)
@given(st.integers(0, 10**6))
def test_garbage_in_memory_breaks_nothing_downstream(seed):
    chance = random.Random(seed)
    fields = [(field.block, field.offset) for field in STANDARD.fields.values() if field.block != "keys"]

    def vandal(image):
        if chance.random() < 0.1:
            playing(image)
            image.word(image.at["cube"] + 4, chance.choice((1, 1, 1, 2, 0)))
        if chance.random() < 0.3:
            block, offset = chance.choice([*fields, ("world", 0x34), ("world", 0x38), *[("world", 4)] * 5])
            value = chance.choice((0, 1, -1, 2**31 - 1, -(2**31), chance.getrandbits(32), chance.getrandbits(6)))
            image.put(image.at[block] + offset, struct.pack("<I", value % 2**32))

    session = Session(timeline_of(final_rows(sample(Snapshot(script=vandal, ends=4)))))
    found = report(session).player
    assert found.matched + found.mismatched + found.unmodelled == len(session)
    assert gathered(NamedRecording("garbage", lambda: session.timeline)).ticks == len(session)
    for attempt in find_attempts(session.timeline):
        assert sum(budget_of(session, attempt).spent.values()) == attempt.ticks
        run = Replay(session.timeline, attempt)
        assert len(Race(run, run).gaps(0, len(session))) == len(session)


def test_a_go_button_is_read_only_between_ticks():
    def script(image):
        image.word(image.base + 0x1F91B4, 0x30000000)
        image.word(0x30000064, 0x30000100)
        image.word(0x30000110, 2 * (image.now > 0.25))
        if image.now > 0.5:
            playing(image)

    shown = [STANDARD.block_bytes(row, "go normal") for row in final_rows(sample(Snapshot(script=script)))]
    assert (shown[:2], set(shown[2:])) == ([b"\0", b"\2"], {None})
