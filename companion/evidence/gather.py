"""Going through recordings for evidence."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from companion.errors import CompanionError
from companion.evidence.behaviours import Answers, answers_of, behaviours
from companion.evidence.bounds import intervals
from companion.evidence.evidence import Evidence, Unexplained
from companion.evidence.intervals import Interval
from companion.evidence.rule_records import rule_records, trials_in
from companion.evidence.transitions import NO_TRANSITIONS, Transitions, transitions
from companion.judge.causes import mismatch_at
from companion.judge.session import Session
from companion.judge.verdicts import Trial
from companion.recording.timeline import Timeline
from companion.runs.attempts.identity import SeenTicks
from companion.sim.constant_names import title
from companion.sim.constants import PUBLISHED, STALE_STEPS, Constants

MAX_LISTED = 200
MOST_REFITS = 2


class NamedRecording(NamedTuple):
    name: str
    open: Callable[[], Timeline]
    path: Path | None = None

    @classmethod
    def of_file(cls, path: Path) -> "NamedRecording":
        return cls(path.name, partial(Timeline.open, path), path)

    def size(self) -> int:
        with suppress(OSError):
            return self.path.stat().st_size if self.path else 0
        return 0


@dataclass
class _Pass:
    """What the judge made of some recordings, with one set of constants."""

    constants: Constants
    recordings: list[NamedRecording] = field(default_factory=list)
    seen: SeenTicks = field(default_factory=SeenTicks)
    ticks: int = 0
    moves: Transitions = NO_TRANSITIONS
    answers: Answers = field(default_factory=Counter)
    trials: Counter[Trial] = field(default_factory=Counter)
    unexplained: list[Unexplained] = field(default_factory=list)
    unexplained_count: int = 0

    def add(self, recording: NamedRecording, timeline: Timeline) -> None:
        fresh = self.seen.fresh(timeline)
        if len(fresh) and not fresh.any():
            return
        session = Session(timeline, self.constants)
        self.recordings.append(recording)
        self.ticks += int(np.count_nonzero(fresh))
        self.moves = transitions(session, self.moves, fresh)
        self.answers.update(answers_of(session.player, fresh))
        self.trials.update(trials_in(session, fresh))
        for comparison in (session.player, session.other):
            mismatches = comparison.mismatches[fresh[comparison.mismatches]].tolist()
            self.unexplained_count += len(mismatches)
            self.unexplained += [
                Unexplained(recording.name, comparison.other, mismatch_at(comparison, index), index, recording.path)
                for index in mismatches[: MAX_LISTED - len(self.unexplained)]
            ]


def gather(
    recordings: Sequence[NamedRecording],
    *,
    skip_unreadable: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Evidence:
    """A tick counts once, however many recordings hold it. Simulated ones count only if there are no others.

    Only one recording is in memory at a time.
    """
    opened = lru_cache(maxsize=1)(lambda recording: recording.open())
    real, simulated, unreadable, losses = _Pass(PUBLISHED), _Pass(PUBLISHED), [], []
    # The largest first, so that a cut-out does not stand in for the whole.
    for done, recording in enumerate(sorted(recordings, key=NamedRecording.size, reverse=True)):
        progress(done, len(recordings))
        try:
            timeline = opened(recording)
        except CompanionError as error:
            if not skip_unreadable:
                raise
            unreadable.append(str(error))
            continue
        (simulated if timeline.description.simulated else real).add(recording, timeline)
        losses += [f"{recording.name}: {loss}" for loss in timeline.losses]

    only_simulated = bool(simulated.recordings) and not real.recordings
    last = simulated if only_simulated else real
    found = intervals(last.moves)
    # With wrong constants the judge cannot always tell what the player did, so it goes again with the best fit.
    for _ in range(MOST_REFITS):
        if _best(found) == last.constants:
            break
        used, last = last.recordings, _Pass(_best(found))
        for done, recording in enumerate(used):
            progress(done, len(used))
            last.add(recording, opened(recording))
        found = intervals(last.moves)

    return Evidence(
        constants=found,
        behaviours=behaviours(last.answers),
        rules=rule_records(last.trials),
        best=_best(found),
        ticks=last.ticks,
        recordings=len(last.recordings),
        simulated=only_simulated,
        left_out=0 if only_simulated else len(simulated.recordings),
        unexplained=last.unexplained,
        unexplained_count=last.unexplained_count,
        unreadable=unreadable,
        losses=losses,
    )


def shared_causes(session: Session, suspects: Iterable[str]) -> list[str]:
    """One sentence for each constant that several mismatches point to, if the rest of the ticks agree."""
    shared = Counter(filter(None, suspects)).most_common()
    if not shared or shared[0][1] < 2:
        return []
    found, sentences = intervals(transitions(session)), []
    for name, count in shared:
        steps = name.removeprefix("acceleration_")
        in_use = session.constants.acceleration[int(steps)] if steps != name else getattr(session.constants, name)
        if count > 1 and found[name].nearest(in_use) != in_use:
            article = "an" if title(name)[0] in "aeiou" else "a"
            bounds = found[name].phrase()
            bounds = bounds if bounds.startswith("between") else f"of {bounds}"
            sentences.append(f"{count:,} ticks fit {article} {title(name)} {bounds}, not {in_use}")
    return sentences


def _best(found: dict[str, Interval]) -> Constants:
    values: dict[str, Any] = {name: each.best for name, each in found.items()}
    acceleration = tuple(values.pop(f"acceleration_{steps}") for steps in range(STALE_STEPS + 1))
    return replace(PUBLISHED, acceleration=acceleration, **values)
