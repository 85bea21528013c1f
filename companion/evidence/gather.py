"""What a set of recordings says about the game's constants and its open questions."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from companion.errors import CompanionError
from companion.evidence.behaviours import Behaviour, behaviours
from companion.evidence.bounds import intervals
from companion.evidence.intervals import Interval
from companion.evidence.transitions import NO_TRANSITIONS, transitions
from companion.judge.causes import Mismatch, mismatch_at
from companion.judge.session import Session
from companion.judge.verdicts import Event, Verdict
from companion.recording.timeline import Timeline
from companion.sim.constants import PUBLISHED, STALE_STEPS, Constants
from companion.sim.model_file import check_model, model_text

MAX_LISTED = 200
SIMULATED = "These recordings are simulated: they are no evidence about the real game."
NAMES = {
    "angle_speed_limit": "angle-speed limit",
    "speed_limit": "fullspeed",
    "other_acceleration": "other cubes' acceleration",
    **{
        f"acceleration_{steps}": f"acceleration at {steps} step{'s' * (steps != 1)}" for steps in range(STALE_STEPS + 1)
    },
}


def title(constant: str) -> str:
    return NAMES.get(constant, constant.replace("_", " "))


class Witness(NamedTuple):
    name: str
    open: Callable[[], Timeline]

    @classmethod
    def of_file(cls, path: Path) -> "Witness":
        return cls(path.name, partial(Timeline.open, path))


class Unexplained(NamedTuple):
    recording: str
    other: bool
    mismatch: Mismatch


@dataclass(frozen=True)
class Evidence:
    constants: dict[str, Interval]
    behaviours: dict[str, Behaviour]
    best: Constants
    ticks: int
    recordings: int
    simulated: bool
    left_out: int
    """Simulated recordings that were given along with real ones."""
    unexplained: list[Unexplained]
    """The first few of the ticks that even the best-fitting constants do not give."""
    unexplained_count: int
    unreadable: list[str]
    losses: list[str]

    @property
    def caveat(self) -> str:
        if self.left_out:
            return f"Left out {self.left_out} simulated, as no evidence about the real game."
        return SIMULATED if self.simulated else ""

    @property
    def summary(self) -> str:
        return f"From {self.ticks:,} ticks in {self.recordings:,} recording{'s' * (self.recordings != 1)}."

    def constant_rows(self) -> list[tuple[str, ...]]:
        answer = {True: "yes", False: "NO", None: ""}
        return [
            (title(name), str(each.published), each.phrase(), f"{each.ticks:,}", answer[each.consistent])
            for name, each in self.constants.items()
        ]

    def behaviour_rows(self) -> list[tuple[str, ...]]:
        return [(each.question, each.phrase()) for each in self.behaviours.values()]

    def unexplained_rows(self) -> list[tuple[str, ...]]:
        return [
            (each.recording, str(each.mismatch.tick), "other cube: " * each.other + each.mismatch.cause.text)
            for each in self.unexplained
        ]

    def model(self) -> str:
        """The best-fitting constants, as a file for `--model`."""
        try:
            check_model(self.best)
        except CompanionError as error:
            raise CompanionError(f"No possible model fits these recordings: {error}") from error
        return model_text(self.best, f"The best fit. {self.summary} {self.caveat}".strip())

    def markdown(self) -> str:
        parts = ["## Evidence on the cube's physics", self.summary, self.caveat and f"**{self.caveat}**"]
        parts += [_markdown_table(CONSTANT_HEADINGS, self.constant_rows())]
        parts += [_markdown_table(BEHAVIOUR_HEADINGS, self.behaviour_rows())]
        if self.unexplained:
            parts += [f"### Ticks that no value explains: {self.unexplained_count:,}"]
            parts += [_markdown_table(UNEXPLAINED_HEADINGS, self.unexplained_rows())]
        return "\n\n".join(filter(None, parts)) + "\n"

    def as_json(self) -> dict[str, Any]:
        return {
            "simulated": self.simulated,
            "caveat": self.caveat,
            "recordings": self.recordings,
            "ticks": self.ticks,
            "constants": {
                name: vars(each) | {"consistent": each.consistent, "summary": each.phrase()}
                for name, each in self.constants.items()
            },
            "behaviours": {name: vars(each) | {"seen": each.seen} for name, each in self.behaviours.items()},
            "unexplained_count": self.unexplained_count,
            "unexplained": [
                {"recording": name, "other": other, "tick": mismatch.tick, "cause": mismatch.cause.text}
                for name, other, mismatch in self.unexplained
            ],
        }


CONSTANT_HEADINGS = ("Constant", "Published", "The recordings say", "Ticks", "Agrees")
BEHAVIOUR_HEADINGS = ("Open question", "What the game showed (ticks)")
UNEXPLAINED_HEADINGS = ("Recording", "Tick", "What happened")


def gather(
    witnesses: Sequence[Witness],
    *,
    skip_unreadable: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Evidence:
    """Simulated recordings count only if there are no others, and the result then says so.

    Each recording is opened once to bound the constants and once to be judged by the best fit, so that
    only one is in memory at a time.
    """
    opened = lru_cache(maxsize=1)(lambda witness: witness.open())
    groups: dict[bool, list[Witness]] = {False: [], True: []}
    moves, unreadable, losses = dict.fromkeys(groups, NO_TRANSITIONS), [], []
    for done, witness in enumerate(witnesses):
        progress(done, 2 * len(witnesses))
        try:
            timeline = opened(witness)
        except CompanionError as error:
            if not skip_unreadable:
                raise
            unreadable.append(str(error))
            continue
        simulated = timeline.description.simulated
        groups[simulated].append(witness)
        moves[simulated] = transitions(timeline, moves[simulated])
        losses += [f"{witness.name}: {loss}" for loss in timeline.losses]
    simulated = bool(groups[True]) and not groups[False]
    used, found = groups[simulated], intervals(moves[simulated])
    best = _best(found)

    unexplained: list[Unexplained] = []
    count, coasted, verdicts = 0, 0, np.zeros(len(Verdict), int)
    for done, witness in enumerate(used, len(used)):
        progress(done, 2 * len(used))
        session = Session(opened(witness), best)
        verdicts += np.bincount(session.player.verdict, minlength=len(Verdict))
        coasted += int((session.player.events[session.player.verdict == Verdict.KEY_LET_GO] & Event.LANDED != 0).sum())
        for comparison in (session.player, session.other):
            listed = comparison.mismatches[: MAX_LISTED - len(unexplained)].tolist()
            unexplained += [Unexplained(witness.name, comparison.other, mismatch_at(comparison, at)) for at in listed]
            count += len(comparison.mismatches)
    letting_go = {
        "it rolls back": int(verdicts[Verdict.ROLLING_BACK]),
        "it still lands, off the rules": coasted,
        "it balances": int(verdicts[Verdict.BALANCING_ON_AN_EDGE]),
    }
    return Evidence(
        constants=found,
        behaviours=behaviours(moves[simulated], best.boost_length, letting_go),
        best=best,
        ticks=int(verdicts.sum()),
        recordings=len(used),
        simulated=simulated,
        left_out=0 if simulated else len(groups[True]),
        unexplained=unexplained,
        unexplained_count=count,
        unreadable=unreadable,
        losses=losses,
    )


def shared_causes(session: Session, suspects: Iterable[str]) -> list[str]:
    """One sentence for each constant that several mismatches point to, if the rest of the ticks agree."""
    shared = Counter(filter(None, suspects)).most_common()
    if not shared or shared[0][1] < 2:
        return []
    found, sentences = intervals(transitions(session.timeline)), []
    for name, count in shared:
        steps = name.removeprefix("acceleration_")
        in_use = session.constants.acceleration[int(steps)] if steps != name else getattr(session.constants, name)
        if count > 1 and found[name].nearest(in_use) != in_use:
            article = "an" if title(name)[0] in "aeiou" else "a"
            sentences.append(f"{count:,} ticks fit {article} {title(name)} {found[name].phrase()}, not {in_use}")
    return sentences


def _best(found: dict[str, Interval]) -> Constants:
    values: dict[str, Any] = {name: each.best for name, each in found.items()}
    acceleration = tuple(values.pop(f"acceleration_{steps}") for steps in range(STALE_STEPS + 1))
    return replace(PUBLISHED, acceleration=acceleration, **values)


def _markdown_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        escaped = ("".join(f"\\{c}" if c in "\\`*_[]<>|&!~" else c for c in " ".join(cell.split())) for cell in cells)
        return f"| {' | '.join(escaped)} |"

    return "\n".join([line(headings), "|" + "---|" * len(headings), *map(line, rows)])
