"""A library of 10,000 recordings: 50,000 attempts at 48 levels, a fifth of them at one."""

from dataclasses import replace
from datetime import timedelta

from companion.home import folders
from companion.level.catalogue import published_levels
from companion.recording import chunks
from companion.recording.description import Description
from companion.recording.packing import compress
from tests.benchmarks.tools import command
from tests.support.plays import NOON, record

RECORDINGS, LEVELS = 10_000, 48


def routes(variety):
    wait = "." * variety
    return "eeeCee!eeCeeeX", "eeeCe", f"ee{wait}eCeeCeeeX", f"eeeCeeC{wait}eeeX", f"eeeCe{wait}eCeeeXM"


def write_recordings(scratch):
    """Each is one of a few sittings, with a date of its own: an attempt that is copied would count only once."""
    ids = list(published_levels())[:LEVELS]
    sittings = [
        list(chunks.scan(record(scratch / f"{number}.edgerec", *routes(number % 5), level_id=level).read_bytes()))
        for number, level in enumerate([*ids, *ids[:1] * 11])
    ]
    folders.recordings().mkdir(parents=True)
    for number in range(RECORDINGS):
        description = compress(replace(Description(), started=NOON + timedelta(minutes=10 * number)).to_json())
        parts = [
            chunks.encode(each._replace(payload=description) if each.kind == chunks.ChunkKind.DESCRIPTION else each)
            for each in sittings[number % len(sittings)]
        ]
        (folders.recordings() / f"{number}.edgerec").write_bytes(chunks.preamble() + b"".join(parts))


def ten_thousand(folder):
    write_recordings(folder)
    first, (later, megabytes) = command("progress", repeats=1)[0], command("progress", repeats=1)
    yield (
        "`progress` over 10,000 recordings: first time, later",
        f"{first:.1f} s, {later:.1f} s, {megabytes:.0f} MB",
        "",
    )
