"""Why attaching does or does not work, step by step. The report holds no path and no user name."""

import platform
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import NamedTuple

from companion.capture.attach import Clock, Game, attach, identify_patiently, in_a_level, not_the_game
from companion.errors import CompanionError
from companion.game.build import Build, read_field
from companion.game.layout import CUBE_POINTER, GAME, OTHER_POINTER, SCREEN, WORLD_POINTER, Screen
from companion.memory.chains import read_pointer
from companion.memory.reader import FORCE_PROTON, AccessDenied, NativeBuild
from companion.memory.system import System

WATCH_SECONDS = 0.3
ENTER_A_LEVEL = "Enter a level and run this check again. If you are in one, send us this report."
UNSUPPORTED = "This build of the game is not supported yet: send us this report, and say where the game is from."


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str
    cure: str = ""


@dataclass
class Diagnosis:
    steps: list[Check] = field(default_factory=list)
    attached: bool = False
    """Whether the game can be read and its cube is recognised."""
    pid: int | None = None
    world_pointer: int | None = None

    def text(self) -> str:
        system = f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
        lines = [f"EDGE Companion {version('edge-companion')} on {system}", ""]
        lines += [f"{'ok  ' if step.ok else 'FAIL'}  {step.name}: {step.detail}" for step in self.steps]
        failed = next((step for step in self.steps if not step.ok), None)
        return "\n".join([*lines, "", f"What to do: {failed.cure}" if failed else "Everything works."])


def diagnose(system: Callable[[], System], pid: int | None = None, clock: Clock = time) -> Diagnosis:
    diagnosis = Diagnosis()
    game = _open(system, pid, diagnosis)
    if game is None:
        return diagnosis
    try:
        build = identify_patiently(game, clock)
        diagnosis.attached, diagnosis.world_pointer = build.confirmed, build.world_pointer
        for step in _inspect(game, build, clock):
            diagnosis.steps.append(step)
            if not step.ok and not build.confirmed:
                break
    finally:
        game.process.close()
    return diagnosis


def _open(make_system: Callable[[], System], pid: int | None, diagnosis: Diagnosis) -> Game | None:
    add = diagnosis.steps.append
    try:
        system = make_system()
    except CompanionError as error:
        add(Check("System", False, "attaching is not possible here", str(error)))
        return None
    game, denied = None, None
    try:
        pids = [pid] if pid is not None else system.find()
        game = attach(system, pid)
    except NativeBuild:
        add(Check("Process", False, "EDGE's Linux build is running, and it cannot be read", FORCE_PROTON))
        return None
    except AccessDenied as error:
        denied = error
    except CompanionError as error:
        add(Check("Process", False, str(error), "Check the process id, or leave --pid out."))
        return None
    if not (pids or game):
        add(Check("Process", False, f"{GAME} is not running", "Start EDGE, then run this check again."))
        return None
    diagnosis.pid = game.process.pid if game else pids[0]
    others = f", the newest of {len(pids)} (choose another with --pid)" if len(pids) > 1 else ""
    add(Check("Process", True, f"id {diagnosis.pid}{others}"))
    add(Check("Rights", not denied, "access denied" if denied else "may read, cannot write", str(denied or "")))
    if game:
        add(Check("Module", True, f"{game.module.size:#x} bytes at {game.module.base:#x}"))
    elif not denied:
        cure = f"If the game has only just started, try again. Otherwise: {not_the_game(diagnosis.pid)}"
        add(Check("Module", False, "no 32-bit Windows program is loaded in it", cure))
    return game


def _inspect(game: Game, build: Build, clock: Clock) -> Iterator[Check]:
    process, base = game.process, game.module.base
    cure = UNSUPPORTED if in_a_level(game, build) else ENTER_A_LEVEL

    def hop(name: str, label: str, address: int) -> Check:
        pointer = read_pointer(process, address)
        if pointer and process.read(pointer, 4):
            return Check(name, True, f"[{label}] = {pointer:08X}")
        return Check(name, False, f"[{label}] is " + (f"{pointer:08X}, unreadable" if pointer else "null"), cure)

    root = WORLD_POINTER if build.world_pointer is None else build.world_pointer
    world = read_pointer(process, base + root)
    step = hop("World pointer", f"{GAME}+{root:X}", base + root)
    yield step if root == WORLD_POINTER else step._replace(detail=f"{step.detail}, found by searching")
    yield hop("Cube pointer", f"world+{CUBE_POINTER:X}", world + CUBE_POINTER)
    names = ("start_speed", "gravity", "size", "step_length")
    seen = ", ".join(f"{name.replace('_', ' ')} {read_field(process, base, root, name)}" for name in names)
    yield Check("Cube's signature", build.confirmed, seen, "" if build.confirmed else cure)
    yield hop("Other cube pointer", f"world+{OTHER_POINTER:X}", world + OTHER_POINTER)
    for name, at in (("Level pointer", build.level_pointer), ("Interface pointer", build.interface_pointer)):
        unavailable = "The cube is still read, but this part is unavailable in this build. Send us this report."
        yield (
            Check(name, False, "not confirmed", unavailable) if at is None else hop(name, f"{GAME}+{at:X}", base + at)
        )

    before = read_field(process, base, root, "tick")
    clock.sleep(WATCH_SECONDS)
    after = read_field(process, base, root, "tick")
    screen = build.interface_pointer and read_field(process, base, build.interface_pointer, "screen")
    if before is not None and after is not None and after > before:
        yield Check("Ticks", True, f"{after - before} in {WATCH_SECONDS} s")
    elif screen and screen != Screen.LEVEL:
        yield Check("Ticks", True, f"none, as expected on screen {SCREEN.show(screen)}")
    else:
        yield Check("Ticks", False, "the counter stands still", "The game stops while minimised: bring it back up.")
