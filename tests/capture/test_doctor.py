import getpass

import pytest

from companion.capture.attach.doctor import diagnose
from companion.errors import CompanionError
from companion.memory import system as systems
from companion.memory.reader import AccessDenied
from companion.memory.system import System
from tests.support.snapshot import Snapshot


def examine(game, system=None):
    game.ends = float("inf")
    return diagnose(lambda: system or game.system(), clock=game)


def first_failure(diagnosis):
    return next(step for step in diagnosis.steps if not step.ok)


def test_the_real_snapshot_passes_every_step():
    diagnosis = examine(Snapshot())
    assert (diagnosis.attached, diagnosis.world_pointer) == (True, 0x1F9064)
    assert all(step.ok for step in diagnosis.steps)
    for fact in ("[edge.exe+1F9064] = 08E231D8", "[world+34] = 08E1E9C8", "start speed 4505", "Everything works"):
        assert fact in diagnosis.text()
    assert getpass.getuser() not in diagnosis.text()


def test_a_moved_build_reports_where_the_pointer_is():
    assert examine(Snapshot(shift=0x40)).world_pointer == 0x1F90A4


@pytest.mark.parametrize(
    ("place", "offset", "step"),
    [("module", 0x1F9064, "World pointer"), ("world", 0x34, "Cube pointer"), ("cube", 0x14C, "Cube's signature")],
)
def test_it_stops_at_the_first_step_that_fails(place, offset, step):
    game = Snapshot()
    game.word(game.at.get(place, game.base) + offset, 0)
    diagnosis = examine(game)
    assert (diagnosis.attached, diagnosis.steps[-1].name, first_failure(diagnosis).name) == (False, step, step)
    assert "not supported yet" in diagnosis.text()


def test_a_counter_that_stands_still_in_a_level_is_named():
    game = Snapshot()
    game.word(game.at["interface"] + 0x50, 17)
    assert first_failure(examine(game)).name == "Ticks"


def test_not_running_and_access_denied_have_different_cures():
    def refuse(pid):
        raise AccessDenied("Access denied: launch it.")

    absent, denied = (first_failure(examine(Snapshot(), System(find, refuse))) for find in (list, lambda: [5]))
    assert (absent.name, absent.cure) == ("Process", "Start EDGE, then run this check again.")
    assert (denied.name, denied.cure) == ("Rights", "Access denied: launch it.")


def test_on_macos_attaching_says_that_it_cannot(monkeypatch):
    monkeypatch.setattr(systems.sys, "platform", "darwin")
    with pytest.raises(CompanionError, match="Windows and Linux only"):
        systems.this_system("edge.exe")
