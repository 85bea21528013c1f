"""What a recording says about itself. Recordings come from strangers, so every part is checked."""

import json
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, TypeVar

from companion.game.build import Build
from companion.game.layout import OTHER, STANDARD
from companion.game.rows import MAX_FIELDS, NOT_RECORDED, Block, Field, Layout
from companion.game.watches import under_a_free_name
from companion.memory.chains import Chain
from companion.memory.values import ValueType
from companion.recording.chunks import VERSION
from companion.sim.state import VALUES
from companion.text import printable

MAX_DESCRIPTION_SIZE = 8 * 2**20
MAX_GROUP_DEPTH = 60
FIRST_YEAR, LAST_YEAR = 1971, 2499
MAX_NAME_LENGTH = 64
"""Of an owner's id and of a player's name."""
T = TypeVar("T")

_OF_EACH_CUBE = (*VALUES, "action", "direction", "size", "input_axis", "input_direction", "balance_time")
USUAL_FIELDS = (
    *("tick", "timer", "edging", "deaths", "prisms", "screen", "level_id", "level_prisms", "level_clear"),
    *("checkpoint", "total_edge_time", "final_time", "x", "y", "z", "fine_x", "fine_y", "total_steps"),
    *_OF_EACH_CUBE,
    *(OTHER + name for name in _OF_EACH_CUBE),
)
"""Every recording holds these. They are unpacked together on opening: each pass over the rows costs much the same."""


def _now() -> datetime:
    """A computer whose clock is not set still makes recordings that open."""
    now = datetime.now(UTC)
    now = now.replace(microsecond=now.microsecond // 1000 * 1000)  # the rows' times are whole milliseconds too
    return min(max(now, datetime(FIRST_YEAR, 1, 2, tzinfo=UTC)), datetime(LAST_YEAR, 1, 1, tzinfo=UTC))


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
        content = {
            "format": VERSION,
            "simulated": self.simulated,
            "started": self.started.isoformat(),
            "missed_at_ends": self.missed_at_ends,
            "builds": [asdict(build) for build in self.builds],
            "blocks": [asdict(block) for block in self.layout.blocks.values()],
            "fields": [field_to_json(each) for each in self.layout.recorded_fields],
        }
        optional = {"owner": self.owner, "player": self.player, "private": self.private}
        content |= {key: value for key, value in optional.items() if value is not None}
        return json.dumps(content, separators=(",", ":")).encode()

    @classmethod
    def from_json(cls, data: bytes) -> "Description":
        """Raises ValueError for anything that is not a sound description."""
        try:
            content = json.loads(data)
            started = datetime.fromisoformat(content["started"]).astimezone(UTC)
            if not FIRST_YEAR <= started.year <= LAST_YEAR:
                raise ValueError("its date is impossible")
            return cls(
                _layout(json.dumps([content["blocks"], content["fields"]])),
                _checked(content["simulated"], bool),
                started,
                tuple(_build(build) for build in content["builds"]),
                _name(content.get("owner")),
                _name(content.get("player")),
                tuple(map(_text, _checked(content["private"], list))) if "private" in content else None,
                max(_checked(content.get("missed_at_ends", 0), int), 0),
            )
        except (
            KeyError,
            TypeError,
            IndexError,
            AttributeError,
            RecursionError,
            OverflowError,
            OSError,
        ) as error:
            raise ValueError("a part is missing or of the wrong kind") from error


def field_to_json(each: Field) -> dict[str, Any]:
    default = vars(ValueType())
    differing = {key: value for key, value in vars(each.type).items() if value != default[key]}
    return vars(each) | {"type": differing}


def _checked(value: Any, kind: type[T]) -> T:
    if type(value) is not kind or (isinstance(value, int) and value.bit_length() > 64):
        raise TypeError(kind)
    return value


def _text(value: Any) -> str:
    # JSON can spell half a surrogate pair, which no file or terminal accepts.
    return _checked(value, str).encode(errors="replace").decode()


def _name(value: Any) -> str | None:
    return None if value is None else tidy_name(_text(value))[:MAX_NAME_LENGTH] or None


def tidy_name(name: str) -> str:
    """On one line, with nothing that a terminal would obey."""
    return " ".join(printable(name, " ").split())


def _build(content: dict[str, Any]) -> Build:
    return Build(**{key: None if at is None else _checked(at, int) for key, at in content.items()})


def _block(content: dict[str, Any]) -> Block:
    start, offsets, in_module = content["chain"]
    chain = Chain(_checked(start, int), tuple(_checked(at, int) for at in offsets), _checked(in_module, bool))
    kept = tuple((_checked(low, int), _checked(high, int)) for low, high in content["kept"])
    edges = [edge for span in kept for edge in span]
    if not 0 < len(kept) <= 64 or edges != sorted(edges):
        raise ValueError("a block's spans are out of order")
    if content["name"] == NOT_RECORDED:
        raise ValueError("a block has no name")
    return Block(_text(content["name"]), chain, kept)


def field_from_json(content: dict[str, Any]) -> Field:
    kind = dict(content["type"])
    labels = {int(value): _text(label) for value, label in kind.pop("labels", {}).items()}
    default = vars(ValueType())
    value_type = ValueType(labels=labels, **{key: _checked(kind[key], type(default[key])) for key in kind})
    group = tuple(map(_text, content["group"][:MAX_GROUP_DEPTH]))
    return Field(_text(content["name"]), _text(content["block"]), _checked(content["offset"], int), value_type, group)


@lru_cache(maxsize=2)  # a player's recordings nearly all have the same one
def _layout(text: str) -> Layout:
    blocks, fields = json.loads(text)
    if max(len(blocks), len(fields)) > MAX_FIELDS:
        raise ValueError(f"it names more than {MAX_FIELDS} fields")
    # Today's fields come first, so that one discovered since the recording is read out of it too.
    # Those whose bytes it did not keep come last, and read as unavailable.
    lacking = [replace(each, block=NOT_RECORDED) for each in STANDARD.fields.values()]
    stored = [under_a_free_name(field_from_json(each)) for each in fields]
    layout = Layout(map(_block, blocks), [*STANDARD.fields.values(), *stored, *lacking])
    if complaint := layout.past_limits():
        raise ValueError(complaint)
    if any(layout.fields.get(name) != STANDARD.fields[name] for name in USUAL_FIELDS):
        raise ValueError("it lacks some of the game's objects")
    return layout
