"""What the game's fields would show of a simulated world. Where the memory map does not say, the values are made up."""

from companion.game.layout import CUBE_FIELDS, CUBE_GRAVITY, CUBE_START_SPEED, MINI_SIZE, Action
from companion.game.tick import HEADINGS, STEERING_KEYS
from companion.level.model import Direction
from companion.level.paths import FINE
from companion.sim.actor import Actor
from companion.sim.state import GAME_ACTIONS, Doing, Phase
from companion.sim.world import World

Fields = dict[str, int]

QUARTER_TURN = 131072
NO_CUBE: Fields = dict.fromkeys((name for name, *_ in CUBE_FIELDS), 0)
KEYS = {direction: letter for direction, (letter, _) in STEERING_KEYS.items()}
RENDER_SIZE, RENDER_SIZE_A_TICK = 4096, 1024
SHORT_EDGE_TICKS = 10
"""An edge no longer than this is not credited. The real snapshot shows that one of 8 ticks was not."""


def cube_fields(cube: Actor | None, key: Direction | None, before: Fields) -> Fields:
    if cube is None:
        return NO_CUBE
    motion = cube.motion
    action = before["action"] if motion.doing is Doing.FINISHED else GAME_ACTIONS[motion.doing]
    climbing, falling = action == Action.CLIMBING, action == Action.FALLING
    direction = 0
    if motion.direction and not falling:
        direction = HEADINGS.index(motion.direction) + 1 + (len(HEADINGS) if climbing else 0)
    changed = (action, direction) != (before["action"], before["direction"])
    x, y, z = cube.position.moved(z=cube.length if motion.phase is Phase.SECOND_HALF else 0)
    size = MINI_SIZE if motion.mini else 1
    resized = {Doing.SHRINKING: cube.busy_ticks, Doing.GROWING: -cube.busy_ticks}.get(motion.doing, 0)
    balancing = motion.doing is Doing.HANGING or (before["balance_time"] > 0 and motion.in_step)
    block = cube.block
    return {
        **motion.state._asdict(),
        "action": action,
        "last_action": before["action" if changed else "last_action"],
        "direction": direction,
        "last_direction": before["direction" if changed else "last_direction"],
        "step_progress": motion.state.angle * cube.length // QUARTER_TURN,
        "x": block.x,
        "y": block.y,
        "z": z // FINE,
        "fine_x": x,
        "fine_y": y,
        "fine_z": z,
        "fall_speed": max(before["fine_z"] - z, 0) if falling and cube.busy_ticks else 0,
        "render_size": RENDER_SIZE * size + RENDER_SIZE_A_TICK * resized,
        "size": size,
        "step_length": cube.length,
        "start_speed": CUBE_START_SPEED,
        "total_steps": cube.total_steps,
        "input_axis": (1 if key.dx else 2) if key else 0,
        "input_direction": key.dx + key.dy if key else -1,
        "gravity": CUBE_GRAVITY,
        "balance_time": before["balance_time"] + 1 if balancing else 0,
        "climb_time": before["climb_time"] + 1 if climbing else 0,
        "falling_from_spawn": falling and motion.direction is None and not cube.total_steps,
    }


def world_fields(world: World, player: Fields, before: Fields) -> Fields:
    """`player` is the fields of the player's cube in the same tick."""
    saved = world.saved
    edging = player["balance_time"] > 0
    edge_time = player["balance_time"] or before.get("edge_time", 0)
    total_edge_time = before.get("total_edge_time", 0)
    if before.get("edging") and not edging and edge_time > SHORT_EDGE_TICKS:
        total_edge_time += edge_time
    clear = world.player is not None and world.player.motion.doing is Doing.FINISHED
    return {
        "edging": edging,
        "edge_time": edge_time,
        "total_edge_time": total_edge_time,
        "final_time": world.tick - total_edge_time if clear else 0,
        "deaths": world.deaths,
        "level_clear": clear,
        "prisms": len(world.things.prisms),
        "checkpoint": -1 if saved.checkpoint is None else saved.checkpoint,
        "checkpoint_steps_since_last_prism": saved.player.motion.state.steps_since_last_prism,
        "checkpoint_total_steps": saved.player.total_steps,
        "checkpoint_size": MINI_SIZE if saved.player.motion.mini else 1,
        "checkpoint_prisms": len(saved.things.prisms),
        "timer": world.tick,
    }


def key_fields(key: Direction | None) -> Fields:
    return {name: way is key for way, name in KEYS.items()}
