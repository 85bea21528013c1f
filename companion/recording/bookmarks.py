"""Bookmarks are kept beside their recording, to be sent with it, and in the settings, to follow it if it moves."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from companion.errors import CompanionError
from companion.home.store import ListFile
from companion.recording.timeline import Timeline

MAX_NOTE_LENGTH = 500


class Bookmark(Struct, omit_defaults=True):
    row: int
    """The tick's index in the recording, from 0."""
    tick: int
    """The game's counter there, which tells whether the recording is still the same one."""
    note: str
    started: str = ""
    """In the settings: when its recording started."""

    def is_in(self, timeline: Timeline) -> bool:
        return (
            self.started in ("", timeline.description.started.isoformat())
            and 0 <= self.row < len(timeline)
            and bool(timeline.ticks["tick"][self.row] == self.tick)
        )


_IN_SETTINGS = ListFile("bookmarks.json", Bookmark)


def _beside(recording: Path) -> ListFile[Bookmark]:
    return ListFile(f"{recording.stem}.bookmarks.json", Bookmark, within="bookmarks")


def load(recording: Path, timeline: Timeline) -> dict[int, str]:
    """Each note by its row. Those that came with the recording are copied to the settings."""
    known = _notes(_IN_SETTINGS.read(), timeline)
    notes = known | _notes(_beside(recording).read(recording.parent), timeline)
    if notes != known:
        with suppress(CompanionError):
            _save_in_settings(notes, timeline)
    return notes


def change(recording: Path, timeline: Timeline, notes: Mapping[int, str | None]) -> None:
    """Sets the notes of some rows. None removes a row's bookmark."""
    with _beside(recording).editing(recording.parent) as stored:
        _apply({**_notes(_IN_SETTINGS.read() + stored, timeline), **notes}, stored, timeline)
    _save_in_settings(notes, timeline)


def _notes(stored: list[Bookmark], timeline: Timeline) -> dict[int, str]:
    return {each.row: each.note for each in stored if each.is_in(timeline)}


def _save_in_settings(notes: Mapping[int, str | None], timeline: Timeline) -> None:
    with _IN_SETTINGS.editing() as stored:
        _apply(notes, stored, timeline, timeline.description.started.isoformat())


def _apply(notes: Mapping[int, str | None], stored: list[Bookmark], timeline: Timeline, started: str = "") -> None:
    by_row = {each.row: each for each in stored if each.is_in(timeline)}
    for row, note in notes.items():
        if note is None:
            stored[:] = [each for each in stored if each != by_row.get(row)]
        elif row in by_row:
            by_row[row].note = note
        else:
            stored.append(Bookmark(row, int(timeline.ticks["tick"][row]), note, started))
    stored.sort(key=lambda each: each.row)
