"""Writing a stretch of a session as CSV, as MCAP, or as a smaller recording."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from companion.errors import CompanionError
from companion.export.lines import csv_lines, json_lines, text_cell
from companion.export.table import column_names, parts
from companion.expressions.column import Column
from companion.files import RECORDING_SUFFIX, refuse_overwriting, whole_or_nothing
from companion.game.layout import OTHER, STANDARD
from companion.game.rows import HEADER, WORD, Layout, milliseconds_of, moved_in_time
from companion.home import folders
from companion.judge.session import Session
from companion.recording.description import UNDATED, Description, players_name
from companion.recording.doubts import Doubt
from companion.recording.owner import this_user
from companion.recording.privacy import blanked, private_in, spans_of
from companion.recording.timeline import Progress, unreported
from companion.recording.writer import RecordingWriter
from companion.times import TICKS_PER_SECOND

TOPIC = "/edge/ticks"
VERDICT_CODES = {"match": 1, "unmodelled": 0, "mismatch": -1}
"""In MCAP, beside each verdict: PlotJuggler plots only numbers."""
ROWS_BETWEEN_WRITES = 4096


class _Export(NamedTuple):
    session: Session
    start: int
    stop: int
    hidden: set[str]
    """The blocks to leave out."""
    description: Description

    def parts(self) -> Iterator[dict[str, Column]]:
        hidden = {name for name, field in self.description.layout.fields.items() if field.block in self.hidden}
        return parts(self.session, self.start, self.stop, hidden=hidden)


def export(
    session: Session,
    path: Path,
    start: int = 0,
    stop: int | None = None,
    *,
    overwrite: bool = False,
    progress: Progress = unreported,
    player: str | None = None,
    keep_private: bool = False,
) -> None:
    """The format follows the suffix. On any failure, nothing is left at `path` that was not there before.

    Fields that may be personal are left empty unless `keep_private`. `player` is a name to put in a recording.
    """
    write = FORMATS.get(path.suffix.lower())
    if write is None:
        raise CompanionError(f"Cannot tell the format from {path.name}: end the name in {', '.join(FORMATS)}.")
    if player is not None and write is not _write_recording:
        raise CompanionError(f"Only a recording holds a player's name: end the file's name in {RECORDING_SUFFIX}.")
    refuse_overwriting(path, [session.path])
    rows = range(session.final_length)[start:stop]
    private = private_in(session.timeline)
    description = replace(_signed(session, player), private=tuple(sorted(private.blocks)))
    hidden = set() if keep_private else private.blocks
    job = _Export(session, rows.start, rows.start + len(rows), hidden, description)
    with whole_or_nothing(path, overwrite=overwrite) as scratch:
        for done in write(job, scratch):
            progress(done, len(rows))


def export_to_post(session: Session, path: Path, start: int, stop: int, *, overwrite: bool = False) -> None:
    """A recording for anyone to see. It is built from what it may hold, so nothing ties it to a person or a file:
    the game's own objects under their usual names, where its pointers were, and times that count from its first row.
    """
    if path.suffix.lower() != RECORDING_SUFFIX:
        raise CompanionError(f"That file will be a recording: end its name in {RECORDING_SUFFIX}.")
    source = session.timeline.description
    blocks = [block for name, block in source.layout.blocks.items() if name in STANDARD.blocks]
    layout = Layout(blocks, STANDARD.fields.values())
    description = Description(layout, source.simulated, UNDATED, source.builds, missed_at_ends=source.missed_at_ends)
    spans = spans_of(source.layout, layout.blocks)
    first_row = _rows_of(session, start, stop).start
    began = milliseconds_of(session.timeline.store.row(first_row, 2)) if first_row < len(session.timeline.store) else 0

    def only_listed(row: bytes) -> bytes:
        return moved_in_time(row[: HEADER.size], -began) + b"".join(row[span] for span in spans)

    with whole_or_nothing(path, overwrite=overwrite) as scratch:
        list(_copy_rows(_Export(session, start, stop, set(), description), scratch, only_listed))


def _signed(session: Session, player: str | None) -> Description:
    """The description, with its owner. A file that names none is this user's if it lies in their recordings."""
    description = session.timeline.description
    nobodys = description.owner is None and description.player is None and description.started != UNDATED
    if nobodys and session.path and session.path.resolve().parent == folders.recordings().resolve():
        description = replace(description, owner=this_user())
    return description if player is None else replace(description, player=players_name(player))


