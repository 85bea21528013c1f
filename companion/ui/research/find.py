"""Finding where the game keeps something. A click on a place plots it."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit

from companion.game.rows import Field
from companion.memory.values import ValueType
from companion.recording import named_fields
from companion.research.finding_fields import Place, find_places
from companion.ui import theme
from companion.ui.dialogs import reporting
from companion.ui.jobs import Job
from companion.ui.panel import Context
from companion.ui.research.expression_box import ExpressionBox
from companion.ui.research.tool import Tool
from companion.ui.widgets import Cell, Column, Line, Table, button, choice, column, row, tooltip

CHANGES_WHEN, FOLLOWS, ALIVE = range(3)
WAYS = ("Changes when", "Follows", "Ever changes")
EXAMPLES = ("diff(prisms) > 0", "angle", "Every unnamed place")
INVITATION = "Say when the thing that you seek changes, or what it follows, and press Find."


class Find(Tool):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.places: list[Place] = []
        self._job: Job | None = None
        self._plotted = ""
        self.way = choice(WAYS, self._choose_way)
        self.box = ExpressionBox(self.source, EXAMPLES[CHANGES_WHEN])
        self.box.returnPressed.connect(self.search)
        self.find_button = button("Find", self.search, "Rank the places in the cubes' and the world's bytes.")
        score = Column("Score", numeric=True, hint="From 0 to 1, where 1 is a perfect fit")
        self.table = Table([score, Column("Place", hint="The offset is in hex"), "Type", "Name"], empty=INVITATION)
        self.table.chosen.connect(self._plot)
        self.table.current_changed.connect(self._plot)
        self.detail = Line(faint=True, scale=theme.SMALL)
        self.unnamed = QCheckBox("Only unnamed")
        self.unnamed.setToolTip(tooltip("Leave out the fields that are already known."))
        self.unnamed.clicked.connect(self.search)
        self.name = QLineEdit(placeholderText="A name for the chosen place")
        name_it = reporting(self, self._name)
        self.name.returnPressed.connect(name_it)
        self.name_button = button("Name", name_it, "The name is kept for every recording.")
        top = row(self.way, self.box, self.find_button, grow=self.box)
        foot = row(self.unnamed, self.name, self.name_button, grow=self.name)
        self.setLayout(column(top, self.box.problem, self.table, self.detail, foot, margin=6, grow=self.table))
        self.workspace.source_changed.connect(self._clear, max_args=0)
        self.follow(lambda: self._show(self.places, self.table.empty))

    def search(self) -> None:
        way = self.way.currentIndex()
        if way != ALIVE and not self.box.text().strip():
            self.box.show_text(EXAMPLES[way])
        if way == ALIVE or self.box.read():
            when, follows = (self.box.text() if way == each else None for each in (CHANGES_WHEN, FOLLOWS))
            self._clear("Searching…")
            work = partial(find_places, when=when, follows=follows, unnamed=self.unnamed.isChecked())
            self._job = self.in_background("Searching the bytes…", work, self._show, self._clear)

    def _choose_way(self, way: int) -> None:
        self.box.setPlaceholderText(EXAMPLES[way])
        self.box.setEnabled(way != ALIVE)
        self.box.show_text("")
        if way == ALIVE:
            self.search()

    def _clear(self, saying: str = INVITATION) -> None:
        if self._job:
            self._job.cancel()
        self._show([], saying)

    def _show(self, places: list[Place], empty: str = "No place in the recorded bytes fits.") -> None:
        self.places, self.table.empty, colours = places, empty, theme.current()
        self.table.show_rows(
            [
                (
                    Cell(f"{place.score:.2f}", place.score, bar=place.score, hint=place.detail),
                    f"{place.block}+{place.offset:X}",
                    place.type,
                    place.field or Cell("unnamed", colour=colours.accent),
                )
                for place in places
            ]
        )
        self.detail.show_text("Click a place to plot it." if places else "")
        self.name.setEnabled(False)
        self.name_button.setEnabled(False)

    def _plot(self, number: int) -> None:
        """Going down the list swaps one lane, and does not pile them up."""
        place, plots = self.places[number], self.workspace.plots
        if place.name != self._plotted:
            plots.plot(self._plotted, shown=False)
            self._plotted = "" if place.name in plots.plotted else place.name
        plots.plot(place.name, shown=True)
        self.detail.show_text(f"It {place.detail}.")
        self.name.setEnabled(place.field is None)
        self.name_button.setEnabled(place.field is None)

    def _name(self) -> None:
        if (number := self.table.current) is None:
            return
        place = self.places[number]
        name = self.name.text().strip() or place.name
        self.workspace.fields.name(Field(name, place.block, place.offset, ValueType(place.type), named_fields.GROUP))
        self.workspace.plots.plot(place.name, shown=name == place.name)
        self._plotted = ""
        self.places[number] = place._replace(field=name, name=name)
        self._show(self.places)
        self.name.clear()
