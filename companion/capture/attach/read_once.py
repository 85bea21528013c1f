"""A single reading of a Cheat Engine table's entries."""

import time
from collections.abc import Sequence

from companion.capture.attach import attach, identify_patiently, in_a_level, not_the_game
from companion.capture.ticks.look import in_build
from companion.errors import CompanionError
from companion.game.build import STANDARD_BUILD
from companion.game.layout import GAME
from companion.memory.chains import resolve
from companion.memory.cheat_table.reader import Entry
from companion.memory.system import System
from companion.memory.values import Value


def read_once(system: System, pid: int | None, entries: Sequence[Entry]) -> tuple[list[Value | None], str]:
    """Each entry's value, None where it cannot be read, and what the user should know about them."""
    game = attach(system, pid)
    if game is None:
        raise not_the_game(pid) if pid else CompanionError(f"{GAME} is not running.")
    try:
        build, caveat = identify_patiently(game, time), ""
        if not build.confirmed and in_a_level(game, build):
            raise CompanionError("This build's cube is not recognised, so the table's addresses cannot be trusted.")
        if not build.confirmed:
            caveat = "No cube has been seen yet, so this build of the game is unconfirmed."
        if build.world_pointer in (None, STANDARD_BUILD.world_pointer):
            build = STANDARD_BUILD
        else:
            caveat = "This build's addresses have moved: entries that could not be confirmed are unavailable."
        values: list[Value | None] = []
        for entry in entries:
            chain = entry.chain and in_build(entry.chain, build)
            address = resolve(game.process, game.module.base, chain) if chain else None
            data = None if address is None or entry.type is None else game.process.read(address, entry.type.size)
            values.append(entry.type.decode(data) if entry.type and data else None)
        return values, caveat
    finally:
        game.process.close()
