"""Judging what is on show by a new model, off the window's thread."""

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
        session, model = workspace.session, workspace.model
        if (self._job and self._job.running) or session.model == model:
            return
        # A verdict may depend on the next tick, so the copy's last one is judged again.
        copy, shared = session.timeline.copier(), max(session.final_length - 1, 0)

        def judged(result: Session) -> None:
            workspace.adopt_verdicts(session, result, shared)
            self._begin()  # the model may have changed again meanwhile

        self._job = self._jobs.run("", lambda _: Session(copy(), model), judged)
