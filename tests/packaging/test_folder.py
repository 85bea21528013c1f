"""What holds for the portable folder on both systems."""

import json
import re
import shutil
import tomllib

from companion.runs.library.index import FILE_NAME
from tests.packaging.portable import CONSOLE, VERSION, assert_holds_the_manual
from tests.paths import FIXTURES, ROOT
from tests.standin.harness import StandIn, needs_standin
from tests.windows.programs import Program, run
from tests.windows.truth import assert_true_to, recorded


def test_it_holds_every_licence(folder):
    assert (folder / "LICENSE.txt").read_bytes() == (ROOT / "LICENSE").read_bytes()
    for name, title in (("GPL-3.txt", "GNU GENERAL PUBLIC"), ("LGPL-3.txt", "GNU LESSER GENERAL PUBLIC")):
        words = f"{title} LICENSE Version 3,".split()
        assert (folder / name).read_text(encoding="utf-8").split()[: len(words)] == words
    notices = (folder / "THIRD-PARTY-LICENSES.txt").read_text(encoding="utf-8")
    required = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    names = [re.match(r"\w+", each)[0] for each in required if ";" not in each]
    assert [name for name in ("Python", *names) if not re.search(rf"(?im)^{name}\S* \d", notices)] == []
    assert not re.search("Qt.Commercial", notices)


def test_it_holds_the_manual_and_no_unused_qt(folder):
    assert_holds_the_manual(folder / "_internal" / "companion")
    assert [path for path in folder.rglob("*") if re.search("Qt6Qml|Qt6Network|opengl32sw|direct_url", path.name)] == []


def test_it_knows_its_version(folder, tmp_path):
    assert run(tmp_path, folder / CONSOLE, "--version").output.decode().strip() == VERSION


def test_the_commands_find_their_libraries_and_data(folder, tmp_path, demo_recording):
    program = folder / CONSOLE
    run(tmp_path, program, "export", demo_recording, "-o", "run.mcap")
    assert (tmp_path / "run.mcap").read_bytes().startswith(b"\x89MCAP0")
    attempts = json.loads(run(tmp_path, program, "attempts", FIXTURES / "version-1.edgerec", "--json").output)
    assert attempts[0]["level"] == "1st contact"  # level 309, from levels.csv
    with Program(tmp_path, program, "watch", "--demo") as watcher:
        watcher.wait_until(lambda: b"angle speed" in watcher.output, "the panel")


def test_it_expands_wildcards_and_indexes_the_recordings(folder, tmp_path):
    for number in range(2):
        shutil.copy(FIXTURES / "version-1.edgerec", tmp_path / f"{number}.edgerec")
    listing = run(tmp_path, folder / CONSOLE, "attempts", "*.edgerec", "--json")
    assert json.loads(listing.output)[0]["level"] == "1st contact"
    assert (tmp_path / "home" / "cache" / FILE_NAME).is_file()


@needs_standin
def test_the_console_program_records_the_game(folder, tmp_path):
    with (
        StandIn(tmp_path, "--tear", "--ticks", 200, wait=True) as game,
        Program(tmp_path, folder / CONSOLE, "record", "--until-exit", "-o", "run.edgerec") as recorder,
    ):
        recorder.wait_to_say("Attached")
        game.go()
        game.wait()
        assert recorder.finish() == 0
    assert_true_to(game.truth(), recorded(tmp_path / "run.edgerec"))