def _write_csv(job: _Export, path: Path) -> Iterator[int]:
    with path.open("wb") as file:
        file.write((",".join(map(text_cell, column_names(job.session.timeline))) + "\n").encode())
        done = 0
        for part in job.parts() if job.stop > job.start else ():
            file.write(csv_lines(part))
            yield (done := done + len(part["tick"].values))


def _with_verdict_codes(part: dict[str, Column]) -> dict[str, Column]:
    for name in ("verdict", OTHER + "verdict"):
        words, present = part[name]
        part[name + "_code"] = Column(np.fromiter(map(VERDICT_CODES.get, words), np.int8), present)
    return part


def _write_mcap(job: _Export, path: Path) -> Iterator[int]:
    from mcap.writer import Writer  # slow to import, and rarely wanted

    timeline = job.session.timeline
    kinds = {"b": "boolean", "i": "integer", "u": "integer", "f": "number", "O": "string"}
    sample = _with_verdict_codes(next(job._replace(stop=job.start).parts()))
    schema = {
        "title": "EdgeTick",
        "description": "One tick of EDGE. A value that is unavailable is left out.",
        "type": "object",
        "properties": {name: {"type": kinds[column.values.dtype.kind]} for name, column in sample.items()},
    }
    began = round(timeline.description.started.timestamp() * 1000) * 10**6
    with path.open("wb") as file:
        writer = Writer(file)
        writer.start(library="edge-companion")
        writer.add_metadata("edge-companion", {"simulated": json.dumps(timeline.description.simulated)})
        schema_id = writer.register_schema("EdgeTick", "jsonschema", json.dumps(schema).encode())
        channel = writer.register_channel(TOPIC, "json", schema_id)
        index = job.start
        for part in job.parts() if job.stop > job.start else ():
            places = timeline.position[index : index + len(part["tick"].values)] - timeline.position[0]
            for place, line in zip(places.tolist(), json_lines(_with_verdict_codes(part)).split(b"\n"), strict=False):
                # The game's own clock: gaps show, and pauses take no time.
                at = began + place * 10**9 // TICKS_PER_SECOND
                writer.add_message(channel, at, line, at, index)
                index += 1
            yield index - job.start
        writer.finish()  # type: ignore[no-untyped-call]


def _write_recording(job: _Export, path: Path) -> Iterator[int]:
    return _copy_rows(job, path, partial(blanked, spans=spans_of(job.description.layout, job.hidden)))


def _rows_of(session: Session, start: int, stop: int) -> range:
    """The rows of some ticks. What followed the last tick, such as the clear screen, belongs with it."""
    edges = [0, *session.timeline.ticks.rows[1:].tolist(), len(session.timeline.store)]
    return range(edges[start], edges[stop] if len(session) else edges[-1])


def _copy_rows(job: _Export, path: Path, change: Callable[[bytes], bytes]) -> Iterator[int]:
    session, start, stop, _, description = job
    store = session.timeline.store
    words = session.timeline.description.layout.size // WORD
    rows = _rows_of(session, start, stop)
    if (start, stop) != (0, session.final_length):
        description = replace(description, missed_at_ends=0)
    writer = RecordingWriter.create(path, description)
    try:
        for done, row in enumerate(store.rows(rows.start, rows.stop, words), 1):
            writer.add(change(row))
            if done % ROWS_BETWEEN_WRITES == 0:
                writer.flush()
                if writer.full:
                    raise CompanionError("That is more than one recording can hold: export it in parts.")
                yield min(done, stop - start)
        since = milliseconds_of(store.row(rows.start, words)) / 1000 if rows and rows.start else 0.0
        until = milliseconds_of(store.row(rows.stop, words)) / 1000 if rows.stop < len(store) else float("inf")
        for doubt in session.timeline.doubts():
            if rows and since <= doubt.seconds < until:
                writer.add_doubt(Doubt.from_row(change(doubt.row)))
        writer.close()
        yield stop - start
    finally:
        writer.abandon()


FORMATS = {".csv": _write_csv, ".mcap": _write_mcap, RECORDING_SUFFIX: _write_recording}
