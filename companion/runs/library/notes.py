"""What the user has said of attempts: struck out, starred, or a few words.

A note belongs to the play, not to a file, so it follows the attempt into any copy and outlives the index.
"""

from dataclasses import dataclass, field

from msgspec import Struct

from companion.errors import CompanionError
from companion.home.store import ListFile
from companion.runs.attempts import Note
from companion.runs.attempts.identity import Identity

MAX_NOTE_LENGTH = 2000


class _Noted(Struct):
    struck: bool
    starred: bool
    text: str
    attempt: Identity


_NOTES = ListFile("attempt-notes.json", _Noted)


@dataclass
class Notes:
    _by_origin: dict[int, list[_Noted]] = field(default_factory=dict)
    problem: str = ""

    @classmethod
    def load(cls) -> "Notes":
        notes = cls()
        try:
            for noted in _NOTES.read_everywhere():
                for origin in noted.attempt.origins:
                    notes._by_origin.setdefault(origin, []).insert(0, noted)
        except CompanionError as error:
            notes.problem = str(error)
        return notes

    def of(self, attempt: Identity) -> Note:
        for origin in attempt.origins:
            for noted in self._by_origin.get(origin, ()):
                if noted.attempt.same_play(attempt):
                    return Note(noted.struck, noted.starred, noted.text)
        return Note()


def change_note(
    attempt: Identity, *, struck: bool | None = None, starred: bool | None = None, text: str | None = None
) -> None:
    """Whatever is not given stays as the file has it now."""
    if text and len(text) > MAX_NOTE_LENGTH:
        raise CompanionError(f"That note is too long: the limit is {MAX_NOTE_LENGTH:,} characters.")
    with _NOTES.editing() as stored:
        if not any(noted.attempt.same_play(attempt) for noted in stored):
            identity = Identity(*(getattr(attempt, name) for name in Identity.__struct_fields__))
            stored.append(_Noted(*Notes.load().of(attempt), identity))
        for noted in stored:
            if noted.attempt.same_play(attempt):
                noted.struck = noted.struck if struck is None else struck
                noted.starred = noted.starred if starred is None else starred
                noted.text = noted.text if text is None else text
