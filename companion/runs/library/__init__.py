"""All of a player's attempts, across recordings, each once."""

import os
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from copy import copy
from itertools import chain
from operator import attrgetter
from pathlib import Path

from msgspec.structs import replace

from companion.files import RECORDING_SUFFIX, distinct
from companion.home import folders
from companion.recording.description import Description
from companion.recording.owner import ID_FILE, TAKE_THEM_BACK
from companion.recording.timeline import Progress, unreported
from companion.runs.attempts import Attempt, Ending, Maker, Player
from companion.runs.attempts.identity import group_copies
from companion.runs.history import History
from companion.runs.library.index import Indexed, read_index
from companion.runs.library.notes import Notes
from companion.runs.library.owners import Owners

SCRATCH = (".edge-companion-", "._")
"""How the names of half-written exports begin, and of what macOS leaves beside the files that it copies."""
ME = Player()
_began = attrgetter("began")


class Library:
    """Some recordings, with what the settings said of them when it was made. It never changes."""

    def __init__(self, recordings: Mapping[Path, Indexed]) -> None:
        self.recordings = recordings
        self.owners = self._load_owners()
        self.notes = Notes.load()
        self.unreadable = [each.problem for each in recordings.values() if each.problem]
        self.losses = [f"{path.name}: {loss}" for path, each in recordings.items() for loss in each.losses]
        self.levels: dict[int | None, list[Attempt]] = {}
        """Everybody's attempts at each level, struck ones too, oldest first."""
        self._histories: dict[int | None, dict[Player, History]] = {}
        # Of equally complete copies the first is kept, so let that be the one in the longest recording.
        longest_first = sorted(recordings.items(), key=lambda pair: -sum(each.stop for each in pair[1].attempts[-1:]))
        sources = [self._listed(path, each, self.owners.friend(each.maker)) for path, each in longest_first]
        for attempt in sorted(self._distinct(sources), key=_began):
            self.levels.setdefault(attempt.level_id, []).append(attempt)

    @property
    def attempts(self) -> list[Attempt]:
        """Oldest first."""
        return sorted(chain(*self.levels.values()), key=_began)

    @property
    def friends(self) -> list[str]:
        names = {player.friend for level_id in self.levels for player in self.players(level_id)}
        return sorted(filter(None, names), key=str.casefold)

    @property
    def problems(self) -> list[str]:
        """What is wrong with the settings."""
        problems = list(filter(None, [*self.owners.problems, self.notes.problem]))
        with_an_id = [(path, each.maker) for path, each in self.recordings.items() if each.maker.owner]
        all_strangers = all(self.owners.is_a_stranger(maker) for _, maker in with_an_id)
        if not problems and all_strangers and any(is_at_home(path) for path, _ in with_an_id):
            problems.append(f"No recording bears the id in {ID_FILE}. If that file was lost, {TAKE_THEM_BACK}")
        return problems

    @property
    def outdated(self) -> bool:
        """Whether the user has since said something more of owners or attempts."""
        return self.notes != Notes.load() or self.owners != self._load_owners()

    def players(self, level_id: int | None) -> dict[Player, History]:
        """Each one's history at a level: the user's first, and real before simulated."""
        if level_id not in self._histories:
            theirs: dict[Player, list[Attempt]] = {}
            for attempt in self.levels.get(level_id, ()):
                if not attempt.note.struck:
                    theirs.setdefault(attempt.player, []).append(attempt)
            order = sorted(theirs, key=lambda player: (player.friend or "", player.simulated))
            self._histories[level_id] = {player: History(level_id, theirs[player]) for player in order}
        return self._histories[level_id]

    def history(self, level_id: int | None, player: Player = ME) -> History:
        return self.players(level_id).get(player) or History(level_id)

    def usual_history(self, level_id: int | None, friend: str | None = None) -> History:
        """The real attempts, or where there are none the simulated ones."""
        return self.players(level_id).get(Player(friend)) or self.history(level_id, Player(friend, simulated=True))

    def histories(self, friend: str | None = None) -> list[History]:
        """For each level that the player has attempts at, the latest played last."""
        found = (self.usual_history(level_id, friend) for level_id in self.levels if level_id is not None)
        return sorted((each for each in found if each.attempts), key=lambda each: each.attempts[-1].began)

    def find(self, attempt: Attempt) -> Attempt | None:
        """The library's copy of an attempt from anywhere."""
        listed = self.levels.get(attempt.level_id, [])
        # Its copy began at much the same time, unless one of the two is only a part of it.
        place = bisect_left(listed, attempt.began, key=_began)
        return next(filter(attempt.same_play, chain(listed[max(place - 1, 0) : place + 1], reversed(listed))), None)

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
        recording = Indexed(Maker.of(description), attempts, growing=growing)
        at_home = description.simulated or (path is not None and is_at_home(path))
        friend = None if live else self.owners.friend(recording.maker, at_home=at_home)
        added = self._listed(path or Path(), recording, friend)[skip:]
        library = copy(self)
        library.levels = dict(self.levels)
        library._histories = dict(self._histories)
        for level_id in {attempt.level_id for attempt in added}:
            new = [attempt for attempt in added if attempt.level_id == level_id]
            origins = {origin for attempt in new for origin in attempt.origins}
            listed = self.levels.get(level_id, ())
            alike = [attempt for attempt in listed if not origins.isdisjoint(attempt.origins)]
            others = [attempt for attempt in listed if origins.isdisjoint(attempt.origins)]
            library.levels[level_id] = sorted([*others, *self._distinct([new, alike])], key=_began)
            library._histories.pop(level_id, None)
        return library

    def _load_owners(self) -> Owners:
        return Owners.load(each.maker for each in self.recordings.values())

    def _listed(self, path: Path, recording: Indexed, friend: str | None) -> list[Attempt]:
        return [
            replace(
                attempt,
                path=path,
                number=number,
                maker=recording.maker,
                friend=friend,
                note=self.notes.of(attempt),
                growing=recording.growing and number == len(recording.attempts),
            )
            for number, attempt in enumerate(recording.attempts, 1)
        ]

    def _distinct(self, sources: Sequence[Sequence[Attempt]]) -> list[Attempt]:
        """The most complete copy of each play. Two attempts from one source are never the same."""
        kept = []
        for copies in group_copies((attempt, source) for source, held in enumerate(sources) for attempt in held):
            if len(copies) == 1:
                kept.append(copies[0][0])
                continue
            copies.sort(key=lambda pair: pair[1])
            _, best_source = max(copies, key=lambda pair: _completeness(pair[0]))
            # Copies may differ on whose it is. Those with a known owner decide, and if one is the user's, it is theirs.
            sure = [attempt.friend for attempt, _ in copies if self.owners.is_sure(attempt.maker)]
            friends = sure or [attempt.friend for attempt, _ in copies]
            friend = None if None in friends else friends[0]
            kept += [replace(attempt, friend=friend) for attempt, source in copies if source == best_source]
        return kept


def _completeness(attempt: Attempt) -> tuple[bool, int, bool, bool]:
    ended = attempt.ending is not Ending.UNFINISHED
    return attempt.final_ticks is not None, attempt.stop - attempt.start, ended, attempt.growing


def is_at_home(path: Path) -> bool:
    """Whether a file is among the user's own recordings."""
    return any(
        path.absolute().is_relative_to(folder) or path.resolve().is_relative_to(folder.resolve())
        for folder in folders.all_recordings()
    )


def own_recordings() -> list[Path]:
    """Every recording in the user's folders or below them."""
    found = [
        (folder, name)
        for top in distinct(folders.all_recordings())
        for folder, _, names in os.walk(top)
        for name in names
        if name.lower().endswith(RECORDING_SUFFIX) and not name.startswith(SCRATCH)
    ]
    return [Path(folder, name) for folder, name in sorted(found)]


def load_library(paths: Sequence[Path], progress: Progress = unreported, earlier: Library | None = None) -> Library:
    """If nothing has changed since `earlier`, that is what is returned."""
    recordings = read_index(paths, progress)
    return earlier if earlier and recordings == earlier.recordings and not earlier.outdated else Library(recordings)
