"""What the user has said of attempts: struck out, starred, or a few words.

A note belongs to the play, not to a file, so it follows the attempt into any copy and outlives the index.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple, get_type_hints

from companion.errors import CompanionError
from companion.runs import kept
from companion.runs.identity import Identity

NOTES_FILE = "attempt-notes.json"
MAX_NOTE_LENGTH = 2000
_IDENTITY_TYPES = get_type_hints(Identity)


class Note(NamedTuple):
    struck: bool = False
    """It is listed, but counts in no best and no figure."""
    starred: bool = False
    text: str = ""


NO_NOTE = Note()


class Notes:
    def __init__(self, noted: Iterable[tuple[Identity, Note]] = ()) -> None:
        self._by_origin: dict[int, list[tuple[Identity, Note]]] = defaultdict(list)
        for identity, note in noted:
            for origin in set(identity.origins):
                self._by_origin[origin].append((identity, note))

    @classmethod
    def load(cls) -> "Notes":
        return cls(kept.load(NOTES_FILE, _parse))

    def of(self, identity: Identity) -> Note:
        for origin in identity.origins:
            for noted, note in self._by_origin.get(origin, ()):
                if noted.same_play(identity):
                    return note
        return NO_NOTE


def save_note(identity: Identity, note: Note) -> None:
    if len(note.text) > MAX_NOTE_LENGTH:
        raise CompanionError(f"That note is too long: the limit is {MAX_NOTE_LENGTH:,} characters.")
    noted = [each for each in kept.load(NOTES_FILE, _parse) if not each[0].same_play(identity)]
    if note != NO_NOTE:
        noted.append((identity, note))
    kept.save(NOTES_FILE, [{**said._asdict(), "attempt": attempt._asdict()} for attempt, said in noted])


def _parse(content: Any) -> tuple[Identity, Note]:
    identity = Identity(**content["attempt"])
    if not all(isinstance(value, _IDENTITY_TYPES[name]) for name, value in identity._asdict().items()):
        raise TypeError(Identity)
    struck, starred = (kept.exactly(content[name], bool) for name in ("struck", "starred"))
    return identity, Note(struck, starred, kept.exactly(content["text"], str))
