"""Reading a long recording in the background while its start is already on show."""

from companion.judge.session import Session
from companion.recording.timeline import Timeline
from companion.ui.jobs import Job, Jobs, Progress
from companion.ui.model.compact_lanes import KEYS
from companion.ui.model.source import Source
from companion.ui.model.workspace import Workspace

READING = "These are the first minutes. The rest of the recording is being read."
STOPPED = "Only the first minutes of this recording were read. Open it again for the rest."


class Opener:
    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        self._workspace, self._jobs = workspace, jobs
        self._start: Session | None = None
        self._job: Job | None = None
        workspace.source_changed.connect(self._abandon)

    @property
    def showing_only_a_start(self) -> bool:
        return self._start is not None

    def read_the_rest(self) -> None:
        """Of the recording whose start has just been put on show."""
        start = self._start = self._workspace.session
        path, model, channels = start.path, start.model, start.timeline.channels
        named = list(self._workspace.fields.named)
        plotted = [*KEYS, *self._workspace.plots.plotted]
        assert path

        def read(progress: Progress) -> Source:
            timeline = Timeline.open(path, progress)
            timeline.add_fields(named)  # the user's rules may name them
            timeline.channels = channels
            whole = Source(Session(timeline, model, path))
            # The first frame needs these, and they would hold the window up.
            whole.attempts()
            timeline.ticks.load([name for name in plotted if name in timeline.description.layout.fields])
            return whole

        self._say(READING)
        self._job = self._jobs.run("Opening…", read, self._swap)
        self._job.ended.connect(lambda: self._say(STOPPED) if self._start is start else None)

    def _swap(self, whole: Source) -> None:
        """Ticks keep their indexes, so the user stays where they were."""
        was, now = self._workspace.viewport, whole.viewport
        if was.opened and (attempt := whole.attempt_at(was.opened.start)):
            now.open(range(attempt.start, attempt.stop), was.cursor or 0)
        now.seek(was.cursor or 0)
        now.look_at(was.left, was.width)
        now.second, now.rate, now.playing = was.second, was.rate, was.playing
        now.set_looping(was.looping)
        self._workspace.show(whole)

    def _abandon(self) -> None:
        if self._job:
            self._job.cancel()
        self._start = self._job = None

    def _say(self, sentence: str) -> None:
        self._workspace.timeline.losses[:] = [sentence]
        self._workspace.status_changed.emit()
