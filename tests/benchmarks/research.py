"""Queries and searches over an hour of the stand-in, beside the same work in pandas on the CSV export.

Each is timed in three ways, in CPU time: with the data in memory, from the file, and as a whole process. pandas reads
only the columns that it needs, and gets the verdicts ready-made, since the export is not counted against it.
"""

import os
import subprocess
import sys
import time
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

import companion
from companion.capture.saving.recorder import FLUSH_SECONDS
from companion.game.layout import STANDARD
from companion.game.rows import WORD, Field
from companion.memory.values import ValueType
from companion.recording import named_fields
from companion.recording.field_source import RAW_BLOCKS, place_name
from companion.research.fields.raw_bytes import names_of_bytes
from companion.times import TICKS_PER_SECOND
from tests.benchmarks import with_pandas
from tests.benchmarks.tools import HOUR
from tests.benchmarks.with_pandas import VALUES
from tests.paths import ROOT
from tests.standin.played import played
from tests.support.commands import COMMAND

WHERE, SHOWN, PRISM = "action == 2 and diff(angle) < 0", ("speed", "diff(angle_speed)"), "diff(prisms) > 0"
ROWS_PER_CHUNK = round(FLUSH_SECONDS * TICKS_PER_SECOND)
"""As in a real capture, whose small chunks are slower to read than an export's."""


class Task(NamedTuple):
    title: str
    target: float
    ours: object
    command: tuple
    theirs: object
    csv: object
    columns: list


def cpu(work, repeats=2):
    """The least time, and the result."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        result = work()
        times.append(time.process_time() - began)
    return min(times), result


def process_cpu(*command, repeats=2):
    times = []
    for _ in range(repeats):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(list(map(str, command)), cwd=ROOT, **quiet) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, command
        times.append(usage.ru_utime + usage.ru_stime)
    return min(times)


def export_every_word(path, csv):
    """To search the same bytes, pandas needs an export in which every word has a name. Returns the names."""
    words = [
        Field(place_name(block, offset, "i32"), block, offset, ValueType())
        for block in RAW_BLOCKS
        for offset in range(0, STANDARD.blocks[block].size, WORD)
        if offset not in names_of_bytes(STANDARD, block)
    ]
    with named_fields.FIELDS.editing() as stored:
        stored += words
    companion.open_recording(path).export(csv)
    with named_fields.FIELDS.editing() as stored:
        stored.clear()
    return [field.name for field in (*STANDARD.fields.values(), *words) if field.block in RAW_BLOCKS]


def side_by_side(task, path):
    recording, read = companion.open_recording(path), partial(pd.read_csv, task.csv, usecols=task.columns)
    frame = read()
    with np.errstate(all="ignore"):
        their_loaded, their_answer = cpu(lambda: task.theirs(frame))
        their_from_file, _ = cpu(lambda: task.theirs(read()))
    our_loaded, our_answer = cpu(lambda: task.ours(recording))
    our_from_file, _ = cpu(lambda: task.ours(companion.open_recording(path)))
    assert our_answer == (their_answer if isinstance(their_answer, str) else their_answer["tick"].tolist())
    our_process = process_cpu(*COMMAND, task.command[0], path, *task.command[1:])
    their_process = process_cpu(sys.executable, with_pandas.__file__, task.theirs.__name__, task.csv, *task.columns)
    for way, ours, theirs in (
        ("in memory", our_loaded, their_loaded),
        ("from the file", our_from_file, their_from_file),
        ("as a whole command", our_process, their_process),
    ):
        aim = f"under {task.target} s, and twice as quick as pandas, which takes {theirs:.4f} s"
        yield f"{task.title}, over an hour, {way}", f"{ours:.4f} s: {theirs / ours:.1f} times as quick", aim


def research(folder):
    switches = ("--script", f"free:{HOUR}", "--hidden-fields", "--quirk", "climb-landing")
    path, _ = played(folder, *switches, rows_per_chunk=ROWS_PER_CHUNK)
    plain, wide = folder / "plain.csv", folder / "wide.csv"
    exporting, _ = cpu(lambda: companion.open_recording(path).export(plain), 1)
    yield "The export that pandas needs first, which includes judging the hour", f"{exporting:.2f} s", "not counted"
    places = export_every_word(path, wide)
    tasks = (
        Task(
            "A query",
            0.2,
            lambda recording: recording.ticks(*SHOWN, where=WHERE)["tick"].tolist(),
            ("ticks", "--where", WHERE, *(f"--show={each}" for each in SHOWN)),
            with_pandas.query,
            plain,
            ["tick", "action", "angle", "speed", "angle_speed"],
        ),
        Task(
            "Fields that change with a condition",
            2,
            lambda recording: recording.find(PRISM)[0].name,
            ("find", "--when", PRISM),
            with_pandas.coinciding,
            wide,
            places,
        ),
        Task(
            "Fields that follow a value",
            2,
            lambda recording: recording.find(follows="angle")[0].name,
            ("find", "--follows", "angle"),
            with_pandas.following,
            wide,
            places,
        ),
        Task(
            "A rule",
            2,
            lambda recording: recording.suggest().rule.formulas[0][1].text,
            ("suggest", "--finding", 1),
            with_pandas.rule,
            plain,
            ["verdict", "action", "size", *VALUES, *(f"predicted_{name}" for name in VALUES)],
        ),
    )
    for task in tasks:
        yield from side_by_side(task, path)
