"""All of a player's attempts, across recordings, each once."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from itertools import chain
from pathlib import Path

from companion import folders
from companion.errors import CompanionError
from companion.recording.description import Description
from companion.recording.writer import SUFFIX
from companion.runs import kept
from companion.runs.attempts import Attempt, Ending
from companion.runs.entry import Entry
from companion.runs.history import History, LevelAttempts
from companion.runs.identity import group_copies
from companion.runs.index import Indexed, Progress, index, no_collecting
from companion.runs.notes import NO_NOTE, NOTES_FILE, Note, Notes, save_note
from companion.runs.owners import OWNERS_FILE, Maker, Owners

SCRATCH = (".edge-companion-", "._")
"""How the names of half-written exports begin, and of what macOS leaves beside the files that it copies."""


class Library:
    """It never changes: each change makes a new one, which shares the levels that the change left alone."""

    def __init__(
        self, recordings: Sequence[Indexed] = (), owners: Owners | None = None, notes: Notes | None = None
    ) -> None:
        self.recordings, self.owners, self.notes = recordings, owners or Owners(), notes or Notes()
        self.unreadable = [each.problem for each in recordings if each.problem]
        self.losses = [f"{each.path.name}: {loss}" for each in recordings for loss in each.losses]
        """What is missing from files that could be read, and from the settings."""
        self.said: list[bytes] = []
        """Digests of the files of notes and owners, as they were when it was made."""
        self._copies: dict[int | None, list[Entry]] = {}
        # Of equally complete copies the first is kept, so let that be the one in the longest recording.
        for each in sorted(
            recordings, key=lambda recording: -max((each.stop for each in recording.attempts), default=0)
        ):
            for entry in _entries(each.path, each.maker, each.attempts, self.owners.friend(each.maker), each.growing):
                self._copies.setdefault(entry.attempt.level_id, []).append(entry)
        self.levels = {
            level_id: LevelAttempts(level_id, self._distinct(copies)) for level_id, copies in self._copies.items()
        }

    @cached_property
    def entries(self) -> list[Entry]:
        """Every attempt once, friends' and struck ones too, oldest first."""
        return sorted((entry for level in self.levels.values() for entry in level.entries), key=_began)

    @property
    def friends(self) -> list[str]:
        names = {name for level in self.levels.values() for name in level.friends}
        return sorted(names, key=str.casefold)

    @property
    def outdated(self) -> bool:
        """Whether the user has since said something more of owners or attempts."""
        return self.said != _said()

    def level(self, level_id: int | None) -> LevelAttempts:
        return self.levels.get(level_id) or LevelAttempts(level_id)

    def history(self, level_id: int | None, friend: str | None = None, *, simulated: bool = False) -> History:
        """The user's own real attempts, unless told otherwise."""
        return self.level(level_id).history(friend, simulated=simulated)

    def histories(self, friend: str | None = None) -> list[History]:
        """For each level that the player has attempts at, the latest played last."""
        found = (level.usual_history(friend) for level_id, level in self.levels.items() if level_id is not None)
        return sorted((each for each in found if each.entries), key=lambda each: _began(each.entries[-1]))

    def find(self, attempt: Attempt) -> Entry | None:
        """The library's copy of an attempt from anywhere."""
        entries = self.level(attempt.level_id).entries
        # Its copy began at much the same time, unless one of the two is only a part of it.
        place = bisect_left(entries, attempt.began, key=_began)
        nearest_first = chain(entries[max(place - 1, 0) : place + 1], reversed(entries))
        return next((each for each in nearest_first if each.attempt.identity.same_play(attempt.identity)), None)

    def including(
        self,
        path: Path | None,
        description: Description,
        attempts: Sequence[Attempt],
        *,
        live: bool = False,
        growing: bool = False,
        skip: int = 0,
    ) -> "Library":
        """With the attempts of a recording that is open, but for the first `skip`. A `live` one is the user's own."""
        maker = Maker.of(description)
        at_home = description.simulated or (path is not None and is_at_home(path))
        friend = None if live else self.owners.friend(maker, at_home=at_home)
        added: dict[int | None, list[Entry]] = {}
        for entry in _entries(path or Path(), maker, attempts, friend, growing)[skip:]:
            added.setdefault(entry.attempt.level_id, []).append(entry)
        library = self._changed(self.notes)
        for level_id, new in added.items():
            # First, so that they are preferred to equally complete copies.
            library._copies[level_id] = [*new, *self._copies.get(level_id, ())]
            library._regroup(level_id, [entry.attempt for entry in new])
        return library

    def with_note(self, attempt: Attempt, note: Note) -> "Library":
        """Saves the note too."""
        save_note(attempt.identity, note)
        library = self._changed(Notes.load())
        if attempt.level_id in self.levels:
            library._regroup(attempt.level_id, [attempt])
        return library

    def _changed(self, notes: Notes) -> "Library":
        library = copy(self)
        vars(library).pop("entries", None)
        library.notes, library._copies, library.levels = notes, dict(self._copies), dict(self.levels)
        return library

    def _regroup(self, level_id: int | None, attempts: Sequence[Attempt]) -> None:
        """Looks again at only those entries that could be the same play as one of the attempts."""
        origins = {origin for attempt in attempts for origin in attempt.identity.origins}
        copies = [each for each in self._copies[level_id] if not origins.isdisjoint(each.attempt.identity.origins)]
        others = [each for each in self.level(level_id).entries if origins.isdisjoint(each.attempt.identity.origins)]
        self.levels[level_id] = LevelAttempts(level_id, sorted([*others, *self._distinct(copies)], key=_began))

    def _distinct(self, copies: Sequence[Entry]) -> list[Entry]:
        entries = []
        for places in group_copies(range(len(copies)), lambda place: copies[place].attempt.identity):
            group = [copies[place] for place in sorted(places)]
            for entry in group if len(group) == 1 else self._kept_of(group):
                note = self.notes.of(entry.attempt.identity)
                entries.append(entry if note is NO_NOTE else entry._replace(note=note))
        return entries

    def _kept_of(self, copies: Sequence[Entry]) -> list[Entry]:
        """The most complete copy, and any other attempt of its file: two in one file are never the same."""
        best = max(copies, key=_completeness)
        # Live play and its file share a path. Only entries from one reading of it share the very same `maker`.
        kept = [each for each in copies if each.path == best.path and each.maker is best.maker]
        # Copies may differ on whose it is. Those with a known owner decide, and if one is the user's, it is theirs.
        sure = [each for each in copies if self.owners.is_sure(each.maker)] or copies
        friend = None if any(each.friend is None for each in sure) else sure[0].friend
        return [each._replace(friend=friend) for each in kept]


