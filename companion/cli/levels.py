"""The commands that take a level file."""

from pathlib import Path
from typing import Any

import click

from companion.cli import options
from companion.cli.output import plain, print_json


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
        f"resizers: {len(found.resizers)}"
    )
