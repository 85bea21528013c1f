"""Whom the attempt under the cursor is racing."""

from typing import TYPE_CHECKING

from psygnal import Signal

from companion.errors import CompanionError
from companion.level.model import Level
from companion.parallel.ghosts import perfect_ghost
from companion.runs.attempts import Replay
from companion.runs.race import Race
from companion.runs.race.ghosts import Choice, Ghost, Opener, Own, ghost_for
from companion.sim.model import Model
from companion.ui.model.discretion import without_user_name
from companion.ui.model.library import StillOpening

if TYPE_CHECKING:
    from companion.ui.model.workspace import Workspace


class Ghosts:
    changed = Signal()
    """`race()` may give another race: the choice, the library or the attempt under the cursor has changed."""

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.choice: Choice | None = None
        self.name = ""
        """Of the ghost that `race()` last gave, such as "your any% 7.18"."""
        self.why_not = ""
        """Why `race()` last gave none, although a ghost is chosen."""
        self._race: Race | None = None
        self._chosen = False
        self._last_perfect: tuple[object, Ghost] | None = None
        changes = (
            workspace.attempt_changed,
            workspace.library.changed,
            workspace.library.ghost_opened,
            workspace.levels_changed,
            workspace.model_changed,
        )
        for signal in changes:
            signal.connect(self._choose_again)

    @property
    def race_best(self) -> bool:
        return isinstance(self.choice, Own)

    def race_against(self, choice: Choice | None) -> None:
        self.choice = choice
        self._choose_again()

    def race(self) -> Race | None:
        """The attempt under the cursor against its ghost, if there is one."""
        workspace = self._workspace
        if self.choice is None or (attempt := workspace.attempt) is None:
            return None
        run = Replay(workspace.timeline, attempt)
        if not self._chosen:
            self._race, self._chosen, self.name, self.why_not = None, True, "", ""
            try:
                ghost = self.make_soon(run, self.choice, live=workspace.source.status is not None)
                self._race, self.name = Race(run, ghost.replay), ghost.name
            except StillOpening:
                self.why_not = "Opening the ghost's recording…"
            except CompanionError as error:
                self.why_not = without_user_name(str(error))
        if self._race and self._race.replay != run:
            self._race.update(run)
        return self._race

    def make_soon(self, run: Replay, choice: Choice, *, live: bool = False) -> Ghost:
        """Raises `StillOpening` rather than wait for a long recording."""
        library = self._workspace.library
        try:
            ghost = self.make(run, choice, library.timeline_for_ghost, live=live)
        except CompanionError:
            library.release_ghost_files()
            raise
        library.release_ghost_files()
        return ghost

    def make(self, run: Replay, choice: Choice, open_entry: Opener, *, live: bool = False) -> Ghost:
        """An attempt that is `live` has no route yet, so the one played perfectly is then that of the best."""
        workspace, level_id = self._workspace, run.attempt.level_id
        if choice is not Own.PERFECT:
            return ghost_for(run.attempt, choice, workspace.library.current, open_entry)
        if live:
            run = ghost_for(run.attempt, Own.ANY_PERCENT, workspace.library.current, open_entry).replay
        return self._perfect(run, None if level_id is None else workspace.levels.file(level_id), workspace.model)

    def _perfect(self, run: Replay, level: Level | None, model: Model) -> Ghost:
        if level is None:
            raise CompanionError("The perfect route is played on the level: File > Choose the levels folder.")
        wanted = (run, id(level), model)
        if self._last_perfect is None or self._last_perfect[0] != wanted:
            self._last_perfect = wanted, perfect_ghost(run, level, model)
        return self._last_perfect[1]

    def _choose_again(self) -> None:
        self._chosen, self.why_not = False, ""
        self.changed.emit()
