"""What the guided check ends with: a report for the wiki, and a small recording to go with it."""

from importlib.metadata import version
from typing import NamedTuple

from companion.level.catalogue import Levels
from companion.recording.timeline import Timeline
from companion.recording.writing_habits import writing_habits
from companion.research.evidence.checklist import Progress, checklist
from companion.research.evidence.findings import Findings
from companion.research.evidence.gathering import Examined, NamedRecording, gather
from companion.research.evidence.presenting import Listing, markdown, new_to_us
from companion.times import TICKS_PER_SECOND

LEAST_KEPT = 5 * 60 * TICKS_PER_SECOND
"""Ticks. Five minutes are still a small file, and narrow the constants better than the bare tasks would."""
AROUND_A_TASK = 10 * TICKS_PER_SECOND
MOST_FINDINGS, MOST_PARTINGS = 20, 60
SIMULATED = "**This play is simulated: it is no evidence about the real game.**"


class Check(NamedTuple):
    report: str
    """Markdown. It holds no path or name of the user's."""
    ticks: range
    """One short stretch that shows as much of each task as the whole recording does."""


def check(timeline: Timeline, levels: Levels) -> Check:
    """It holds the game against our own rules, never against the user's."""
    examined: list[Examined] = []
    found = gather([NamedRecording("this check", lambda: timeline)], levels, each=examined.append)
    _, session, synced, _ = examined[0]
    tasks = checklist(found.records, with_levels=synced.ticks > 0)
    found_wrong = [(each.sentence, each.cause.text if each.cause else "") for each in Findings(session)]
    # The first of each kind, since a common parting would otherwise crowd out the rare ones.
    kinds = {(each.level_id, each.rule, each.outcome): each for each in reversed(synced.partings)}
    partings = [
        (str(each.level_id), str(each.tick), f"{each.rule.title} ({each.rule.grade})", each.outcome, each.where)
        for each in sorted(kinds.values(), key=lambda each: (not each.rule.needs_level, each.row))
    ]
    parts = [
        "# A check of EDGE's rules",
        SIMULATED if timeline.description.simulated else "",
        f"Made with EDGE Companion {version('edge-companion')}, from {len(timeline):,} ticks "
        f"({timeline.missed:,} more were missed). {sum(each.done for each in tasks)} of {len(tasks)} tasks are done.",
        new_to_us(found).markdown(),
        Listing(
            ("Task", "Seen", "What it showed"), [(each.task.title, each.so_far, each.showed) for each in tasks]
        ).markdown(),
        "## Where the game differs from the rules",
        Listing(("Finding", "Likely cause"), found_wrong[:MOST_FINDINGS]).markdown() or "No prediction was wrong.",
        "## Beside the simulation",
        f"In step for {synced.in_step:,} of {synced.ticks:,} ticks."
        if synced.ticks
        else "No level's file was at hand.",
        Listing(("Level", "Tick", "Rule", "What happened", "Where"), partings[:MOST_PARTINGS]).markdown(),
        "## How the game writes its ticks",
        "\n".join(f"- {sentence}" for sentence in writing_habits(timeline).sentences()),
        markdown(found, with_news=False),
    ]
    return Check("\n\n".join(filter(None, parts)), _stretch(tasks, len(timeline)))


def _stretch(tasks: list[Progress], length: int) -> range:
    seen = [
        (each.record.indexes(lambda outcome: outcome.counts), each.task.needed) for each in tasks if each.record.seen
    ]
    complete = max((int(indexes[:needed][-1]) for indexes, needed in seen), default=0)
    stop = min(max(complete + AROUND_A_TASK, LEAST_KEPT), length)
    first = min((int(indexes[indexes <= complete][-needed:][0]) for indexes, needed in seen), default=0)
    return range(max(min(first - AROUND_A_TASK, stop - LEAST_KEPT), 0), stop)
