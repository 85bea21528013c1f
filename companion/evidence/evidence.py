"""What a set of recordings says about the game's constants, its rules and its open questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from companion.errors import CompanionError
from companion.evidence.behaviours import Behaviour
from companion.evidence.intervals import Interval
from companion.evidence.rule_records import RuleRecord
from companion.judge.causes import Mismatch
from companion.sim.constant_names import title
from companion.sim.constants import Constants
from companion.sim.model_file import check_model, model_text
from companion.sim.rules import Rule

SIMULATED = "These recordings are simulated: they are no evidence about the real game."


class Unexplained(NamedTuple):
    recording: str
    other: bool
    mismatch: Mismatch
    row: int
    """Its index in the recording."""
    path: Path | None


@dataclass(frozen=True)
class Evidence:
    constants: dict[str, Interval]
    behaviours: dict[str, Behaviour]
    rules: dict[Rule, RuleRecord]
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

    def rule_rows(self) -> list[tuple[str, ...]]:
        return [(each.rule.statement, each.rule.grade.value, each.phrase()) for each in self.rules.values()]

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
        parts += [markdown_table(CONSTANT_HEADINGS, self.constant_rows())]
        parts += [markdown_table(RULE_HEADINGS, self.rule_rows())]
        parts += [markdown_table(BEHAVIOUR_HEADINGS, self.behaviour_rows())]
        if self.unexplained:
            parts += [f"### Ticks that no value explains: {self.unexplained_count:,}"]
            parts += [markdown_table(UNEXPLAINED_HEADINGS, self.unexplained_rows())]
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
            "rules": {rule.name.lower(): each.as_json() for rule, each in self.rules.items()},
            "unexplained_count": self.unexplained_count,
            "unexplained": [
                {"recording": name, "other": other, "tick": mismatch.tick, "cause": mismatch.cause.text}
                for name, other, mismatch, *_ in self.unexplained
            ],
        }


CONSTANT_HEADINGS = ("Constant", "Published", "The recordings say", "Ticks", "Agrees")
RULE_HEADINGS = ("Rule that is not published", "Grade", "The recordings say")
BEHAVIOUR_HEADINGS = ("Open question", "What the game showed (ticks)")
UNEXPLAINED_HEADINGS = ("Recording", "Tick", "What happened")


def markdown_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        escaped = ("".join(f"\\{c}" if c in "\\`*_[]<>|&!~" else c for c in " ".join(cell.split())) for cell in cells)
        return f"| {' | '.join(escaped)} |"

    return "\n".join([line(headings), "|" + "---|" * len(headings), *map(line, rows)])
