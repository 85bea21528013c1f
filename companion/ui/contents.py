"""Every page and panel of the window. To add one, write a `Panel` (see `panel.py`) and add its line here."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple


class Place(Enum):
    """Where a layout puts a panel. Panels in one place are tabs, the first in front."""

    MAIN = auto()
    UNDER = auto()
    """Below the main place."""
    TOP = auto()
    """This and the next two make the column on the right."""
    SIDE = auto()
    FOOT = auto()


class Layout(NamedTuple):
    name: str
    stored_as: str
    hint: str
    side_width: int
    heights: Mapping[Place, int]
    """In pixels. The main place and the side take what is left."""
    apart_when_narrow: tuple[Place, ...] = ()
    """In a narrow window all other places are tabs of the main one."""


class Dock(NamedTuple):
    name: str
    maker: str
    """Its class, as `module:Class` within this package."""
    hint: str
    places: Mapping[str, Place]
    """By layout. In the others it is closed, and opens below the main place."""
    closed: bool = False
    """It waits in its place until it is asked for."""


class Page(NamedTuple):
    name: str
    maker: str
    icon: str
    hint: str
    parts: tuple[str, ...] = ()
    """Names by which something within it can be opened: see `Panel.show_part`."""


MAIN, UNDER, TOP, SIDE, FOOT = Place

# fmt: off
LAYOUTS = (
    Layout("Physics", "Physics", "The cube's five values against the simulation (Ctrl+1)", 430, {UNDER: 230, TOP: 250}),
    Layout("Race", "Run", "The level and your time (Ctrl+2)", 340, {UNDER: 300, TOP: 218, FOOT: 106}, (TOP, FOOT)),
    Layout("Research", "Research", "Tools for finding rules and fields (Ctrl+3)", 440, {UNDER: 230, TOP: 300}),
)

DOCKS = (
    Dock("Plots", "panels.plots:Plots", "Each value, tick by tick", {"Physics": MAIN, "Research": MAIN}),
    Dock("Values", "panels.readout:Readout", "The figures at the cursor", {"Physics": TOP}),
    Dock("Timer", "panels.race:Timer", "Your time, the gap, your best and the run's clock", {"Race": TOP}),
    Dock("Keys", "panels.race:HeldKeys", "The keys that are held", {"Race": FOOT}),
    Dock("Level", "panels.level:LevelPanel", "The route through the level", {"Physics": SIDE, "Race": MAIN}),
    Dock("Splits", "panels.race:Splits", "Your time at each checkpoint", {"Race": SIDE}),
    Dock("Run splits", "panels.race:RunSplits", "The whole run's time at each level", {"Race": SIDE}),
    Dock("Compare", "panels.plots:Compare", "The gap, speed and keys against the ghost's", {"Race": UNDER}, True),
    Dock("Findings", "research.shown:ShownList", "The list from Rules", {"Research": TOP, "Physics": SIDE}, True),
    Dock("Ticks", "research.ticks:Ticks", "A table of the ticks where a condition holds", {"Research": UNDER}),
    Dock("X-Y", "research.xy_plot:XYPlot", "One value against another", {"Research": UNDER}),
    Dock("Bookmarks", "panels.bookmarks:BookmarksPanel", "Your notes on ticks", {"Physics": TOP, "Research": UNDER}),
    Dock("Find", "research.find:Find", "Search the raw memory for an unknown field", {"Research": TOP}),
    Dock("Fields", "panels.fields:Fields", "Every known value", {"Physics": SIDE, "Research": SIDE}),
    Dock("Bytes", "panels.raw_bytes:RawBytes", "The game's raw memory", {"Physics": SIDE, "Research": SIDE}),
)

CLOSED_WHEN_NARROW = ("Bookmarks", "X-Y")
"""Their tabs would not fit beside the others. View > Panels still opens them."""

PAGES = (
    Page("Live", "shell.stage:Stage", "physics", "The game, or a replay"),
    Page(
        "Levels", "runner.levels_page:LevelsPage", "trophy", "Your records, and how each level is going",
        ("All levels", "Attempts", "Practise", "Compare attempts"),
    ),
    Page("Runs", "runner.runs_page:RunsPage", "flag", "Several levels in a row, split by split"),
    Page("Rules", "research.rules_page:RulesPage", "evidence", "What the game has shown, and the model"),
    Page("Simulate", "lab.what_if:SimulatePage", "calculator", "Change a press, and see what comes of it"),
)
# fmt: on
