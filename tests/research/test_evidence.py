import shutil
from itertools import pairwise
from pathlib import Path

import pytest

from companion import open_recording
from companion.errors import CompanionError
from companion.opening.levels import known_levels
from companion.recording.description import Description
from companion.recording.writer import RecordingWriter
from companion.research.evidence import gathering
from companion.research.evidence.gathering import NamedRecording, gather
from companion.research.evidence.intervals import Interval
from companion.research.evidence.presenting import Listing, markdown
from companion.sim import rules
from companion.sim.model import DEFAULT
from tests.standin.fixtures import SHIFTED
from tests.support.commands import run
from tests.support.evidence import gathered
from tests.support.recordings import published_trace, relabelled, rows_of, standin_fixture, timeline_of

WITH_FAULTS = ("version-1", "standin-alternatives")


def evidence_from(*names):
    return gathered(*(standin_fixture(name)[0] for name in names))


def from_trace(ticks):
    return gathered(NamedRecording("trace", lambda: timeline_of(rows_of(ticks))))


def test_one_step_of_the_wikis_trace_gives_the_bounds_that_can_be_read_off_it():
    # Angles 48504 and 63540 are the last before and the first after gravity turns; 115140 is the last in the air.
    ticks = published_trace()[:11]
    found = from_trace(ticks).constants
    assert (found["tipping_angle"].low, found["tipping_angle"].high) == (ticks[6]["angle"] + 1, ticks[7]["angle"])
    reached = ticks[9]["angle"] + ticks[9]["angle_speed"] + 2457 + ticks[10]["speed"]
    assert (found["landing_angle"].low, found["landing_angle"].high) == (ticks[9]["angle"], reached - 1)
    assert (found["gravity"].low, found["gravity"].high, found["gravity"].ticks) == (2457, 2457, 9)
    assert (found["acceleration_22"].phrase(), found["angle_speed_limit"].high) == ("exactly 25", None)


def test_a_constant_that_nothing_bears_on_has_no_evidence():
    found = from_trace(published_trace()).constants
    for name in ("climb_divisor", "boost_length", "acceleration_3", "minicube_speed"):
        assert (found[name].phrase(), found[name].consistent, found[name].ticks) == ("no evidence", None, 0)


def test_no_recordings_give_no_evidence():
    assert {each.phrase() for each in gathered().constants.values()} == {"no evidence"}


@pytest.mark.parametrize("name", WITH_FAULTS)
def test_faulty_ticks_are_listed_and_do_not_empty_an_interval(name):
    found, truth = evidence_from(name), standin_fixture(name)[1]
    assert [constant for constant, each in found.constants.items() if each.consistent is False] == []
    assert found.best.constants == DEFAULT.constants
    assert sorted(each.mismatch.tick for each in found.unexplained) == [line["tick"] for line in truth if line["fault"]]


def test_with_every_constant_shifted_the_interval_holds_the_truth_and_not_the_published_value():
    found = evidence_from("standin-shifted").constants
    for name, truth in SHIFTED.items():
        assert (found[name].low <= truth <= found[name].high, found[name].consistent) == (True, False), name


def test_the_best_fit_makes_the_shifted_standin_compare_clean(tmp_path):
    path, _ = standin_fixture("standin-shifted")
    run("evidence", path, "--write-model", tmp_path / "fit.toml")
    assert "no evidence about the real game" in (tmp_path / "fit.toml").read_text("utf-8")
    assert not open_recording(path).compare().clean
    fitted = open_recording(path, model=tmp_path / "fit.toml").compare()
    assert (fitted.clean, fitted.player.matched > 750) == (True, True)


def test_mismatches_that_share_a_cause_are_summed_up_once(tmp_path):
    (tmp_path / "wrong.toml").write_text("tipping_angle = 48000")
    path, _ = standin_fixture("standin-evening")
    found = open_recording(path, model=tmp_path / "wrong.toml").compare()
    bounds = evidence_from("standin-evening").constants["tipping_angle"]
    assert found.shared_causes == [
        f"{found.player.mismatched} ticks fit a tipping angle between {bounds.low} and {bounds.high}, not 48000"
    ]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        (
            "version-1",
            [
                "before the update",
                "the first update",
                "it stops",
                "it keeps counting",
                "2 (climbing)",
                "the landed values",
            ],
        ),
        (
            "standin-alternatives",
            ["after the update", "the start values", "it goes negative", "it stops", "1 (moving)", "zeros at once"],
        ),
    ],
)
def test_each_open_question_gets_the_answer_that_the_game_showed(name, shown):
    questions = (
        "prism_timing",
        "first_moving_tick",
        "boost_timer_at_zero",
        "steps_past_22",
        "second_half_action",
        "last_landing",
    )
    found = evidence_from(name).behaviours
    assert [found[question].seen[0] for question in questions] == shown


def test_more_recordings_add_their_ticks_but_a_copy_or_a_cut_out_adds_none(tmp_path):
    def ticks(found):
        return found.ticks, found.constants["gravity"].ticks, found.records[rules.STOP].tried

    one, another = ticks(evidence_from("version-1")), ticks(evidence_from("standin-evening"))
    assert ticks(evidence_from("version-1", "standin-evening")) == tuple(map(sum, zip(one, another, strict=True)))
    path, _ = standin_fixture("version-1")
    open_recording(path).export(tmp_path / "cut.edgerec", 100, 400)
    assert ticks(gathered(tmp_path / "cut.edgerec", path, path)) == one
    assert min(one) > 0


