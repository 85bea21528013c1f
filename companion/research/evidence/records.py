"""The one answer to "did this rule hold?". Findings, evidence, the guided check and the Rules page all show it."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from companion.research.evidence.amounts import effect
from companion.sim.model import Model
from companion.sim.rules import NOT_KNOWN, RULES, Rule
from companion.sim.state import State
from companion.text import counted

Key = TypeVar("Key")
MOST_REMARKS = 4


class Outcome(NamedTuple):
    """What happened on one of a rule's occasions."""

    held: bool | None
    """None where the rule was only seen at work, with nothing that could have shown it wrong."""
    fitted: tuple[str, ...] = ()
    """The alternatives that give what happened."""
    errors: State | None = None
    remark: str = ""
    """What the game did, where the five values do not tell."""
    length: tuple[int, int] | None = None
    """The blocks of a drop, or 0 for resizing, and the ticks that it took."""
    parting: bool = False
    counts: bool = True
    """False for what is no occasion of its own: a parting that the judge has counted, or a reason why none was seen."""
    overruled: bool = False
    """A rule of the user's gives the tick already, so another alternative would change it twice."""


class Occasions(NamedTuple):
    outcome: Outcome
    indexes: np.ndarray
    other: bool = False


@dataclass
class Record:
    rule: Rule[Any]
    statement: str
    """As the model has the rule."""
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    occasions: list[Occasions] = field(default_factory=list, repr=False)
    """Where they were, in the last recording that was added."""

    def count(self, test: Callable[[Outcome], object]) -> int:
        return sum(count for outcome, count in self.outcomes.items() if test(outcome))

    def tally(self, keys: Callable[[Outcome], Iterable[Key | None]]) -> Counter[Key]:
        found = Counter[Key]()
        for outcome, count in self.outcomes.items():
            found.update({key: count for key in keys(outcome) if key})
        return found

    def indexes(self, test: Callable[[Outcome], object], *, other: bool | None = None) -> np.ndarray:
        chosen = [each.indexes for each in self.occasions if test(each.outcome) and other in (None, each.other)]
        return np.unique(np.concatenate([np.zeros(0, int), *chosen]))

    @property
    def held(self) -> int:
        return self.count(lambda each: each.held)

    @property
    def failed(self) -> int:
        return self.count(lambda each: each.held is False)

    @property
    def tried(self) -> int:
        return self.held + self.failed

    @property
    def neither(self) -> int:
        """How often no alternative fitted."""
        return self.count(lambda each: each.held is False and not each.fitted)

    @property
    def seen(self) -> int:
        """Its occasions, whether or not they tried it."""
        return self.count(lambda each: each.counts)

    @property
    def partings(self) -> int:
        return self.count(lambda each: each.parting)

    @property
    def fitted(self) -> Counter[str]:
        return self.tally(lambda each: each.fitted)

    @property
    def is_new(self) -> bool:
        """The game did something of which we had not even a guess."""
        return self.rule.grade is NOT_KNOWN and self.seen > 0

    @property
    def better_alternative(self) -> str | None:
        """One that fits more than the model's own does, and most of the occasions."""
        commonest = self.tally(lambda each: () if each.overruled else each.fitted).most_common(1)
        return next((name for name, fits in commonest if fits > max(self.held, self.tried / 2)), None)

    @property
    def amount(self) -> str:
        return effect(self.tally(lambda each: [each.errors]))

    def phrase(self) -> str:
        parts = [f"held in {self.held:,} of {self.tried:,} {self.rule.occasions}"] if self.tried else []
        if only_seen := self.seen - self.tried:
            parts.append(f"seen {counted(only_seen, 'time')}{' more' if parts else ''}")
        parts.append(self.amount)
        instead = self.tally(lambda each: () if each.held else each.fitted)
        parts += [f"“{name}” fits {self.fitted[name]:,}" for name, _ in instead.most_common(1)]
        if self.neither and self.rule.alternatives:
            parts.append(f"no alternative fits {self.neither:,}")
        remarks = self.tally(lambda each: [each.remark])
        parts += [f"{text} ({count:,})" for text, count in remarks.most_common(MOST_REMARKS)]
        if len(remarks) > MOST_REMARKS:
            parts.append(f"{len(remarks) - MOST_REMARKS:,} other outcomes")
        if self.partings:
            parts.append(counted(self.partings, "parting"))
        return "; ".join(filter(None, parts)) or "no evidence"

    def as_json(self) -> dict[str, Any]:
        return {
            "rule": self.rule.title,
            "grade": self.rule.grade.value,
            "statement": self.statement,
            "out_of": self.tried,
            **{name: getattr(self, name) for name in ("held", "fitted", "neither", "amount", "seen", "partings")},
            "remarks": self.tally(lambda each: [each.remark]),
            "summary": self.phrase(),
        }


class Records(dict[Rule[Any], Record]):
    """One for every rule."""

    def __init__(self, model: Model) -> None:
        super().__init__({rule: Record(rule, model.statement(rule)) for rule in RULES.values()})

    def add(self, found: Iterable[tuple[Rule[Any], Occasions]], fresh: np.ndarray | None = None) -> "Records":
        """Those of one recording. `fresh` leaves out ticks that another recording has already given."""
        for record in self.values():
            record.occasions = []
        for rule, occasions in found:
            indexes = occasions.indexes if fresh is None else occasions.indexes[fresh[occasions.indexes]]
            if len(indexes):
                self[rule].outcomes[occasions.outcome] += len(indexes)
                self[rule].occasions.append(occasions._replace(indexes=indexes))
        return self
