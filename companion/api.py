"""The public Python interface, which the commands use too. `docs/python-api.md` has examples."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from companion.arguments import (
    checked_call,
    file_path,
    flag,
    text,
    text_or_none,
    whole_number,
    whole_number_or_none,
    wrong,
)
from companion.capture.link import SamplerLink
from companion.capture.live_session import LiveSession
from companion.capture.messages import Stage, Status
from companion.capture.sampler import Plan
from companion.errors import CompanionError
from companion.export.formats import export
from companion.export.table import column_names, parts, row
from companion.files import refuse_overwriting, whole_or_nothing
from companion.game.layout import STANDARD
from companion.game.watches import with_table
from companion.judge.session import Session
from companion.memory.cheat_table.reader import read_table
from companion.memory.values import Value
from companion.opening import empty_session, open_session
from companion.opening.levels import known_levels
from companion.parallel.keys import typed_keys
from companion.parallel.sync import Sync, sync
from companion.recording import named_fields
from companion.recording.privacy import private_in
from companion.recording.timeline import Progress
from companion.research.evidence.report import Report, report
from companion.research.fields.ranking import Place, find_places
from companion.research.fields.raw_bytes import raw_bytes
from companion.research.queries import query
from companion.research.suggesting.cases import chosen_cases
from companion.research.suggesting.suggest import Suggestion, suggest
from companion.runs.attempts import Attempt, find_attempts
from companion.sim.constants import STALE_STEPS, Constants
from companion.sim.model import DEFAULT, Model
from companion.sim.model_file import check_model, load_model
from companion.sim.state import VALUES, Cube, Phase
from companion.tables.batch import all_at_rest, without_acceleration
from companion.tables.traces import traces

__all__ = ["Constants", "Recording", "Report", "live_ticks", "open_recording", "simulate"]

File = str | PathLike[str]
GivenModel = Constants | File | None
"""Other constants, a model file, or None for the default."""
Tick = dict[str, Value | None]

MAX_TICKS, MAX_START = 10_000_000, 1_000_000
MAX_RULED_TICKS = 100_000
MAX_SIMULATED_VALUES = 2**30
MAX_ADDED_BYTES = 2**30
"""Of the columns beyond the standard ones, in one call."""


def model_of(model: GivenModel) -> Model:
    if isinstance(model, Constants):
        check_model(Model(model), "Constants")
        return Model(model)
    return load_model(None if model is None else file_path("model", model))


class Recording:
    """An opened recording. Make one with `open_recording`."""

    @checked_call
    def __init__(self, session: Session, inputs: Sequence[Path] = ()) -> None:
        if not isinstance(session, Session):
            raise CompanionError("A Recording is made by open_recording(path).")
        self._session, self._inputs = session, inputs

    def __len__(self) -> int:
        """The ticks held."""
        return len(self._session)

    @property
    def simulated(self) -> bool:
        return self._session.timeline.description.simulated

    @property
    def losses(self) -> list[str]:
        """What is missing from a cut or damaged file; empty for a whole one."""
        return self._session.timeline.losses

    @property
    def names(self) -> list[str]:
        return list(column_names(self._session.timeline))

    @property
    def private_names(self) -> list[str]:
        """The columns that hold a table's text, byte arrays or keys other than the game's."""
        return private_in(self._session.timeline).fields

    @checked_call
    def columns(self, *names: str) -> dict[str, np.ndarray]:
        """One array for each named column, or for all. A column with unavailable values is float, with NaN."""
        for name in names:
            if not isinstance(name, str):
                raise wrong("Each name of a column", "text", name)
            if name not in self.names:
                raise CompanionError(f"The recording has no column named {name!r}.")
        pieces: dict[str, list[np.ndarray]] = {name: [] for name in names or self.names}
        fields = self._session.timeline.description.layout.fields
        added = sum(max(fields[name].type.size, 8) for name in pieces if name in fields and name not in STANDARD.fields)
        if added * len(self) > MAX_ADDED_BYTES:
            raise CompanionError("Those columns would fill over a gigabyte of memory: name only the ones you need.")
        for part in parts(self._session, 0, len(self), list(pieces)):
            for name, column in part.items():
                pieces[name].append(column.filled())
        return {name: np.concatenate(arrays) for name, arrays in pieces.items()}

    @checked_call
    def ticks(self, *show: str, where: str | None = None) -> dict[str, np.ndarray]:
        """`tick` and an array for each expression in `show`, over the ticks where the condition holds."""
        texts = ["tick", *(text("Each expression", each) for each in show)]
        found = query(self._session, text_or_none("where", where), texts)
        return {each: column.filled() for each, column in zip(texts, found.columns, strict=True)}

    @checked_call
    def find(self, when: str | None = None, *, follows: str | None = None, unnamed: bool = False) -> list[Place]:
        """The places in the raw bytes that change when a condition holds, or that follow a value, best first.

        With neither, every place that ever changes and has no name.
        """
        when, follows = text_or_none("when", when), text_or_none("follows", follows)
        return find_places(self._session, when, follows, unnamed=flag("unnamed", unnamed))

    @checked_call
    def suggest(self, finding: int | None = None, *, reason: str | None = None) -> Suggestion:
        """A rule for a finding, by its number from 1, or for the ticks that are unmodelled for a reason."""
        finding, reason = whole_number_or_none("finding", finding, 1), text_or_none("reason", reason)
        (cases,) = chosen_cases(self._session, 1 if finding is None and reason is None else finding, reason)
        return suggest(self._session, cases)

    @checked_call
    def raw_bytes(self, block: str, start: int = 0, stop: int | None = None) -> np.ma.MaskedArray:
        """The bytes of `cube`, `other` or `world`, a row for each tick. Ticks where it was unreadable are masked."""
        return raw_bytes(self._session.timeline, text("block", block), *self._rows(start, stop))

    @checked_call
    def compare(self) -> Report:
        return report(self._session)

    @checked_call
    def sync(self, levels: File | None = None) -> Sync:
        """Runs the simulation beside the recording. `levels` is the game's folder of them, if it is not known yet."""
        return sync(self._session, known_levels(None if levels is None else file_path("levels", levels)))

    @checked_call
    def attempts(self) -> list[Attempt]:
        return find_attempts(self._session.timeline)

    @checked_call
    def rows_between(self, first: int | None, last: int | None, start: int = 0, stop: int | None = None) -> range:
        """The first unbroken stretch of rows, from `start` to `stop`, whose ticks lie from `first` to `last`.

        The same ticks can come again later, since the counter restarts with the game.
        """
        first, last = whole_number_or_none("first", first), whole_number_or_none("last", last)
        start, stop = self._rows(start, stop)
        timeline = self._session.timeline
        ticks = timeline.ticks.values("tick", start, stop)
        if first is None and last is None:
            return range(start, start + len(ticks))
        inside = np.flatnonzero((first is None or ticks >= first) & (last is None or ticks <= last)) + start
        if not len(inside):
            return range(0)
        breaks = np.flatnonzero((np.diff(inside) > 1) | (timeline.span[inside[1:]] == 0))
        return range(inside[0], inside[breaks[0] if len(breaks) else -1] + 1)

    @checked_call
    def export(
        self,
        path: File,
        start: int = 0,
        stop: int | None = None,
        *,
        overwrite: bool = False,
        progress: Progress = lambda done, total: None,
        player: str | None = None,
        keep_private: bool = False,
    ) -> None:
        """Writes rows `start` to `stop` as .csv, .mcap, .edgerec or, for one attempt, .keys.

        `player` is a name to put in an .edgerec. The columns in `private_names` are left empty unless
        `keep_private`.
        """
        output = file_path("path", path)
        refuse_overwriting(output, self._inputs)
        if not callable(progress):
            raise wrong("progress", "a function", progress)
        start, stop = self._rows(start, stop)
        if output.suffix.lower() == ".keys":
            self._write_keys(output, start, stop, overwrite=flag("overwrite", overwrite))
            return
        export(
            self._session,
            output,
            start,
            stop,
            overwrite=flag("overwrite", overwrite),
            progress=progress,
            player=text_or_none("player", player),
            keep_private=flag("keep_private", keep_private),
        )

    def _write_keys(self, path: Path, start: int, stop: int, *, overwrite: bool) -> None:
        attempts = [each for each in self.attempts() if start < each.stop and each.start < stop]
        if len(attempts) != 1:
            raise CompanionError(
                f"Keys are written for one attempt, not {len(attempts)}: choose one, as with --attempt."
            )
        with whole_or_nothing(path, overwrite=overwrite) as scratch:
            scratch.write_text(typed_keys(self._session, attempts[0], known_levels()), "utf-8")

    def _rows(self, start: int, stop: int | None) -> tuple[int, int]:
        """As in a slice, a negative row counts from the end."""
        rows = range(len(self))[whole_number_or_none("start", start) : whole_number_or_none("stop", stop)]
        return rows.start, max(rows.start, rows.stop)


