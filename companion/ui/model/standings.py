"""The user's choice of rival, and the contests of the attempts under the cursor and in the live game."""

from functools import lru_cache, partial

from psygnal import Signal
from PySide6.QtCore import QSettings

from companion.errors import CompanionError
from companion.parallel.ghosts import perfect_ghost
from companion.runs.attempts import Attempt, Ending, Replay
from companion.runs.race import Race
from companion.runs.race.ghosts import Choice, Ghost, Own, ghost_for
from companion.runs.standing import Contest, RunContest, RunStanding
from companion.ui.model.library import LibraryModel, Opener
from companion.ui.model.runs import Runs
from companion.ui.model.setting import Setting
from companion.ui.model.source import Source
from companion.ui.model.workspace import Workspace

CONTESTS_KEPT = 3


class Standings:
    changed = Signal()
    """A contest is another one, has found its rival, or its ghost was shown or hidden."""
    run_changed = Signal()
    cleared = Signal(Contest)
    """The live game's player has cleared a level."""

    def __init__(self, workspace: Workspace, library: LibraryModel, runs: Runs, settings: QSettings) -> None:
        self._workspace, self._library, self._runs = workspace, library, runs
        self._remembered = Setting(settings, "own_ghost", Own.BEST.name)
        self._choice: Choice | Attempt = Own.__members__.get(self._remembered.value, Own.BEST)
        self._pair: tuple[Attempt, Attempt] | None = None
        """An attempt that is being compared with another, whatever the choice."""
        self.shows_ghost = False
        """Whether the rival is drawn in the plots and on the level. The gap is there either way."""
        self._contests: dict[object, Contest] = {}
        self._run_contests: dict[object, RunContest | None] = {}
        self.last_clear: Contest | None = None
        """Of the live game."""
        # Playing a route takes a while, and every retry asks for the same one.
        self._perfect = lru_cache(maxsize=1)(self._play_perfectly)
        for signal in (workspace.model_changed, workspace.levels_changed):
            signal.connect(lambda: self._perfect.cache_clear())
        for signal in (library.changed, workspace.model_changed):
            signal.connect(self._forget)
        workspace.attempt_changed.connect(self.changed.emit)
        library.changed.connect(self._notice_clear)
        runs.changed.connect(self._forget_runs)

    @property
    def choice(self) -> Choice | Attempt:
        """For the attempt under the cursor."""
        return self._choice_for(self._workspace.attempt)

    def choose(self, choice: Choice | Attempt) -> None:
        """One of the user's own ghosts is remembered for the next start."""
        if isinstance(choice, Own):
            self._remembered.set(choice.name)
        self._choice, self._pair = choice, None
        self._forget()

    def compare(self, attempt: Attempt, other: Attempt | None) -> None:
        """Sets one attempt against another. Every other attempt, such as a live one, keeps the chosen rival."""
        self._pair = (attempt, other) if other else None
        self._forget()

    def show_ghost(self, shown: bool) -> None:
        if shown != self.shows_ghost:
            self.shows_ghost = shown
            self.changed.emit()

    def shown(self) -> Contest | None:
        """Of the attempt under the cursor."""
        attempt = self._workspace.attempt
        return self.contest(self._workspace.source, attempt) if attempt else None

    def ghost(self) -> Race | None:
        """The race to draw, if there is one and the user wants to see it."""
        contest = self.shown() if self.shows_ghost else None
        return contest.race if contest else None

    def contest(self, source: Source, attempt: Attempt) -> Contest:
        key = (source.session, attempt.start, attempt.ending)
        run = Replay(source.session.timeline, attempt)
        if key not in self._contests:
            contest = Contest(self._library.book, run)
            self._contests = dict([*self._contests.items(), (key, contest)][-CONTESTS_KEPT:])
            self._library.with_ticks(partial(self._find_rival, contest, attempt.ending is Ending.UNFINISHED), key)
        self._contests[key].update(run)
        return self._contests[key]

    def run(self, source: Source, contest: Contest, index: int, *, now: bool) -> RunStanding | None:
        """At a tick, or `now`: the wall clock runs on through clear screens and loading, when no tick comes."""
        key = (source.session, contest.listed.began)
        if key not in self._run_contests:
            self._run_contests[key] = self._runs.contest(contest.listed)
        if (found := self._run_contests[key]) is None:
            return None
        timeline = source.session.timeline
        ticks = timeline.ticks
        moment = source.now() if now else timeline.clock(ticks.milliseconds[index])
        return found.at(moment, int(ticks["timer"][index] - ticks["total_edge_time"][index]))

    def _choice_for(self, attempt: Attempt | None) -> Choice | Attempt:
        is_compared = self._pair and attempt and self._pair[0].same_play(attempt)
        return self._pair[1] if self._pair and is_compared else self._choice

    def _find_rival(self, contest: Contest, is_unfinished: bool, session_of: Opener) -> None:
        """If the chosen one is not to be had on this level, it is the player's best."""
        contest.remark = ""
        for choice in (self._choice_for(contest.listed), Own.BEST):
            try:
                contest.race_against(self._ghost(contest, choice, is_unfinished, session_of))
                break
            except CompanionError as error:
                contest.remark = contest.remark or str(error)
        self.changed.emit()

    def _ghost(self, contest: Contest, choice: Choice | Attempt, is_unfinished: bool, session_of: Opener) -> Ghost:
        book, attempt = self._library.book, contest.listed
        if isinstance(choice, Attempt):
            other, name = book.listed(choice), book.name(choice)
            if other.level_id != attempt.level_id or other is attempt:
                raise CompanionError("")  # nobody expects it here, so there is nothing to explain
            if other.note.struck:
                raise CompanionError(f"The ghost, {name}, is struck out.")
            return Ghost(name, Replay(session_of(other).timeline, other))
        if choice is Own.PERFECT:  # an attempt that is being played has no whole route yet
            return self._perfect(
                self._ghost(contest, Own.BEST, False, session_of).replay if is_unfinished else contest.replay
            )
        return ghost_for(
            attempt, choice, book.library, lambda each: session_of(each).timeline, all_prisms=book.all_prisms
        )

    def _play_perfectly(self, route: Replay) -> Ghost:
        return perfect_ghost(route, self._workspace.level(route.attempt.level_id), self._workspace.model)

    def _notice_clear(self) -> None:
        source = self._workspace.live
        if not self._library.loaded:  # any clear would be a best
            return
        # The next attempt may have begun already, if the window was catching up.
        clears = [each for each in source.attempts()[-2:] if each.final_ticks is not None]
        if clears and not (self.last_clear and self.last_clear.listed.same_play(clears[-1])):
            self.last_clear = Contest(self._library.book, Replay(source.session.timeline, clears[-1]))
            self.cleared.emit(self.last_clear)

    def _forget(self) -> None:
        self._contests = {}
        self.changed.emit()

    def _forget_runs(self) -> None:
        self._run_contests = {}
        self.run_changed.emit()
