"""Opening a recording with all that the user adds: a model, a table, named fields and derived channels."""

from collections.abc import Iterable
from pathlib import Path

from companion.game.layout import STANDARD
from companion.game.rows import Layout
from companion.game.watches import with_table
from companion.judge.session import Session
from companion.memory.cheat_table.reader import read_table
from companion.recording import named_fields
from companion.recording.description import Description
from companion.recording.timeline import UNPACKED_ON_OPENING, Timeline
from companion.sim.model import DEFAULT, Model


def open_session(
    path: Path, model: Model = DEFAULT, table: Path | None = None, unpack: Iterable[str] = UNPACKED_ON_OPENING
) -> Session:
    """A cube is judged only once its verdicts are asked for."""
    return _session(Timeline.open(path, unpack=unpack), model, table, path)


def empty_session(model: Model = DEFAULT, table: Path | None = None, layout: Layout = STANDARD) -> Session:
    """It has no ticks, but all the names that a recording would have."""
    return _session(Timeline(Description(layout)), model, table, None)


def with_users_names(timeline: Timeline) -> Timeline:
    timeline.add_fields(named_fields.load())
    timeline.channels = named_fields.load_channels()
    return timeline


def _session(timeline: Timeline, model: Model, table: Path | None, path: Path | None) -> Session:
    with_users_names(timeline)
    if table is not None:
        layout = with_table(timeline.description.layout, read_table(table), capturing=False)
        timeline.add_fields(layout.fields.values())
    session = Session(timeline, model, path, lazily=True)
    session.check_rules()
    return session
