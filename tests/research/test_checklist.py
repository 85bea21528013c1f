"""The guided check, on a stand-in that does one thing at a time."""

import pytest

from companion.judge.session import Session
from companion.research import check_report
from companion.research.checklist import checklist
from tests.standin.offline import needs_offline
from tests.standin.played import played
from tests.support.commands import run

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
    return {task.title: task for task in checklist(Session.open(played(tmp_path, *switches)[0]))}


@pytest.mark.parametrize("title", SCRIPTS)
def test_each_task_is_ticked_off_by_doing_it_and_no_other_is(tmp_path, title):
    tasks = tasks_after(tmp_path, "--script", SCRIPTS[title], "--dark-script", "roll:8")
    assert list(tasks) == list(SCRIPTS)
    assert {name for name, task in tasks.items() if task.done} - {"Stop"} == {title} - {"Stop"}
    assert (tasks[title].done, bool(tasks[title].showed), tasks[title].surprising) == (True, True, False)


def test_a_fall_to_death_is_neither_a_drop_nor_a_return_from_the_menu(tmp_path):
    tasks = tasks_after(tmp_path, "--script", "roll:1 checkpoint roll:1 die stop:15")
    assert not [title for title, task in tasks.items() if title.startswith(("Drop", "Go back")) and task.seen_at]


def test_a_game_that_differs_finishes_the_check_and_is_reported_as_it_is(tmp_path):
    tasks = tasks_after(tmp_path, *EVERYTHING, "--drop", "6", "--turn-speed", "kept", "--quirk", "climb-landing")
    assert all(task.done for task in tasks.values())
    assert {title for title, task in tasks.items() if task.surprising} == {"Turn", "Climb", "Drop one block"}
    assert tasks["Drop one block"].showed == "It took 6 ticks; the rules say 5."
    assert "“A turn resets speed” held in 0 of" in tasks["Turn"].showed


def test_the_report_and_its_recording_agree(tmp_path):
    path, _ = played(tmp_path, *EVERYTHING)
    report = run("check", path, "-o", tmp_path / "small.edgerec").stdout
    for words in ("is simulated", "13 of 13 tasks", "## How the game writes its ticks", "| gravity | 2457 |"):
        assert words in report
    assert tmp_path.name not in report
    assert run("check", tmp_path / "small.edgerec").stdout == report


def test_the_recording_to_attach_leaves_out_the_idle_part(tmp_path, monkeypatch):
    monkeypatch.setattr(check_report, "LEAST_KEPT", 100)
    session = Session.open(played(tmp_path, "--script", f"stop:2000 {SCRIPTS['Climb']} stop:2000")[0])
    climbs = next(task for task in checklist(session) if task.title == "Climb").seen_at
    kept = check_report.stretch_to_attach(checklist(session), len(session))
    assert (len(kept) < 1000, climbs[0] in kept, climbs[2] in kept) == (True, True, True)
