"""Where a player stands: bests, an attempt's number, its gap and splits, and the run that it is part of.

All of it is plain state, worked out here and nowhere else, so that no two places can show different figures.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from companion.game.save_file import Save
from companion.level.catalogue import Levels
from companion.runs.attempts import EXIT, Attempt, Player, Replay
from companion.runs.history import History, final_time
from companion.runs.library import Library
from companion.runs.progress import LevelProgress
from companion.runs.progress.records import LevelRecord, level_record
from companion.runs.race import Race
from companion.runs.race.ghosts import Ghost
from companion.runs.splits import Split
from companion.runs.summaries import whose
from companion.runs.whole_runs import WholeRun
from companion.runs.whole_runs.categories import Category
from companion.times import Clock, game_time

LONGEST_BREAK = 2 * 3600
"""Seconds without play after which a new session begins."""


def number_among(attempts: Sequence[Attempt], attempt: Attempt) -> int:
    """From 1. The attempts are one player's at one level, oldest first."""
    return 1 + bisect_left(attempts, attempt.began, key=lambda each: each.began)


class Result(NamedTuple):
    final_ticks: int
    rank: str | None
    new_best: str = ""
    """Such as "New any% best by 0.27". Empty if it is none."""


class Visit(NamedTuple):
    """One level's part in a session."""

    history: History
    attempts: int
    resets: int
    golds: int
    """Segments that became quicker than they had ever been."""
    quickest: int | None
    is_new_best: bool


class RecordBook(NamedTuple):
    """Everything that has been played, and whether it is judged as any% or as 100%."""

    library: Library
    levels: Levels
    saves: Mapping[Player, Save]
    all_prisms: bool = False

    @property
    def kind(self) -> str:
        return "100%" if self.all_prisms else "any%"

    def attempts(self, level_id: int | None, player: Player) -> list[Attempt]:
        """Oldest first. Those struck out are among them, so that striking one changes no number."""
        return [each for each in self.library.levels.get(level_id, ()) if each.player == player]

    def listed(self, attempt: Attempt) -> Attempt:
        """With whose it is, and what the user has said of it."""
        return self.library.find(attempt) or attempt

    def number(self, attempt: Attempt) -> int:
        """Which of its player's attempts at the level it is, from 1."""
        attempt = self.listed(attempt)
        return number_among(self.attempts(attempt.level_id, attempt.player), attempt)

    def name(self, attempt: Attempt) -> str:
        """Such as "your attempt 7"."""
        return f"{whose(self.listed(attempt))} attempt {self.number(attempt):,}"

    def of_its_kind(self, history: History) -> History:
        """Every clear counts for any%."""
        return history.of_kind(all_prisms=True) if self.all_prisms else history

    def progress(self, history: History) -> LevelProgress:
        """Any% leaves out the clears with every prism, since like is compared with like, unless there are no others."""
        clears = [attempt.every_prism for attempt in history.attempts if attempt.completed]
        return LevelProgress(history, self.all_prisms or (bool(clears) and all(clears)))

    def record(self, level_id: int | None, player: Player) -> LevelRecord | None:
        if level_id is None:
            return None
        saved = self.saves.get(player, {}).get(level_id)
        return level_record(level_id, saved, self.library.history(level_id, player), self.levels)

    def best(self, record: LevelRecord | None) -> int | None:
        """Among the recordings and the game's save."""
        return record and (record.best_with_every_prism if self.all_prisms else record.best)

    def name_of_best(self, record: LevelRecord | None, player: Player) -> str:
        """Such as "Best any%, saved"."""
        is_recorded = record is None or self.best(record._replace(saved=None)) == self.best(record)
        name = f"{player.friend}'s best {self.kind}" if player.friend else f"Best {self.kind}"
        return name if is_recorded else f"{name}, saved"

    def before(self, attempt: Attempt) -> History:
        attempt = self.listed(attempt)
        history = self.library.history(attempt.level_id, attempt.player)
        return History(attempt.level_id, history.attempts[: number_among(history.attempts, attempt) - 1])

    def result(self, attempt: Attempt) -> Result | None:
        """None unless the level was cleared in a known time."""
        final, listed = attempt.final_ticks, self.listed(attempt)
        if final is None:
            return None
        result = Result(final, attempt.rank(self.levels))
        record = self.record(listed.level_id, listed.player)
        if record is None or listed.friend or listed.note.struck:
            return result
        # The save has no dates. If its time is that of this clear or a later one, it was not there to be beaten.
        since = {each.final_ticks for each in record.history.attempts if each.began >= listed.began}
        saved = None if record.saved and record.saved.ticks in since else record.saved
        then = record._replace(saved=saved, history=self.before(attempt))
        for all_prisms in (self.all_prisms, not self.all_prisms):
            book = self._replace(all_prisms=all_prisms)
            old = book.best(then)
            if (attempt.every_prism or not all_prisms) and (old is None or final < old):
                margin = "" if old is None else f" by {game_time(old - final)}"
                return result._replace(new_best=f"New {book.kind} best{margin}")
        return result

    def last_session(self) -> list[Visit]:
        """The user's latest play of the real game, level by level."""
        session: list[Attempt] = []
        for attempt in reversed(self.library.attempts):
            if attempt.player == Player():
                if session and session[-1].began - attempt.ended > LONGEST_BREAK:
                    break
                session.append(attempt)
        session.reverse()
        level_ids = dict.fromkeys(attempt.level_id for attempt in session)
        return [self._visit([each for each in session if each.level_id == level_id]) for level_id in level_ids]

    def _visit(self, attempts: Sequence[Attempt]) -> Visit:
        first = attempts[0]
        history = self.library.history(first.level_id)
        before = self.of_its_kind(self.before(first))
        since = [each for each in self.of_its_kind(history).attempts if each.began >= first.began]
        today = History(first.level_id, since, all_prisms=self.all_prisms)
        golds = sum(today.best_segments.get(ends, old).time < old.time for ends, old in before.best_segments.items())
        quickest = final_time(today.any_percent)
        is_best = quickest is not None and quickest == self.best(self.record(first.level_id, Player()))
        return Visit(
            history,
            len(attempts),
            sum(each.is_reset for each in attempts),
            golds,
            quickest,
            is_best and quickest != final_time(before.any_percent),
        )


