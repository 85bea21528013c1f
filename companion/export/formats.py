"""Writing a stretch of a session as CSV, as MCAP, or as a smaller recording."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from companion import folders
from companion.errors import CompanionError
from companion.export.lines import csv_lines, json_lines, text_cell
from companion.export.table import column_names, parts
from companion.expressions.column import Column
from companion.files import refuse_overwriting, whole_or_nothing
from companion.game.layout import OTHER
from companion.game.rows import WORD, milliseconds_of
from companion.judge.session import Session
from companion.rates import TICKS_PER_SECOND
from companion.recording.description import MAX_NAME_LENGTH, Description, tidy_name
from companion.recording.owner import this_user
from companion.recording.privacy import blanked, private_in, spans_of
from companion.recording.timeline import Progress, unreported
from companion.recording.writer import SUFFIX, RecordingWriter

TOPIC = "/edge/ticks"
VERDICT_CODES = {"match": 1, "unmodelled": 0, "mismatch": -1}
"""In MCAP, beside each verdict: PlotJuggler plots only numbers."""
ROWS_BETWEEN_WRITES = 4096


class _Stretch(NamedTuple):
    session: Session
    start: int
    stop: int
    hidden: set[str]
    """The blocks to leave out."""
    description: Description

    def parts(self) -> Iterator[dict[str, Column]]:
        fields = self.description.layout.fields
        hidden = {name for name, field in fields.items() if field.block in self.hidden}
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
        raise CompanionError(f"Only a recording holds a player's name: end the file's name in {SUFFIX}.")
    refuse_overwriting(path, [session.path])
    rows = range(session.final_length)[start:stop]
    private = private_in(session.timeline)
    description = replace(_signed(session, player), private=tuple(sorted(private.blocks)))
    hidden = set() if keep_private else private.blocks
    stretch = _Stretch(session, rows.start, rows.start + len(rows), hidden, description)
    with whole_or_nothing(path, overwrite=overwrite) as scratch:
        for done in write(stretch, scratch):
            progress(done, len(rows))


def _signed(session: Session, player: str | None) -> Description:
    """The description, with its owner. A file that names none is this user's if it lies in their recordings."""
    description = session.timeline.description
    if description.owner is None and description.player is None and session.path:
        among_mine = session.path.resolve().parent == folders.recordings().resolve()
        description = replace(description, owner=this_user() if among_mine else None)
    if player is None:
        return description
    if not 0 < len(tidy_name(player)) <= MAX_NAME_LENGTH:
        raise CompanionError(f"A player's name must have from 1 to {MAX_NAME_LENGTH} characters.")
    return replace(description, player=tidy_name(player))


def _write_csv(stretch: _Stretch, path: Path) -> Iterator[int]:
    with path.open("wb") as file:
        file.write((",".join(map(text_cell, column_names(stretch.session.timeline))) + "\n").encode())
        done = 0
        for part in stretch.parts() if stretch.stop > stretch.start else ():
            file.write(csv_lines(part))
            yield (done := done + len(part["tick"].values))


def _with_verdict_codes(part: dict[str, Column]) -> dict[str, Column]:
    for name in ("verdict", OTHER + "verdict"):
        words, present = part[name]
        part[name + "_code"] = Column(np.fromiter(map(VERDICT_CODES.get, words), np.int8), present)
    return part


def _write_mcap(stretch: _Stretch, path: Path) -> Iterator[int]:
    from mcap.writer import Writer  # slow to import, and rarely wanted

    timeline = stretch.session.timeline
    kinds = {"b": "boolean", "i": "integer", "u": "integer", "f": "number", "O": "string"}
    sample = _with_verdict_codes(next(stretch._replace(stop=stretch.start).parts()))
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
        index = stretch.start
        for part in stretch.parts() if stretch.stop > stretch.start else ():
            places = timeline.position[index : index + len(part["tick"].values)] - timeline.position[0]
            for place, line in zip(places.tolist(), json_lines(_with_verdict_codes(part)).split(b"\n"), strict=False):
                # The game's own clock: gaps show, and pauses take no time.
                at = began + place * 10**9 // TICKS_PER_SECOND
                writer.add_message(channel, at, line, at, index)
                index += 1
            yield index - stretch.start
        writer.finish()  # type: ignore[no-untyped-call]


def _write_recording(stretch: _Stretch, path: Path) -> Iterator[int]:
    session, start, stop, hidden, description = stretch
    timeline = session.timeline
    ticks, store, words = timeline.ticks.rows, timeline.store, description.layout.size // WORD
    first = int(ticks[start]) if 0 < start < len(ticks) else len(store) * bool(start)
    # What followed the last tick, such as the clear screen, belongs with it.
    end = int(ticks[stop]) if stop < len(ticks) else len(store)
    if (start, stop) != (0, session.final_length):
        description = replace(description, missed_at_ends=0)
    spans = spans_of(description.layout, hidden)
    writer = RecordingWriter.create(path, description)
    try:
        for done, row in enumerate(store.rows(first, end, words), 1):
            writer.add(blanked(row, spans))
            if done % ROWS_BETWEEN_WRITES == 0:
                writer.flush()
                if writer.full:
                    raise CompanionError("That is more than one recording can hold: export it in parts.")
                yield min(done, stop - start)
        since = milliseconds_of(store.row(first, words)) / 1000 if 0 < first < len(store) else 0.0
        until = milliseconds_of(store.row(end, words)) / 1000 if end < len(store) else float("inf")
        for doubt in timeline.doubts() if first < end else ():
            if since <= doubt.seconds < until:
                writer.add_doubt(doubt)
        writer.close()
        yield stop - start
    finally:
        writer.abandon()


FORMATS = {".csv": _write_csv, ".mcap": _write_mcap, SUFFIX: _write_recording}
