"""A made-up save, so that the demo can show a filled sheet of records. None of its figures is the game's."""

from functools import cache
from random import Random

from companion.game.save_file import Save, SavedRecord
from companion.level.catalogue import packs, published_levels, rank
from companion.times import TICKS_PER_GAME_SECOND

CLEARED = {"Normal": 48, "Extended": 31, "Bonus": 9}
"""How far into each pack its player has got."""


@cache
def made_up_save() -> Save:
    random, save = Random(1), {}
    for pack, level_ids in packs().items():
        for place, level_id in enumerate(level_ids[: CLEARED[pack]]):
            thresholds = published_levels()[level_id].thresholds
            assert thresholds
            # The later a level comes, the less it has been practised.
            slowness = 0.9 + random.expovariate(1) * (0.04 + 0.3 * place / CLEARED[pack])
            ticks = round(thresholds[0] * TICKS_PER_GAME_SECOND * slowness)
            save[level_id] = SavedRecord(ticks, random.randint(5, 15), rank(thresholds, ticks, every_prism=True))
    return save
