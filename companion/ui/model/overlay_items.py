"""What the overlay says."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from companion.game.layout import Action
from companion.runs.steps import landings
from companion.ui.model.reading import ghost_gap, observed_at, signed
from companion.ui.model.workspace import Workspace

ITEMS = ("Speed", "Boost left", "Steps since prism", "Last step", "Gap to ghost", "Keys")
KEYS = {"W": "key_w", "A": "key_a", "S": "key_s", "D": "key_d"}
LOOK_BACK = 600
NONE = "–"


class Item(NamedTuple):
    name: str
    text: str = NONE
    share: float | None = None
    """How full its bar is."""
    sign: int = 0
    """Positive is bad news, negative good."""


def last_step_ticks(workspace: Workspace, cursor: int) -> int | None:
    start, stop = max(cursor - LOOK_BACK, 0), cursor + 1
    timeline, player = workspace.timeline, workspace.session.player
    action = timeline.ticks.values("action", start, stop)
    rolling = (action == Action.MOVING.value) | (action == Action.CLIMBING.value)
    landed = landings(player, start, stop)
    # The game may hide a last landing behind zeros.
    landed[1:] |= (
        ~rolling[1:] & rolling[:-1] & (timeline.ticks.values("angle", start, cursor) > player.constants.tipping_angle)
    )
    for end in np.flatnonzero(landed)[-1:]:
        for before in np.flatnonzero((landed | ~rolling)[:end])[-1:]:
            return int(timeline.position[start + end] - timeline.position[start + before])
    return None


def overlay_items(workspace: Workspace, names: Sequence[str]) -> list[Item]:
    cursor = workspace.viewport.cursor
    state = None if cursor is None else observed_at(workspace.session.player, cursor)
    if cursor is None or state is None:
        return [Item(name) for name in names]
    constants, ticks, boost = workspace.constants, workspace.timeline.ticks, max(state.prism_boost_timer, 0)

    def item(name: str) -> Item:
        if name == "Speed":
            return Item(name, str(state.speed), state.speed / max(constants.speed_limit, 1))
        if name == "Boost left":
            return Item(name, str(boost), boost / max(constants.boost_length, 1))
        if name == "Steps since prism":
            return Item(name, str(state.steps_since_last_prism))
        if name == "Last step":
            length = last_step_ticks(workspace, cursor)
            return Item(name, f"{length} ticks" if length else NONE)
        if name == "Gap to ghost":
            gap = ghost_gap(workspace)
            return Item(name) if gap is None else Item(name, signed(gap), sign=gap)
        held = {key: ticks.at(field, cursor) for key, field in KEYS.items()}
        return Item(name, NONE if None in held.values() else " ".join(key if held[key] else "·" for key in KEYS))

    return list(map(item, names))
