"""The user's edits to the model. They are kept in a file of their own, so that closing the window loses none."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from companion.errors import CompanionError
from companion.home import folders, store
from companion.research.suggesting.cases import free_name
from companion.sim.model import DEFAULT, Model
from companion.sim.model_file import check_model, load_model, save_model
from companion.ui.model.workspace import Workspace

EDITED = "your edits"
TAKEN_UP = "what the simulated game showed"


def draft_path() -> Path:
    return folders.settings() / "edited-model.toml"


def use_edited(workspace: Workspace, model: Model) -> None:
    check_model(model, "Not in use")
    if model == workspace.model:
        return
    before = workspace.own_model
    own = _with_changes(before, workspace.model, model)
    workspace.use_model(model, EDITED, own=(own, EDITED))
    with store.locked():
        draft = own
        if draft_path().exists():  # its edits that the user has not taken up again stay, beside the new ones
            with_this_edit = _with_changes(load_model(draft_path()), before, own)
            draft = _with_changes(with_this_edit, DEFAULT, own)  # and with all else that is in use, as from a file
        save_model(draft_path(), draft, overwrite=True)


def use_shown(workspace: Workspace, model: Model, *, simulated: bool) -> None:
    """What a simulated game showed is used only while one is on show, and is not kept."""
    if not simulated:
        use_edited(workspace, model)
    elif len(workspace.timeline) and not workspace.timeline.description.simulated:
        raise CompanionError("A simulated game showed this, and a real one is on show. Open the simulated one first.")
    else:
        check_model(model, "Not in use")
        workspace.use_model(model, TAKEN_UP, own=(workspace.own_model, workspace.own_name))


def _with_changes(model: Model, before: Model, after: Model) -> Model:
    """Makes the changes to a model that lead from `before` to `after`."""
    constants = dict(after.constants.by_name().items() - before.constants.by_name().items())
    choices = dict(model.choices) | dict(set(after.choices) - set(before.choices))
    rules = [rule for rule in after.rules if rule in model.rules or rule not in before.rules]
    for rule in model.rules:
        if rule not in before.rules and rule not in after.rules:
            rules.append(replace(rule, name=free_name(rule.name, [each.name for each in rules])))
    changed: dict[str, Any] = {
        each.name: getattr(after, each.name)
        for each in fields(Model)
        if getattr(after, each.name) != getattr(before, each.name)
    }
    changed.update(
        constants=model.constants.with_values(constants), choices=tuple(sorted(choices.items())), rules=tuple(rules)
    )
    return replace(model, **changed)
