"""What is on show, where its cursor is, and the model that it is judged by."""

from collections.abc import Iterable

from psygnal import Signal

from companion.capture.messages import Message
from companion.errors import CompanionError
from companion.judge.comparison import Comparison
from companion.judge.session import Session
from companion.level.catalogue import Levels
from companion.level.model import Level
from companion.opening.levels import known_levels
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt
from companion.sim.model import DEFAULT, Model
from companion.ui.jobs import Jobs
from companion.ui.model.plot_options import PlotOptions
from companion.ui.model.source import Source
from companion.ui.model.viewport import Viewport

JUDGED_AT_ONCE = 5000
"""Ticks: few enough to judge without holding up the window."""


class Workspace:
    """Panels read the attributes, change them only through methods, and follow the signals."""

    source_changed = Signal()
    """Another session is on show. The signals below that concern what is on show are then sent too."""
    ticks_added = Signal()
    """What is on show has new rows."""
    cursor_moved = Signal()
    """A cursor, the stretch in view or the state of playback has changed, or the cursor has followed a new tick."""
    attempt_changed = Signal()
    """The cursor is in another attempt, or its attempt has ended. An attempt that only grows does not send it."""
    attempts_changed = Signal()
    """An attempt has begun or ended, in what is on show or in the live game."""
    verdicts_changed = Signal()
    """`comparison` is another one: for another model, the other cube or another session."""
    model_changed = Signal()
    layout_changed = Signal()
    """What is on show has other fields."""
    levels_changed = Signal()
    status_changed = Signal()
    """Of the game or the demo: attached, recording, in trouble."""
    live_advanced = Signal()
    """`live` has news, whether or not it is on show."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self.model, self.model_name = DEFAULT, ""
        self.own_model, self.own_name = DEFAULT, ""
        """The same without what a simulated game showed."""
        self.game = Source.live(DEFAULT, simulated=False)
        """It goes on being captured while something else is shown."""
        self.source = self.live = self.game
        """`source` is what is on show. `live` is the demo while that plays, and otherwise the game."""
        self.other_cube = False
        self.levels = known_levels()
        self.plots = PlotOptions()
        self._last_attempt: object = None
        self._last_attempts: object = None
        self._last_course: object = None
        self.viewport.changed.connect(self._cursor_moved)

    @property
    def sources(self) -> list[Source]:
        return list(dict.fromkeys((self.game, self.live, self.source)))

    @property
    def session(self) -> Session:
        return self.source.session

    @property
    def timeline(self) -> Timeline:
        return self.source.session.timeline

    @property
    def viewport(self) -> Viewport:
        return self.source.viewport

    @property
    def comparison(self) -> Comparison:
        return self.session.other if self.other_cube else self.session.player

    @property
    def attempt(self) -> Attempt | None:
        """The one under the cursor."""
        return self.source.attempt_at(self.viewport.cursor)

    def level(self, level_id: int | None) -> Level:
        if level := None if level_id is None else self.levels.file(level_id):
            return level
        raise CompanionError("The simulation needs this level's file: File > Choose the levels folder.")

    def show(self, source: Source) -> None:
        self.viewport.changed.disconnect(self._cursor_moved)
        self.source = source
        self.live = self.game if source.status is None else source
        self._begin_showing()
        self.live_advanced.emit()

    def receive(self, source: Source, messages: Iterable[Message]) -> None:
        """Hands a sampler's messages to its source, and signals what they changed."""
        session, status, layout = source.session, source.status, source.session.timeline.description.layout
        rows = _extent(session)
        source.receive(messages)
        if source is self.source and source.session is not session:
            self._begin_showing()
        elif source is self.source:
            if self.timeline.description.layout is not layout:
                self.layout_changed.emit()
            if _extent(session) != rows:  # many messages bring no row, and must not cost a frame
                self.ticks_added.emit()
                if self.viewport.following:
                    self.cursor_moved.emit()
        if source.status != status:
            self.status_changed.emit()
        self._notice_attempts()
        if source is self.live:
            self.live_advanced.emit()

    def go_to(self, index: int) -> None:
        self.viewport.playing = False
        self.viewport.seek(index)

    def show_other_cube(self, shown: bool) -> None:
        self.other_cube = shown
        self.verdicts_changed.emit()

    def use_model(self, model: Model, name: str, own: tuple[Model, str] | None = None) -> None:
        """New numbers take a while to judge a long session by, so its verdicts follow a moment later."""
        self.model, self.model_name = model, name
        self.own_model, self.own_name = own or (model, name)
        session = self.session
        if len(session) > JUDGED_AT_ONCE and model.built_in != session.model.built_in:
            # A verdict may depend on the next tick, so the copy's last one is judged again.
            copy, shared = session.timeline.copier(), session.final_length - 1

            def adopt(judged: Session) -> None:
                session.adopt(judged, shared)
                self.verdicts_changed.emit()

            self._jobs.run(lambda _: Session(copy(), model), adopt, kind=self)
        else:
            self._judge_with_model()
        self.model_changed.emit()

    def use_levels(self, levels: Levels) -> None:
        self.levels = levels
        self.levels_changed.emit()

    def _begin_showing(self) -> None:
        self.viewport.changed.connect(self._cursor_moved)
        self._judge_with_model()
        self.source_changed.emit()
        self.status_changed.emit()
        self.cursor_moved.emit()
        self.ticks_added.emit()
        self._notice_attempts()

    def _judge_with_model(self) -> None:
        self._jobs.cancel(self)
        if self.session.model != self.model:
            self.session.use(self.model)
        self.verdicts_changed.emit()

    def _notice_attempts(self) -> None:
        # Finding the attempts is too slow for every tick, and none begins or ends while the timer just counts on.
        if (course := list(map(_course, self.sources))) != self._last_course:
            self._last_course = course
            if (outlines := [(each.session, each.outline()) for each in self.sources]) != self._last_attempts:
                self._last_attempts = outlines
                self.attempts_changed.emit()
            self._notice_attempt()

    def _cursor_moved(self) -> None:
        self.cursor_moved.emit()
        self._notice_attempt()

    def _notice_attempt(self) -> None:
        attempt = self.attempt
        outline = (self.session, attempt and (attempt.start, attempt.level_id, attempt.ending))
        if outline != self._last_attempt:
            self._last_attempt = outline
            self.attempt_changed.emit()


def _course(source: Source) -> object:
    """A value that changes only when an attempt may have begun or ended, and is quick to work out."""
    session, last = source.session, source.session.final_length - 1
    if last < 0:
        return session
    timer, *others = (
        int(session.timeline.ticks[name][last]) for name in ("timer", "level_id", "level_clear", "screen")
    )
    return session, source.is_playing, len(session.timeline.between), last - timer, timer > 0, others


def _extent(session: Session) -> tuple[int, int, int]:
    return len(session.timeline.store), session.final_length, session.corrections
