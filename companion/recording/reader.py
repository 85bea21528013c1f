"""Reading a recording's chunks, and saying what is missing from it."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from companion.errors import CompanionError, reason
from companion.game.rows import MAX_ROW_SIZE, WORD
from companion.recording import chunks
from companion.recording.chunks import Chunk, Damage, Kind
from companion.recording.description import MAX_DESCRIPTION_SIZE, Description
from companion.recording.packing import MAX_PACK_SIZE, Pack, decompress

HEAD_SIZE = 2**16
MAX_LISTED_LOSSES = 5


@dataclass
class Contents:
    description: Description = field(default_factory=Description)
    packs: list[Pack] = field(default_factory=list)
    next_row: int = 0
    losses: list[str] = field(default_factory=list)
    """What is missing, in sentences for the user."""


def read_contents(path: Path) -> Contents:
    data = _read(path)
    contents = Contents()
    description: Chunk | None = None
    rows = unpacked = 0
    closed, damage = False, None
    if chunks.version_of(data) is None:
        contents.losses.append("The file's first bytes are damaged; no ticks lie there.")

    for count, part in enumerate(chunks.scan(data)):
        if count > chunks.MAX_CHUNKS or rows > chunks.MAX_ROWS or unpacked > chunks.MAX_UNPACKED_SIZE:
            break
        if isinstance(part, Damage):
            damage = part
            continue
        if part.first_row < contents.next_row:
            damage = damage or Damage(0, 0)
            continue
        if damage or part.first_row > contents.next_row:
            contents.losses.append(_loss(contents.next_row, part.first_row))
        damage, closed, contents.next_row = None, part.kind == Kind.END, part.first_row
        if part.kind == Kind.DESCRIPTION:
            description = part
        elif part.kind == Kind.ROWS:
            size = part.rows * part.words * WORD
            if not 0 < size <= MAX_PACK_SIZE or part.words * WORD > MAX_ROW_SIZE:
                raise CompanionError(f"{path.name} holds a block of rows of a size that the format forbids.")
            contents.packs.append(Pack(part.rows, part.words, part.payload))
            contents.next_row += part.rows
            rows, unpacked = rows + part.rows, unpacked + size
    else:
        count = 0
    if count or rows > chunks.MAX_ROWS or unpacked > chunks.MAX_UNPACKED_SIZE:
        raise CompanionError(
            f"{path.name} is past the limits of a recording: {chunks.MAX_ROWS:,} rows (37 hours), "
            f"{chunks.MAX_CHUNKS:,} chunks and {chunks.MAX_UNPACKED_SIZE >> 30} GiB unpacked."
        )

    contents.description = _description(path, description)
    if len(contents.losses) > MAX_LISTED_LOSSES:
        more = len(contents.losses) - MAX_LISTED_LOSSES
        contents.losses[MAX_LISTED_LOSSES:] = [f"{more:,} more places are damaged."]
    if not closed:
        contents.losses.append(
            f"The end is missing after {contents.next_row:,} rows: the file was cut or damaged there, "
            "its recorder was stopped abruptly, or it is still being written."
        )
    elif damage:
        contents.losses.append("Stray or damaged bytes follow the end of the recording.")
    return contents


def _loss(first: int, end: int) -> str:
    if first == end:
        return f"The file is damaged after row {first:,}, but no ticks were lost there."
    return f"The file is damaged: rows {first + 1:,} to {end:,} are lost, and their ticks count as missed."


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            head = file.read(HEAD_SIZE)
            _check_kind(path, head)
            size = os.fstat(file.fileno()).st_size
            if size > chunks.MAX_FILE_SIZE:
                raise CompanionError(f"{path.name} is larger than a recording can be (1 GiB).")
            file.seek(0)
            return file.read(size)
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
    has_chunks = chunks.MAGIC not in head and any(isinstance(part, Chunk) for part in chunks.scan(head))
    if not head.startswith(chunks.MAGIC) and not has_chunks:
        raise CompanionError(f"{path.name} is not an EDGE Companion recording.")


def _description(path: Path, chunk: Chunk | None) -> Description:
    if chunk is None:
        raise CompanionError(f"{path.name} is cut or damaged: the part that describes its contents is lost.")
    try:
        return Description.from_json(decompress(chunk.payload, MAX_DESCRIPTION_SIZE))
    except ValueError as error:
        raise CompanionError(f"{path.name} is damaged: its description is unsound ({error}).") from error
