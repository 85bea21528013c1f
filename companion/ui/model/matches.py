"""The ticks where the user's condition holds, kept up with a live game."""

import numpy as np
from psygnal import Signal

from companion.errors import CompanionError
from companion.export.table import TickTable
from companion.expressions.evaluation import holds
from companion.expressions.syntax import Expression
from companion.ui.model.fields import Fields
from companion.ui.model.workspace import Workspace


class Matches:
    changed = Signal()
    """They may be other ticks altogether. New ticks alone do not send it."""

    def __init__(self, workspace: Workspace, fields: Fields) -> None:
        self._workspace = workspace
        self.condition: Expression | None = None
        self._settled, self._searched = np.zeros(0, int), 0
        workspace.verdicts_changed.connect(self._begin_again)
        fields.changed.connect(self._begin_again)

    def look_for(self, condition: Expression | None) -> None:
        self.condition = condition
        self._begin_again()

    def indices(self) -> np.ndarray:
        """Every tick if there is no condition, and none if it names what this recording lacks."""
        session = self._workspace.session
        if self.condition is None:
            return np.arange(len(session))
        try:
            new = (
                np.flatnonzero(holds(self.condition, TickTable(session), self._searched, len(session))) + self._searched
            )
        except CompanionError:
            return np.zeros(0, int)
        found = np.concatenate((self._settled, new))
        self._settled, self._searched = found[found < session.final_length], session.final_length
        return found

    def _begin_again(self) -> None:
        self._settled, self._searched = np.zeros(0, int), 0
        self.changed.emit()