@checked_call
def open_recording(path: File, *, model: GivenModel = None, table: File | None = None) -> Recording:
    """`table` is a Cheat Engine table; its entries that lie within the recorded bytes become columns."""
    table_path = None if table is None else file_path("table", table)
    session = open_session(file_path("path", path), model_of(model), table_path)
    return Recording(
        session, [Path(each).absolute() for each in (path, model, table) if isinstance(each, str | PathLike)]
    )


@checked_call
def simulate(
    ticks: int,
    *,
    cube: str = "normal",
    steps_since_prism: ArrayLike = STALE_STEPS,
    boost: ArrayLike = 0,
    prism: bool = False,
    climb: bool = False,
    constant_speed: ArrayLike | None = None,
    model: GivenModel = None,
) -> dict[str, np.ndarray]:
    """`tick` and the five values of a cube that starts from rest with the key held.

    Give arrays to simulate many starts at once: each value then has the shape (ticks, starts).
    """
    if not isinstance(cube, str) or cube not in list(Cube):
        raise CompanionError(f"The cube must be one of {', '.join(Cube)}.")
    if constant_speed is not None and cube != Cube.NORMAL:
        raise CompanionError("A constant speed replaces the cube's own, so it goes with the normal cube only.")
    ticks = whole_number("The number of ticks", ticks, 0, MAX_TICKS)
    prism, climb = flag("prism", prism), flag("climb", climb)
    chosen, phase = model_of(model), Phase.FIRST_HALF if climb else Phase.FLAT
    constants = chosen.constants
    given = {"steps since a prism": steps_since_prism, "boost": boost, "constant speed": constant_speed}
    try:
        starts = np.broadcast_arrays(*(_starts(name, 0 if value is None else value) for name, value in given.items()))
    except ValueError as error:
        raise CompanionError("The arrays of starts must hold plain numbers, and be of one length.") from error
    if max(ticks, 1) * starts[0].size * len(VALUES) > MAX_SIMULATED_VALUES:
        raise CompanionError(f"That would be more than {MAX_SIMULATED_VALUES:,} values: simulate it in parts.")

    steps, boost, speed = (each.ravel() for each in starts)
    start = all_at_rest(steps, boost, constants)
    if prism:
        start = all_at_rest(np.zeros_like(steps), np.full_like(boost, constants.boost_length), constants)
    kind = Cube(cube)
    if constant_speed is not None:
        start, kind = start._replace(speed=speed), Cube.OTHER
        chosen = replace(chosen, constants=without_acceleration(constants))

    if chosen.rules and (constant_speed is not None or ticks * len(steps) > MAX_RULED_TICKS):
        raise CompanionError(f"With rules, simulate at most {MAX_RULED_TICKS:,} ticks, and at no constant speed.")
    values = traces(start, ticks, kind, phase, chosen)
    if starts[0].ndim == 0:
        values = values[:, :, 0]
    return {"tick": np.arange(1, ticks + 1), **dict(zip(VALUES, values, strict=True))}


