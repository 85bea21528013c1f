"""The guided check, on a stand-in that does one thing at a time."""

import pytest

from companion.opening.levels import known_levels
from companion.recording.timeline import Timeline
from companion.research import check_report
from companion.research.evidence.checklist import checklist
from tests.standin.course import ROUTES, on_course, write_course
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.commands import run
from tests.support.evidence import gathered

pytestmark = needs_offline
SCRIPTS = {
    "Roll from rest": "roll:5 stop:5 " * 3,
    "Turn": "roll:1 turn roll:1 turn roll:1 turn roll:1",
    "Tap": "tap:1 stop:5 " * 3,
    "Stop": "roll:1 stop:5 " * 4,
    "Climb": "block roll:1 " * 3,
    "Drop one block": "roll:1 fall:1 stop:2",
    "Drop two blocks": "roll:1 fall:2 stop:2",
    "Drop three blocks": "roll:1 fall:3 stop:2",
    "Hang on a wall": "hang:15 stop:2",
    "Take a prism": "prism roll:1 prism roll:1",
    "Shrink": "shrink roll:6",
    "Meet a darkcube": "level:300 stop:100",
    "Go back to a checkpoint": "roll:1 checkpoint roll:2 last-checkpoint stop:15",
}
EVERYTHING = ("--script", " stop:3 ".join(SCRIPTS.values()), "--dark-script", "roll:8")


def tasks_after(tmp_path, *switches):
    found = gathered(played(tmp_path, *switches)[0], levels=tmp_path)
    return {each.task.title: each for each in checklist(found.records, with_levels=found.followed > 0)}


@pytest.mark.parametrize("title", SCRIPTS)
def test_each_task_is_ticked_off_by_doing_it_and_no_other_is(tmp_path, title):
    tasks = tasks_after(tmp_path, "--script", SCRIPTS[title], "--dark-script", "roll:8")
    assert {name for name, task in tasks.items() if task.done} - {"Stop"} == {title} - {"Stop"}
    assert (tasks[title].done, bool(tasks[title].showed), tasks[title].record.failed) == (True, True, 0)


def test_a_fall_to_death_is_neither_a_drop_nor_a_return_from_the_menu(tmp_path):
    tasks = tasks_after(tmp_path, "--script", "roll:1 checkpoint roll:1 die stop:15")
    assert not [title for title, task in tasks.items() if title.startswith(("Drop", "Go back")) and task.record.seen]


def test_a_game_that_differs_finishes_the_check_and_is_reported_as_it_is(tmp_path):
    tasks = tasks_after(tmp_path, *EVERYTHING, "--drop", "6", "--turn-speed", "kept", "--quirk", "climb-landing")
    assert {title for title, task in tasks.items() if task.done} == SCRIPTS.keys()
    assert {title for title, task in tasks.items() if task.record.failed} == {"Turn", "Climb", "Drop one block"}
    assert (
        tasks["Drop one block"].showed
        == "Held in 0 of 1 drops of one block; a drop of 1 block took 6 ticks, not 5 (1)."
    )
    assert "“keeps speed” fits 3" in tasks["Turn"].showed
    assert "without the level's file" in tasks["Ride a platform"].showed
    assert [title for title, task in tasks.items() if task.obstacle and title in SCRIPTS] == []


@pytest.mark.parametrize(
    ("route", "switches", "titles"),
    [
        ("tour", (), {"Ride a platform", "Press a button"}),
        ("death", (), {"Respawn"}),
        ("bumper", ("--throw", "3:12"), {"Be thrown"}),
    ],
)
def test_on_a_level_the_check_has_tasks_that_only_the_parallel_simulation_can_see(tmp_path, route, switches, titles):
    write_course(tmp_path, *switches)
    tasks = tasks_after(tmp_path, *on_course(ROUTES[route]), *switches)
    assert titles <= {title for title, task in tasks.items() if task.done}
    assert not any(task.obstacle for task in tasks.values())


def test_the_report_and_its_recording_agree(tmp_path):
    path, _ = played(tmp_path, *EVERYTHING)
    report = run("check", path, "-o", tmp_path / "small.edgerec").stdout
    for words in ("is simulated", "13 of 18 tasks", "## How the game writes its ticks", "| gravity | 2457 |"):
        assert words in report
    assert tmp_path.name not in report
    assert run("check", tmp_path / "small.edgerec").stdout == report


def test_the_recording_to_attach_leaves_out_the_idle_part(tmp_path, monkeypatch):
    monkeypatch.setattr(check_report, "LEAST_KEPT", 100)
    path, truth = played(tmp_path, "--script", f"stop:2000 {SCRIPTS['Climb']} stop:2000")
    kept = check_report.check(Timeline.open(path), known_levels()).ticks
    moving = [at for at, line in enumerate(truth) if line["rolling"]]
    assert (len(kept) < 1000, moving[0] in kept, moving[-20] in kept) == (True, True, True)
