"""How the attempt and the run that are being played now stand against the bests, whatever the window shows."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from companion.capture.messages import Stage
from companion.errors import CompanionError
from companion.judge.session import Session
from companion.runs.attempts import Attempt, Replay
from companion.runs.history import History
from companion.runs.race import Race
from companion.runs.race.ghosts import Own
from companion.runs.splits import Split
from companion.runs.whole_runs import WholeRun, find_runs
from companion.runs.whole_runs.categories import agree, find_categories
from companion.times import TICKS_PER_SECOND, Clock
from companion.ui.model.library import StillOpening
from companion.ui.model.standing import Result, history_before, result_of, splits_at
from companion.ui.model.workspace import Workspace

NEW_BEST_STAYS = 4 * TICKS_PER_SECOND
"""Into the next attempt, since runners leave the clear screen at once."""
SHORT_NAMES = {
    Own.ANY_PERCENT: "best",
    Own.HUNDRED_PERCENT: "100%",
    Own.SUM_OF_BEST: "sum of best",
    Own.PERFECT: "simulation",
}


class LiveStanding:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._left: tuple[Session, int] | None = None
        self._known: object = None
        self._stored_runs: Sequence[WholeRun] = ()
        self._forget()
        workspace.status_changed.connect(self._notice_leaving)
        workspace.library.ghost_opened.connect(self._look_again)

    def _forget(self) -> None:
        self.attempt: Attempt | None = None
        self.level_name, self.against = "", "best"
        self.number = 0
        """Which of the user's attempts at the level it is; 0 until the library has been read."""
        self.best: int | None = None
        self.gap: int | None = None
        self.result: Result | None = None
        self.new_best: Result | None = None
        self.splits: list[Split] = []
        self.run: Split | None = None
        """At the run's latest clear, in milliseconds of real time."""
        self._before: History | None = None
        self._previous: Result | None = None
        self._race: Race | None = None
        self._known = None

    @property
    def attached(self) -> bool:
        status = self._workspace.live.status
        return status is not None and status.stage in (Stage.ATTACHED, Stage.UNCONFIRMED)

    @property
    def session(self) -> Session | None:
        """None until there is a tick. The window keeps showing a game that has ended, but that is not live."""
        session = self._workspace.live.session
        length = len(session.timeline)
        return session if self.attached and length and (session, length) != self._left else None

    def use_stored_runs(self, runs: Sequence[WholeRun]) -> None:
        self._stored_runs = runs
        self._look_again()

    def update(self) -> None:
        """Brings every attribute up to the newest tick."""
        workspace, session = self._workspace, self.session
        attempts = [] if session is None else workspace.live.attempts()
        if session is None or not attempts:
            self._forget()
            return
        self.attempt = attempt = attempts[-1]
        known = (session, attempt.start, attempt.ending, workspace.library.current, workspace.ghosts.choice)
        if known != self._known:
            self._known = known
            self._look_back(session, attempts)
        self.level_name = workspace.levels.info(attempt.level_id).name
        self.result = result_of(workspace, attempt, self._before)
        latest = self.result or (self._previous if attempt.ticks < NEW_BEST_STAYS else None)
        self.new_best = latest if latest and latest.best_in else None
        against = self._before.any_percent if self._before else None
        if race := self._race:
            if race.replay.attempt != attempt:
                race.update(Replay(session.timeline, attempt))
            gap, against = float(race.gaps(attempt.stop - 1, attempt.stop)[0]), race.ghost.attempt
            self.gap = int(gap) if gap == gap else None
        self.splits = splits_at(attempt, attempt.stop - 1, against, self._before)

    def _look_again(self) -> None:
        self._known = None

    def _notice_leaving(self) -> None:
        if not self.attached:
            session = self._workspace.live.session
            self._left = session, len(session.timeline)

    def _look_back(self, session: Session, attempts: Sequence[Attempt]) -> None:
        """What holds for the whole of an attempt."""
        workspace, attempt = self._workspace, attempts[-1]
        self._before = before = history_before(workspace, attempt)
        best = before.any_percent if before else None
        self.best, self.number = best.final_ticks if best else None, len(before.attempts) + 1 if before else 0
        self._previous = None
        for previous in attempts[-2:-1]:
            history = history_before(workspace, previous)
            self._previous = result_of(workspace, previous, history)
        choice, run = workspace.ghosts.choice or Own.ANY_PERCENT, Replay(session.timeline, attempt)
        self.against = SHORT_NAMES[choice] if isinstance(choice, Own) else choice.name
        self._race = self.gap = None
        with suppress(CompanionError, StillOpening):  # there is nobody to race yet
            self._race = Race(run, workspace.ghosts.make_soon(run, choice, live=True).replay)
        self.run = self._run_pace(attempts)

    def _run_pace(self, attempts: Sequence[Attempt]) -> Split | None:
        notes = self._workspace.library.contents.notes
        listed = [replace(each, number=number, note=notes.of(each)) for number, each in enumerate(attempts)]
        today = find_runs(listed, least_levels=1)
        if not today or not today[-1].clears or attempts[-1].left_the_levels:
            return None
        *earlier, run = today
        cleared = len(run.clears)
        # The stored runs may include what has been recorded of this sitting.
        runs = [each for each in self._stored_runs if each.first.began < attempts[0].began]
        runs += [each for each in earlier if len(each.levels) > 1]
        for category in find_categories([each for each in runs if each.first.player == run.first.player]):
            if len(category) >= cleared and agree(category.level_ids, run.level_ids) and category.best[Clock.REAL]:
                return category.splits(run, Clock.REAL)[cleared - 1]
        return Split(cleared - 1, run.splits(Clock.REAL).get(cleared - 1))
