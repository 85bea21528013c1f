"""Defining and forgetting derived channels: expressions with a name."""

from companion.errors import CompanionError
from companion.export.table import Table
from companion.expressions.evaluation import check
from companion.expressions.syntax import Expression, parse
from companion.game.watches import name_is_free
from companion.judge.session import Session
from companion.recording import named_fields
from companion.recording.field_source import place_named

MAX_NAME_LENGTH = 200


def define_channel(session: Session, name: str, text: str) -> dict[str, Expression]:
    """Remembers a derived channel, in place of any with that name. Returns them all."""
    name, expression, channels = name.strip(), parse(text), named_fields.load_channels()
    layout, order = session.timeline.description.layout, list(channels)
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable() or "`" in name:
        raise CompanionError(f"A channel needs a name of 1 to {MAX_NAME_LENGTH} characters, without backticks.")
    if name in Table(session, []).names() or not name_is_free(layout, name) or place_named(name, layout):
        raise CompanionError(f"The name “{name}” is taken: choose another.")
    session.timeline.channels = channels
    check(expression, Table(session, order[: order.index(name)] if name in order else order))
    channels = channels | {name: expression}
    named_fields.save_channels(channels)
    session.timeline.channels = channels
    return channels


def forget_channel(name: str) -> dict[str, Expression]:
    """Returns the channels that are left."""
    channels = named_fields.load_channels()
    if channels.pop(name, None) is None:
        raise CompanionError(f"There is no derived channel named “{name}”.")
    for other, expression in channels.items():
        if name in expression.names:
            raise CompanionError(f"The channel “{other}” uses “{name}”: forget that one first.")
    named_fields.save_channels(channels)
    return channels