class Standing(NamedTuple):
    """An attempt at one tick."""

    time: int
    """The game's timer, and at the clear the final time."""
    result: Result | None
    """From the tick of the clear."""
    gap: int | None
    """Ticks behind the rival."""
    is_held: bool
    """The gap is from where the two routes last met, or from the last checkpoint."""
    splits: list[Split]
    """What is still to come has only the rival's time. The last is always the exit."""


class Contest:
    """An attempt against one rival. What holds for the whole attempt is an attribute, and `at` gives the rest."""

    def __init__(self, book: RecordBook, replay: Replay) -> None:
        self.book = book
        self.replay = replay
        self.listed = attempt = book.listed(replay.attempt)
        self.level = book.levels.info(attempt.level_id).name
        self.number = book.number(attempt)
        self.record = book.record(attempt.level_id, attempt.player)
        self.best = book.best(self.record)
        self.result = book.result(replay.attempt)
        self.rival: Ghost | None = None
        self.race: Race | None = None
        self.remark = ""
        """Why there is no rival, or why it is not the one that was asked for."""
        self._before = book.of_its_kind(book.before(attempt))

    def race_against(self, rival: Ghost) -> None:
        self.rival = rival
        self.race = Race(self.replay, rival.replay)

    def update(self, replay: Replay) -> None:
        """Takes on the same attempt as it grows."""
        if self.race and replay != self.replay:
            self.race.update(replay)
        self.replay = replay

    def at(self, index: int) -> Standing:
        attempt = self.replay.attempt
        last = min(index, attempt.stop - 1)  # the newest tick joins its attempt only once it is final
        result = self.result if index >= attempt.stop - 1 else None
        time = result.final_ticks if result else int(self.replay.timeline.ticks["timer"][index])
        so_far = replace(
            attempt,
            checkpoints=tuple(mark for mark in attempt.checkpoints if mark.at <= last),
            final_ticks=result and result.final_ticks,
        )
        splits = self._before.splits(so_far, self.rival and self.rival.replay.attempt)
        if not splits or splits[-1].mark != EXIT:
            splits.append(Split(EXIT))
        if self.race is None or np.isnan(gap := self.race.gaps(last, last + 1)[0]):
            return Standing(time, result, None, False, splits)
        return Standing(time, result, int(gap), splits[-1].gap is None and self.race.is_held(last), splits)


class RunStanding(NamedTuple):
    """A run at one moment, in the units of its clock."""

    clock: Clock
    time: int | None
    level_ids: Sequence[int]
    splits: list[Split]
    """One for each level. Those still to come have only the best run's time."""
    cleared: int
    best_possible: int | None
    """If every segment from here on is the best yet."""


class RunContest:
    """A run against the others of its category."""

    def __init__(self, category: Category, run: WholeRun, clock: Clock) -> None:
        self.run = run
        self._category, self._clock = category, clock
        self._splits = category.splits(run, clock)
        others = (each for each in category.runs if each.began != run.began)
        self._has_an_end = category.midway or any(map(category.finished, others))
        """Otherwise only this run has made the category, and it may go on to another level."""

    def at(self, moment: float, level_time: int) -> RunStanding:
        """`moment` is in seconds since 1970, and `level_time` is the timer less edge time of the attempt then."""
        run, clock, category = self.run, self._clock, self._category
        cleared = sum(clear.ended <= moment for clear in run.clears)
        splits = self._splits[:cleared] + [Split(each.mark, theirs=each.theirs) for each in self._splits[cleared:]]
        at_last_clear = splits[cleared - 1].ours if cleared else 0
        if cleared == len(category) and (self._has_an_end or not run.in_progress):
            time = at_last_clear
        elif clock is Clock.GAME:
            is_playing = cleared < len(run.levels) and run.levels[cleared][0].began <= moment
            time = None if at_last_clear is None else at_last_clear + (level_time if is_playing else 0)
        else:
            until = moment if run.in_progress else min(moment, run.ended)
            time = None if run.partial else round(1000 * until) - round(1000 * run.began)

        bests = [category.best_segment(place, clock) for place in range(cleared, len(category))]
        known = [best for best in bests if best is not None]
        possible = None
        if time is not None and at_last_clear is not None and known and known == bests:
            possible = max(time, at_last_clear + known[0]) + sum(known[1:])
        return RunStanding(clock, time, category.level_ids, splits, cleared, possible)
