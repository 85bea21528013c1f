"""`watch`: live ticks as lines of JSON, or as a panel."""

import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from companion.api import Tick
from companion.capture.messages import Stage, Status
from companion.cli.output import plain, say
from companion.errors import CompanionError
from companion.export.lines import finite
from companion.game.layout import STANDARD
from companion.game.rows import Layout
from companion.level.catalogue import Levels
from companion.opening.levels import known_levels
from companion.recording.timeline import MAX_GAP
from companion.sim.state import VALUES
from companion.times import game_time, played_time

if TYPE_CHECKING:
    from rich.table import Table

REDRAW_SECONDS = 0.1
PLAIN_SECONDS = 1.0
_ENCODER = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False)


def _ticks(events: Iterator[Tick | Status]) -> Iterator[Tick]:
    said = ""
    for event in events:
        if not isinstance(event, Status):
            yield event
        elif event.stage is Stage.REFUSED:
            raise CompanionError(event.problem)
        elif event.sentence() != said:
            say(said := event.sentence())


def _json_line(tick: Tick) -> str:
    try:
        return _ENCODER.encode(tick)
    except ValueError:
        return _json_line({name: finite(value) for name, value in tick.items()})


def print_lines(events: Iterator[Tick | Status]) -> None:
    for tick in _ticks(events):
        sys.stdout.write(_json_line(tick) + "\n")
        sys.stdout.flush()


def show_panel(events: Iterator[Tick | Status], layout: Layout) -> None:
    """Redrawn in place on a terminal; printed once a second into a pipe."""
    from rich.console import Console
    from rich.live import Live

    class Output(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # rich would exit with 1, which here means mismatches

    console = Output(markup=False, emoji=False, highlight=False)
    counts = Counter[str]()
    levels = known_levels()
    previous = None
    shown_at = float("-inf")
    with Live(console=console, auto_refresh=False) as live:
        for tick in _ticks(events):
            counter = int(tick["tick"] or 0)
            counts[str(tick["verdict"])] += "revised" not in tick
            counts["missed"] += counter - previous - 1 if previous and 0 < counter - previous <= MAX_GAP else 0
            previous = counter
            if time.perf_counter() - shown_at >= (REDRAW_SECONDS if console.is_terminal else PLAIN_SECONDS):
                shown_at = time.perf_counter()
                panel = _panel(tick, counts, layout, levels)
                if console.is_terminal:
                    live.update(panel, refresh=True)
                else:
                    console.print(panel)


def _panel(tick: Tick, counts: Counter[str], layout: Layout, levels: Levels) -> "Table":
    from rich import box
    from rich.table import Column, Table

    timer = int(tick["timer"] or 0)
    level_id = tick["level_id"]
    name = levels.info(None if level_id is None else int(level_id)).name
    verdict = f"{tick['verdict']} ({tick['reason']})" if tick["reason"] else tick["verdict"]
    title = f"{plain(name)}  {game_time(timer)} ({played_time(timer)} played)"
    table = Table(
        "Value",
        *(Column(heading, justify="right", min_width=10) for heading in ("Live", "Predicted", "Other cube")),
        title=f"SIMULATED  {title}" if tick["simulated"] else title,
        caption=f"tick {tick['tick']}: {verdict}\n"
        + ", ".join(f"{counts[word]} {word}" for word in ("match", "mismatch", "unmodelled", "missed")),
        box=box.SIMPLE_HEAD,
    )
    for value in VALUES:
        cells = (tick[prefix + value] for prefix in ("", "predicted_", "other_"))
        table.add_row(value.replace("_", " "), *("-" if cell is None else str(cell) for cell in cells))
    for name, field in layout.fields.items():
        if name not in STANDARD.fields:
            cell = tick[name]
            table.add_row(plain(name), "unavailable" if cell is None else plain(field.type.show(cell)))
    return table
