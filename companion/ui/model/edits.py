"""The user's edits to the model. They are kept in a file of their own, so that closing the window loses none."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from companion.home import folders, store
from companion.research.suggesting.cases import free_name
from companion.sim.model import Model
from companion.sim.model_file import check_model, load_model, save_model
from companion.ui.model.workspace import Workspace

EDITED = "your edits"


def draft_path() -> Path:
    return folders.settings() / "edited-model.toml"


def use_edited(workspace: Workspace, model: Model) -> None:
    check_model(model, "Not in use")
    before = workspace.model
    if model != before:
        workspace.use_model(model, EDITED)
        with store.locked():
            if draft_path().exists():
                model = _with_changes(load_model(draft_path()), before, model)
            save_model(draft_path(), model, overwrite=True)


def _with_changes(draft: Model, before: Model, after: Model) -> Model:
    """Edits that the user has not taken up again stay in the draft, beside the new ones."""
    was, now = before.constants.by_name(), after.constants.by_name()
    constants = draft.constants.with_values({name: value for name, value in now.items() if value != was[name]})
    rules = list(after.rules)
    for rule in draft.rules:
        if rule not in before.rules and rule not in after.rules:
            rules.append(replace(rule, name=free_name(rule.name, [each.name for each in rules])))
    changed: dict[str, Any] = {
        each.name: getattr(after, each.name)
        for each in fields(Model)
        if getattr(after, each.name) != getattr(before, each.name)
    }
    changed.update(constants=constants, rules=tuple(rules))
    return replace(draft, **changed)
