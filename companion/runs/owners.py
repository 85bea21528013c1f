"""Whose a recording is: the user's own, or a friend's."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from companion.errors import CompanionError
from companion.recording.description import MAX_NAME_LENGTH, Description, tidy_name
from companion.recording.owner import this_user
from companion.runs import kept

OWNERS_FILE = "owners.json"
A_FRIEND = "a friend"
"""Whoever made a recording that names no owner and lies outside the user's own folder."""


class Maker(NamedTuple):
    """What a recording says of where it came from. Its copies and cut-outs say the same."""

    owner: str | None = None
    player: str | None = None
    started: str = ""

    @classmethod
    def of(cls, description: Description) -> "Maker":
        return cls(description.owner, description.player, description.started.isoformat())


class Claim(NamedTuple):
    """The user's word on all of an owner's recordings, or, given `started`, on one recording."""

    owner: str | None
    started: str | None
    friend: str | None
    """None if they are the user's own."""


class Owners:
    def __init__(self, me: str | None = None, claims: Iterable[Claim] = (), makers: Iterable[Maker] = ()) -> None:
        """A name given in any of `makers` stands for all of that owner's recordings; the newest wins."""
        self._me = me
        self._said = {(claim.owner, claim.started): claim.friend for claim in claims}
        named = sorted((each for each in makers if each.owner and each.player), key=lambda each: each.started)
        self._names = {each.owner: each.player for each in named}

    @classmethod
    def load(cls, makers: Iterable[Maker] = ()) -> "Owners":
        return cls(this_user(), kept.load(OWNERS_FILE, _parse), makers)

    @classmethod
    def without_claims(cls, makers: Iterable[Maker] = ()) -> "Owners":
        return cls(this_user(), (), makers)

    def is_sure(self, maker: Maker) -> bool:
        """Whether the recording or the user has said whose it is."""
        return maker.owner is not None or (None, maker.started) in self._said

    def friend(self, maker: Maker, *, at_home: bool = True) -> str | None:
        """The friend's name, or None for the user's own.

        A recording from before there were owners belongs to whoever put their name on it. With no name, it is the
        user's if it is `at_home`: among their own recordings.
        """
        # Exporting part of such a recording puts the user's id on it. What they said of the whole still holds for it.
        unowned = [(None, maker.started)] if maker.owner == self._me else []
        for key in ((maker.owner, maker.started), *unowned, (maker.owner, None)):
            if key in self._said:
                return self._said[key]
        if maker.owner is None:
            return maker.player or (None if at_home else A_FRIEND)
        if maker.owner == self._me:
            return None
        return self._names.get(maker.owner) or maker.player or f"player {maker.owner[:4]}"


def say_whose(makers: Iterable[Maker], friend: str | None, *, only_these: bool = False) -> None:
    """Makes the recordings a friend's, or with None the user's own; unless `only_these`, all by their owners too.

    The user cannot give away all that they have recorded: for their own recordings it is always only these.
    """
    if friend is not None and not 0 < len(friend := tidy_name(friend)) <= MAX_NAME_LENGTH:
        raise CompanionError(f"A friend's name must be 1 to {MAX_NAME_LENGTH} characters long.")
    claims, me = kept.load(OWNERS_FILE, _parse), this_user()
    for maker in makers:
        one = only_these or maker.owner in (None, me)
        new = Claim(maker.owner, maker.started if one else None, friend)
        replaced = {(new.owner, new.started), (maker.owner, maker.started)}
        claims = [*(each for each in claims if (each.owner, each.started) not in replaced), new]
    kept.save(OWNERS_FILE, [claim._asdict() for claim in claims])


def _parse(content: Any) -> Claim:
    return Claim(*(None if content[name] is None else kept.exactly(content[name], str) for name in Claim._fields))