def _entries(path: Path, maker: Maker, attempts: Sequence[Attempt], friend: str | None, growing: bool) -> list[Entry]:
    return [
        Entry(path, attempt, number, friend, NO_NOTE, maker, growing and number == len(attempts))
        for number, attempt in enumerate(attempts, 1)
    ]


def _began(entry: Entry) -> float:
    return entry.attempt.began


def _completeness(entry: Entry) -> tuple[bool, int, bool, bool]:
    attempt = entry.attempt
    ended = attempt.ending is not Ending.UNFINISHED
    held = attempt.stop - attempt.start
    return attempt.final_ticks is not None, held, ended, entry.growing


def is_at_home(path: Path) -> bool:
    """Whether a file is among the user's own recordings."""
    folder = folders.recordings()
    return path.absolute().is_relative_to(folder) or path.resolve().is_relative_to(folder.resolve())


def own_recordings() -> list[Path]:
    """Every recording in the user's folder or below it."""
    found = []
    for folder, _, names in os.walk(folders.recordings()):
        found += [(folder, name) for name in names if name.lower().endswith(SUFFIX) and not name.startswith(SCRATCH)]
    return [Path(folder, name) for folder, name in sorted(found)]


def load_library(
    paths: Iterable[Path], progress: Progress = lambda done, total: None, earlier: Library | None = None
) -> Library:
    """If nothing has changed since `earlier`, that is what is returned."""
    recordings = index(list(paths), progress, earlier.recordings if earlier else ())
    if earlier and not earlier.outdated and recordings == list(earlier.recordings):
        return earlier
    with no_collecting():
        return library_of(recordings)


def _said() -> list[bytes]:
    return kept.stamp(NOTES_FILE, OWNERS_FILE)


def library_of(recordings: Sequence[Indexed]) -> Library:
    """With what the settings now say of owners and attempts. Call it again after `say_whose`."""
    problems, said = [], _said()
    makers = [each.maker for each in recordings if each.maker.player]
    try:
        owners = Owners.load(makers)
    except CompanionError as error:
        owners = Owners.without_claims(makers)
        problems.append(str(error))
    try:
        notes = Notes.load()
    except CompanionError as error:
        notes = Notes()
        problems.append(str(error))
    library = Library(recordings, owners, notes)
    library.losses += problems
    library.said = said
    for level in library.levels.values():  # worked out now, while the window is still reading in the background
        _ = level.history().bests
    return library
