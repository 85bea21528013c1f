"""Giving and forgetting the names of fields and derived channels. All names are one table, in any letter case."""

from companion.errors import CompanionError
from companion.export.table import TickTable
from companion.expressions.evaluation import check
from companion.expressions.syntax import Expression, parse
from companion.game.rows import Field
from companion.game.watches import COMPUTED_COLUMNS, under_a_free_name
from companion.judge.session import Session
from companion.recording import named_fields
from companion.recording.field_source import place_named
from companion.recording.named_fields import CHANNELS, FIELDS, Channel, load_channels, parse_channels
from companion.text import printable

MAX_NAME_LENGTH = 200


def define_channel(session: Session, name: str, text: str) -> dict[str, Expression]:
    """Remembers a derived channel, in place of any with exactly that name. Returns them all."""
    name = name.strip()
    expression = parse(text)
    if not 0 < len(name) <= MAX_NAME_LENGTH or printable(name) != name or "`" in name:
        raise CompanionError(f"A channel needs a name of 1 to {MAX_NAME_LENGTH} characters, without backticks.")
    with CHANNELS.editing() as stored:
        order = [each.name for each in stored]
        session.timeline.channels = parse_channels(stored)
        if name not in order:
            _refuse_clash(session, name)
            order.append(name)
            stored.append(Channel(name, text))
        check(expression, TickTable(session, order[: order.index(name)]))
        stored[order.index(name)].text = expression.text
        channels = parse_channels(stored)
    session.timeline.channels = channels
    return channels


def forget_channel(name: str) -> dict[str, Expression]:
    """Returns the channels that are left."""
    with CHANNELS.editing() as stored:
        exact = [each for each in stored if each.name == name]
        meant = exact or [each for each in stored if each.name.casefold() == name.strip().casefold()]
        if not meant:
            raise CompanionError(f"There is no derived channel named “{name}”.")
        _refuse_if_used(meant[0].name, stored[stored.index(meant[0]) + 1 :])
        stored.remove(meant[0])
    return load_channels()


def name_field(session: Session, field: Field) -> None:
    layout = session.timeline.description.layout
    if not layout.holds(field):
        raise CompanionError("That value would run past the end of the recorded bytes.")
    with FIELDS.editing() as stored:
        if field not in stored:
            _refuse_clash(session, field.name, field)
            stored.append(field)


def forget_field(name: str) -> None:
    with FIELDS.editing() as stored:
        _refuse_if_used(name, CHANNELS.read())
        stored[:] = [each for each in stored if under_a_free_name(each).name != name]


def _refuse_clash(session: Session, name: str, field: Field | None = None) -> None:
    """The files are read afresh, since another companion may have given a name. A field may take its place's name."""
    users = [each.name for each in named_fields.load()] + [each.name for each in CHANNELS.read()]
    taken = {each.casefold() for each in (*TickTable(session, []).names(), *COMPUTED_COLUMNS, *users)}
    place = place_named(name, session.timeline.description.layout)
    elsewhere = place and not (
        field and (field.block, field.offset, field.type) == (place.block, place.offset, place.type)
    )
    if name.casefold() in taken or elsewhere:
        raise CompanionError(f"The name “{name}” is taken: choose another.")


def _refuse_if_used(name: str, channels: list[Channel]) -> None:
    for channel in channels:
        if name.casefold() in map(str.casefold, parse(channel.text).names):
            raise CompanionError(f"The channel “{channel.name}” uses “{name}”: forget that one first.")
