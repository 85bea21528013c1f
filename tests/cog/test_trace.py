import pytest

from companion.cog import first_difference, read_trace, trace
from companion.cog.trace import Row
from companion.errors import CompanionError

HEADER = "tick,cog,x,y,vx,vy,aim\n"
LINES = ["1,0,20,50,-76,0,251\n", "1,1,130,45,-76,0,5\n", "2,0,20,50,-152,0,246\n"]
CLEAN = HEADER + "".join(LINES)
ROWS = [Row(1, 0, 20, 50, -76, 0, 251), Row(1, 1, 130, 45, -76, 0, 5), Row(2, 0, 20, 50, -152, 0, 246)]

SAVED_ANOTHER_WAY = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows lines": CLEAN.replace("\n", "\r\n"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "capitals": CLEAN.upper(),
    "spaces": CLEAN.replace(",", " , "),
    "quotes": "\n".join('"' + line.replace(",", '", "') + '"' for line in CLEAN.splitlines()),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,,,,,\n\n"),
    "title": 'sep=,\nTrace; "x, y\n\n' + CLEAN,
    "columns reversed": "\n".join(",".join(line.split(",")[::-1]) for line in CLEAN.splitlines()),
    "extra column": CLEAN.replace("\n", ',"note, with a comma"\n'),
    "decimal points": CLEAN.replace("20", "20.0"),
    "decimal commas": CLEAN.replace(",", ";").replace("20", "20,00"),
    "exponents": CLEAN.replace("251", "2.510000e+02"),
    "minus signs": CLEAN.replace("-", "−"),
    "rows reversed": HEADER + "".join(reversed(LINES)),
}
MISTAKES = {
    "has no header": "",
    "must name the columns tick, cog": "".join(LINES),
    "has no rows under its header": HEADER + ",,,\n",
    "line 2: the header lacks vy, aim": "Title\ntick;cog;x;y;vx\n",
    "line 1: the header has the column x twice": "X," + CLEAN,
    "line 5: x must be a whole number, not '20.5'": CLEAN + "3,0,20.5,0,0,0,0",
    "line 5: tick is 1.000, which could be thousands or decimals": CLEAN + "1.000,0,0,0,0,0,0",
    "line 5: vx has no value": CLEAN + "3,0,20,50",
    "line 5: the row has more values": CLEAN + "3,0,20,0,50,0,0,0",
    "line 7: tick 1, cog 0 is already on line 3": "Title\n" + CLEAN + "\n" + LINES[0],
    "line 5: a cell is too long, or its quotes are broken": CLEAN + '3,0,0,0,0,0,"0\n4,0,0,0,0,0,0',
}


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "trace.csv"
        path.write_bytes(text.encode())
        return read_trace(path)

    return read


@pytest.mark.parametrize("way", SAVED_ANOTHER_WAY)
def test_a_trace_reads_the_same_however_it_was_saved(read, way):
    assert read(SAVED_ANOTHER_WAY[way]) == ROWS


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named_with_its_line(read, message):
    with pytest.raises(CompanionError) as error:
        read(MISTAKES[message])
    assert str(error.value).startswith("trace.csv")
    assert message in str(error.value)


def test_too_many_rows_are_refused(read, monkeypatch):
    monkeypatch.setattr(trace, "MOST_ROWS", 2)
    with pytest.raises(CompanionError, match="line 4: too many rows"):
        read(CLEAN)


def test_equal_traces_have_no_difference():
    assert first_difference(iter(ROWS), ROWS) is None


def test_the_first_difference_names_each_value():
    logged = [ROWS[0], ROWS[1]._replace(x=131, aim=6), ROWS[2]._replace(y=0)]
    assert first_difference(ROWS, logged) == (
        "First difference at tick 1, cog 1: "
        "x is 131 in the trace and 130 in the model; aim is 6 in the trace and 5 in the model."
    )


@pytest.mark.parametrize("row", ROWS)
def test_a_missing_or_extra_row_is_a_difference(row):
    fewer = [other for other in ROWS if other != row]
    missing, extra = first_difference(ROWS, fewer), first_difference(fewer, ROWS)
    place = f"First difference at tick {row.tick}, cog {row.cog}"
    assert missing == f"{place}: the trace has no such row."
    assert extra == f"{place}: the trace has this row, but the scenario does not."
