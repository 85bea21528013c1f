"""The contract: names, flags, keys and exit codes."""

import csv
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from companion import open_recording
from companion.game.layout import STANDARD
from companion.game.rows import Field
from companion.memory.values import ValueType
from companion.recording.description import Description
from tests.level.level_builder import write_level
from tests.paths import FIXTURES, PUBLISHED_DATA, ROOT
from tests.support.commands import children, is_running, linux_only, refusal, run, run_json, started, wait_until
from tests.support.plays import record
from tests.support.recordings import VALUES, published_trace, relabelled, row, standin_fixture, write

FAULTY, TRUTH = standin_fixture("version-1")
CLEAN, _ = standin_fixture("standin-evening")


def rows(text):
    return list(csv.DictReader(text.splitlines()))


@pytest.mark.parametrize(
    ("options", "setup"),
    [
        ((), {}),
        (("--steps-since-prism", 19), {"steps": 19}),
        (("--prism",), {"prism": 1}),
        (("--climb", "--steps-since-prism", 0), {"climb": 1, "steps": 0}),
        (("--cube", "mini"), {"cube": "mini"}),
        (("--cube", "other"), {"cube": "other"}),
    ],
)
def test_simulate_prints_the_wikis_traces(options, setup):
    expected = published_trace(**setup)[1:]
    printed = rows(run("simulate", "--ticks", len(expected), *options).stdout)
    assert printed == [{"tick": str(n)} | {k: str(tick[k]) for k in VALUES} for n, tick in enumerate(expected, 1)]


def test_simulate_at_a_constant_speed_with_a_boost_that_stops_at_0():
    printed = rows(run("simulate", "--ticks", 4, "--constant-speed", 3000, "--boost", 2).stdout)
    assert [(line["speed"], line["angle_speed"], line["prism_boost_timer"]) for line in printed] == [
        *(("3000", "543", "1"), ("3000", "1086", "0"), ("3000", "1629", "0"), ("3000", "2172", "0"))
    ]


@pytest.mark.portability
def test_table_prints_the_published_file_and_says_which_convention():
    result = run("table", "ticks-for-steps", "--csv")
    assert result.stdout == (PUBLISHED_DATA / "ticks-for-steps.csv").read_text()
    assert "first step" in result.stderr
    assert "first step" in run("table", "ticks-for-steps").stdout


@pytest.mark.portability
def test_compare_exits_1_and_lists_each_fault():
    found = run_json("compare", FAULTY, code=1)
    assert found["ticks"] == found["matched"] + found["mismatched"] + found["unmodelled"] == len(TRUTH)
    assert (found["missed"], found["other"].keys() <= found.keys()) == (0, True)
    first, line = found["mismatches"][0], next(line for line in TRUTH if line["fault"])
    assert (first["tick"], first["fields"][line["fault"]]["observed"]) == (line["tick"], line[line["fault"]])
    assert first["cause"] in run("compare", FAULTY, code=1).stdout


def test_compare_exits_0_on_a_clean_recording_and_says_that_it_is_simulated():
    assert "simulated" in run("compare", CLEAN).stdout


def test_a_cut_recording_is_used_and_the_loss_is_said(tmp_path):
    (tmp_path / "cut.edgerec").write_bytes(CLEAN.read_bytes()[:9000])
    result = run("compare", tmp_path / "cut.edgerec", "--json")
    assert json.loads(result.stdout)["ticks"] > 50
    assert "The end is missing" in result.stderr


@pytest.mark.portability
def test_record_demo_writes_exactly_so_many_ticks_and_overwrites_only_when_forced(tmp_path):
    path = tmp_path / "ü.edgerec"
    run("record", "--demo", "--ticks", 700, "-o", path)
    assert "--force" in refusal("record", "--demo", "--ticks", 5, "-o", path)
    assert (len(open_recording(path)), open_recording(path).simulated) == (700, True)
    run("record", "--demo", "--ticks", 5, "-o", path, "--force")
    assert len(open_recording(path)) == 5


