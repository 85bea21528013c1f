"""Where EDGE keeps its values. From the EDGE wiki's memory map, by robin-mu.

A line added here appears in recordings, old ones too, and in exports and the field list. Each gives a name, an offset,
a type and a meaning. `python -m scripts.fields_page` then rewrites docs/fields.md.
"""

from enum import IntEnum

from companion.game.rows import Block, Field, Layout
from companion.memory.chains import Chain
from companion.memory.values import ValueType

GAME = "edge.exe"
WORLD_POINTER = 0x1F9064
LEVEL_POINTER = 0x1F9040
INTERFACE_POINTER = 0x1F9080
CUBE_POINTER = 0x34
OTHER_POINTER = 0x38
GO_BUTTONS = {
    "go normal": Chain(0x1F91B4, (0x64, 0x10)),
    "go bonus": Chain(0x1F91B4, (0x6C, 0x10)),
    "go extended": Chain(0x1F91B4, (0x74, 0x10)),
}
GO_CHOSEN = 2
"""What a level list's byte becomes when its "go" is chosen. From robin-mu's autosplitter, which starts a run then."""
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
INT = ValueType()
BYTE = ValueType("u8")
ACTION = ValueType(labels={action.value: action.name.lower() for action in Action})
DIRECTION = ValueType(labels=dict(enumerate([*COMPASS, *(f"climbing {way}" for way in COMPASS)], 1)))
SIZE = ValueType(labels={1: "normal", MINI_SIZE: "mini"})
SCREEN = ValueType(
    labels=dict.fromkeys(range(2, 16), "menu")
    | {16: "loading", 17: "in a level", 18: "paused", 19: "level clear"}
    | dict.fromkeys(range(20, 23), "credits")
)

WORLD_FIELDS = (
    ("tick", 0x4, INT, "Ticks spent in levels since the game was started"),
    ("timer", 0x10C, INT, "The level's timer, in ticks"),
    ("edging", 0x6C, BYTE, "Set while the cube is on an edge"),
    ("edge_time", 0x78, INT, "Ticks of the current edge"),
    ("total_edge_time", 0x108, INT, "Edge time earned in this attempt, in ticks"),
    ("final_time", 0x110, INT, "The timer less the total edge time"),
    ("deaths", 0x104, INT, "Deaths in this attempt"),
    ("level_clear", 0xB5, BYTE, "Set once the level is finished"),
    ("prisms", 0x11C, INT, "Prisms collected"),
    ("checkpoint", 0x120, INT, "The last checkpoint passed; -1 for none"),
    ("checkpoint_steps_since_last_prism", 0x124, INT, "Steps since a prism, at that checkpoint"),
    ("checkpoint_total_steps", 0x128, INT, "Total steps, at that checkpoint"),
    ("checkpoint_size", 0x12C, SIZE, "The cube's size at that checkpoint"),
    ("checkpoint_prisms", 0x130, INT, "Prisms collected, at that checkpoint"),
)
CUBE_FIELDS = (
    ("speed", 0x148, INT, "What a held key adds to the angle speed in each tick"),
    ("angle", 0x140, INT, "How far the cube has turned over in this step"),
    ("angle_speed", 0x144, INT, "What is added to the angle in each tick"),
    ("steps_since_last_prism", 0x160, INT, "The fewer, the faster the speed grows"),
    ("prism_boost_timer", 0x168, INT, "Ticks left in which steps since a prism are not counted"),
    ("action", 0x4, ACTION, "What the cube is doing"),
    ("last_action", 0x8, ACTION, "Its previous action"),
    ("direction", 0xC, DIRECTION, "The way that it is moving"),
    ("last_direction", 0x10, DIRECTION, "Its previous direction"),
    ("step_progress", 0x14, ValueType("i16"), "How far through the step it is"),
    ("x", 0x28, INT, "Its block, from NW to SE"),
    ("y", 0x2C, INT, "Its block, from NE to SW"),
    ("z", 0x30, INT, "Its height, in blocks"),
    ("fine_x", 0x4C, INT, "x in thirtieths of a block"),
    ("fine_y", 0x50, INT, "y in thirtieths of a block"),
    ("fine_z", 0x54, INT, "z in thirtieths of a block"),
    ("fall_speed", 0x60, INT, "How fast it is falling"),
    ("render_size", 0x134, INT, "The size at which it is drawn"),
    ("size", 0x138, SIZE, "Steps to a block"),
    ("step_length", 0x13C, INT, "A step, in thirtieths of a block"),
    ("start_speed", 0x14C, INT, "The speed that a movement starts from; always 4505"),
    ("total_steps", 0x164, INT, "Steps taken in this attempt"),
    ("input_axis", 0x184, INT, "The axis along which it is being steered"),
    ("input_direction", 0x188, INT, "Which way along that axis"),
    ("gravity", 0x194, INT, "The pull on the angle speed in each tick; always 2457"),
    ("balance_time", 0x1A8, INT, "How long it has been balancing"),
    ("climb_time", 0x1B4, INT, "How long it has been climbing"),
    ("falling_from_spawn", 0x1C1, BYTE, "Set in the fall with which a level begins"),
)
LEVEL_FIELDS = (
    ("level_id", 0x78, INT, "The level's number; -1 in menus and while loading"),
    ("level_prisms", 0x30, INT, "Prisms in the level"),
)
INTERFACE_FIELDS = (("screen", 0x50, SCREEN, "What the game is showing"),)
KEY_FIELDS = (
    ("key_w", 0x1F8C27, BYTE, "W is down"),
    ("key_a", 0x1F8C11, BYTE, "A is down"),
    ("key_s", 0x1F8C23, BYTE, "S is down"),
    ("key_d", 0x1F8C14, BYTE, "D is down"),
    ("key_escape", 0x1F8BEB, BYTE, "Esc is down"),
    ("key_space", 0x1F8BF0, BYTE, "Space is down"),
    ("key_enter", 0x1F8BDD, BYTE, "Enter is down"),
    ("key_shift", 0x1F8BE0, BYTE, "Shift is down"),
    # Inferred: each key above lies at the keyboard's start plus its Windows virtual-key code.
    ("key_left", 0x1F8BF5, BYTE, "The left arrow is down (its offset is inferred)"),
    ("key_up", 0x1F8BF6, BYTE, "The up arrow is down (its offset is inferred)"),
    ("key_right", 0x1F8BF7, BYTE, "The right arrow is down (its offset is inferred)"),
    ("key_down", 0x1F8BF8, BYTE, "The down arrow is down (its offset is inferred)"),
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
    blocks = []
    fields = []
    for name, chain, members, group, whole in OBJECTS:
        spans = tuple(sorted((offset, offset + kind.size) for _, offset, kind, _ in members))
        kept = ((0, -(-spans[-1][1] // 4) * 4),) if whole else spans
        blocks.append(Block(name, chain, kept))
        prefix = OTHER if name == "other" else ""
        fields += [Field(prefix + member, name, offset, kind, (group,)) for member, offset, kind, _ in members]
    # They have no fields, so they are no columns: they are read only between ticks.
    blocks += [Block(name, chain, ((0, 1),)) for name, chain in GO_BUTTONS.items()]
    return Layout(blocks, fields)


STANDARD = _standard()
MEANINGS = {
    (OTHER + name if block == "other" else name): meaning
    for block, _, members, *_ in OBJECTS
    for name, _, _, meaning in members
}
