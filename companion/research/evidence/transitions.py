"""The pairs of consecutive ticks that the judge held against a published rule: the raw material of evidence.

Play repeats itself, so equal pairs are kept once with a count, and any number of recordings fits in memory.
"""

from typing import NamedTuple

import numpy as np

from companion.game.layout import MINI_SIZE, Action
from companion.judge.comparison import Comparison
from companion.judge.session import Session
from companion.recording.series import earlier
from companion.sim import rules
from companion.sim.constants import STALE_STEPS
from companion.sim.state import VALUES
from companion.tables.batch import States

BATCH = 2**17


class Transitions(NamedTuple):
    before_values: np.ndarray
    seen_values: np.ndarray
    phase: np.ndarray
    previous_gain: np.ndarray
    """The speed gained in the tick before, if that was a plain one; else 0. Only a prism makes the next gain more."""
    earlier_angle_speed: np.ndarray
    """That of two ticks ago."""
    start: np.ndarray
    """The first tick of a movement."""
    landed: np.ndarray
    surely_held: np.ndarray
    """The keys, or a speed that grew, show that the key was held."""
    follows_on: np.ndarray
    """The angle and the count of steps before this tick follow from the tick before that, so neither is a fault."""
    climbing: np.ndarray
    prism: np.ndarray
    mini: np.ndarray
    other: np.ndarray
    weight: np.ndarray

    @property
    def before(self) -> States:
        return States(*self.before_values)

    @property
    def seen(self) -> States:
        return States(*self.seen_values)


_NO_NUMBERS, _NO_FLAGS = np.zeros(0, np.int64), np.zeros(0, bool)
_NO_VALUES = np.zeros((len(VALUES), 0), np.int64)
NO_TRANSITIONS = Transitions(_NO_VALUES, _NO_VALUES, *[_NO_NUMBERS] * 3, *[_NO_FLAGS] * 8, weight=_NO_NUMBERS)  # type: ignore[misc]


def transitions(session: Session, so_far: Transitions = NO_TRANSITIONS, fresh: np.ndarray | None = None) -> Transitions:
    """`fresh` leaves out ticks that another recording has already given."""
    for comparison in (session.player.built_in, session.other.built_in):
        key_shown = key_surely_held(comparison)
        # Gravity alone with the key held is no letting go: it tells of the angle-speed limit.
        published = (
            comparison.by_rule(rules.ROLL, rules.CLIMB, rules.START) | comparison.by_rule(rules.LET_GO) & key_shown
        )
        # What a user's rule explains says nothing of the constants.
        published &= ~session.cube(comparison.other).where(lambda judgement: judgement.user_rules)
        published &= comparison.judged() & comparison.single
        wanted = np.flatnonzero(published if fresh is None else published & fresh)
        for first in range(0, len(wanted), BATCH):
            so_far = _merged(so_far, _at(comparison, wanted[first : first + BATCH], published, key_shown))
    return so_far


def key_surely_held(comparison: Comparison) -> np.ndarray:
    """A key's byte may be a tick out of step with the game, so it must show as held in the ticks on both sides too."""
    shown = comparison.where(lambda judgement: judgement.key_shown_held)
    return np.asarray(shown & earlier(shown) & np.append(shown[1:], False))


def _merged(*parts: Transitions) -> Transitions:
    *columns, weight = (np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
    digest = np.zeros(len(weight), np.uint64)
    for line in (*columns[0], *columns[1], *columns[2:]):
        digest = (digest ^ digest >> 29 ^ line.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    _, firsts, kinds = np.unique(digest, return_index=True, return_inverse=True)
    return Transitions(*[each[..., firsts] for each in columns], weight=np.bincount(kinds, weight).astype(np.int64))  # type: ignore[misc]


def _at(comparison: Comparison, now: np.ndarray, published: np.ndarray, key_shown: np.ndarray) -> Transitions:
    ticks, prefix, last = comparison.timeline.ticks, comparison.prefix, now - 1
    seen_values, before_values, older_values = (
        np.array([ticks[prefix + name][indexes] for name in VALUES], np.int64)
        for indexes in (now, last, np.maximum(now - 2, 0))
    )
    seen, before, older = States(*seen_values), States(*before_values), States(*older_values)
    started, landed, prism = comparison.started, comparison.landed, comparison.prism

    angle_followed = landed[last] | started[last] | (before.angle == older.angle + before.angle_speed)
    counted = before.steps_since_last_prism - older.steps_since_last_prism
    steps_followed = prism[last] | (counted == 0) | (counted == landed[last])
    was_plain = published[last] & ~started[last] & ~prism[last]
    found = Transitions(
        before_values=before_values,
        seen_values=seen_values,
        phase=comparison.phase[now],
        previous_gain=(before.speed - older.speed) * was_plain,
        earlier_angle_speed=older.angle_speed,
        start=started[now],
        landed=landed[now],
        surely_held=key_shown[now] | (seen.speed > before.speed),
        follows_on=published[last] & angle_followed & steps_followed,
        climbing=ticks[prefix + "action"][now] == Action.CLIMBING,
        prism=prism[now],
        mini=ticks[prefix + "size"][now] == MINI_SIZE,
        other=np.full(len(now), comparison.other),
        weight=np.ones(len(now), np.int64),
    )
    # How far a counter has run past its end tells nothing, and would make every pair different.
    steps_past = np.maximum(before.steps_since_last_prism - STALE_STEPS - 1, 0)
    boost_past = np.minimum(before.prism_boost_timer + 1, 0)
    for state, applies in ((before, True), (seen, ~found.prism)):
        state.steps_since_last_prism[:] -= steps_past * applies
        state.prism_boost_timer[:] -= boost_past * applies
    return found
