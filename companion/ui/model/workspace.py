"""What is on show and where its cursor is, and the way to the window's other models."""

from collections.abc import Iterable

from psygnal import Signal

from companion.capture.messages import Message
from companion.judge.comparison import Comparison
from companion.judge.session import Session
from companion.level.catalogue import Levels
from companion.opening.levels import known_levels
from companion.recording.timeline import Timeline
from companion.runs.attempts import Attempt
from companion.sim.model import DEFAULT, Model
from companion.ui.model.bookmarks import Bookmarks
from companion.ui.model.fields import Fields
from companion.ui.model.ghosts import Ghosts
from companion.ui.model.library import LibraryModel
from companion.ui.model.matches import Matches
from companion.ui.model.plot_options import PlotOptions
from companion.ui.model.saves import Saves
from companion.ui.model.selection import Selection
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
    """An attempt has begun or ended in what is on show."""
    verdicts_changed = Signal()
    """`comparison` is another one: for another model, the other cube or another session."""
    model_changed = Signal()
    judging_wanted = Signal()
    """A copy of the session is to be judged by `model` in the background, and handed to `adopt_verdicts`."""
    levels_changed = Signal()
    status_changed = Signal()
    """Of the game or the demo: attached, recording, in trouble."""
    live_advanced = Signal()
    """`live` has news, whether or not it is on show."""

    def __init__(self, model: Model = DEFAULT, model_name: str = "") -> None:
        self.model, self.model_name = model, model_name
        self.game = Source.live(model, simulated=False)
        """It goes on being captured while something else is shown."""
        self.source = self.live = self.game
        """`source` is what is on show. `live` is the demo while that plays, and otherwise the game."""
        self.other_cube = False
        self.levels = known_levels()
        self.plots = PlotOptions()
        self.fields = Fields(self)
        self.matches = Matches(self)
        self.library = LibraryModel(self)
        self.ghosts = Ghosts(self)
        self.selection = Selection(self)
        self.bookmarks = Bookmarks(self)
        self.saves = Saves()
        self._last_attempt: object = None
        self._last_attempts: object = None
        self._last_course: object = None
        self.viewport.changed.connect(self._cursor_moved)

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
                self.fields.changed.emit()
            if _extent(session) != rows:  # many messages bring no row, and must not cost a frame
                self.notice_ticks()
        if source.status != status:
            self.status_changed.emit()
        if source is self.live:
            self.live_advanced.emit()

    def notice_ticks(self) -> None:
        """To be called when the timeline on show has grown."""
        self.ticks_added.emit()
        if self.viewport.following:
            self.cursor_moved.emit()
        # Finding the attempts is too slow for every tick, and none begins or ends while the timer just counts on.
        if (course := self._course()) == self._last_course:
            return
        self._last_course, attempts = course, self.source.attempts()
        outline = (self.session, len(attempts), attempts[-1].ending if attempts else None)
        if outline != self._last_attempts:
            self._last_attempts = outline
            self.attempts_changed.emit()
        self._notice_attempt()

    def go_to(self, index: int) -> None:
        self.viewport.playing = False
        self.viewport.seek(index)

    def go_to_mismatch(self, *, forward: bool) -> bool:
        mismatches, cursor = self.comparison.mismatches, self.viewport.cursor or 0
        found = mismatches[mismatches > cursor][:1] if forward else mismatches[mismatches < cursor][-1:]
        for index in found.tolist():
            self.go_to(index)
        return bool(len(found))

    def show_other_cube(self, shown: bool) -> None:
        self.other_cube = shown
        self.verdicts_changed.emit()

    def use_model(self, model: Model, name: str) -> None:
        """New numbers take a while to judge a long session by, so its verdicts follow a moment later."""
        self.model, self.model_name = model, name
        if len(self.session) > JUDGED_AT_ONCE and model.built_in != self.session.model.built_in:
            self.judging_wanted.emit()
        else:
            self._judge_with_model()
        self.model_changed.emit()

    def adopt_verdicts(self, session: Session, judged: Session, shared: int) -> None:
        """Answers `judging_wanted`, unless the user has since gone on to another model or another session."""
        if session is self.session and judged.model == self.model:
            session.adopt(judged, shared)
            self.verdicts_changed.emit()

    def use_levels(self, levels: Levels) -> None:
        self.levels = levels
        self.levels_changed.emit()

    def _begin_showing(self) -> None:
        self.viewport.changed.connect(self._cursor_moved)
        self.fields.add_to_what_is_shown()
        self._judge_with_model()
        self.source_changed.emit()
        self.status_changed.emit()
        self.cursor_moved.emit()
        self.notice_ticks()

    def _judge_with_model(self) -> None:
        if self.session.model != self.model:
            self.session.use(self.model)
        self.verdicts_changed.emit()

    def _course(self) -> object:
        """A value that changes only when an attempt may have begun or ended, and is quick to work out."""
        ticks, last = self.timeline.ticks, self.session.final_length - 1
        if last < 0:
            return self.session
        timer, *others = (int(ticks[name][last]) for name in ("timer", "level_id", "level_clear", "screen"))
        return self.session, len(self.timeline.between), last - timer, timer > 0, others

    def _cursor_moved(self) -> None:
        self.cursor_moved.emit()
        self._notice_attempt()

    def _notice_attempt(self) -> None:
        attempt = self.attempt
        outline = (self.session, attempt and (attempt.start, attempt.level_id, attempt.ending))
        if outline != self._last_attempt:
            self._last_attempt = outline
            self.attempt_changed.emit()


def _extent(session: Session) -> tuple[int, int, int]:
    return len(session.timeline.store), session.final_length, session.corrections
