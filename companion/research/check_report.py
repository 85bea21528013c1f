"""What the guided check ends with: a report for the wiki, and a small recording to go with it."""

from importlib.metadata import version

from companion.evidence.evidence import markdown_table
from companion.evidence.gather import NamedRecording, gather
from companion.judge.findings import findings
from companion.judge.session import Session
from companion.recording.writing_habits import writing_habits
from companion.research.checklist import Task, checklist
from companion.times import TICKS_PER_SECOND

LEAST_KEPT = 5 * 60 * TICKS_PER_SECOND
"""Ticks. Five minutes are still a small file, and narrow the constants better than the bare tasks would."""
AROUND_A_TASK = 10 * TICKS_PER_SECOND
MOST_FINDINGS = 20
SIMULATED = "**This play is simulated: it is no evidence about the real game.**"


def check_report(session: Session) -> str:
    """Markdown. It holds no path or name of the user's. The session should use the published rules."""
    timeline, tasks = session.timeline, checklist(session)
    done = sum(task.done for task in tasks)
    found = [(each.sentence, each.cause.text if each.cause else "") for each in findings(session)[:MOST_FINDINGS]]
    parts = [
        "# A check of EDGE's rules",
        SIMULATED * timeline.description.simulated,
        f"Made with EDGE Companion {version('edge-companion')}, from {len(timeline):,} ticks "
        f"({timeline.missed:,} more were missed). {done} of {len(tasks)} tasks are done.",
        markdown_table(
            ("Task", "Seen", "What it showed"), [(each.title, each.progress, each.showed) for each in tasks]
        ),
        "## Where the game differs from the published rules",
        markdown_table(("Finding", "Likely cause"), found) if found else "No tick was a mismatch.",
        "## How the game writes its ticks",
        "\n".join(f"- {sentence}" for sentence in writing_habits(timeline).sentences()),
        gather([NamedRecording("this check", lambda: timeline)]).markdown(),
    ]
    return "\n\n".join(filter(None, parts))


def stretch_to_attach(tasks: list[Task], length: int) -> range:
    """The ticks of one short stretch that shows as much of each task as the whole recording does."""
    seen = [task for task in tasks if task.seen_at]
    complete = max((task.seen_at[: task.needed][-1] for task in seen), default=0)
    stop = min(max(complete + AROUND_A_TASK, LEAST_KEPT), length)
    firsts = [[index for index in task.seen_at if index <= complete][-task.needed :][0] for task in seen]
    return range(max(min(min(firsts, default=0) - AROUND_A_TASK, stop - LEAST_KEPT), 0), stop)
