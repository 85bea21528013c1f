"""Where EDGE keeps its values. From the EDGE wiki's memory map, by robin-mu.

A line added here appears in recordings, old ones too, and in exports and the field list.
"""

from enum import IntEnum

from companion.game.rows import Block, Field, Layout
from companion.memory.chains import Chain
from companion.memory.values import ValueType

GAME = "edge.exe"
WORLD_POINTER, LEVEL_POINTER, INTERFACE_POINTER = 0x1F9064, 0x1F9040, 0x1F9080
CUBE_POINTER, OTHER_POINTER = 0x34, 0x38
KEYBOARD = range(0x1F8BD0, 0x1F8CD0)
"""One byte for each key. Nothing in it is recorded outside a level."""

CUBE_START_SPEED, CUBE_GRAVITY, BLOCK_LENGTH = 4505, 2457, 30
"""Every cube holds these, which is how one is recognised."""
MINI_SIZE = 3
OTHER = "other_"


class Action(IntEnum):
    STANDING = 0
    MOVING = 1
    CLIMBING = 2
    FALLING = 3
    SHRINKING = 6
    GROWING = 7


class Screen(IntEnum):
    FIRST_MENU = 2
    LOADING = 16
    LEVEL = 17
    PAUSED = 18
    CLEAR = 19
    LAST_CREDITS = 22


COMPASS = ("NE", "SW", "NW", "SE")
INT, BYTE = ValueType(), ValueType("u8")
ACTION = ValueType(labels={action.value: action.name.lower() for action in Action})
DIRECTION = ValueType(labels=dict(enumerate([*COMPASS, *(f"climbing {way}" for way in COMPASS)], 1)))
SIZE = ValueType(labels={1: "normal", MINI_SIZE: "mini"})
SCREEN = ValueType(
    labels=dict.fromkeys(range(2, 16), "menu")
    | {16: "loading", 17: "in a level", 18: "paused", 19: "level clear"}
    | dict.fromkeys(range(20, 23), "credits")
)

WORLD_FIELDS = (
    ("tick", 0x4, INT),
    ("timer", 0x10C, INT),
    ("edging", 0x6C, BYTE),
    ("edge_time", 0x78, INT),
    ("total_edge_time", 0x108, INT),
    ("final_time", 0x110, INT),
    ("deaths", 0x104, INT),
    ("level_clear", 0xB5, BYTE),
    ("prisms", 0x11C, INT),
    ("checkpoint", 0x120, INT),
    ("checkpoint_steps_since_last_prism", 0x124, INT),
    ("checkpoint_total_steps", 0x128, INT),
    ("checkpoint_size", 0x12C, SIZE),
    ("checkpoint_prisms", 0x130, INT),
)
CUBE_FIELDS = (
    ("speed", 0x148, INT),
    ("angle", 0x140, INT),
    ("angle_speed", 0x144, INT),
    ("steps_since_last_prism", 0x160, INT),
    ("prism_boost_timer", 0x168, INT),
    ("action", 0x4, ACTION),
    ("last_action", 0x8, ACTION),
    ("direction", 0xC, DIRECTION),
    ("last_direction", 0x10, DIRECTION),
    ("step_progress", 0x14, ValueType("i16")),
    ("x", 0x28, INT),
    ("y", 0x2C, INT),
    ("z", 0x30, INT),
    ("fine_x", 0x4C, INT),
    ("fine_y", 0x50, INT),
    ("fine_z", 0x54, INT),
    ("fall_speed", 0x60, INT),
    ("render_size", 0x134, INT),
    ("size", 0x138, SIZE),
    ("step_length", 0x13C, INT),
    ("start_speed", 0x14C, INT),
    ("total_steps", 0x164, INT),
    ("input_axis", 0x184, INT),
    ("input_direction", 0x188, INT),
    ("gravity", 0x194, INT),
    ("balance_time", 0x1A8, INT),
    ("climb_time", 0x1B4, INT),
    ("falling_from_spawn", 0x1C1, BYTE),
)
LEVEL_FIELDS = (("level_id", 0x78, INT), ("level_prisms", 0x30, INT))
INTERFACE_FIELDS = (("screen", 0x50, SCREEN),)
KEY_FIELDS = (
    ("key_w", 0x1F8C27, BYTE),
    ("key_a", 0x1F8C11, BYTE),
    ("key_s", 0x1F8C23, BYTE),
    ("key_d", 0x1F8C14, BYTE),
    ("key_escape", 0x1F8BEB, BYTE),
    ("key_space", 0x1F8BF0, BYTE),
    ("key_enter", 0x1F8BDD, BYTE),
    ("key_shift", 0x1F8BE0, BYTE),
    # Inferred: each key above lies at the keyboard's start plus its Windows virtual-key code.
    ("key_left", 0x1F8BF5, BYTE),
    ("key_up", 0x1F8BF6, BYTE),
    ("key_right", 0x1F8BF7, BYTE),
    ("key_down", 0x1F8BF8, BYTE),
)

# Objects kept whole let unknown fields be found later. The others could hold a path, the
# player's name or other keys, so only their named fields are kept.
OBJECTS = (
    ("world", Chain(WORLD_POINTER, (0,)), WORLD_FIELDS, "World", True),
    ("cube", Chain(WORLD_POINTER, (CUBE_POINTER, 0)), CUBE_FIELDS, "Cube", True),
    ("other", Chain(WORLD_POINTER, (OTHER_POINTER, 0)), CUBE_FIELDS, "Other cube", True),
    ("level", Chain(LEVEL_POINTER, (0,)), LEVEL_FIELDS, "Level", False),
    ("interface", Chain(INTERFACE_POINTER, (0,)), INTERFACE_FIELDS, "Level", False),
    ("keys", Chain(0), KEY_FIELDS, "Keys", False),
)


def _standard() -> Layout:
    blocks, fields = [], []
    for name, chain, members, group, whole in OBJECTS:
        spans = tuple(sorted((offset, offset + kind.size) for _, offset, kind in members))
        kept = ((0, -(-spans[-1][1] // 4) * 4),) if whole else spans
        blocks.append(Block(name, chain, kept))
        prefix = OTHER if name == "other" else ""
        fields += [Field(prefix + member, name, offset, kind, (group,)) for member, offset, kind in members]
    return Layout(blocks, fields)


STANDARD = _standard()
