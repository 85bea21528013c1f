"""Reading a recording's chunks, and saying what is missing from it."""

import os
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from companion.errors import CompanionError, reason
from companion.files import RECORDING_MAGIC
from companion.game.rows import MAX_ROW_SIZE, WORD
from companion.recording import chunks
from companion.recording.chunks import Chunk, ChunkKind, Damage
from companion.recording.description import MAX_DESCRIPTION_SIZE, Description
from companion.recording.packing import MAX_PACK_SIZE, Pack, decompress

HEAD_SIZE = 2**16
MAX_LISTED_LOSSES = 5
MAX_SEAMS = 100
"""Places where damage is followed by a changed description. Each costs the reading of that description."""
JOINED = "Another recording has been joined to the end of this one; only the first is read."


@dataclass
class Contents:
    description: Description = field(default_factory=Description)
    packs: list[Pack] = field(default_factory=list)
    doubts: list[Pack] = field(default_factory=list)
    next_row: int = 0
    chunk_count: int = 0
    unpacked: int = 0
    """Bytes."""
    losses: list[str] = field(default_factory=list)
    """What is missing, in sentences for the user."""


def read_contents(path: Path, most_bytes: int | None = None) -> Contents:
    """With `most_bytes`, only the start of the file is read, and nothing is said of its end."""
    data, whole = _read(path, most_bytes)
    parts = list(islice(chunks.scan(data), chunks.MAX_CHUNKS + 1))
    if len(parts) > chunks.MAX_CHUNKS:
        raise _past_limits(path)
    own = _first_recording(path, data, parts)
    contents = Contents(chunk_count=own)
    if chunks.version_of(data) is None:
        contents.losses.append("The file's first bytes are damaged; no ticks lie there.")

    description: Chunk | None = None
    closed = damaged = False
    for part in islice(parts, own):
        if isinstance(part, Damage) or part.first_row < contents.next_row:
            damaged = True
            continue
        if damaged or part.first_row > contents.next_row:
            contents.losses.append(_loss(contents.next_row, part.first_row))
        damaged = False
        closed = part.kind == ChunkKind.END
        contents.next_row = part.first_row
        if part.kind == ChunkKind.ROWS:
            contents.packs.append(_pack(path, part))
            contents.next_row += part.rows
        elif part.kind == ChunkKind.DOUBTS:
            contents.doubts.append(_pack(path, part))
        elif part.kind == ChunkKind.DESCRIPTION:
            description = part
    contents.unpacked = sum(each.rows * each.words for each in contents.packs + contents.doubts) * WORD
    if sum(each.rows for each in contents.packs) > chunks.MAX_ROWS or contents.unpacked > chunks.MAX_UNPACKED_SIZE:
        raise _past_limits(path)

    contents.description = _description(path, description)
    if len(contents.losses) > MAX_LISTED_LOSSES:
        more = len(contents.losses) - MAX_LISTED_LOSSES
        contents.losses[MAX_LISTED_LOSSES:] = [f"{more:,} more places are damaged."]
    if whole and not closed:
        contents.losses.append(
            f"The end is missing after {contents.next_row:,} rows: the file was cut or damaged there, "
            "its recorder was stopped abruptly, or it is still being written."
        )
    elif whole and damaged:
        contents.losses.append("Stray or damaged bytes follow the end of the recording.")
    if own < len(parts):
        contents.losses.append(JOINED)
    return contents


def _first_recording(path: Path, data: bytes, parts: list[Chunk | Damage]) -> int:
    """How many of the parts belong to the file's first recording.

    Another begins at a second preamble. If that is lost too, it begins at the seam (damage, a closing mark, or a
    jump in the count of rows) that comes before a description of some other recording.
    """
    described: Chunk | None = None
    seam: int | None = None
    next_row = seams = 0
    for index, part in enumerate(parts):
        if isinstance(part, Damage):
            at = data.find(RECORDING_MAGIC, part.start, part.end)
            if at >= 0 and described:
                return index
            seam = index if seam is None else seam
            continue
        if seam is None and part.first_row != next_row:
            seam = index
        next_row = part.first_row + part.rows * (part.kind == ChunkKind.ROWS)
        if part.kind == ChunkKind.DESCRIPTION:
            if described and seam is not None and described.first_row and part.payload != described.payload:
                seams += 1
                if seams > MAX_SEAMS or _identity(path, part) != _identity(path, described):
                    return seam
            described = part
            seam = None
        elif part.kind == ChunkKind.END:
            seam = index + 1
    return len(parts)


def _identity(path: Path, chunk: Chunk) -> tuple[object, ...]:
    description = _description(path, chunk)
    return description.started, description.simulated, description.owner


def _pack(path: Path, chunk: Chunk) -> Pack:
    if not 0 < chunk.rows * chunk.words * WORD <= MAX_PACK_SIZE or chunk.words * WORD > MAX_ROW_SIZE:
        raise CompanionError(f"{path.name} holds a block of rows of a size that the format forbids.")
    return Pack(chunk.rows, chunk.words, chunk.payload)


def _past_limits(path: Path) -> CompanionError:
    return CompanionError(
        f"{path.name} is past the limits of a recording: {chunks.MAX_ROWS:,} rows (37 hours), "
        f"{chunks.MAX_CHUNKS:,} chunks and {chunks.MAX_UNPACKED_SIZE >> 30} GiB unpacked."
    )


def _loss(first: int, end: int) -> str:
    if first == end:
        return f"The file is damaged after row {first:,}, but no ticks were lost there."
    return f"The file is damaged: rows {first + 1:,} to {end:,} are lost, and their ticks count as missed."


def _read(path: Path, most_bytes: int | None) -> tuple[bytes, bool]:
    """The file's bytes, and whether they are all of them."""
    try:
        if path.is_fifo():  # opening one waits for a writer, perhaps for ever
            raise CompanionError(f"{path.name} is a pipe, not an EDGE Companion recording.")
        with path.open("rb") as file:
            head = file.read(HEAD_SIZE)
            _check_kind(path, head)
            size = os.fstat(file.fileno()).st_size
            if size > chunks.MAX_FILE_SIZE:
                raise CompanionError(f"{path.name} is larger than a recording can be (1 GiB).")
            file.seek(0)
            wanted = min(size, most_bytes or size)
            return file.read(wanted), wanted == size
    except OSError as error:
        raise CompanionError(f"Cannot read {path}: {reason(error)}.") from error


def _check_kind(path: Path, head: bytes) -> None:
    version = chunks.version_of(head)
    if version is not None and version > chunks.VERSION:
        raise CompanionError(
            f"{path.name} is a recording in a newer format (version {version}); update EDGE Companion to open it."
        )
    if not head:
        raise CompanionError(f"{path.name} is empty, not an EDGE Companion recording.")
    # With its first bytes damaged a recording still has chunks; an archive of one has a preamble further in.
    has_chunks = RECORDING_MAGIC not in head and any(isinstance(part, Chunk) for part in chunks.scan(head))
    if not head.startswith(RECORDING_MAGIC) and not has_chunks:
        raise CompanionError(f"{path.name} is not an EDGE Companion recording.")


def _description(path: Path, chunk: Chunk | None) -> Description:
    if chunk is None:
        raise CompanionError(f"{path.name} is cut or damaged: the part that describes its contents is lost.")
    try:
        return Description.from_json(decompress(chunk.payload, MAX_DESCRIPTION_SIZE))
    except ValueError as error:
        raise CompanionError(f"{path.name} is damaged: its description is unsound ({error}).") from error
