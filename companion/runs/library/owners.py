"""Whose a recording is: the user's own, or a friend's."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec import Struct

from companion.errors import CompanionError
from companion.home import folders
from companion.home.store import ListFile
from companion.recording.description import UNDATED, players_name
from companion.recording.owner import read_id, this_user
from companion.runs.attempts import Maker

A_FRIEND = "a friend"
"""Whoever made a recording that names no owner and cannot be taken for the user's."""


class _Said(Struct):
    """The user's word on all of an owner's recordings, or, given `started`, on one recording."""

    owner: str | None
    started: str | None
    friend: str | None
    """None if they are the user's own."""


_OWNERS = ListFile("owners.json", _Said)


@dataclass
class Owners:
    _my_ids: set[str] = field(default_factory=set)
    """A companion inside Steam's sandbox has settings, and so an id, of its own."""
    _said: dict[tuple[str | None, str | None], str | None] = field(default_factory=dict)
    _names: dict[str | None, str | None] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, makers: Iterable[Maker] = ()) -> "Owners":
        """A name given in any of `makers` stands for all of that owner's recordings; the newest wins."""
        named = sorted((each for each in makers if each.owner and each.player), key=lambda each: each.started)
        owners = cls(_names={each.owner: each.player for each in named})
        this_user()
        for folder in reversed(folders.all_settings()):
            try:
                owners._my_ids.update(filter(None, [read_id(folder)]))
            except CompanionError as error:
                owners.problems.append(str(error))
        try:
            owners._said = {(each.owner, each.started): each.friend for each in _OWNERS.read_everywhere()}
        except CompanionError as error:
            owners.problems.append(str(error))
        return owners

    def is_sure(self, maker: Maker) -> bool:
        """Whether the recording or the user has said whose it is."""
        return maker.owner is not None or (None, maker.started) in self._said

    def is_a_stranger(self, maker: Maker) -> bool:
        """Whether it has an id of which nothing is known."""
        return maker.owner is not None and self.friend(maker) == _by_id(maker.owner)

    def friend(self, maker: Maker, *, at_home: bool = True) -> str | None:
        """The friend's name, or None for the user's own.

        A recording from before there were owners belongs to whoever put their name on it. With no name, it is the
        user's if it is `at_home`: among their own recordings.
        """
        # Exporting part of such a recording puts the user's id on it. What they said of the whole still holds for it.
        unowned = [(None, maker.started)] if maker.owner in self._my_ids else []
        for key in ((maker.owner, maker.started), *unowned, (maker.owner, None)):
            if key in self._said:
                return self._said[key]
        if maker.owner is None:
            posted = maker.started == UNDATED.isoformat()
            return maker.player or (None if at_home and not posted else A_FRIEND)
        if maker.owner in self._my_ids:
            return None
        return self._names.get(maker.owner) or maker.player or _by_id(maker.owner)

    def say_whose(self, makers: Iterable[Maker], friend: str | None, *, only_these: bool = False) -> None:
        """Saves that recordings are a friend's, or with None the user's; unless `only_these`, all by their owners too.

        The user cannot give away all that they have recorded: for their own recordings it is always only these.
        """
        friend = None if friend is None else players_name(friend)
        with _OWNERS.editing() as stored:
            for maker in makers:
                started = maker.started if only_these or maker.owner in (None, *self._my_ids) else None
                earlier = [each for each in stored if each.owner == maker.owner]
                if all(each.started != started for each in earlier):
                    stored.append(_Said(maker.owner, started, friend))
                for each in earlier:
                    if each.started in (started, maker.started):
                        each.friend = friend


def _by_id(owner: str) -> str:
    return f"player {owner[:4]}"
