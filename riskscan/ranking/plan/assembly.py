"""Adding to a ranking what turns it into a review plan. Only callers that ask for this pay for it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from riskscan.git.graph import steps_to
from riskscan.git.remotes import commit_link_prefix
from riskscan.history.commits import Commit
from riskscan.history.ledger import Ledger
from riskscan.ranking.candidates import Candidate, file_number
from riskscan.ranking.plan.budget import plan_reading
from riskscan.ranking.plan.companions import PastCommit, Rule, missing_companions, paths_of
from riskscan.ranking.plan.evidence import (
    earlier_selves,
    file_fixes,
    function_fixes,
    past_commits,
)
from riskscan.ranking.plan.parts import parts_of
from riskscan.ranking.plan.people import people_to_ask
from riskscan.ranking.rank import Assessment, to_ranking
from riskscan.ranking.results import TABLE_ROWS, Fix, NotChanged, RankedFile, RankedFunction, Ranking
from riskscan.ranking.workspace import Workspace
from riskscan.source.measure import FunctionMetrics
from riskscan.text import date_of

_MOST_STUDIED_FUNCTIONS = 50
_MOST_FILES_WITH_COMPANIONS = 200
_MOST_OWN_COMMITS = 500


class Extras(NamedTuple):
    functions: bool = False
    """Whether every file that is shown gets its functions; the studied ones always do."""
    shown: int | None = None
    """How many of the riskiest files get their fixes cited; None for all."""
    studied: int = 50
    """How many of those also get the costly parts: each function's fixes and earlier complexity, and who to ask."""
    budget: int | float | None = None
    """Lines if an int, else a share of all lines."""


def review_plan(workspace: Workspace, assessment: Assessment, paths: Sequence[str], format: str) -> Ranking:
    """The ranking with what the settings ask for, worked out only for the files that `format` will show."""
    settings, ranking = workspace.settings, to_ranking(workspace, assessment, paths)
    if format in ("sarif", "gitlab"):
        return ranking
    shown = settings.top or (TABLE_ROWS if format == "table" else None)
    extras = Extras(settings.functions, shown, budget=settings.budget)
    return add_plan(workspace, assessment, ranking, extras._replace(studied=0) if format == "csv" else extras)


def add_plan(workspace: Workspace, assessment: Assessment, ranking: Ranking, extras: Extras) -> Ranking:
    """Fill in `ranking`, and return it."""
    ledger = assessment.ledger
    candidates = {each.candidate.path: each.candidate for each in assessment.scored}
    shown = ranking.files[: extras.shown]
    studied = shown[: extras.studied]

    def functions_of(file: RankedFile) -> list[RankedFunction]:
        return _functions(workspace, assessment, file, candidates[file.path], is_studied=False)

    edits = (candidates[file.path].edit for file in studied if candidates[file.path].metrics)
    workspace.measurements.prepare((edit.old_path, edit.old_blob) for edit in edits if edit and edit.old_blob)
    for index, file in enumerate(shown):
        candidate, is_studied = candidates[file.path], index < len(studied)
        file.fixes = [ledger.commits[position].sha for position in file_fixes(ledger, candidate)]
        if is_studied or extras.functions:
            file.functions = _functions(workspace, assessment, file, candidate, is_studied=is_studied)
    ranking.fixes = _cite(workspace, ledger, shown)
    ranking.lists_functions = extras.functions

    own = _own_commits(workspace, assessment)
    high = [file for file in studied if file.level == "high"]
    authors = [assessment.candidates.author, *(commit.author for commit in own if len(commit.parents) < 2)]
    files = [candidates[file.path] for file in high]
    for file, names in zip(
        high, people_to_ask(workspace, ledger, files, authors, assessment.candidates.day), strict=True
    ):
        file.ask = names
    if ranking.kind != "all":
        ranking.not_changed = _not_changed(
            workspace, assessment, [candidates[f.path] for f in ranking.files], own
        )
    if extras.budget is not None:
        ranking.budget = plan_reading(ranking.files, extras.budget, functions_of)
    return ranking


