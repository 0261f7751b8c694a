"""Standing a model file's history in for the one that a clone lacks."""

from typing import TYPE_CHECKING

from riskscan.attributes.edits import EDIT_NAMES
from riskscan.attributes.failures import FAILURE_NAMES
from riskscan.attributes.static import EXPORTED_STATIC_NAMES
from riskscan.git.graph import merge_base, steps_to
from riskscan.history.batches import mainline_batches
from riskscan.history.ledger import Ledger
from riskscan.history.recorder import Recorder
from riskscan.ranking.model import EDIT_GROUPS, FILE_GROUPS
from riskscan.ranking.portable.history import restore_history
from riskscan.ranking.portable.model import PortableModel
from riskscan.text import date_of

if TYPE_CHECKING:
    from riskscan.ranking.workspace import Workspace


def ledger_from_model(workspace: "Workspace", model: PortableModel, recorder: Recorder) -> Ledger | None:
    """The file's history, brought up to the workspace's tip. None if the clone's own is the better one."""
    repository, tip, history = workspace.repository, workspace.tip, model.history
    if tip is None:
        return None
    _note_unknown_attributes(workspace, model)
    exported = repository.find_commit(history["commit"])
    is_behind = exported and merge_base(repository, exported, tip) == exported
    if not is_behind and history["day"] > workspace.commits.one(tip).day:
        workspace.note(f"{model.name} was trained on history that is later than this change's base.")
    if not is_behind and not workspace.commits.boundary:
        return None

    ledger = workspace.replay.to(None)
    restore_history(ledger, history)
    steps = steps_to(repository, tip, exported) if is_behind else []
    if is_behind and workspace.commits.boundary.isdisjoint(step.sha for step in steps if step.is_mainline):
        commits = workspace.commits.read([step.sha for step in steps])
        for batch in mainline_batches(steps):
            recorder.record(ledger, batch, commits)
    else:
        workspace.note(
            f"This clone lacks the commits between the base and {model.name} ({history['commit'][:7]} of "
            f"{date_of(history['day'])}), so they count for nothing; fetch more history, or export again."
        )
    ledger.totals.tip = tip
    workspace.knows_authors = False
    return ledger


def _note_unknown_attributes(workspace: "Workspace", model: PortableModel) -> None:
    known = {name for groups in (EDIT_GROUPS, FILE_GROUPS) for names in groups.values() for name in names}
    known.update(FAILURE_NAMES, EDIT_NAMES, EXPORTED_STATIC_NAMES)
    if unknown := {*model.edits.additive.names, *model.files.additive.names} - known:
        workspace.note(
            f"This release no longer has {len(unknown)} of the attributes in {model.name}, "
            "which count as usual; export it again."
        )
