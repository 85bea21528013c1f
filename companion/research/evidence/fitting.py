"""The model that a game's recordings show: its alternatives, and the lengths of its drops and of resizing."""

from collections import Counter
from dataclasses import replace

from companion.judge.session import Session
from companion.parallel.follower import Follower
from companion.parallel.sync import Sync
from companion.research.evidence.records import Records
from companion.sim import rules
from companion.sim.falling import drop_ticks
from companion.sim.model import Model

DELAYS = sorted(range(-15, 46), key=abs)
"""Those that are tried for the platforms, the smallest first."""
TRIED_ATTEMPTS, TICKS_AT_ONCE, MOST_TICKS = 3, 30, 3000


def taken_up(model: Model, records: Records) -> Model:
    for rule, record in records.items():
        if record.better_alternative:
            model = model.choosing(rule, record.better_alternative)
    lengths = Counter[tuple[int, int]]()
    for rule in (rules.SHORT_DROP, rules.LONG_DROP, rules.RESIZE):
        lengths += records[rule].tally(lambda each: [each.length])
    # The commonest length counts, and a deeper drop cannot take less time than one that is better borne out.
    usual: dict[int, int] = {}
    for (blocks, ticks), _ in lengths.most_common():
        if ticks > 0 and all((blocks - other) * (ticks - usual[other]) >= 0 for other in usual if blocks and other):
            usual.setdefault(blocks, ticks)
    model = replace(model, resize_ticks=usual.pop(0, model.resize_ticks))
    if all(drop_ticks(blocks, model) == ticks for blocks, ticks in usual.items()):
        return model
    kept = {
        blocks: ticks
        for blocks, ticks in model.drop_ticks
        if all((blocks - other) * (ticks - usual[other]) >= 0 for other in usual)
    }
    return replace(model, drop_ticks=tuple(sorted((kept | usual).items())))


def platform_delays(session: Session, synced: Sync) -> Counter[int]:
    """For each delay, how many rides of a few attempts stay in step. Empty if no platform parted them."""
    in_step = Counter[int]()
    rides = [each.row for each in synced.partings if each.rule is rules.RIDE]
    if not rides:
        return in_step
    rides += [each.row for each in synced.used if each.rule is rules.RIDE]
    ridden = [(level, attempt) for level, attempt in synced.attempts if any(index in attempt for index in rides)]
    for level, attempt in ridden[:TRIED_ATTEMPTS]:
        for delay in DELAYS:
            follower = Follower(level, session, attempt.start, replace(session.model, platform_delay=delay))
            stop = min(attempt.stop, attempt.start + MOST_TICKS)
            while follower.stop < stop and not any(each.rule is rules.RIDE for each in follower.partings):
                follower.follow(min(follower.stop + TICKS_AT_ONCE, stop))
            in_step[delay] += sum(each.rule is rules.RIDE for each in follower.used)
    return in_step