def test_simulated_recordings_are_flagged_and_never_mixed_with_real_ones(tmp_path):
    simulated, _ = standin_fixture("standin-shifted")
    alone = evidence_from("standin-shifted")
    assert "no evidence about the real game" in markdown(alone)
    real = relabelled(standin_fixture("standin-evening")[0], tmp_path / "real.edgerec", simulated=False)
    mixed = gathered(simulated, real)
    assert (mixed.simulated, mixed.left_out, mixed.best.constants) == (False, 1, DEFAULT.constants)


def test_markdown_for_the_wiki_names_no_file_and_keeps_text_as_text():
    path, _ = standin_fixture("version-1")
    text = markdown(gathered(path))
    assert ("| number 1 |" in text, "version" in text) == (True, False)
    assert Listing(("a|b<img>",), [("c",)]).markdown().startswith(r"| a\|b\<img\> |")


def test_progress_is_told_within_a_recording_so_that_a_long_one_can_be_cancelled(demo_file):
    shares = []
    gather(
        [NamedRecording.of_file(demo_file)], known_levels(), progress=lambda done, total: shares.append(done / total)
    )
    assert 0.5 < max(shares) < 1


def test_a_missing_end_is_a_loss_only_once_nobody_is_recording_to_the_file(tmp_path):
    writer = RecordingWriter.create(tmp_path / "live.edgerec", Description())
    writer.add(rows_of([{}])[0])
    writer.flush()
    cut = Path(shutil.copy(writer.path, tmp_path / "cut.edgerec"))
    assert [any("end is missing" in note for note in gathered(each).notes) for each in (writer.path, cut)] == [
        False,
        True,
    ]
    writer.close()


def test_a_landing_that_keeps_some_angle_was_past_the_angle_speed_limit():
    ticks = published_trace("other")
    landings = [
        (old, new)
        for old, new in pairwise(ticks[1:])
        if new["angle"] and new["angle_speed"] * 5 < old["angle_speed"] > 10_000
    ]
    arrivals = [old["angle_speed"] + 2457 for old, _ in landings]
    found = from_trace([{f"other_{name}": value for name, value in each.items() if name != "prisms"} for each in ticks])
    assert 61440 <= found.constants["angle_speed_limit"].high < min(arrivals)


@pytest.mark.parametrize(
    ("low", "high", "best"), [(4, 9, 5), (6, 11, 8), (1, 4, 2), (7, None, 7), (None, 3, 3), (None, 8, 5)]
)
def test_the_best_value_is_the_published_one_or_else_the_middle_or_the_only_bound(low, high, best):
    assert Interval(published=5, low=low, high=high, ticks=1).best == best


def test_recordings_that_overlap_count_each_tick_once_and_lose_none(tmp_path):
    whole = open_recording(standin_fixture("version-1")[0])
    whole.export(tmp_path / "early.edgerec", 100, 400)
    whole.export(tmp_path / "late.edgerec", 300, 500)
    whole.export(tmp_path / "both.edgerec", 100, 500)
    assert (
        gathered(tmp_path / "early.edgerec", tmp_path / "late.edgerec").ticks
        == gathered(tmp_path / "both.edgerec").ticks
    )


def test_an_untried_rule_is_listed_unless_only_a_level_could_have_tried_it():
    text = markdown(from_trace(published_trace()))
    assert (rules.TURN.statement in text, rules.CHECKPOINT.statement in text) == (True, False)


def test_a_speed_that_the_angle_speed_does_not_bear_out_says_nothing_of_the_next_acceleration():
    ticks = published_trace()[:9]
    sound = from_trace(ticks).constants["acceleration_22"].ticks
    ticks[4]["speed"] += 20
    assert from_trace(ticks).constants["acceleration_22"].ticks == sound - 2


def test_a_file_that_is_no_recording_is_refused_or_else_skipped_and_named(tmp_path):
    (tmp_path / "empty.edgerec").touch()
    given = [NamedRecording.of_file(each) for each in (tmp_path / "empty.edgerec", standin_fixture("version-1")[0])]
    with pytest.raises(CompanionError, match=r"empty\.edgerec is empty"):
        gather(given, known_levels())
    found = gather(given, known_levels(), skip_unreadable=True)
    assert (len(found.recordings), "empty.edgerec is empty" in next(iter(found.notes))) == (1, True)


def test_a_tick_in_which_speed_was_not_added_puts_the_limit_at_or_below_what_it_would_have_reached():
    *ticks, last = [each | {"key_d": bool(each["action"])} for each in published_trace()[:10]]
    pulled = ticks[-1]["angle_speed"] + 2457
    found = from_trace([*ticks, last | {"angle_speed": pulled, "angle": ticks[-1]["angle"] + pulled}])
    assert found.constants["angle_speed_limit"].high == pulled + last["speed"]


def test_only_the_first_mismatches_of_all_the_recordings_are_listed(monkeypatch):
    faults = [sum(bool(line["fault"]) for line in standin_fixture(name)[1]) for name in WITH_FAULTS]
    monkeypatch.setattr(gathering, "MAX_LISTED", max(faults) + 1)
    found = evidence_from(*WITH_FAULTS)
    assert (len(found.unexplained), found.unexplained_count) == (max(faults) + 1, sum(faults))


def test_a_prism_that_changes_no_acceleration_leaves_open_when_it_was_taken():
    ticks = published_trace(steps=0)[:4]
    ticks[3] |= {"prisms": 1, "prism_boost_timer": 99}
    assert from_trace(ticks).constants["boost_length"].phrase() == "between 99 and 100"


def test_ticks_at_fullspeed_say_nothing_of_acceleration():
    ticks = published_trace(steps=0)[:40]
    assert {each["speed"] for each in ticks if each["steps_since_last_prism"] == 3} == {8192}
    assert from_trace(ticks).constants["acceleration_3"].phrase() == "no evidence"