@pytest.mark.portability
def test_without_a_name_a_recording_goes_to_the_data_folder(home):
    run("record", "--demo", "--seconds", 1)
    (path,) = (home / "recordings").iterdir()
    assert (path.name.endswith(" simulated.edgerec"), len(open_recording(path)) > 0) == (True, True)


@pytest.mark.portability
def test_export_takes_an_attempt_or_a_range_and_overwrites_only_when_forced(tmp_path, demo_file):
    out = tmp_path / "a.csv"
    run("export", demo_file, "-o", out, "--from", 100, "--to", 102)
    assert "--force" in refusal("export", demo_file, "-o", out)
    assert [line["tick"] for line in rows(out.read_text())] == ["100", "101", "102"]
    run("export", demo_file, "-o", out, "--attempt", 2, "--force", "--table", FIXTURES / "sample.CT")
    lines = rows(out.read_text(encoding="utf-8"))
    assert [int(line["Level timer"]) for line in lines] == list(
        range(1, open_recording(demo_file).attempts()[1].ticks + 1)
    )


@linux_only
def test_exports_are_the_same_in_a_german_locale(tmp_path):
    if "de_de" not in subprocess.run(["locale", "-a"], capture_output=True, text=True).stdout.lower():
        pytest.skip("the de_DE locale is not installed")
    layout = STANDARD.extended(fields=[Field("float", "cube", 0x60, ValueType("f32"))])
    twenty_point_66 = 0x41A547AE
    source = write(tmp_path / "a.edgerec", [row(fall_speed=twenty_point_66)], Description(layout))
    for name in ("C", "de_DE.UTF-8"):
        for suffix in (".csv", ".mcap"):
            run("export", source, "-o", tmp_path / f"{name}{suffix}", env={"LC_ALL": name})
    assert rows((tmp_path / "de_DE.UTF-8.csv").read_text())[0]["float"] == "20.66"
    for suffix in (".csv", ".mcap"):
        assert (tmp_path / f"C{suffix}").read_bytes() == (tmp_path / f"de_DE.UTF-8{suffix}").read_bytes()


def test_evidence_gives_bounds_and_a_model_that_compares_clean(tmp_path):
    shifted, _ = standin_fixture("standin-shifted")
    found = run_json("evidence", shifted, "--write-model", tmp_path / "fit.toml")
    tipping = found["constants"]["tipping_angle"]
    assert (tipping["published"], tipping["low"] <= 50000 <= tipping["high"], tipping["consistent"]) == (
        57344,
        True,
        False,
    )
    assert (found["simulated"], found["behaviours"]["prism_timing"]["seen"]) == (True, ["before the update"])
    run("compare", shifted, "--model", tmp_path / "fit.toml")
    assert "| tipping angle | 57344 | between" in run("evidence", shifted, "--markdown").stdout


@pytest.mark.portability
def test_attempts_lists_files_or_the_whole_library(home):
    first = run_json("attempts", CLEAN)[0]
    expected = {"level_id": 309, "level": "1st contact", "completed": True, "prisms": 1, "deaths": 0, "rank": "A"}
    assert first.items() >= (expected | {"final_ticks": first["ticks"]}).items()
    assert "never count as bests" in run("attempts", CLEAN).stdout
    (home / "recordings").mkdir()
    relabelled(CLEAN, home / "recordings" / "mine.edgerec", simulated=False)
    assert f"1st contact: 5 attempts; any% {first['final_time']}, 100% -, sum of best" in run("attempts").stdout


@pytest.mark.portability
def test_level_prints_what_the_file_holds_and_its_name_stays_text(tmp_path):
    write_level(tmp_path / "a.bin", id=7, name="\x1b[2Jsevén", spawn=(1, 1, 5), prisms=[(1, 2, 1)])
    found = run_json("level", tmp_path / "a.bin")
    assert (found["id"], found["name"], found["spawn"], found["prisms"]) == (7, "\x1b[2Jsevén", [1, 1, 5], [[1, 2, 1]])
    assert {"size", "exit", "checkpoints"} <= found.keys()
    assert run("level", tmp_path / "a.bin", env={"PYTHONIOENCODING": "ascii"}).stdout.startswith(r" [2Jsev\xe9n")


