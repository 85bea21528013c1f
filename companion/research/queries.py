"""The ticks where a condition holds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from companion.errors import CompanionError
from companion.export.table import TickTable
from companion.expressions.column import Column
from companion.expressions.evaluation import evaluate, holds
from companion.expressions.syntax import parse
from companion.judge.session import Session

MAX_SHOWN = 200


class Answer(NamedTuple):
    indices: np.ndarray
    columns: list[Column]
    """One for each expression shown, at those ticks."""


def whole_column(session: Session, text: str) -> Column:
    return evaluate(parse(text), TickTable(session), 0, len(session))


def query(session: Session, where: str | None, show: Sequence[str]) -> Answer:
    if len(show) > MAX_SHOWN:
        raise CompanionError(f"At most {MAX_SHOWN} columns can be shown.")
    if where is None:
        indices = np.arange(len(session))
    else:
        indices = np.flatnonzero(holds(parse(where), TickTable(session), 0, len(session)))
    return Answer(indices, [whole_column(session, text).at(indices) for text in show])
