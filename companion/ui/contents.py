"""Every page and panel of the window. To add one, write a `Panel` (see `panel.py`) and add its line here."""

from collections.abc import Mapping
from enum import Enum, auto
from pkgutil import resolve_name
from typing import NamedTuple

from companion.ui.panel import Context, Panel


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
    icon: str
    hint: str
    side_width: int
    heights: Mapping[Place, int]
    """In pixels. The main place and the side take what is left."""
    apart_when_narrow: tuple[Place, ...] = ()
    """In a narrow window all other places are tabs of the main one."""
    foot_when_tall: tuple[str, ...] = ()
    """Panels that a tall window has room to show at the foot, instead of behind a tab."""


class Dock(NamedTuple):
    name: str
    maker: str
    """Its class, as `module:Class` within this package."""
    hint: str
    places: Mapping[str, Place]
    """By layout. In the others it is closed until the user opens it."""


class Page(NamedTuple):
    name: str
    maker: str
    icon: str
    hint: str
    """Shown beside its title."""
    promise: str = ""
    """For a page that is blank until there is an attempt: what it will show then."""


MAIN, UNDER, TOP, SIDE, FOOT = Place

# fmt: off
LAYOUTS = (
    Layout(
        "Physics", "physics", "The cube's five values against what the rules predict", 430, {TOP: 296},
    ),
    Layout("Run", "cube", "The level, your time, splits and keys", 340, {TOP: 192, FOOT: 112}, (TOP, FOOT)),
    Layout("Research", "research", "Tools for finding rules and fields", 440, {UNDER: 270, TOP: 325}),
)

DOCKS = (
    Dock("Plots", "panels.plots:Plots", "Each value, tick by tick", {"Physics": MAIN, "Research": MAIN}),
    Dock("Values", "panels.readout:Readout", "The figures at the cursor", {"Physics": TOP}),
    Dock("Timer", "panels.timer:Timer", "Your time, and the gap to the ghost", {"Run": TOP}),
    Dock("Keys", "panels.held_keys:HeldKeys", "The keys that are held", {"Run": FOOT}),
    Dock("Findings", "research.shown:ShownList", "What the game has shown", {"Research": TOP}),
    Dock("Level", "panels.level:LevelPanel", "The route through the level", {"Physics": SIDE, "Run": MAIN}),
    Dock("Splits", "panels.splits:Splits", "Your time at each checkpoint", {"Run": SIDE}),
    Dock("Ticks", "research.ticks:Ticks", "A table of the ticks where a condition holds", {"Research": UNDER}),
    Dock("X-Y", "research.xy_plot:XYPlot", "One value against another", {"Research": UNDER}),
    Dock("Bookmarks", "panels.bookmarks:BookmarksPanel", "Your notes on ticks", {"Physics": TOP, "Research": UNDER}),
    Dock("Fields", "panels.fields:Fields", "Every known value", {"Physics": SIDE, "Research": SIDE}),
    Dock("Bytes", "panels.raw_bytes:RawBytes", "The game's raw memory", {"Physics": SIDE, "Research": SIDE}),
    Dock("Find", "research.find:Find", "Search the raw memory for an unknown field", {"Research": SIDE}),
)

CLOSED_WHEN_NARROW = ("Bookmarks", "X-Y")
"""Their tabs would not fit beside the others. View > Panels still opens them."""

RUNNER_PAGES = (
    Page(
        "Attempts", "runner.attempts_page:AttemptsPage", "list", "Every go at a level, and where its time went",
        "Each go at a level is listed here, with its time, its splits and the moments that cost you most.",
    ),
    Page(
        "Progress", "runner.progress_page:ProgressPage", "progress", "How a level is going, and what to practise",
        "This page charts your times on a level, marks where you die, and says what to practise next.",
    ),
    Page(
        "Compare", "runner.compare_page:ComparePage", "compare", "One attempt against another, or against a ghost",
        "This page plays two attempts side by side, and shows where one gains on the other.",
    ),
    Page("Records", "runner.records_page:RecordsPage", "trophy", "Every level's best times and rank"),
    Page("Runs", "runner.runs_page:RunsPage", "flag", "Several levels in a row, split by split"),
)

PHYSICS_PAGES = (
    Page("Rules", "research.rules_page:RulesPage", "evidence", "What the game has shown, and the model to change"),
    Page("Simulate", "lab.simulate_page:SimulatePage", "calculator", "Change a press, and see what comes of it"),
)
# fmt: on

PAGES = (*RUNNER_PAGES, *PHYSICS_PAGES)


def build(entry: Dock | Page, context: Context) -> Panel:
    panel: Panel = resolve_name(f"companion.ui.{entry.maker}")(context)
    return panel
