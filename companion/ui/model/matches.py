"""The ticks where the user's condition holds, kept up with a live game."""

from typing import TYPE_CHECKING

import numpy as np
from psygnal import Signal

from companion.errors import CompanionError
from companion.export.table import TickTable
from companion.expressions.evaluation import holds
from companion.expressions.syntax import Expression

if TYPE_CHECKING:
    from companion.ui.model.workspace import Workspace


class Matches:
    changed = Signal()
    """They may be other ticks altogether. New ticks alone do not send it."""

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.condition: Expression | None = None
        self._settled, self._searched = np.zeros(0, int), 0
        workspace.verdicts_changed.connect(self._begin_again)
        workspace.fields.changed.connect(self._begin_again)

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

    def go(self, *, forward: bool) -> None:
        if self.condition is None:
            raise CompanionError("Type a condition in the Ticks panel first.")
        indices, cursor = self.indices(), self._workspace.viewport.cursor or 0
        if not len(indices):
            raise CompanionError("The condition holds in no tick.")
        ahead = indices[indices > cursor] if forward else indices[indices < cursor]
        # Past the last it goes round to the first, since in live play the cursor is always at the end.
        found = ahead if len(ahead) else indices
        self._workspace.go_to(int(found[0 if forward else -1]))

    def _begin_again(self) -> None:
        self._settled, self._searched = np.zeros(0, int), 0
        self.changed.emit()
