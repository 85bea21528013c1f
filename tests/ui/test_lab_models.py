"""What is under the plots, the level and Rules, and draws nothing."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from companion.capture.messages import Began, Rows, Stage, Status
from companion.demo.player import DEMO_MODEL
from companion.errors import CompanionError
from companion.export.table import TickTable
from companion.expressions.syntax import parse
from companion.game.layout import STANDARD
from companion.game.rows import IS_TICK, Field
from companion.judge.session import Session
from companion.level.catalogue import Levels
from companion.memory.cheat_table.reader import read_table
from companion.memory.values import ValueType
from companion.recording import named_fields
from companion.recording.timeline import Timeline
from companion.runs.attempts import Replay, find_attempts
from companion.sim import rules
from companion.sim.model import DEFAULT
from companion.sim.model_file import load_model
from companion.sim.user_rules import UserRule
from companion.ui.level_view.scene import Role
from companion.ui.model import beside, naming, route, surveyor
from companion.ui.model.composer import Composer
from companion.ui.model.edits import draft_path, use_edited, use_shown
from companion.ui.model.picture import Ink, Mark
from companion.ui.model.plot_options import (
    GAP_LANE,
    GHOST_KEYS_LANE,
    KEYS_LANE,
    STANDARD_LANES,
    VALUE_LANES,
    PlotOptions,
)
from companion.ui.model.source import Source
from tests.paths import FIXTURES
from tests.sim.tracks import ruled
from tests.support.recordings import (
    all_rows,
    published_trace,
    record_simulated,
    relabelled,
    rows_of,
    standin_fixture,
    timeline_of,
)
from tests.support.window import finish_jobs, play, tell

EVENING, TRUTH = standin_fixture("standin-evening")
STARTS = [at for at, line in enumerate(TRUTH) if line["timer"] == 1]
CLIMB, TURN, SECOND_ATTEMPT = 76, 88, 552
"""Indexes in the demo, whose first climb and turn differ from our rules."""
CORNERS = 0x70
"""Where in a cube the stand-in writes its eight corners, in thirtieths of a block."""


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return all_rows(Timeline.open(record_simulated(tmp_path_factory.mktemp("demo") / "demo.edgerec", 600)))


@pytest.fixture
def show(models):
    def show_these(rows, **description):
        timeline = rows if isinstance(rows, Timeline) else timeline_of(rows, **description)
        models.workspace.show(Source(Session(timeline)))
        return models.workspace

    return show_these


def drawn(models, left=None, width=None, pixels=600, lanes=()):
    """The picture, and its lanes by their titles."""
    if width:
        models.workspace.viewport.width = width + 1  # or it would be taken for a pan
        models.workspace.viewport.look_at(left, width)
    picture = Composer(models, lanes).compose(pixels)
    return picture, {lane.title: lane for lane in picture.lanes}


def points(lane, ink):
    (curve,) = (each for each in lane.curves if each.ink is ink)
    return {int(x): y for x, y in zip(curve.x, curve.y.tolist(), strict=True) if not np.isnan(y)}


def bands(lane):
    found = lane.bands
    edges = zip(found.left + 0.5, found.right - 0.5, found.kinds.tolist(), strict=True)
    return [(first, last, found.looks[kind].word) for first, last, kind in edges]


def test_a_picture_has_the_ticks_in_view_and_no_line_crosses_a_gap(models, show):
    ticks = published_trace()
    right = {number: tick.get("speed", 0) for number, tick in enumerate(ticks, 1)}
    ticks[60] = ticks[60] | {"speed": 7}
    rows = rows_of(ticks)
    workspace = show(rows[:50] + rows[55:62])
    workspace.go_to(39)
    workspace.viewport.place_second(200)
    picture, lanes = drawn(models, 30, 40)
    seen = {tick: right[tick] for tick in (*range(29, 51), *range(56, 63))}
    assert points(lanes["Speed"], Ink.LIVE) == seen | {61: 7}
    assert np.isnan(lanes["Speed"].curves[0].y).nonzero()[0].tolist() == [22]
    assert points(lanes["Speed"], Ink.PREDICTED)[61] == right[61]
    assert points(lanes["Speed"], Ink.FORECAST) == {tick: right[tick] for tick in range(41, 86)}
    landings = [tick for tick in range(29, 50) if ticks[tick - 1]["angle"] < ticks[tick - 2]["angle"]]
    assert picture.marks[Mark.STEP][0].tolist()[: len(landings)] == landings
    assert (picture.marks[Mark.GAP].tolist(), picture.marks[Mark.MISMATCH][0, 0]) == ([[50.5], [55.5]], 61)
    assert (picture.cursors, picture.opened) == ([40, 62], None)
    assert list(points(drawn(models, 10, 15)[1]["Speed"], Ink.LIVE)) == list(range(9, 27))
    assert drawn(models)[0].marks[Mark.MISMATCH].size == 0

    workspace.plots.switch("differences", True)
    differences = points(drawn(models, 30, 40)[1]["Speed: observed minus predicted"], Ink.LIVE)
    assert (differences[40], differences[61]) == (0, 7 - right[61])
    workspace.viewport.open(range(10, 20), 10)
    assert drawn(models)[0].opened == (10.5, 20.5)


def test_zoomed_out_no_spike_is_hidden_and_what_would_smear_is_left_out(models, show):
    show(rows_of({"speed": 99 if number == 1234 else 10} for number in range(2000)))
    for width, pixels, bucket in ((1000, 500, 1), (1001, 500, 4), (1600, 200, 8), (1600, 100, 16), (2000, 100, 32)):
        picture, lanes = drawn(models, 501, width, pixels)
        curve = lanes["Speed"].curves[0]
        assert (curve.x[1] - curve.x[0], curve.y.max(), curve.y.min(), (curve.x[0] - 1) % bucket) == (bucket, 99, 10, 0)
        assert (Mark.PRISM in picture.marks, lanes["Keys"].bands.excuse == "") == (bucket <= 16, bucket <= 8)
    assert [Mark.STEP in drawn(models, 501, width)[0].marks for width in (997, 998)] == [True, False]


def test_the_keys_share_one_lane_and_a_field_has_its_own(models, show):
    held = [{}, {"key_w": 1}, {"key_w": 128}, {"key_w": 1, "key_d": 1}, {}, *[{"key_left": 1}] * 5]
    rows = rows_of(held)
    workspace = show(rows[:7] + rows[8:])
    for name in ("key_w", "verdict", "no such field"):
        workspace.plots.plot(name, shown=True)
    models.fields.define_channel("", "`key_w`  / 2")
    lanes = drawn(models)[1]
    assert bands(lanes["Keys"]) == [(2, 3, "W"), (4, 4, "W+D"), (6, 7, "←"), (9, 10, "←")]
    assert [(name, lanes[name].stepped, points(lanes[name], Ink.LIVE)[3]) for name in list(lanes)[7:]] == [
        ("key_w", True, 128),
        ("key_w / 2", False, 64),
    ]
    marker = STANDARD.marker["keys"]
    show([rows[0][:marker] + bytes(4) + rows[0][marker + 4 :], *rows[1:4]])
    assert bands(drawn(models)[1]["Keys"])[0] == (2, 3, "W")
    show(Timeline.open(FIXTURES / "no-keys-block.edgerec"))
    assert drawn(models)[1]["Keys"].bands.excuse == "no keys were recorded here"


def test_the_demo_is_marked_and_its_cube_lane_says_what_it_did(models, show, demo):
    workspace = show(demo)
    workspace.session.path = None
    for index in (30, 581):
        models.bookmarks.put(workspace.session, index, "mine")
    picture, lanes = drawn(models, 20, 560)
    assert [word for _, _, word in bands(lanes["Cube"])][:3] == ["rolling", "climbing", "rolling"]
    marks = {mark: places[0].tolist() for mark, places in picture.marks.items()}
    assert (marks[Mark.PRISM], marks[Mark.DEATH], marks[Mark.ATTEMPT]) == ([50, 141, 210, 477, 528], [400], [552.5])
    assert (picture.notes, marks[Mark.BOOKMARK]) == ([(31, "mine")], [31])


def test_the_ghost_is_plotted_by_place_or_by_time_and_only_when_asked_for(models, show):
    workspace = show(Timeline.open(EVENING))
    models.library.load()
    workspace.go_to(STARTS[1])
    models.standings.shown()
    finish_jobs(models)
    first, last = TRUTH[STARTS[1]]["tick"], TRUTH[STARTS[2] - 1]["tick"]
    assert "Gap to the ghost" not in drawn(models, first - 20, last - first + 40)[1]
    lanes = drawn(models, lanes=(GAP_LANE, VALUE_LANES[0], GHOST_KEYS_LANE))[1]
    gaps, lost = points(lanes["Gap to the ghost"], Ink.GHOST), (STARTS[2] - STARTS[1]) - STARTS[1]
    assert (list(lanes), gaps[first + 5], gaps[last]) == (
        ["Gap to the ghost", "Speed", "Ghost"],
        0,
        100 * lost // 22 / 100,
    )
    assert [curve.ink for curve in lanes["Speed"].curves] == [Ink.LIVE, Ink.GHOST]
    ours, theirs = (bands(each) for each in drawn(models, lanes=(KEYS_LANE, GHOST_KEYS_LANE))[0].lanes)
    assert (ours[0][0] < first, theirs[0][0] >= first) == (True, True)  # the ghost has no keys outside this attempt
    assert points(lanes["Speed"], Ink.GHOST)[last] == TRUTH[STARTS[1] - 1]["speed"]

    models.standings.show_ghost(True)
    workspace.plots.switch("ghost_by_time", True)
    by_time = points(drawn(models)[1]["Angle"], Ink.GHOST)
    assert by_time == {first + at: line["angle"] for at, line in enumerate(TRUTH[: STARTS[1]])}
    workspace.show_other_cube(True)
    assert "Gap to the ghost" not in drawn(models)[1]


def test_lanes_are_arranged_and_remembered():
    options, added = PlotOptions(), []
    options.lane_added.connect(lambda: added.append(options.newest))
    for name, shown in (("x", True), ("y", True), ("x", True), ("y", False), (GAP_LANE, False)):
        options.plot(name, shown=shown)
    options.move("x", STANDARD_LANES[1])
    options.move(STANDARD_LANES[0], "")
    options.resize("x", 900)
    options.resize(GAP_LANE, 0)
    options.switch("level_time", True)
    later = PlotOptions()
    later.plotted = ["x", "z"]
    later.restore(options.arrangement())
    assert (added, later.lanes()) == (["x", "y", "x"], ["x", *STANDARD_LANES[1:], STANDARD_LANES[0], "z"])
    assert (later.hidden, later.level_time, [later.weight(each) for each in ("x", GAP_LANE, "z")]) == (
        {GAP_LANE},
        True,
        [50, 0.1, 1],
    )
    later.reset()
    for nonsense in ("", "[]", "7", '{"weights": []}', '{"weights": {"a": "b"}, "level_time": 0}'):
        later.restore(nonsense)
        assert (later.lanes(), later.hidden) == ([*STANDARD_LANES, "x", "z"], set())


def test_the_simulation_says_how_it_stands_at_any_tick(models, show, demo, monkeypatch):
    monkeypatch.setattr(beside, "AT_ONCE", 60)
    workspace, simulation, behind = show(demo), models.beside, []
    simulation.behind.connect(lambda: behind.append(True))
    assert (simulation.agreement(TURN).standing, len(behind)) == ("Simulating…", 1)
    assert simulation.agreement(TURN)[::2] == ("Out of step", False)
    assert (simulation.agreement(TURN).parted_at, len(behind)) == (TURN, 1)
    assert simulation.agreement(CLIMB - 1) == (f"In step for {CLIMB} ticks", "", True, None)
    assert [simulation.world_at(index)[1] for index in (0, TURN - 1, TURN)] == [True, True, False]
    assert simulation.world_at(300) is None
    again = next(index for index in range(TURN, TURN + 20) if simulation.world_at(index)[1])
    assert simulation.agreement(again)[::2] == ("In step for 1 tick", True)

    monkeypatch.setattr(beside, "AT_ONCE", 1000)
    picture, lanes = drawn(models, TURN - 5, 20)
    assert picture.marks[Mark.APART].mean(axis=0).tolist() == list(range(TURN + 1, again + 1))
    ours, games = (points(lanes["Angle"], ink) for ink in (Ink.PREDICTED, Ink.LIVE))
    assert ours[TURN + 1] == games[TURN + 1] - (8192 - 4505) // 2  # the game kept half of the speed gained
    assert [tick for tick in games if ours[tick] != games[tick]] == list(range(TURN + 1, again + 1))
    assert max(points(drawn(models, 540, 30)[1]["Speed"], Ink.PREDICTED)) == SECOND_ATTEMPT
    workspace.go_to(SECOND_ATTEMPT + 4)
    assert simulation.agreement(SECOND_ATTEMPT + 4).standing == "In step for 5 ticks"
    assert list(points(drawn(models)[1]["Speed"], Ink.PREDICTED)) == list(range(539, 572))
    assert max(points(drawn(models, 540, 20)[1]["Speed"], Ink.PREDICTED)) == 561
    workspace.show_other_cube(True)
    assert Mark.APART not in drawn(models)[0].marks

    workspace.go_to(0)
    workspace.use_model(DEMO_MODEL, "the demo's own")
    assert simulation.agreement(SECOND_ATTEMPT - 1).standing == f"In step for {SECOND_ATTEMPT} ticks"


def test_the_simulation_says_what_it_cannot_know(models, show, demo):
    ticks = [row for row in demo if row[0] & IS_TICK]
    workspace = show(ticks[190:230])
    assert models.beside.agreement(30).detail.startswith("Joined in mid-level")
    level = workspace.level(workspace.attempt.level_id)
    for levels, words in (([], "needs this level's file"), ([replace(level, prisms=())], "is not the level")):
        workspace.use_levels(Levels(None, levels))
        standing, detail, *_ = models.beside.agreement(30)
        assert (standing, words in detail, Mark.APART in drawn(models)[0].marks) == ("", True, False)


def test_a_level_that_is_found_out_late_is_given_up_everywhere(models, show, demo):
    workspace, told = show(demo[:200]), []
    level = workspace.level(workspace.attempt.level_id)
    workspace.use_levels(Levels(None, [replace(level, solid=np.zeros_like(level.solid))]))
    assert models.beside.agreement(0).in_step
    models.beside.behind.connect(lambda: told.append(models.beside.agreement(0).detail))
    assert Mark.APART not in drawn(models)[0].marks
    workspace.attempt_changed.emit()
    assert told == [models.beside.agreement(0).detail]
    assert "is not the level" in told[0]


def test_live_the_simulated_cube_keeps_up_with_a_tick_that_may_still_be_corrected(models, demo):
    ticks = [row for row in demo if row[0] & IS_TICK]
    play(models, ticks[:30])
    for index in range(30, 34):
        tell(models, Rows(ticks[max(index - 1, 30) : index], ticks[index]))
        world, in_step = models.beside.world_at(index)
        assert (world.player.motion.state, in_step) == (models.workspace.comparison.observed_at(index), True)
        assert models.beside.agreement(index).standing == f"In step for {index} ticks"


def surveyed(models, look="refresh"):
    getattr(models.surveyor, look)()
    finish_jobs(models)
    return models.surveyor.latest


def test_what_a_simulated_game_showed_is_never_kept_for_the_real_one(models, show, demo):
    workspace, found = show(demo[:120], simulated=True), models.surveyor
    with pytest.raises(CompanionError, match="Nothing has been found"):
        found.take_up()
    surveyed(models)
    assert (len(found.findings), found.take_up()) == (2, "Taken up. Turning keeps half of the speed gained.")
    assert (found.latest, workspace.model.choices, draft_path().exists()) == (None, DEMO_MODEL.choices, False)
    surveyed(models)
    assert (len(found.findings), found.has_a_better_model) == (1, False)
    with pytest.raises(CompanionError, match="Nothing has been found"):
        found.take_up()
    show(demo[:120], simulated=True)
    assert workspace.model != DEFAULT
    show(demo[:120])
    assert (workspace.model, workspace.model_name) == (DEFAULT, "")

    surveyed(models)
    found.take_up()
    show(demo[:120], simulated=True)
    assert (workspace.model.choices, draft_path().exists()) == (DEMO_MODEL.choices, True)
    workspace.use_model(DEFAULT, "")
    surveyed(models)
    found.take_up()
    workspace.use_model(DEMO_MODEL, "opened.toml")
    assert show(demo[:120]).model == DEMO_MODEL


def test_only_what_the_simulated_game_showed_is_dropped_and_none_of_it_is_in_the_draft(models, show, demo):
    workspace = show(demo[:120], simulated=True)
    suggested, typed = (replace(ruled("false", speed="0").rules[0], name=name) for name in ("suggested", "typed"))
    surveyed(models)
    models.surveyor.take_up()
    use_shown(workspace, replace(workspace.model, rules=(suggested,)), simulated=True)
    use_shown(workspace, workspace.model.with_constant("gravity", 2400), simulated=False)
    use_edited(workspace, replace(workspace.model, rules=(suggested, typed)))
    assert (workspace.model.choices, workspace.model.rules) == (DEMO_MODEL.choices, (suggested, typed))
    mine = replace(DEFAULT.with_constant("gravity", 2400), rules=(typed,))
    assert (show(demo[:120]).model, workspace.model_name, load_model(draft_path())) == (mine, "your edits", mine)


def test_real_play_is_never_examined_or_shown_by_what_a_simulated_game_showed(models, show, demo, tmp_path):
    simulated = record_simulated(tmp_path / "demo.edgerec", 120)
    real = relabelled(simulated, tmp_path / "real.edgerec", simulated=False)
    workspace, found = show(demo[:120], simulated=True), models.surveyor
    surveyed(models)
    found.take_up()
    found.examine([real])
    assert (surveyed(models), workspace.model) == (None, DEFAULT)
    surveyed(models)
    found.take_up()
    assert show(demo[:120]).model.choices == DEMO_MODEL.choices

    workspace.use_model(DEFAULT, "")
    found.examine([simulated])
    surveyed(models)
    with pytest.raises(CompanionError, match="a real one is on show"):
        found.take_up()


def test_the_draft_holds_all_of_the_model_in_use_beside_earlier_edits(models):
    workspace = models.workspace
    use_edited(workspace, DEFAULT.choosing(rules.STOP, "keeps speed").with_constant("gravity", 2000))
    workspace.use_model(replace(DEFAULT.with_constant("gravity", 2400), resize_ticks=4), "opened.toml")
    use_edited(workspace, workspace.model.choosing(rules.TURN, "keeps speed"))
    assert load_model(draft_path()) == workspace.model.choosing(rules.STOP, "keeps speed")
    use_edited(workspace, workspace.model.with_constant("gravity", 2457))
    assert load_model(draft_path()).constants.gravity == 2457


def test_a_rule_is_tried_again_when_its_channel_changes_and_left_out_if_that_makes_a_circle(models, show, demo):
    workspace = show(demo[:120])
    models.fields.define_channel("cost", "300")
    workspace.use_model(ruled("action == 2 and angle == 0", speed="predicted_speed - cost"), "mine.toml")
    assert surveyed(models).your_rules == [("mine", 1, 0, 0)]
    models.fields.define_channel("cost", "200")
    assert surveyed(models).your_rules == [("mine", 0, 1, 0)]
    with pytest.raises(CompanionError, match="predicts speed from itself"):
        models.fields.define_channel("cost", "predicted_speed - speed")
    assert (surveyed(models).your_rules, workspace.comparison.mismatches.tolist()) == ([("mine", 0, 0, 0)], [CLIMB])


def test_live_play_is_gone_through_again_only_after_a_pause_and_across_restarts(models, demo, monkeypatch, tmp_path):
    now, work = [1000.0], iter(np.arange(99) / 5)
    monkeypatch.setattr(
        surveyor, "time", type("Clock", (), {"monotonic": lambda: now[0], "thread_time": work.__next__})
    )
    ticks = [row for row in demo if row[0] & IS_TICK]
    play(models, ticks[:20])
    monkeypatch.setattr(surveyor, "LONGEST_GLANCE", 60)
    assert surveyed(models, "glance").evidence.ticks == 20
    for pause, look, total in ((3.9, "refresh", 20), (0.2, "refresh", 40), (49, "glance", 40), (2, "glance", 60)):
        tell(models, Rows(ticks[len(models.workspace.session) :][:10], None))
        now[0] += pause
        assert surveyed(models, look).evidence.ticks == total
    now[0] += 99
    assert models.surveyor.latest is surveyed(models)

    description = models.workspace.timeline.description
    tell(models, Status(Stage.ENDED), Status(Stage.ATTACHED, pid=2), Began(description), Rows(ticks[300:330], None))
    monkeypatch.setattr(surveyor, "LONGEST_GLANCE", 29)
    assert surveyed(models, "glance") is None
    assert len(models.surveyor.recordings()) == 2
    earlier, newest = surveyed(models).evidence.recordings
    assert (models.surveyor.latest.evidence.ticks, *map(models.surveyor.is_on_show, (earlier, newest))) == (
        90,
        False,
        True,
    )

    models.surveyor.examine([path := record_simulated(tmp_path / "short.edgerec", 25)])
    (recording,) = surveyed(models).evidence.recordings
    assert not models.surveyor.is_on_show(recording)
    models.workspace.show(Source(Session.open(path)))
    assert (models.surveyor.is_on_show(recording), models.surveyor.latest.evidence.ticks) == (True, 25)
    models.fields.define_channel("early", "tick < 4")
    rule = UserRule("mine", parse("early"), (("speed", parse("1")),))
    models.workspace.use_model(replace(DEFAULT, rules=(rule,)), "")
    assert surveyed(models).verdicts["mismatch"] == 3
    models.surveyor.examine(None)
    assert surveyed(models).evidence.ticks == 25


def test_matches_keep_up_with_ticks_and_their_corrections(models):
    rows = rows_of({"speed": number % 3} for number in range(12))
    play(models, rows[:5])
    assert models.matches.indices().tolist() == [0, 1, 2, 3, 4]
    models.matches.look_for(parse("speed == 0"))
    tell(models, Rows([], rows_of([{"speed": 0}] * 6)[-1]))
    assert models.matches.indices().tolist() == [0, 3, 5]
    tell(models, Rows(rows[5:], None))
    assert models.matches.indices().tolist() == [0, 3, 6, 9]
    models.matches.look_for(parse("no_such_field"))
    assert len(models.matches.indices()) == 0


def test_a_plotted_field_whose_name_became_a_columns_stays_plotted(models, show):
    field = Field("move", "cube", 0x148, ValueType(), named_fields.GROUP)
    with named_fields.FIELDS.editing() as stored:
        stored.append(field)
    models.fields.load(["move", "x"])
    show(rows_of([{"speed": 77}]))
    lanes = drawn(models)[1]
    assert (list(lanes)[7:], points(lanes["move_field"], Ink.LIVE)) == (["move_field", "x"], {1: 77})


def test_a_rule_follows_the_names_that_it_uses_and_keeps_them_from_being_forgotten(models, show):
    workspace, fields = show(rows_of(published_trace()[:9])), models.fields
    fields.name(Field("Turned", "cube", 0x14C, ValueType(), named_fields.GROUP))
    assert [each.name for each in named_fields.load()] == workspace.plots.plotted == ["Turned"]
    fields.define_channel("limit", "3")
    workspace.use_model(
        replace(DEFAULT, rules=(UserRule("mine", parse("tick == LIMIT"), (("speed", parse("1")),)),)), ""
    )
    assert workspace.comparison.mismatches.tolist() == [2]
    fields.define_channel("limit", "5")
    assert workspace.comparison.mismatches.tolist() == [4]
    with pytest.raises(CompanionError, match="“mine” uses “limit”"):
        fields.forget("limit")
    fields.forget("Turned")
    workspace.use_model(DEFAULT, "")
    fields.forget("limit")
    assert ({"Turned", "limit"} & set(TickTable(workspace.session).names()), workspace.plots.plotted) == (set(), [])


def test_agreeing_to_record_private_fields_covers_one_table_only(models, show):
    workspace, fields, entries = show(rows_of([{"speed": 77}])), models.fields, read_table(FIXTURES / "sample.CT")
    fields.toggle_private()
    fields.use_table(entries)
    assert (fields.keep_private, workspace.timeline.ticks["Speed"].tolist()) == (True, [77])
    assert "Speed" not in fields.private_names() != []
    fields.use_table(entries)
    assert (fields.keep_private, fields.entries) == (False, list(entries))
    fields.toggle_private()
    fields.close_tables()
    names = workspace.timeline.description.layout.fields
    assert ("Speed" in names, "speed" in names, fields.keep_private) == (False, True, False)


def test_a_stretch_is_named_for_its_level_attempts_and_ticks(models, show):
    workspace = show(Timeline.open(EVENING))
    models.library.load()
    finish_jobs(models)
    first, stop = STARTS[1:3]
    assert naming.file_name(models, first, stop).endswith("-1st-contact-attempt-2-simulated")
    ticks = f"{TRUTH[first - 1]['tick']} to {TRUTH[stop - 1]['tick']}"
    assert naming.file_name(models, first - 1, stop).endswith(
        f" attempts 1 to 2 ticks {ticks} simulated".replace(" ", "-")
    )
    assert ("ticks" in naming.file_name(models, 0, len(TRUTH)), naming.subject(models, 0, 0)) == (False, "no attempt")
    assert naming.details(models, first - 1, stop).startswith(f"The player's cube  ·  ticks {ticks}\nSimulated, not")
    assert "ticks" not in naming.details(models, 5, 5) + naming.file_name(models, 5, 5)
    workspace.show_other_cube(True)
    workspace.use_model(DEMO_MODEL, "mine.toml")
    details = naming.details(models, 21, 44)
    assert details.startswith("The other cube  ·  ticks 22 to 44  ·  level time 1.00 to 2.00\n")
    assert details.endswith("with mine.toml")
    show(rows_of([{}, {}, {"timer": 1, "level_id": 300}, {"timer": 2, "level_id": 300}]))
    assert naming.file_name(models, 0, 4).endswith("-2-levels-2-attempts")


@pytest.mark.parametrize(("role", "block"), [(Role.PLAYER, "cube"), (Role.OTHER, "other")])
def test_the_cube_is_posed_as_the_stand_in_poses_its_own(role, block):
    session = Session(Timeline.open(standin_fixture("standin-free")[0]), lazily=True)
    table = TickTable(session)
    corners = [table.column(f"{block}_{CORNERS + 4 * word:X}_i32", 0, len(session)).values for word in range(24)]
    centres = (np.reshape(corners, (8, 3, -1)).mean(axis=0).T + 0.5) / 30
    figures = {
        index: figure for index in range(len(session)) if (figure := route.figure_at(session.timeline, index, role))
    }
    wrong = [index for index, figure in figures.items() if abs(figure.centre() - centres[index]).max() > 0.08]
    assert (wrong, len(figures) > 1000) == ([], True)


@pytest.mark.parametrize(
    ("fine_x", "on_the_route", "cube_at"), [(110, 3 + 5 / 6, 3 + 2 / 3), (120, 3.5, 3), (60, 3.5, 3)]
)
def test_a_minicubes_finer_position_counts_only_within_its_block(fine_x, on_the_route, cube_at):
    timeline = timeline_of(rows_of([{"size": 3, "x": 3, "fine_x": fine_x}] * 2))
    played = route.route_of(Replay(timeline, find_attempts(timeline)[0]))
    assert (played.points[0, 0], route.figure_at(timeline, 0).position[0]) == pytest.approx((on_the_route, cube_at))


def test_a_route_has_each_block_or_third_of_one_and_is_shaded_by_speed_or_loss(demo):
    session = Session(timeline_of(demo))
    attempt, ticks = find_attempts(session.timeline)[0], session.timeline.ticks
    played = route.route_of(Replay(session.timeline, attempt))
    reach = abs(np.diff(played.points, axis=0))[:, :2].max(axis=1)
    small = ticks["size"][played.ticks] == 3
    assert set(reach[small[1:] & small[:-1]].round(3)) == {0.333}
    assert all(
        tuple(point) == (ticks["x"][at] + 0.5, ticks["y"][at] + 0.5, ticks["z"][at])
        for point, at in zip(played.points[~small], played.ticks[~small], strict=True)
    )
    assert all(tuple(a) != tuple(b) for a, b in pairwise(played.points))
    assert route.route_of(Replay(session.timeline, attempt), 500).ticks[0] == 500

    by_speed = dict(zip(played.ticks[1:].tolist(), route.by_speed(session, played).shades, strict=True))
    first_step = min(at for at in by_speed if ticks["x"][at] != ticks["x"][0])
    assert (by_speed[first_step], by_speed[max(by_speed)]) == (pytest.approx(9 * 25 / (8192 - 4505)), 1)
    by_loss = dict(
        zip(played.ticks[1:].tolist(), route.by_time_lost(session, attempt, played, None).shades, strict=True)
    )
    assert (by_loss[first_step], by_loss[max(by_loss)]) == (0, 1)
    (death,) = route.setback_markers(attempt)
    assert (death.times, list(death.position) in played.points.tolist()) == (1, True)


def test_time_lost_is_put_on_the_stretch_that_lost_it_in_any_attempt():
    session = Session(Timeline.open(EVENING))
    attempt = find_attempts(session.timeline)[1]
    played = route.route_of(Replay(session.timeline, attempt))
    shades = route.by_time_lost(session, attempt, played, None).shades
    stop = next(at for at in range(STARTS[1] + 20, STARTS[2]) if TRUTH[at]["action"] == 0)
    took = np.diff(played.ticks)
    assert shades[played.ticks.searchsorted(stop) - 1] == 0
    assert set(shades[took == 6]) == {1}  # a step at fullspeed
