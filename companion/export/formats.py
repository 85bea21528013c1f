"""Writing a stretch of a session as CSV, as MCAP, or as a smaller recording."""

import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from companion.errors import CompanionError
from companion.export.table import column_names, parts
from companion.expressions.column import Column
from companion.files import refuse_overwriting, whole_or_nothing
from companion.game.rows import WORD
from companion.judge.session import Session
from companion.memory.values import Value
from companion.rates import TICKS_PER_SECOND
from companion.recording.writer import SUFFIX, RecordingWriter

TOPIC = "/edge/ticks"
Progress = Callable[[int, int], None]
"""Told the ticks done and the total. It may raise to cancel."""
Cells = tuple[str, Sequence[Value | None]]
"""A column as text: what comes before each of its cells, and the cells."""


def export(
    session: Session,
    path: Path,
    start: int = 0,
    stop: int | None = None,
    *,
    overwrite: bool = False,
    progress: Progress = lambda done, total: None,
) -> None:
    """The format follows the suffix. On any failure, nothing is left at `path` that was not there before."""
    write = FORMATS.get(path.suffix.lower())
    if write is None:
        raise CompanionError(f"Cannot tell the format from {path.name}: end the name in {', '.join(FORMATS)}.")
    refuse_overwriting(path, [session.path])
    stop = session.final_length if stop is None else min(stop, session.final_length)
    start = min(start, stop)
    with whole_or_nothing(path, overwrite=overwrite) as scratch:
        for done in write(session, scratch, start, stop):
            progress(done, stop - start)


def finite(value: Value | None) -> Value | None:
    """JSON has no word for a float that is not finite, so such a value becomes null."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


@lru_cache(maxsize=1024)
def text_cell(text: str) -> str:
    """Text as a CSV cell that a spreadsheet will not run, even if it splits the line at semicolons or tabs."""
    text = "".join(c if c.isprintable() else " " for c in text)
    text = ";".join(f"'{part}" if part.lstrip(' "').startswith(tuple("=+-@")) else part for part in text.split(";"))
    return '"' + text.replace('"', '""') + '"' if any(c in text for c in ',;"') else text


def _csv_cells(_name: str, column: Column) -> Cells:
    values = column.values
    if values.dtype == object:
        return ",", [text_cell(str(cell)) for cell in column.cells("")]
    if values.dtype.kind == "f":  # numpy's shortest spelling; "-inf" would start a formula
        column = Column(values.astype(str), column.present & np.isfinite(values))
    return ",", column.cells("")


def _json_cells(name: str, column: Column) -> Cells:
    key = f",{json.dumps(name)}:"
    if column.values.dtype.kind in "iu" and column.present.all():
        return key, column.cells(None)
    spell = lru_cache(json.dumps) if column.values.dtype == object else repr
    return "", ["" if cell is None else key + spell(cell) for cell in map(finite, column.cells(None))]


def _lines(part: Mapping[str, Column], cells_of: Callable[[str, Column], Cells]) -> Iterator[str]:
    """Each row's cells, with a comma before each."""
    # Most columns do not change within a part; those are spelled once, into the lines' pattern.
    pattern, varying = "", []
    for name, (values, present) in part.items():
        if name != "tick" and (present == present[0]).all() and (values == values[0]).all():
            lead, (cell,) = cells_of(name, Column(values[:1], present[:1]))
            pattern += f"{lead}{cell}".replace("%", "%%")
        else:
            lead, cells = cells_of(name, Column(values, present))
            pattern += lead.replace("%", "%%") + "%s"
            varying.append(cells)
    return map(pattern.__mod__, zip(*varying, strict=True))


def _write_csv(session: Session, path: Path, start: int, stop: int) -> Iterator[int]:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(map(text_cell, column_names(session.timeline))) + "\n")
        done = 0
        for part in parts(session, start, stop) if stop > start else ():
            file.writelines(f"{line[1:]}\n" for line in _lines(part, _csv_cells))
            yield (done := done + len(part["tick"].values))


def _write_mcap(session: Session, path: Path, start: int, stop: int) -> Iterator[int]:
    from mcap.writer import Writer  # slow to import, and rarely wanted

    timeline = session.timeline
    kinds = {"i": "integer", "u": "integer", "f": "number", "O": "string"}
    sample = next(parts(session, start, start))
    schema = {
        "title": "EdgeTick",
        "description": "One tick of EDGE. A value that is unavailable is left out.",
        "type": "object",
        "properties": {name: {"type": kinds[column.values.dtype.kind]} for name, column in sample.items()},
    }
    began = int(timeline.description.started.timestamp()) * 10**9
    with path.open("wb") as file:
        writer = Writer(file)
        writer.start(library="edge-companion")
        writer.add_metadata("edge-companion", {"simulated": json.dumps(timeline.description.simulated)})
        schema_id = writer.register_schema("EdgeTick", "jsonschema", json.dumps(schema).encode())
        channel = writer.register_channel(TOPIC, "json", schema_id)
        index = start
        for part in parts(session, start, stop) if stop > start else ():
            places = timeline.position[index : index + len(part["tick"].values)] - timeline.position[0]
            for place, line in zip(places.tolist(), _lines(part, _json_cells), strict=True):
                # The game's own clock: gaps show, and pauses take no time.
                at = began + place * 10**9 // TICKS_PER_SECOND
                writer.add_message(channel, at, f"{{{line[1:]}}}".encode(), at, index)
                index += 1
            yield index - start
        writer.finish()  # type: ignore[no-untyped-call]


def _write_recording(session: Session, path: Path, start: int, stop: int) -> Iterator[int]:
    timeline = session.timeline
    rows, store = timeline.ticks.rows, timeline.store
    first = int(rows[start]) if 0 < start < len(rows) else len(store) * bool(start)
    # What followed the last tick, such as the clear screen, belongs with it.
    end = int(rows[stop]) if stop < len(rows) else len(store)
    writer = RecordingWriter.create(path, timeline.description)
    try:
        for at, words in store.batches(np.arange(timeline.description.layout.size // WORD), first, end):
            for row in np.ascontiguousarray(words.T):
                writer.add(row.tobytes())
            writer.flush()
            yield min(at + words.shape[1] - first, stop - start)
    finally:
        writer.close()


FORMATS = {".csv": _write_csv, ".mcap": _write_mcap, SUFFIX: _write_recording}
