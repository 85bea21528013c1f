"""Rows, timelines and recordings made to order."""

import csv
from dataclasses import replace

from companion.capture.saving.recorder import Recorder
from companion.capture.simulated import record_demo
from companion.game.layout import STANDARD
from companion.game.rows import HEADER, IS_TICK, PRESENT
from companion.recording.description import Description
from companion.recording.timeline import Timeline
from companion.recording.writer import RecordingWriter
from tests.paths import FIXTURES, PUBLISHED_DATA

VALUES = ("speed", "angle", "angle_speed", "steps_since_last_prism", "prism_boost_timer")
USUAL = {"screen": 17, "level_id": 309, "level_prisms": 5, "checkpoint": -1, "size": 1}


def row(is_tick=True, **values):
    data = bytearray(STANDARD.size)
    HEADER.pack_into(data, 0, IS_TICK * is_tick, 0)
    for marker in STANDARD.marker.values():
        data[marker : marker + 4] = PRESENT
    return changed(data, **USUAL | values)


def changed(row, **values):
    data = bytearray(row)
    for name, value in values.items():
        field = STANDARD.fields[name]
        at, size = STANDARD.place(field), field.type.size
        data[at : at + size] = (value % 256**size).to_bytes(size, "little")
    return bytes(data)


def rows_of(ticks):
    """The counter and the timer count up unless a tick gives its own."""
    return [row(**{"tick": number, "timer": number} | values) for number, values in enumerate(ticks, 1)]


def timeline_of(rows, **description):
    timeline = Timeline(Description(**description))
    timeline.append(rows)
    return timeline


def all_rows(timeline):
    words = timeline.description.layout.size // 4
    return list(timeline.store.rows(0, len(timeline.store), words))


def write(path, rows, description=None, rows_per_chunk=21):
    writer = RecordingWriter.create(path, description or Description())
    for count, each in enumerate(rows, 1):
        writer.add(each)
        if count % rows_per_chunk == 0:
            writer.flush()
    writer.close()
    return path


def relabelled(source, target, *, simulated):
    timeline = Timeline.open(source)
    return write(target, all_rows(timeline), replace(timeline.description, simulated=simulated))


def record_simulated(path, ticks, layout=STANDARD):
    writer = RecordingWriter.create(path, Description(simulated=True))
    record_demo(Recorder(writer=writer), layout, lambda done: done < ticks)
    return path


def published_trace(cube="normal", steps=22, prism=0, climb=0):
    """A tick at rest, then the wiki's own trace, as the ticks of a cube in memory."""
    wanted = (cube, str(steps), str(prism), str(climb))
    with (PUBLISHED_DATA / "traces.csv").open() as file:
        lines = [r for r in csv.DictReader(file) if (r["cube"], r["start_steps"], r["prism"], r["climb"]) == wanted]
    size = 3 if cube == "mini" else 1
    ticks, landings = [{"action": 0, "steps_since_last_prism": steps, "size": size}], 0
    for line in lines:
        values = {name: int(line[name]) for name in VALUES}
        action = 2 if climb and landings < 2 else 1
        ticks.append(values | {"action": action, "size": size, "prisms": prism})
        landings += values["angle"] < ticks[-2].get("angle", 0)
    return ticks


def standin_fixture(name):
    """A recording of the stand-in, and its own log of what it did."""
    with (FIXTURES / f"{name}.truth.csv").open() as file:
        truth = [{k: int(v) if v.lstrip("-").isdigit() else v for k, v in r.items()} for r in csv.DictReader(file)]
    return FIXTURES / f"{name}.edgerec", truth
