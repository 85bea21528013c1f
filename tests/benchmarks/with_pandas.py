"""A researcher's pandas script: `with_pandas.py TASK FILE.csv COLUMN...`. It imports nothing of the companion."""

import sys
from itertools import combinations

import pandas as pd

VALUES = ("speed", "angle", "angle_speed", "steps_since_last_prism", "prism_boost_timer")


def query(frame):
    found = (frame["action"] == 2) & (frame["angle"].diff() < 0) & (frame["tick"].diff() == 1)
    return frame[["tick", "speed"]].assign(change=frame["angle_speed"].diff())[found]


def coinciding(frame):
    return frame.diff().ne(0).corrwith(frame["prisms"].diff() > 0).idxmax()


def following(frame):
    scores = frame.corrwith(frame["angle"]) + frame.diff().corrwith(frame["angle"].diff())
    return scores.abs().idxmax()


def rule(frame):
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


if __name__ == "__main__":
    task, path, *columns = sys.argv[1:]
    answer = globals()[task](pd.read_csv(path, usecols=columns))
    print(answer if isinstance(answer, str) else answer.to_csv(index=False))
