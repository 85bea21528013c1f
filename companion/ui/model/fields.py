"""The fields that the user has added: those of Cheat Engine tables, those named by hand, and derived channels."""

from collections.abc import Sequence

from psygnal import Signal

from companion.errors import CompanionError
from companion.game.layout import STANDARD
from companion.game.rows import Field
from companion.game.watches import TABLE_GROUP, with_table
from companion.memory.cheat_table.reader import Entry
from companion.opening.names import define_channel, forget_channel, forget_field, name_field
from companion.recording import named_fields
from companion.recording.description import Description
from companion.recording.privacy import private_blocks
from companion.recording.writer import check_recordable
from companion.sim.user_rules import refuse_circles
from companion.ui.model.workspace import Workspace


class Fields:
    changed = Signal()
    """What is on show has other fields."""
    capture_changed = Signal()
    """`capture_layout`, which says what the samplers read, has changed."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.capture_layout = STANDARD
        self.keep_private = False
        """Whether the table's text, byte arrays and other keys are recorded too. It is never remembered."""
        self.entries: list[Entry] = []
        self.named: list[Field] = []
        self.channels: named_fields.Channels = {}
        workspace.source_changed.connect(self.add_to_what_is_shown)
        workspace.layout_changed.connect(self.changed.emit)

    def load(self, plotted: list[str]) -> None:
        """A field whose name has since been given to a column is now NAME_field, and stays plotted as that."""
        self._workspace.plots.plotted = plotted
        self.named = named_fields.load()
        self.channels = named_fields.load_channels()
        renamed = {old.name: new.name for old, new in zip(named_fields.FIELDS.read(), self.named, strict=True)}
        self._workspace.plots.plotted = [renamed.get(name, name) for name in plotted]

    def use_table(self, entries: Sequence[Entry]) -> None:
        layout = with_table(self.capture_layout, entries)
        check_recordable(layout)
        self.keep_private &= not self.entries  # agreeing to it for one table does not cover the next
        self.capture_layout = layout
        self.entries += [entry for entry in entries if entry not in self.entries]
        self._names_changed()
        self.capture_changed.emit()

    def private_names(self) -> list[str]:
        """The table's entries that are known to be shown but not recorded, unless `keep_private`."""
        seen = self._workspace.live.session.timeline.description.private
        blocks = private_blocks(Description(self.capture_layout, private=seen))
        return [name for name, field in self.capture_layout.fields.items() if field.block in blocks]

    def toggle_private(self) -> None:
        self.keep_private = not self.keep_private
        self.capture_changed.emit()
        self.changed.emit()

    def close_tables(self) -> None:
        """What has been recorded of their entries stays in the recording."""
        self.capture_layout, self.entries, self.keep_private = STANDARD, [], False
        for source in self._workspace.sources:
            for field in list(source.session.timeline.description.layout.fields.values()):
                if field.group[:1] == (TABLE_GROUP,):
                    source.remove_field(field.name)
        self.capture_changed.emit()
        self.changed.emit()

    def name(self, field: Field) -> None:
        if self._workspace.timeline.description.layout.fields.get(field.name) != field:
            name_field(self._workspace.session, field)
            self.named = named_fields.load()
        self._names_changed()
        self._workspace.plots.plot(field.name, shown=True)

    def forget(self, name: str) -> None:
        """A channel, or a field that the user named."""
        self._refuse_if_a_rule_uses(name)
        if name in self.channels:
            self.channels = forget_channel(name)
        else:
            forget_field(name)
            self.named = named_fields.load()
            for source in self._workspace.sources:
                source.remove_field(name)
        self._workspace.plots.plot(name, shown=False)
        self.add_to_what_is_shown()

    def define_channel(self, name: str, text: str) -> None:
        """With no name, the expression serves as one."""
        name = name.strip() or " ".join(text.replace("`", "").split())
        self.channels = define_channel(self._workspace.session, name, text)
        self._names_changed()
        self._workspace.plots.plot(name, shown=True)
        refuse_circles(self._workspace.model.rules, self._workspace.session.rule_source.values_behind)

    def _names_changed(self) -> None:
        self.add_to_what_is_shown()
        if self._workspace.model.rules:  # one of them may now say something else
            self._workspace.model_changed.emit()

    def add_to_what_is_shown(self) -> None:
        source = self._workspace.source
        source.session.timeline.channels = self.channels
        source.add_fields(self.named)
        if source.status is None:  # a live source gets the table's fields from its sampler
            layout = source.session.timeline.description.layout
            source.add_fields(with_table(layout, self.entries, capturing=False).fields.values())
        if source.session.model.rules:  # one may name a field or a channel that has just come or changed
            source.session.use(source.session.model)
            self._workspace.verdicts_changed.emit()
        self.changed.emit()

    def _refuse_if_a_rule_uses(self, name: str) -> None:
        for rule in self._workspace.model.rules:
            if name.casefold() in {used.casefold() for each in rule.expressions.values() for used in each.names}:
                raise CompanionError(f"Your rule “{rule.name}” uses “{name}”: change that rule first.")
