import os
import subprocess
import sys

import pytest

from companion.memory.reader import ProcessGone
from tests.standin.harness import IMAGE_BASE, StandIn, needs_standin
from tests.support.commands import is_running, linux_only, wait_until

pytestmark = linux_only
if sys.platform == "linux":
    from companion.memory.linux import LinuxProcess
    from companion.memory.linux_processes import find


@needs_standin
def test_the_module_is_found_among_its_mappings_in_a_path_with_spaces(tmp_path):
    with StandIn(tmp_path, folder="Steam Library/a game") as game:
        process = LinuxProcess(game.pid)
        module = process.module()
        assert (module.base, module.size > 0x1F9084, process.program()) == (IMAGE_BASE, True, game.path)
        assert process.read(module.base, 2) == b"MZ"
        assert (process.read(0, 4), process.alive()) == (None, True)
        process.close()


@needs_standin
def test_a_zombie_is_neither_found_nor_alive(tmp_path):
    with StandIn(tmp_path, name="zombie.exe") as game:
        process = LinuxProcess(game.pid)
        assert find("ZOMBIE.exe") == [game.pid]
        os.kill(game.pid, 9)
        wait_until(lambda: not is_running(game.pid) and not process.alive())
        assert (find("zombie.exe"), process.read(IMAGE_BASE, 2)) == ([], None)
        process.close()


def test_a_native_program_has_no_module_and_a_missing_one_is_named():
    with subprocess.Popen(["sleep", "60"]) as sleeper:
        process = LinuxProcess(sleeper.pid)
        assert process.module() is None
        process.close()
        sleeper.kill()
    with pytest.raises(ProcessGone, match=f"No process with id {sleeper.pid}"):
        LinuxProcess(sleeper.pid)
