"""By how much the game differed, in words."""

from collections import Counter
from collections.abc import Mapping

from companion.sim.state import CAUSAL_ORDER, State, value_title

USUAL_SHARE = 0.8
"""An amount that this many of the ticks share is quoted as the usual one."""


def effect(errors: Mapping[State, int]) -> str:
    """Such as "speed was 300 lower", from what was seen less what was predicted, with the count of each.

    It names the first value that was often wrong, and any that always were. One that was now higher and now lower
    tells nothing, and is left out.
    """
    by_value = {name: Counter[int]() for name in CAUSAL_ORDER}
    for each, count in errors.items():
        for name, amounts in by_value.items():
            if by := getattr(each, name):
                amounts[by] += count
    often = max(amounts.total() for amounts in by_value.values()) / 2
    wrong: dict[str, Counter[int]] = {}
    for name, amounts in by_value.items():
        if amounts and amounts.total() >= often and (amounts.total() == sum(errors.values()) or not wrong):
            wrong[value_title(name)] = amounts
    by_amount: dict[str, list[str]] = {}
    for name, amounts in wrong.items():
        if amount := _amount(amounts):
            by_amount.setdefault(amount, []).append(name)
    phrases = [
        f"{names[0]} was {amount}" if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]} were {amount}"
        for amount, names in by_amount.items()
    ]
    return ", and ".join(phrases) or next((f"{name} differed by no regular amount" for name in wrong), "")


def _amount(amounts: Counter[int]) -> str:
    low, high = min(amounts), max(amounts)
    ((usual, count),) = amounts.most_common(1)
    if count >= USUAL_SHARE * amounts.total():
        return f"{'usually ' if low != high else ''}{abs(usual)} {'higher' if usual > 0 else 'lower'}"
    if low > 0:
        return f"{low} to {high} higher"
    if high < 0:
        return f"{-high} to {-low} lower"
    either_way = count + amounts[-usual]
    if either_way >= USUAL_SHARE * amounts.total():
        return f"{'usually ' if either_way < amounts.total() else ''}{abs(usual)} higher or lower"
    return ""
