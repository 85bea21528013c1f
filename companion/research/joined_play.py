"""Play from several starts of the game as one session, so that a restart costs the guided check nothing."""

from dataclasses import replace

from companion.game.layout import STANDARD
from companion.game.rows import HEADER, IS_TICK, STARTS_RUN, WORD
from companion.judge.session import Session
from companion.recording.timeline import Timeline

PAUSE_BETWEEN = 1000
"""Milliseconds. Each start of the game counts its time from 0, so it is moved to this long after the one before."""


class JoinedPlay:
    def __init__(self) -> None:
        self._waiting: list[Session] = []
        """One for each start of the game that has not been copied whole. The last may still grow."""
        self._joined: Session | None = None
        self._rows_copied = self._doubts_copied = self._time_shift = 0
        self._starts_next = True

    def note(self, live: Session) -> None:
        """To be told of the live session whenever it may be another. This is quick: `session` does the copying."""
        if len(live) and not (self._waiting and live is self._waiting[-1]):
            self._waiting.append(live)

    def session(self, live: Session) -> Session:
        """All the play so far. Until the game is restarted, that is the live session itself."""
        self.note(live)
        if self._joined is None:
            if len(self._waiting) < 2:
                return live
            description = replace(self._waiting[0].timeline.description, layout=STANDARD)
            self._joined = Session(Timeline(description))
        while len(self._waiting) > 1:
            self._copy_new_rows(self._waiting.pop(0), self._joined)
            self._rows_copied, self._doubts_copied, self._starts_next = 0, 0, True
            last_row = self._joined.timeline.last_row()
            self._time_shift = HEADER.unpack_from(last_row)[1] + PAUSE_BETWEEN if last_row else 0
        self._copy_new_rows(self._waiting[0], self._joined)
        return self._joined

    def _copy_new_rows(self, part: Session, joined: Session) -> None:
        timeline, rows = part.timeline, []
        final_rows = len(timeline.store) - (len(part) - part.final_length)
        for row in timeline.store.rows(self._rows_copied, final_rows, STANDARD.size // WORD):
            flags, milliseconds = HEADER.unpack_from(row)
            if self._starts_next and flags & IS_TICK:
                flags, self._starts_next = flags | STARTS_RUN, False
            rows.append(HEADER.pack(flags, milliseconds + self._time_shift) + row[HEADER.size :])
        joined.take(rows)
        doubts = list(timeline.doubts())[self._doubts_copied :]
        joined.timeline.add_doubts(each._replace(seconds=each.seconds + self._time_shift / 1000) for each in doubts)
        self._rows_copied, self._doubts_copied = final_rows, self._doubts_copied + len(doubts)
