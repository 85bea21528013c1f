"""What a recording says about itself. Recordings come from strangers, so every part is checked."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import lru_cache

import msgspec

from companion.errors import CompanionError
from companion.game.build import Build
from companion.game.layout import OTHER, STANDARD
from companion.game.rows import MAX_FIELDS, NOT_RECORDED, Block, Field, Layout
from companion.game.watches import under_a_free_name
from companion.recording.chunks import VERSION
from companion.sim.state import VALUES
from companion.text import printable

MAX_DESCRIPTION_SIZE = 8 * 2**20
MAX_GROUP_DEPTH = 60
EARLIEST = datetime(1971, 1, 1, tzinfo=UTC)
LATEST = datetime(2500, 1, 1, tzinfo=UTC)
UNDATED = datetime(2000, 1, 1, tzinfo=UTC)
"""The start of every recording that was made to be posted, which is nobody's."""
MAX_NAME_LENGTH = 64
"""Of an owner's id and of a player's name."""

_OF_EACH_CUBE = (
    *VALUES,
    *("action", "direction", "size", "input_axis", "input_direction", "balance_time"),
    *("x", "y", "z", "fine_x", "fine_y", "fine_z"),
)
USUAL_FIELDS = (
    *("tick", "timer", "edging", "deaths", "prisms", "screen", "level_id", "level_prisms", "level_clear"),
    *("checkpoint", "total_edge_time", "final_time", "total_steps"),
    *_OF_EACH_CUBE,
    *(OTHER + name for name in _OF_EACH_CUBE),
)
"""Every recording holds these. They are unpacked together on opening: each pass over the rows costs much the same."""


def _now() -> datetime:
    """A computer whose clock is not set still makes recordings that open."""
    now = datetime.now(UTC)
    now = now.replace(microsecond=now.microsecond // 1000 * 1000)  # the rows' times are whole milliseconds too
    return min(max(now, EARLIEST), LATEST)


class _Stored(msgspec.Struct, kw_only=True):
    """The description as `docs/recording-format.md` gives it."""

    simulated: bool
    started: str
    missed_at_ends: int = 0
    builds: tuple[Build, ...]
    blocks: msgspec.Raw
    fields: msgspec.Raw
    owner: str | None = None
    player: str | None = None
    private: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Description:
    layout: Layout = STANDARD
    simulated: bool = False
    started: datetime = field(default_factory=_now)
    builds: tuple[Build, ...] = ()
    """Where the game's pointers were found."""
    owner: str | None = None
    """A random id of whoever recorded it: see `owner.py`. None in a file from before there were owners."""
    player: str | None = None
    """The name that the owner chose to give when sharing it."""
    private: tuple[str, ...] | None = ()
    """A table's blocks that were found to lead to the keyboard or into a text. None in a file too old to say."""
    missed_at_ends: int = 0
    """Ticks missed before the first or after the last that is held of a run of the game, where no gap shows them."""

    def to_json(self) -> bytes:
        content = {key: value for key, value in vars(self).items() if value is not None and key != "layout"}
        content["started"] = self.started.isoformat()
        content["blocks"] = list(self.layout.blocks.values())
        content["fields"] = self.layout.recorded_fields
        return msgspec.json.encode({"format": VERSION, **content})

    @classmethod
    def from_json(cls, data: bytes) -> "Description":
        """Raises ValueError for anything that is not a sound description."""
        try:
            stored = msgspec.json.decode(data, type=_Stored)
            layout = _layout(bytes(stored.blocks), bytes(stored.fields))
            started = datetime.fromisoformat(stored.started).astimezone(UTC)
        except (msgspec.DecodeError, RecursionError, OverflowError, OSError) as error:
            raise ValueError("a part is missing or of the wrong kind") from error
        if not EARLIEST <= started <= LATEST:
            raise ValueError("its date is impossible")
        owner, player = (_tidy(name or "")[:MAX_NAME_LENGTH] or None for name in (stored.owner, stored.player))
        missed = max(stored.missed_at_ends, 0)
        return cls(layout, stored.simulated, started, stored.builds, owner, player, stored.private, missed)


def players_name(typed: str) -> str:
    if not 0 < len(name := _tidy(typed)) <= MAX_NAME_LENGTH:
        raise CompanionError(f"A player's name must have from 1 to {MAX_NAME_LENGTH} characters.")
    return name


def _tidy(name: str) -> str:
    return " ".join(printable(name).split())


@lru_cache(maxsize=2)  # a player's recordings nearly all have the same one
def _layout(blocks_json: bytes, fields_json: bytes) -> Layout:
    blocks = msgspec.json.decode(blocks_json, type=list[Block])
    fields = msgspec.json.decode(fields_json, type=list[Field])
    if max(len(blocks), len(fields)) > MAX_FIELDS:
        raise ValueError(f"it names more than {MAX_FIELDS} fields")
    for block in blocks:
        edges = [edge for span in block.kept for edge in span]
        if not 0 < len(block.kept) <= 64 or edges != sorted(edges) or block.name == NOT_RECORDED:
            raise ValueError("a block has no name, or its spans are out of order")
    # Today's fields come first, so that one discovered since the recording is read out of it too.
    # Those whose bytes it did not keep come last, and read as unavailable.
    lacking = [replace(each, block=NOT_RECORDED) for each in STANDARD.fields.values()]
    stored = [under_a_free_name(replace(each, group=each.group[:MAX_GROUP_DEPTH])) for each in fields]
    layout = Layout(blocks, [*STANDARD.fields.values(), *stored, *lacking])
    if complaint := layout.past_limits():
        raise ValueError(complaint)
    if any(layout.fields.get(name) != STANDARD.fields[name] for name in USUAL_FIELDS):
        raise ValueError("it lacks some of the game's objects")
    return layout
