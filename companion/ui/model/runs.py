"""The whole runs in the library, and the category and the clock that the user has chosen."""

from psygnal import Signal
from PySide6.QtCore import QSettings

from companion.runs.attempts import Attempt, Player
from companion.runs.standing import RunContest
from companion.runs.whole_runs import WholeRun, find_runs
from companion.runs.whole_runs.categories import Category, find_categories
from companion.times import Clock
from companion.ui.jobs import Jobs
from companion.ui.model.library import LibraryModel
from companion.ui.model.setting import Setting

CLOCKS = {"Real time": Clock.REAL, "Game time": Clock.GAME}


class Runs:
    """They are looked for in the background, and only once somebody asks."""

    changed = Signal()

    def __init__(self, library: LibraryModel, jobs: Jobs, settings: QSettings) -> None:
        self._library, self._jobs = library, jobs
        self.clock_name = Setting(settings, "runs/clock", "Real time")
        self._level_ids = Setting(settings, "runs/levels", "")
        """Of the chosen category, with spaces between them."""
        self._runs: list[WholeRun] = []
        """With those that are still in their first level."""
        self._categories: list[Category] = []
        self._is_stale = True
        self.clock_name.changed.connect(self.changed.emit)
        library.changed.connect(self._outdate)

    @property
    def clock(self) -> Clock:
        return CLOCKS.get(self.clock_name.value, Clock.REAL)

    def categories(self) -> list[Category]:
        """Those of the chosen levels come first, one for each player who has run them."""
        if self._is_stale:
            self._is_stale = False
            book, chosen = self._library.book, self._chosen

            def find(_: object) -> tuple[list[WholeRun], list[Category]]:
                runs = find_runs(book.library.attempts, least_levels=1)
                if book.all_prisms:
                    runs = [run for run in runs if all(clear.every_prism for clear in run.clears)]
                return runs, _categories([run for run in runs if len(run.levels) > 1], chosen)

            self._jobs.run(find, self._take, kind=self)
        return self._categories

    def choose(self, level_ids: tuple[int, ...]) -> None:
        self._level_ids.set(" ".join(map(str, level_ids)))
        self._outdate()

    def contest(self, attempt: Attempt) -> RunContest | None:
        """The run that an attempt of the library's is part of, in the first category that fits it."""
        categories = self.categories()
        run = next((each for each in reversed(self._runs) if _holds(each, attempt)), None)
        if run is None:
            return None
        for category in categories:
            if (part := category.part_of(run)) and _holds(part, attempt):
                return RunContest(category, part, self.clock)
        return RunContest(Category(run.level_ids, attempt.player, ()), run, self.clock)

    @property
    def _chosen(self) -> tuple[int, ...]:
        return tuple(int(each) for each in self._level_ids.value.split() if each.isdecimal())

    def _take(self, found: tuple[list[WholeRun], list[Category]]) -> None:
        self._runs, self._categories = found
        self.changed.emit()

    def _outdate(self) -> None:
        self._is_stale = True
        self.changed.emit()


def _categories(runs: list[WholeRun], chosen: tuple[int, ...]) -> list[Category]:
    found = find_categories(runs)
    players = dict.fromkeys([Player(), *(each.player for each in found)]) if chosen else {}
    own = [Category(chosen, player, runs, midway=True) for player in players]
    categories = [each for each in own if each.runs or each.player == Player()]
    categories += [each for each in found if each.level_ids != chosen]
    for category in categories[:1]:  # the one most likely to be shown is worked out here, off the window's thread
        category.sum_of_best(Clock.REAL)
        category.best_time(Clock.REAL)
    return categories


def _holds(run: WholeRun, attempt: Attempt) -> bool:
    """A run in progress is taken to hold an attempt that began after it was found."""
    is_early_enough = run.in_progress or attempt.began <= run.last.began
    return run.first.player == attempt.player and run.first.began <= attempt.began and is_early_enough
