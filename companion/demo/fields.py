"""What the game's fields would show of a simulated world. Where the memory map does not say, the values are made up."""

from companion.demo.player import Frame
from companion.game.fault_mark import FAULT_MARK, FAULTY
from companion.game.layout import CUBE_FIELDS, CUBE_GRAVITY, CUBE_START_SPEED, MINI_SIZE, Action
from companion.level.model import Direction
from companion.level.paths import FINE
from companion.sim.actor import GAME_ACTIONS, Actor, Doing
from companion.sim.state import Phase

Fields = dict[str, int]

QUARTER_TURN = 131072
NO_CUBE: Fields = dict.fromkeys((name for name, *_ in CUBE_FIELDS), 0)
DIRECTIONS = {Direction.NORTH: 1, Direction.SOUTH: 2, Direction.WEST: 3, Direction.EAST: 4}
CLIMBING_DIRECTIONS = 4
KEYS = {Direction.NORTH: "key_w", Direction.WEST: "key_a", Direction.SOUTH: "key_s", Direction.EAST: "key_d"}
RENDER_SIZE, RENDER_SIZE_A_TICK = 4096, 1024
SHORT_EDGE_TICKS = 10
"""An edge no longer than this is not credited. The real snapshot shows that one of 8 ticks was not."""


def cube_fields(cube: Actor | None, key: Direction | None, before: Fields) -> Fields:
    if cube is None:
        return NO_CUBE
    action = GAME_ACTIONS.get(cube.doing, before["action"])  # at the exit it stays as it was
    climbing, falling = action == Action.CLIMBING, action == Action.FALLING
    direction = DIRECTIONS[cube.direction] + CLIMBING_DIRECTIONS * climbing if cube.direction and not falling else 0
    changed = (action, direction) != (before["action"], before["direction"])
    x, y, z = cube.position.moved(z=cube.length if cube.phase is Phase.SECOND_HALF else 0)
    size = MINI_SIZE if cube.mini else 1
    resized = {Doing.SHRINKING: cube.busy_ticks, Doing.GROWING: -cube.busy_ticks}.get(cube.doing, 0)
    balancing = cube.doing is Doing.HANGING or (before["balance_time"] > 0 and cube.in_step)
    block = cube.block
    return {
        **cube.state._asdict(),
        "action": action,
        "last_action": before["action" if changed else "last_action"],
        "direction": direction,
        "last_direction": before["direction" if changed else "last_direction"],
        "step_progress": cube.state.angle * cube.length // QUARTER_TURN,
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
        "falling_from_spawn": falling and cube.direction is None and not cube.total_steps,
    }


def world_fields(frame: Frame, player: Fields, before: Fields) -> Fields:
    """`player` is the fields of the player's cube in the same frame."""
    world, saved = frame.world, frame.world.saved
    edging = player["balance_time"] > 0
    edge_time = player["balance_time"] or before.get("edge_time", 0)
    total_edge_time = before.get("total_edge_time", 0)
    if before.get("edging") and not edging and edge_time > SHORT_EDGE_TICKS:
        total_edge_time += edge_time
    clear = world.player is not None and world.player.doing is Doing.FINISHED
    return {
        "edging": edging,
        "edge_time": edge_time,
        "total_edge_time": total_edge_time,
        "final_time": world.tick - total_edge_time if clear else 0,
        "deaths": world.deaths,
        "level_clear": clear,
        "prisms": len(world.things.prisms),
        "checkpoint": -1 if saved.checkpoint is None else saved.checkpoint,
        "checkpoint_steps_since_last_prism": saved.player.state.steps_since_last_prism,
        "checkpoint_total_steps": saved.player.total_steps,
        "checkpoint_size": MINI_SIZE if saved.player.mini else 1,
        "checkpoint_prisms": len(saved.things.prisms),
        "timer": world.tick,
        FAULT_MARK.name: FAULTY if frame.faulty else 0,
    }


def key_fields(key: Direction | None) -> Fields:
    return {name: way is key for way, name in KEYS.items()}