def test_cog_prints_the_trace_and_reports_the_first_difference(tmp_path):
    scenario, trace = PUBLISHED_DATA / "cog-arena.toml", PUBLISHED_DATA / "cog-arena.csv"
    assert run("cog", scenario).stdout == trace.read_text()
    assert "agrees" in run("cog", scenario, "--against", trace).stdout
    (tmp_path / "off.csv").write_text(trace.read_text().replace("\n2,0,20,50,-152,", "\n2,0,20,50,-151,"))
    assert "-151" in run("cog", scenario, "--against", tmp_path / "off.csv", code=1).stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("compare", "missing.edgerec"), "Cannot read missing.edgerec"),
        (("compare", "README.md"), "not an EDGE Companion recording"),
        (("compare", "tests"), "Cannot read tests"),
        (("replay", "README.md"), "not an EDGE Companion recording"),
        (("attempts", "README.md"), "not an EDGE Companion recording"),
        (("compare", CLEAN, "--model", "pyproject.toml"), "build-system"),
        (("export", CLEAN, "-o", "a.xlsx"), ".csv, .mcap, .edgerec"),
        (("export", CLEAN, "-o", "no/such/folder/a.csv"), "Cannot write"),
        (("export", CLEAN, "-o", "a.csv", "--attempt", 9), "it holds 5"),
        (("record", "--demo", "--ticks", 1, "-o", "no/such/folder/a.edgerec"), "Cannot write"),
        (("record", "--ticks", 1), "goes with --demo"),
        (("simulate", "--ticks", -1), "from 0 to"),
        (("simulate", "--ticks", 1, "--boost", 10**30), "boost must be"),
        (("simulate", "--ticks", 1, "--cube", "big"), "normal, mini, other"),
        (("table", "nope"), "acceleration-time"),
        (("level", "README.md"), "not an EDGE level"),
        (("watch", "--table", "README.md"), "README.md"),
    ],
)
def test_what_cannot_be_done_exits_2_with_one_sentence(arguments, words):
    assert words in refusal(*arguments)


@pytest.mark.skipif(sys.platform == "darwin", reason="attaching is refused there for another reason")
@pytest.mark.parametrize("command", ["record", "watch"])
@pytest.mark.portability
def test_a_pid_that_is_not_running_is_named(command):
    assert refusal(command, "--pid", 2**31 - 4) == f"No process with id {2**31 - 4} is running."


@linux_only
def test_a_full_disk_is_an_error():
    assert "No space left" in refusal("record", "--demo", "--ticks", 100, "-o", "/dev/full", "--force")


@linux_only
def test_with_no_screen_or_no_qt_library_the_message_says_what_to_do(tmp_path):
    assert "no screen" in refusal("demo", env={"DISPLAY": "", "WAYLAND_DISPLAY": "", "QT_QPA_PLATFORM": ""})
    assert "libxcb-cursor0" in refusal("demo", env={"QT_QPA_PLATFORM": "none such"})
    (tmp_path / "libEGL.so.1").write_text("not a library")
    assert "libegl1" in refusal("demo", env={"LD_LIBRARY_PATH": str(tmp_path)})


@pytest.mark.portability
def test_watch_shows_the_demo_to_people():
    with started("watch", "--demo") as watcher:
        assert "SIMULATED" in next(line for line in watcher.stdout if "demo heights" in line)


@linux_only
@pytest.mark.parametrize("ending", ["terminate", "kill", "close the pipe"])
def test_watch_leaves_no_sampler_behind(ending):
    with started("watch", "--demo", "--json") as watcher:
        assert json.loads(watcher.stdout.readline())["simulated"] == 1
        (sampler,) = children(watcher.pid)
        watcher.stdout.close() if ending == "close the pipe" else getattr(watcher, ending)()
        assert watcher.wait(20) == (-9 if ending == "kill" else 0)
        wait_until(lambda: not is_running(sampler), 10)
        assert "Error" not in watcher.stderr.read()


