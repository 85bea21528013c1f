"""The sheet of records: for each level, the game's saved record beside the bests among recordings."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from companion.game.save_file import RANKS_BY_NUMBER, Save, SavedRecord
from companion.level.catalogue import RANKS, RANKS_NEEDING_EVERY_PRISM, LevelInfo, Levels, packs, rank
from companion.runs import summaries
from companion.runs.attempts import Player
from companion.runs.history import History, final_time
from companion.runs.library import Library
from companion.times import TICKS_PER_GAME_SECOND, game_time

CUSTOM = "Custom"
HEADINGS = ("Code", "Level", "Saved", "Prisms", "any%", "100%", "Rank", "Next rank")


class NextRank(NamedTuple):
    rank: str
    threshold: int
    """The slowest time that earns it, in ticks."""
    ticks: int
    """How much quicker the time must be; 0 if only prisms are missing."""
    needs_prisms: bool
    """The rank needs every prism, and every clear is known to have lacked one."""

    @property
    def needs(self) -> str:
        if not self.needs_prisms:
            return game_time(self.ticks)
        return f"{game_time(self.ticks)} and every prism" if self.ticks else "every prism"

    def __str__(self) -> str:
        return f"{self.needs} to {self.rank}"


class LevelRecord(NamedTuple):
    level_id: int
    info: LevelInfo
    saved: SavedRecord | None
    history: History
    level_prisms: int | None

    @property
    def pack(self) -> str:
        return self.info.pack or CUSTOM

    @property
    def any_percent(self) -> int | None:
        return final_time(self.history.any_percent)

    @property
    def hundred_percent(self) -> int | None:
        return final_time(self.history.hundred_percent)

    @property
    def best(self) -> int | None:
        """The quickest clear in the save or the recordings."""
        return _least(self.any_percent, self.saved.ticks if self.saved else None)

    @property
    def best_with_every_prism(self) -> int | None:
        saved = self.saved
        if saved and self.level_prisms is not None and saved.prisms >= self.level_prisms:
            return _least(self.hundred_percent, saved.ticks)
        return self.hundred_percent

    @property
    def rank(self) -> str | None:
        """The best that any of its clears earns."""
        ranks = [self.saved.rank] if self.saved else []
        for ticks, every_prism in ((self.any_percent, False), (self.hundred_percent, True)):
            if ticks is not None and self.info.thresholds:
                ranks.append(rank(self.info.thresholds, ticks, every_prism))
        return max(ranks, key=RANKS_BY_NUMBER.index, default=None)

    @property
    def next_rank(self) -> NextRank | None:
        """None at the top, before a first clear, and where the thresholds are not known."""
        earned = self.rank
        if earned is None or earned == RANKS[0]:
            return None
        return self.distance_to(RANKS_BY_NUMBER[RANKS_BY_NUMBER.index(earned) + 1])

    def distance_to(self, wanted: str) -> NextRank | None:
        ticks = self.best
        thresholds = self.info.thresholds
        if ticks is None or thresholds is None:
            return None
        threshold = thresholds[RANKS.index(wanted)] * TICKS_PER_GAME_SECOND
        needs_prisms = False
        if wanted in RANKS_NEEDING_EVERY_PRISM:
            whole = self.best_with_every_prism
            slowest_s = thresholds[RANKS.index("S")] * TICKS_PER_GAME_SECOND
            if whole is None and self.saved and self.level_prisms is None and self.saved.ticks > slowest_s:
                whole = self.saved.ticks  # it may have them all, since its time alone explains its rank
            needs_prisms = whole is None
            ticks = ticks if whole is None else whole
        if ticks <= threshold and not needs_prisms:  # the save's rank comes from other thresholds than ours
            return None
        return NextRank(wanted, threshold, max(ticks - threshold, 0), needs_prisms)

    def cells(self) -> tuple[str, ...]:
        """One for each of HEADINGS."""
        saved = self.saved
        return (
            self.info.code or "",
            self.info.name,
            game_time(saved and saved.ticks),
            summaries.prisms(saved.prisms, self.level_prisms) if saved else "",
            game_time(self.any_percent),
            game_time(self.hundred_percent),
            self.rank or "",
            str(self.next_rank or ""),
        )


class Total(NamedTuple):
    """A sum over the levels that have such a time."""

    ticks: int
    levels: int


class PackTotals(NamedTuple):
    name: str
    levels: int
    ranks: dict[str, int]
    """How many levels have each rank, from S+ down."""
    best: Total
    saved: Total
    any_percent: Total
    hundred_percent: Total

    def text(self, total: Total) -> str:
        """With the number of levels in it, if that is not all of them."""
        if not total.levels:
            return ""
        return game_time(total.ticks) + (f" ({total.levels} of {self.levels})" if total.levels < self.levels else "")

    def in_words(self) -> str:
        totals = {"Saved": self.saved, "any%": self.any_percent, "100%": self.hundred_percent}
        return "  ·  ".join(f"{name} {self.text(total) or '–'}" for name, total in totals.items())


def record_sheet(save: Save, library: Library, levels: Levels, *, simulated: bool = False) -> list[LevelRecord]:
    """The game's levels in its order, then any others that have been cleared or attempted, by id.

    Only the user's own attempts count. A `simulated` sheet has the simulated ones instead.
    """
    player = Player(simulated=simulated)
    played = {each for each in library.levels if each is not None and player in library.players(each)}
    own = [level_id for pack in packs().values() for level_id in pack]
    level_ids = (*own, *sorted((played | set(save)) - set(own)))
    return [level_record(each, save.get(each), library.history(each, player), levels) for each in level_ids]


def level_record(level_id: int, saved: SavedRecord | None, history: History, levels: Levels) -> LevelRecord:
    return LevelRecord(level_id, levels.info(level_id), saved, history, _level_prisms(history, saved, levels))


def pack_totals(sheet: Sequence[LevelRecord]) -> list[PackTotals]:
    names = dict.fromkeys(record.pack for record in sheet)
    return [totals(name, [record for record in sheet if record.pack == name]) for name in names]


def totals(name: str, records: Sequence[LevelRecord]) -> PackTotals:
    ranks = [record.rank for record in records]
    return PackTotals(
        name,
        len(records),
        {each: ranks.count(each) for each in reversed(RANKS_BY_NUMBER)},
        best=_total(record.best for record in records),
        saved=_total(record.saved.ticks if record.saved else None for record in records),
        any_percent=_total(record.any_percent for record in records),
        hundred_percent=_total(record.hundred_percent for record in records),
    )


def _level_prisms(history: History, saved: SavedRecord | None, levels: Levels) -> int | None:
    """From the quickest source that knows: a level's file is read only if it might change the next rank."""
    if saved and saved.rank in RANKS_NEEDING_EVERY_PRISM:
        return saved.prisms
    for attempt in reversed(history.attempts):
        if attempt.level_prisms is not None:
            return attempt.level_prisms
    level = levels.file(history.level_id) if saved and saved.rank == "A" and history.level_id is not None else None
    return len(level.prisms) if level else None


def _least(*times: int | None) -> int | None:
    return min((each for each in times if each is not None), default=None)


def _total(times: Iterable[int | None]) -> Total:
    known = [each for each in times if each is not None]
    return Total(sum(known), len(known))
