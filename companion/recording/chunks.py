"""The container of a recording: a preamble, then checksummed chunks that are only ever appended.

Any prefix of such a file is itself a recording, and a reader finds the next chunk after damage.
`docs/recording-format.md` describes the bytes.
"""

import struct
import zlib
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from companion.files import RECORDING_MAGIC

VERSION = 1
SYNC = b"\xedgeC"
_VERSION = struct.Struct("<8sI")
_CHECKSUM = struct.Struct("<I")
_FIELDS = struct.Struct("<BHHII")
PREAMBLE_SIZE = _VERSION.size + _CHECKSUM.size
_BODY = len(SYNC) + _CHECKSUM.size
_PAYLOAD = _BODY + _FIELDS.size

MAX_FILE_SIZE = 2**30
MAX_ROWS = 4_000_000
MAX_CHUNKS = 1_000_000
MAX_UNPACKED_SIZE = 8 * 2**30
MAX_PAYLOAD = 2**20
MAX_WASTED_WORK = 2**28
"""Bytes checksummed in vain, so that a file made of false chunk headers cannot hold up the reader."""


class ChunkKind(IntEnum):
    DESCRIPTION = 1
    ROWS = 2
    END = 3
    DOUBTS = 4


class Chunk(NamedTuple):
    kind: int
    rows: int
    words: int
    first_row: int
    payload: bytes


class Damage(NamedTuple):
    start: int
    end: int


def preamble() -> bytes:
    head = _VERSION.pack(RECORDING_MAGIC, VERSION)
    return head + _CHECKSUM.pack(zlib.crc32(head))


def version_of(data: bytes) -> int | None:
    """None unless the data begins with an intact preamble."""
    head = data[: _VERSION.size]
    checksum = data[_VERSION.size : PREAMBLE_SIZE]
    if not head.startswith(RECORDING_MAGIC) or checksum != _CHECKSUM.pack(zlib.crc32(head)):
        return None
    return int(_VERSION.unpack(head)[1])


def encode(chunk: Chunk) -> bytes:
    body = _FIELDS.pack(*chunk[:-1], len(chunk.payload)) + chunk.payload
    return SYNC + _CHECKSUM.pack(zlib.crc32(body)) + body


def scan(data: bytes) -> Iterator[Chunk | Damage]:
    """Every intact chunk after the preamble, and the stretches between them that are not."""
    at = intact_to = PREAMBLE_SIZE
    wasted = 0
    while wasted < MAX_WASTED_WORK and 0 <= (at := data.find(SYNC, at)) <= len(data) - _PAYLOAD:
        kind, rows, words, first_row, length = _FIELDS.unpack_from(data, at + _BODY)
        end = at + _PAYLOAD + length
        body = data[at + _BODY : end] if length <= MAX_PAYLOAD and end <= len(data) else b""
        if not body or zlib.crc32(body) != _CHECKSUM.unpack_from(data, at + len(SYNC))[0]:
            wasted += len(body) + 4096
            at += 1
            continue
        if at > intact_to:
            yield Damage(intact_to, at)
        yield Chunk(kind, rows, words, first_row, body[_FIELDS.size :])
        at = intact_to = end
    if intact_to < len(data):
        yield Damage(intact_to, len(data))
