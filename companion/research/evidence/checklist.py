"""The guided check: the rules' tasks, each with how far its rule's record has got."""

from collections import Counter
from typing import NamedTuple

from companion.research.evidence.records import Outcome, Record, Records
from companion.sim.rules import Task

NEEDS_THE_LEVEL = "It cannot be finished without the level's file: give the game's levels folder."


class Progress(NamedTuple):
    task: Task
    record: Record
    """Of the task's own occasions."""
    obstacle: str

    @property
    def done(self) -> bool:
        return self.record.seen >= self.task.needed

    @property
    def so_far(self) -> str:
        return "done" if self.done else f"{self.record.seen} of {self.task.needed}"

    @property
    def showed(self) -> str:
        phrase = self.record.phrase() if self.record.outcomes else ""
        return f"{phrase[0].upper()}{phrase[1:]}." if phrase else self.obstacle


def checklist(records: Records, *, with_levels: bool) -> list[Progress]:
    """Occasions count whether or not the rule held, so a game that differs from the rules can finish it too."""
    return [
        Progress(task, _part(record, task), NEEDS_THE_LEVEL if rule.needs_level and not with_levels else "")
        for rule, record in records.items()
        for task in rule.tasks
    ]


def _part(record: Record, task: Task) -> Record:
    def is_the_tasks(outcome: Outcome) -> bool:
        return task.blocks is None or (outcome.length or (1, 0))[0] == task.blocks

    outcomes = Counter({outcome: count for outcome, count in record.outcomes.items() if is_the_tasks(outcome)})
    occasions = [each for each in record.occasions if is_the_tasks(each.outcome)]
    return Record(record.rule, record.statement, outcomes, occasions)
