"""The commands that take a level file."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from companion.cli import options
from companion.cli.output import plain, print_csv, print_json, say
from companion.errors import CompanionError
from companion.files import already_exists

if TYPE_CHECKING:
    from companion.sim.world import World


@click.command()
@click.argument("file", type=Path, metavar="FILE.bin")
@options.as_json
def level(file: Path, as_json: bool) -> None:
    """Print what a file from the game's levels folder holds."""
    from companion.level.file import read_level

    found = read_level(file)
    content: dict[str, Any] = {
        **{name: getattr(found, name) for name in ("id", "name", "size", "spawn", "exit", "thresholds")},
        "prisms": [each.position for each in found.prisms],
        "checkpoints": [each.position for each in found.checkpoints],
        "platforms": [[stop.position for stop in each.waypoints] for each in found.platforms],
        "falling_platforms": [each.position for each in found.falling_platforms],
        "resizers": [{"position": each.position, "grows": each.grows} for each in found.resizers],
        "bumpers": [each.position for each in found.bumpers],
        "buttons": [each._asdict() for each in found.buttons],
        "scripts": [
            {"cube": number, "dark": cube.dark, "start": cube.start, "ticks": cube.script[-1].tick}
            for number, cube in enumerate(found.other_cubes[index] for index in found.scripted_cubes())
        ],
    }
    if as_json:
        print_json(content)
        return

    def points(places: list[tuple[int, ...]]) -> str:
        return "  ".join(",".join(map(str, place)) for place in places)

    print(f"{plain(found.name)} (id {found.id}), {' x '.join(map(str, found.size))} blocks")
    print(f"Spawn {points([found.spawn])}; exit {points([found.exit])}")
    print(f"Thresholds for S+, S, A, B and C, as the file has them: {', '.join(map(str, found.thresholds))}")
    for name in ("prisms", "checkpoints"):
        print(f"{name.capitalize()} ({len(content[name])}): {points(content[name])}")
    print(
        f"Moving platforms: {len(found.platforms)}; falling platforms: {len(found.falling_platforms)}; "
        f"resizers: {len(found.resizers)}; buttons: {len(found.buttons)}; bumpers: {len(found.bumpers)}"
    )
    for each in content["scripts"]:
        kind = "darkcube" if each["dark"] else "holocube"
        print(f"Key script for play --cube {each['cube']}: a {kind} that starts at {points([each['start']])}")


KEYS_HELP = """\b
Typed keys are a list such as "east 20, wait 5, north 3 steps":
  east 20        hold that key for 20 ticks
  east 3 steps   hold it until 3 steps or climbs have landed (or: 3 blocks)
  east           one step
  wait 5         no key for 5 ticks (or: stop 5)
  let go         no key until the cube is at rest
  flat 4         4 more steps the same way, at first east (or: climb 4)
  hold 6         6 more ticks the same way
  turn           go on to the right

The directions are north, east, south and west; n, e, s and w; or the arrows up, right, down and left, in that order.
Letter case and separators do not matter: "E20 wait5 N8" will do, and # begins a comment. The keys begin once the cube
has dropped in from the spawn point, and may take up to an hour. Nobody knows what the opposite key does in mid-step, so
the rows end there: to go back, type "east 20, let go, west 20".
"""


@click.command(epilog=KEYS_HELP)
@click.argument("file", type=Path, metavar="LEVEL.bin")
@click.option("--cube", type=int, metavar="N", help="Play the Nth other cube that has key events, from 0.")
@click.option("--keys", metavar="TEXT", help="Play the player's cube on typed keys.")
@options.path("--keys-file", metavar="FILE.keys", help="The same from a file, such as export writes.")
@options.output("-o", "--output", metavar="OUT.edgerec", help="Write a simulated recording, to replay or race.")
@options.flag("--plot", help="Also show the route on the level, in a window.")
@options.model
@options.force
def play(
    file: Path,
    cube: int | None,
    keys: str | None,
    keys_file: Path | None,
    output: Path | None,
    plot: bool,
    model: Path | None,
    force: bool,
) -> None:
    """Simulate typed keys, or a level's own key script, and print each tick as CSV.

    A row holds the updates done, the cube's block, its five values, what it is doing, the key held, and the guessed
    rules that the tick needed. Where nobody knows what the game does next, the rows end with a message.
    """
    from companion.level.file import read_level
    from companion.sim.language import parse_route, read_keys
    from companion.sim.model_file import load_model
    from companion.sim.play import NotKnown, play_keys, play_script
    from companion.sim.state import VALUES

    if sum(each is not None for each in (cube, keys, keys_file)) != 1:
        raise CompanionError("Give either --cube N, --keys TEXT or --keys-file FILE. See edge-companion play --help.")
    if output and cube is not None:
        raise CompanionError("A recording is of the player's cube, so -o goes with typed keys and not with --cube.")
    if output and output.exists() and not force:
        raise already_exists(output)
    found = read_level(file)
    loaded = load_model(model)
    if cube is None:
        worlds = play_keys(found, parse_route(read_keys(keys_file) if keys_file else keys or ""), loaded)
    else:
        worlds = play_script(found, cube, loaded)
    played: list[World] = []

    def rows() -> Iterator[list[object]]:
        for world in worlds:
            played.append(world)
            yield _row(world)

    try:
        print_csv(["tick", "x", "y", "z", *VALUES, "doing", "key", "guessed_rules"], rows())
    except NotKnown as reason:
        say(f"The simulation stops here. {reason}")
    if output:
        from companion.capture.simulated import record_played

        record_played(output, found, played, overwrite=force)
        say(f"Wrote a simulated recording to {output}")
    if plot:
        from companion.ui.start import run_play_window

        sys.stdout.flush()
        run_play_window(found, played, loaded.constants)


def _row(world: "World") -> list[object]:
    cube = world.main_cube
    key = world.script.key if cube.motion.scripted and world.script else world.key
    guessed = "; ".join(rule.title for rule in cube.rules if rule.is_unsure)
    return [world.tick, *cube.block, *cube.motion.state, cube.motion.doing, key.name.lower() if key else "", guessed]