def _functions(
    workspace: Workspace, assessment: Assessment, file: RankedFile, candidate: Candidate, *, is_studied: bool
) -> list[RankedFunction]:
    ledger, edit = assessment.ledger, candidate.edit
    all_parts = parts_of(candidate, ledger, assessment.candidates.day)
    if assessment.model.log_nb and assessment.model.evidence.by_function:
        from riskscan.ranking.paper.scoring import shared_by_paper

        all_parts = shared_by_paper(assessment.model.log_nb, all_parts)
    parts = [(part, part.function) for part in all_parts if part.function]
    ranked = [
        RankedFunction(
            function.name,
            function.start,
            function.end,
            # So the chances that each part stays clean multiply to the file's.
            float(f"{1 - (1 - file.risk) ** part.share:.6g}"),
            part.share,
            len(part.lines) + part.removed,
            round(function.attributes["cyclomatic_complexity"]),
        )
        for part, function in parts
    ]
    if is_studied and parts and candidate.metrics and (not edit or edit.old_blob):
        riskiest = [function for _, function in parts[:_MOST_STUDIED_FUNCTIONS]]
        before: Sequence[FunctionMetrics | None] = riskiest
        if edit:
            old = workspace.measurements.of(edit.old_path, edit.old_blob).functions
            before = earlier_selves(riskiest, edit, old, candidate.metrics.functions)
        fixes = function_fixes(workspace, ledger, candidate, before)
        for each, earlier, positions in zip(ranked, before, fixes, strict=False):
            each.fixes = [ledger.commits[position].sha for position in positions]
            if edit and earlier:
                each.complexity_before = round(earlier.attributes["cyclomatic_complexity"])
    return ranked


def _cite(workspace: Workspace, ledger: Ledger, files: Iterable[RankedFile]) -> dict[str, Fix]:
    shas: set[str] = set()
    for file in files:
        shas.update(file.fixes, *(r.commits for r in file.reasons), *(f.fixes for f in file.functions))
    prefix = commit_link_prefix(workspace.repository) if shas else None
    facts = {commit.sha: (commit.day, commit.subject) for commit in past_commits(workspace, ledger, shas)}
    if shas - facts.keys():  # known only from a model file, which has no subjects
        records = (ledger.commits[position] for position in range(ledger.totals.start, ledger.totals.size))
        facts = {record.sha: (record.day, "") for record in records if record.sha in shas} | facts
    return {
        sha: Fix(sha, date_of(day), subject, prefix and prefix + sha)
        for sha, (day, subject) in sorted(facts.items())
    }


def _own_commits(workspace: Workspace, assessment: Assessment) -> list[Commit]:
    """The commits of the change, and those of the branch on which it is staged."""
    change = assessment.change
    if not change.head or change.head == change.learn_from:
        return []
    steps = steps_to(workspace.repository, change.head, change.learn_from)[-_MOST_OWN_COMMITS:]
    return list(workspace.commits.read([step.sha for step in steps]))


def _not_changed(
    workspace: Workspace, assessment: Assessment, files: Sequence[Candidate], own: Sequence[Commit]
) -> list[NotChanged]:
    ledger, everything = assessment.ledger, assessment.candidates
    numbers = {
        file.path: number
        for file in files[:_MOST_FILES_WITH_COMPANIONS]
        if file.edit and file.edit.changes_code and (number := file_number(ledger, file))
    }
    records = [ledger.commits[at] for at in {at for n in numbers.values() for at in ledger.files[n].recent}]
    commits = workspace.commits.read([record.sha for record in records])
    past = {
        record.sha: PastCommit.of(ledger, record, commit)
        for record, commit in zip(records, commits, strict=True)
    }
    changed = {each.path for each in everything.skipped}.union(
        *((file.path, file.edit.old_path) for file in everything.files if file.edit), *map(paths_of, own)
    )
    return missing_companions(
        {
            (path, n): [past[ledger.commits[at].sha] for at in ledger.files[n].recent]
            for path, n in numbers.items()
        },
        changed,
        lambda path: workspace.blobs.read(f"{assessment.change.head}:{path}") is not None,
        Rule(),
    )
