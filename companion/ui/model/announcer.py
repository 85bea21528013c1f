"""Saying the final time, the rank and a new best when the player clears a level."""

from collections.abc import Callable

from companion.times import game_time
from companion.ui.model.standing import history_before, result_of
from companion.ui.model.workspace import Workspace


class Announcer:
    def __init__(self, workspace: Workspace, say: Callable[[str, bool], object]) -> None:
        """`say` is given the sentence, and whether it tells of a new best."""
        self._workspace, self._say = workspace, say
        self._announced: object = None
        workspace.attempts_changed.connect(self._look)

    def _look(self) -> None:
        workspace, source = self._workspace, self._workspace.source
        if source.status is None or not source.attempts():
            return
        if not workspace.library.loaded:
            workspace.library.load()  # so that the bests are known by the time of the clear
        # The next attempt may have begun already, if the window was catching up.
        attempt = next((each for each in reversed(source.attempts()[-2:]) if each.final_ticks is not None), None)
        if attempt is None or attempt.began == self._announced:
            return
        self._announced = attempt.began
        if result := result_of(workspace, attempt, history_before(workspace, attempt)):
            level = workspace.levels.info(attempt.level_id).name + " (simulated)" * attempt.simulated
            parts = (f"{level} cleared in {game_time(result.final_ticks)}", result.rank and f"Rank {result.rank}")
            self._say("  ·  ".join(filter(None, (*parts, result.best_words()))), result.best_in is not None)
