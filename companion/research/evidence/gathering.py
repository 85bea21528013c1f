"""What a set of recordings says about the game's constants, its rules and its open questions."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from companion.errors import CompanionError
from companion.files import is_being_written
from companion.judge.session import Session
from companion.level.catalogue import Levels
from companion.opening import with_users_names
from companion.parallel.sync import Sync, sync
from companion.recording.timeline import Progress, Timeline, unreported
from companion.research.evidence.bounds import intervals
from companion.research.evidence.causes import Mismatch, mismatches_at
from companion.research.evidence.fitting import platform_delays, taken_up
from companion.research.evidence.habits import Answers, Behaviour, answers_of, behaviours
from companion.research.evidence.intervals import Interval
from companion.research.evidence.occasions import occasions_in
from companion.research.evidence.records import Records
from companion.research.evidence.transitions import NO_TRANSITIONS, transitions
from companion.runs.attempts.identity import SeenTicks
from companion.sim.model import DEFAULT, Model
from companion.sim.model_file import check_model
from companion.text import counted

MAX_LISTED = 200
MOST_REFITS = 3
SIMULATED = "These recordings are simulated: they are no evidence about the real game."


class NamedRecording(NamedTuple):
    name: str
    open: Callable[[], Timeline]
    path: Path | None = None

    @classmethod
    def of_file(cls, path: Path) -> "NamedRecording":
        """The user's rules may name their own fields and channels."""
        return cls(path.name, lambda: with_users_names(Timeline.open(path)), path)

    def size(self) -> int:
        with suppress(OSError):
            return self.path.stat().st_size if self.path else 0
        return 0


class Examined(NamedTuple):
    """One recording, held against the model that was given."""

    recording: NamedRecording
    session: Session
    synced: Sync
    records: Records


class Unexplained(NamedTuple):
    recording: str
    other: bool
    mismatch: Mismatch


@dataclass
class Evidence:
    """A tick counts once, however many recordings hold it."""

    model: Model
    """What the recordings were held against."""
    levels: Levels
    recordings: list[NamedRecording] = field(default_factory=list)
    ticks: int = 0
    followed: int = 0
    """Ticks that the parallel simulation ran beside."""
    simulated: bool = False
    left_out: int = 0
    """Simulated recordings that were given along with real ones."""
    unexplained: list[Unexplained] = field(default_factory=list)
    """The first few mismatches."""
    unexplained_count: int = 0
    notes: dict[str, None] = field(default_factory=dict)
    """What could not be read, or could not be followed on its level."""

    def __post_init__(self) -> None:
        self.records = Records(self.model)
        self.best = self.model
        """The model that fits the recordings best."""
        self.constants: dict[str, Interval] = intervals(NO_TRANSITIONS)
        self._seen, self._moves, self._answers = SeenTicks(), NO_TRANSITIONS, Answers()
        self._delays = Counter[int]()

    def add(self, recording: NamedRecording, session: Session, progress: Progress) -> Sync | None:
        """Gives what the parallel simulation made of it, or None if every tick of it has been added before."""
        fresh = self._seen.fresh(session.timeline)
        if len(fresh) and not fresh.any():
            return None
        synced = Sync()
        try:
            synced = sync(session, self.levels, progress)
            self._delays.update(platform_delays(session, synced))
        except CompanionError as error:  # a rule of the user's that no simulation can follow
            synced.notes.append(str(error))
        self.notes |= dict.fromkeys(synced.notes)
        self.recordings.append(recording)
        self.followed += synced.ticks
        self.simulated = session.timeline.description.simulated
        self.ticks += int(np.count_nonzero(fresh))
        self.records.add(occasions_in(session, synced), fresh)
        self._moves = transitions(session, self._moves, fresh)
        self._answers.update(answers_of(session.player.built_in, fresh))
        for comparison in (session.player, session.other):
            mismatches = comparison.mismatches[fresh[comparison.mismatches]].tolist()
            self.unexplained_count += len(mismatches)
            listed = mismatches_at(comparison, mismatches[: MAX_LISTED - len(self.unexplained)])
            self.unexplained += [Unexplained(recording.name, comparison.other, each) for each in listed]
        return synced

    def conclude(self) -> "Evidence":
        """Works out `constants` and `best` from what has been added."""
        self.constants, in_use = intervals(self._moves), self.model.constants.by_name()
        changed = {
            name: each.best for name, each in self.constants.items() if each.nearest(in_use[name]) != in_use[name]
        }
        self.best = replace(self.model, constants=self.model.constants.with_values(changed))
        if not changed:  # with a wrong constant every rule seems to fail
            self.best = taken_up(self.best, self.records)
        for delay, rides in self._delays.most_common(1):
            if rides > self._delays[self.model.platform_delay]:
                self.best = replace(self.best, platform_delay=delay)
        return self

    @property
    def behaviours(self) -> dict[str, Behaviour]:
        return behaviours(self._answers, self.records)

    @property
    def summary(self) -> str:
        return f"From {counted(self.ticks, 'tick')} in {counted(len(self.recordings), 'recording')}."

    @property
    def caveat(self) -> str:
        if self.left_out:
            return f"Left out {self.left_out} simulated, as no evidence about the real game."
        return SIMULATED if self.simulated else ""

    def possible_best(self) -> Model:
        try:
            check_model(self.best, "in the best fit")
        except CompanionError as error:
            raise CompanionError(f"No possible model fits these recordings: {error}") from error
        return self.best


