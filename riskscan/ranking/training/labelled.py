"""The commits of a history with their labels and what each fix blames, for `labels`."""

from typing import NamedTuple

from riskscan.history.ledger import Label
from riskscan.history.origins import likely_origin
from riskscan.ranking.workspace import Workspace


class LabelledCommit(NamedTuple):
    sha: str
    label: Label
    introduced_by: list[tuple[str, str]]
    """(commit, path) each."""
    day: float
    subject: str


def labelled_commits(workspace: Workspace) -> list[LabelledCommit]:
    """Newest first."""
    ledger = workspace.ledger()
    positions = range(ledger.totals.start, ledger.totals.size)
    commits = workspace.commits.read([ledger.commits[position].sha for position in positions])
    labelled = []
    for position, commit in zip(positions, commits, strict=True):
        label = ledger.labels[position]
        origin = likely_origin(ledger, commit, position) if label.is_fix else []
        introduced_by = [(ledger.commits[edit.position].sha, edit.path) for edit in origin]
        labelled.append(LabelledCommit(commit.sha, label, introduced_by, commit.day, commit.subject))
    return labelled[::-1]
