"""The table, and the other shared parts."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from companion.ui import icons, theme
from companion.ui.widgets import Cell, Column, Flow, Split, Table, Tile, column, holding, scrolling
from companion.ui.widgets.cells import for_spreadsheet
from tests.support.window import LEFT, click_row, pixels_of, settle

TIMES = ["1:02.50", "9.10", "–", "10.00", "−0.45"]


@pytest.fixture
def table(qtbot):
    table = Table(("Name", Column("Final time", numeric=True)))
    qtbot.addWidget(table)
    table.show_items(list(zip("bAdce", TIMES, strict=True)))
    table.show()
    return table


def click_heading(table, number):
    header = table.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(number) + 12, 8))


def shown(table, column):
    return [table.model().index(place, column).data() for place in range(len(table.items))]


def test_a_heading_sorts_times_by_value_reverses_and_restores_with_blanks_last(table):
    click_heading(table, 1)
    assert shown(table, 1) == ["−0.45", "9.10", "10.00", "1:02.50", "–"]
    click_heading(table, 1)
    assert shown(table, 1) == ["1:02.50", "10.00", "9.10", "−0.45", "–"]
    click_heading(table, 1)
    assert shown(table, 1) == TIMES
    click_heading(table, 0)
    assert shown(table, 0) == list("Abcde")


def test_a_sorted_table_names_rows_as_given_and_keeps_the_selection_as_it_grows(table):
    chosen = []
    table.chosen.connect(chosen.append)
    click_heading(table, 1)
    click_row(table, 3)
    table.show_items([*zip("bAdce", TIMES, strict=True), ("f", "0.01")])
    assert (chosen, table.current, table.currentIndex().row()) == ([("c", "10.00")], 3, 3)


def test_it_copies_the_selection_or_everything_in_the_order_shown(table):
    click_heading(table, 1)
    QTest.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text().splitlines()[:3] == ["Name\tFinal time", "e\t-0.45", "A\t9.10"]
    table.select(0)
    QTest.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text() == "Name\tFinal time\nb\t1:02.50\n"


@pytest.mark.parametrize(
    ("text", "copied"),
    [
        ("=1+1", "'=1+1"),
        ("-2+cmd", "'-2+cmd"),
        (" @a", "'@a"),
        ("a\t=b\nc", "a =b c"),
        ('"=1"', '\'"=1"'),
        ("+3", "+3"),
        ("速い\u3000👩\u200d💻\x1b[2J\tb", "速い\u3000👩\u200d💻 [2J b"),
        ("\x1b=1+1", "'=1+1"),
    ],
)
def test_copied_text_stays_text(text, copied):
    assert for_spreadsheet(text) == copied


def test_of_100_000_rows_only_those_in_view_are_worked_out_even_when_sorted(qtbot):
    asked, values = set(), np.arange(100_000)[::-1]
    table = Table(["Name", "Value"], lambda value: asked.add(value) or ("", value), sort_values=lambda _: values)
    qtbot.addWidget(table)
    table.show_items(values)
    table.show()
    click_heading(table, 1)
    table.grab()
    assert (table.model().index(0, 1).data(), len(asked) < 200) == ("0", True)


def test_a_bar_is_as_long_as_its_share_and_a_heading_explains_its_term(table):
    def pixels(share):
        table.set_columns(["Final time"])
        table.show_items([[Cell("", bar=share, colour=theme.current().gold)]])
        return pixels_of(table, theme.current().gold)

    assert pixels(1) / pixels(0.25) == pytest.approx(4, rel=0.15)
    assert "less edge time" in table.model().headerData(0, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)


def test_tiles_wrap_when_out_of_room(qtbot):
    one, two = Tile("One"), Tile("Two")
    tiles = holding(Flow(one, two, fill=True))
    qtbot.addWidget(tiles)
    tiles.show()
    for width, beside in ((900, True), (one.sizeHint().width() + 20, False)):
        tiles.resize(width, 200)
        settle()
        assert (one.y() == two.y()) == beside


@pytest.mark.usefixtures("qapp")
def test_every_icon_draws_something():
    for name in (*icons.OUTLINES, *icons.SOLIDS):
        image = icons.icon(name).pixmap(36).toImage()
        assert np.frombuffer(image.constBits(), np.uint8).any(), name


def contrast(*colours):
    """As WCAG 2 defines it."""

    def luminance(colour):
        parts = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in colour.getRgbF()[:3]]
        return np.dot(parts, (0.2126, 0.7152, 0.0722)) + 0.05

    return max(map(luminance, colours)) / min(map(luminance, colours))


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_every_colour_of_text_is_easy_to_read(colours):
    names = ["text", "faint", "accent", "good", "bad", "warning", "gold", "ahead", "behind"]
    names += ["ahead_but_losing", "behind_but_gaining"]
    assert [name for name in names if contrast(getattr(colours, name), colours.background) < 4.5] == []


def test_a_table_that_shrinks_keeps_its_selected_row_in_sight(qtbot):
    table = Table(["Number"])
    qtbot.addWidget(table)
    table.show_items([[number] for number in range(100)])
    table.resize(200, 600)
    table.show()
    table.select(15)
    settle()
    table.hide()
    table.resize(200, 150)
    table.show()
    settle()
    assert 0 <= table.rowViewportPosition(15) < table.viewport().height()


def test_a_table_takes_the_new_colours_though_its_items_are_the_same(qtbot):
    theme.choose("Dark")
    qtbot.addWidget(table := Table(["Name"], lambda item: [Cell(theme.current().text.name())]))
    table.show_items([1])
    table.show()
    assert table.text_at(0) == [theme.DARK.text.name()]
    theme.choose("Light")
    settle()
    assert table.text_at(0) == [theme.LIGHT.text.name()]


def test_in_a_narrow_window_a_part_keeps_room_for_what_is_put_in_it_later(qtbot):
    inside = QWidget()
    part = holding(column(inside))
    window = holding(column(scrolling(column(Split(part, QWidget())))))
    qtbot.addWidget(window)
    window.resize(440, 600)
    window.show()
    inside.setMinimumHeight(500)
    qtbot.waitUntil(lambda: part.height() >= 500, timeout=2000)