@linux_only
def test_the_panel_of_watch_ends_normally_when_its_reader_does():
    with started("watch", "--demo") as watcher:
        assert "SIMULATED" in watcher.stdout.readline()
        watcher.stdout.close()
        assert watcher.wait(20) == 0


@pytest.mark.portability
def test_commands_with_no_window_never_import_qt(tmp_path):
    script = f"""
import sys
from companion.cli.app import run
for arguments in (["compare", {str(CLEAN)!r}], ["attempts"], ["table", "minicube"], ["simulate", "--ticks", "1"],
                  ["evidence", {str(CLEAN)!r}], ["record", "--demo", "--ticks", "9"], ["--help"]):
    run(arguments)
assert "numpy" in sys.modules and not {{"PySide6", "pyqtgraph"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, capture_output=True, stdin=subprocess.DEVNULL)


def test_a_range_of_ticks_is_found_after_the_counter_has_restarted(tmp_path):
    source = write(tmp_path / "a.edgerec", [row(tick=tick) for tick in (*range(5001, 5100), *range(1, 300))])
    for options, expected in (
        (("--from", 100, "--to", 102), ["100", "101", "102"]),
        (("--from", 5098), ["5098", "5099"]),
    ):
        run("export", source, "-o", tmp_path / "a.csv", "--force", *options)
        assert [line["tick"] for line in rows((tmp_path / "a.csv").read_text())] == expected


@pytest.mark.portability
def test_a_file_given_twice_counts_once():
    assert len(run_json("attempts", CLEAN, CLEAN.parent / ".." / "fixtures" / CLEAN.name)) == 5


@pytest.mark.portability
def test_a_dropped_recording_keeps_its_options():
    assert "Cannot read missing.edgerec" in refusal(CLEAN, "--against=missing.edgerec")


@linux_only
@pytest.mark.parametrize("ticks", [1, 100_000])
def test_a_closed_pipe_is_not_mistaken_for_mismatches(ticks):
    with started("simulate", "--ticks", ticks) as command:
        command.stdout.close()
        assert (command.wait(60), command.stderr.read()) == (141, "")


@linux_only
def test_output_that_cannot_be_written_is_one_line():
    with Path("/dev/full").open("w") as full, started("simulate", "--ticks", 1, stdout=full) as command:
        (line,) = command.stderr
        assert (command.wait(60), "No space left" in line) == (2, True)


@pytest.mark.portability
def test_wildcards_that_the_shell_left_are_expanded(tmp_path):
    for hour, name in enumerate(("a1", "a2", "a[1]", "b")):
        record(tmp_path / f"{name}.edgerec", "eeX", hour=hour)

    def files(pattern):
        return {Path(each["file"]).stem for each in run_json("attempts", tmp_path / pattern)}

    assert (files("a?.edgerec"), files("a[1].edgerec")) == ({"a1", "a2"}, {"a[1]"})
    assert "c*.edgerec" in refusal("evidence", tmp_path / "c*.edgerec")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("simulate", "--ticks"), ("simulate --ticks x", "'x'"), ("recrd", "recrd"), ("record --bogus", "--bogus")],
)
def test_a_mistyped_command_gets_one_line(arguments, cause):
    (line,) = run(*arguments.split(), code=2).stderr.splitlines()
    assert cause in line


@linux_only
def test_ctrl_c_is_not_mistaken_for_mismatches():
    with started("simulate", "--ticks", 100_000) as command:
        command.stdout.readline()
        command.send_signal(signal.SIGINT)
        assert (command.communicate(timeout=60)[1], command.returncode) == ("", 130)


def test_help_lists_every_command_by_job_with_the_main_ones_first():
    listed = run("--help").stdout.split("Attach, compare and replay:")[1]
    names = re.findall(r"^  (\w+)  ", listed, re.MULTILINE)
    manual = (ROOT / "docs" / "commands.md").read_text("utf-8")
    assert names[:4] == ["demo", "replay", "launch", "compare"]
    assert set(names) == set(re.findall(r"^\| `([a-z]+)[ `]", manual.split("## JSON")[0], re.MULTILINE))
    assert "..." not in listed
