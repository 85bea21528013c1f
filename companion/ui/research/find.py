"""Finding where the game keeps something. A click on a place plots it."""

from PySide6.QtWidgets import QCheckBox, QLineEdit

from companion.game.rows import Field
from companion.judge.session import Session
from companion.memory.values import ValueType
from companion.recording import named_fields
from companion.research.fields.ranking import Place, find_places
from companion.ui import theme
from companion.ui.panel import Context, Panel
from companion.ui.research.expression_box import ExpressionBox
from companion.ui.widgets import Cell, Column, Line, Table, button, choice, column, row, tooltip

CHANGES_WHEN, FOLLOWS, ALIVE = range(3)
WAYS = ("Changes when", "Follows", "Ever changes")
EXAMPLES = ("diff(prisms) > 0", "angle", "Every unnamed place")
INVITATION = "Say when the thing that you seek changes, or what it follows, and press Find."


class Find(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._plotted = ""
        self.way = choice(WAYS, self._choose_way)
        self.box = ExpressionBox(self.workspace, EXAMPLES[CHANGES_WHEN])
        self.box.returnPressed.connect(self.search)
        self.find_button = button("Find", self.search, "Rank the places in the cubes' and the world's bytes.")
        score = Column("Score", numeric=True, hint="From 0 to 1, where 1 is a perfect fit")
        self.table = Table(
            [score, Column("Place", hint="The offset is in hex"), "Type", "Name"], _cells, empty=INVITATION
        )
        self.table.chosen.connect(self._plot)
        self.table.current_changed.connect(self._plot)
        self.detail = Line(faint=True, scale=theme.SMALL)
        self.unnamed = QCheckBox("Only unnamed")
        self.unnamed.setToolTip(tooltip("Leave out the fields that are already known."))
        self.unnamed.clicked.connect(self.search)
        self.name = QLineEdit(placeholderText="A name for the chosen place")
        self.name_button = button("Name", self._name, "The name is kept for every recording.")
        self.name.returnPressed.connect(self.name_button.click)
        top = row(self.way, self.box, self.find_button, grow=self.box)
        foot = row(self.unnamed, self.name, self.name_button, grow=self.name)
        self.setLayout(column(top, self.box.problem, self.table, self.detail, foot, margin=6, grow=self.table))
        self.workspace.source_changed.connect(self._clear, max_args=0)
        self.setFocusProxy(self.box)
        self.follow(lambda: self._show(list(self.table.items), self.table.empty))

    def search(self) -> None:
        way = self.way.currentIndex()
        if way != ALIVE and not self.box.text().strip():
            self.box.show_text(EXAMPLES[way])
        if way == ALIVE or self.box.read():
            when, follows = (self.box.text() if way == each else None for each in (CHANGES_WHEN, FOLLOWS))
            self._clear("Searching…")
            # The work gets a session of its own, since the one on show may grow meanwhile.
            copy, model, unnamed = self.workspace.timeline.copier(), self.workspace.model, self.unnamed.isChecked()
            self.context.jobs.run(
                lambda _: find_places(Session(copy(), model, lazily=True), when=when, follows=follows, unnamed=unnamed),
                self._found,
                self._clear,
                title="Searching the bytes…",
                kind=self,
            )

    def _choose_way(self, way: int) -> None:
        self.box.setPlaceholderText(EXAMPLES[way])
        self.box.setEnabled(way != ALIVE)
        self.box.show_text("")
        if way == ALIVE:
            self.search()

    def _clear(self, saying: str = INVITATION) -> None:
        self.context.jobs.cancel(self)
        self._show([], saying)

    def _found(self, places: list[Place]) -> None:
        self._show(places)
        if places and self.box.hasFocus():  # so that Enter plots the best, and Down the next
            self.table.select(0)
            self.table.setFocus()

    def _show(self, places: list[Place], empty: str = "No place in the recorded bytes fits.") -> None:
        self.table.empty = empty
        self.table.show_items(places)
        self.detail.show_text("Click a place, or press Enter, to plot it." if places else "")
        self.name.setEnabled(False)
        self.name_button.setEnabled(False)

    def _plot(self, place: Place) -> None:
        """Going down the list swaps one lane, and does not pile them up."""
        plots = self.workspace.plots
        if place.name != self._plotted:
            plots.plot(self._plotted, shown=False)
            self._plotted = "" if place.name in plots.plotted else place.name
        plots.plot(place.name, shown=True)
        self.detail.show_text(f"It {place.detail}.")
        self.name.setEnabled(place.field is None)
        self.name_button.setEnabled(place.field is None)

    def _name(self) -> None:
        place = self.table.item
        name = self.name.text().strip() or place.name
        self.context.fields.name(Field(name, place.block, place.offset, ValueType(place.type), named_fields.GROUP))
        self.workspace.plots.plot(place.name, shown=name == place.name)
        self._plotted = ""
        self._show([place._replace(field=name, name=name) if each is place else each for each in self.table.items])
        self.name.clear()


def _cells(place: Place) -> tuple[object, ...]:
    score = Cell(f"{place.score:.2f}", bar=place.score, hint=place.detail)
    name = place.field or Cell("unnamed", colour=theme.current().accent)
    return score, f"{place.block}+{place.offset:X}", place.type, name
