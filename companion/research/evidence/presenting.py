"""Evidence as tables, Markdown and JSON."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from companion.research.evidence.gathering import Evidence
from companion.sim.constants import title
from companion.sim.rules import RULES


class Listing(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]

    def markdown(self) -> str:
        """Empty if it has no rows."""

        def line(cells: Sequence[str]) -> str:
            plain = (" ".join(cell.split()) for cell in cells)
            return f"| {' | '.join(cell.translate(_ESCAPED) for cell in plain)} |"

        lines = [line(self.headings), "|" + "---|" * len(self.headings), *map(line, self.rows)]
        return "\n".join(lines) if self.rows else ""


_ESCAPED = {ord(character): f"\\{character}" for character in "\\`*_[]<>|&!~"}


def new_to_us(found: Evidence) -> Listing:
    rows = [(each.rule.title, each.phrase()) for each in found.records.values() if each.is_new]
    return Listing(("New to us", "What the game did (how often)"), rows)


def listings(found: Evidence, *, to_post: bool = False) -> list[Listing]:
    """Those that have any rows."""
    answer = {True: "yes", False: "NO", None: ""}
    constants = [
        (title(name), str(each.published), each.phrase(), f"{each.ticks:,}", answer[each.consistent])
        for name, each in found.constants.items()
    ]
    records = [
        (each.statement, each.rule.grade.value, each.phrase())
        for each in found.records.values()
        if not each.is_new and (each.outcomes or not each.rule.needs_level)
    ]
    questions = [(each.question, each.phrase()) for each in found.behaviours.values()]
    # A file's name may hold a date or a friend's name, which a table for the wiki must not give away.
    numbers = {each.name: f"number {number}" for number, each in enumerate(found.recordings, 1)}
    unexplained = [
        (
            numbers[name] if to_post else name,
            str(mismatch.tick),
            f"other cube: {mismatch.cause.text}" if other else mismatch.cause.text,
        )
        for name, other, mismatch in found.unexplained
    ]
    every = [
        Listing(("Constant", "Published", "The recordings say", "Ticks", "Agrees"), constants),
        Listing(("Rule", "Grade", "The recordings say"), records),
        Listing(("Open question", "What the game showed (ticks)"), questions),
        Listing(("Recording", "Tick", f"Ticks that no value explains: {found.unexplained_count:,}"), unexplained),
    ]
    return [each for each in every if each.rows]


def markdown(found: Evidence, *, with_news: bool = True) -> str:
    news = [new_to_us(found)] if with_news else []
    tables = [each.markdown() for each in (*news, *listings(found, to_post=True))]
    parts = ["## Evidence on the cube's physics", found.summary, found.caveat and f"**{found.caveat}**", *tables]
    return "\n\n".join(filter(None, parts)) + "\n"


def as_json(found: Evidence) -> dict[str, Any]:
    return {
        "simulated": found.simulated,
        "caveat": found.caveat,
        "recordings": len(found.recordings),
        "ticks": found.ticks,
        "constants": {
            name: vars(each) | {"consistent": each.consistent, "summary": each.phrase()}
            for name, each in found.constants.items()
        },
        "behaviours": {name: vars(each) | {"seen": each.seen} for name, each in found.behaviours.items()},
        "rules": {name: found.records[rule].as_json() for name, rule in RULES.items()},
        "unexplained_count": found.unexplained_count,
        "unexplained": [
            {"recording": name, "other": other, "tick": mismatch.tick, "cause": mismatch.cause.text}
            for name, other, mismatch in found.unexplained
        ],
    }
