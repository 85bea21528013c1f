"""Everything that the window's views share. They read it, change it, and are told to refresh."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from companion import folders
from companion.errors import CompanionError
from companion.game.layout import STANDARD
from companion.game.rows import Field
from companion.game.watches import name_is_free, with_table
from companion.judge.comparison import Comparison
from companion.judge.session import Session
from companion.known_levels import known_levels
from companion.memory.cheat_table.reader import Entry
from companion.recording import named_fields
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt
from companion.runs.entry import Entry as LibraryEntry
from companion.runs.library import Library
from companion.runs.race import Race, Run
from companion.sim.constants import PUBLISHED, Constants
from companion.ui.model.ghosts import Candidate, Rival, choose_ghost
from companion.ui.model.source import Source
from companion.ui.model.viewport import Viewport

MAX_PLOTTED = 6


class Workspace:
    def __init__(self, constants: Constants = PUBLISHED, model_name: str = "") -> None:
        self.on_change: Callable[[], None] = lambda: None
        self.constants, self.model_name = constants, model_name
        self.game = Source.live(constants, simulated=False)
        """It goes on being captured while something else is shown."""
        self.source = self.game
        self.other_cube = self.differences = False
        self.plotted: list[str] = []
        """Fields shown below the five values."""
        self.capture_layout = STANDARD
        self.entries: list[Entry] = []
        self.named: list[Field] = []
        self.levels = known_levels()
        self.library = Library()
        self.library_progress: tuple[int, int] | None = None
        """While the library is being read: the recordings done, and their total."""
        self.race_best = False
        self.rival: Rival | None = None
        self._race: tuple[object, Race | None] = (None, None)
        self._ghost_file: tuple[Path, Timeline] | None = None

    @property
    def session(self) -> Session:
        return self.source.session

    @property
    def timeline(self) -> Timeline:
        return self.source.session.timeline

    @property
    def viewport(self) -> Viewport:
        return self.source.viewport

    @property
    def comparison(self) -> Comparison:
        return self.session.other if self.other_cube else self.session.player

    @property
    def attempt(self) -> Attempt | None:
        return self.source.attempt_at(self.viewport.cursor)

    def changed(self) -> None:
        self.on_change()

    def show(self, source: Source) -> None:
        self.source = source
        if source.session.constants != self.constants:
            source.session.use(self.constants)
        self._add_fields(source)
        self.changed()

    def go_to(self, index: int) -> None:
        self.viewport.playing = False
        self.viewport.seek(index)
        self.changed()

    def go_to_mismatch(self, *, forward: bool) -> bool:
        mismatches, cursor = self.comparison.mismatches, self.viewport.cursor or 0
        found = mismatches[mismatches > cursor][:1] if forward else mismatches[mismatches < cursor][-1:]
        for index in found.tolist():
            self.go_to(index)
        return bool(len(found))

    def use_constants(self, constants: Constants, name: str) -> None:
        self.constants, self.model_name = constants, name
        self.show(self.source)

    def use_table(self, entries: Sequence[Entry]) -> None:
        self.capture_layout = with_table(self.capture_layout, entries)
        self.entries += [entry for entry in entries if entry not in self.entries]
        self.show(self.source)

    def name_field(self, field: Field) -> None:
        layout = self.timeline.description.layout
        if layout.fields.get(field.name) != field:
            if not name_is_free(layout, field.name):
                raise CompanionError(f"The name “{field.name}” is taken: choose another.")
            if not layout.holds(field):
                raise CompanionError("That value would run past the end of the recorded bytes.")
            self.named = [*named_fields.load(), field]
            named_fields.save(self.named)
        self.show(self.source)
        self.plot(field.name, shown=True)

    def forget_field(self, name: str) -> None:
        self.named = [field for field in named_fields.load() if field.name != name]
        named_fields.save(self.named)
        for source in {self.source, self.game}:
            source.remove_field(name)
        self.plot(name, shown=False)

    def plot(self, name: str, *, shown: bool) -> None:
        self.plotted = ([each for each in self.plotted if each != name] + [name] * shown)[-MAX_PLOTTED:]
        self.changed()

    def race_against(self, rival: Rival | None = None, *, best: bool = False) -> None:
        self.rival, self.race_best = rival, best
        self.changed()

    def race(self) -> Race | None:
        """The attempt under the cursor against its ghost, if there is one."""
        attempt = self.attempt if self.rival or self.race_best else None
        if attempt is None:
            return None
        run = Run(self.timeline, attempt)
        key = (self.timeline, attempt.start, attempt.level_id, self.rival, self.library)
        known, race = self._race
        if key != known:
            ghost = choose_ghost(attempt, self.rival.candidates() if self.rival else self._own_clears(attempt))
            race = ghost and Race(run, ghost)
        self._race = key, race  # even if equal: a library is quick to compare only with itself
        if race and race.run != run:
            race.update(run)
        return race

    def earlier_entries(self) -> list[LibraryEntry]:
        """The library, less the recording that is on show, whose attempts are taken from memory."""
        shown = self._place_in_library()
        return [entry for entry in self.library.entries if entry.path != shown]

    @property
    def showing_own(self) -> bool:
        """Somebody else's recording holds none of the user's bests."""
        return self.source.status is not None or self._place_in_library() is not None

    def _place_in_library(self) -> Path | None:
        if self.session.path is None:
            return None
        path, folder = self.session.path.resolve(), folders.recordings().resolve()
        return folders.recordings() / path.relative_to(folder) if path.is_relative_to(folder) else None

    def _own_clears(self, attempt: Attempt) -> list[Candidate]:
        timeline = self.timeline
        found = [Candidate(each, lambda: timeline) for each in self.source.attempts() if each.start != attempt.start]
        if not attempt.simulated:
            found = found if self.showing_own else []
            earlier = [entry for entry in self.earlier_entries() if not entry.attempt.simulated]
            found += [Candidate(entry.attempt, partial(self._open_ghost, entry.path)) for entry in earlier]
        return [each for each in found if each.attempt.completed]

    def _open_ghost(self, path: Path) -> Timeline:
        if self._ghost_file is None or self._ghost_file[0] != path:
            self._ghost_file = path, Timeline.open(path)
        return self._ghost_file[1]

    def _add_fields(self, source: Source) -> None:
        source.add_fields(self.named)
        if source.status is None:  # a live source gets the table's fields from its sampler
            layout = source.session.timeline.description.layout
            source.add_fields(with_table(layout, self.entries, capturing=False).fields.values())