def _within(progress: Progress, done: int, recordings: int) -> Progress:
    """Reports the ticks of one recording as its share of them all."""
    return lambda ticks, total: progress(done * total + ticks, recordings * total)


def gather(
    recordings: Sequence[NamedRecording],
    levels: Levels,
    model: Model = DEFAULT,
    *,
    skip_unreadable: bool = False,
    progress: Progress = unreported,
    each: Callable[[Examined], None] = lambda _: None,
) -> Evidence:
    """The rules are counted with the best-fitting constants. Simulated recordings count only if there are no others.

    Only one recording is in memory at a time. `each` is told of it.
    """
    opened = lru_cache(maxsize=1)(lambda recording: recording.open())
    real, simulated, notes = Evidence(model, levels), Evidence(model, levels), []
    # The largest first, so that a cut-out does not stand in for the whole.
    for done, recording in enumerate(sorted(recordings, key=NamedRecording.size, reverse=True)):
        progress(done, len(recordings))
        try:
            timeline = opened(recording)
        except CompanionError as error:
            if not skip_unreadable:
                raise
            notes.append(str(error))
            continue
        session = Session(timeline, model)
        if not skip_unreadable:
            session.check_rules()
        kind = simulated if timeline.description.simulated else real
        if synced := kind.add(recording, session, _within(progress, done, len(recordings))):
            own = Records(model).add((rule, some) for rule, record in kind.records.items() for some in record.occasions)
            each(Examined(recording, session, synced, own))
        if not (recording.path and is_being_written(recording.path)):  # its end is only yet to come
            notes += [f"{recording.name}: {loss}" for loss in timeline.losses]

    # One wrong guess hides what comes after it, so the recordings are gone through again with the best fit.
    found = last = (real if real.recordings else simulated).conclude()
    for _ in range(MOST_REFITS):
        if last.best == last.model:
            break
        last = Evidence(last.best, levels)
        for done, recording in enumerate(found.recordings):
            progress(done, len(found.recordings))
            last.add(recording, Session(opened(recording), last.model), _within(progress, done, len(found.recordings)))
        if replace(last.conclude().model, constants=model.constants) == model:
            found = last
    found.best, found.left_out = last.best, len(simulated.recordings) if real.recordings else 0
    found.notes = dict.fromkeys(notes) | found.notes
    return found