def _starts(name: str, value: ArrayLike) -> np.ndarray:
    array = np.asarray(value)
    if array.dtype.kind not in "iu" or ((array < 0) | (array > MAX_START)).any():
        raise CompanionError(f"The {name} must be a whole number from 0 to {MAX_START:,}.")
    return array.astype(np.int32)


def live_events(plan: Plan, model: Model = DEFAULT) -> Generator[Tick | Status, None, None]:
    """Judged ticks as they are played, and each change of the sampler's status."""
    live = LiveSession(empty_session(model, layout=plan.layout))
    live.add_fields(named_fields.load())
    link, last = SamplerLink(plan), Tick()
    try:
        for message in link:
            if isinstance(message, Status):
                if message.stage is Stage.ENDED and message.problem:
                    raise CompanionError(message.problem)
                yield message
                continue
            session, sent, corrections = live.session, len(live.session), live.session.corrections
            live.receive([message])
            corrected = session.corrections != corrections
            for index in range(sent - corrected if live.session is session else 0, len(live.session)):
                tick = row(live.session, index)
                if not corrected or tick["tick"] != last["tick"]:
                    yield (last := tick)
                elif tick != last:
                    yield (last := tick) | {"revised": 1}
    finally:
        link.close()


@checked_call
def live_ticks(
    *,
    pid: int | None = None,
    until_exit: bool = False,
    demo: bool = False,
    model: GivenModel = None,
    table: File | None = None,
) -> Iterator[Tick]:
    """Waits for the game and yields each tick, keyed like the CSV export. A slow loop misses nothing."""
    pid = whole_number_or_none("pid", pid, 1, 2**31 - 1)
    until_exit, demo = flag("until_exit", until_exit), flag("demo", demo)
    if demo and pid is not None:
        raise CompanionError("The demo reads no process, so it does not go with a pid.")
    layout = with_table(STANDARD, [] if table is None else read_table(file_path("table", table)))
    plan = Plan(pid=pid, until_exit=until_exit, layout=layout, simulated=demo, eager=True)
    return _ticks_among(live_events(plan, model_of(model)))


def _ticks_among(events: Iterator[Tick | Status]) -> Iterator[Tick]:
    for event in events:
        if isinstance(event, Status):
            if event.stage is Stage.REFUSED:
                raise CompanionError(event.problem)
        else:
            yield event
