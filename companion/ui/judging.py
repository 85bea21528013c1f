"""Judging what is on show by new constants, off the window's thread."""

from companion.judge.session import Session
from companion.ui.jobs import Job, Jobs
from companion.ui.model.workspace import Workspace


class BackgroundJudge:
    """One job at a time: holding down a spin box's arrow must not start one for every number passed."""

    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        self._workspace, self._jobs = workspace, jobs
        self._job: Job | None = None
        workspace.judging_wanted.connect(self._begin)

    def _begin(self) -> None:
        workspace = self._workspace
        session, constants = workspace.session, workspace.constants
        if (self._job and self._job.running) or session.constants == constants:
            return
        # A verdict may depend on the next tick, so the copy's last one is judged again.
        copy, shared = session.timeline.copier(), max(session.final_length - 1, 0)

        def judged(result: Session) -> None:
            workspace.adopt_verdicts(session, result, shared)
            self._begin()  # the constants may have changed again meanwhile

        self._job = self._jobs.run("", lambda _: Session(copy(), constants), judged)
