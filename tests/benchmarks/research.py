"""Queries and searches over an hour of the stand-in, beside the same work in pandas on the CSV export."""

import time
from itertools import combinations

import numpy as np
import pandas as pd

import companion
from companion.game.layout import STANDARD
from companion.game.rows import WORD, Field
from companion.memory.values import ValueType
from companion.recording import named_fields
from companion.recording.field_source import RAW_BLOCKS, place_name
from companion.research.raw_bytes import names_of_bytes
from tests.benchmarks.tools import HOUR
from tests.standin.played import played
from tests.support.recordings import VALUES

WHERE, SHOWN = "action == 2 and diff(angle) < 0", ("speed", "diff(angle_speed)")


def cpu(work, repeats=3):
    """The least time, and the result."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        result = work()
        times.append(time.process_time() - began)
    return min(times), result


def pandas_query(frame):
    found = (frame["action"] == 2) & (frame["angle"].diff() < 0) & (frame["tick"].diff() == 1)
    return frame[["tick", "speed"]].assign(change=frame["angle_speed"].diff())[found]["tick"].tolist()


def pandas_coinciding(frame, places):
    return frame[places].diff().ne(0).corrwith(frame["prisms"].diff() > 0).idxmax()


def pandas_following(frame, places):
    scores = frame[places].corrwith(frame["angle"]) + frame[places].diff().corrwith(frame["angle"].diff())
    return scores.abs().idxmax()


def pandas_rule(frame):
    """Only some of our formulas: up to two terms and a number, divided. Then the best two clauses."""
    earlier = frame[[*VALUES, "action"]].shift().add_prefix("prev_")
    table = pd.concat([frame[["action", "size", *VALUES, *(f"predicted_{name}" for name in VALUES)]], earlier], axis=1)
    wrong = frame["verdict"] == "mismatch"
    cases, names = table[wrong], [name for name in table if name != "speed"]
    sums = [((name, 1),) for name in names]
    sums += [((a, 1), (b, sign)) for a, b in combinations(names, 2) for sign in (1, -1)]
    fits = []
    for terms in sums:
        total = sum(sign * cases[name] for name, sign in terms)
        for divisor in range(1, 17):
            rest = cases["speed"] * divisor - total
            if rest.notna().all() and rest.max() - rest.min() < divisor:
                fits.append((len(terms), divisor, terms, rest.max()))
    _, divisor, terms, number = min(fits)
    formula = (sum(sign * table[name] for name, sign in terms) + number) // divisor
    harmed = formula.notna() & (formula != table["speed"])
    clauses = [table[name] == cases[name].iloc[0] for name in names if cases[name].nunique() == 1]
    min(combinations(clauses, 2), key=lambda pair: (pair[0] & pair[1] & harmed).sum())
    return f"{terms[0][0]} - {-number:.0f}"


def research(folder):
    path, _ = played(folder, "--script", f"free:{HOUR}", "--hidden-fields", "--quirk", "climb-landing")
    plain, wide = folder / "plain.csv", folder / "wide.csv"
    exporting, _ = cpu(lambda: companion.open_recording(path).export(plain), 1)
    yield (
        "The export that pandas needs first, which includes judging the hour",
        f"{exporting:.2f} s",
        "not counted below",
    )
    # To search the same bytes, pandas needs an export in which every word has a name.
    words = [
        Field(place_name(block, offset, "i32"), block, offset, ValueType())
        for block in RAW_BLOCKS
        for offset in range(0, STANDARD.blocks[block].size, WORD)
        if offset not in names_of_bytes(STANDARD, block)
    ]
    named_fields.save(words)
    companion.open_recording(path).export(wide)
    named_fields.save([])
    places = [field.name for field in (*STANDARD.fields.values(), *words) if field.block in RAW_BLOCKS]
    queried = ["tick", "action", "angle", "speed", "angle_speed"]
    ruled = ["verdict", "action", "size", *VALUES, *(f"predicted_{name}" for name in VALUES)]

    recording = companion.open_recording(path)
    tasks = (
        ("A query", 0.2, lambda each: each.ticks(*SHOWN, where=WHERE)["tick"].tolist(), plain, queried, pandas_query),
        (
            *("Fields that change with a condition", 2, lambda each: each.find("diff(prisms) > 0")[0].name),
            *(wide, places, lambda frame: pandas_coinciding(frame, places)),
        ),
        (
            *("Fields that follow a value", 2, lambda each: each.find(follows="angle")[0].name),
            *(wide, places, lambda frame: pandas_following(frame, places)),
        ),
        ("A rule", 2, lambda each: each.suggest().rule.formulas[0][1].text, plain, ruled, pandas_rule),
    )
    for title, target, ours, csv, columns, theirs in tasks:
        reading, frame = cpu(lambda: pd.read_csv(csv, usecols=columns), 1)  # noqa: B023
        with np.errstate(all="ignore"):
            their_time, their_answer = cpu(lambda: theirs(frame))  # noqa: B023
        our_time, our_answer = cpu(lambda: ours(recording))  # noqa: B023
        from_file, _ = cpu(lambda: ours(companion.open_recording(path)), 2)  # noqa: B023
        assert our_answer == their_answer, (our_answer, their_answer)
        yield (
            f"{title}, over an hour: already open; from the file",
            f"{our_time:.4f} s; {from_file:.2f} s",
            f"under {target} s; pandas takes {their_time:.4f} s; {reading + their_time:.2f} s",
        )
